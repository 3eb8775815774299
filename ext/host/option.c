#include "host/option.h"

#include "host/spelling.h"
#include "host/sql.h"

#include <string.h>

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
    const Value *value = &json->value;
    bool in_range =
        json->type == JSON_NUMBER && value->real >= option->least && value->real <= option->most;
    switch (option->kind) {
    case OPTION_BOOLEAN:
        /* SQL has no booleans: json_object('strict', false) writes 0, and Node binds 0.0. */
        *(bool *)field = value->integer != 0;
        return json->type != JSON_TEXT && value->is_integer &&
               (value->integer == 0 || value->integer == 1);
    case OPTION_NUMBER:
        *(double *)field = value->real;
        return in_range;
    case OPTION_INTEGER:
        *(int64_t *)field = value->integer;
        return in_range && value->is_integer;
    case OPTION_TEXT:
        *(const char **)field = value->bytes;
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
        if (strlen(option->name) == name->size && strcmp(option->name, name->bytes) == 0)
            return option;
    }
    return NULL;
}

/* Offers the options that have a bit of `use`, or no `uses` at all. */
static bool option_unknown(Job *job, OptionTable table, const char *name, Uses use) {
    Spelling spelling = {.typed = name};
    const char *example = NULL;
    sqlite3_str *builder = sqlite3_str_new(NULL);
    for (const Option *option = table.options; option < table.options + table.count; option++) {
        if (option->uses && !(option->uses & use)) continue;
        sqlite3_str_appendf(builder, "%s%s", sqlite3_str_length(builder) ? ", " : "", option->name);
        spelling_offer(&spelling, option->name);
        for (const char *const *word = option->synonyms; word && *word; word++) {
            char pattern[32];
            sqlite3_snprintf(sizeof pattern, pattern, "%%%s%%", *word);
            if (sqlite3_strlike(pattern, name, 0) == 0) example = option->example;
        }
    }
    char *names = sql_finish(job, builder);
    if (example || spelling.meant) {
        const char *quote = example ? "" : "\"";
        job_record(job, SQLITE_ERROR,
                   "unknown option \"%.60s\"; did you mean %s%s%s? If not, choose from %s", name,
                   quote, example ? example : spelling.meant, quote, names);
    } else {
        job_record(job, SQLITE_ERROR, "unknown option \"%.60s\"; choose from %s", name, names);
    }
    mem_free(names);
    return false;
}

bool option_check_names(Job *job, OptionTable table, const Json *object, Uses use) {
    if (object->type != JSON_OBJECT) {
        return job_fail(job, "the options must be a JSON object, as in '{\"name\":value}', not %s",
                        json_shown(object).text);
    }
    JSON_EACH (member, object) {
        if (!option_named(table, &member->key))
            return option_unknown(job, table, member->key.bytes, use);
    }
    return true;
}

bool option_read_all(Job *job, OptionTable table, const Json *object, void *target,
                     uint64_t *given) {
    if (given) *given = 0;
    if (!option_check_names(job, table, object, ~(Uses)0)) return false;
    JSON_EACH (member, object) {
        const Option *option = option_named(table, &member->key);
        if (json_member(object, option->name) != member)
            return job_fail(job, "option \"%s\" is given twice; keep one", option->name);
        if (given) *given |= (uint64_t)1 << (option - table.options);
        if (!option_read(option, member, (char *)target + option->offset)) {
            return job_fail(job, "option \"%s\" must be %s, not %s", option->name, option->expects,
                            json_shown(member).text);
        }
    }
    return true;
}

bool option_is_given(const Json *object, const char *name) {
    return json_member(object, name) != NULL;
}

static bool option_applies(Job *job, const Option *option, Uses use, const char *function) {
    return option->uses & use ||
           job_fail(job, "option \"%s\" does not apply to %s; remove it", option->name, function);
}

bool option_check_use(Job *job, OptionTable table, uint64_t given, Uses use, const char *function) {
    for (const Option *option = table.options; given; given >>= 1, option++) {
        if (given & 1 && !option_applies(job, option, use, function)) return false;
    }
    return true;
}

bool option_check_object_use(Job *job, OptionTable table, const Json *object, Uses use,
                             const char *function) {
    if (!object) return true;
    JSON_EACH (member, object) {
        if (!option_applies(job, option_named(table, &member->key), use, function)) return false;
    }
    return true;
}
