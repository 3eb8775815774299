/* The fast searches, for one goal on a packed grid under plain rules with no free cell. */
#ifndef SEARCH_KERNEL_H
#define SEARCH_KERNEL_H

#include "search/landmarks.h"
#include "search/search.h"
#include "search/stops.h"
#include "search/units.h"

typedef struct {
    Job *job;
    Workspace *work;
    const Grid *grid;
    const Rules *rules;
    Cell start, goal;
    uint32_t goal_x, goal_y; /* as in cell numbers: counted from the border */

    Units units;
    uint64_t surplus; /* what the last step must cost over the lowest */
    uint64_t limit;   /* paths must cost less */

    const Landmarks *landmarks; /* or NULL */
    uint64_t lane_units;
    Aim aim;

    Outcome *outcome;
    uint64_t found; /* the cost of the path */
} Kernel;

typedef enum {
    KERNEL_FOUND, /* the path is in work->headings */
    KERNEL_NO_PATH,
    KERNEL_GAVE_UP /* the job failed, or the general search must answer */
} KernelResult;

KernelResult buckets_search(Kernel *kernel);

/* Whether the rules and the map allow jumping, and whether it is likely to be faster. */
bool jumps_apply(const Grid *grid, const Rules *rules);
bool jumps_pay(const Stops *stops);
KernelResult jumps_search(Kernel *kernel, const Stops *stops);

/* Adds steps before those in work->headings. */
static inline bool kernel_add_steps(const Kernel *kernel, int heading, uint32_t count) {
    Workspace *work = kernel->work;
    if (count == 0) return true;
    if (!VEC_RESERVE(kernel->job, &work->headings, count)) return false;
    memset(work->headings.items + work->headings.count, heading, count);
    work->headings.count += count;
    return true;
}

SPECIALISED uint64_t kernel_estimate(const Kernel *kernel, Cell cell, uint32_t x, uint32_t y,
                                     bool guided) {
    uint64_t across = x > kernel->goal_x ? x - kernel->goal_x : kernel->goal_x - x;
    uint64_t down = y > kernel->goal_y ? y - kernel->goal_y : kernel->goal_y - y;
    uint64_t shorter = across < down ? across : down;
    uint64_t h = (across + down - shorter) * kernel->units.lowest + shorter * kernel->units.veer +
                 kernel->surplus;
    if (!guided) return h;
    uint64_t bound = landmarks_bound(kernel->landmarks, &kernel->aim, cell) * kernel->lane_units;
    return bound > h ? bound : h;
}

SPECIALISED uint64_t kernel_estimate_at(const Kernel *kernel, Cell cell, bool guided) {
    uint32_t stride = kernel->grid->stride;
    return kernel_estimate(kernel, cell, cell % stride, cell / stride, guided);
}

#endif
