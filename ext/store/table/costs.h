/* From what a cost column holds to a cell's cost, under the options "costs" and "walls". */
#ifndef STORE_TABLE_COSTS_H
#define STORE_TABLE_COSTS_H

#include "base/shared.h"
#include "host/json.h"

/* The option "costs", or the option "walls". */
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

#endif
