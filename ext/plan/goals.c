#include "plan/goals.h"

#include <stdlib.h>

static int goal_order(const void *left, const void *right) {
    const Goal *a = left;
    const Goal *b = right;
    int order = point_compare(a->point, b->point);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static void goals_settle(Goals *goals) {
    GoalTree *tree = &goals->target.goals;
    bool sorted = true;
    for (size_t i = 0; i < tree->count; i++) {
        tree->items[i].cost -= goals->least_fee;
        goals->has_fees |= tree->items[i].cost > 0;
        sorted = sorted && (i == 0 || goal_order(&tree->items[i - 1], &tree->items[i]) < 0);
    }
    if (!sorted) qsort(tree->items, tree->count, sizeof(Goal), goal_order);
}

/* Whether "within" ends so far from a goal, and so near the map, that rounding would decide. */
static bool goal_is_past_counting(const Target *target, Point goal) {
    double within = (double)target->within;
    if (within < MAX_EXACT_STEPS) return false;
    const Metric *metric = target->metric;
    double steps = distance_to_box(&metric->steps, goal, &metric->world->grid.stats.box);
    return fabs(steps - within) <= MAX_PLACES;
}

Status goals_gather(Goals *goals, const Planner *planner, Metric *metric, const Site *sites,
                    size_t count, bool anywhere, Point *blocked) {
    Job *job = planner->job;
    const Query *query = planner->query;
    Target *target = &goals->target;
    *target =
        (Target){job, planner->pool, metric, .within = query->within, .placed = query->placed};
    target->goals.items = count > 1 ? mem_alloc(job, count, sizeof(Goal)) : &goals->only;
    goals->least_fee = INFINITY;
    goals->has_fees = false;
    for (size_t i = 0; i < count && job_ok(job) && job_work(job, 1); i++) {
        Goal goal = {sites[i].point, query->goal_cost ? sites[i].cost : 0,
                     planner_stand(planner, metric, sites[i].point), (uint32_t)i};
        if (goal.place != NO_PLACE) {
            goal.point = world_point(metric->world, goal.place);
        } else if (!anywhere) {
            *blocked = goal.point;
            if (query->strict) return job_ok(job) ? STATUS_BLOCKED_GOAL : STATUS_NO_PATH;
            continue;
        }
        /* A goal off a wrapped axis stands for its image on it. */
        metric_shift(metric, &goal.point, 0, 0, 0);
        if (goal_is_past_counting(target, goal.point)) distance_refuse(job, "within");
        target->goals.items[target->goals.count++] = goal;
        goals->least_fee = min_double(goals->least_fee, goal.cost);
    }
    if (count == 0 || !job_ok(job)) return STATUS_NO_PATH;
    goals_settle(goals);
    return target->goals.count > 0 ? STATUS_FOUND : STATUS_BLOCKED_GOAL;
}

void goals_free(Goals *goals) {
    target_free(&goals->target);
    if (goals->target.goals.items != &goals->only) mem_free(goals->target.goals.items);
}
