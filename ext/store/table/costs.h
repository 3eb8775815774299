/* From what a cost column holds to what a step costs. */
#ifndef STORE_TABLE_COSTS_H
#define STORE_TABLE_COSTS_H

#include "base/shared.h"
#include "host/value.h"

/* A cost for each of some values. */
typedef struct {
    Shared shared;
    Keys values;
    VEC(double) costs;
    double others;       /* NAN unless the key "*" gave one */
    double below, above; /* in a list of walls: every number outside these bounds is a wall */
    double least_listed, most_listed; /* and the range of the numbers that it lists */
} Costs;

Costs *costs_new(Job *job);

/* Adds a pair of the option "costs". `where` names its origin in errors. */
bool costs_add(Job *job, Costs *costs, const Value *value, const Value *cost, const char *where);
bool costs_add_wall(Job *job, Costs *costs, const Value *value);

/* Takes NULL for `walls`. */
bool costs_lists_wall(const Costs *walls, const Value *value);

/* Whether the value has an entry of its own, and not just that of "*". Takes NULL. */
bool costs_list(const Costs *costs, const Value *value);

/* Either may be NULL. */
bool costs_equal(const Costs *a, const Costs *b);

/* The cost of a value: infinite for a wall, and NAN if it has none. Either list may be NULL. */
double costs_price(const Costs *walls, const Costs *costs, const Value *value);

/* Fails the job because costs_price gave NAN. `place` completes "cells has cost -1 ...". */
bool costs_refuse(Job *job, const Costs *costs, const Value *value, const char *table,
                  const char *place);

#endif
