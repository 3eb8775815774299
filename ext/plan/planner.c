#include "plan/planner.h"

static Sites *sites_or_null(Sites *sites) {
    return sites && sites->list.count > 0 ? sites : NULL;
}

/* The profile keeps its latest few overlays, newest first, since calls for several teams take
 * turns. NULL if the job failed. */
static Metric *profile_overlay(Job *job, Profile *profile, Sites *avoid, Sites *extra,
                               Locks *locks) {
    enum { KEPT_OVERLAYS = 4 };
    Metric **kept = &profile->overlay;
    for (int count = 1; *kept; count++, kept = &(*kept)->older) {
        if ((*kept)->avoid == avoid && (*kept)->extra == extra && (*kept)->locks == locks)
            return *kept;
        if (count == KEPT_OVERLAYS) break;
    }
    shared_drop(*kept);
    *kept = NULL;
    Metric *overlay = metric_overlay(job, profile->metric, avoid, extra, locks);
    if (!overlay) return NULL;
    overlay->older = profile->overlay;
    return profile->overlay = overlay;
}

bool planner_begin(Planner *planner) {
    Job *job = planner->job;
    const Query *query = planner->query;
    Profile *profile = planner->profile =
        indexed_world_profile(job, planner->indexed, &query->rules);
    planner->metric = NULL;
    planner->landmarks = NULL;
    if (profile && query->landmarks > 0)
        planner->landmarks = landmarks_take(&(Worker){job, planner->pool, profile->metric},
                                            planner->helpers, planner->indexed, profile,
                                            (int)query->landmarks, !query->landmarks_unasked);
    if (!profile || !job_ok(job)) return false;
    Sites *avoid = sites_or_null(query->avoid);
    Sites *extra = sites_or_null(query->extra_cost);
    planner->metric = shared_hold(avoid || extra || query->locks
                                      ? profile_overlay(job, profile, avoid, extra, query->locks)
                                      : profile->metric);
    return planner->metric != NULL;
}

void planner_end(Planner *planner) {
    shared_drop(planner->metric);
    shared_drop(planner->profile);
    shared_drop(planner->landmarks);
}

/* The nearest place within so many steps where the mover can stand; of equals, the first in
 * point_order. */
static Place nearest_stand(Job *job, Metric *metric, Point from, int64_t reach,
                           const Slots *taken) {
    const Grid *grid = &metric->world->grid;
    Place best = NO_PLACE;
    double least = (double)reach;
    AUTO_FREE TileNumbers tiles = {0};
    metric_tiles_near(job, metric, from, reach, &tiles);
    for (size_t i = 0; i < tiles.count && job_work(job, 1); i++) {
        const Tile *tile = grid->tiles.items[tiles.items[i]];
        Box box = tile_box(tile);
        if (distance_to_box(&metric->steps, from, &box) > least) continue;
        MASK_EACH (cell, &tile->open) {
            Place place = tiles.items[i] * TILE_CELLS + cell;
            Point point = tile_point(tile, cell);
            double steps = distance_between(&metric->steps, from, point);
            if (steps > least ||
                (steps == least && best && point_compare(point, grid_point(grid, best)) > 0) ||
                (taken && slots_get(taken, place)) || !metric_stands(job, metric, place))
                continue;
            least = steps;
            best = place;
        }
    }
    if (best != NO_PLACE && least >= MAX_EXACT_STEPS) distance_refuse(job, "snap");
    return best;
}

/* It looks twice as far each time, so that it takes no longer for a generous "snap". */
Place planner_stand_clear(const Planner *planner, Metric *metric, Point point, const Slots *taken) {
    int64_t snap = planner->query->snap;
    Place best = metric_stand(planner->job, metric, point);
    if (taken && slots_get(taken, best)) best = NO_PLACE;
    for (int64_t reach = 0; best == NO_PLACE && reach < snap && job_ok(planner->job);) {
        reach = reach < snap / 2 ? 2 * reach + 1 : snap;
        best = nearest_stand(planner->job, metric, point, reach, taken);
    }
    return job_ok(planner->job) ? best : NO_PLACE;
}

Metric *planner_start(const Planner *planner, Point start, Place *place) {
    Metric *metric = planner->metric->avoid ? metric_spare(planner->job, planner->metric, start)
                                            : shared_hold(planner->metric);
    *place = metric ? metric_stand(planner->job, metric, start) : NO_PLACE;
    if (metric && *place == NO_PLACE && planner->query->snap > 0) {
        shared_drop(metric);
        metric = shared_hold(planner->metric);
        *place = planner_stand(planner, metric, start);
    }
    if (*place && metric->locks && !metric_admits_start(metric, world_point(metric->world, *place)))
        *place = NO_PLACE;
    return metric;
}

static int goal_order(const void *left, const void *right) {
    const Goal *a = left;
    const Goal *b = right;
    int order = point_compare(a->point, b->point);
    return order ? order : COMPARE(a->index, b->index);
}

/* Whether "within" ends so far from a goal, and so near the map, that rounding would decide. */
static bool goal_is_past_counting(const Metric *metric, Point goal, double within) {
    if (within < MAX_EXACT_STEPS) return false;
    double steps = distance_to_box(&metric->steps, goal, &metric->world->grid.stats.box);
    return fabs(steps - within) <= MAX_PLACES;
}

Status planner_target(const Planner *planner, Metric *metric, const Site *sites, size_t count,
                      bool anywhere, Target *target, Point *blocked) {
    Job *job = planner->job;
    const Query *query = planner->query;
    *target =
        (Target){job, planner->pool, metric, .within = query->within, .placed = query->placed};
    GoalTree *open = &target->goals;
    open->items = count > 1 ? mem_alloc(job, count, sizeof(Goal)) : &target->only_goal;
    target->least_fee = INFINITY;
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
        if (goal_is_past_counting(metric, goal.point, (double)query->within))
            distance_refuse(job, "within");
        open->items[open->count++] = goal;
        target->least_fee = min_double(target->least_fee, goal.cost);
    }
    if (count == 0 || !job_ok(job)) return STATUS_NO_PATH;
    bool sorted = true;
    for (size_t i = 0; i < open->count; i++) {
        open->items[i].cost -= target->least_fee;
        sorted = sorted && (i == 0 || goal_order(&open->items[i - 1], &open->items[i]) < 0);
    }
    if (!sorted) VEC_SORT(open, goal_order);
    return open->count > 0 ? STATUS_FOUND : STATUS_BLOCKED_GOAL;
}
