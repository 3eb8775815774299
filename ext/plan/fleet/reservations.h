/* Who holds each vertex, and when. */
#ifndef PLAN_FLEET_RESERVATIONS_H
#define PLAN_FLEET_RESERVATIONS_H

#include "plan/fleet/units.h"

#define FOREVER UINT32_MAX

/* Ticks `from` to `until` - 1. A crossing is held for the tick at which the step ends. */
typedef struct {
    uint32_t from, until, unit;
} Reservation;

/* In order of time. Safe interval n is the free time, perhaps none, before reservation n. */
typedef VEC(Reservation) Timeline;

typedef struct {
    Timeline *items;
    size_t count;
} Reservations;

/* The first reservation that ends after `tick`, or the number of reservations. */
static inline uint32_t timeline_seek(const Timeline *timeline, uint32_t tick) {
    uint32_t low = 0;
    for (uint32_t left = (uint32_t)timeline->count; left > 0; left /= 2) {
        uint32_t half = left / 2;
        low += timeline->items[low + half].until <= tick ? left - half : 0;
    }
    return low;
}

static inline uint32_t interval_begin(const Timeline *timeline, uint32_t interval) {
    return interval ? timeline->items[interval - 1].until : 0;
}

static inline uint32_t interval_end(const Timeline *timeline, uint32_t interval) {
    return interval < timeline->count ? timeline->items[interval].from : FOREVER;
}

static inline uint32_t reserved_by(const Reservations *reservations, Vertex vertex, uint32_t tick) {
    if (vertex >= reservations->count) return NO_UNIT;
    const Timeline *timeline = &reservations->items[vertex];
    uint32_t at = timeline_seek(timeline, tick);
    return interval_end(timeline, at) <= tick ? timeline->items[at].unit : NO_UNIT;
}

/* Reserves or cancels all of the unit's track. After a failure, the reservations can only be freed.
 */
bool reservations_add(Fleet *fleet, Reservations *reservations, uint32_t unit);
bool reservations_cancel(Fleet *fleet, Reservations *reservations, uint32_t unit);
void reservations_free(Reservations *reservations);

#endif
