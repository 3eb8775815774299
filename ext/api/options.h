/* The options argument of every function. */
#ifndef API_OPTIONS_H
#define API_OPTIONS_H

#include "host/option.h"
#include "search/route.h"
#include "store/reading.h"

/* The kinds of function, as far as options can tell them apart. */
enum {
    USE_PATH = 1 << 0,
    USE_FLOOD = 1 << 1, /* range, field and matrix */
    USE_REGIONS = 1 << 2,
    USE_CHECK = 1 << 3,
    USE_DRAW = 1 << 4,
    USE_GRAPH = 1 << 5,
    USE_SEARCH = 1 << 6,
    USE_TRACK = 1 << 7
};

enum { FORMAT_TEXT, FORMAT_SVG };

typedef struct {
    Shared shared;
    Json *json; /* owns all the text below */
    uint64_t given;
    unsigned checked_uses;

    Reading reading;
    Style style; /* without `avoid` and the links, which depend on tables */
    const Json *avoid, *wrap;
    Points *avoid_points[2]; /* an `avoid` array as (x, y) and as (row, col), once needed */
    const char *links;
    bool cache;

    const char *nodes, *estimate, *goal_sql;
    bool stats;

    int format;
    bool explored, animate;
} Options;

OptionTable options_table(void);

/* `text` may be SQL's NULL. The result is held for the caller, and serves any function: `use` only
 * chooses what an error offers. */
Options *options_parse(Job *job, const Value *text, unsigned use);

/* Fails unless all the options apply to the function. */
bool options_check(Job *job, Options *options, unsigned use, const char *function);

bool options_has(const Options *options, const char *name);

/* "N", "NE" ... */
const char *options_facing_name(int heading);

#endif
