/* ALT (Goldberg and Harrelson, 2005): lower bounds from the triangle inequality, through the costs
 * from and to a few far places.
 *
 * A place has a row of 16-bit lanes: its cost from each landmark and then, if `two_way`, its cost
 * to each. A lane need not hold a true cost. It is enough that it holds a potential, rounded down:
 * numbers that rise along no path by more than the path costs. Those are still a potential when
 * they are capped, and when prices rise. When a price falls, they are lowered from there on.
 *
 * Unlike the paper, we keep rows only along the rim of a tile that is swept, for a sweep asks for
 * no others. What else is wanted comes from relaxing that tile. */
#ifndef INDEX_LANDMARKS_LANDMARKS_H
#define INDEX_LANDMARKS_LANDMARKS_H

#include "index/indexed_world.h"
#include "search/batch.h"

enum { LANE_FAR = UINT16_MAX, LANE_GROUP = 8 };

/* With a unit in this range, a lane is a normal, finite number. */
enum { MAX_UNIT_EXPONENT = 980 };

/* The rows of a tile, or of as many nodes. */
typedef struct {
    uint16_t *rows; /* in `memory`; NULL, in a block that is known, if every lane is LANE_FAR */
    void *memory;
    bool known;
    bool whole;   /* it has a row for each cell, and not for the rim alone */
    bool changed; /* since it was fetched, or since whoever stores it cleared this */
} LandmarkBlock;

/* Fills `bytes` with what landmarks_pack gave for the tile at this corner, which must have this
 * size. False if nothing is stored for it, or the job failed. */
typedef bool LandmarkFetch(Job *job, void *source, Point corner, uint8_t *bytes, size_t size);

struct Landmarks {
    Shared shared;
    Metric *metric; /* held; no overlay */
    int count;
    int width;       /* of a row: the count, rounded up to LANE_GROUP, once or twice */
    bool two_way;    /* if not, a path costs the same both ways, but for what its ends cost */
    bool whole;      /* every block is */
    bool rounded;    /* if not, every price is a multiple of the unit */
    double unit;     /* what 1 in a lane stands for: a power of two */
    double one_cost; /* of every open cell, or NaN */
    uint64_t edits;  /* since they were built */

    VEC(LandmarkBlock) blocks; /* by tile */
    size_t blocks_size;
    VEC(Point) fallen; /* cells whose steps may cost less than the rows allow for */

    LandmarkFetch *fetch; /* for the blocks that are not yet known, or NULL */
    void *source;
};

/* At least `count` landmarks that are right for a profile's metric, held: its own, or those of
 * rules that it only adds to. They are repaired if need be. If there are none they are built, if
 * `may_build` and the world is whole. Otherwise NULL, as when the job failed. The worker's metric
 * is the profile's. */
Landmarks *landmarks_take(const Worker *worker, int helpers, IndexedWorld *indexed,
                          Profile *profile, int count, bool may_build);

/* Takes note of a cell's new cost. `may_fall` unless it is known that no step costs less for it. */
bool landmarks_note_edit(Job *job, Landmarks *landmarks, Point point, double cost, bool may_fall);

/* Whether edits have left them wrong or, if new ones may be built, not worth repairing. */
bool landmarks_are_spent(const Landmarks *landmarks, bool may_build);

/* Fetches all that is left, so that threads may share them. The world must be whole. */
bool landmarks_complete(Job *job, Landmarks *landmarks);

size_t landmarks_size(const Landmarks *landmarks);

/* As bytes, whose order does not depend on the machine. Nothing must be left to repair. */

enum { LANDMARK_HEADER_SIZE = 20, MAX_LANDMARK_BLOCK = TILE_CELLS * 4 * MAX_LANDMARKS };

void landmarks_pack_header(const Landmarks *landmarks, uint8_t bytes[LANDMARK_HEADER_SIZE]);

/* Of a block that is known. Gives how many bytes it wrote, which is 0 if there is nothing to store.
 */
size_t landmarks_pack(const Landmarks *landmarks, const LandmarkBlock *block, uint8_t *bytes);

/* Landmarks with no block known, for the caller to set `fetch`. NULL if the job failed, or these
 * bytes are no header for this metric. */
Landmarks *landmarks_unpack(Job *job, Metric *metric, const uint8_t bytes[LANDMARK_HEADER_SIZE]);

/* The rest is for index/ alone. */

/* With no block known, and no unit. */
Landmarks *landmarks_new(Job *job, Metric *metric, int count, bool two_way, bool whole);
Landmarks *landmarks_build(const Worker *worker, int helpers, int count);
bool landmarks_repair(Landmarks *landmarks, Job *job, Pool *pool);

/* Makes a block known. With `writable`, it has rows. NULL if the job failed. */
LandmarkBlock *landmarks_load(Job *job, Landmarks *landmarks, uint32_t tile, bool writable);

/* The same, quickly, to be read. It lasts until the next block is loaded, and its rows longer. */
static inline const LandmarkBlock *landmarks_block(Job *job, Landmarks *landmarks, uint32_t tile) {
    if (tile < landmarks->blocks.count && landmarks->blocks.items[tile].known)
        return &landmarks->blocks.items[tile];
    return landmarks_load(job, landmarks, tile, false);
}

static inline unsigned block_row_count(const LandmarkBlock *block) {
    return block->whole ? TILE_CELLS : RIM_CELLS;
}

static inline unsigned block_cell(const LandmarkBlock *block, unsigned row) {
    return block->whole ? row : rim_cell(row);
}

/* A whole block is read a place at a time, so it goes by rows. A rim is read at once, by lanes. */
static inline uint16_t *block_lane(const Landmarks *landmarks, const LandmarkBlock *block,
                                   unsigned row, int lane) {
    return block->rows + (block->whole ? row * (size_t)landmarks->width + (size_t)lane
                                       : (size_t)lane * RIM_CELLS + row);
}

/* What to multiply lanes by, for a Heuristic's floats. They hold the product exactly, and it is no
 * more than the lanes stand for. */
static inline float landmarks_float_unit(const Landmarks *landmarks) {
    return landmarks->unit < 0x1p-100 ? 0 : (float)min_double(landmarks->unit, 0x1p100);
}

/* Where in a row the costs from the landmarks begin, for OUT, or those to them. */
static inline int landmarks_first_lane(const Landmarks *landmarks, Direction direction) {
    return direction == IN && landmarks->two_way ? landmarks->width / 2 : 0;
}

/* On a grid, a path costs as much as the way back, plus this times the cost of its last cell less
 * that of its first. NaN if there is no such number. */
double landmarks_toll(const Metric *metric, double one_cost);

#endif
