/* Dijkstra's search on a ring of buckets. No bucket is wider than the cheapest step, so the cells
 * of the lowest are final, in whatever order they come. Of a cell's entries, the newest is the
 * best.
 *
 * An entry's note is twice the row of the cell that it came from, plus 1 for a diagonal step. */
#include "search/spread.h"

#include "search/units.h"

enum { SETTLED, ORIGIN_G };

typedef struct {
    const Mover *mover;
    Workspace *work;
    Reaches *reaches;
    Prices prices;
    unsigned shift; /* a bucket's level is g >> shift */
} Spreader;

typedef struct {
    uint64_t g;
    RingEntry entry;
} Lead;

static unsigned spread_shift(const Units *units) {
    return 63 - (unsigned)__builtin_clzll(units->lowest);
}

bool spread_applies(const Mover *mover) {
    Units units;
    return !mover->avoid && units_choose(&units, mover->grid, mover->rules) &&
           (units.dearest >> spread_shift(&units)) + 2 <= MOST_BUCKETS &&
           (double)units.dearest * (double)mover->grid->survey.rows < (double)MARK_RANGE;
}

/* Settles the batch's cells, and keeps the entries that did so. */
static size_t spreader_settle(const Spreader *spreader, const RingEntry *batch, size_t count,
                              Lead *leads) {
    uint64_t *marks = spreader->work->marks;
    const uint64_t floor = spreader->work->floor;
    const uint32_t stride = spreader->mover->grid->stride;
    Lead *lead = leads;
    while (count-- > 0) {
        Cell cell = batch[count].state;
        *lead = (Lead){marks[cell] - floor, batch[count]};
        lead += lead->g != SETTLED;
        marks[cell] = floor + SETTLED;
        __builtin_prefetch(&marks[cell - stride]);
        __builtin_prefetch(&marks[cell + stride]);
    }
    return (size_t)(lead - leads);
}

/* The totals are sums of the true costs, not of units. */
static void spreader_list(const Spreader *spreader, const Lead *leads, size_t count) {
    const Mover *mover = spreader->mover;
    const double factors[2] = {1, mover->rules->diagonal};
    Reaches *reaches = spreader->reaches;
    for (size_t i = 0; i < count; i++) {
        RingEntry entry = leads[i].entry;
        Reach from = reaches->items[entry.note / 2];
        double cost = grid_cost(mover->grid, mover->backward ? from.cell : entry.state);
        reaches->items[reaches->count++] = (Reach){from.total + cost * factors[entry.note % 2],
                                                   entry.state, from.cell, from.origin};
    }
}

/* Offers their neighbours a way through the cells, which are in the rows from `row`. */
SPECIALISED void spreader_relax(const Spreader *spreader, const Lead *leads, size_t count,
                                size_t row, bool eight, bool narrow) {
    const Prices *prices = &spreader->prices;
    Workspace *work = spreader->work;
    uint64_t *marks = work->marks;
    const uint64_t floor = work->floor;
    const bool backward = spreader->mover->backward;
    Lead offers[RING_BATCH * HEADINGS + 1];
    Lead *offer = offers;
    for (size_t i = 0; i < count; i++) {
        Cell cell = leads[i].entry.state;
        uint64_t steps[HEADINGS];
        prices_round(prices, cell, steps, eight, narrow);
#pragma GCC unroll 8
        for (int heading = 0; heading < HEADINGS; heading++) {
            if (heading % 2 && !eight) continue;
            uint64_t step = backward ? prices_entry(prices, cell, heading, narrow) : steps[heading];
            Cell next = cell + prices->offsets[heading];
            *offer =
                (Lead){leads[i].g + step, {next, (uint32_t)(row + i) * 2 + (uint32_t)heading % 2}};
            offer += mark_lower(&marks[next], floor, offer->g | -(uint64_t)(steps[heading] == 0));
        }
    }
    for (const Lead *at = offers; at < offer; at++)
        ring_push(spreader->mover->job, &work->ring, at->g >> spreader->shift, at->entry);
}

SPECIALISED void spreader_run(const Spreader *spreader, bool eight, bool narrow) {
    Job *job = spreader->mover->job;
    Ring *ring = &spreader->work->ring;
    Reaches *reaches = spreader->reaches;
    for (size_t row = 0; row < reaches->count; row++) {
        Lead origin = {ORIGIN_G, {reaches->items[row].cell, 0}};
        spreader_relax(spreader, &origin, 1, row, eight, narrow);
    }
    while (ring->count > 0 && job_ok(job) && VEC_RESERVE(job, reaches, RING_BATCH)) {
        const RingEntry *batch;
        size_t count = ring_take(ring, &batch);
        Lead leads[RING_BATCH];
        count = spreader_settle(spreader, batch, count, leads);
        spreader_list(spreader, leads, count);
        spreader_relax(spreader, leads, count, reaches->count - count, eight, narrow);
        job_work(job, count);
    }
}

/* Settles the origins, and drops those that are repeated. */
static void spreader_begin(const Spreader *spreader) {
    Workspace *work = spreader->work;
    Reaches *reaches = spreader->reaches;
    size_t kept = 0;
    for (size_t i = 0; i < reaches->count; i++) {
        reaches->items[kept] = reaches->items[i];
        kept += mark_lower(&work->marks[reaches->items[i].cell], work->floor, SETTLED);
    }
    reaches->count = kept;
}

bool spread_from(const Mover *mover, Pool *pool, Reaches *reaches) {
    Job *job = mover->job;
    const Grid *grid = mover->grid;
    Units units;
    if (!units_choose(&units, grid, mover->rules)) return false;
    Workspace *work = pool_take(job, pool);
    Spreader spreader = {mover, work, reaches, .shift = spread_shift(&units)};
    if (work && workspace_ready_marks(job, work, grid->cell_count) &&
        ring_reset(job, &work->ring, 1, (units.dearest >> spreader.shift) + 1)) {
        prices_init(&spreader.prices, &units, grid, mover->rules);
        spreader_begin(&spreader);
        if (mover->rules->moves == MOVES_8)
            grid->codes ? spreader_run(&spreader, true, true)
                        : spreader_run(&spreader, true, false);
        else
            grid->codes ? spreader_run(&spreader, false, true)
                        : spreader_run(&spreader, false, false);
        work->floor += ((work->ring.level + 1) << spreader.shift) + units.dearest + 1;
    }
    pool_give(pool, work);
    return job_ok(job);
}
