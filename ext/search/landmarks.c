#include "search/landmarks.h"

#include "search/moving.h"
#include "search/spread.h"

enum { CACHE_LINE = 64 };

/* A cell's least and greatest lane so far. */
typedef struct {
    uint16_t nearest, furthest;
} Extremes;

typedef struct {
    Mover mover;
    Pool *pool;
    const Regions *regions;
    Landmarks *landmarks;
    Reaches reaches;
    double *costs; /* of the last flood, for each cell */
    Extremes *extremes;
} Builder;

static void landmarks_clear(void *object) {
    mem_free(((Landmarks *)object)->block);
}

static bool builder_spread(Builder *builder, Cell from) {
    Reaches *reaches = &builder->reaches;
    reaches->count = 0;
    if (!VEC_PUSH(builder->mover.job, reaches, (Reach){0, from, NO_CELL, from}) ||
        !spread_from(&builder->mover, builder->pool, reaches))
        return false;
    for (size_t i = 0; i < reaches->count; i++)
        builder->costs[reaches->items[i].cell] = reaches->items[i].total;
    return true;
}

static bool builder_flood(Builder *builder, Cell from, bool backward) {
    Mover *mover = &builder->mover;
    mover->backward = backward;
    for (size_t cell = 0; cell < mover->grid->cell_count; cell++)
        builder->costs[cell] = INFINITY;
    if (spread_applies(mover)) return builder_spread(builder, from);
    Search search = moving_search(mover, &PLAIN_METHOD);
    search.fewest_steps = false;
    search.in_order = true;
    search.method.max_cost = 0x1p1000; /* what is dearer is as good as out of reach */
    if (search_begin(&search, builder->pool) && search_add_source(&search, from)) {
        for (uint32_t at; (at = search_next(&search)) != NO_NODE;)
            builder->costs[search_node(&search, at)->state] = search_node(&search, at)->g;
    }
    search_end(&search);
    return job_ok(mover->job);
}

/* To cap a lane keeps it a lower bound. */
static uint16_t builder_lane(const Builder *builder, Cell cell) {
    double units = builder->costs[cell] / builder->landmarks->unit;
    return (uint16_t)(units < UINT16_MAX ? units : UINT16_MAX);
}

/* Takes in the last flood, and gives the cell of the largest region that is far from the nearest
 * landmark and from the furthest. That favours the map's rim: a landmark helps when it lies behind
 * the start or the goal. */
static Cell builder_next_landmark(Builder *builder, bool afresh) {
    Cell best = NO_CELL;
    int best_score = -1;
    for (Cell cell = 0; cell < builder->mover.grid->cell_count; cell++) {
        if (builder->regions->labels[cell] != builder->regions->largest) continue;
        uint16_t lane = builder_lane(builder, cell);
        Extremes *seen = &builder->extremes[cell];
        if (afresh || lane < seen->nearest) seen->nearest = lane;
        if (afresh || lane > seen->furthest) seen->furthest = lane;
        int score = seen->nearest + seen->furthest;
        if (seen->nearest == 0 || score <= best_score) continue;
        best = cell;
        best_score = score;
    }
    return best;
}

/* No two cells are much further apart than twice the furthest from any one. */
static void builder_choose_unit(Builder *builder) {
    const Rules *rules = builder->mover.rules;
    const Grid *grid = builder->mover.grid;
    double furthest = 0;
    for (size_t cell = 0; cell < grid->cell_count; cell++) {
        if (isfinite(builder->costs[cell])) furthest = fmax(furthest, builder->costs[cell]);
    }
    double unit = fmax(furthest / UINT16_MAX * 2, 0x1p-1000);
    bool whole = rules_plain(rules) && !grid->survey.fractions &&
                 (rules->moves == MOVES_4 || rules->diagonal == floor(rules->diagonal));
    builder->landmarks->unit = whole ? ceil(unit) : unit;
    builder->landmarks->rounding = !whole || unit > 1;
}

static void builder_store(const Builder *builder, size_t lane) {
    const Landmarks *landmarks = builder->landmarks;
    size_t width = landmarks->from + landmarks->lanes;
    for (Cell cell = 0; cell < builder->mover.grid->cell_count; cell++)
        landmarks->rows[cell * width + lane] = builder_lane(builder, cell);
}

static void builder_run(Builder *builder, size_t count) {
    size_t from = builder->landmarks->from;
    Cell landmark = 0;
    while (builder->regions->labels[landmark] != builder->regions->largest)
        landmark++;
    if (!builder_flood(builder, landmark, false)) return;
    builder_choose_unit(builder);

    for (size_t i = 0; i < count && job_ok(builder->mover.job); i++) {
        /* The cell that we began from is no landmark. */
        landmark = builder_next_landmark(builder, i < 2);
        if (landmark == NO_CELL || !builder_flood(builder, landmark, true)) return;
        builder_store(builder, i);
        if (from && builder_flood(builder, landmark, false)) builder_store(builder, from + i);
    }
}

Landmarks *landmarks_build(Job *job, Pool *pool, Grid *grid, const Rules *rules,
                           const Regions *regions, size_t count) {
    Landmarks *landmarks = shared_new(job, sizeof *landmarks, landmarks_clear);
    if (!landmarks) return NULL;
    landmarks->unit = 1;
    bool symmetric = !rules->links && !rules->heights &&
                     (rules->step_cost == PAY_MEAN || grid->survey.lowest == grid->survey.highest);
    landmarks->lanes = (count + LANE_GROUP - 1) / LANE_GROUP * LANE_GROUP;
    landmarks->from = symmetric ? 0 : landmarks->lanes;
    landmarks->block = mem_zeroed(job, grid->cell_count + CACHE_LINE,
                                  (landmarks->from + landmarks->lanes) * sizeof(uint16_t));
    if (!landmarks->block) return shared_finish(job, landmarks);
    landmarks->rows = landmarks->block;
    landmarks->rows += -(uintptr_t)landmarks->block % CACHE_LINE / sizeof(uint16_t);

    Rules without_turns = *rules;
    without_turns.turns = false;
    Builder builder = {.pool = pool, .regions = regions, .landmarks = landmarks};
    mover_init(&builder.mover, job, grid, &without_turns, NULL);
    builder.costs = mem_alloc(job, grid->cell_count, sizeof *builder.costs);
    builder.extremes = mem_alloc(job, grid->cell_count, sizeof *builder.extremes);
    if (job_ok(job) && regions->count > 0) builder_run(&builder, count);
    mover_free(&builder.mover);
    mem_free(builder.reaches.items);
    mem_free(builder.costs);
    mem_free(builder.extremes);
    return shared_finish(job, landmarks);
}

static void aim_raise(uint16_t *aim, uint16_t lane, uint16_t rounding) {
    if (lane < UINT16_MAX) lane += rounding;
    if (lane > *aim) *aim = lane;
}

void landmarks_aim(const Landmarks *landmarks, Cell goal, Aim *aim) {
    const uint16_t *row = landmarks_row(landmarks, goal);
    for (size_t i = 0; i < landmarks->lanes; i++) {
        aim_raise(&aim->to[i], row[i], landmarks->rounding);
        aim_raise(&aim->from[i], (uint16_t)~row[landmarks->from + i], landmarks->rounding);
    }
}
