/* Reading totals and paths back from a sweep. */
#include "base/compiler.h"
#include "search/sweep/tile.h"

double sweep_total(const Sweep *sweep, Place place) {
    return lanes_total(&sweep->lanes, sweep_lanes_at(sweep, place));
}

size_t sweep_reached(const Sweep *sweep, size_t page, Keyed reached[TILE_CELLS]) {
    const SweptTile *swept = sweep->work->pages.list.items[page].block;
    if (!swept->has_totals) return 0;
    double most = min_double(sweep->limit, sweep->lanes.wide ? WIDE_MOST : NARROW_INFINITY - 1);
    const double *wide = (const double *)(swept + 1) + TOTAL_LANES;
    const int32_t *narrow = (const int32_t *)(swept + 1) + TOTAL_LANES;
    size_t count = 0;
    for (unsigned cell = 0; cell < TILE_CELLS; cell++) {
        double total = sweep->lanes.wide ? wide[cell] : narrow[cell];
        reached[count] = (Keyed){total, swept->number * TILE_CELLS + cell};
        count += total <= most;
    }
    for (size_t i = 0; sweep->lanes.unit != 1 && i < count; i++)
        reached[i].key = lanes_total(&sweep->lanes, reached[i].key);
    return count;
}

void sweep_totals(const Sweep *sweep, size_t page, bool rim, double totals[TILE_CELLS]) {
    const SweptTile *swept = sweep->work->pages.list.items[page].block;
    if (page + 1 < sweep->work->pages.list.count)
        prefetch(sweep->work->pages.list.items[page + 1].block, sweep->work->pages.block_size);
    unsigned count = rim ? RIM_CELLS : TILE_CELLS;
    if (rim) {
        UNROLLED(64)
        for (unsigned at = 0; at < RIM_CELLS; at++) {
            totals[at] = swept_total(sweep, swept, rim_cell(at));
        }
    } else {
        for (unsigned cell = 0; cell < TILE_CELLS; cell++)
            totals[cell] = swept_total(sweep, swept, cell);
    }
    for (unsigned at = 0; sweep->lanes.unit != 1 && at < count; at++)
        totals[at] = lanes_total(&sweep->lanes, totals[at]);
}

double sweep_highest(const Sweep *sweep) {
    return sweep->highest / sweep->lanes.unit;
}

Step sweep_step(Job *job, const Sweep *sweep, Place place, uint32_t preferred) {
    Steps *steps = &sweep->work->steps;
    Step best = {0, NO_PLACE, VIA_NOTHING};
    steps->count = 0;
    if (!metric_known_steps(job, sweep->metric, place, sweep->backward ? OUT : IN, steps))
        return best;
    double here = sweep_lanes_at(sweep, place);
    double least = INFINITY;
    /* Narrow lanes are whole, but for what a root of two was rounded by. */
    double tie = sweep->lanes.wide ? here * 0x1p-50 : 0.25;
    VEC_EACH (step, steps) {
        double there = sweep_lanes_at(sweep, step->to);
        double total = there + step->cost * sweep->lanes.unit;
        if (there >= here || total >= least + (step->via == preferred ? tie : -tie)) continue;
        least = total;
        best = *step;
    }
    return least <= here + 8 * tie ? best : (Step){0, NO_PLACE, VIA_NOTHING};
}

bool sweep_trace_back(Sweep *sweep, Place last) {
    const Moves *moves = sweep->metric->moves;
    Steps *path = &sweep->work->path;
    path->count = 0;
    Step step = {0, last, VIA_NOTHING};
    for (Place place = last; place != sweep->seeds->to; place = step.to) {
        step = sweep_step(sweep->job, sweep, place, step.via);
        uint32_t via = step.via < MAX_MOVES ? (uint32_t)moves->list[step.via].back : step.via;
        if (step.to == NO_PLACE || !VEC_PUSH(sweep->job, path, (Step){step.cost, place, via}) ||
            !job_work(sweep->job, 1))
            return false;
    }
    if (!VEC_PUSH(sweep->job, path, (Step){0, sweep->seeds->to, VIA_NOTHING})) return false;
    steps_reverse(path);
    sweep->outcome.status = STATUS_FOUND;
    sweep->outcome.total = steps_total(path);
    sweep->outcome.steps = (int64_t)path->count - 1;
    return true;
}
