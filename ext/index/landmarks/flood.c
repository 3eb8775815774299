#include "index/landmarks/flood.h"

#include "base/compiler.h"
#include "search/best_first/metric_space.h"

_Static_assert((int)NODE_PAGE == TILE_CELLS, "either search has a page for each block");

static void landmark_flood_walk(const LandmarkFlood *flood, const Target *target) {
    MetricSpace space;
    space.search = (Search){flood->worker->job, flood->sweep.work, .method = DEFAULT_METHOD};
    space.search.method.max_cost = flood->most;
    metric_space_begin(&space, flood->worker->metric, target, &NO_TURNING, flood->direction);
    for (size_t i = 0; i < flood->seed_count; i++)
        metric_space_add_source(&space, flood->seeds[i].to, NO_HEADING, flood->seeds[i].cost);
    while (search_next(&space.search) != NO_STATE) {
    }
}

bool landmark_flood_run(LandmarkFlood *flood) {
    const Worker *worker = flood->worker;
    Target guided = {worker->job, worker->pool, worker->metric, .heuristic = flood->heuristic};
    const Target *target = flood->heuristic ? &guided : NULL;
    if (target) guided.bounds = metric_bounds(worker->metric);
    flood->sweep = (Sweep){.job = worker->job,
                           .work = pool_take(worker->job, worker->pool),
                           .metric = worker->metric,
                           .backward = flood->direction == IN,
                           .seeds = flood->seeds,
                           .seed_count = flood->seed_count,
                           .max_cost = flood->most,
                           .weight = 1,
                           .target = target,
                           /* What a repair rounded would add up over many. */
                           .reads_totals = target != NULL};
    if (!flood->sweep.work) return false;
    flood->swept = sweep_suits(worker->metric) && sweep_run(&flood->sweep);
    flood->sweep.target = NULL;
    if (!flood->swept && job_ok(worker->job)) landmark_flood_walk(flood, target);
    return job_ok(worker->job);
}

void landmark_flood_end(LandmarkFlood *flood) {
    pool_give(flood->worker->pool, flood->sweep.work);
}

double landmark_flood_total(const LandmarkFlood *flood, Place place) {
    return flood->swept ? sweep_total(&flood->sweep, place)
                        : min_double(search_g(flood->sweep.work, place), INFINITY);
}

/* The totals for the rows of a block, whose tile is in the workspace's page of this index. */
static void landmark_flood_read(const LandmarkFlood *flood, size_t page, const LandmarkBlock *block,
                                double totals[TILE_CELLS]) {
    Place first = flood->sweep.work->pages.list.items[page].number * TILE_CELLS;
    if (flood->swept) sweep_totals(&flood->sweep, page, !block->whole, totals);
    for (unsigned row = 0; !flood->swept && row < block_row_count(block); row++)
        totals[row] = landmark_flood_total(flood, first + block_cell(block, row));
}

void landmark_flood_store(const LandmarkFlood *flood, const Landmarks *landmarks, int landmark) {
    const Pages *pages = &flood->sweep.work->pages;
    int lane = landmarks_first_lane(landmarks, flood->direction) + landmark;
    double scale = 1 / landmarks->unit;
    for (size_t page = 0; page < pages->list.count; page++) {
        const LandmarkBlock *block = &landmarks->blocks.items[pages->list.items[page].number];
        if (!block->rows) continue;
        uint16_t *kept = block_lane(landmarks, block, 0, lane);
        size_t stride = (size_t)(block_lane(landmarks, block, 1, lane) - kept);
        double totals[TILE_CELLS];
        prefetch(kept, sizeof(uint16_t[RIM_CELLS]));
        landmark_flood_read(flood, page, block, totals);
        for (unsigned row = 0; row < block_row_count(block); row++)
            kept[row * stride] = (uint16_t)min_double(totals[row] * scale, kept[row * stride]);
    }
}
