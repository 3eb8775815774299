/* Where "partial" goes: to the nearest floor, then the fewest steps from a goal, then the cheapest.
 */
#include "plan/path/trip.h"
#include "search/sweep/sweep.h"

void nearest_consider(Nearest *nearest, const Target *target, State state, Place place,
                      double total) {
    if (!job_ok(target->job) || !job_work(target->job, target->goals.count)) return;
    Nearest offer = {.state = state, .total = total};
    target_nearest(target, world_point(target->metric->world, place), &offer.floors, &offer.steps);
    if (offer.floors != nearest->floors ? offer.floors < nearest->floors
        : offer.steps != nearest->steps ? offer.steps < nearest->steps
                                        : offer.total < nearest->total)
        *nearest = offer;
}

bool nearest_is_found(Job *job, const Nearest *nearest) {
    if (nearest->state == NO_STATE) return false;
    return max_double(nearest->floors, nearest->steps) < MAX_EXACT_STEPS ||
           distance_refuse(job, "partial");
}

/* How near to a goal the middle of a swept tile is. No cell of it is a tile's width nearer. */
static Nearest nearest_middle(const Trip *trip, size_t page) {
    Nearest middle = NO_NEAREST;
    Place place =
        trip->work->pages.list.items[page].number * TILE_CELLS + TILE_CELLS / 2 + TILE_SIDE / 2;
    nearest_consider(&middle, trip->target, (State)page, place, 0);
    return middle;
}

static void nearest_in_page(Nearest *nearest, const Trip *trip, const Sweep *sweep, size_t page) {
    Place first = trip->work->pages.list.items[page].number * TILE_CELLS;
    for (Place place = first; place < first + TILE_CELLS; place++) {
        double total = sweep_total(sweep, place);
        if (total < INFINITY && fits_budget(total, sweep->max_cost))
            nearest_consider(nearest, trip->target, place, place, total);
    }
}

Attempt trip_sweep_to_nearest(Trip *trip) {
    Job *job = trip->planner->job;
    Step start = {0, trip->target->start, VIA_NOTHING};
    Sweep sweep = {job,
                   trip->work,
                   trip->target->metric,
                   .seeds = &start,
                   .seed_count = 1,
                   .max_cost = trip->method.max_cost,
                   .weight = 1,
                   .reads_steps = true,
                   .turning = &trip->turning};
    if (sweep_search(&sweep) != ATTEMPT_DONE) return job_attempt(job, false);
    /* The tiles met last are the likeliest to be nearest, and then most others can be skipped. */
    Nearest nearest = NO_NEAREST;
    for (size_t page = trip->work->pages.list.count; page-- > 0 && job_work(job, 1);) {
        Nearest middle = nearest_middle(trip, page);
        if (middle.floors < nearest.floors ||
            (middle.floors == nearest.floors && middle.steps - 2 * TILE_SIDE <= nearest.steps))
            nearest_in_page(&nearest, trip, &sweep, page);
    }
    if (!job_ok(job) || !nearest_is_found(job, &nearest) ||
        sweep_trace_path(&sweep, nearest.state) != ATTEMPT_DONE)
        return job_attempt(job, false);
    trip->outcome = sweep.outcome;
    trip->outcome.status = STATUS_PARTIAL;
    return ATTEMPT_DONE;
}
