/* A* on a ring of buckets, each for the cells whose f lies in one narrow range. The order inside a
 * bucket is loose, and the answer is still exact: a cheaper way reopens a cell, and the search goes
 * on until no bucket could hold a better path. An entry's note is the low half of its g. */
#include "search/kernel.h"

enum { BUCKETS_PER_LOWEST = 8 };

#define HIGHEST_F (MARK_RANGE / 2)

typedef struct {
    uint64_t g;
    uint32_t x, y;
} Visit;

/* Keeps the batch's entries that are not stale, and starts to fetch their neighbours. */
SPECIALISED size_t buckets_sift(const Kernel *kernel, const RingEntry *batch, size_t count,
                                Cell *cells, bool narrow) {
    const uint64_t *marks = kernel->work->marks;
    const Grid *grid = kernel->grid;
    size_t live = 0;
    for (size_t i = 0; i < count; i++) {
        Cell cell = cells[live] = batch[i].state;
        live += (uint32_t)(marks[cell] - kernel->work->floor) == batch[i].note ? 1 : 0;
        __builtin_prefetch(&marks[cell - grid->stride]);
        __builtin_prefetch(&marks[cell + grid->stride]);
        if (narrow) continue;
        __builtin_prefetch(&grid->costs[cell - grid->stride]);
        __builtin_prefetch(&grid->costs[cell]);
        __builtin_prefetch(&grid->costs[cell + grid->stride]);
    }
    return live;
}

/* In the last bucket, keeps the cells that could still lead to a path cheaper than `best`. */
SPECIALISED size_t buckets_keep_hopeful(const Kernel *kernel, Cell *cells, size_t count,
                                        uint64_t best, bool guided) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        Cell cell = cells[kept] = cells[i];
        uint64_t g = kernel->work->marks[cell] - kernel->work->floor;
        kept += g + kernel_estimate_at(kernel, cell, guided) < best;
    }
    return kept;
}

/* Marks and lists the neighbours that the cells reach more cheaply than before. */
SPECIALISED size_t buckets_relax(const Kernel *kernel, const Prices *prices, const Cell *cells,
                                 size_t count, Visit *restrict visits, bool eight, bool narrow) {
    uint64_t *restrict marks = kernel->work->marks;
    const uint64_t floor = kernel->work->floor;
    const uint32_t stride = kernel->grid->stride;
    Visit *visit = visits;
    for (size_t i = 0; i < count; i++) {
        Cell cell = cells[i];
        Visit from = {marks[cell] - floor, cell % stride, cell / stride};
        uint64_t steps[HEADINGS];
        prices_round(prices, cell, steps, eight, narrow);
#pragma GCC unroll 8
        for (int heading = 0; heading < HEADINGS; heading++) {
            if (heading % 2 && !eight) continue;
            *visit = (Visit){from.g + steps[heading], from.x + (uint32_t)heading_dx(heading),
                             from.y + (uint32_t)heading_dy(heading)};
            visit += mark_lower(&marks[cell + prices->offsets[heading]], floor,
                                visit->g | -(uint64_t)(steps[heading] == 0));
        }
    }
    return (size_t)(visit - visits);
}

SPECIALISED void buckets_queue(const Kernel *kernel, const Visit *visits, size_t count,
                               unsigned shift, bool guided) {
    const uint32_t stride = kernel->grid->stride;
    for (size_t i = 0; guided && i < count; i++)
        __builtin_prefetch(landmarks_row(kernel->landmarks, visits[i].y * stride + visits[i].x));
    for (const Visit *visit = visits; visit < visits + count; visit++) {
        Cell cell = visit->y * stride + visit->x;
        uint64_t f = visit->g + kernel_estimate(kernel, cell, visit->x, visit->y, guided);
        ring_push(kernel->job, &kernel->work->ring, f >> shift,
                  (RingEntry){cell, (uint32_t)visit->g});
    }
}

/* Costs that differ by far less than a bucket can make the same cells reopen for ever. That shows
 * as more expansions than there are cells within `f` of the start. */
static bool buckets_thrash(const Kernel *kernel, size_t expanded, uint64_t f) {
    double side = 2 * (double)f / (double)kernel->units.lowest + 3;
    return (double)expanded > 2 * fmin(side * side, (double)kernel->grid->survey.rows) + 4096;
}

/* Each cell of the path has a neighbour whose g is one step less. Straight on is tried first. */
SPECIALISED bool buckets_trace_back(Kernel *kernel, const Prices *prices, bool eight, bool narrow) {
    Workspace *work = kernel->work;
    int heading = 0;
    for (Cell cell = kernel->goal; cell != kernel->start; cell -= prices->offsets[heading]) {
        uint64_t steps[HEADINGS];
        prices_round(prices, cell, steps, eight, narrow);
        uint64_t g = work->marks[cell] - work->floor;
        for (;; heading = heading_turned(heading, eight ? 1 : 2)) {
            uint64_t before = work->marks[cell - prices->offsets[heading]] - work->floor;
            if (steps[heading_turned(heading, 4)] != 0 && before < g &&
                before + prices_entry(prices, cell, heading, narrow) <= g)
                break;
        }
        if (!VEC_PUSH(kernel->job, &work->headings, (uint8_t)heading)) return false;
    }
    return true;
}

SPECIALISED KernelResult buckets_run(Kernel *kernel, unsigned shift, bool eight, bool narrow,
                                     bool guided) {
    Workspace *work = kernel->work;
    Ring *ring = &work->ring;
    Outcome *outcome = kernel->outcome;
    Prices prices;
    prices_init(&prices, &kernel->units, kernel->grid, kernel->rules);
    work->marks[kernel->start] = work->floor;
    ring_push(kernel->job, ring, ring->level, (RingEntry){kernel->start, 0});

    size_t expanded = 0;
    while (ring->count > 0 && job_ok(kernel->job)) {
        if ((int64_t)ring->count > outcome->max_open) outcome->max_open = (int64_t)ring->count;
        const RingEntry *batch;
        size_t taken = ring_take(ring, &batch);
        uint64_t best = work->marks[kernel->goal] - work->floor;
        if (best > kernel->limit) best = kernel->limit;
        if (ring->level << shift >= best) break;

        Cell cells[RING_BATCH];
        size_t count = buckets_sift(kernel, batch, taken, cells, narrow);
        outcome->stale_pops += (int64_t)(taken - count);
        if ((ring->level + 1) << shift > best)
            count = buckets_keep_hopeful(kernel, cells, count, best, guided);
        Visit visits[RING_BATCH * HEADINGS + 1];
        size_t reached = buckets_relax(kernel, &prices, cells, count, visits, eight, narrow);
        buckets_queue(kernel, visits, reached, shift, guided);

        outcome->expanded = (int64_t)(expanded += count);
        if (expanded % JOB_POLL_INTERVAL < count &&
            (buckets_thrash(kernel, expanded, ring->level << shift) ||
             ring->level << shift > HIGHEST_F || !job_work(kernel->job, JOB_POLL_INTERVAL)))
            return KERNEL_GAVE_UP;
    }
    kernel->found = work->marks[kernel->goal] - work->floor;
    if (!job_ok(kernel->job)) return KERNEL_GAVE_UP;
    if (kernel->found >= kernel->limit) return KERNEL_NO_PATH;
    return buckets_trace_back(kernel, &prices, eight, narrow) ? KERNEL_FOUND : KERNEL_GAVE_UP;
}

SPECIALISED KernelResult buckets_choose(Kernel *kernel, unsigned shift, bool guided) {
    bool narrow = kernel->grid->codes != NULL;
    if (kernel->rules->moves == MOVES_8) {
        return narrow ? buckets_run(kernel, shift, true, true, guided)
                      : buckets_run(kernel, shift, true, false, guided);
    }
    return narrow ? buckets_run(kernel, shift, false, true, guided)
                  : buckets_run(kernel, shift, false, false, guided);
}

WIDE_VECTORS static KernelResult buckets_guided_wide(Kernel *kernel, unsigned shift) {
    return buckets_choose(kernel, shift, true);
}

KernelResult buckets_search(Kernel *kernel) {
    Workspace *work = kernel->work;
    const Units *units = &kernel->units;
    /* Along one step, f rises by at most its cost and that of the step back. */
    uint64_t rise = 2 * units->dearest + 2 * kernel->lane_units;
    unsigned shift = 0; /* a bucket's level is f >> shift */
    while (units->lowest >> shift >= (uint64_t)2 * BUCKETS_PER_LOWEST ||
           (rise >> shift) + 2 > MOST_BUCKETS)
        shift++;
    bool guided = kernel->landmarks != NULL;
    uint64_t level = kernel_estimate_at(kernel, kernel->start, guided) >> shift;
    if (units->lowest >> shift == 0 ||
        !ring_reset(kernel->job, &work->ring, level, (rise >> shift) + 1))
        return KERNEL_GAVE_UP;

    kernel->outcome->algorithm = "buckets";
    KernelResult result = !guided              ? buckets_choose(kernel, shift, false)
                          : has_wide_vectors() ? buckets_guided_wide(kernel, shift)
                                               : buckets_choose(kernel, shift, true);
    work->floor += ((work->ring.level + 1) << shift) + units->dearest + 1;
    return result;
}
