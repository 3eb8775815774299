/* Makes a timetable cheaper by large neighbourhood search (Li, Chen, Harabor, Stuckey and Koenig,
 * "Anytime Multi-Agent Path Finding via Large Neighborhood Search", 2021): take a group of units
 * out, plan them again one by one, and keep the result if it is no worse. The first group is the
 * whole fleet, which is prioritized planning. Each later one is a late unit and some in its way. */
#include "plan/fleet/fleet.h"

/* An effort of 1 buys expansions in proportion to the rows of the first timetable. Once little
 * delay is left, it buys them in proportion to the ticks of delay instead. */
enum { EXPANSIONS_PER_ROW = 11, EXPANSIONS_PER_TICK_LATE = 50, MIN_EXPANSIONS = 4000 };

/* A game pays for a large fleet's horizon on each frame, so improving it should take no longer than
 * it takes to list the units' paths. */
#define EXPANSIONS_PER_PATH_STEP 0.6

/* Where costs vary, there are many more ways to trade time against cost. So the search gets more
 * effort, and prioritized planning is greedier. */
#define EFFORT_AT_MANY_COSTS 1.3
#define GREED_AT_ONE_COST 0.1
#define GREED_AT_MANY_COSTS 0.3

/* LaCAM with the true prices may try this many times the moves that it needed without them. */
enum { PRICED_PATIENCE = 2 };

/* A group forms round the most delayed of DRAWN random units, by up to WALKS random walks. */
enum { DRAWN = 4, WALKS = 8, LARGEST_GROUP = 4 };

/* A run of LNS ends after this many fruitless groups for each unit, times the effort. A small fleet
 * within a horizon gives up its first run early: without restarts, units that ask again on each
 * tick are far likelier to go back and forth. */
#define FIRST_PATIENCE 11
#define FIRST_PATIENCE_IF_FORESEEN 1.4
#define RESTART_PATIENCE 0.35

typedef struct {
    uint32_t *units;
    uint32_t count, wanted;
} Group;

/* What the unit's track costs over its ideal. */
static double delay_of(const Unit *unit) {
    double delay = unit->track.cost - unit->ideal;
    return delay > unit->track.cost * TOLERANCE ? delay : 0;
}

/* Sums over the tracks of a group. */
typedef struct {
    double delay, to_go;
} Score;

static Score score_of(const Fleet *fleet, Group group) {
    Score score = {0, 0};
    for (uint32_t n = 0; n < group.count; n++) {
        score.delay += delay_of(&fleet->units[group.units[n]]);
        score.to_go += fleet->units[group.units[n]].track.to_go;
    }
    return score;
}

/* Within a horizon it can be cheaper for units never to get past one another, so the way that is
 * left must not grow either. An equal timetable is taken, since it may lead to a better one. */
static bool is_no_worse(Score score, Score before) {
    return score.delay <= before.delay * (1 + TOLERANCE) && score.to_go <= before.to_go;
}

static void swap_tracks(Track *a, Track *b) {
    Track track = *a;
    *a = *b;
    *b = track;
}

static void measure_track(Fleet *fleet, uint32_t unit) {
    Track *track = &fleet->units[unit].track;
    track->cost = track->to_go = cost_to_go(fleet, unit, VEC_LAST(track));
    for (size_t tick = 1; tick < track->count; tick++)
        track->cost +=
            arc_between(&fleet->roadmap, track->items[tick - 1], track->items[tick])->price;
    fleet_spend(fleet, track->count);
}

/* Plans a group that has no reservations, in its order. Each unit then has its new track reserved,
 * or if those are worse its old one. Gives the fall in delay. */
static double replan_group(Sipp *sipp, Group group, double greed) {
    Fleet *fleet = sipp->fleet;
    Score before = score_of(fleet, group);
    double slack = before.delay;
    uint32_t done = 0;
    for (; done < group.count; done++) {
        Unit *unit = &fleet->units[group.units[done]];
        double bound = unit->ideal + slack + (unit->ideal + before.delay) * TOLERANCE;
        if (!sipp_search(sipp, group.units[done], bound, greed, &unit->spare)) break;
        swap_tracks(&unit->track, &unit->spare);
        reserve_track(fleet, group.units[done], true);
        measure_track(fleet, group.units[done]);
        slack -= delay_of(unit);
    }
    if (done == group.count && is_no_worse(score_of(fleet, group), before))
        return slack > before.delay * TOLERANCE ? slack : 0;
    for (uint32_t n = 0; n < done; n++) {
        Unit *unit = &fleet->units[group.units[n]];
        reserve_track(fleet, group.units[n], false);
        swap_tracks(&unit->track, &unit->spare);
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
            if (arc->price + cost_to_go(fleet, unit, arc->to) < slack &&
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

static void shuffle_units(Rng *rng, uint32_t *units, uint32_t count) {
    for (; count > 1; count--) {
        uint32_t other = rng_below(rng, count), unit = units[other];
        units[other] = units[count - 1];
        units[count - 1] = unit;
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
    shuffle_units(rng, units + fixed, group.count - fixed);
    for (uint32_t n = 0; n < group.count; n++)
        reserve_track(fleet, units[n], false);
    double greed = rng_fraction(rng);
    return replan_group(sipp, group, greed * greed);
}

/* Improves a timetable whose tracks are reserved, until the budget is spent or it stops gaining. */
static void run_lns(Sipp *sipp, Group all, double patience) {
    const Fleet *fleet = sipp->fleet;
    double delay = score_of(fleet, all).delay, fruitless = 0;
    while (delay > 0 && fruitless < patience * all.count && fleet->work < fleet->budget &&
           job_ok(fleet->job)) {
        double gain = improve_some(sipp);
        fruitless = gain > 0 ? 0 : fruitless + 1;
        delay -= gain;
    }
}

static void swap_with_best(Fleet *fleet) {
    for (uint32_t unit = 0; unit < fleet->count; unit++)
        swap_tracks(&fleet->units[unit].track, &fleet->units[unit].best);
}

static void keep_if_best(Fleet *fleet, Group all, Score *best) {
    Score score = score_of(fleet, all);
    if (!is_no_worse(score, *best)) return;
    *best = score;
    swap_with_best(fleet);
}

/* Runs LaCAM again, and measures the tracks if it finds some. */
static bool search_anew(Fleet *fleet, double limit) {
    bool found = lacam_search(fleet, limit);
    for (uint32_t unit = 0; found && unit < fleet->count; unit++)
        measure_track(fleet, unit);
    return found;
}

bool fleet_improve(Fleet *fleet, bool repriced, double effort) {
    AUTO_FREE uint32_t *shortest_first = mem_alloc(fleet->job, fleet->count, sizeof(uint32_t));
    if (!shortest_first) return false;
    Group all = {shortest_first, .count = fleet->count};
    /* A restart should take about the work of the first search, which ignores costs. */
    uint64_t first_work = fleet->work;
    double rows = 0, ideal = 0;
    for (uint32_t unit = 0; unit < fleet->count; unit++) {
        shortest_first[unit] = fleet->by_distance[fleet->count - 1 - unit];
        measure_track(fleet, unit);
        rows += (double)fleet->units[unit].track.count;
        ideal += fleet->units[unit].ideal;
    }
    Score best = score_of(fleet, all);
    swap_with_best(fleet);
    /* Unless PIBT goes round in circles, it makes a cheaper timetable with the true prices. The
     * random numbers begin again, so on a map of one cost this only repeats the first search. */
    if (repriced) fleet->rng = (Rng){0};
    if (repriced && search_anew(fleet, PRICED_PATIENCE * fleet->moves + MIN_EXPANSIONS))
        keep_if_best(fleet, all, &best);
    if (effort == 0 || best.delay == 0 || !roadmap_add_timelines(&fleet->roadmap))
        return job_ok(fleet->job);
    bool costs_vary = fleet->roadmap.costs_vary;
    if (costs_vary) effort *= EFFORT_AT_MANY_COSTS;
    double expansions = MIN_EXPANSIONS + EXPANSIONS_PER_ROW * rows;
    if (fleet->horizon != FOREVER && !fleet->foreseen)
        expansions = min_double(expansions, EXPANSIONS_PER_PATH_STEP * (double)fleet->path_steps);
    double budget = effort * EXPANSION_WORK * expansions;

    /* In such a crowd that half of the cost is delay, prioritized planning seldom succeeds. */
    ON_EXIT(sipp_free) Sipp sipp = {.fleet = fleet};
    fleet->work = 0;
    fleet->budget = (uint64_t)(budget * (best.delay < ideal ? 0.75 : 0.03));
    swap_with_best(fleet);
    double greed = costs_vary ? GREED_AT_MANY_COSTS : GREED_AT_ONE_COST;
    double delay = best.delay - replan_group(&sipp, all, greed);

    double ticks_late = rows * delay / (ideal + best.delay);
    double for_lns =
        effort * EXPANSION_WORK * (MIN_EXPANSIONS + EXPANSIONS_PER_TICK_LATE * ticks_late);
    fleet->budget = (uint64_t)min_double(budget, (double)fleet->work + for_lns);
    run_lns(&sipp, all, effort * (fleet->foreseen ? FIRST_PATIENCE_IF_FORESEEN : FIRST_PATIENCE));
    best = score_of(fleet, all);
    swap_with_best(fleet);

    /* A small, tight fleet soon reaches a local optimum, so the rest goes into random restarts. */
    fleet->erratic = true;
    while (best.delay > 0 && fleet->work + first_work < fleet->budget &&
           search_anew(fleet, (double)(fleet->budget - fleet->work) / EXPANSION_WORK)) {
        for (size_t vertex = 0; vertex < fleet->roadmap.timelines.count; vertex++)
            fleet->roadmap.timelines.items[vertex].count = 0;
        shuffle_units(&fleet->rng, all.units, all.count);
        replan_group(&sipp, all, greed);
        run_lns(&sipp, all, effort * RESTART_PATIENCE);
        keep_if_best(fleet, all, &best);
    }
    return job_ok(fleet->job);
}
