/* The way to a goal costs at least the rise in the cost from a landmark, and the fall in the cost
 * to it. A goal inside a rim has no row; but a path to it comes last by some cell of the rim, and
 * what it pays from there is found by relaxing the tile under the call's own prices. */
#include "index/landmark_guide.h"

#include "base/compiler.h"
#include "metric/tile_walk.h"
#include "search/sweep.h"

#include <string.h>

/* Goals that are spread over more tiles than this lie every way, so no landmark would help. */
enum { MOST_GOAL_TILES = 64 };

/* In units. It is far more than the rounding of a flood's sums, and of the floats here, can add. */
#define FLOOD_ERROR 0x1p-6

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
    return (uint16_t)lesser(units, LANE_FAR);
}

/* The tile's prices if there is a toll on its cells, and otherwise NULL, as when the job failed. */
SPECIALISED const Prices *guide_tolls(const LandmarkGuide *guide, uint32_t tile) {
    if (guide->toll == 0) return NULL;
    Metric *metric = guide->target->metric;
    const Prices *prices = metric_known(metric, tile, OUT);
    return prices ? prices : metric_prices(guide->target->job, metric, tile, IN);
}

static inline double guide_toll(const LandmarkGuide *guide, const Prices *tolls, unsigned cell) {
    return tolls ? prices_ground(tolls, cell) * guide->toll * guide->scale : 0;
}

/* Takes in a row from whose cell a goal costs so much. */
static void guide_aim_row(LandmarkGuide *guide, const LandmarkBlock *block, unsigned row,
                          double cost, const Prices *tolls) {
    double units = cost * guide->scale;
    uint16_t onward = lane_of(units);
    uint16_t back = lane_of(units + guide_toll(guide, tolls, block_cell(block, row)));
    const uint16_t *from = block_lane(guide->landmarks, block, row, 0);
    const uint16_t *to = block_lane(guide->landmarks, block, row, guide->back);
    ptrdiff_t stride = block_lane(guide->landmarks, block, row, 1) - from;
    for (int i = 0; i < guide->count; i++) {
        int ahead = from[i * stride] + onward;
        int behind = to[i * stride] - back;
        guide->ahead[i] = (uint16_t)(ahead < guide->ahead[i] ? ahead : guide->ahead[i]);
        guide->behind[i] = (uint16_t)(behind > guide->behind[i] ? behind : guide->behind[i]);
    }
}

/* Sets each cell of a tile to the fee of the goal that is reached there, or to INFINITY. Whether
 * there is one. */
static bool target_fees(const Target *target, uint32_t tile, double fees[TILE_CELLS]) {
    Mask arrivals;
    bool any = false;
    for (unsigned cell = 0; cell < TILE_CELLS; cell++)
        fees[cell] = INFINITY;
    if (!target_arrivals(target, target->metric->world->grid.tiles.items[tile], &arrivals))
        return false;
    MASK_EACH (cell, &arrivals) {
        Place place = tile * TILE_CELLS + cell;
        if (!metric_stands(target->job, target->metric, place)) continue;
        fees[cell] = target_arrival(target, place)->cost;
        any = true;
    }
    return any;
}

/* False if the tile has an arrival, but no rows. */
static bool guide_aim_tile(LandmarkGuide *guide, uint32_t tile) {
    const Target *target = guide->target;
    double totals[TILE_CELLS];
    if (!target_fees(target, tile, totals)) return true;
    const LandmarkBlock *known = landmarks_block(target->job, guide->landmarks, tile);
    if (!known || !known->rows) return false;
    LandmarkBlock block = *known;
    if (!block.whole && !sweep_inside(target->job, target->metric, tile, true, totals))
        return false;
    const Prices *tolls = guide_tolls(guide, tile);
    for (unsigned row = 0; row < block_row_count(&block); row++) {
        double total = totals[block_cell(&block, row)];
        if (total < INFINITY) guide_aim_row(guide, &block, row, total, tolls);
    }
    return true;
}

/* The tiles that have been taken in. */
typedef struct {
    uint32_t tiles[MOST_GOAL_TILES];
    size_t count;
} GoalTiles;

static bool guide_aim_tile_once(LandmarkGuide *guide, GoalTiles *done, uint32_t tile) {
    for (size_t i = done->count; i-- > 0;) {
        if (done->tiles[i] == tile) return true;
    }
    if (done->count == MOST_GOAL_TILES) return false;
    done->tiles[done->count++] = tile;
    return guide_aim_tile(guide, tile);
}

/* False if the landmarks are no help. */
static bool guide_aim_goal(LandmarkGuide *guide, GoalTiles *done, const Beacon *goal) {
    const Target *target = guide->target;
    Metric *metric = target->metric;
    uint32_t tile = goal->place / TILE_CELLS;
    if (target->within > 0) {
        TileWalk walk;
        tile_walk_begin(&walk, &metric->world->grid, &metric->rules,
                        ruler_box_within(&metric->rules, box_of(goal->point), target->within));
        for (int met = 0; (tile = tile_walk_next(target->job, &walk)); met++) {
            if (met == MOST_GOAL_TILES || !guide_aim_tile_once(guide, done, tile)) return false;
        }
        return true;
    }
    /* For "partial" there may be a goal that is blocked, and they would lead away from it. */
    const LandmarkBlock *known =
        goal->place == NO_PLACE ? NULL : landmarks_block(target->job, guide->landmarks, tile);
    if (!known || !known->rows) return false;
    LandmarkBlock block = *known;
    if (!block.whole) return guide_aim_tile_once(guide, done, tile);
    guide_aim_row(guide, &block, goal->place % TILE_CELLS, goal->cost, guide_tolls(guide, tile));
    return true;
}

/* In units, for a cell of a whole block. In this form the loops become vector instructions, among
 * them one that finds the least of eight lanes. */
SPECIALISED double guide_bound(const LandmarkGuide *guide, const LandmarkBlock *block,
                               const Prices *tolls, unsigned cell) {
    const uint16_t *lanes = block->rows + cell * (size_t)guide->landmarks->width;
    uint16_t toll = tolls ? lane_of(ceil(guide_toll(guide, tolls, cell))) : 0;
    uint16_t most[LANE_GROUP] = {0};
    for (int group = 0; group < guide->count; group += LANE_GROUP) {
        const uint16_t *from = lanes + group;
        const uint16_t *to = from + guide->back;
        for (int i = 0; i < LANE_GROUP; i++) {
            uint16_t rise = lane_excess(guide->ahead[group + i], from[i]);
            uint16_t fall = lane_excess(lane_excess(to[i], guide->behind[group + i]), toll);
            most[i] = lane_most(most[i], lane_most(rise, fall));
        }
    }
    uint16_t least = LANE_FAR;
    for (int i = 0; i < LANE_GROUP; i++)
        least = lane_least(least, LANE_FAR - most[i]);
    return greater(LANE_FAR - guide->slack - least, 0);
}

/* The tolls along a rim, in units. */
SPECIALISED void guide_rim_tolls(const LandmarkGuide *guide, const Prices *tolls,
                                 float units[RIM_CELLS]) {
    Plane ground = tolls->ground;
    ptrdiff_t stride = tolls->stride;
    const ptrdiff_t starts[] = {0, (TILE_SIDE - 1) * stride, 0, TILE_SIDE - 1};
    double costs[RIM_CELLS];
    uint8_t bytes[RIM_CELLS];
    UNROLLED(16)
    for (int side = 0; side < 4; side++) {
        ptrdiff_t step = side < 2 ? 1 : stride;
        if (ground.reals) {
            UNROLLED(16)
            for (int i = 0; i < TILE_SIDE; i++)
                costs[side * TILE_SIDE + i] = ground.reals[starts[side] + i * step];
        } else {
            UNROLLED(16)
            for (int i = 0; i < TILE_SIDE; i++)
                bytes[side * TILE_SIDE + i] = ground.bytes[starts[side] + i * step];
        }
    }
    for (int i = 0; !ground.reals && i < RIM_CELLS; i++)
        costs[i] = bytes[i];
    for (int i = 0; i < RIM_CELLS; i++)
        units[i] = (float)(costs[i] * guide->toll * guide->scale);
}

/* The bounds of a rim, in units times `factor`. */
SPECIALISED void guide_rim_bounds(const LandmarkGuide *guide, const LandmarkBlock *block,
                                  const Prices *tolls, float factor, float *restrict bounds) {
    uint16_t rises[RIM_CELLS] = {0};
    uint16_t falls[RIM_CELLS] = {0};
    for (int lane = 0; lane < guide->count; lane++) {
        const uint16_t *from = block->rows + (size_t)lane * RIM_CELLS;
        const uint16_t *to = from + (size_t)guide->back * RIM_CELLS;
        uint16_t ahead = guide->ahead[lane];
        uint16_t behind = guide->behind[lane];
        UNROLLED(16)
        for (int i = 0; i < RIM_CELLS; i++) {
            rises[i] = lane_most(rises[i], lane_excess(ahead, from[i]));
            falls[i] = lane_most(falls[i], lane_excess(to[i], behind));
        }
    }
    float units[RIM_CELLS] = {0};
    if (tolls) guide_rim_tolls(guide, tolls, units);
    float slack = (float)guide->slack;
    for (int i = 0; i < RIM_CELLS; i++) {
        float rise = rises[i];
        float fall = (float)falls[i] - units[i];
        float bound = rise > fall ? rise : fall;
        bounds[i] = ((bound > slack ? bound : slack) - slack) * factor;
    }
}

SPECIALISED void guide_round_by(const LandmarkGuide *guide, uint32_t tile, float *bounds) {
    const Prices *tolls = guide_tolls(guide, tile);
    const LandmarkBlock *block = landmarks_block(guide->target->job, guide->landmarks, tile);
    float unit = landmarks_float_unit(guide->landmarks);
    if (block && block->rows && !block->whole) {
        guide_rim_bounds(guide, block, tolls, unit, bounds);
        return;
    }
    for (unsigned row = 0; row < RIM_CELLS; row++)
        bounds[row] = block && block->rows
                          ? (float)guide_bound(guide, block, tolls, rim_cell(row)) * unit
                          : 0;
}

/* The bounds of all the cells of a tile that has rows for its rim: a path either ends in the tile,
 * or leaves by that. NULL if the job failed. */
static const double *guide_inside(LandmarkGuide *guide, uint32_t tile, LandmarkBlock block) {
    const Target *target = guide->target;
    if (!guide->work) {
        guide->work = pool_take(target->job, target->pool);
        if (!guide->work) return NULL;
        pages_reset(&guide->work->pages, sizeof(double[TILE_CELLS]));
    }
    double *bounds = pages_find(&guide->work->pages, tile);
    if (bounds || !(bounds = pages_add(target->job, &guide->work->pages, tile))) return bounds;
    float rim[RIM_CELLS];
    guide_rim_bounds(guide, &block, guide_tolls(guide, tile), 1, rim);
    target_fees(target, tile, bounds);
    const Prices *prices = metric_prices(target->job, target->metric, tile, OUT);
    for (unsigned row = 0; prices && row < RIM_CELLS; row++) {
        unsigned cell = rim_cell(row);
        if (mask_has(&prices->stand, cell))
            bounds[cell] = lesser(bounds[cell], rim[row] * guide->landmarks->unit);
    }
    sweep_inside(target->job, target->metric, tile, true, bounds);
    return job_ok(target->job) ? bounds : NULL;
}

SPECIALISED double guide_at_by(LandmarkGuide *guide, Place place) {
    uint32_t tile = place / TILE_CELLS;
    const Prices *tolls = guide_tolls(guide, tile);
    const LandmarkBlock *block = landmarks_block(guide->target->job, guide->landmarks, tile);
    if (!block || !block->rows) return 0;
    if (block->whole)
        return guide_bound(guide, block, tolls, place % TILE_CELLS) * guide->landmarks->unit;
    const double *bounds = guide_inside(guide, tile, *block);
    /* A sum that is infinite may only have been too large. */
    return bounds ? lesser(bounds[place % TILE_CELLS], LANE_FAR * guide->landmarks->unit) : 0;
}

static double guide_at(void *guide, Place place) {
    return guide_at_by(guide, place);
}

WIDE_VECTORS static double guide_at_wide(void *guide, Place place) {
    return guide_at_by(guide, place);
}

static void guide_round(void *guide, uint32_t tile, float bounds[RIM_CELLS]) {
    guide_round_by(guide, tile, bounds);
}

WIDE_VECTORS static void guide_round_wide(void *guide, uint32_t tile, float bounds[RIM_CELLS]) {
    guide_round_by(guide, tile, bounds);
}

bool landmark_guide_begin(LandmarkGuide *guide, Target *target, Landmarks *landmarks, int count) {
    guide->target = target;
    guide->work = NULL;
    if (!landmarks) return false;
    bool has_toll = !landmarks->two_way && !target->metric->world->is_graph;
    guide->guide = sweep_has_wide_vectors() ? (Guide){guide, guide_at_wide, guide_round_wide}
                                            : (Guide){guide, guide_at, guide_round};
    guide->landmarks = landmarks;
    guide->count = count;
    guide->back = landmarks_first_lane(landmarks, IN);
    guide->toll = has_toll ? landmarks_toll(landmarks->metric, landmarks->one_cost) : 0;
    guide->scale = 1 / landmarks->unit;
    guide->slack = landmarks->rounded ? 1 + FLOOD_ERROR : 0;
    /* The lanes past the count begin as they would end if they were no help. */
    for (int i = 0; i < count || i % LANE_GROUP; i++) {
        guide->ahead[i] = i < count ? LANE_FAR : 0;
        guide->behind[i] = i < count ? 0 : LANE_FAR;
    }
    GoalTiles done;
    done.count = 0;
    for (size_t i = 0; i < target->goals.count; i++) {
        if (!job_work(target->job, 1) || !guide_aim_goal(guide, &done, &target->goals.items[i]))
            return false;
    }
    target->guide = &guide->guide;
    return true;
}

void landmark_guide_end(LandmarkGuide *guide) {
    guide->target->guide = NULL;
    pool_give(guide->target->pool, guide->work);
}
