/* Safe interval path planning (Phillips and Likhachev, 2011): A* over the free intervals in each
 * vertex's timeline. Waits have prices here, so an earlier arrival dominates a later one only if it
 * is no costlier after waiting for it. */
#include "plan/fleet/fleet.h"

/* A state of the search: one way of entering a safe interval of a vertex. */
typedef struct Arrival {
    double cost;
    Vertex vertex;
    uint32_t interval, tick;
    uint32_t parent;
    uint32_t next_at_vertex; /* in the vertex's list of arrivals; 0 at its end */
    bool dominated;
} Arrival;

static inline Timeline *timeline_of(const Fleet *fleet, Vertex vertex) {
    return &fleet->roadmap.timelines.items[vertex];
}

/* The first reservation that ends after `tick`, or the number of reservations. */
static inline uint32_t timeline_seek(const Timeline *timeline, uint32_t tick) {
    uint32_t low = 0;
    for (uint32_t span = (uint32_t)timeline->count; span > 0; span /= 2)
        low += timeline->items[low + span / 2].until <= tick ? span - span / 2 : 0;
    return low;
}

static inline uint32_t interval_begin(const Timeline *timeline, size_t interval) {
    return interval ? timeline->items[interval - 1].until : 0;
}

static inline uint32_t interval_end(const Timeline *timeline, size_t interval) {
    return interval < timeline->count ? timeline->items[interval].from : FOREVER;
}

uint32_t reserved_by(const Fleet *fleet, Vertex vertex, uint32_t tick) {
    const Timeline *timeline = timeline_of(fleet, vertex);
    uint32_t at = timeline_seek(timeline, tick);
    return interval_end(timeline, at) <= tick ? timeline->items[at].unit : NO_UNIT;
}

static void reserve(Fleet *fleet, Vertex vertex, Reservation reservation, bool adding) {
    Timeline *timeline = timeline_of(fleet, vertex);
    if (!job_ok(fleet->job) || !VEC_RESERVE(fleet->job, timeline, adding)) return;
    uint32_t index = timeline_seek(timeline, reservation.from);
    Reservation *at = timeline->items + index;
    if (adding) {
        assert(interval_end(timeline, index) >= reservation.until);
        memmove(at + 1, at, (timeline->count++ - index) * sizeof *at);
        *at = reservation;
    } else {
        assert(at->unit == reservation.unit);
        memmove(at, at + 1, (--timeline->count - index) * sizeof *at);
    }
    fleet_spend(fleet, 3 + (timeline->count - index) / 32);
}

void reserve_track(Fleet *fleet, uint32_t unit, bool adding) {
    const Track *track = &fleet->units[unit].track;
    uint32_t from = 0;
    if (!fleet_spend(fleet, track->count)) return;
    for (uint32_t tick = 1; tick < track->count; tick++) {
        Vertex before = track->items[tick - 1], entered = track->items[tick];
        if (before == entered) continue;
        reserve(fleet, before, (Reservation){from, tick, unit}, adding);
        from = tick;
        if (fleet->roadmap.midpoints.records.count == 0) continue;
        Vertex crossing = arc_between(&fleet->roadmap, before, entered)->crossing;
        if (crossing) reserve(fleet, crossing, (Reservation){tick, tick + 1, unit}, adding);
    }
    uint32_t until = unit_has_left(fleet, unit, VEC_LAST(track)) ? from + 1 : FOREVER;
    reserve(fleet, VEC_LAST(track), (Reservation){from, until, unit}, adding);
}

/* False if another arrival at the vertex dominates this one. Those that it dominates are marked,
 * and taken off the vertex's list. */
static inline bool prune_dominated(Sipp *sipp, const Arrival *arrival, double wait) {
    uint32_t *link = &sipp->fleet->roadmap.arrivals.items[arrival->vertex];
    for (; *link; sipp->work++) {
        Arrival *other = &sipp->arrivals.items[*link];
        double lead = (double)arrival->tick - other->tick;
        double excess = arrival->cost - (other->cost + lead * wait);
        if (other->interval == arrival->interval && lead >= 0 && excess >= 0) return false;
        other->dominated = other->interval == arrival->interval && lead <= 0 && excess <= 0;
        if (other->dominated)
            *link = other->next_at_vertex;
        else
            link = &other->next_at_vertex;
    }
    return true;
}

static inline void offer_arrival(Sipp *sipp, Arrival arrival, double to_go) {
    Fleet *fleet = sipp->fleet;
    double total = arrival.cost + to_go;
    if (arrival.tick < sipp->goal_free_from) {
        double idling = (sipp->goal_free_from - arrival.tick) * fleet->roadmap.least_price;
        if (idling > to_go) total = arrival.cost + idling;
    }
    if (total >= sipp->bound) return;
    if (fleet->roadmap.arrivals.items[arrival.vertex]) {
        Arcs arcs = roadmap_arcs(&fleet->roadmap, arrival.vertex, OUT);
        if (!arcs.count || !prune_dominated(sipp, &arrival, arcs.items[0].price)) return;
    }
    uint32_t number = (uint32_t)sipp->arrivals.count;
    arrival.next_at_vertex = fleet->roadmap.arrivals.items[arrival.vertex];
    if (!VEC_PUSH(fleet->job, &sipp->arrivals, arrival)) return;
    fleet->roadmap.arrivals.items[arrival.vertex] = number;
    /* Ties go to the arrival nearest the goal, and then at random. */
    double tie = to_go * (1 + TOLERANCE * rng_fraction(&fleet->rng));
    queue_push(fleet->job, &sipp->queue, total + sipp->greed * to_go, tie, number);
}

/* Offers the earliest arrival in each interval at the end of `arc` that the unit can wait for. */
static inline void follow_arc(Sipp *sipp, uint32_t number, const Arc *arc, double wait) {
    Fleet *fleet = sipp->fleet;
    const Arrival from = sipp->arrivals.items[number];
    double to_go = cost_to_go(fleet, sipp->unit, arc->to);
    if (from.cost + arc->price + to_go >= sipp->bound) return;
    /* These are copies, since offering an arrival may move the timelines. */
    const Timeline here = *timeline_of(fleet, from.vertex), there = *timeline_of(fleet, arc->to);
    uint32_t evicted = interval_end(&here, from.interval);
    uint32_t latest = evicted < fleet->horizon ? evicted : fleet->horizon;
    for (uint32_t interval = timeline_seek(&there, from.tick + 1); interval <= there.count;
         interval++) {
        uint32_t begin = interval_begin(&there, interval), end = interval_end(&there, interval);
        uint32_t earliest = begin > from.tick ? begin : from.tick + 1, tick = earliest;
        while (arc->crossing && tick < end && reserved_by(fleet, arc->crossing, tick) != NO_UNIT)
            tick++;
        sipp->work += 1 + tick - earliest;
        double cost = from.cost + (tick - from.tick - 1) * wait + arc->price;
        if (tick > latest || tick == FOREVER || cost + to_go >= sipp->bound) return;
        bool swaps = tick == evicted && tick == begin &&
                     there.items[interval - 1].unit == here.items[from.interval].unit;
        if (tick < end && !swaps)
            offer_arrival(sipp, (Arrival){cost, arc->to, interval, tick, .parent = number}, to_go);
    }
}

static void expand_arrival(Sipp *sipp, uint32_t number) {
    Fleet *fleet = sipp->fleet;
    Arrival from = sipp->arrivals.items[number];
    Arcs arcs = roadmap_arcs(&fleet->roadmap, from.vertex, OUT);
    if (!arcs.count) return;
    double wait = arcs.items[0].price;
    if (fleet->horizon != FOREVER && from.interval == timeline_of(fleet, from.vertex)->count) {
        /* It may wait here until the horizon. No interval has the next number, so nothing
         * dominates that. */
        Arrival stay = {from.cost + (fleet->horizon - from.tick) * wait, from.vertex,
                        from.interval + 1, fleet->horizon, .parent = number};
        offer_arrival(sipp, stay, cost_to_go(fleet, sipp->unit, from.vertex));
    }
    for (uint32_t n = 1; n < arcs.count; n++)
        follow_arc(sipp, number, &arcs.items[n], wait);
}

static bool read_track(const Sipp *sipp, uint32_t number, Track *track) {
    size_t end = (size_t)sipp->arrivals.items[number].tick + 1;
    track->count = 0;
    if (!VEC_RESERVE(sipp->fleet->job, track, end)) return false;
    track->count = end;
    for (; number; number = sipp->arrivals.items[number].parent) {
        while (end > sipp->arrivals.items[number].tick)
            track->items[--end] = sipp->arrivals.items[number].vertex;
    }
    return true;
}

/* The arrival that ends the track, or 0. */
static uint32_t run_sipp(Sipp *sipp) {
    Fleet *fleet = sipp->fleet;
    Vertex goal = fleet->units[sipp->unit].goal;
    QueueEntry entry;
    while (fleet->work < fleet->budget && queue_pop(fleet->job, &sipp->queue, &entry)) {
        const Arrival *arrival = &sipp->arrivals.items[entry.item];
        if (arrival->dominated) continue;
        if (arrival->tick == fleet->horizon || unit_has_left(fleet, sipp->unit, arrival->vertex) ||
            (arrival->vertex == goal && arrival->interval == timeline_of(fleet, goal)->count))
            return entry.item;
        sipp->work = EXPANSION_WORK / 2;
        expand_arrival(sipp, entry.item);
        if (!fleet_spend(fleet, sipp->work)) break;
    }
    return 0;
}

bool sipp_search(Sipp *sipp, uint32_t unit, double bound, double greed, Track *track) {
    Fleet *fleet = sipp->fleet;
    const Unit *own = &fleet->units[unit];
    queue_reset(&sipp->queue, 0);
    sipp->arrivals.count = 0;
    if (!VEC_PUSH(fleet->job, &sipp->arrivals, (Arrival){0})) return false;
    const Timeline *goal = timeline_of(fleet, own->goal);
    sipp->unit = unit;
    sipp->bound = bound;
    sipp->greed = greed;
    sipp->goal_free_from = own->leaves ? 0 : interval_begin(goal, goal->count);
    if (sipp->goal_free_from > fleet->horizon) sipp->goal_free_from = fleet->horizon;
    offer_arrival(sipp, (Arrival){.vertex = own->start}, own->ideal);
    uint32_t last = run_sipp(sipp);
    VEC_EACH (arrival, &sipp->arrivals)
        fleet->roadmap.arrivals.items[arrival->vertex] = 0;
    return last && job_ok(fleet->job) && read_track(sipp, last, track);
}

void sipp_free(Sipp *sipp) {
    mem_free(sipp->arrivals.items);
    queue_free(&sipp->queue);
}
