/* Where a search may end, and a lower bound on the cost of getting there. */
#ifndef SEARCH_TARGET_H
#define SEARCH_TARGET_H

#include "search/search.h"

/* A goal, or the entrance of a link, from which the rest of the way costs at least `cost`. */
typedef struct {
    Point point;
    double cost;
    Place place;    /* NO_PLACE if the mover cannot stand there */
    uint32_t index; /* the caller's */
} Goal;

/* Goals in point_order, and a tree of boxes over them, so that to find the nearest takes far less
 * than a look at each. */
typedef struct {
    Goal *items;
    size_t count;
    struct Cluster *tree; /* NULL if there are few */
} GoalTree;

/* A bound that is better than the distance, such as landmarks give. Only its own functions look
 * inside `context`. They report errors through the job. */
typedef struct {
    void *context;
    double (*at)(void *context, Place place);
    void (*along_rim)(void *context, uint32_t tile, float bounds[RIM_CELLS]); /* by rim_cell */
} Heuristic;

typedef struct {
    Job *job;
    Pool *pool;
    Metric *metric;
    Place start;
    GoalTree goals;   /* a goal's cost is its fee, which is not negative */
    Goal only_goal;   /* room for `goals.items`, if there is just one */
    double least_fee; /* which has been taken off each goal's fee */
    int64_t within;   /* a mover has arrived once it is so many steps from a goal, walls aside */
    bool placed;      /* a graph's positions may be used */
    const Heuristic *heuristic; /* or NULL; with no goals, it alone bounds the search */

    /* The rest is set by target_aim. */
    Bounds bounds;
    double rate, discount; /* from `bounds`: its rate and 0, or its usual_rate and discount */
    /* A shortcut is a link that beats the rate. Those that might help are either listed by their
     * entrances, or summed up as `cap`: the least that a path through one can cost. */
    GoalTree entrances;
    double cap;
    bool lone; /* one goal, no shortcut, and a simple Distance */
} Target;

/* Readies the bound of a target whose goals are sorted. If `consistent`, the bound never drops by
 * more than a step costs, unless `heuristic` does. It may be aimed again. target_end is due even if
 * this fails. */
bool target_aim(Target *target, bool consistent);
void target_end(Target *target);

double target_distance_among(const Target *target, Point point);

/* The bound by distance, for any point of a grid. From a point to the next along x or y it changes
 * by no more than `rate` times their distance. */
ALWAYS_INLINE double target_distance(const Target *target, Point point) {
    if (!target->lone || target->within > 0) return target_distance_among(target, point);
    double length =
        distance_simply_between(&target->metric->lengths, point, target->goals.items->point);
    if (length == INFINITY) return INFINITY; /* whatever the rate, which may be 0 */
    return max_double(length * target->rate - target->discount, 0);
}

/* More goals than this would cost more to measure than they save. */
enum { MAX_PLACED_GOALS = 16 };

/* The bound by distance on a graph whose nodes have positions. */
static inline double target_by_positions(const Target *target, Place node) {
    const Graph *graph = &target->metric->world->graph;
    if (!target->placed || target->goals.count > MAX_PLACED_GOALS) return 0;
    double least = INFINITY;
    VEC_EACH (goal, &target->goals)
        least = min_double(least, graph_length(graph, node, goal->place) * graph->cost_per_length +
                                      goal->cost);
    return least;
}

/* The better of the bound by distance and the heuristic's. */
double target_estimate(const Target *target, Place place);

const Goal *target_arrival_among(const Target *target, Place place);

/* The goal with the least fee that a mover at this place has arrived at, or NULL. */
static inline const Goal *target_arrival(const Target *target, Place place) {
    if (target->goals.count != 1 || target->within > 0) return target_arrival_among(target, place);
    return target->goals.items->place == place ? target->goals.items : NULL;
}

/* The cells of a tile where that is not NULL, if the mover can stand there. False if none. It
 * can fail the job. */
bool target_arrivals(const Target *target, const Tile *tile, Mask *cells);

/* Adds to a mask the cells of a tile that are within reach of one goal. */
void target_mark_near(const Target *target, const Tile *tile, const Goal *goal, Mask *cells);

/* The goal that is the fewest floors from a place, and then the fewest steps on an empty map. */
typedef struct {
    const Goal *goal;
    double floors, steps;
} NearestGoal;

NearestGoal target_nearest(const Target *target, Place place);

/* After so many expansions it is worth calling target_is_sealed. */
enum { LONG_SEARCH = 512 };

/* Whether every place of arrival is walled into a small pocket, with the start outside. It takes a
 * microsecond or so; a kernel asks once, when its search has grown long. It can fail the job. */
bool target_is_sealed(const Target *target);

#endif
