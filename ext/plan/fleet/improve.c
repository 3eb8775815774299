/* Where a fleet's effort goes: first into other whole timetables, and then into improving the
 * cheapest of them piece by piece. */
#include "plan/fleet/units.h"

#include <string.h>

/* The work of an effort of 1, by the rows of the first timetable. Once few ticks of delay are left
 * to win, their number is the measure. */
enum { WORK_PER_ROW = 8, WORK_PER_TICK_LATE = 40, MIN_WORK = 4000 };

enum { TRIES_IN_TURN = 8 };

/* The best timetable so far, while the units' own tracks are used for another try. */
typedef struct {
    Track *tracks;
    double delay; /* what it costs over the units' ideals */
    double left;  /* how far from their goals it leaves them */
} Incumbent;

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

/* Prioritized planning (Erdmann and Lozano-Pérez, 1987). Where there is room, it is best that short
 * errands go first, and the others round them. In a crowd they would close doors for good, so then
 * the long ones go first, and a unit that finds no way moves to the front. */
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

/* Goes on while there is budget for a search that takes `work`, as the first did. */
static void try_anew(Fleet *fleet, Incumbent *best, uint64_t work, double lns_effort) {
    while (best->delay > 0 && job_ok(fleet->job) && fleet->work + work < fleet->budget) {
        if (lacam_search(fleet, (double)(fleet->budget - fleet->work)) == LACAM_FOUND &&
            (lns_effort == 0 || lns_improve(fleet, lns_effort)))
            keep_if_better(fleet, best);
    }
}

static void spend_effort(Fleet *fleet, Incumbent *best, double effort, double most_work) {
    double rows = 0, ideal = 0;
    for (uint32_t unit = 0; unit < fleet->count; unit++) {
        rows += (double)fleet->units[unit].track.count;
        ideal += fleet->units[unit].ideal;
    }
    double budget = effort * min_double(MIN_WORK + WORK_PER_ROW * rows, most_work);
    uint64_t first_work = fleet->work;
    keep_if_better(fleet, best);
    double first_delay = best->delay;
    if (first_delay == 0) return;

    /* In such a crowd that half of the cost is delay, planning in turn seldom comes to an end. */
    fleet->work = 0;
    fleet->budget = (uint64_t)(budget * (first_delay < ideal ? 0.75 : 0.03));
    try_in_turn(fleet, best);
    fleet->budget = fleet->work + (uint64_t)(budget / 16);
    if (best->delay == first_delay) try_anew(fleet, best, first_work, 0);

    double ticks_late = rows * best->delay / (ideal + first_delay);
    double worth = effort * (MIN_WORK + WORK_PER_TICK_LATE * ticks_late);
    fleet->budget = (uint64_t)min_double(budget, (double)fleet->work + worth);
    exchange_with(fleet, best);
    best->delay = best->left = INFINITY;
    if (!job_ok(fleet->job) || !lns_improve(fleet, effort)) return;
    keep_if_better(fleet, best);
    /* In a small tangle that soon comes to a halt, and another beginning may lead further. */
    fleet->erratic = true;
    try_anew(fleet, best, first_work, effort / 4);
}

bool fleet_improve(Fleet *fleet, double effort, double most_work) {
    Job *job = fleet->job;
    Incumbent best = {mem_zeroed(job, fleet->count, sizeof(Track)), INFINITY, INFINITY};
    if (!best.tracks) return false;
    spend_effort(fleet, &best, effort, most_work);
    exchange_with(fleet, &best);
    for (uint32_t unit = 0; unit < fleet->count; unit++)
        mem_free(best.tracks[unit].items);
    mem_free(best.tracks);
    return job_ok(job);
}
