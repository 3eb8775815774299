#include "host/option.h"

#include "host/sql.h"

#include <string.h>

static bool option_read_choice(const Option *option, const Json *json, int *choice) {
    if (json->type != (json->value.numeric ? JSON_NUMBER : JSON_TEXT)) return false;
    Shown number = json_shown(json);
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
        /* SQL has no booleans: json_object('strict', false) writes 0. */
        *(bool *)field = value->integer != 0;
        return value->type == SQLITE_INTEGER && (value->integer == 0 || value->integer == 1);
    case OPTION_NUMBER:
        *(double *)field = value->real;
        return in_range;
    case OPTION_WHOLE:
        *(int64_t *)field = value->integer;
        return in_range && value->whole;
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

static bool option_unknown(Job *job, OptionTable table, const Json *member) {
    sqlite3_str *builder = sqlite3_str_new(NULL);
    for (size_t i = 0; i < table.count; i++)
        sqlite3_str_appendf(builder, "%s%s", i ? ", " : "", table.options[i].name);
    char *names = sql_finish(job, builder);
    job_record(job, SQLITE_ERROR, "unknown option \"%.60s\"; choose from %s", member->key.bytes,
               names);
    mem_free(names);
    return false;
}

bool option_read_all(Job *job, OptionTable table, const Json *object, void *target,
                     uint64_t *given) {
    *given = 0;
    if (object->type != JSON_OBJECT) {
        return job_fail(job, "the options must be a JSON object, as in '{\"name\":value}', not %s",
                        json_shown(object).text);
    }
    JSON_EACH (member, object) {
        size_t i = 0;
        while (i < table.count && strcmp(table.options[i].name, member->key.bytes) != 0)
            i++;
        if (i == table.count) return option_unknown(job, table, member);
        const Option *option = &table.options[i];
        if (*given >> i & 1)
            return job_fail(job, "option \"%s\" is given twice; keep one", option->name);
        *given |= (uint64_t)1 << i;
        if (!option_read(option, member, (char *)target + option->offset)) {
            return job_fail(job, "option \"%s\" must be %s, not %s", option->name, option->expects,
                            json_shown(member).text);
        }
    }
    return true;
}

bool option_check_use(Job *job, OptionTable table, uint64_t given, unsigned use,
                      const char *function) {
    for (const Option *option = table.options; given; given >>= 1, option++) {
        if ((given & 1) && !(option->uses & use))
            return job_fail(job, "option \"%s\" does not apply to %s; remove it", option->name,
                            function);
    }
    return true;
}
