#include "host/option.h"

#include "host/sql.h"

static bool option_read_choice(const Option *option, const Json *json, int *choice) {
    if (json->type != (json->value.numeric ? JSON_NUMBER : JSON_TEXT)) return false;
    ValueText number = json_shown(json);
    const char *text = json->value.numeric ? number.text : json->value.bytes;
    for (*choice = 0; option->choices[*choice]; ++*choice) {
        if (strcmp(text, option->choices[*choice]) == 0) return true;
    }
    return false;
}

static bool option_read(const Option *option, const Json *json, void *field) {
    switch (option->kind) {
    case OPTION_BOOLEAN:
        *(bool *)field = json->value.integer != 0;
        return json_is_flag(json);
    case OPTION_NUMBER:
        *(double *)field = json->type == JSON_TEXT ? INFINITY : json->value.real;
        return json_is_number(json, option->least, option->most) ||
               (option->infinity && json_is_word(json, option->infinity));
    case OPTION_INTEGER:
        *(int64_t *)field = json->value.integer;
        return json_is_integer(json, option->least, option->most);
    case OPTION_TEXT:
        *(const char **)field = json->value.bytes;
        return json->type == JSON_TEXT;
    case OPTION_CHOICE:
        return option_read_choice(option, json, field);
    default:
        *(const Json **)field = json;
        return option->types & (1U << json->type);
    }
}

static const Option *option_named(OptionTable table, const Value *name) {
    for (const Option *option = table.options; option < table.options + table.count; option++) {
        if (strcmp(option->name, name->bytes) == 0 && strlen(option->name) == name->size)
            return option;
    }
    return NULL;
}

/* How many edits turn `a` into `b`, in any letter case: Wagner and Fischer, "The String-to-String
 * Correction Problem" (1974), with a swap of neighbours as one edit. SIZE_MAX if one is long. */
static size_t edit_distance(const char *a, const char *b) {
    enum { LONGEST_WORD = 32 };
    size_t edits[LONGEST_WORD + 1][LONGEST_WORD + 1], a_size = strlen(a), b_size = strlen(b);
    if (a_size > LONGEST_WORD || b_size > LONGEST_WORD) return SIZE_MAX;
    for (size_t i = 0; i <= a_size; i++) {
        for (size_t j = 0; j <= b_size; j++) {
            size_t least = i + j;
            if (i > 0 && j > 0) {
                least = edits[i - 1][j - 1] + (sqlite3_strnicmp(a + i - 1, b + j - 1, 1) != 0);
                least = min_size(least, min_size(edits[i - 1][j], edits[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && sqlite3_strnicmp(a + i - 2, (char[]){b[j - 1], b[j - 2]}, 2) == 0)
                least = min_size(least, edits[i - 2][j - 2] + 1);
            edits[i][j] = least;
        }
    }
    return edits[a_size][b_size];
}

static bool option_refuse_name(Job *job, OptionTable table, const char *name, Uses use) {
    const char *nearest = NULL, *example = NULL;
    size_t fewest_edits = SIZE_MAX;
    sqlite3_str *list = sqlite3_str_new(NULL);
    for (const Option *option = table.options; option < table.options + table.count; option++) {
        if (option->uses && !(option->uses & use)) continue;
        sql_append_item(list, ", ", "%s", option->name);
        size_t edits = edit_distance(name, option->name);
        bool is_part = strlen(name) >= 4 && strstr(option->name, name);
        if (edits < fewest_edits && (is_part || edits <= strlen(option->name) / 3)) {
            nearest = option->name;
            fewest_edits = edits;
        }
        for (const char *const *pattern = option->synonyms; pattern && *pattern; pattern++) {
            if (sqlite3_strlike(*pattern, name, 0) == 0) example = option->example;
        }
    }
    AUTO_FREE char *names = sql_finish(job, list);
    if (!example && !nearest)
        return job_fail(job, "unknown option \"%.60s\"; choose from %s", name, names);
    const char *quote = example ? "" : "\"";
    return job_fail(job, "unknown option \"%.60s\"; did you mean %s%s%s? If not, choose from %s",
                    name, quote, example ? example : nearest, quote, names);
}

bool option_read_object(Job *job, OptionTable table, const Json *object, Uses use, void *target) {
    if (object && object->type != JSON_OBJECT) {
        return job_fail(job, "the options must be a JSON object, as in '{\"name\":value}', not %s",
                        json_shown(object).text);
    }
    JSON_EACH (member, object) {
        const Option *option = option_named(table, &member->key);
        if (!option) return option_refuse_name(job, table, member->key.bytes, use);
        if (json_member(object, option->name) != member)
            return job_fail(job, "option \"%s\" is given twice; keep one", option->name);
        if (!option_read(option, member, (char *)target + option->offset)) {
            return job_fail(job, "option \"%s\" must be %s, not %s", option->name, option->expects,
                            json_shown(member).text);
        }
    }
    return job_ok(job);
}

bool option_check_object_use(Job *job, OptionTable table, const Json *object, Uses use,
                             const char *function) {
    JSON_EACH (member, object) {
        const Option *option = option_named(table, &member->key);
        if (option->uses & use) continue;
        return job_fail(job, "option \"%s\" does not apply to %s; remove it", option->name,
                        function);
    }
    return true;
}
