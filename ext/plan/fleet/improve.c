/* Makes a timetable cheaper by large neighbourhood search (Li, Chen, Harabor, Stuckey and Koenig,
 * "Anytime Multi-Agent Path Finding via Large Neighborhood Search", 2021): take a group of units
 * out, plan them again one by one, and keep the result if it is no worse. The first group is the
 * whole fleet, which is prioritized planning. Each later one is a late unit and some in its way. */
#include "plan/fleet/sipp.h"

/* An effort of 1 buys expansions in proportion to the rows of the first timetable. Once little
 * delay is left, it buys them in proportion to the ticks of delay instead. */
enum { EXPANSIONS_PER_ROW = 11, EXPANSIONS_PER_TICK_LATE = 50, MIN_EXPANSIONS = 4000 };

/* Where costs vary, there are many more ways to trade time against cost. So the search gets more
 * effort, and prioritized planning is greedier. */
#define EFFORT_AT_MANY_COSTS 1.3
#define GREED_AT_ONE_COST 0.1
#define GREED_AT_MANY_COSTS 0.3

/* LaCAM with the true prices may try this many times the moves that it needed without them. */
enum { PRICED_PATIENCE = 2 };

/* A group forms round the latest of some units that are DRAWN at random, by up to WALKS walks. The
 * search stops after PATIENCE fruitless groups for each unit, times the effort. */
enum { DRAWN = 4, WALKS = 8, LARGEST_GROUP = 4, PATIENCE = 8 };

typedef struct {
    uint32_t *units;
    uint32_t count, wanted;
} Group;

/* What the unit's track costs over its ideal. */
static double delay_of(const Unit *unit) {
    double delay = unit->track.cost - unit->ideal;
    return delay > unit->track.cost * TOLERANCE ? delay : 0;
}

static double group_delay(const Fleet *fleet, Group group) {
    double delay = 0;
    for (uint32_t n = 0; n < group.count; n++)
        delay += delay_of(&fleet->units[group.units[n]]);
    return delay;
}

static void swap_tracks(Unit *unit) {
    Track track = unit->track;
    unit->track = unit->spare;
    unit->spare = track;
}

static void measure_track(Fleet *fleet, uint32_t unit) {
    Track *track = &fleet->units[unit].track;
    track->cost = track->left = distance_left(fleet, unit, VEC_LAST(track));
    for (size_t tick = 1; tick < track->count; tick++)
        track->cost +=
            arc_between(&fleet->roadmap, track->items[tick - 1], track->items[tick])->price;
    fleet_spend(fleet, track->count);
}

/* Whether the group's tracks are as good as its spares. Within a horizon it can be cheaper for
 * units never to get past one another, so the way that is left must not grow either. */
static bool is_no_worse(const Fleet *fleet, Group group) {
    double cost = 0, left = 0, spare_cost = 0, spare_left = 0;
    for (uint32_t n = 0; n < group.count; n++) {
        const Unit *unit = &fleet->units[group.units[n]];
        cost += unit->track.cost;
        left += unit->track.left;
        spare_cost += unit->spare.cost;
        spare_left += unit->spare.left;
    }
    return cost <= spare_cost * (1 + TOLERANCE) && left <= spare_left;
}

/* Plans a group that has no reservations, in its order. Each unit then has its new track reserved,
 * or if those are worse its old one. Gives the fall in delay. */
static double replan_group(Sipp *sipp, Group group, double greed) {
    Fleet *fleet = sipp->fleet;
    double before = group_delay(fleet, group), slack = before;
    uint32_t done = 0;
    for (; done < group.count; done++) {
        Unit *unit = &fleet->units[group.units[done]];
        /* An equally good timetable is taken too, since it may lead to a better one. */
        double bound = unit->ideal + slack + (unit->ideal + before) * TOLERANCE;
        if (!sipp_search(sipp, group.units[done], bound, greed, &unit->spare)) break;
        swap_tracks(unit);
        reserve_track(fleet, group.units[done], true);
        measure_track(fleet, group.units[done]);
        slack -= delay_of(unit);
    }
    if (done == group.count && is_no_worse(fleet, group))
        return slack > before * TOLERANCE ? slack : 0;
    for (uint32_t n = 0; n < done; n++) {
        reserve_track(fleet, group.units[n], false);
        swap_tracks(&fleet->units[group.units[n]]);
    }
    for (uint32_t n = 0; n < group.count; n++)
        reserve_track(fleet, group.units[n], true);
    return 0;
}

static void group_add(Group *group, uint32_t unit) {
    if (unit == NO_UNIT || group->count >= group->wanted) return;
    for (uint32_t n = 0; n < group->count; n++) {
        if (group->units[n] == unit) return;
    }
    group->units[group->count++] = unit;
}

/* Leaves the unit's track at some tick, by random steps that could still make it cheaper, and
 * adds those that it runs into. */
static void group_add_by_walk(Fleet *fleet, Group *group, uint32_t unit) {
    const Track *track = &fleet->units[unit].track;
    uint32_t tick = rng_below(&fleet->rng, (uint32_t)track->count);
    Vertex vertex = track->items[tick];
    double slack = track->cost;
    for (uint32_t n = 0; n < tick; n++)
        slack -= arc_between(&fleet->roadmap, track->items[n], track->items[n + 1])->price;
    fleet_spend(fleet, tick / 2);
    for (; group->count < group->wanted && tick + 1 < track->count; tick++) {
        Arcs arcs = roadmap_arcs(&fleet->roadmap, vertex, OUT);
        const Arc *taken = NULL;
        for (uint32_t n = 0, seen = 0; n < arcs.count; n++) {
            const Arc *arc = &arcs.items[n];
            if (arc->price + distance_left(fleet, unit, arc->to) < slack &&
                rng_below(&fleet->rng, ++seen) == 0)
                taken = arc;
        }
        if (!fleet_spend(fleet, EXPANSION_WORK / 2 + arcs.count) || !taken) return;
        group_add(group, reserved_by(fleet, taken->to, tick + 1));
        group_add(group, reserved_by(fleet, taken->crossing, tick + 1));
        uint32_t oncoming = reserved_by(fleet, taken->to, tick);
        if (oncoming != NO_UNIT && track_at(&fleet->units[oncoming].track, tick + 1) == vertex)
            group_add(group, oncoming);
        slack -= taken->price;
        vertex = taken->to;
    }
}

/* Plans a late unit again with some that are in its way. Gives the fall in delay. */
static double improve_some(Sipp *sipp) {
    Fleet *fleet = sipp->fleet;
    Rng *rng = &fleet->rng;
    uint32_t units[LARGEST_GROUP] = {rng_below(rng, fleet->count)};
    for (int n = 1; n < DRAWN; n++) {
        uint32_t other = rng_below(rng, fleet->count);
        if (delay_of(&fleet->units[other]) > delay_of(&fleet->units[units[0]])) units[0] = other;
    }
    if (!fleet_spend(fleet, DRAWN) || delay_of(&fleet->units[units[0]]) == 0) return 0;
    Group group = {units, 1, .wanted = rng_below(rng, 2) ? LARGEST_GROUP : 2};
    for (int walk = 0; walk < WALKS && group.count < group.wanted; walk++)
        group_add_by_walk(fleet, &group, units[rng_below(rng, group.count)]);
    uint32_t fixed = rng_below(rng, 5) > 0; /* the late unit mostly goes first */
    for (uint32_t n = group.count; n > 1 + fixed; n--) {
        uint32_t other = fixed + rng_below(rng, n - fixed), unit = units[other];
        units[other] = units[n - 1];
        units[n - 1] = unit;
    }
    for (uint32_t n = 0; n < group.count; n++)
        reserve_track(fleet, units[n], false);
    double greed = rng_fraction(rng);
    return replan_group(sipp, group, greed * greed);
}

/* Where PIBT does not go round in circles, it makes a cheaper timetable with the true prices. The
 * random numbers begin again, so on a map of one cost this only repeats the first search. */
static void try_with_prices(Fleet *fleet, Group all) {
    fleet->rng = (Rng){0};
    for (uint32_t unit = 0; unit < fleet->count; unit++)
        swap_tracks(&fleet->units[unit]);
    bool found = lacam_search(fleet, PRICED_PATIENCE * fleet->moves + MIN_EXPANSIONS);
    for (uint32_t unit = 0; found && unit < fleet->count; unit++)
        measure_track(fleet, unit);
    if (found && is_no_worse(fleet, all)) return;
    for (uint32_t unit = 0; unit < fleet->count; unit++)
        swap_tracks(&fleet->units[unit]);
}

bool fleet_improve(Fleet *fleet, bool repriced, double effort, double most_expansions) {
    AUTO_FREE uint32_t *shortest_first = mem_alloc(fleet->job, fleet->count, sizeof(uint32_t));
    if (!shortest_first) return false;
    Group all = {shortest_first, .count = fleet->count};
    /* The first timetable ignores costs, so a budget set by its rows does not grow with their
     * range. */
    double rows = 0, ideal = 0;
    for (uint32_t unit = 0; unit < fleet->count; unit++) {
        shortest_first[unit] = fleet->by_distance[fleet->count - 1 - unit];
        measure_track(fleet, unit);
        rows += (double)fleet->units[unit].track.count;
        ideal += fleet->units[unit].ideal;
    }
    if (repriced) try_with_prices(fleet, all);
    double delay = group_delay(fleet, all), cost = ideal + delay;
    if (effort == 0 || delay == 0) return job_ok(fleet->job);
    bool costs_vary = fleet->roadmap.costs_vary;
    if (costs_vary) effort *= EFFORT_AT_MANY_COSTS;
    double budget = effort * EXPANSION_WORK *
                    min_double(MIN_EXPANSIONS + EXPANSIONS_PER_ROW * rows, most_expansions);

    /* In such a crowd that half of the cost is delay, prioritized planning seldom succeeds. */
    ON_EXIT(sipp_free) Sipp sipp = {.fleet = fleet};
    fleet->work = 0;
    fleet->budget = (uint64_t)(budget * (delay < ideal ? 0.75 : 0.03));
    delay -= replan_group(&sipp, all, costs_vary ? GREED_AT_MANY_COSTS : GREED_AT_ONE_COST);

    double ticks_late = rows * delay / cost, patience = effort * PATIENCE * fleet->count;
    double worth =
        effort * EXPANSION_WORK * (MIN_EXPANSIONS + EXPANSIONS_PER_TICK_LATE * ticks_late);
    fleet->budget = (uint64_t)min_double(budget, (double)fleet->work + worth);
    for (double fruitless = 0;
         delay > 0 && fruitless < patience && fleet->work < fleet->budget && job_ok(fleet->job);) {
        double gain = improve_some(&sipp);
        fruitless = gain > 0 ? 0 : fruitless + 1;
        delay -= gain;
    }
    return job_ok(fleet->job);
}
