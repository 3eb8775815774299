#include "plan/fleet/reservations.h"

#include <assert.h>
#include <string.h>

static bool diary_change(Fleet *fleet, Diary *diary, Reservation reservation, bool adding) {
    uint32_t at = diary_seek(diary, reservation.from);
    if (adding) {
        assert(gap_end(diary, at) >= reservation.until);
        if (!VEC_RESERVE(fleet->job, diary, 1)) return false;
        memmove(diary->items + at + 1, diary->items + at,
                (diary->count++ - at) * sizeof reservation);
        diary->items[at] = reservation;
    } else {
        assert(diary->items[at].unit == reservation.unit);
        memmove(diary->items + at, diary->items + at + 1,
                (--diary->count - at) * sizeof reservation);
    }
    return fleet_spend(fleet, 3 + (diary->count - at) / 32);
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
        if (!diary_change(fleet, &reservations->items[left], (Reservation){from, tick, unit},
                          adding) ||
            (crossing && !diary_change(fleet, &reservations->items[crossing],
                                       (Reservation){tick, tick + 1, unit}, adding)))
            return false;
        from = tick;
    }
    return diary_change(fleet, &reservations->items[track_at(track, FOREVER)],
                        (Reservation){from, FOREVER, unit}, adding);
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
