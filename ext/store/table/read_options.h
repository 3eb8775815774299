/* The options that say how a source is read, and the columns that they name or imply. */
#ifndef STORE_TABLE_READ_OPTIONS_H
#define STORE_TABLE_READ_OPTIONS_H

#include "store/blocks/block.h"
#include "store/table/costs.h"
#include "store/table/source.h"

/* The kinds of place. Each is the number of values that name one. */
typedef enum { KIND_GRAPH = 1, KIND_PLANE, KIND_FLOORS } Kind;

enum { MAX_AXES = KIND_FLOORS };

/* What a column can stand for: the keys of the option "columns". */
typedef enum {
    ROLE_X,
    ROLE_Y,
    ROLE_Z,
    ROLE_ROW,
    ROLE_COL,
    ROLE_COST,
    ROLE_HEIGHT,
    ROLE_SOURCE,
    ROLE_TARGET,
    ROLE_REVERSE_COST,
    ROLE_EDGE,
    ROLE_ID,
    ROLES
} Role;

typedef struct {
    /* As given, or NULL. They belong to the options' JSON. */
    const Json *columns, *where, *costs, *walls, *min_cost, *spacing, *window, *missing, *blocks;
    const Json *directed;
    const Json *wrap; /* only beside "spacing", where it decides how cells are numbered */
    Point periods;    /* the lengths of the wrapped axes */
    Kind kind;
    bool keeps_tables, keeps_views; /* between statements: the option "cache" */
    bool heights;                   /* a column of them is read */

    /* Set by read_options_prepare. */
    const char *names[ROLES];       /* NULL where "columns" is silent */
    const Json *every_cost;         /* a number for "cost" */
    const Json *every_reverse_cost; /* a number or null for "reverse_cost" */
    Json *unquoted_costs;           /* owned: what `costs` points at, if it came as text */
    Costs *cost_list, *wall_list;
    double least;       /* "min_cost", or 0 */
    double spacings[2]; /* 0 without "spacing" */
    BlockFormat format;
    /* The option "window", with no bound where it is silent. Under "spacing" x and y are in `span`,
     * as [axis][low or high], and not in `bounds`. */
    Box bounds;
    double span[2][2];
    unsigned window_axes; /* a bit for each axis that it gives */
    char *key;            /* for the cache: the options that decide the cells, as JSON */
    uint64_t key_hash;
} ReadOptions;

/* read_options_free is due even if this fails. */
bool read_options_prepare(Job *job, ReadOptions *reading);
void read_options_free(ReadOptions *reading);

/* Whether the table itself may be read lazily, a tile at a time. */
static inline bool read_options_allows_parts(const ReadOptions *reading) {
    return reading->min_cost && !reading->spacing && (!reading->blocks || reading->format.rank);
}

static inline bool read_options_bound_every_axis(const ReadOptions *reading) {
    return reading->window_axes == (1U << reading->kind) - 1;
}

/* Whether the options speak of floors, for a function that has no twin to say so. */
static inline bool read_options_have_floors(const ReadOptions *reading) {
    return reading->names[ROLE_Z] || reading->format.size.z > 1 || reading->window_axes >> 2;
}

/* Fails if "columns" has a key outside a set of roles, a bit for each. */
bool read_options_check_roles(Job *job, const ReadOptions *reading, unsigned roles,
                              const char *function);

/* The column for a role. If it is missing, that is an error where `required` or named. */
const Column *read_options_column(Job *job, const ReadOptions *reading, const Source *source,
                                  Role role, bool required);

/* A table's coordinate columns, or as `x` its column of nodes. Those that it lacks are NULL. */
typedef struct {
    const Column *x, *y, *z;
    bool by_rows; /* its users give (row, col), so y comes first */
} Axes;

static inline const Column *axes_column(const Axes *axes, int axis) {
    return axis == 0 ? axes->x : axis == 1 ? axes->y : axes->z;
}

static inline Kind axes_kind(const Axes *axes) {
    return axes->z ? KIND_FLOORS : axes->y ? KIND_PLANE : KIND_GRAPH;
}

/* Names for the coordinates of a block's cells, which no column has. */
Axes axes_of_cells(Kind kind, bool by_rows);

/* The axes of the map itself. Under "blocks", any that the table lacks is NULL. */
bool read_options_axes(Job *job, const ReadOptions *reading, const Source *source, Axes *axes);

/* The column z, unless "columns" gives it another part; or NULL. */
const Column *read_options_spare_z(const ReadOptions *reading, const Source *source);

#endif
