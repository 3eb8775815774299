#include "plan/planner.h"

#include "index/landmarks/landmarks.h"
#include "metric/tile_walk.h"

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
    Sites *avoid = sites_or_null(planner->query->avoid);
    Sites *extra = sites_or_null(planner->query->extra_cost);
    Profile *profile = planner->profile =
        indexed_world_profile(planner->job, planner->indexed, &planner->query->rules);
    planner->metric = NULL;
    planner->landmarks = NULL;
    if (!profile) return false;
    if (planner->query->landmarks > 0) {
        planner->landmarks =
            landmarks_take(&(Worker){planner->job, planner->pool, profile->metric},
                           planner->helpers, planner->indexed, profile,
                           (int)planner->query->landmarks, !planner->query->landmarks_unasked);
        if (!job_ok(planner->job)) return false;
    }
    Locks *locks = planner->query->locks;
    planner->metric = shared_hold(avoid || extra || locks
                                      ? profile_overlay(planner->job, profile, avoid, extra, locks)
                                      : profile->metric);
    return planner->metric != NULL;
}

void planner_end(Planner *planner) {
    shared_drop(planner->metric);
    shared_drop(planner->profile);
    shared_drop(planner->landmarks);
    planner->landmarks = NULL;
    planner->metric = NULL;
    planner->profile = NULL;
}

bool planner_share(const Planner *planner, bool worth, size_t count, Task *task, void *context) {
    Job *job = planner->job;
    if (worth && planner->helpers > 0) grid_read_rest(job, &planner->indexed->world.grid);
    int helpers = worth && world_is_loaded(&planner->indexed->world) ? planner->helpers : 0;
    /* Helpers cannot fetch stored landmarks. If there is no room for all, none starts. */
    if (helpers > 0 && planner->landmarks && job_ok(job) &&
        !landmarks_complete(job, planner->landmarks)) {
        job_clear_over_limit(job);
        helpers = 0;
    }
    return batch_run(
        &(Batch){{job, planner->pool, planner->metric}, helpers, count, task, context});
}

static bool place_is_taken(const Slots *taken, Place place) {
    const uint32_t *slot = taken ? slots_find(taken, place) : NULL;
    return slot && *slot;
}

static void planner_consider(const Planner *planner, Metric *metric, const Slots *taken,
                             Place first, Point from, Place *best, double *least) {
    const Grid *grid = &metric->world->grid;
    const Tile *tile = grid_tile(grid, first);
    Box box = tile_box(tile);
    if (distance_to_box(&metric->steps, from, &box) > *least) return;
    MASK_EACH (cell, &tile->open) {
        Point point = tile_point(tile, cell);
        double steps = distance_between(&metric->steps, from, point);
        if (steps > *least ||
            (steps == *least && *best && point_compare(point, grid_point(grid, *best)) > 0) ||
            place_is_taken(taken, first + cell) ||
            !metric_stands(planner->job, metric, first + cell))
            continue;
        *least = steps;
        *best = first + cell;
    }
}

/* It looks twice as far each time, so that it takes no longer for a generous "snap". */
Place planner_stand_clear(const Planner *planner, Metric *metric, Point point, const Slots *taken) {
    Job *job = planner->job;
    int64_t snap = planner->query->snap;
    Place best = metric_stand(job, metric, point);
    if (place_is_taken(taken, best)) best = NO_PLACE;
    for (int64_t reach = 0; best == NO_PLACE && reach < snap && job_ok(job);) {
        reach = reach < snap / 2 ? 2 * reach + 1 : snap;
        double least = (double)reach;
        TileWalk walk;
        tile_walk_near(&walk, metric, point, reach);
        for (uint32_t tile; (tile = tile_walk_next(job, &walk));)
            planner_consider(planner, metric, taken, tile * TILE_CELLS, point, &best, &least);
        if (best != NO_PLACE && least >= MAX_EXACT_STEPS) distance_refuse(job, "snap");
    }
    return job_ok(job) ? best : NO_PLACE;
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
    if (*place != NO_PLACE && metric->locks && !metric_admits_start(planner->job, metric, *place))
        *place = NO_PLACE;
    return metric;
}
