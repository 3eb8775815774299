/* Lower bounds from the triangle inequality, through the costs to and from a few far cells.
 *
 * Each cell has a row of 16-bit lanes, two for each landmark L: its cost to L, and the complement
 * of its cost from L. In either, a cell's lane less the goal's is at most the cost between them. */
#ifndef SEARCH_LANDMARKS_H
#define SEARCH_LANDMARKS_H

#include "search/regions.h"
#include "search/workspace.h"

enum { MOST_LANDMARKS = 64, LANE_GROUP = 32, MOST_LANES = 2 * MOST_LANDMARKS };

typedef struct {
    Shared shared;
    void *block;
    uint16_t *rows;    /* in `block`, on a cache line's boundary */
    size_t lane_count; /* a multiple of LANE_GROUP */
    double unit;       /* the cost that 1 in a lane stands for */
    uint16_t rounding; /* 1 if lanes were rounded, else 0 */
} Landmarks;

Landmarks *landmarks_build(Job *job, Pool *pool, Grid *grid, const Rules *rules,
                           const Regions *regions, size_t count);

static inline const uint16_t *landmarks_row(const Landmarks *landmarks, Cell cell) {
    return landmarks->rows + cell * landmarks->lane_count;
}

/* Adds a goal to `aim`, which starts as zeros. */
void landmarks_aim(const Landmarks *landmarks, Cell goal, uint16_t aim[MOST_LANES]);

/* A lower bound, in units, from the cell to the nearest goal. In this form the loops become vector
 * instructions, among them one that finds the least of eight lanes. */
static inline uint16_t landmarks_bound(const Landmarks *landmarks, const uint16_t *aim, Cell cell) {
    const uint16_t *row = landmarks_row(landmarks, cell);
    uint16_t least = UINT16_MAX;
    for (size_t group = 0; group < landmarks->lane_count; group += LANE_GROUP) {
        for (size_t i = 0; i < LANE_GROUP; i++) {
            uint16_t lane = row[group + i];
            uint16_t gap = (uint16_t)(lane - (lane < aim[group + i] ? lane : aim[group + i]));
            uint16_t complement = (uint16_t)~gap;
            least = complement < least ? complement : least;
        }
    }
    return (uint16_t)~least;
}

#endif
