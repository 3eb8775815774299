/* ALT (Goldberg and Harrelson, 2005): lower bounds from the triangle inequality, through the costs
 * from and to a few far places.
 *
 * A place has a row of 16-bit lanes: its cost from each landmark and then, if `two_way`, its cost
 * to each. A lane need not hold a true cost, only a feasible potential, rounded down: a function
 * that rises along no path by more than the path costs. It stays feasible when it is capped, and
 * when prices rise. When a price falls, repair.c lowers it from there on.
 *
 * Unlike the paper, we keep rows only for the rim of a tile that the sweep kernel searches, since
 * that asks for no others. A bound inside the tile is found by relaxing the tile from its rim. */
#ifndef INDEX_LANDMARKS_LANDMARKS_H
#define INDEX_LANDMARKS_LANDMARKS_H

#include "search/tree.h"

enum { MAX_LANDMARKS = 64 };

/* LANE_FAR stands for that cost or more. A row is read in vectors of LANE_GROUP lanes. */
enum { LANE_FAR = UINT16_MAX, LANE_GROUP = 8 };

/* With a unit in this range, a lane is a normal, finite number. */
enum { MAX_UNIT_EXPONENT = 980 };

/* The rows of a tile, or on a graph of TILE_CELLS nodes. */
typedef struct {
    uint16_t *rows; /* in `memory`; NULL, in a block that is known, if every lane is LANE_FAR */
    void *memory;   /* a little larger, so that rows lie within cache lines */
    bool known;     /* it has been built or fetched */
    bool dense;     /* it has a row for each cell, and not for the rim alone */
    bool changed;   /* since it was fetched */
} LandmarkBlock;

typedef struct Landmarks {
    Shared shared;
    Metric *metric; /* held; no overlay */
    int count;
    int width;       /* of a row: the count, rounded up to LANE_GROUP, once or twice */
    bool two_way;    /* if not, metric_reversal_toll gives the cost of the way back */
    bool dense;      /* every block is dense */
    bool rounded;    /* if not, every price is a multiple of the unit */
    double unit;     /* what 1 in a lane stands for: a power of two */
    double one_cost; /* of every open cell, or NaN */
    double discount; /* off every bound, for rules under which a few steps cost less */
    uint64_t edits;  /* since they were built */

    VEC(LandmarkBlock) blocks; /* by tile */
    VEC(Point) fallen;         /* cells whose steps may cost less than the rows allow for */

    /* NULL unless they were stored. It gives a block the rows that `source` has for the tile at a
     * corner, if there are any, or fails the job. */
    void (*fetch)(Job *job, const struct Landmarks *landmarks, Point corner, LandmarkBlock *block);
    const void *source;
} Landmarks;

/* A copy of `head`, which has no metric and no blocks. */
Landmarks *landmarks_new(Job *job, Metric *metric, const Landmarks *head);

/* For index_kinds in indexed_world.c. To build them, the world must be fully loaded. */
void *landmarks_build(const Worker *worker, int helpers, int count);
size_t landmarks_size(const void *index);

/* Lowers the lanes round the `fallen` cells. Call it before a search, if there are any. */
bool landmarks_repair(Landmarks *landmarks, Job *job, Pool *pool);

/* Takes note of a cell's new cost. `may_fall` unless it is known that no step costs less for it. */
bool landmarks_note_edit(Job *job, Landmarks *landmarks, Point point, double cost, bool may_fall);

/* Whether edits have left them wrong or, if new ones may be built, not worth repairing. */
bool landmarks_are_spent(const Landmarks *landmarks, bool may_build);

/* Fetches all that is left, so that threads may share them. The world must be fully loaded. */
bool landmarks_complete(Job *job, Landmarks *landmarks);

/* Allocates a block's rows, with every lane LANE_FAR. */
bool landmarks_give_rows(Job *job, const Landmarks *landmarks, LandmarkBlock *block);

/* A tree for measuring a lane, not yet grown. It stops where the lane would overflow. */
Tree landmarks_tree(const Landmarks *landmarks, const Worker *worker, Direction direction,
                    const Step *seeds, size_t seed_count);

/* Lowers a landmark's lane to the tree's totals, in each block that has rows. It cannot fail. */
void landmarks_lower_lane(const Landmarks *landmarks, int landmark, const Tree *tree);

/* Makes a tile's block known. With `writable`, it has rows. NULL if the job failed. */
LandmarkBlock *landmarks_load(Job *job, Landmarks *landmarks, uint32_t number, bool writable);

/* As landmarks_load, for reading. If the job fails, it has no rows. */
static inline LandmarkBlock landmarks_block(Job *job, Landmarks *landmarks, uint32_t tile) {
    bool known = tile < landmarks->blocks.count && landmarks->blocks.items[tile].known;
    if (!known && !landmarks_load(job, landmarks, tile, false)) return (LandmarkBlock){0};
    return landmarks->blocks.items[tile];
}

static inline unsigned block_row_count(const LandmarkBlock *block) {
    return block->dense ? TILE_CELLS : RIM_CELLS;
}

static inline unsigned block_cell(const LandmarkBlock *block, unsigned row) {
    return block->dense ? row : rim_cell(row);
}

/* A dense block is laid out by rows, since it is read a place at a time. A rim is laid out by
 * lanes, since it is read all at once. */
static inline uint16_t *block_lane(const Landmarks *landmarks, const LandmarkBlock *block,
                                   unsigned row, int lane) {
    return block->rows + (block->dense ? row * (size_t)landmarks->width + (size_t)lane
                                       : (size_t)lane * RIM_CELLS + row);
}

/* The unit as a float, clamped so that its product with any lane is exact. It is never more than
 * the true unit, so bounds stay admissible. */
static inline float landmarks_float_unit(const Landmarks *landmarks) {
    return landmarks->unit < 0x1p-100 ? 0 : (float)min_double(landmarks->unit, 0x1p100);
}

/* Where in a row the costs from the landmarks begin, for OUT, or those to them. */
static inline int landmarks_first_lane(const Landmarks *landmarks, Direction direction) {
    return direction == IN && landmarks->two_way ? landmarks->width / 2 : 0;
}

/* Goals that are spread over more tiles than this lie every way, so no landmark would help. */
enum { MAX_GOAL_TILES = 64 };

/* The landmarks' guidance of one search. It must not move. */
typedef struct {
    Heuristic heuristic;
    Target *target;
    Landmarks *landmarks;
    int count;       /* of those in use */
    int back;        /* where in a row the costs to the landmarks are */
    double toll;     /* metric_reversal_toll, in units; 0 if they are two-way */
    double scale;    /* from costs to units */
    double slack;    /* in units: what rounding may have added to a bound, plus the discount */
    Workspace *work; /* NULL until it holds the bounds inside some tile */

    /* For each landmark, no goal is nearer from it than `ahead`, or further to it than `behind`. */
    uint16_t ahead[MAX_LANDMARKS], behind[MAX_LANDMARKS];
    uint32_t goal_tiles[MAX_GOAL_TILES]; /* those whose goals these two allow for */
    int goal_tile_count;
} LandmarkHeuristic;

/* Gives an aimed target the guidance of the first `count` landmarks, unless they are NULL or no
 * help. Whether it did. It can fail the job. landmark_heuristic_end is due either way. */
bool landmark_heuristic_begin(LandmarkHeuristic *heuristic, Target *target, Landmarks *landmarks,
                              int count);
void landmark_heuristic_end(LandmarkHeuristic *heuristic);

#endif
