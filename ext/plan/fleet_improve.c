/* Where a fleet's effort goes: first into other whole timetables, and then into improving the
 * cheapest of them piece by piece. */
#include "plan/fleet_units.h"

#include <string.h>

/* The work of an effort of 1, by the rows of the first timetable. */
enum { WORK_PER_ROW = 8, LEAST_WORK = 4000 };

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
static void try_in_turn(Fleet *fleet, Incumbent *best, uint32_t *order) {
    uint32_t count = fleet->count;
    for (uint32_t n = 0; n < count; n++)
        order[n] = fleet->by_distance[count - 1 - n];
    for (int tries = 0; tries < TRIES_IN_TURN && job_ok(fleet->job) && fleet_has_budget(fleet);
         tries++) {
        uint32_t done = plan_in_turn(fleet, order, best->delay);
        if (done == count) {
            keep_if_better(fleet, best);
            return;
        }
        uint32_t stuck = order[done];
        memmove(order + 1, order, done * sizeof *order);
        order[0] = stuck;
        if (tries == 0) memcpy(order, fleet->by_distance, count * sizeof *order);
    }
}

bool fleet_improve(Fleet *fleet, double effort) {
    Job *job = fleet->job;
    double work = LEAST_WORK;
    for (uint32_t unit = 0; unit < fleet->count; unit++)
        work += WORK_PER_ROW * (double)fleet->units[unit].track.count;
    uint64_t budget = (uint64_t)(work * effort), first_work = fleet->work;
    Incumbent best = {mem_zeroed(job, fleet->count, sizeof(Track)), INFINITY, INFINITY};
    uint32_t *order = mem_alloc(job, fleet->count, sizeof *order);
    if (job_ok(job)) {
        keep_if_better(fleet, &best);
        double first_delay = best.delay;
        fleet->unfinished = best.left > 0;
        bool anew = best.delay > 0;
        for (uint32_t unit = 0; unit < fleet->count; unit++)
            anew = anew && !is_committed(fleet, unit);
        fleet->work = 0;
        fleet->budget = budget / 2;
        if (anew) try_in_turn(fleet, &best, order);
        fleet->budget = fleet->work + budget / 16;
        bool crowded = anew && best.delay == first_delay;
        while (crowded && job_ok(job) && fleet->work + first_work < fleet->budget) {
            if (lacam_search(fleet, (double)(fleet->budget - fleet->work)) == LACAM_FOUND)
                keep_if_better(fleet, &best);
        }
        exchange_with(fleet, &best);
        fleet->budget = budget;
        if (job_ok(job)) lns_improve(fleet, effort);
    }
    for (uint32_t unit = 0; best.tracks && unit < fleet->count; unit++)
        mem_free(best.tracks[unit].items);
    mem_free(best.tracks);
    mem_free(order);
    return job_ok(job);
}
