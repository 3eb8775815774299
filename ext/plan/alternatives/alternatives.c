/* Paths in order of cost are mostly small variations of the best, so under a limit on overlap they
 * serve only small problems. Hubs and plateaus supply the rest. */
#include "plan/alternatives/alternatives.h"

#include "plan/alternatives/selection.h"
#include "plan/graph/by_hierarchy.h"

#include <stdlib.h>

/* A path from a plateau costs at most this many times the best. */
#define MAX_STRETCH 1.5

/* A problem is small if its graph or its best path is. Then so many paths are tried in order of
 * cost, for each that is wanted. */
enum { SMALL_GRAPH_NODES = 1000, SHORT_PATH_STEPS = 12, TRIES_PER_PATH = 100 };

/* A hierarchy gives every total in the time that a search takes to settle one node in so many. */
enum { HIERARCHY_SPEEDUP = 10 };

static bool grow_tree(const Planner *planner, const Selection *selection, Direction direction,
                      Tree *tree) {
    Step seed = {0, direction == OUT ? selection->start : selection->goal, VIA_NOTHING};
    *tree = (Tree){planner->pool,  selection->metric, direction, TREE_PARENTS,
                   DEFAULT_METHOD, NO_TURNING,        &seed,     .seed_count = 1};
    tree->method.max_cost = selection->horizon;
    /* Roads are nearly planar, so about this many nodes lie within the horizon. */
    double reach = 2 * (double)selection->chosen.items[0].count;
    if (reach * reach * HIERARCHY_SPEEDUP > (double)world_open_count(selection->metric->world))
        tree->totals = graph_tree_totals(planner, selection->metric, direction, &seed, 1);
    return tree_grow(selection->job, tree);
}

static void choose_paths(const Planner *planner, Selection *selection) {
    const PathSpan best = selection->chosen.items[0];
    selection->horizon = min_double(MAX_STRETCH * best.total, selection->max_cost);
    bool exact = selection->overlap >= 1;
    bool small = best.count <= SHORT_PATH_STEPS ||
                 world_open_count(selection->metric->world) <= SMALL_GRAPH_NODES;
    if (!exact && !small && planner->indexed->hierarchy && !selection->metric->base)
        hubs_offer(selection, planner);
    Tree from_start = {0};
    if (selection_is_open(selection) && grow_tree(planner, selection, IN, &selection->to_goal) &&
        !((exact || small) &&
          yen_offer(selection, exact ? SIZE_MAX : TRIES_PER_PATH * selection->wanted)) &&
        selection_is_open(selection) && grow_tree(planner, selection, OUT, &from_start))
        plateaus_offer(selection, &from_start);
    tree_free(&from_start);
    tree_free(&selection->to_goal);
}

static int span_order(const void *left, const void *right) {
    const PathSpan *a = left, *b = right;
    if (a->total != b->total) return a->total < b->total ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

static void list_paths(Selection *selection, Itinerary *paths) {
    Job *job = selection->job;
    if (!job_ok(job) || selection->chosen.count == 0 ||
        !VEC_RESERVE(job, paths, selection->steps.count))
        return;
    qsort(selection->chosen.items + 1, selection->chosen.count - 1, sizeof(PathSpan), span_order);
    for (uint32_t n = 0; n < selection->chosen.count; n++) {
        const PathSpan *path = &selection->chosen.items[n];
        double total = 0;
        for (uint32_t at = 0; at < path->count && job_work(job, 1); at++) {
            Step step = selection->steps.items[path->first + at];
            Waypoint waypoint = {{step.to, 0, 0}, step.cost, total += step.cost,
                                 NO_HEADING,      step.via,  at};
            bool forward =
                at > 0 && selection->metric->world->graph.edges.items[step.via].ends[1] == step.to;
            paths->items[paths->count++] = (Visit){waypoint, n, .forward = forward};
        }
    }
}

bool alternatives_find(const Planner *planner, const Route *best, size_t count, double overlap,
                       Itinerary *paths) {
    Job *job = planner->job;
    Selection selection = {job, .wanted = count, .overlap = overlap,
                           .max_cost = planner->query->method.max_cost};
    selection.metric = planner_start(planner, best->waypoints.items[0].point, &selection.start);
    Steps steps = {0};
    VEC_EACH (waypoint, &best->waypoints) {
        selection.goal = (Place)waypoint->point.x;
        selection_extend(&selection, &steps, (Step){waypoint->cost, selection.goal, waypoint->via});
    }
    if (selection_is_open(&selection)) selection_offer(&selection, steps.items, steps.count);
    if (selection_is_open(&selection) && selection.chosen.count > 0 && steps.count > 1)
        choose_paths(planner, &selection);
    list_paths(&selection, paths);
    mem_free(steps.items);
    mem_free(selection.chosen.items);
    mem_free(selection.steps.items);
    slots_free(&selection.edges);
    slots_free(&selection.visits);
    shared_drop(selection.metric);
    return job_ok(job);
}
