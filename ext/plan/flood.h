/* Searches that settle many places: a range from a start, or a field towards some goals. The answer
 * stays in the search's own workspace, and each column is worked out only when it is asked for. */
#ifndef PLAN_FLOOD_H
#define PLAN_FLOOD_H

#include "plan/planner.h"

/* A direction of an edge on which a range's budget runs out. */
typedef struct {
    Place neighbour; /* the node that was reached, or NO_PLACE if the start lies on this edge */
    uint32_t via;
    double fraction; /* where, counted from the edge's source */
} PartEdge;

typedef VEC(PartEdge) PartEdges;

/* The world and the pool must outlive it. */
typedef struct Flood {
    Shared shared;
    Tree tree;        /* its totals and its budget leave out `least_fee` */
    double least_fee; /* of the goals */
    bool is_field;
    Steps seeds;     /* one for each place, with the index of its goal as `via` */
    bool one_goal;   /* all seeds belong to one goal */
    Slots seed_of;   /* by place: the index of a seed other than the first, or 0 */
    Slots goal_of;   /* by state: an index plus 1, where it has been worked out */
    PartEdges parts; /* under "part_edges": where a range's budget runs out */
    Place *places;   /* NULL until flood_places */
    size_t place_count;
} Flood;

/* Each gives NULL if the job failed, or if *status, with *blocked where it says so, tells why there
 * is no answer. The budget is the query's max_cost. */
Flood *flood_range(const Planner *planner, Point start, Status *status);
Flood *flood_field(const Planner *planner, const Site *sites, size_t count, Status *status,
                   Point *blocked);

/* The stages of a range or a field. Of the seeds at one place the cheapest is kept, and of equals
 * that of the first goal. In place of seeds the caller may set the tree's totals and parents, and
 * `goal_of`. flood_grow takes NULL, and drops the flood if there is no answer. */
Flood *flood_new(const Planner *planner, Metric *metric, bool is_field, double least_fee);
void flood_add_seed(Job *job, Flood *flood, Step seed);
Flood *flood_grow(const Planner *planner, Flood *flood, Status *status);

size_t flood_size(const Flood *flood);

/* The places reached: of a range cheapest first, and of a field in no promised order. The list is
 * made once, and is the flood's. NULL if the job failed. */
const Place *flood_places(Job *job, Flood *flood, size_t *count);

/* INFINITY for a place that was not reached, NO_PLACE too. */
static inline double flood_total(const Flood *flood, Place place) {
    return tree_total(&flood->tree, place) + flood->least_fee;
}

/* The totals of a page of the tree. Gives the number of the page's tile. */
uint32_t flood_page_totals(const Flood *flood, size_t page, double totals[TILE_CELLS]);

/* For a place that was reached, the step between it and the place before it in a range, or after it
 * in a field. `to` is that place, or NO_PLACE at an end. It can fail the job. */
Step flood_step(Job *job, Flood *flood, Place place);

/* For a place that was reached, the index of its goal. It can fail the job. */
size_t flood_goal(Job *job, Flood *flood, Place place);

#endif
