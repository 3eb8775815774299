/* LaCAM (Okumura, "LaCAM: Search-Based Algorithm for Quick Multi-Agent Pathfinding", 2023): a
 * depth-first search over configurations of the whole fleet, in which PIBT makes one successor at a
 * time. Each return to a configuration forces other moves on its first units, until all have been
 * tried, so the search is complete. We count through those moves, and keep no tree of them. */
#include "plan/fleet/fleet.h"

/* Once in so many times that it meets a known configuration, it goes on from the first instead. */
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
    Pibt pibt; /* its `from` is the configuration in hand, and its `to` the successor */
    Keys seen; /* each configuration's vertices */
    VEC(Configuration) configurations;
    VEC(uint32_t) orders; /* for each configuration, its units by priority */
    VEC(uint32_t) open;
    uint32_t fewest_away; /* the fewest units that a configuration has had off their goals */
    uint64_t stalled;     /* the tries since that last fell */
    /* Within a horizon: the configuration with the least sum of distances to the goals, that sum,
     * and the moves that had been tried when it was found. */
    uint32_t nearest;
    double least_to_go, moves_to_nearest;
} Lacam;

/* Whoever has been away from its goal the longest comes first, and then who started farthest. */
static void order_units(Lacam *lacam, const uint32_t *before, uint32_t *order) {
    const Fleet *fleet = lacam->fleet;
    uint32_t count = 0;
    for (uint32_t n = 0; n < fleet->count; n++) {
        if (lacam->pibt.to[before[n]] != fleet->units[before[n]].goal) order[count++] = before[n];
    }
    if (count < lacam->fewest_away) {
        lacam->fewest_away = count;
        lacam->stalled = 0;
    }
    for (uint32_t n = 0; n < fleet->count; n++) {
        uint32_t unit = fleet->by_distance[n];
        if (lacam->pibt.to[unit] == fleet->units[unit].goal) order[count++] = unit;
    }
}

static void note_if_nearest(Lacam *lacam, uint32_t number) {
    Fleet *fleet = lacam->fleet;
    double to_go = 0;
    for (uint32_t unit = 0; unit < fleet->count; unit++)
        to_go += cost_to_go(fleet, unit, lacam->pibt.to[unit]);
    if (to_go >= lacam->least_to_go) return;
    lacam->nearest = number;
    lacam->least_to_go = to_go;
    lacam->moves_to_nearest = fleet->moves;
}

/* Puts the configuration `to` on top of the stack. */
static bool push_configuration(Lacam *lacam, uint32_t parent) {
    Fleet *fleet = lacam->fleet;
    Job *job = fleet->job;
    size_t count = fleet->count;
    uint32_t number = keys_add(job, &lacam->seen, (Key){lacam->pibt.to, count * sizeof(Vertex), 0});
    if (number == KEY_NONE) return false;
    if (number < lacam->configurations.count)
        return VEC_PUSH(job, &lacam->open, rng_below(&fleet->rng, RESTART_ODDS) ? number : 0);
    if (fleet->horizon != FOREVER) note_if_nearest(lacam, number);
    if (!VEC_RESERVE(job, &lacam->orders, count)) return false;
    uint32_t *orders = lacam->orders.items;
    order_units(lacam, number ? orders + parent * count : fleet->by_distance,
                orders + number * count);
    lacam->orders.count += count;
    uint32_t tick = number ? lacam->configurations.items[parent].tick + 1 : 0;
    return VEC_PUSH(job, &lacam->configurations, (Configuration){parent, tick, 0, 0}) &&
           VEC_PUSH(job, &lacam->open, number);
}

/* Gives PIBT the configuration's next combination of forced moves. */
static bool force_moves(Lacam *lacam, uint32_t number, const uint32_t *order) {
    Fleet *fleet = lacam->fleet;
    Configuration *configuration = &lacam->configurations.items[number];
    uint64_t digits = configuration->combination++;
    bool last = true;
    lacam->pibt.forced.count = 0;
    for (uint32_t n = 0; n < configuration->forced; n++) {
        Vertex from = lacam->pibt.from[order[n]];
        Arcs arcs = roadmap_arcs(&fleet->roadmap, from, OUT);
        if (!arcs.count) return false;
        uint64_t moves = unit_has_left(fleet, order[n], from) ? 1 : arcs.count;
        uint64_t digit = digits % moves, shuffle = hash_mix(number, n) >> 32;
        digits /= moves;
        last = last && digit + 1 == moves;
        if (!VEC_PUSH(fleet->job, &lacam->pibt.forced, &arcs.items[(digit + shuffle) % moves]))
            return false;
    }
    if (last) {
        configuration->forced++;
        configuration->combination = 0;
    }
    return true;
}

/* Makes a configuration the one in hand. */
static void recall(const Lacam *lacam, uint32_t number) {
    Key key = keys_get(&lacam->seen, number);
    memcpy(lacam->pibt.from, key.bytes, key.size);
}

/* Gives the units their tracks up to a configuration, from the last tick back. A track ends on the
 * tick after the unit was last away from its goal. One that has not arrived waits until the
 * horizon. */
static bool read_tracks(const Lacam *lacam, uint32_t last) {
    Fleet *fleet = lacam->fleet;
    const Configuration *configurations = lacam->configurations.items;
    for (uint32_t unit = 0; unit < fleet->count; unit++)
        fleet->units[unit].track.count = 0;
    for (uint32_t at = last; fleet_spend(fleet, fleet->count); at = configurations[at].parent) {
        uint32_t tick = configurations[at].tick;
        recall(lacam, at);
        for (uint32_t unit = 0; unit < fleet->count; unit++) {
            Track *track = &fleet->units[unit].track;
            Vertex vertex = lacam->pibt.from[unit], goal = fleet->units[unit].goal;
            if (track->count == 0) {
                if (vertex == goal && tick > 0) continue;
                bool arrives = vertex == goal || at != last;
                size_t count = arrives ? tick + 1 + (vertex != goal) : (size_t)fleet->horizon + 1;
                /* Its waits need a price, but the search may never have gone on from here. */
                if (!arrives) roadmap_arcs(&fleet->roadmap, vertex, OUT);
                if (!VEC_RESERVE(fleet->job, track, count) || !fleet_spend(fleet, count - tick))
                    return false;
                for (track->count = tick; track->count < count;)
                    track->items[track->count++] = arrives ? goal : vertex;
            }
            track->items[tick] = vertex;
        }
        if (tick == 0) return true;
    }
    return false;
}

/* The last few units can block each other in a dead end for longer than forced moves take to help.
 * So while no more arrive, every second spell of tries has bursts of random steps. */
static bool needs_random_steps(uint64_t stalled) {
    enum { SPELL = 2048, BURST = 32 };
    return stalled / SPELL % 2 == 1 && stalled / BURST % 2 == 0;
}

static bool is_out_of_patience(const Lacam *lacam) {
    const Fleet *fleet = lacam->fleet;
    return fleet->horizon != FOREVER &&
           (fleet->moves > (double)TRIES_PER_TICK * fleet->horizon * fleet->count ||
            fleet->moves - lacam->moves_to_nearest > lacam_default_limit(fleet));
}

static bool run_lacam(Lacam *lacam, double limit) {
    Fleet *fleet = lacam->fleet;
    for (uint32_t unit = 0; unit < fleet->count; unit++)
        lacam->pibt.to[unit] = fleet->units[unit].start;
    push_configuration(lacam, 0);
    while (lacam->open.count > 0 && !is_out_of_patience(lacam) &&
           fleet_spend(fleet, EXPANSION_WORK + 2 * (uint64_t)fleet->count)) {
        uint32_t number = VEC_LAST(&lacam->open);
        const Configuration *configurations = lacam->configurations.items;
        if (configurations[number].forced > fleet->count) {
            lacam->open.count--;
            continue;
        }
        if (lacam->fewest_away == 0) return read_tracks(lacam, number);
        if (configurations[number].tick == fleet->horizon) {
            bool idle = configurations[lacam->nearest].tick + IDLE_TICKS < fleet->horizon;
            return read_tracks(lacam, idle ? lacam->nearest : number);
        }
        fleet->moves += fleet->count;
        /* A limit that could pay for the whole horizon still gives a timetable. */
        if (fleet->moves > limit && limit < (double)fleet->horizon * fleet->count) return false;
        if (fleet->moves > limit) break;
        recall(lacam, number);
        lacam->pibt.erratic = fleet->erratic || needs_random_steps(++lacam->stalled);
        const uint32_t *order = lacam->orders.items + (size_t)number * fleet->count;
        if (force_moves(lacam, number, order) && pibt_step(&lacam->pibt, order))
            push_configuration(lacam, number);
    }
    return job_ok(fleet->job) && fleet->horizon != FOREVER && read_tracks(lacam, lacam->nearest);
}

bool lacam_search(Fleet *fleet, double limit) {
    AUTO_FREE Vertex *vertices = mem_zeroed(fleet->job, fleet->count, 3 * sizeof(Vertex));
    if (!vertices) return false;
    Lacam lacam = {fleet, .fewest_away = UINT32_MAX, .least_to_go = INFINITY};
    lacam.pibt = (Pibt){fleet, .from = vertices, .to = vertices + fleet->count,
                        .crossed = vertices + 2 * (size_t)fleet->count};
    fleet->moves = 0;
    bool found = run_lacam(&lacam, limit);
    mem_free(lacam.pibt.forced.items);
    mem_free(lacam.pibt.choosers.items);
    keys_free(&lacam.seen);
    mem_free(lacam.configurations.items);
    mem_free(lacam.orders.items);
    mem_free(lacam.open.items);
    return found;
}
