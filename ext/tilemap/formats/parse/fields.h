/* Named values: the attributes of an XML element, or the members of a JSON object. Tiled names
 * them alike in both, so one piece of code reads either.
 *
 * A getter that fails records the error and returns something harmless, so a caller may get
 * several fields and look at job_ok() once. */
#ifndef TILEMAP_FIELDS_H
#define TILEMAP_FIELDS_H

#include "host/json.h"

#define FIELD_REQUIRED INT64_MIN
#define FARTHEST_PIXEL 1e12

typedef struct {
    const char *name;
    JsonType type;
    Value value; /* of an array or an object, its JSON text */
} Field;

/* All zeros is empty. */
typedef VEC(Field) Fields;

/* NULL if it is absent or null. */
const Field *field_find(const Fields *fields, const char *name);
/* Likewise, but any other type is an error, and so is absence if it is `required`. */
const Field *field_typed(Job *job, const Fields *fields, const char *name, JsonType type,
                         bool required);

const char *field_text(Job *job, const Fields *fields, const char *name, const char *otherwise);
/* From `least` to INT32_MAX, so that a product of two fits. `otherwise` may be FIELD_REQUIRED. */
int64_t field_integer(Job *job, const Fields *fields, const char *name, int64_t least,
                      int64_t otherwise);
/* A position, length or angle, of at most FARTHEST_PIXEL either way. */
double field_number(Job *job, const Fields *fields, const char *name, double otherwise);
bool field_as_number(Job *job, const Field *field, double *number);
/* A position in `choices`, which ends with NULL. An absent or empty field is the first. */
int field_choice(Job *job, const Fields *fields, const char *name, const char *const *choices);

/* The error for a field that is not what is `expected`. */
bool field_refuse(Job *job, const Field *field, const char *expected);

#endif
