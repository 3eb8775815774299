/* Where a fleet's effort goes: first into other complete timetables, and then into improving the
 * cheapest of them piece by piece. */
#include "plan/fleet/units.h"

#include <string.h>

/* An effort of 1 buys expansions in proportion to the rows of the first timetable. Once little
 * delay is left, LNS gets them in proportion to the ticks of delay instead. */
enum { EXPANSIONS_PER_ROW = 11, EXPANSIONS_PER_TICK_LATE = 50, MIN_EXPANSIONS = 4000 };

/* A search among many costs expands more states, so it gets this much more effort. */
#define EFFORT_AT_MANY_COSTS 1.3

enum { TRIES_IN_TURN = 8 };

/* LaCAM with the true prices may try this many times the moves that it needed without them. */
enum { PRICED_PATIENCE = 2 };

/* The best timetable so far, while the units' own tracks are used for another try. */
typedef struct {
    Track *tracks;
    double delay; /* what it costs over the units' ideals */
    double left;  /* how far from their goals it leaves them */
} Incumbent;

/* The first search ignores costs, so a budget that is set by it does not grow with their range. */
typedef struct {
    uint64_t work;
    double rows;
} FirstSearch;

static void exchange_with(Fleet *fleet, Incumbent *best) {
    for (uint32_t unit = 0; unit < fleet->count; unit++) {
        Track track = best->tracks[unit];
        best->tracks[unit] = fleet->units[unit].track;
        fleet->units[unit].track = track;
    }
}

static void keep_if_better(Fleet *fleet, Incumbent *best) {
    double delay = 0, left = 0;
    for (uint32_t unit = 0; unit < fleet->count; unit++) {
        const Track *track = &fleet->units[unit].track;
        delay += track_cost(fleet, unit, track) - fleet->units[unit].ideal;
        left += distance_left(fleet, unit, track_at(track, UINT32_MAX));
    }
    if (delay > best->delay || left > best->left) return;
    exchange_with(fleet, best);
    *best = (Incumbent){best->tracks, delay, left};
}

/* Prioritized planning (Erdmann and Lozano-Pérez, 1987). The first try plans the shortest
 * trips first, which is cheapest where there is room. In a crowd those units park in doorways, so
 * later tries plan the longest first, and move a unit that finds no way to the front. */
static void try_in_turn(Fleet *fleet, Incumbent *best) {
    uint32_t count = fleet->count;
    uint32_t *order = mem_alloc(fleet->job, count, sizeof *order);
    if (!order) return;
    for (uint32_t n = 0; n < count; n++)
        order[n] = fleet->by_distance[count - 1 - n];
    for (int tries = 0; tries < TRIES_IN_TURN && job_ok(fleet->job) && fleet_has_budget(fleet);
         tries++) {
        uint32_t done = plan_in_turn(fleet, order, best->delay);
        if (done == count) {
            keep_if_better(fleet, best);
            break;
        }
        uint32_t stuck = order[done];
        memmove(order + 1, order, done * sizeof *order);
        order[0] = stuck;
        if (tries == 0) memcpy(order, fleet->by_distance, count * sizeof *order);
    }
    mem_free(order);
}

/* Runs LaCAM again and again, while the budget has room for `work`, which the first run took. */
static void try_anew(Fleet *fleet, Incumbent *best, uint64_t work, double lns_effort) {
    while (best->delay > 0 && job_ok(fleet->job) && fleet->work + work < fleet->budget) {
        if (lacam_search(fleet, (double)(fleet->budget - fleet->work) / EXPANSION_WORK) ==
                LACAM_FOUND &&
            (lns_effort == 0 || lns_improve(fleet, lns_effort)))
            keep_if_better(fleet, best);
    }
}

static void spend_effort(Fleet *fleet, Incumbent *best, FirstSearch first, double effort,
                         double most_expansions) {
    double rows = first.rows, ideal = 0;
    for (uint32_t unit = 0; unit < fleet->count; unit++)
        ideal += fleet->units[unit].ideal;
    if (fleet->roadmap.costs_vary) effort *= EFFORT_AT_MANY_COSTS;
    double budget = effort * EXPANSION_WORK *
                    min_double(MIN_EXPANSIONS + EXPANSIONS_PER_ROW * rows, most_expansions);
    double first_delay = best->delay;
    if (first_delay == 0) return;

    /* In such a crowd that half of the cost is delay, planning in turn seldom succeeds. */
    fleet->work = 0;
    fleet->budget = (uint64_t)(budget * (first_delay < ideal ? 0.75 : 0.03));
    try_in_turn(fleet, best);
    fleet->budget = fleet->work + (uint64_t)(budget / 16);
    if (best->delay == first_delay) try_anew(fleet, best, first.work, 0);

    double ticks_late = rows * best->delay / (ideal + first_delay);
    double worth =
        effort * EXPANSION_WORK * (MIN_EXPANSIONS + EXPANSIONS_PER_TICK_LATE * ticks_late);
    fleet->budget = (uint64_t)min_double(budget, (double)fleet->work + worth);
    exchange_with(fleet, best);
    best->delay = best->left = INFINITY;
    if (!job_ok(fleet->job) || !lns_improve(fleet, effort)) return;
    keep_if_better(fleet, best);
    /* A small, tight fleet soon reaches a local optimum, so the rest goes into random restarts. */
    fleet->erratic = true;
    try_anew(fleet, best, first.work, effort / 4);
}

/* Where PIBT does not go round in circles, it makes a cheaper timetable with the true prices. The
 * random numbers begin again, so on a map of one cost this only repeats the first search. */
static void try_with_prices(Fleet *fleet, Incumbent *best) {
    double limit = PRICED_PATIENCE * fleet->moves + MIN_EXPANSIONS;
    fleet->rng = (Rng){0};
    if (lacam_search(fleet, limit) == LACAM_FOUND) keep_if_better(fleet, best);
}

bool fleet_improve(Fleet *fleet, bool repriced, double effort, double most_expansions) {
    Job *job = fleet->job;
    Incumbent best = {mem_zeroed(job, fleet->count, sizeof(Track)), INFINITY, INFINITY};
    if (!best.tracks) return false;
    FirstSearch first = {fleet->work, 0};
    for (uint32_t unit = 0; unit < fleet->count; unit++)
        first.rows += (double)fleet->units[unit].track.count;
    keep_if_better(fleet, &best);
    if (repriced) try_with_prices(fleet, &best);
    if (effort > 0 && job_ok(job)) spend_effort(fleet, &best, first, effort, most_expansions);
    exchange_with(fleet, &best);
    for (uint32_t unit = 0; unit < fleet->count; unit++)
        mem_free(best.tracks[unit].items);
    mem_free(best.tracks);
    return job_ok(job);
}
