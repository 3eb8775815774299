/* The options that say how a source is read: what its values cost, and which columns they name. */
#ifndef STORE_TABLE_READ_OPTIONS_H
#define STORE_TABLE_READ_OPTIONS_H

#include "host/json.h"
#include "store/blocks/block.h"
#include "store/table/source.h"

/* The option "costs", or the option "walls": what the values of a cost column stand for. */
typedef struct {
    Shared shared;
    Keys values;
    VEC(double) costs;                /* of each value; empty for walls */
    double others;                    /* NAN unless the key "*" gave one */
    double below, above;              /* for walls: every number outside these bounds is one */
    double least_listed, most_listed; /* for walls: the range of the numbers in `values` */
} Costs;

static inline bool json_is_scalar(const Json *node) {
    return node->type != JSON_ARRAY && node->type != JSON_OBJECT;
}

Costs *costs_new(Job *job);
Costs *costs_of_object(Job *job, const Json *object);
Costs *costs_of_walls(Job *job, const Json *array);

/* `origin` names the option or the table in errors. */
bool costs_add(Job *job, Costs *costs, const Value *value, const Value *cost, const char *origin);

/* The functions below take NULL for any Costs. */

/* Whether the value has an entry of its own, and not just that of "*". */
bool costs_list(const Costs *costs, const Value *value);
bool costs_lists_wall(const Costs *walls, const Value *value);
bool costs_equal(const Costs *a, const Costs *b);

/* The cost of a value: infinite for a wall, and NAN if it has none. */
double costs_price(const Costs *walls, const Costs *costs, const Value *value);

/* Fails the job because costs_price gave NAN. `place` completes "cells has cost -1 ...". */
bool costs_refuse(Job *job, const Costs *costs, const Value *value, const char *table,
                  const char *place);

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
    double least;     /* "min_cost", or 0 */
    Kind kind;
    bool keeps_tables, keeps_views; /* between statements: the option "cache" */
    bool heights;                   /* a column of heights is read */

    /* Set by read_options_prepare. */
    const char *names[ROLES];       /* NULL where "columns" is silent */
    const Json *every_cost;         /* a number for "cost" */
    const Json *every_reverse_cost; /* a number or null for "reverse_cost" */
    Json *unquoted_costs;           /* owned: what `costs` points at, if it came as text */
    Costs *cost_list, *wall_list;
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

/* Fails if "columns" has a key that this kind of map has no use for. */
bool read_options_check_roles(Job *job, const ReadOptions *reading, bool with_nodes,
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

/* The axis that "x", "row" or the like stands for, or else MAX_AXES. */
int axis_named(const char *name);

/* Names for the coordinates of a block's cells, which no column has. */
Axes axes_of_cells(Kind kind, bool by_rows);

/* The axes of the map itself. Under "blocks", any that the table lacks is NULL. */
bool read_options_axes(Job *job, const ReadOptions *reading, const Source *source, Axes *axes);

/* The column z, unless "columns" gives it another role; or NULL. */
const Column *read_options_spare_z(const ReadOptions *reading, const Source *source);

#endif
