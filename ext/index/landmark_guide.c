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

/* A flood's sums are this close to the truth, in units, and far closer. */
#define FLOOD_ERROR 0x1p-6F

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
static const Prices *guide_tolls(const LandmarkGuide *guide, uint32_t tile) {
    Metric *metric = guide->target->metric;
    if (guide->toll == 0) return NULL;
    const Prices *prices = metric_known(metric, tile, OUT);
    return prices ? prices : metric_prices(guide->target->job, metric, tile, IN);
}

static inline double guide_toll(const LandmarkGuide *guide, const Prices *tolls, unsigned cell) {
    return tolls ? prices_ground(tolls, cell) * guide->toll * guide->scale : 0;
}

/* Takes in a row from whose cell a goal costs so much. */
static void guide_aim_row(LandmarkGuide *guide, const LandmarkBlock *block, unsigned row,
                          double cost, const Prices *tolls) {
    const uint16_t *lanes = block->rows + row * (size_t)guide->landmarks->width;
    double units = cost * guide->scale;
    uint16_t onward = lane_of(units);
    uint16_t back = lane_of(units + guide_toll(guide, tolls, block_cell(block, row)));
    for (int group = 0; group < guide->lanes; group += LANE_GROUP) {
        uint16_t ahead[LANE_GROUP];
        uint16_t behind[LANE_GROUP];
        for (int i = 0; i < LANE_GROUP; i++) {
            ahead[i] = (uint16_t)~lane_most(lane_excess((uint16_t)~lanes[group + i], onward),
                                            (uint16_t)~guide->ahead[group + i]);
            behind[i] = lane_most(lane_excess(lanes[guide->back + group + i], back),
                                  guide->behind[group + i]);
        }
        memcpy(guide->ahead + group, ahead, sizeof ahead);
        memcpy(guide->behind + group, behind, sizeof behind);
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

/* In units. In this form the loops become vector instructions. */
SPECIALISED float guide_bound(const LandmarkGuide *guide, const uint16_t *lanes, uint16_t toll) {
    uint16_t most[LANE_GROUP] = {0};
    for (int group = 0; group < guide->lanes; group += LANE_GROUP) {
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
    uint16_t bound = LANE_FAR - least;
    return bound > guide->slack ? (float)bound - guide->slack : 0;
}

SPECIALISED float guide_bound_of_cell(const LandmarkGuide *guide, const LandmarkBlock *block,
                                      const Prices *tolls, unsigned cell) {
    double toll = guide_toll(guide, tolls, cell);
    uint16_t whole = lane_of(toll);
    return guide_bound(guide, block->rows + block_row(block, cell) * guide->landmarks->width,
                       (uint16_t)(whole + (whole < toll && whole < LANE_FAR)));
}

static void guide_round(void *context, uint32_t tile, float bounds[4][TILE_SIDE]) {
    const LandmarkGuide *guide = context;
    const Prices *tolls = guide_tolls(guide, tile);
    const LandmarkBlock *block = landmarks_block(guide->target->job, guide->landmarks, tile);
    float unit = landmarks_float_unit(guide->landmarks);
    if (!block || !block->rows) {
        memset(bounds, 0, sizeof(float[4][TILE_SIDE]));
        return;
    }
    for (unsigned side = 0; side < 4; side++) {
        for (unsigned along = 0; along < TILE_SIDE; along++)
            bounds[side][along] =
                guide_bound_of_cell(guide, block, tolls, side_cell(side, along)) * unit;
    }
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
    const Prices *tolls = guide_tolls(guide, tile);
    target_fees(target, tile, bounds);
    for (unsigned row = 0; row < RIM_CELLS; row++) {
        unsigned cell = landmark_rim[row];
        if (metric_stands(target->job, target->metric, tile * TILE_CELLS + cell))
            bounds[cell] = lesser(bounds[cell], guide_bound_of_cell(guide, &block, tolls, cell) *
                                                    guide->landmarks->unit);
    }
    sweep_inside(target->job, target->metric, tile, true, bounds);
    return job_ok(target->job) ? bounds : NULL;
}

static double guide_at(void *context, Place place) {
    LandmarkGuide *guide = context;
    uint32_t tile = place / TILE_CELLS;
    const Prices *tolls = guide_tolls(guide, tile);
    const LandmarkBlock *block = landmarks_block(guide->target->job, guide->landmarks, tile);
    if (!block || !block->rows) return 0;
    if (block->whole)
        return guide_bound_of_cell(guide, block, tolls, place % TILE_CELLS) *
               guide->landmarks->unit;
    const double *bounds = guide_inside(guide, tile, *block);
    /* A sum that is infinite may only have been too large. */
    return bounds ? lesser(bounds[place % TILE_CELLS], LANE_FAR * guide->landmarks->unit) : 0;
}

bool landmark_guide_begin(LandmarkGuide *guide, Target *target, Landmarks *landmarks, int count) {
    guide->target = target;
    guide->work = NULL;
    if (!landmarks) return false;
    bool has_toll = !landmarks->two_way && !target->metric->world->is_graph;
    guide->guide = (Guide){guide, guide_at, guide_round};
    guide->landmarks = landmarks;
    guide->lanes = (count + LANE_GROUP - 1) / LANE_GROUP * LANE_GROUP;
    guide->back = landmarks_first_lane(landmarks, IN);
    guide->toll = has_toll ? landmarks_toll(landmarks->metric, landmarks->one_cost) : 0;
    guide->scale = 1 / landmarks->unit;
    guide->slack = landmarks->rounded ? 1 + FLOOD_ERROR : 0;
    /* The lanes past the count begin as they would end if they were no help. */
    for (int i = 0; i < guide->lanes; i++) {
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
