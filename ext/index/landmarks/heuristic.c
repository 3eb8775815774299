/* Landmarks as the Heuristic of one search. The way to a goal costs at least the rise in the cost
 * from a landmark, and the fall in the cost to it. A goal inside a tile may have no row; but a path
 * to it comes last by some cell of the rim, and what it pays from there is found by relaxing the
 * tile under the call's own prices. */
#include "index/landmarks/landmarks.h"

/* In units. It is far more than the rounding of a tree's sums, and of the floats here, can add. */
#define TREE_ERROR 0x1p-6

static inline uint16_t lane_least(uint16_t a, uint16_t b) {
    return a < b ? a : b;
}

static inline uint16_t lane_excess(uint16_t a, uint16_t b) {
    return (uint16_t)(a - lane_least(a, b));
}

static inline uint16_t lane_most(uint16_t a, uint16_t b) {
    return a > b ? a : b;
}

/* Rounded down, and capped. */
static inline uint16_t lane_of(double units) {
    return (uint16_t)min_double(units, LANE_FAR);
}

/* The tile's prices, from which its tolls are read. NULL if there is no toll, or the job failed. */
ALWAYS_INLINE const Prices *heuristic_tolls(const LandmarkHeuristic *heuristic, uint32_t tile) {
    if (heuristic->toll == 0) return NULL;
    Metric *metric = heuristic->target->metric;
    const Prices *prices = metric_known(metric, tile, OUT);
    return prices ? prices : metric_prices(heuristic->target->job, metric, tile, IN);
}

/* In units. At a wall it means nothing, which spares a branch that cannot be predicted. */
ALWAYS_INLINE double heuristic_toll(const LandmarkHeuristic *heuristic, const Prices *tolls,
                                    unsigned cell) {
    if (!tolls) return 0;
    Plane costs = tolls->cell_costs;
    ptrdiff_t at = (ptrdiff_t)(cell / TILE_SIDE) * tolls->stride + (ptrdiff_t)(cell % TILE_SIDE);
    return (plane_is_bytes(costs) ? costs.bytes[at] : plane_at(costs, at)) * heuristic->toll;
}

/* Updates `ahead` and `behind` for a row, from whose cell a goal can be reached at `cost`. */
static void heuristic_aim_row(LandmarkHeuristic *heuristic, const LandmarkBlock *block,
                              unsigned row, double cost, const Prices *tolls) {
    double units = cost * heuristic->scale;
    uint16_t onward = lane_of(units);
    uint16_t back = lane_of(units + heuristic_toll(heuristic, tolls, block_cell(block, row)));
    const uint16_t *from = block_lane(heuristic->landmarks, block, row, 0);
    const uint16_t *to = block_lane(heuristic->landmarks, block, row, heuristic->back);
    ptrdiff_t stride = block_lane(heuristic->landmarks, block, row, 1) - from;
    for (int i = 0; i < heuristic->count; i++) {
        heuristic->ahead[i] = (uint16_t)min_int(from[i * stride] + onward, heuristic->ahead[i]);
        heuristic->behind[i] = (uint16_t)max_int(to[i * stride] - back, heuristic->behind[i]);
    }
}

/* Sets each cell of a tile to the cost of the goal that is reached there, or to INFINITY. Whether
 * there is one. */
static bool target_goal_costs(const Target *target, uint32_t tile, double costs[TILE_CELLS]) {
    Mask arrivals;
    bool any = false;
    for (unsigned cell = 0; cell < TILE_CELLS; cell++)
        costs[cell] = INFINITY;
    if (!target_arrivals(target, target->metric->world->grid.tiles.items[tile], &arrivals))
        return false;
    MASK_EACH (cell, &arrivals) {
        Place place = tile * TILE_CELLS + cell;
        if (!metric_stands(target->job, target->metric, place)) continue;
        costs[cell] = target_arrival(target, place)->cost;
        any = true;
    }
    return any;
}

/* Aims at the goals in a tile, once. False if they have no rows, or the tiles are too many. */
static bool heuristic_aim_tile(LandmarkHeuristic *heuristic, uint32_t tile) {
    const Target *target = heuristic->target;
    for (int i = heuristic->goal_tile_count; i-- > 0;) {
        if (heuristic->goal_tiles[i] == tile) return true;
    }
    if (heuristic->goal_tile_count == MAX_GOAL_TILES) return false;
    heuristic->goal_tiles[heuristic->goal_tile_count++] = tile;
    double totals[TILE_CELLS];
    if (!target_goal_costs(target, tile, totals)) return true;
    LandmarkBlock block = landmarks_block(target->job, heuristic->landmarks, tile);
    if (!block.rows ||
        (!block.dense && !sweep_inside(target->job, target->metric, tile, true, totals)))
        return false;
    const Prices *tolls = heuristic_tolls(heuristic, tile);
    for (unsigned row = 0; row < block_row_count(&block); row++) {
        double total = totals[block_cell(&block, row)];
        if (total < INFINITY) heuristic_aim_row(heuristic, &block, row, total, tolls);
    }
    return true;
}

/* False if the landmarks are no help. */
static bool heuristic_aim_goal(LandmarkHeuristic *heuristic, const Goal *goal) {
    const Target *target = heuristic->target;
    const Metric *metric = target->metric;
    uint32_t tile = goal->place / TILE_CELLS;
    if (target->within > 0) {
        /* To list the tiles reads them, which is not begun if they are far too many. */
        Box boxes[4];
        metric_boxes_within(metric, box_of(goal->point), target->within, boxes);
        if (!world_is_loaded(metric->world) && box_tile_count(boxes[0]) > 2 * MAX_GOAL_TILES)
            return false;
        AUTO_FREE TileNumbers tiles = {0};
        if (!metric_tiles_near(target->job, metric, goal->point, target->within, &tiles))
            return false;
        VEC_EACH (near, &tiles) {
            if (!heuristic_aim_tile(heuristic, *near)) return false;
        }
        return true;
    }
    /* For "partial" there may be a goal that is blocked, and they would lead away from it. */
    if (goal->place == NO_PLACE) return false;
    LandmarkBlock block = landmarks_block(target->job, heuristic->landmarks, tile);
    if (!block.rows) return false;
    if (!block.dense) return heuristic_aim_tile(heuristic, tile);
    heuristic_aim_row(heuristic, &block, goal->place % TILE_CELLS, goal->cost,
                      heuristic_tolls(heuristic, tile));
    return true;
}

/* In units, for a cell of a dense block. In this form the loops become vector instructions, among
 * them one that finds the least of eight lanes. */
ALWAYS_INLINE double heuristic_bound(const LandmarkHeuristic *heuristic, const LandmarkBlock *block,
                                     const Prices *tolls, unsigned cell) {
    const uint16_t *lanes = block->rows + cell * (size_t)heuristic->landmarks->width;
    uint16_t toll = tolls ? lane_of(ceil(heuristic_toll(heuristic, tolls, cell))) : 0;
    uint16_t most[LANE_GROUP] = {0};
    for (int group = 0; group < heuristic->count; group += LANE_GROUP) {
        const uint16_t *from = lanes + group;
        const uint16_t *to = from + heuristic->back;
        for (int i = 0; i < LANE_GROUP; i++) {
            uint16_t rise = lane_excess(heuristic->ahead[group + i], from[i]);
            uint16_t fall = lane_excess(lane_excess(to[i], heuristic->behind[group + i]), toll);
            most[i] = lane_most(most[i], lane_most(rise, fall));
        }
    }
    uint16_t least = LANE_FAR;
    for (int i = 0; i < LANE_GROUP; i++)
        least = lane_least(least, LANE_FAR - most[i]);
    return max_double(LANE_FAR - heuristic->slack - least, 0);
}

/* The bounds of a rim, in units times `factor`. */
ALWAYS_INLINE void heuristic_rim_bounds(const LandmarkHeuristic *heuristic,
                                        const LandmarkBlock *block, const Prices *tolls,
                                        float factor, float *restrict bounds) {
    uint16_t rises[RIM_CELLS] = {0};
    uint16_t falls[RIM_CELLS] = {0};
    for (int lane = 0; lane < heuristic->count; lane++) {
        const uint16_t *from = block->rows + (size_t)lane * RIM_CELLS;
        const uint16_t *to = from + (size_t)heuristic->back * RIM_CELLS;
        uint16_t ahead = heuristic->ahead[lane];
        uint16_t behind = heuristic->behind[lane];
        UNROLLED(16)
        for (int i = 0; i < RIM_CELLS; i++) {
            rises[i] = lane_most(rises[i], lane_excess(ahead, from[i]));
            falls[i] = lane_most(falls[i], lane_excess(to[i], behind));
        }
    }
    float units[RIM_CELLS];
    UNROLLED(64)
    for (unsigned i = 0; i < RIM_CELLS; i++)
        units[i] = (float)heuristic_toll(heuristic, tolls, rim_cell(i));
    float slack = (float)heuristic->slack;
    for (int i = 0; i < RIM_CELLS; i++) {
        float rise = rises[i];
        float fall = (float)falls[i] - units[i];
        float bound = rise > fall ? rise : fall;
        bounds[i] = ((bound > slack ? bound : slack) - slack) * factor;
    }
}

ALWAYS_INLINE void heuristic_along_rim(void *context, uint32_t tile, float bounds[RIM_CELLS]) {
    const LandmarkHeuristic *heuristic = context;
    const Prices *tolls = heuristic_tolls(heuristic, tile);
    LandmarkBlock block = landmarks_block(heuristic->target->job, heuristic->landmarks, tile);
    float unit = landmarks_float_unit(heuristic->landmarks);
    if (!block.rows) {
        memset(bounds, 0, sizeof(float[RIM_CELLS]));
    } else if (!block.dense) {
        heuristic_rim_bounds(heuristic, &block, tolls, unit, bounds);
    } else {
        for (unsigned row = 0; row < RIM_CELLS; row++)
            bounds[row] = (float)heuristic_bound(heuristic, &block, tolls, rim_cell(row)) * unit;
    }
}

/* The bounds of all the cells of a tile that has rows for its rim: a path either ends in the tile,
 * or leaves by that. NULL if the job failed. */
static const double *heuristic_inside(LandmarkHeuristic *heuristic, uint32_t tile,
                                      LandmarkBlock block) {
    const Target *target = heuristic->target;
    if (!heuristic->work) {
        heuristic->work = pool_take(target->job, target->pool);
        if (!heuristic->work) return NULL;
        pages_reset(&heuristic->work->pages, sizeof(double[TILE_CELLS]));
    }
    double *bounds = pages_find(&heuristic->work->pages, tile);
    if (bounds) return bounds;
    bounds = pages_add(target->job, &heuristic->work->pages, tile);
    if (!bounds) return NULL;
    float rim[RIM_CELLS];
    heuristic_rim_bounds(heuristic, &block, heuristic_tolls(heuristic, tile), 1, rim);
    target_goal_costs(target, tile, bounds);
    const Prices *prices = metric_prices(target->job, target->metric, tile, OUT);
    for (unsigned row = 0; prices && row < RIM_CELLS; row++) {
        unsigned cell = rim_cell(row);
        if (mask_has(&prices->stand, cell))
            bounds[cell] = min_double(bounds[cell], rim[row] * heuristic->landmarks->unit);
    }
    sweep_inside(target->job, target->metric, tile, true, bounds);
    return job_ok(target->job) ? bounds : NULL;
}

ALWAYS_INLINE double heuristic_at(void *context, Place place) {
    LandmarkHeuristic *heuristic = context;
    uint32_t tile = place / TILE_CELLS;
    const Prices *tolls = heuristic_tolls(heuristic, tile);
    LandmarkBlock block = landmarks_block(heuristic->target->job, heuristic->landmarks, tile);
    if (!block.rows) return 0;
    double unit = heuristic->landmarks->unit;
    if (block.dense) return heuristic_bound(heuristic, &block, tolls, place % TILE_CELLS) * unit;
    const double *bounds = heuristic_inside(heuristic, tile, block);
    /* A sum that is infinite may only have been too large. */
    return bounds ? min_double(bounds[place % TILE_CELLS], LANE_FAR * unit) : 0;
}

/* The same two, compiled for wider vectors. */
WIDE_VECTORS static double wide_at(void *context, Place place) {
    return heuristic_at(context, place);
}

WIDE_VECTORS static void wide_along_rim(void *context, uint32_t tile, float bounds[RIM_CELLS]) {
    heuristic_along_rim(context, tile, bounds);
}

bool landmark_heuristic_begin(LandmarkHeuristic *heuristic, Target *target, Landmarks *landmarks,
                              int count) {
    heuristic->target = target;
    heuristic->work = NULL;
    if (!landmarks) return false;
    bool has_toll = !landmarks->two_way && !target->metric->world->is_graph;
    heuristic->heuristic = sweep_has_wide_vectors()
                               ? (Heuristic){heuristic, wide_at, wide_along_rim}
                               : (Heuristic){heuristic, heuristic_at, heuristic_along_rim};
    heuristic->landmarks = landmarks;
    heuristic->count = count;
    heuristic->back = landmarks_first_lane(landmarks, IN);
    heuristic->toll = has_toll ? metric_reversal_toll(landmarks->metric, landmarks->one_cost) : 0;
    heuristic->scale = 1 / landmarks->unit;
    heuristic->toll *= heuristic->scale;
    heuristic->slack =
        (landmarks->rounded ? 1 + TREE_ERROR : 0) + ceil(landmarks->discount * heuristic->scale);
    /* The lanes past the count begin as they would end if they were no help. */
    for (int i = 0; i < count || i % LANE_GROUP; i++) {
        heuristic->ahead[i] = i < count ? LANE_FAR : 0;
        heuristic->behind[i] = i < count ? 0 : LANE_FAR;
    }
    heuristic->goal_tile_count = 0;
    for (size_t i = 0; i < target->goals.count; i++) {
        if (!job_work(target->job, 1) || !heuristic_aim_goal(heuristic, &target->goals.items[i]))
            return false;
    }
    target->heuristic = &heuristic->heuristic;
    return true;
}

void landmark_heuristic_end(LandmarkHeuristic *heuristic) {
    heuristic->target->heuristic = NULL;
    pool_give(heuristic->target->pool, heuristic->work);
}
