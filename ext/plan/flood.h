/* Searches that settle many places: a range from a start, or a field towards some goals. The answer
 * stays in the search's own workspace, and each column is worked out only when it is asked for. */
#ifndef PLAN_FLOOD_H
#define PLAN_FLOOD_H

#include "plan/graph/spread.h"
#include "search/tree.h"

/* A Shared. The world and the pool must outlive it. */
typedef struct Flood Flood;

/* Each gives NULL if the job failed, or if *status, with *blocked where it says so, tells why there
 * is no answer. The budget is the query's max_cost. */
Flood *flood_range(const Planner *planner, Point start, Status *status);
Flood *flood_field(const Planner *planner, const Site *goals, size_t count, Status *status,
                   Point *blocked);

size_t flood_size(const Flood *flood);

/* Under "part_edges": where a range's budget runs out, and that budget. */
const PartEdge *flood_parts(const Flood *flood, size_t *count);
double flood_budget(const Flood *flood);

/* The places reached: of a range cheapest first, and of a field in no promised order. The list is
 * made once, and is the flood's. NULL if the job failed. */
const Place *flood_places(Job *job, Flood *flood, size_t *count);

/* INFINITY for a place that was not reached, NO_PLACE too. */
double flood_total(const Flood *flood, Place place);

/* Totals a tile at a time, for each page below the count. Gives the number of the tile that it has
 * filled in, or NO_TREE_TILE to pass the page over. Each tile that has a total comes once. */
size_t flood_page_count(const Flood *flood);
uint32_t flood_page_totals(const Flood *flood, size_t page, double totals[TILE_CELLS]);

/* For a place that was reached, the step between it and the place before it in a range, or after it
 * in a field. `to` is that place, or NO_PLACE at an end. It can fail the job. */
Step flood_step(Job *job, Flood *flood, Place place);

/* For a place that a field reached, the index of its goal. It can fail the job. */
size_t flood_goal(Job *job, Flood *flood, Place place);

#endif
