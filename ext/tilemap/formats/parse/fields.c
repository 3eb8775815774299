#include "tilemap/formats/parse/fields.h"

#include "tilemap/lexer.h"

#include <math.h>
#include <string.h>

const Field *field_find(const Fields *fields, const char *name) {
    for (size_t i = 0; i < fields->count; i++) {
        const Field *field = &fields->items[i];
        if (strcmp(field->name, name) == 0) return field->type == JSON_NULL ? NULL : field;
    }
    return NULL;
}

bool field_refuse(Job *job, const Field *field, const char *expected) {
    Json node = {.type = field->type, .value = field->value};
    return job_fail(job, "\"%!.60s\" must be %s, not %s; correct it, or export the file again",
                    field->name, expected, json_shown(&node).text);
}

static const Field *field_get(Job *job, const Fields *fields, const char *name, bool required) {
    const Field *field = field_find(fields, name);
    if (!field && required) {
        job_record(job, SQLITE_ERROR,
                   "\"%s\" is missing; check that the format fits the file, or export it again",
                   name);
    }
    return field;
}

const Field *field_typed(Job *job, const Fields *fields, const char *name, JsonType type,
                         bool required) {
    const Field *field = field_get(job, fields, name, required);
    if (!field || field->type == type) return field;
    field_refuse(job, field,
                 type == JSON_TEXT    ? "text"
                 : type == JSON_ARRAY ? "an array"
                                      : "an object");
    return NULL;
}

const char *field_text(Job *job, const Fields *fields, const char *name, const char *otherwise) {
    const Field *field = field_typed(job, fields, name, JSON_TEXT, false);
    return field ? field->value.bytes : otherwise;
}

int64_t field_integer(Job *job, const Fields *fields, const char *name, int64_t least,
                      int64_t otherwise) {
    const Field *field = field_get(job, fields, name, otherwise == FIELD_REQUIRED);
    if (!field) return otherwise == FIELD_REQUIRED ? least : otherwise;
    Value number = field->type == JSON_TEXT ? number_of_text(field->value) : field->value;
    if (number.is_integer && number.integer >= least && number.integer <= INT32_MAX)
        return number.integer;
    char expected[64];
    sqlite3_snprintf(sizeof expected, expected, "a whole number from %lld to %d", (long long)least,
                     INT32_MAX);
    field_refuse(job, field, expected);
    return least;
}

bool field_as_number(Job *job, const Field *field, double *number) {
    Value value = field->type == JSON_TEXT ? number_of_text(field->value) : field->value;
    if (field->type == JSON_BOOLEAN || !value.numeric || fabs(value.real) > FARTHEST_PIXEL)
        return field_refuse(job, field, "a number from -1e12 to 1e12");
    *number = value.real;
    return true;
}

double field_number(Job *job, const Fields *fields, const char *name, double otherwise) {
    const Field *field = field_find(fields, name);
    if (field) field_as_number(job, field, &otherwise);
    return otherwise;
}

int field_choice(Job *job, const Fields *fields, const char *name, const char *const *choices) {
    const char *text = field_text(job, fields, name, "");
    char expected[160] = "one of";
    for (int i = 0; choices[i]; i++) {
        if (!*text || strcmp(text, choices[i]) == 0) return i;
        size_t used = strlen(expected);
        sqlite3_snprintf((int)(sizeof expected - used), expected + used, " '%s'", choices[i]);
    }
    field_refuse(job, field_find(fields, name), expected);
    return 0;
}
