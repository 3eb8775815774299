/* The questions that a graph's hierarchy answers. */
#include "index/hierarchy/hierarchy.h"
#include "plan/planner.h"
#include "search/delta_stepping.h"

/* In a HierarchyBuild's unit: what a search takes for a node, and any build for an edge. */
enum { EFFORT_OF_AN_EXPANSION = 32, LEAST_EFFORT_PER_EDGE = 256 };

/* The path as if there were no overlay. It declines if only a count of steps can pick the goal. */
static Attempt path_find_plain(const Hierarchy *hierarchy, const Target *target, Steps *path,
                               double max_cost, bool total_only, Outcome *outcome) {
    Job *job = target->job;
    AUTO_FREE HubLabel from = {.hierarchy = hierarchy, .direction = OUT};
    AUTO_FREE HubLabel to = {.hierarchy = hierarchy, .direction = IN};
    if (!hub_label_climb(job, &from, target->start)) return ATTEMPT_FAILED;
    *outcome = (Outcome){STATUS_NO_PATH, "hierarchy", .expanded = from.count};
    Step best = {INFINITY, NO_PLACE, VIA_NOTHING}; /* the whole path, as one step */
    double least = INFINITY;                       /* with its goal's fee */
    bool tied = false;
    VEC_EACH (goal, &target->goals) {
        if (!job_work(job, 64) || !hub_label_climb(job, &to, goal->place)) return ATTEMPT_FAILED;
        outcome->expanded += to.count;
        double total = hierarchy_total(&from, &to);
        if (total + goal->cost <= least) tied = best.to != NO_PLACE && total + goal->cost == least;
        if (total + goal->cost < least) best = (Step){total, goal->place, VIA_NOTHING};
        least = min_double(total + goal->cost, least);
    }
    outcome->work = outcome->expanded * WORK_OF_A_NODE;
    path->count = 0;
    if (best.to != NO_PLACE && fits_budget(least, max_cost)) {
        if (total_only)
            (void)VEC_PUSH(job, path, best);
        else if (best.to == VEC_LAST(&target->goals).place || hub_label_climb(job, &to, best.to))
            hierarchy_path(job, &from, &to, path);
        outcome->status = STATUS_FOUND;
        outcome->total = steps_total(path);
        outcome->steps = (int64_t)path->count - 1;
    }
    return job_attempt(job, !tied || !target->bounds.has_zero_costs);
}

static bool path_meets_overlay(Job *job, Metric *metric, const Steps *path) {
    for (size_t i = 1; i < path->count; i++) {
        Place node = path->items[i].to;
        Box edge = box_of(graph_edge_point(&metric->world->graph, path->items[i].via, WHOLE_EDGE));
        if (!metric_stands(job, metric, node) || sites_meet(metric->avoid, edge) ||
            sites_meet(metric->extra, edge) ||
            sites_meet(metric->extra, box_of(world_point(metric->world, node))))
            return true;
    }
    return false;
}

Attempt path_by_hierarchy(const Planner *planner, Target *target, Workspace *work, double max_cost,
                          bool total_only, Outcome *outcome) {
    /* A label takes as long as so many expansions. Among n nodes and g goals, a search expands
     * about n / g of them before it meets one. */
    enum { EXPANSIONS_IN_A_LABEL = 8, FEW_GOALS = 16 };
    Job *job = planner->job;
    const Hierarchy *hierarchy = planner->indexed->hierarchy;
    Metric *metric = target->metric;
    if (!hierarchy) return ATTEMPT_DECLINED;
    double goals = (double)target->goals.count;
    if (goals > FEW_GOALS && goals * goals * EXPANSIONS_IN_A_LABEL > hierarchy->node_count)
        return ATTEMPT_DECLINED;
    Attempt plain = path_find_plain(hierarchy, target, &work->path, max_cost,
                                    total_only && !metric->base, outcome);
    if (plain == ATTEMPT_FAILED ||
        (plain == ATTEMPT_DONE && !(metric->base && path_meets_overlay(job, metric, &work->path))))
        return plain;
    bool done = hierarchy_guide_search(hierarchy, target, work, max_cost, outcome);
    outcome->algorithm = "hierarchy";
    return job_attempt(job, done);
}

/* What a matrix would take without a hierarchy: a search from each end of its shorter side, each as
 * long as the shorter of two samples. */
static double matrix_effort(const Planner *planner, const Matrix *matrix) {
    enum { SAMPLES = 2, FEWEST_LINES = 16 };
    bool backward = matrix->goal_count < matrix->start_count;
    size_t lines = min_size(matrix->start_count, matrix->goal_count);
    size_t length = max_size(matrix->start_count, matrix->goal_count);
    if (lines < FEWEST_LINES) return 0;
    AUTO_FREE Place *wanted = mem_alloc(planner->job, length, sizeof *wanted);
    for (size_t i = 0; wanted && i < length; i++)
        wanted[i] = (Place)(backward ? matrix->starts : matrix->goals)[i].point.x;
    double least = (double)planner->metric->world->graph.node_count;
    for (size_t i = 0; i < SAMPLES && job_ok(planner->job); i++) {
        Point root = (backward ? matrix->goals : matrix->starts)[i * lines / SAMPLES].point;
        Step seed = {0, (Place)root.x, VIA_NOTHING};
        ON_EXIT(tree_free)
        Tree tree = {planner->pool,
                     planner->metric,
                     backward ? IN : OUT,
                     TREE_TOTALS,
                     planner->query->method,
                     NO_TURNING,
                     &seed,
                     1,
                     .wanted = wanted,
                     .wanted_count = length};
        if (seed.to != NO_PLACE && tree_grow(planner->job, &tree))
            least = min_double(least, (double)tree.outcome.expanded);
    }
    return least * (double)lines * EFFORT_OF_AN_EXPANSION;
}

/* A hierarchy that the matrix is worth, held, or NULL. The metric keeps it, but only for a matrix
 * that would have built it, so that no total depends on earlier calls, even in its last bit. */
static Hierarchy *matrix_own_hierarchy(const Planner *planner, const Matrix *matrix) {
    Job *job = planner->job;
    Metric *metric = planner->metric;
    double effort = matrix_effort(planner, matrix);
    if (!job_ok(job) || effort < (double)metric->world->graph.edges.count * LEAST_EFFORT_PER_EDGE)
        return NULL;
    Hierarchy *kept = (Hierarchy *)metric->index;
    if (kept) return kept->effort <= effort ? shared_hold(kept) : NULL;
    Hierarchy *hierarchy =
        hierarchy_build(&(HierarchyBuild){{job, planner->pool, metric}, planner->helpers, effort});
    metric->index = shared_hold(hierarchy);
    return hierarchy;
}

Attempt matrix_by_hierarchy(const Planner *planner, Matrix *matrix) {
    Job *job = planner->job;
    if (!planner->metric->world->is_graph || planner->metric->base) return ATTEMPT_DECLINED;
    size_t starts = matrix->start_count, goals = matrix->goal_count;
    AUTO_DROP Hierarchy *hierarchy = shared_hold(planner->indexed->hierarchy);
    if (!hierarchy) hierarchy = matrix_own_hierarchy(planner, matrix);
    bool done = hierarchy && hierarchy_table(job, hierarchy, matrix->starts, starts, matrix->goals,
                                             goals, matrix->totals);
    /* A search for each line needs less room. */
    job_clear_over_limit(job);
    double budget = planner->query->method.max_cost;
    for (size_t i = 0; budget < INFINITY && done && i < starts * goals; i++)
        matrix->totals[i] = total_within(matrix->totals[i], budget);
    return job_attempt(job, done);
}

/* Under a budget, the best-first search takes time only for what it reaches. */
double *graph_tree_totals(const Planner *planner, Metric *metric, Direction direction,
                          const Step *seeds, size_t seed_count) {
    const Hierarchy *hierarchy = planner->indexed->hierarchy;
    const Query *query = planner->query;
    if (!metric->world->is_graph || metric->base || query->method.max_cost < INFINITY ||
        !method_is_open(&query->method, &query->turning, metric->world))
        return NULL;
    return hierarchy ? hierarchy_flood(planner->job, hierarchy, direction, seeds, seed_count)
                     : delta_stepping_flood(&(Worker){planner->job, planner->pool, metric},
                                            direction, seeds, seed_count);
}
