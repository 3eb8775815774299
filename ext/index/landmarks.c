/* Keeping landmarks: their blocks, their bytes, and which of them serve a call. */
#include "index/landmarks.h"

#include "base/packing.h"
#include "search/sweep.h"

#include <assert.h>
#include <string.h>

enum { CACHE_LINE = 64 };

/* Edits only ever weaken the bounds, so one edit in so many cells calls for new landmarks. To build
 * them is also quicker than to repair them round one cell in so many. */
enum { CELLS_FOR_AN_EDIT = 64, CELLS_FOR_A_REPAIR = 1024, FEW_EDITS = 32 };

static void landmarks_clear(void *object) {
    Landmarks *landmarks = object;
    for (size_t i = 0; i < landmarks->blocks.count; i++)
        mem_free(landmarks->blocks.items[i].memory);
    mem_free(landmarks->blocks.items);
    mem_free(landmarks->fallen.items);
    shared_drop(landmarks->metric);
}

Landmarks *landmarks_new(Job *job, Metric *metric, int count, bool two_way, bool whole) {
    Landmarks *landmarks = shared_new(job, sizeof *landmarks, landmarks_clear);
    if (!landmarks) return NULL;
    landmarks->metric = shared_hold(metric);
    landmarks->count = count;
    landmarks->width = (count + LANE_GROUP - 1) / LANE_GROUP * LANE_GROUP * (1 + two_way);
    landmarks->two_way = two_way;
    landmarks->whole = whole;
    return landmarks;
}

size_t landmarks_size(const Landmarks *landmarks) {
    return mem_size(landmarks) + mem_size(landmarks->blocks.items) + landmarks->blocks_size +
           mem_size(landmarks->fallen.items);
}

static size_t block_lane_count(const Landmarks *landmarks, const LandmarkBlock *block) {
    return (size_t)landmarks->width * block_row_count(block);
}

static bool axis_meets_seam(int64_t corner, int64_t period) {
    return period && (corner <= 0 || corner >= period - TILE_SIDE);
}

/* Whether a path might enter or leave a tile elsewhere than at its rim. */
static bool tile_has_portals(const Rules *rules, const Tile *tile) {
    BoxWalk leaving = links_in(rules->links, false, tile_box(tile));
    BoxWalk entering = links_in(rules->links, true, tile_box(tile));
    return box_walk_next(&leaving) || box_walk_next(&entering) ||
           axis_meets_seam(tile->corner.x, rules->wrap.x) ||
           axis_meets_seam(tile->corner.y, rules->wrap.y);
}

static bool block_allocate(Job *job, const Landmarks *landmarks, LandmarkBlock *block) {
    char *memory = mem_alloc(job, block_lane_count(landmarks, block) * 2 + CACHE_LINE, 1);
    block->memory = memory;
    if (memory) block->rows = (void *)(memory + -(uintptr_t)memory % CACHE_LINE);
    return memory != NULL;
}

/* As bytes, a rim has each corner once, so that two of the usual size share a page of a file. */
enum { PACKED_RIM = RIM_CELLS - 4 };

static size_t block_packed_size(const Landmarks *landmarks, const LandmarkBlock *block) {
    return 2 * (size_t)landmarks->width * (block->whole ? TILE_CELLS : PACKED_RIM);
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

/* The bytes are unpacked where they lie, and so a rim's from the end. */
static void block_fetch(Job *job, const Landmarks *landmarks, LandmarkBlock *block, Point corner) {
    if (!block_allocate(job, landmarks, block)) return;
    uint8_t *bytes = (uint8_t *)block->rows;
    if (!landmarks->fetch(job, landmarks->source, corner, bytes,
                          block_packed_size(landmarks, block))) {
        mem_free(block->memory);
        block->memory = block->rows = NULL;
    } else if (block->whole) {
        lanes_unpack(block->rows, bytes, block_lane_count(landmarks, block));
    } else {
        for (size_t lane = (size_t)landmarks->width; lane-- > 0;)
            rim_unpack(block->rows + lane * RIM_CELLS, bytes + lane * 2 * PACKED_RIM);
    }
}

LandmarkBlock *landmarks_load(Job *job, Landmarks *landmarks, uint32_t tile, bool writable) {
    const Metric *metric = landmarks->metric;
    while (landmarks->blocks.count <= tile) {
        if (!VEC_PUSH(job, &landmarks->blocks, (LandmarkBlock){0})) return NULL;
    }
    if (!landmarks->blocks.items[tile].known) {
        const Tile *cells = metric->world->is_graph ? NULL : metric->world->grid.tiles.items[tile];
        LandmarkBlock loaded = {
            .known = true, .whole = landmarks->whole || tile_has_portals(&metric->rules, cells)};
        if (landmarks->fetch && tile > 0) block_fetch(job, landmarks, &loaded, cells->corner);
        /* A call from a progress handler may have fetched it meanwhile. */
        if (!job_ok(job) || landmarks->blocks.items[tile].known) {
            mem_free(loaded.memory);
        } else {
            landmarks->blocks.items[tile] = loaded;
            landmarks->blocks_size += mem_size(loaded.memory);
        }
    }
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
    assert(world_is_whole(world));
    for (uint32_t tile = 0; (size_t)tile * TILE_CELLS < world_place_limit(world); tile++) {
        if (!landmarks_block(job, landmarks, tile)) return false;
    }
    return true;
}

double landmarks_toll(const Metric *metric, double one_cost) {
    const Rules *rules = &metric->rules;
    const Move *moves = metric->moves->list;
    if (rules->links || rules->heights || rules->crossings) return NAN;
    const Move *first = &moves[__builtin_ctz(metric->moves->used)];
    if (first->share_count > 1 || !isnan(one_cost)) return 0;
    for (uint32_t left = metric->moves->used; left; left &= left - 1) {
        if (moves[__builtin_ctz(left)].length != first->length) return NAN;
    }
    return first->length;
}

bool landmarks_note_edit(Job *job, Landmarks *landmarks, Point point, double cost, bool may_fall) {
    landmarks->edits++;
    if (!cost_is_open(cost)) return true;
    if (cost != landmarks->one_cost) landmarks->one_cost = NAN;
    landmarks->rounded |= cost != floor(cost);
    return !may_fall || VEC_PUSH(job, &landmarks->fallen, point);
}

/* Whether edits have left them wrong, or not worth repairing. */
static bool landmarks_are_spent(const Landmarks *landmarks, bool may_build) {
    const Metric *metric = landmarks->metric;
    size_t cells = world_open_count(metric->world);
    if (landmarks->edits == 0) return false;
    if (!landmarks->two_way && isnan(landmarks_toll(metric, landmarks->one_cost))) return true;
    return may_build && (landmarks->edits > FEW_EDITS + cells / CELLS_FOR_AN_EDIT ||
                         landmarks->fallen.count > FEW_EDITS + cells / CELLS_FOR_A_REPAIR);
}

static bool crossings_are_walls(const Links *crossings) {
    for (size_t i = 0; i < crossings->forward.count; i++) {
        if (cost_is_open(crossings->forward.items[i].cost)) return false;
    }
    return true;
}

/* Whether some rules differ from others only in ways that close steps or raise their prices. */
static bool rules_add_to(const Rules *rules, const Rules *base) {
    Rules eased = *rules;
    if (base->size < eased.size) eased.size = base->size;
    if (base->cut_corners > eased.cut_corners) eased.cut_corners = base->cut_corners;
    if (!base->crossings && eased.crossings && crossings_are_walls(eased.crossings))
        eased.crossings = NULL;
    return rules_equal(&eased, base);
}

/* Whether a profile has so many. Those that are spent are dropped. */
static bool profile_has_landmarks(Profile *profile, int count, bool may_build) {
    if (profile->landmarks && landmarks_are_spent(profile->landmarks, may_build)) {
        shared_drop(profile->landmarks);
        profile->landmarks = NULL;
    }
    return profile->landmarks && profile->landmarks->count >= count;
}

static Landmarks *landmarks_find(Job *job, Terrain *terrain, Profile *profile, int count,
                                 bool may_build) {
    if (profile_has_landmarks(profile, count, may_build)) return shared_hold(profile->landmarks);
    for (size_t i = 0; i < MOST_PROFILES && terrain->profiles[i]; i++) {
        Profile *other = terrain->profiles[i];
        if (!other->landmarks || !rules_add_to(&profile->metric->rules, &other->metric->rules) ||
            !profile_has_landmarks(other, count, may_build))
            continue;
        /* That counts as a use of it. */
        shared_drop(terrain_profile(job, terrain, &other->metric->rules));
        return shared_hold(other->landmarks);
    }
    return NULL;
}

Landmarks *landmarks_take(const Worker *worker, int helpers, Terrain *terrain, Profile *profile,
                          int count, bool may_build) {
    may_build = may_build && world_is_whole(&terrain->world);
    Landmarks *landmarks = landmarks_find(worker->job, terrain, profile, count, may_build);
    if (landmarks && landmarks->fallen.count > 0)
        landmarks_repair(landmarks, worker->job, worker->pool);
    if (landmarks || !may_build) return shared_finish(worker->job, landmarks);
    shared_drop(profile->landmarks);
    profile->landmarks = NULL;
    landmarks = landmarks_build(worker, helpers, count);
    /* A call from a progress handler may have built its own. */
    if (!profile->landmarks) profile->landmarks = shared_hold(landmarks);
    return landmarks;
}

enum { IS_TWO_WAY = 1, IS_WHOLE = 2, IS_ROUNDED = 4, ALL_FLAGS = 7 };

void landmarks_pack_header(const Landmarks *landmarks, uint8_t bytes[LANDMARK_HEADER_SIZE]) {
    assert(landmarks->fallen.count == 0);
    uint64_t one_cost;
    memcpy(&one_cost, &landmarks->one_cost, sizeof one_cost);
    bytes[0] = (uint8_t)landmarks->count;
    bytes[1] = (uint8_t)(landmarks->two_way * IS_TWO_WAY | landmarks->whole * IS_WHOLE |
                         landmarks->rounded * IS_ROUNDED);
    bytes_put(bytes + 2, 2, (uint16_t)ilogb(landmarks->unit));
    bytes_put(bytes + 4, 8, one_cost);
    bytes_put(bytes + 12, 8, landmarks->edits);
}

size_t landmarks_pack(const Landmarks *landmarks, const LandmarkBlock *block, uint8_t *bytes) {
    size_t count = block->rows ? block_lane_count(landmarks, block) : 0;
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        bool repeated = !block->whole && i % RIM_CELLS >= RIM_CELLS / 2 && (i + 1) % TILE_SIDE < 2;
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
    if (bytes[0] < 1 || bytes[0] > MOST_LANDMARKS || flags > ALL_FLAGS ||
        exponent < -MOST_UNIT_EXPONENT || exponent > MOST_UNIT_EXPONENT ||
        !(flags & IS_WHOLE || sweep_keeps_rims(metric)) ||
        (!(flags & IS_TWO_WAY) && isnan(landmarks_toll(metric, one_cost))))
        return NULL;
    Landmarks *landmarks =
        landmarks_new(job, metric, bytes[0], flags & IS_TWO_WAY, flags & IS_WHOLE);
    if (!landmarks) return NULL;
    landmarks->rounded = flags & IS_ROUNDED;
    landmarks->unit = ldexp(1, exponent);
    landmarks->one_cost = one_cost;
    landmarks->edits = bytes_get(bytes + 12, 8);
    return landmarks;
}
