/* LaCAM (Okumura, "LaCAM: Search-Based Algorithm for Quick Multi-Agent Pathfinding", 2023): a
 * depth-first search over configurations of the whole fleet, in which PIBT makes one successor at a
 * time. Each return to a configuration forces other moves on its first units, until all have been
 * tried, so the search is complete. We count through those moves, and keep no tree of them. */
#include "plan/fleet/pibt.h"

#include <string.h>

enum { RESTART_ODDS = 1000 };

/* Within a horizon, the search makes at most TRIES_PER_TICK tries for each tick. If the units come
 * no nearer their goals in its last IDLE_TICKS, they wait where they were nearest. */
enum { TRIES_PER_TICK = 8, IDLE_TICKS = 4096 };

typedef struct {
    uint32_t parent, tick;
    uint32_t forced;      /* how many units the next try forces; past the fleet when all is tried */
    uint64_t combination; /* and which moves, as digits */
} Configuration;

typedef struct {
    Fleet *fleet;
    Pibt pibt;
    Keys seen; /* each configuration's vertices */
    VEC(Configuration) configurations;
    VEC(uint32_t) orders; /* for each configuration, its units by priority */
    VEC(uint32_t) open;
    Vertex *from, *to;
    uint32_t fewest_away; /* the fewest units that a configuration has had off their goals */
    uint64_t stalled;     /* the tries since that last fell */
    /* Within a horizon: the configuration with the least sum of distances to the goals, that sum,
     * and the moves that had been tried when it was found. */
    uint32_t nearest;
    double least_left, moves_to_nearest;
} Lacam;

/* Whoever has been away from its goal the longest comes first, and then who started farthest. */
static void order_units(Lacam *lacam, const uint32_t *before, uint32_t *order) {
    const Fleet *fleet = lacam->fleet;
    uint32_t count = 0;
    for (uint32_t n = 0; n < fleet->count; n++) {
        if (lacam->to[before[n]] != fleet->units[before[n]].goal) order[count++] = before[n];
    }
    if (count < lacam->fewest_away) {
        lacam->fewest_away = count;
        lacam->stalled = 0;
    }
    for (uint32_t n = 0; n < fleet->count; n++) {
        uint32_t unit = fleet->by_distance[n];
        if (lacam->to[unit] == fleet->units[unit].goal) order[count++] = unit;
    }
}

static void note_if_nearest(Lacam *lacam, uint32_t number) {
    Fleet *fleet = lacam->fleet;
    double left = 0;
    for (uint32_t unit = 0; unit < fleet->count; unit++)
        left += distance_left(fleet, unit, lacam->to[unit]);
    if (left >= lacam->least_left) return;
    lacam->nearest = number;
    lacam->least_left = left;
    lacam->moves_to_nearest = fleet->moves;
}

/* Puts the configuration `to` on top of the stack. */
static bool push_configuration(Lacam *lacam, uint32_t parent) {
    Fleet *fleet = lacam->fleet;
    Job *job = fleet->job;
    size_t count = fleet->count;
    uint32_t tick = lacam->configurations.count ? lacam->configurations.items[parent].tick + 1 : 0;
    uint32_t number = keys_add(job, &lacam->seen, (Key){lacam->to, count * sizeof(Vertex), 0});
    if (number == KEY_NONE) return false;
    if (number < lacam->configurations.count)
        return VEC_PUSH(job, &lacam->open, rng_below(&fleet->rng, RESTART_ODDS) ? number : 0);
    if (fleet->horizon != NO_HORIZON) note_if_nearest(lacam, number);
    if (!VEC_RESERVE(job, &lacam->orders, count)) return false;
    uint32_t *orders = lacam->orders.items;
    order_units(lacam, number ? orders + parent * count : fleet->by_distance,
                orders + number * count);
    lacam->orders.count += count;
    return VEC_PUSH(job, &lacam->configurations, (Configuration){parent, tick, 0, 0}) &&
           VEC_PUSH(job, &lacam->open, number);
}

/* Tries the configuration's next combination of forced moves. True if `to` is then a successor. */
static bool try_successor(Lacam *lacam, uint32_t number) {
    Fleet *fleet = lacam->fleet;
    Configuration *configuration = &lacam->configurations.items[number];
    const uint32_t *order = lacam->orders.items + (size_t)number * fleet->count;
    if (!pibt_begin(&lacam->pibt, lacam->from, lacam->to)) return false;
    uint64_t digits = configuration->combination++;
    bool possible = true, last = true;
    for (uint32_t n = 0; n < configuration->forced && job_ok(fleet->job); n++) {
        if (unit_has_left(fleet, order[n], lacam->from[order[n]])) continue;
        Arcs arcs = arcs_leaving(&fleet->roadmap, lacam->from[order[n]]);
        if (!arcs.count) break;
        uint64_t digit = digits % arcs.count, shuffle = hash_mix(number, n) >> 32;
        digits /= arcs.count;
        last = last && digit + 1 == arcs.count;
        possible = possible &&
                   pibt_force(&lacam->pibt, order[n], &arcs.items[(digit + shuffle) % arcs.count]);
    }
    if (last) {
        configuration->forced++;
        configuration->combination = 0;
    }
    possible = possible && job_ok(fleet->job) && pibt_complete(&lacam->pibt, order);
    pibt_end(&lacam->pibt);
    return possible;
}

static void recall_vertices(const Lacam *lacam, uint32_t number) {
    Key key = keys_get(&lacam->seen, number);
    memcpy(lacam->from, key.bytes, key.size);
}

static bool all_arrived(const Fleet *fleet, const Vertex *vertices) {
    uint32_t unit = 0;
    while (unit < fleet->count && vertices[unit] == fleet->units[unit].goal)
        unit++;
    return unit == fleet->count;
}

/* Gives the units their tracks up to this configuration. Those that have not arrived wait there
 * until the horizon. */
static LacamEnd read_tracks(const Lacam *lacam, uint32_t number) {
    Fleet *fleet = lacam->fleet;
    uint32_t last = number;
    for (uint32_t unit = 0; unit < fleet->count; unit++)
        fleet->units[unit].track.count = 0;
    for (; fleet_spend(fleet, fleet->count); number = lacam->configurations.items[number].parent) {
        uint32_t tick = lacam->configurations.items[number].tick;
        recall_vertices(lacam, number);
        for (uint32_t unit = 0; unit < fleet->count; unit++) {
            Track *track = &fleet->units[unit].track;
            Vertex vertex = lacam->from[unit], goal = fleet->units[unit].goal;
            if (!track->count) {
                if (vertex == goal && tick > 0) continue;
                /* A track ends on the tick after the unit was last away from its goal. */
                bool arrives = vertex == goal || number != last;
                size_t count = arrives ? tick + 1 + (vertex != goal) : (size_t)fleet->horizon + 1;
                if (!VEC_RESERVE(fleet->job, track, count) || !fleet_spend(fleet, count - tick))
                    return LACAM_GAVE_UP;
                for (track->count = tick; track->count < count;)
                    track->items[track->count++] = arrives ? goal : vertex;
            }
            track->items[tick] = vertex;
        }
        if (tick == 0) return LACAM_FOUND;
    }
    return LACAM_GAVE_UP;
}

/* The last few units can block each other in a dead end for longer than forced moves take to help.
 * So while no more arrive, every second spell of tries has bursts of random steps. */
static bool is_shaken(uint64_t stalled) {
    enum { SPELL = 2048, BURST = 32 };
    return stalled / SPELL % 2 == 1 && stalled / BURST % 2 == 0;
}

static bool is_out_of_patience(const Lacam *lacam) {
    const Fleet *fleet = lacam->fleet;
    return fleet->horizon != NO_HORIZON &&
           (fleet->moves > (double)TRIES_PER_TICK * fleet->horizon * fleet->count ||
            fleet->moves - lacam->moves_to_nearest > lacam_default_limit(fleet));
}

static LacamEnd run_lacam(Lacam *lacam, double limit) {
    Fleet *fleet = lacam->fleet;
    while (lacam->open.count > 0 && !is_out_of_patience(lacam)) {
        if (!fleet_spend(fleet, EXPANSION_WORK + 2 * (uint64_t)fleet->count)) return LACAM_GAVE_UP;
        uint32_t number = lacam->open.items[lacam->open.count - 1];
        const Configuration *configuration = &lacam->configurations.items[number];
        if (configuration->forced > fleet->count) {
            lacam->open.count--;
            continue;
        }
        recall_vertices(lacam, number);
        if (all_arrived(fleet, lacam->from)) return read_tracks(lacam, number);
        if (configuration->tick == fleet->horizon) {
            if (lacam->configurations.items[lacam->nearest].tick + IDLE_TICKS < fleet->horizon)
                break;
            return read_tracks(lacam, number);
        }
        fleet->moves += fleet->count;
        if (fleet->moves > limit) {
            if (fleet->horizon == NO_HORIZON || limit < (double)fleet->horizon * fleet->count)
                return LACAM_GAVE_UP;
            break;
        }
        lacam->pibt.erratic = fleet->erratic || is_shaken(++lacam->stalled);
        if (try_successor(lacam, number)) push_configuration(lacam, number);
    }
    if (!job_ok(fleet->job)) return LACAM_GAVE_UP;
    return fleet->horizon == NO_HORIZON ? LACAM_IMPOSSIBLE : read_tracks(lacam, lacam->nearest);
}

LacamEnd lacam_search(Fleet *fleet, double limit) {
    Lacam lacam = {.fleet = fleet,
                   .pibt = {.fleet = fleet},
                   .from = mem_alloc(fleet->job, fleet->count, sizeof(Vertex)),
                   .to = mem_alloc(fleet->job, fleet->count, sizeof(Vertex)),
                   .fewest_away = UINT32_MAX,
                   .least_left = INFINITY};
    LacamEnd end = LACAM_GAVE_UP;
    fleet->moves = 0;
    if (job_ok(fleet->job)) {
        for (uint32_t unit = 0; unit < fleet->count; unit++)
            lacam.to[unit] = fleet->units[unit].start;
        if (push_configuration(&lacam, 0)) end = run_lacam(&lacam, limit);
    }
    pibt_free(&lacam.pibt);
    keys_free(&lacam.seen);
    mem_free(lacam.configurations.items);
    mem_free(lacam.orders.items);
    mem_free(lacam.open.items);
    mem_free(lacam.from);
    mem_free(lacam.to);
    return end;
}
