/* Forwards to plan/graph/split_flood.h. */
#ifndef PLAN_GRAPH_SPREAD_H
#define PLAN_GRAPH_SPREAD_H

#include "plan/graph/split_flood.h"

#define Spread SplitFlood
#define spread_run split_flood_run
#define roads_apply planner_needs_split

#endif
