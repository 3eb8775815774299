/* Safe interval path planning (Phillips and Likhachev, 2011): A* over the free intervals in each
 * vertex's timeline. Waits have prices here, so an earlier arrival dominates a later one only if it
 * is no costlier after waiting for it. */
#include "plan/fleet/sipp.h"

#include <string.h>

/* Where costs vary, there are many more ways to trade time against cost. */
#define GREED_AT_ONE_COST 0.1
#define GREED_AT_MANY_COSTS 0.3

static inline uint32_t later_tick(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

/* False if another arrival at the vertex dominates this one. Those that it dominates are marked,
 * and taken off the vertex's list. */
static inline bool prune_dominated(Sipp *sipp, const Arrival *arrival, double wait) {
    for (uint32_t *link = &sipp->latest.items[arrival->vertex]; *link; sipp->work++) {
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

static inline void offer_arrival(Sipp *sipp, Arrival arrival, double left) {
    Fleet *fleet = sipp->fleet;
    double total = arrival.cost + left;
    if (arrival.tick < sipp->goal_free_from) {
        double idling = (sipp->goal_free_from - arrival.tick) * fleet->roadmap.least_price;
        if (idling > left) total = arrival.cost + idling;
    }
    if (total >= sipp->bound) return;
    if (sipp->latest.items[arrival.vertex]) {
        Arcs arcs = arcs_leaving(&fleet->roadmap, arrival.vertex);
        if (!arcs.count || !prune_dominated(sipp, &arrival, arcs.items[0].price)) return;
    }
    uint32_t number = (uint32_t)sipp->arrivals.count;
    arrival.next_at_vertex = sipp->latest.items[arrival.vertex];
    if (!VEC_PUSH(fleet->job, &sipp->arrivals, arrival)) return;
    sipp->latest.items[arrival.vertex] = number;
    /* Ties go to the arrival nearest the goal, and then at random. */
    double tie = left * (1 + TOLERANCE * rng_fraction(&fleet->rng));
    queue_push(fleet->job, &sipp->queue, total + sipp->greed * left, tie, number);
}

/* Offers the earliest arrival in each interval at the end of `arc` that the unit can wait for. */
static inline void follow_arc(Sipp *sipp, uint32_t number, const Arc *arc, double wait) {
    Fleet *fleet = sipp->fleet;
    const Arrival from = sipp->arrivals.items[number];
    double left = distance_left(fleet, sipp->unit, arc->to);
    if (from.cost + arc->price + left >= sipp->bound) return;
    const Timeline *here = &sipp->reservations->items[from.vertex],
                   *there = &sipp->reservations->items[arc->to];
    uint32_t evicted = interval_end(here, from.interval);
    uint32_t latest = evicted < fleet->horizon ? evicted : fleet->horizon;
    for (uint32_t interval = timeline_seek(there, from.tick + 1); interval <= there->count;
         interval++) {
        uint32_t begin = interval_begin(there, interval), end = interval_end(there, interval);
        uint32_t tick = later_tick(begin, from.tick + 1), earliest = tick;
        while (arc->crossing && tick < end &&
               reserved_by(sipp->reservations, arc->crossing, tick) != NO_UNIT)
            tick++;
        sipp->work += 1 + tick - earliest;
        double cost = from.cost + (tick - from.tick - 1) * wait + arc->price;
        if (tick > latest || tick == FOREVER || cost + left >= sipp->bound) return;
        bool swaps = tick == evicted && tick == begin &&
                     there->items[interval - 1].unit == here->items[from.interval].unit;
        if (tick < end && !swaps)
            offer_arrival(sipp, (Arrival){cost, arc->to, interval, tick, .parent = number}, left);
    }
}

static void expand_arrival(Sipp *sipp, uint32_t number) {
    Fleet *fleet = sipp->fleet;
    Arrival from = sipp->arrivals.items[number];
    Arcs arcs = arcs_leaving(&fleet->roadmap, from.vertex);
    if (!arcs.count || !ROADMAP_COVER(&fleet->roadmap, sipp->reservations) ||
        !ROADMAP_COVER(&fleet->roadmap, &sipp->latest))
        return;
    double wait = arcs.items[0].price;
    if (fleet->horizon != NO_HORIZON &&
        from.interval == sipp->reservations->items[from.vertex].count) {
        /* It may wait here until the horizon. No interval has this number, so nothing dominates
         * that. */
        double cost = from.cost + (fleet->horizon - from.tick) * wait;
        offer_arrival(
            sipp, (Arrival){cost, from.vertex, from.interval + 1, fleet->horizon, .parent = number},
            distance_left(fleet, sipp->unit, from.vertex));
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
    while (fleet_has_budget(fleet) && queue_pop(fleet->job, &sipp->queue, &entry)) {
        uint32_t number = entry.item;
        const Arrival *arrival = &sipp->arrivals.items[number];
        if (arrival->dominated) continue;
        if (arrival->tick == fleet->horizon || unit_has_left(fleet, sipp->unit, arrival->vertex) ||
            (arrival->vertex == goal && arrival->interval == sipp->reservations->items[goal].count))
            return number;
        sipp->work = EXPANSION_WORK / 2;
        expand_arrival(sipp, number);
        if (!fleet_spend(fleet, sipp->work)) break;
    }
    return 0;
}

bool sipp_search(Sipp *sipp, uint32_t unit, double bound, double greed, Track *track) {
    Fleet *fleet = sipp->fleet;
    const Unit *own = &fleet->units[unit];
    queue_reset(&sipp->queue, 0);
    sipp->arrivals.count = 0;
    if (!ROADMAP_COVER(&fleet->roadmap, sipp->reservations) ||
        !ROADMAP_COVER(&fleet->roadmap, &sipp->latest) ||
        !VEC_PUSH(fleet->job, &sipp->arrivals, (Arrival){0}))
        return false;
    const Timeline *goal = &sipp->reservations->items[own->goal];
    sipp->unit = unit;
    sipp->bound = bound;
    sipp->greed = greed;
    sipp->goal_free_from = own->leaves ? 0 : interval_begin(goal, (uint32_t)goal->count);
    if (sipp->goal_free_from > fleet->horizon) sipp->goal_free_from = fleet->horizon;
    offer_arrival(sipp, (Arrival){.vertex = own->start}, own->ideal);
    uint32_t last = run_sipp(sipp);
    for (size_t n = 1; n < sipp->arrivals.count; n++)
        sipp->latest.items[sipp->arrivals.items[n].vertex] = 0;
    return last && read_track(sipp, last, track);
}

uint32_t plan_in_turn(Fleet *fleet, const uint32_t *order, double slack) {
    Reservations reservations = {0};
    Sipp sipp = {.fleet = fleet, .reservations = &reservations};
    double greed = fleet->roadmap.costs_vary ? GREED_AT_MANY_COSTS : GREED_AT_ONE_COST;
    uint32_t done = 0;
    for (; done < fleet->count; done++) {
        Unit *unit = &fleet->units[order[done]];
        if (!sipp_search(&sipp, order[done], unit->ideal + slack, greed, &unit->track) ||
            !reservations_add(fleet, &reservations, order[done]))
            break;
        slack -= track_cost(fleet, order[done], &unit->track) - unit->ideal;
    }
    sipp_free(&sipp);
    reservations_free(&reservations);
    return done;
}

void sipp_free(Sipp *sipp) {
    mem_free(sipp->arrivals.items);
    mem_free(sipp->latest.items);
    queue_free(&sipp->queue);
}
