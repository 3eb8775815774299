/* Lowering the lanes after prices have fallen.
 *
 * For each lane, a tree grows from every step that may be cheaper, seeded with at most the
 * potential where that step begins. The lesser of its totals and the old potential is a potential
 * again. The tree need not go on from a place that it does not improve. A heuristic stops it there:
 * the bound of a place is the tree's budget less the lane's present value. */
#include "index/landmarks/landmarks.h"

/* A step that may have become cheaper. */
typedef struct {
    double cost;
    Place from, to;
} CheaperStep;

typedef struct {
    Worker worker;
    Landmarks *landmarks;
    VEC(CheaperStep) edges; /* in the direction of the tree */
    Steps steps;
    int lane;
} Repair;

static void repair_add_steps(Repair *repair, Place place, Direction direction, uint32_t moves) {
    Job *job = repair->worker.job;
    Steps *steps = &repair->steps;
    steps->count = 0;
    if (!metric_some_steps(job, repair->worker.metric, place, direction, moves, steps)) return;
    VEC_EACH (step, steps) {
        CheaperStep edge = {step->cost, place, step->to};
        if (direction == IN) edge = (CheaperStep){step->cost, step->to, place};
        (void)VEC_PUSH(job, &repair->edges, edge);
    }
}

static void repair_add_box(Repair *repair, Box box) {
    Job *job = repair->worker.job;
    for (Point at = box.low; job_ok(job) && job_work(job, 1); at = box_next(box, at)) {
        Place place = metric_stand(job, repair->worker.metric, at);
        if (place != NO_PLACE) {
            repair_add_steps(repair, place, OUT, UINT32_MAX);
            repair_add_steps(repair, place, IN, 0);
        }
        if (point_equal(at, box.high)) break;
    }
}

static int edge_order(const void *a, const void *b) {
    return COMPARE(((const CheaperStep *)a)->from, ((const CheaperStep *)b)->from);
}

/* For each cell of a tile, no more than its potential. */
static void repair_read_tile(Repair *repair, uint32_t tile, Direction direction,
                             double totals[TILE_CELLS]) {
    Job *job = repair->worker.job;
    const Landmarks *landmarks = repair->landmarks;
    LandmarkBlock block = landmarks_block(job, repair->landmarks, tile);
    for (unsigned cell = 0; cell < TILE_CELLS; cell++)
        totals[cell] = INFINITY;
    if (!block.rows) return;
    for (unsigned row = 0; row < block_row_count(&block); row++)
        totals[block_cell(&block, row)] =
            *block_lane(landmarks, &block, row, repair->lane) * landmarks->unit;
    if (!block.dense) sweep_inside(job, repair->worker.metric, tile, direction == IN, totals);
}

/* Lists in `steps` the seeds for the lane in hand. */
static bool repair_seed(Repair *repair, Direction direction) {
    Job *job = repair->worker.job;
    double totals[TILE_CELLS];
    repair->steps.count = 0;
    for (size_t i = 0; i < repair->edges.count && job_ok(job) && job_work(job, 1); i++) {
        const CheaperStep *edge = &repair->edges.items[i];
        if (i == 0 || edge->from / TILE_CELLS != edge[-1].from / TILE_CELLS)
            repair_read_tile(repair, edge->from / TILE_CELLS, direction, totals);
        Step seed = {totals[edge->from % TILE_CELLS] + edge->cost, edge->to, VIA_NOTHING};
        if (seed.cost < LANE_FAR * repair->landmarks->unit)
            (void)VEC_PUSH(job, &repair->steps, seed);
    }
    return job_ok(job);
}

/* The bound at a row, in units. A lane that was rounded hides a potential of up to one more. One
 * that was not is improved by a whole unit, or not at all. */
static float repair_bound(const Repair *repair, const LandmarkBlock *block, unsigned row) {
    int lane = block->rows ? *block_lane(repair->landmarks, block, row, repair->lane) : LANE_FAR;
    if (lane == LANE_FAR) return 0;
    return (float)(LANE_FAR - lane) + (repair->landmarks->rounded ? -1 : 0.5F);
}

/* A rim is searched by the sweep, which asks for its bounds all at once. */
static double repair_bound_at(void *context, Place place) {
    Repair *repair = context;
    LandmarkBlock block =
        landmarks_block(repair->worker.job, repair->landmarks, place / TILE_CELLS);
    if (!block.dense) return 0;
    return repair_bound(repair, &block, place % TILE_CELLS) * repair->landmarks->unit;
}

static void repair_bounds_along_rim(void *context, uint32_t tile, float bounds[RIM_CELLS]) {
    Repair *repair = context;
    LandmarkBlock block = landmarks_block(repair->worker.job, repair->landmarks, tile);
    float unit = landmarks_float_unit(repair->landmarks);
    for (unsigned row = 0; row < RIM_CELLS; row++)
        bounds[row] = repair_bound(repair, &block, block.dense ? rim_cell(row) : row) * unit;
}

static void repair_landmark(Repair *repair, Direction direction, int landmark) {
    Job *job = repair->worker.job;
    Landmarks *landmarks = repair->landmarks;
    repair->lane = landmarks_first_lane(landmarks, direction) + landmark;
    if (!repair_seed(repair, direction)) return;
    Heuristic heuristic = {repair, repair_bound_at, repair_bounds_along_rim};
    Target guide = {job, repair->worker.pool, landmarks->metric, .heuristic = &heuristic};
    guide.bounds = metric_bounds(landmarks->metric);
    ON_EXIT(tree_free)
    Tree tree = landmarks_tree(landmarks, &repair->worker, direction, repair->steps.items,
                               repair->steps.count);
    tree.guide = &guide;
    tree.use = TREE_TOTALS; /* rounding would add up over many repairs */
    if (!tree_grow(job, &tree)) return;
    /* A lane that was lowered in part would stop the next attempt, so all blocks are made first. */
    for (size_t page = 0; page < tree_page_count(&tree); page++) {
        LandmarkBlock *block = landmarks_load(job, landmarks, tree_page_tile(&tree, page), true);
        if (!block) return;
        block->changed = true;
    }
    landmarks_lower_lane(landmarks, landmark, &tree);
}

bool landmarks_repair(Landmarks *landmarks, Job *job, Pool *pool) {
    Repair repair = {{job, pool, landmarks->metric}, .landmarks = landmarks};
    for (size_t i = 0; i < landmarks->fallen.count && job_ok(job); i++) {
        Box parts[4];
        for (int part = metric_boxes_reading(landmarks->metric, landmarks->fallen.items[i], parts);
             part-- > 0;)
            repair_add_box(&repair, parts[part]);
    }
    CheaperStep *edges = repair.edges.items;
    for (int way = 0; way <= landmarks->two_way && edges && job_ok(job); way++) {
        for (size_t i = 0; way == IN && i < repair.edges.count; i++)
            edges[i] = (CheaperStep){edges[i].cost, edges[i].to, edges[i].from};
        VEC_SORT(&repair.edges, edge_order);
        for (int landmark = 0; landmark < landmarks->count && job_ok(job); landmark++)
            repair_landmark(&repair, (Direction)way, landmark);
    }
    if (job_ok(job)) landmarks->fallen.count = 0;
    mem_free(edges);
    mem_free(repair.steps.items);
    return job_ok(job);
}
