#include "plan/fleet_bookings.h"

#include <assert.h>
#include <string.h>

static bool diary_change(Job *job, Diary *diary, Booking booking, bool adding) {
    uint32_t at = diary_seek(diary, booking.from);
    if (adding) {
        assert(gap_end(diary, at) >= booking.until);
        if (!VEC_RESERVE(job, diary, 1)) return false;
        memmove(diary->items + at + 1, diary->items + at, (diary->count++ - at) * sizeof booking);
        diary->items[at] = booking;
    } else {
        assert(diary->items[at].unit == booking.unit);
        memmove(diary->items + at, diary->items + at + 1, (--diary->count - at) * sizeof booking);
    }
    return true;
}

static bool bookings_change(Fleet *fleet, Bookings *bookings, uint32_t unit, bool adding) {
    const Track *track = &fleet->units[unit].track;
    uint32_t from = 0;
    fleet->work += track->count / 4;
    for (uint32_t tick = 1; tick < track->count; tick++) {
        Vertex left = track->items[tick - 1], entered = track->items[tick];
        if (left == entered) continue;
        Vertex crossing = fleet->roadmap.crossings.count
                              ? arc_between(&fleet->roadmap, left, entered)->crossing
                              : 0;
        if (!diary_change(fleet->job, &bookings->items[left], (Booking){from, tick, unit},
                          adding) ||
            (crossing && !diary_change(fleet->job, &bookings->items[crossing],
                                       (Booking){tick, tick + 1, unit}, adding)))
            return false;
        from = tick;
    }
    return diary_change(fleet->job, &bookings->items[track_at(track, FOREVER)],
                        (Booking){from, FOREVER, unit}, adding);
}

bool bookings_add(Fleet *fleet, Bookings *bookings, uint32_t unit) {
    return ROADMAP_COVER(&fleet->roadmap, bookings) &&
           bookings_change(fleet, bookings, unit, true) &&
           job_work(fleet->job, fleet->units[unit].track.count);
}

void bookings_cancel(Fleet *fleet, Bookings *bookings, uint32_t unit) {
    bookings_change(fleet, bookings, unit, false);
}

void bookings_free(Bookings *bookings) {
    for (size_t vertex = 0; vertex < bookings->count; vertex++)
        mem_free(bookings->items[vertex].items);
    mem_free(bookings->items);
}
