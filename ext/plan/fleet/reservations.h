/* Who holds each vertex, and when. */
#ifndef PLAN_FLEET_RESERVATIONS_H
#define PLAN_FLEET_RESERVATIONS_H

#include "plan/fleet/units.h"

#define FOREVER UINT32_MAX

/* Ticks `from` to `until` - 1. A crossing is held for the tick at which the step ends. */
typedef struct {
    uint32_t from, until, unit;
} Reservation;

/* In order of time. Gap n is the free time, perhaps none, before booking n. */
typedef VEC(Reservation) Diary;

typedef struct {
    Diary *items;
    size_t count;
} Reservations;

/* The first booking that ends after `tick`, or the number of bookings. */
static inline uint32_t diary_seek(const Diary *diary, uint32_t tick) {
    uint32_t low = 0;
    for (uint32_t left = (uint32_t)diary->count; left > 0; left /= 2) {
        uint32_t half = left / 2;
        low += diary->items[low + half].until <= tick ? left - half : 0;
    }
    return low;
}

static inline uint32_t gap_begin(const Diary *diary, uint32_t gap) {
    return gap ? diary->items[gap - 1].until : 0;
}

static inline uint32_t gap_end(const Diary *diary, uint32_t gap) {
    return gap < diary->count ? diary->items[gap].from : FOREVER;
}

static inline uint32_t booked_by(const Reservations *reservations, Vertex vertex, uint32_t tick) {
    if (vertex >= reservations->count) return NO_UNIT;
    const Diary *diary = &reservations->items[vertex];
    uint32_t at = diary_seek(diary, tick);
    return gap_end(diary, at) <= tick ? diary->items[at].unit : NO_UNIT;
}

/* Books or cancels all of the unit's track. After a failure, the reservations can only be freed. */
bool reservations_add(Fleet *fleet, Reservations *reservations, uint32_t unit);
bool reservations_cancel(Fleet *fleet, Reservations *reservations, uint32_t unit);
void reservations_free(Reservations *reservations);

#endif
