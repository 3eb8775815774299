/* The options argument of every function. */
#ifndef API_OPTIONS_OPTIONS_H
#define API_OPTIONS_OPTIONS_H

#include "host/option.h"
#include "plan/planner.h"
#include "store/table/side_tables.h"

/* The kinds of function, as far as options can tell them apart: the low half of a Uses. */
enum {
    USE_PATH = 1 << 0,
    USE_NEAREST = 1 << 1,
    USE_SUMMARY = 1 << 2, /* cost, stats and trace */
    USE_DRAW = 1 << 3,
    USE_RANGE = 1 << 4,
    USE_FIELD = 1 << 5,
    USE_MATRIX = 1 << 6,
    USE_REGIONS = 1 << 7,
    USE_CHECK = 1 << 8,
    USE_TOUR = 1 << 9,
    USE_FLEET = 1 << 10,
    USE_CUT = 1 << 11,
    USE_QUESTIONS = (1 << 12) - 1, /* all of the above: those that move through a map */
    USE_ROUTES = USE_PATH | USE_NEAREST | USE_SUMMARY | USE_DRAW,
    USE_SEARCH = 1 << 12,
    USE_TRACK = 1 << 13,
    USE_INDEX = 1 << 14,
    USE_VISIBLE = 1 << 15,
    USE_CELLS = 1 << 16,
    USE_AGGREGATE = 1 << 17, /* astar_array */
    /* Only ON_GRAPHS. */
    USE_ALTERNATIVES = 1 << 18,
    USE_GEOJSON = 1 << 19,
    USE_SNAP = 1 << 20,
    USE_EDGES = 1 << 21,
    /* These two are set beside the bit of the question that is drawn, or given as an array. */
    USE_DRAW_PLAN = 1 << 29,
    USE_ARRAY = 1 << 30
};

/* The same functions' twins for graphs. */
#define ON_GRAPHS(uses) ((Uses)(uses) << 32)
#define ANYWHERE(uses) ((Uses)(uses) | ON_GRAPHS(uses))

enum { FORMAT_TEXT, FORMAT_SVG };

/* An option that lists points. */
typedef struct {
    const Json *json;
    Points *points; /* held: an array as it was last read */
} PointsOption;

/* One options argument, parsed. The table in options.c says what each field means. */
typedef struct {
    Shared shared;
    Json *json;        /* owns all the text and nodes below */
    Uses checked_uses; /* the functions for which options_check has passed */

    ReadOptions reading;
    Query query; /* without the lists of points, links and crossings, which depend on the map */
    PointsOption avoid, extra_cost, doors, keys;
    const Json *size, *holding;
    void *locks; /* held, or NULL: what `doors`, `keys` and `holding` were last read into */
    const Json *wrap, *cell_size, *slope_cost;
    const Json *links, *crossings, *nodes;

    const char *estimate, *goal_sql;
    bool stats;

    int order, begin, finish, on_arrival;
    double effort;
    int64_t horizon;

    const Json *turns;
    bool directed, degrees; /* only checked here: a missing one differs from false */
    double u_turn_cost, overlap, max_distance;

    const char *select, *type;
    const Json *fill;

    int format;
    bool explored, animate;
} Options;

extern const OptionTable options_table;
/* By heading: "E", "ESE", "SE" and so on, and then NULL. */
extern const char *const facing_names[17];

/* `text` may be SQL's NULL. The caller holds the result, which serves every function of that Kind.
 * `use` only selects the names that the error for an unknown option lists. */
Options *options_parse(Job *job, const Value *text, Kind kind, Uses use);

/* Fails unless all the options apply to the function. */
bool options_check(Job *job, Options *options, Uses use, const char *function);

static inline bool options_has(const Options *options, const char *name) {
    return json_member(options->json, name) != NULL;
}

/* Fails if the option is given and the condition is not met. `condition` completes "option X". */
void options_need(Job *job, const Options *options, const char *name, bool met,
                  const char *condition);

/* If `cell_size` is in degrees, completes the rules from the map's lattice, which is read only
 * under `spacing`, and fails unless the box of its cells lies between the poles. */
bool options_place_on_earth(Job *job, const Options *options, const Lattice *lattice, Box box,
                            Rules *rules);

/* The locks for lists of named points, of which `keys` may be NULL. The result is held for the
 * caller. It is NULL if no door can be shut, or the job failed. The options keep it for the same
 * lists. */
Locks *options_locks(Job *job, Options *options, Points *doors, Points *keys);

#endif
