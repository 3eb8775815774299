/* A JSON object of options, read into a struct as a table of Option rows directs. */
#ifndef HOST_OPTION_H
#define HOST_OPTION_H

#include "host/json.h"

/* With the type of the field that each fills. */
typedef enum {
    OPTION_BOOLEAN, /* bool */
    OPTION_NUMBER,  /* double */
    OPTION_INTEGER, /* int64_t */
    OPTION_TEXT,    /* const char *, borrowed from the JSON */
    OPTION_CHOICE,  /* int: a position in `choices` */
    OPTION_JSON     /* const Json *, of one of `types`, for the caller to read */
} OptionKind;

/* A bit for each kind of function. */
typedef uint64_t Uses;

typedef struct {
    const char *name;
    OptionKind kind;
    size_t offset;
    Uses uses;           /* the functions that take it */
    const char *expects; /* completes "must be ..." */
    double least, most;
    const char *const *choices; /* ends with NULL; "8" stands for the number 8 */
    const char *infinity;       /* a word that stands for an infinite OPTION_NUMBER, or NULL */
    unsigned types;             /* a bit for each JsonType */
    const char *usual;          /* JSON that means the same as leaving it out, or NULL */
    const char *help;
    /* LIKE patterns, ending with NULL. An unknown name that fits one probably means `example`. */
    const char *const *synonyms;
    const char *example;
} Option;

typedef struct {
    const Option *options;
    size_t count;
} OptionTable;

/* Fills the fields of `target` that `object`, which may be NULL, names. The error for an unknown
 * name offers the options that have a bit of `use`, or no `uses` at all. */
bool option_read_object(Job *job, OptionTable table, const Json *object, Uses use, void *target);

/* Fails if an option of an object that has been read, or of NULL, has no bit of `use`. */
bool option_check_object_use(Job *job, OptionTable table, const Json *object, Uses use,
                             const char *function);

#endif
