/* Paths in order of cost are mostly small variations of the best, so under a limit on overlap they
 * serve only small problems. Hubs and plateaus supply the rest. */
#include "plan/alternatives/alternatives.h"

/* A path from a plateau costs at most this many times the best. */
#define MAX_STRETCH 1.5

/* A problem is small if its graph or its best path is. Then so many paths are tried in order of
 * cost, for each that is wanted. */
enum { SMALL_GRAPH_NODES = 1000, SHORT_PATH_STEPS = 12, TRIES_PER_PATH = 100 };

/* A hierarchy gives every total in the time that a search takes to settle one node in so many. */
enum { HIERARCHY_SPEEDUP = 10 };

void candidate_begin(Selection *selection) {
    selection->steps.count = selection->kept;
    selection->candidates++;
}

bool candidate_extend(Selection *selection, Step step) {
    uint32_t *visit = slots_at(selection->job, &selection->visits, step.to);
    if (!visit || *visit == selection->candidates || !job_work(selection->job, 1)) return false;
    *visit = selection->candidates;
    return job_ok(selection->job) && VEC_PUSH(selection->job, &selection->steps, step);
}

bool candidate_follow(Selection *selection, const Route *route) {
    for (size_t n = selection->steps.count > selection->kept; n < route->waypoints.count; n++) {
        const Waypoint *at = &route->waypoints.items[n];
        if (!candidate_extend(selection, (Step){at->cost, (Place)at->point.x, at->via}))
            return false;
    }
    return true;
}

PathSpan candidate_span(const Selection *selection) {
    PathSpan path = {0, selection->kept, selection->steps.count - selection->kept};
    for (size_t n = 1; n < path.count; n++)
        path.total += selection->steps.items[path.first + n].cost;
    return path;
}

/* The rule limits the share of the costlier path, so it does not matter which was chosen first. */
static bool is_too_like(const Selection *selection, PathSpan offered, PathSpan other) {
    const Step *steps = selection->steps.items;
    double shared = 0;
    size_t count = 1;
    for (size_t n = other.first + 1; n < other.first + other.count; n++) {
        const uint32_t *index = slots_find(&selection->edges, steps[n].via);
        if (!index || *index - offered.first >= offered.count || steps[*index].via != steps[n].via)
            continue;
        shared += max_double(steps[n].cost, steps[*index].cost);
        count++;
    }
    return (count == other.count && count == offered.count) ||
           shared > selection->overlap * max_double(offered.total, other.total);
}

void selection_offer(Selection *selection, PathSpan path) {
    Job *job = selection->job;
    bool fits = search_is_finite(job, path.total) && fits_budget(path.total, selection->max_cost);
    bool compares = selection->overlap < 1;
    for (size_t n = path.first + 1; compares && n < path.first + path.count; n++) {
        uint32_t *index = slots_at(job, &selection->edges, selection->steps.items[n].via);
        if (index) *index = (uint32_t)n;
    }
    for (size_t n = 0; compares && fits && n < selection->chosen.count; n++) {
        PathSpan other = selection->chosen.items[n];
        fits = job_work(job, other.count / 4) && !is_too_like(selection, path, other);
    }
    if (fits && VEC_PUSH(job, &selection->chosen, path))
        selection->kept = max_size(selection->kept, path.first + path.count);
}

static bool grow_tree(const Selection *selection, Direction direction, Tree *tree) {
    const Planner *planner = selection->planner;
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

static void choose_paths(Selection *selection) {
    const PathSpan best = selection->chosen.items[0];
    selection->horizon = min_double(MAX_STRETCH * best.total, selection->max_cost);
    bool exact = selection->overlap >= 1;
    bool small = best.count <= SHORT_PATH_STEPS ||
                 world_open_count(selection->metric->world) <= SMALL_GRAPH_NODES;
    if (!exact && !small && selection->planner->indexed->hierarchy && !selection->metric->base)
        hubs_offer(selection);
    if (!selection_is_open(selection) || !grow_tree(selection, IN, &selection->to_goal)) return;
    if ((exact || small) &&
        yen_offer(selection, exact ? SIZE_MAX : TRIES_PER_PATH * selection->wanted))
        return;
    if (selection_is_open(selection) && grow_tree(selection, OUT, &selection->from_start))
        plateaus_offer(selection);
}

static int span_order(const void *left, const void *right) {
    const PathSpan *a = left, *b = right;
    return a->total != b->total ? COMPARE(a->total, b->total) : COMPARE(a->first, b->first);
}

static void list_paths(Selection *selection, Itinerary *paths) {
    const GraphEdge *edges = selection->metric->world->graph.edges.items;
    qsort(selection->chosen.items + 1, selection->chosen.count - 1, sizeof(PathSpan), span_order);
    for (uint32_t n = 0; n < selection->chosen.count; n++) {
        const PathSpan *path = &selection->chosen.items[n];
        if (!job_work(selection->job, path->count) ||
            !VEC_RESERVE(selection->job, paths, path->count))
            return;
        double total = 0;
        for (uint32_t at = 0; at < path->count; at++) {
            Step step = selection->steps.items[path->first + at];
            total += step.cost;
            Waypoint waypoint = {{step.to, 0, 0}, step.cost, total, NO_HEADING, step.via, at};
            bool forward = at > 0 && edges[step.via].ends[1] == step.to;
            paths->items[paths->count++] = (Visit){waypoint, n, .forward = forward};
        }
    }
}

void alternatives_find(const Planner *planner, const Route *best, size_t count, double overlap,
                       Itinerary *paths) {
    Selection selection = {planner->job, planner, count, overlap,
                           .max_cost = planner->query->method.max_cost};
    selection.goal = (Place)VEC_LAST(&best->waypoints).point.x;
    selection.metric = planner_start(planner, best->waypoints.items[0].point, &selection.start);
    candidate_begin(&selection);
    if (candidate_follow(&selection, best)) selection_offer(&selection, candidate_span(&selection));
    if (selection.chosen.count > 0 && selection_is_open(&selection) && best->waypoints.count > 1)
        choose_paths(&selection);
    tree_free(&selection.from_start);
    tree_free(&selection.to_goal);
    if (selection.chosen.count > 0 && job_ok(planner->job)) list_paths(&selection, paths);
    mem_free(selection.chosen.items);
    mem_free(selection.steps.items);
    slots_free(&selection.edges);
    slots_free(&selection.visits);
    shared_drop(selection.metric);
}
