/* A* with a ring of buckets for its queue, each a list of the cells whose f lies in one narrow
 * range. The order inside a bucket is newest first. The answer is still exact: a cheaper way
 * reopens a cell, and the search goes on until no bucket could hold a better path. */
#include "search/kernel.h"

#include <string.h>

/* A mark holds g, the heading of the step into the cell, and whether the cell is open. */
enum { MARK_OPEN = 1, MARK_HEADING_SHIFT = 1, MARK_G_SHIFT = 4, MARK_LOW_BITS = 15 };

enum { MOST_BUCKETS = 8192, BUCKETS_PER_LOWEST = 8 };

#define HIGHEST_F (MARK_RANGE >> (MARK_G_SHIFT + 1))

typedef struct {
    unsigned shift; /* a bucket's number is f >> shift */
    uint64_t mask;
    uint64_t straight[PALETTE_SIZE], diagonal[PALETTE_SIZE]; /* a step's units; 0 for a wall */
} Ring;

static uint64_t step_units(double cost, double scale) {
    return cost_is_open(cost) ? kernel_units(cost, scale) : 0;
}

/* False if the costs are too far apart for buckets. */
static bool ring_plan(Ring *ring, const Kernel *kernel) {
    /* Along one step, f rises by at most its cost and that of the step back. */
    uint64_t rise = 2 * kernel->dearest + 2 * kernel->lane_units;
    ring->shift = 0;
    while (kernel->lowest >> ring->shift >= 2 * BUCKETS_PER_LOWEST ||
           (rise >> ring->shift) + 2 > MOST_BUCKETS)
        ring->shift++;
    if (kernel->lowest >> ring->shift == 0) return false;
    for (ring->mask = 7; ring->mask <= (rise >> ring->shift);)
        ring->mask = ring->mask * 2 + 1;

    const Grid *grid = kernel->grid;
    for (size_t code = 0; grid->codes && code < grid->palette_count; code++) {
        /* After edits the palette may hold costs that no cell has. */
        double cost = grid->palette[code] <= grid->survey.highest ? grid->palette[code] : COST_WALL;
        ring->straight[code] = step_units(cost, kernel->straight_scale);
        ring->diagonal[code] = step_units(cost, kernel->diagonal_scale);
    }
    return true;
}

/* Chains more entries into the free list, which ends with entry 0. */
static uint32_t buckets_more_entries(Kernel *kernel, uint32_t free_list) {
    Workspace *work = kernel->work;
    size_t extra = work->entries.count / 4 + 32;
    if (!VEC_RESERVE(kernel->job, &work->entries, extra + 1)) return 0;
    if (work->entries.count == 0) work->entries.items[work->entries.count++] = (BucketEntry){0, 0};
    for (; extra > 0; extra--) {
        work->entries.items[work->entries.count].next = free_list;
        free_list = (uint32_t)work->entries.count++;
    }
    return free_list;
}

static bool buckets_trace_back(Kernel *kernel) {
    Workspace *work = kernel->work;
    kernel->found = (work->marks[kernel->goal] - work->floor) >> MARK_G_SHIFT;
    for (Cell cell = kernel->goal; cell != kernel->start;) {
        uint8_t heading = (work->marks[cell] - work->floor) >> MARK_HEADING_SHIFT & (HEADINGS - 1);
        if (!VEC_PUSH(kernel->job, &work->headings, heading)) return false;
        cell -= heading_offset(heading, kernel->grid->stride);
    }
    return true;
}

/* Works out each neighbour's g, and returns a bit for each that is better than its mark. Which are
 * is anyone's guess, so there is no branch here. */
SPECIALISED unsigned buckets_look_round(const Kernel *kernel, const Ring *ring, Cell cell,
                                        uint64_t g, uint64_t *offers, bool eight, bool narrow) {
    const Grid *grid = kernel->grid;
    unsigned open = 0;
    unsigned better = 0;
#pragma GCC unroll 8
    for (int heading = 0; heading < HEADINGS; heading++) {
        if (heading % 2 && !eight) continue;
        Cell next = cell + heading_offset(heading, grid->stride);
        uint64_t step = narrow
                            ? (heading % 2 ? ring->diagonal : ring->straight)[grid->codes[next]]
                            : step_units(grid->costs[next], heading % 2 ? kernel->diagonal_scale
                                                                        : kernel->straight_scale);
        offers[heading] = g + step;
        uint64_t mark = kernel->work->marks[next] - kernel->work->floor;
        open |= (unsigned)(step != 0) << heading;
        better |= (unsigned)(offers[heading] < mark >> MARK_G_SHIFT) << heading;
    }
    if (!eight || kernel->rules->cut_corners == 2) return open & better;
    unsigned before = open << 1;
    unsigned after = open >> 1 | open << 7;
    unsigned straight = 0x55;
    return open & better &
           (straight | (kernel->rules->cut_corners ? before | after : before & after));
}

SPECIALISED KernelResult buckets_run(Kernel *shared, const Ring *ring, bool eight, bool narrow,
                                     bool guided) {
    const Kernel *restrict kernel = shared;
    Workspace *work = kernel->work;
    uint64_t *restrict marks = work->marks;
    uint32_t *restrict heads = work->buckets.items;
    const uint64_t floor = work->floor;
    const uint64_t mask = ring->mask;
    const unsigned shift = ring->shift;
    const uint32_t stride = kernel->grid->stride;
    Cell offsets[HEADINGS];
    for (int heading = 0; heading < HEADINGS; heading++)
        offsets[heading] = heading_offset(heading, stride);

    uint32_t first = buckets_more_entries(shared, 0);
    if (!first) return KERNEL_GAVE_UP;
    BucketEntry *restrict entries = work->entries.items;
    uint32_t free_list = entries[first].next;
    Cell cell = kernel->start;
    uint64_t level = kernel_estimate(kernel, cell, cell % stride, cell / stride, guided) >> shift;
    entries[first] = (BucketEntry){cell, 0};
    heads[level & mask] = first;
    marks[cell] = floor + MARK_OPEN;

    KernelResult result = KERNEL_NO_PATH;
    size_t queued = 1, max_queued = 1, expanded = 0, stale = 0, reopened = 0;
    for (; queued > 0;) {
        while (heads[level & mask] == 0)
            level++;
        uint64_t best = (marks[kernel->goal] - floor) >> MARK_G_SHIFT;
        if (best > kernel->limit) best = kernel->limit;
        if (level << shift >= best) break;

        uint32_t popped = heads[level & mask];
        cell = entries[popped].cell;
        heads[level & mask] = entries[popped].next;
        entries[popped].next = free_list;
        free_list = popped;
        queued--;
        uint64_t mark = marks[cell] - floor;
        if (!(mark & MARK_OPEN)) {
            stale++;
            continue;
        }
        marks[cell] -= MARK_OPEN;
        uint64_t g = mark >> MARK_G_SHIFT;
        uint32_t x = cell % stride;
        uint32_t y = cell / stride;
        if ((level + 1) << shift > best && g + kernel_estimate(kernel, cell, x, y, guided) >= best)
            continue;

        /* Costs that differ by far less than a bucket can make the same cells reopen for ever. */
        if (++expanded % JOB_POLL_INTERVAL == 0 &&
            (reopened > expanded / 2 + 4096 || level << shift > HIGHEST_F ||
             !job_work(kernel->job, JOB_POLL_INTERVAL))) {
            result = KERNEL_GAVE_UP;
            break;
        }
        if (work->entries.count - queued <= HEADINGS + 1) {
            free_list = buckets_more_entries(shared, free_list);
            entries = work->entries.items;
            if (!free_list) {
                result = KERNEL_GAVE_UP;
                break;
            }
        }
        uint64_t offers[HEADINGS];
        for (unsigned better = buckets_look_round(kernel, ring, cell, g, offers, eight, narrow);
             better; better &= better - 1) {
            int heading = __builtin_ctz(better);
            Cell next = cell + offsets[heading];
            uint64_t old = marks[next] - floor;
            reopened += (old < MARK_RANGE) & !(old & MARK_OPEN);
            marks[next] = floor + (offers[heading] << MARK_G_SHIFT |
                                   (uint64_t)heading << MARK_HEADING_SHIFT | MARK_OPEN);
            uint64_t f =
                offers[heading] + kernel_estimate(kernel, next, x + (uint32_t)heading_dx(heading),
                                                  y + (uint32_t)heading_dy(heading), guided);
            uint32_t *head = &heads[(f >> shift > level ? f >> shift : level) & mask];
            uint32_t entry = free_list;
            free_list = entries[entry].next;
            entries[entry] = (BucketEntry){next, *head};
            *head = entry;
            queued++;
        }
        if (queued > max_queued) max_queued = queued;
    }

    if (result == KERNEL_NO_PATH && (marks[kernel->goal] - floor) >> MARK_G_SHIFT < kernel->limit)
        result = buckets_trace_back(shared) ? KERNEL_FOUND : KERNEL_GAVE_UP;
    work->floor += (((level + 1) << shift) + kernel->dearest + 1) << MARK_G_SHIFT;
    kernel->outcome->expanded = (int64_t)expanded;
    kernel->outcome->stale_pops = (int64_t)stale;
    kernel->outcome->max_open = (int64_t)max_queued;
    return result;
}

SPECIALISED KernelResult buckets_choose(Kernel *kernel, const Ring *ring, bool guided) {
    bool narrow = kernel->grid->codes != NULL;
    if (kernel->rules->moves == MOVES_8) {
        return narrow ? buckets_run(kernel, ring, true, true, guided)
                      : buckets_run(kernel, ring, true, false, guided);
    }
    return narrow ? buckets_run(kernel, ring, false, true, guided)
                  : buckets_run(kernel, ring, false, false, guided);
}

WIDE_VECTORS static KernelResult buckets_guided_wide(Kernel *kernel, const Ring *ring) {
    return buckets_choose(kernel, ring, true);
}

KernelResult buckets_search(Kernel *kernel) {
    Workspace *work = kernel->work;
    Ring ring;
    work->buckets.count = work->entries.count = 0;
    if (!ring_plan(&ring, kernel) || !VEC_RESERVE(kernel->job, &work->buckets, ring.mask + 1))
        return KERNEL_GAVE_UP;
    memset(work->buckets.items, 0, (size_t)(ring.mask + 1) * sizeof *work->buckets.items);
    kernel->outcome->algorithm = "buckets";
    if (!kernel->landmarks) return buckets_choose(kernel, &ring, false);
    return has_wide_vectors() ? buckets_guided_wide(kernel, &ring)
                              : buckets_choose(kernel, &ring, true);
}
