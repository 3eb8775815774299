/* The blocks of landmarks, in memory and as bytes. */
#include "index/landmarks/landmarks.h"

#include "base/compiler.h"
#include "base/packing.h"

#include <assert.h>
#include <string.h>

enum { CACHE_LINE = 64 };

static size_t block_lane_count(const Landmarks *landmarks, const LandmarkBlock *block) {
    return (size_t)landmarks->width * block_row_count(block);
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

static bool block_allocate(Job *job, const Landmarks *landmarks, LandmarkBlock *block) {
    char *memory = mem_alloc(job, block_lane_count(landmarks, block) * 2 + CACHE_LINE, 1);
    block->memory = memory;
    if (memory) block->rows = (void *)(memory + -(uintptr_t)memory % CACHE_LINE);
    return memory != NULL;
}

/* A packed rim has each corner once, so that two blocks of 16 landmarks fit in a 4 KB page. */
enum { PACKED_RIM = RIM_CELLS - 4 };

static size_t block_packed_size(const Landmarks *landmarks, const LandmarkBlock *block) {
    return 2 * (size_t)landmarks->width * (block->dense ? TILE_CELLS : PACKED_RIM);
}

static void lanes_unpack(uint16_t *lanes, const uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        lanes[i] = (uint16_t)bytes_get(bytes + 2 * i, 2);
}

static void rim_unpack(uint16_t rim[RIM_CELLS], const uint8_t *bytes) {
    enum { LAST = TILE_SIDE - 1 };
    uint16_t packed[PACKED_RIM];
    lanes_unpack(packed, bytes, PACKED_RIM);
    memcpy(rim, packed, sizeof(uint16_t[2][TILE_SIDE]));
    for (size_t right = 0; right < 2; right++) {
        uint16_t *column = rim + (2 + right) * TILE_SIDE;
        column[0] = packed[right * LAST];
        memcpy(column + 1, packed + (2 + right) * TILE_SIDE - 2 * right,
               sizeof(uint16_t[LAST - 1]));
        column[LAST] = packed[TILE_SIDE + right * LAST];
    }
}

/* Unpacks in place. A rim grows as it is unpacked, so its lanes go from last to first. */
static void block_fetch(Job *job, const Landmarks *landmarks, LandmarkBlock *block, Point corner) {
    if (!block_allocate(job, landmarks, block)) return;
    uint8_t *bytes = (uint8_t *)block->rows;
    if (!landmarks->fetch(job, landmarks->source, corner, bytes,
                          block_packed_size(landmarks, block))) {
        mem_free(block->memory);
        block->memory = block->rows = NULL;
    } else if (block->dense) {
        lanes_unpack(block->rows, bytes, block_lane_count(landmarks, block));
    } else {
        for (size_t lane = (size_t)landmarks->width; lane-- > 0;)
            rim_unpack(block->rows + lane * RIM_CELLS, bytes + lane * 2 * PACKED_RIM);
    }
}

static void landmarks_learn_block(Job *job, Landmarks *landmarks, uint32_t number) {
    const Metric *metric = landmarks->metric;
    LandmarkBlock block = {.known = true, .dense = landmarks->dense};
    if (!metric->world->is_graph && number > 0) {
        const Tile *tile = metric->world->grid.tiles.items[number];
        block.dense |= tile_has_portals(metric, tile);
        if (landmarks->fetch) block_fetch(job, landmarks, &block, tile->corner);
    }
    /* A call from a progress handler may have fetched it meanwhile. */
    if (!job_ok(job) || landmarks->blocks.items[number].known) {
        mem_free(block.memory);
        return;
    }
    landmarks->blocks.items[number] = block;
    landmarks->blocks_size += mem_size(block.memory);
}

LandmarkBlock *landmarks_load(Job *job, Landmarks *landmarks, uint32_t tile, bool writable) {
    while (landmarks->blocks.count <= tile) {
        if (!VEC_PUSH(job, &landmarks->blocks, (LandmarkBlock){0})) return NULL;
    }
    if (!landmarks->blocks.items[tile].known) landmarks_learn_block(job, landmarks, tile);
    LandmarkBlock *block = &landmarks->blocks.items[tile];
    if (job_ok(job) && writable && !block->rows && block_allocate(job, landmarks, block)) {
        memset(block->rows, UINT8_MAX, 2 * block_lane_count(landmarks, block));
        landmarks->blocks_size += mem_size(block->memory);
        block->changed = true;
    }
    return job_ok(job) ? block : NULL;
}

bool landmarks_complete(Job *job, Landmarks *landmarks) {
    const World *world = landmarks->metric->world;
    assert(world_is_loaded(world));
    for (uint32_t tile = 0; (size_t)tile * TILE_CELLS < world_place_limit(world); tile++) {
        if (!landmarks_block(job, landmarks, tile)) return false;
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
        uint32_t tile = tree_page_tile(tree, page);
        const LandmarkBlock *block = tile == NO_TREE_TILE ? NULL : &landmarks->blocks.items[tile];
        if (!block || !block->rows) continue;
        uint16_t *kept = block_lane(landmarks, block, 0, lane);
        size_t stride = (size_t)(block_lane(landmarks, block, 1, lane) - kept);
        double totals[TILE_CELLS];
        prefetch(kept, sizeof(uint16_t[RIM_CELLS]));
        tree_page_totals(tree, page, !block->dense, totals);
        for (unsigned row = 0; row < block_row_count(block); row++)
            kept[row * stride] = (uint16_t)min_double(totals[row] * scale, kept[row * stride]);
    }
}

enum { IS_TWO_WAY = 1, IS_DENSE = 2, IS_ROUNDED = 4, ALL_FLAGS = 7 };

void landmarks_pack_header(const Landmarks *landmarks, uint8_t bytes[LANDMARK_HEADER_SIZE]) {
    assert(landmarks->fallen.count == 0);
    uint64_t one_cost;
    memcpy(&one_cost, &landmarks->one_cost, sizeof one_cost);
    bytes[0] = (uint8_t)landmarks->count;
    bytes[1] = (uint8_t)(landmarks->two_way * IS_TWO_WAY | landmarks->dense * IS_DENSE |
                         landmarks->rounded * IS_ROUNDED);
    bytes_put(bytes + 2, 2, (uint16_t)ilogb(landmarks->unit));
    bytes_put(bytes + 4, 8, one_cost);
    bytes_put(bytes + 12, 8, landmarks->edits);
}

size_t landmarks_pack(const Landmarks *landmarks, const LandmarkBlock *block, uint8_t *bytes) {
    size_t count = block->rows ? block_lane_count(landmarks, block) : 0;
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        bool repeated = !block->dense && i % RIM_CELLS >= RIM_CELLS / 2 && (i + 1) % TILE_SIDE < 2;
        if (repeated) continue;
        bytes_put(bytes + size, 2, block->rows[i]);
        size += 2;
    }
    return size;
}

Landmarks *landmarks_unpack(Job *job, Metric *metric, const uint8_t bytes[LANDMARK_HEADER_SIZE]) {
    int flags = bytes[1];
    int exponent = (int16_t)bytes_get(bytes + 2, 2);
    uint64_t bits = bytes_get(bytes + 4, 8);
    double one_cost;
    memcpy(&one_cost, &bits, sizeof one_cost);
    if (bytes[0] < 1 || bytes[0] > MAX_LANDMARKS || flags > ALL_FLAGS ||
        exponent < -MAX_UNIT_EXPONENT || exponent > MAX_UNIT_EXPONENT ||
        !(flags & IS_DENSE || sweep_keeps_rims(metric)) ||
        (!(flags & IS_TWO_WAY) && isnan(metric_reversal_toll(metric, one_cost))))
        return NULL;
    Landmarks *landmarks =
        landmarks_new(job, metric, bytes[0], flags & IS_TWO_WAY, flags & IS_DENSE);
    if (!landmarks) return NULL;
    landmarks->rounded = flags & IS_ROUNDED;
    landmarks->unit = ldexp(1, exponent);
    landmarks->one_cost = one_cost;
    landmarks->edits = bytes_get(bytes + 12, 8);
    return landmarks;
}
