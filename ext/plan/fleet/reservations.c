#include "plan/fleet/reservations.h"

#include <assert.h>
#include <string.h>

static bool timeline_change(Fleet *fleet, Timeline *timeline, Reservation reservation,
                            bool adding) {
    uint32_t at = timeline_seek(timeline, reservation.from);
    if (adding) {
        assert(interval_end(timeline, at) >= reservation.until);
        if (!VEC_RESERVE(fleet->job, timeline, 1)) return false;
        memmove(timeline->items + at + 1, timeline->items + at,
                (timeline->count++ - at) * sizeof reservation);
        timeline->items[at] = reservation;
    } else {
        assert(timeline->items[at].unit == reservation.unit);
        memmove(timeline->items + at, timeline->items + at + 1,
                (--timeline->count - at) * sizeof reservation);
    }
    return fleet_spend(fleet, 3 + (timeline->count - at) / 32);
}

static bool reservations_change(Fleet *fleet, Reservations *reservations, uint32_t unit,
                                bool adding) {
    const Track *track = &fleet->units[unit].track;
    uint32_t from = 0;
    fleet_spend(fleet, track->count);
    for (uint32_t tick = 1; tick < track->count; tick++) {
        Vertex left = track->items[tick - 1], entered = track->items[tick];
        if (left == entered) continue;
        Vertex crossing = fleet->roadmap.crossings.count
                              ? arc_between(&fleet->roadmap, left, entered)->crossing
                              : 0;
        if (!timeline_change(fleet, &reservations->items[left], (Reservation){from, tick, unit},
                             adding) ||
            (crossing && !timeline_change(fleet, &reservations->items[crossing],
                                          (Reservation){tick, tick + 1, unit}, adding)))
            return false;
        from = tick;
    }
    Vertex last = track_at(track, FOREVER);
    uint32_t until = unit_has_left(fleet, unit, last) ? from + 1 : FOREVER;
    return timeline_change(fleet, &reservations->items[last], (Reservation){from, until, unit},
                           adding);
}

bool reservations_add(Fleet *fleet, Reservations *reservations, uint32_t unit) {
    return ROADMAP_COVER(&fleet->roadmap, reservations) &&
           reservations_change(fleet, reservations, unit, true);
}

bool reservations_cancel(Fleet *fleet, Reservations *reservations, uint32_t unit) {
    return reservations_change(fleet, reservations, unit, false);
}

void reservations_free(Reservations *reservations) {
    for (size_t vertex = 0; vertex < reservations->count; vertex++)
        mem_free(reservations->items[vertex].items);
    mem_free(reservations->items);
}
