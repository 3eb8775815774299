/* A set of landmarks in memory: its blocks, and its record of edits. */
#include "index/landmarks/landmarks.h"

/* Edits only weaken the bounds, so landmarks are rebuilt once one cell in CELLS_FOR_AN_EDIT has
 * been edited. Past one cheaper cell in CELLS_FOR_A_REPAIR, a rebuild is quicker than a repair. */
enum { CELLS_FOR_AN_EDIT = 64, CELLS_FOR_A_REPAIR = 1024, FEW_EDITS = 32 };

static void landmarks_clear(void *object) {
    Landmarks *landmarks = object;
    VEC_EACH (block, &landmarks->blocks)
        mem_free(block->memory);
    mem_free(landmarks->blocks.items);
    mem_free(landmarks->fallen.items);
    shared_drop(landmarks->metric);
}

Landmarks *landmarks_new(Job *job, Metric *metric, const Landmarks *head) {
    Landmarks *landmarks = shared_new(job, sizeof *landmarks, landmarks_clear);
    if (!landmarks) return NULL;
    Shared shared = landmarks->shared;
    *landmarks = *head;
    landmarks->shared = shared;
    landmarks->metric = shared_hold(metric);
    landmarks->width =
        (head->count + LANE_GROUP - 1) / LANE_GROUP * LANE_GROUP * (1 + head->two_way);
    return landmarks;
}

size_t landmarks_size(const void *index) {
    const Landmarks *landmarks = index;
    size_t size = mem_size(landmarks) + mem_size(landmarks->blocks.items);
    VEC_EACH (block, &landmarks->blocks)
        size += mem_size(block->memory);
    return size + mem_size(landmarks->fallen.items);
}

bool landmarks_note_edit(Job *job, Landmarks *landmarks, Point point, double cost, bool may_fall) {
    landmarks->edits++;
    if (!cost_is_open(cost)) return true;
    if (cost != landmarks->one_cost) landmarks->one_cost = NAN;
    landmarks->rounded |= cost != floor(cost);
    return !may_fall || VEC_PUSH(job, &landmarks->fallen, point);
}

bool landmarks_are_spent(const Landmarks *landmarks, bool may_build) {
    const Metric *metric = landmarks->metric;
    size_t cells = world_open_count(metric->world);
    if (landmarks->edits == 0) return false;
    if (!landmarks->two_way && isnan(metric_reversal_toll(metric, landmarks->one_cost)))
        return true;
    return may_build && (landmarks->edits > FEW_EDITS + cells / CELLS_FOR_AN_EDIT ||
                         landmarks->fallen.count > FEW_EDITS + cells / CELLS_FOR_A_REPAIR);
}

static bool axis_meets_seam(int64_t corner, int64_t period) {
    return period && (corner <= 0 || corner >= period - TILE_SIDE);
}

/* Whether a path might enter or leave a tile elsewhere than at its rim. */
static bool tile_has_portals(const Metric *metric, const Tile *tile) {
    BoxWalk leaving = links_in(metric_links(metric), false, tile_box(tile));
    BoxWalk entering = links_in(metric_links(metric), true, tile_box(tile));
    return box_walk_next(&leaving) || box_walk_next(&entering) ||
           axis_meets_seam(tile->corner.x, metric->traits.wrap.x) ||
           axis_meets_seam(tile->corner.y, metric->traits.wrap.y);
}

bool landmarks_give_rows(Job *job, const Landmarks *landmarks, LandmarkBlock *block) {
    enum { CACHE_LINE = 64 };
    size_t size = (size_t)landmarks->width * block_row_count(block) * sizeof(uint16_t);
    char *memory = block->memory = mem_filled(job, size + CACHE_LINE, 1, UINT8_MAX);
    if (memory) block->rows = (void *)(memory + -(uintptr_t)memory % CACHE_LINE);
    return memory != NULL;
}

LandmarkBlock *landmarks_load(Job *job, Landmarks *landmarks, uint32_t number, bool writable) {
    const Metric *metric = landmarks->metric;
    if (!VEC_EXTEND(job, &landmarks->blocks, number + 1)) return NULL;
    LandmarkBlock *block = &landmarks->blocks.items[number];
    LandmarkBlock fresh = {.known = true, .dense = landmarks->dense};
    if (!block->known && !metric->world->is_graph && number > 0) {
        const Tile *tile = metric->world->grid.tiles.items[number];
        fresh.dense |= tile_has_portals(metric, tile);
        if (landmarks->fetch) landmarks->fetch(job, landmarks, tile->corner, &fresh);
    }
    if (job_ok(job) && !block->known)
        *block = fresh;
    else
        mem_free(fresh.memory);
    if (job_ok(job) && writable && !block->rows)
        block->changed = landmarks_give_rows(job, landmarks, block);
    return job_ok(job) ? block : NULL;
}

bool landmarks_complete(Job *job, Landmarks *landmarks) {
    const World *world = landmarks->metric->world;
    assert(world_is_loaded(world));
    for (uint32_t tile = 0; (size_t)tile * TILE_CELLS < world_place_limit(world); tile++) {
        if (!landmarks_load(job, landmarks, tile, false)) return false;
    }
    return true;
}

Tree landmarks_tree(const Landmarks *landmarks, const Worker *worker, Direction direction,
                    const Step *seeds, size_t seed_count) {
    Tree tree = {.pool = worker->pool,
                 .metric = worker->metric,
                 .direction = direction,
                 .use = TREE_ROUNDED_TOTALS,
                 .method = DEFAULT_METHOD,
                 .turning = NO_TURNING,
                 .seeds = seeds,
                 .seed_count = seed_count};
    tree.method.max_cost = LANE_FAR * landmarks->unit;
    return tree;
}

void landmarks_lower_lane(const Landmarks *landmarks, int landmark, const Tree *tree) {
    int lane = landmarks_first_lane(landmarks, tree->direction) + landmark;
    double scale = 1 / landmarks->unit;
    for (size_t page = 0; page < tree_page_count(tree); page++) {
        const LandmarkBlock *block = &landmarks->blocks.items[tree_page_tile(tree, page)];
        if (!block->rows) continue;
        uint16_t *kept = block_lane(landmarks, block, 0, lane);
        size_t stride = (size_t)(block_lane(landmarks, block, 1, lane) - kept);
        double totals[TILE_CELLS];
        prefetch(kept, sizeof(uint16_t[RIM_CELLS]));
        tree_page_totals(tree, page, !block->dense, totals);
        for (unsigned row = 0; row < block_row_count(block); row++)
            kept[row * stride] = (uint16_t)min_double(totals[row] * scale, kept[row * stride]);
    }
}
