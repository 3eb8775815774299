/* Lower bounds from the triangle inequality, through the costs to and from a few far cells.
 *
 * Each cell has a row of 16-bit lanes: its cost to each landmark and then, unless that is the same,
 * its cost from each. The way to a goal costs at least the fall in the one, or the rise in the
 * other. A search waits mostly for rows to come from memory, so they are kept short. */
#ifndef SEARCH_LANDMARKS_H
#define SEARCH_LANDMARKS_H

#include "search/regions.h"
#include "search/workspace.h"

enum { MOST_LANDMARKS = 64, LANE_GROUP = 16 };

typedef struct {
    Shared shared;
    void *block;
    uint16_t *rows;    /* in `block`, on a cache line's boundary */
    size_t lanes;      /* for each direction; a multiple of LANE_GROUP */
    size_t from;       /* where the costs from the landmarks begin in a row: 0, or `lanes` */
    double unit;       /* the cost that 1 in a lane stands for */
    uint16_t rounding; /* 1 if lanes were rounded, else 0 */
} Landmarks;

Landmarks *landmarks_build(Job *job, Pool *pool, Grid *grid, const Rules *rules,
                           const Regions *regions, size_t count);

/* For each landmark, the highest cost to it of any goal, and the complement of the lowest from it.
 * It starts as zeros. */
typedef struct {
    uint16_t to[MOST_LANDMARKS], from[MOST_LANDMARKS];
} Aim;

static inline const uint16_t *landmarks_row(const Landmarks *landmarks, Cell cell) {
    return landmarks->rows + cell * (landmarks->from + landmarks->lanes);
}

/* Adds a goal. */
void landmarks_aim(const Landmarks *landmarks, Cell goal, Aim *aim);

/* The complement of how far the lane is above the aim's. */
static inline uint16_t lane_slack(uint16_t lane, uint16_t aim) {
    return (uint16_t) ~(lane - (lane < aim ? lane : aim));
}

/* A lower bound, in units, from the cell to the nearest goal. In this form the loops become vector
 * instructions, among them one that finds the least of eight lanes. */
static inline uint16_t landmarks_bound(const Landmarks *landmarks, const Aim *aim, Cell cell) {
    const uint16_t *to = landmarks_row(landmarks, cell);
    const uint16_t *from = to + landmarks->from;
    uint16_t least = UINT16_MAX;
    for (size_t group = 0; group < landmarks->lanes; group += LANE_GROUP) {
        for (size_t i = 0; i < LANE_GROUP; i++) {
            uint16_t ahead = lane_slack(to[group + i], aim->to[group + i]);
            uint16_t behind = lane_slack((uint16_t)~from[group + i], aim->from[group + i]);
            uint16_t slack = ahead < behind ? ahead : behind;
            least = slack < least ? slack : least;
        }
    }
    return (uint16_t)~least;
}

#endif
