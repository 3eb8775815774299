/* Large neighbourhood search (Li, Chen, Harabor, Stuckey and Koenig, "Anytime Multi-Agent Path
 * Finding via Large Neighborhood Search", 2021): take a late unit and some that are in its way out
 * of the timetable, plan them again one by one, and keep the result if it is cheaper. The size of
 * the group is drawn by what each size has lately gained for its work. */
#include "plan/fleet/sipp.h"

enum { GROUP_SIZES = 5, LARGEST_GROUP = 1 << (GROUP_SIZES - 1), WALKS = 8, GOAL_TICKS = 3 };

/* It stops after this many fruitless tries for each late unit, times the effort. */
enum { PATIENCE = 12 };

enum { LATE_PER_DRAW = 16 };

/* Each try multiplies its size's earlier gain and work by this. */
#define YIELD_DECAY 0.98

typedef struct {
    double gain, work;
} Yield;

typedef struct {
    Fleet *fleet;
    Reservations reservations;
    Sipp sipp;
    double *costs; /* of each unit's track */
    uint32_t group[LARGEST_GROUP], size;
    Track spares[LARGEST_GROUP];
    uint32_t late_count, next;    /* in this pass over the units */
    double spacing, to_next_draw; /* the delay between two draws, and until the next */
    Yield yields[GROUP_SIZES];
} Lns;

static double delay_of(const Lns *lns, uint32_t unit) {
    double delay = lns->costs[unit] - lns->fleet->units[unit].ideal;
    return delay > lns->costs[unit] * TOLERANCE ? delay : 0;
}

/* Begins a pass over the units, in which about one in LATE_PER_DRAW of the late ones will be drawn.
 */
static void begin_pass(Lns *lns) {
    Fleet *fleet = lns->fleet;
    double sum = 0;
    lns->late_count = 0;
    for (uint32_t unit = 0; unit < fleet->count; unit++) {
        sum += delay_of(lns, unit);
        lns->late_count += delay_of(lns, unit) > 0;
    }
    fleet_spend(fleet, EXPANSION_WORK + fleet->count / 2);
    lns->next = 0;
    lns->spacing = sum / (1 + (double)lns->late_count / LATE_PER_DRAW);
    lns->to_next_draw = lns->spacing * rng_fraction(&fleet->rng);
}

/* Draws a unit with odds in proportion to its delay, by systematic sampling. NO_UNIT if none is
 * late. */
static uint32_t draw_late_unit(Lns *lns) {
    while (lns->to_next_draw >= 0) {
        if (lns->next == lns->fleet->count) begin_pass(lns);
        if (lns->late_count == 0) return NO_UNIT;
        lns->to_next_draw -= delay_of(lns, lns->next++);
    }
    lns->to_next_draw += lns->spacing;
    fleet_spend(lns->fleet, EXPANSION_WORK);
    return lns->next - 1;
}

static void group_add(Lns *lns, uint32_t unit, uint32_t wanted) {
    if (unit == NO_UNIT || lns->size >= wanted) return;
    for (uint32_t n = 0; n < lns->size; n++) {
        if (lns->group[n] == unit) return;
    }
    lns->group[lns->size++] = unit;
}

/* Adds the last units to cross this one's goal, which keep it from staying there. */
static void group_add_goal_crossers(Lns *lns, uint32_t unit, uint32_t wanted) {
    const Unit *own = &lns->fleet->units[unit];
    const Timeline *timeline = &lns->reservations.items[own->goal];
    for (size_t n = timeline->count;
         n-- > 0 && timeline->items[n].until + GOAL_TICKS >= own->track.count;)
        group_add(lns, timeline->items[n].unit, wanted);
}

/* Leaves the unit's track at some tick, by random steps that could still make it cheaper, and
 * adds those that it runs into. */
static void group_add_by_walk(Lns *lns, uint32_t unit, uint32_t wanted) {
    Fleet *fleet = lns->fleet;
    const Track *track = &fleet->units[unit].track;
    uint32_t tick = rng_below(&fleet->rng, (uint32_t)track->count);
    Vertex vertex = track->items[tick];
    double slack = lns->costs[unit];
    for (uint32_t n = 0; n < tick; n++)
        slack -= arc_between(&fleet->roadmap, track->items[n], track->items[n + 1])->price;
    fleet_spend(fleet, tick / 2);
    for (; lns->size < wanted && tick + 1 < track->count; tick++) {
        Arcs arcs = arcs_leaving(&fleet->roadmap, vertex);
        const Arc *taken = NULL;
        for (uint32_t n = 0, seen = 0; n < arcs.count; n++) {
            const Arc *arc = &arcs.items[n];
            if (arc->price + distance_left(fleet, unit, arc->to) < slack &&
                rng_below(&fleet->rng, ++seen) == 0)
                taken = arc;
        }
        if (!fleet_spend(fleet, EXPANSION_WORK / 2 + arcs.count) || !taken) return;
        group_add(lns, reserved_by(&lns->reservations, taken->to, tick + 1), wanted);
        group_add(lns, reserved_by(&lns->reservations, taken->crossing, tick + 1), wanted);
        uint32_t oncoming = reserved_by(&lns->reservations, taken->to, tick);
        if (oncoming != NO_UNIT && track_at(&fleet->units[oncoming].track, tick + 1) == vertex)
            group_add(lns, oncoming, wanted);
        slack -= taken->price;
        vertex = taken->to;
    }
}

static void gather_group(Lns *lns, uint32_t late, uint32_t wanted) {
    Rng *rng = &lns->fleet->rng;
    lns->size = 0;
    group_add(lns, late, wanted);
    if (rng_below(rng, 2) && !lns->fleet->units[late].leaves)
        group_add_goal_crossers(lns, late, wanted);
    for (int walk = 0; walk < WALKS && lns->size < wanted; walk++)
        group_add_by_walk(lns, lns->group[rng_below(rng, lns->size)], wanted);
    uint32_t fixed = rng_below(rng, 5) > 0; /* the late unit mostly goes first */
    for (uint32_t n = lns->size; n > 1 + fixed; n--) {
        uint32_t other = fixed + rng_below(rng, n - fixed), unit = lns->group[other];
        lns->group[other] = lns->group[n - 1];
        lns->group[n - 1] = unit;
    }
}

static void exchange_tracks(Lns *lns, uint32_t member) {
    Track *own = &lns->fleet->units[lns->group[member]].track, track = *own;
    *own = lns->spares[member];
    lns->spares[member] = track;
}

/* The sum of the group's distances from their goals when their tracks end. */
static double way_left(Lns *lns) {
    double sum = 0;
    for (uint32_t n = 0; n < lns->size; n++) {
        const Track *track = &lns->fleet->units[lns->group[n]].track;
        sum += distance_left(lns->fleet, lns->group[n], track_at(track, FOREVER));
    }
    return sum;
}

/* Plans the group again, and gives what that gained. */
static double replan_group(Lns *lns) {
    Fleet *fleet = lns->fleet;
    double costs[LARGEST_GROUP], slack = 0, left_before = way_left(lns), sum = 0;
    for (uint32_t n = 0; n < lns->size; n++) {
        slack += delay_of(lns, lns->group[n]);
        sum += lns->costs[lns->group[n]];
        if (!reservations_cancel(fleet, &lns->reservations, lns->group[n])) return 0;
    }
    uint32_t done = 0;
    double greed = rng_fraction(&fleet->rng);
    for (; done < lns->size; done++) {
        uint32_t unit = lns->group[done];
        double ideal = fleet->units[unit].ideal;
        /* An equally good timetable is taken too, since it may lead to a better one. */
        double bound = ideal + slack + sum * TOLERANCE;
        if (!sipp_search(&lns->sipp, unit, bound, greed * greed, &lns->spares[done])) break;
        exchange_tracks(lns, done);
        if (!reservations_add(fleet, &lns->reservations, unit)) return 0;
        costs[done] = track_cost(fleet, unit, &fleet->units[unit].track);
        slack -= costs[done] - ideal;
    }
    /* Within a horizon it can be cheaper never to get past one another. That is no gain. */
    if (done == lns->size && way_left(lns) <= left_before) {
        for (uint32_t n = 0; n < done; n++)
            lns->costs[lns->group[n]] = costs[n];
        return slack > sum * TOLERANCE ? slack : 0;
    }
    for (uint32_t n = 0; n < done; n++) {
        if (!reservations_cancel(fleet, &lns->reservations, lns->group[n])) return 0;
        exchange_tracks(lns, n);
    }
    for (uint32_t n = 0; n < lns->size && job_ok(fleet->job); n++)
        reservations_add(fleet, &lns->reservations, lns->group[n]);
    return 0;
}

static uint32_t draw_size(Lns *lns) {
    Rng *rng = &lns->fleet->rng;
    uint32_t best = rng_below(rng, GROUP_SIZES);
    if (rng_below(rng, 4) == 0) return best;
    for (uint32_t n = 0; n < GROUP_SIZES; n++) {
        const Yield *a = &lns->yields[n], *b = &lns->yields[best];
        if (a->gain * b->work > b->gain * a->work) best = n;
    }
    return best;
}

bool lns_improve(Fleet *fleet, double effort) {
    Job *job = fleet->job;
    Lns lns = {.fleet = fleet,
               .next = fleet->count,
               .costs = mem_alloc(job, fleet->count, sizeof(double))};
    lns.sipp = (Sipp){.fleet = fleet, .reservations = &lns.reservations};
    for (uint32_t unit = 0; unit < fleet->count && job_ok(job); unit++) {
        lns.costs[unit] = track_cost(fleet, unit, &fleet->units[unit].track);
        reservations_add(fleet, &lns.reservations, unit);
    }
    for (double fruitless = 0; job_ok(job) && fleet_has_budget(fleet);) {
        uint64_t before = fleet->work;
        uint32_t late = draw_late_unit(&lns), size = draw_size(&lns);
        if (late == NO_UNIT || fruitless > effort * PATIENCE * lns.late_count) break;
        gather_group(&lns, late, 1U << size);
        Yield *yield = &lns.yields[size];
        double gain = replan_group(&lns);
        fruitless = gain > 0 ? 0 : fruitless + 1;
        yield->gain = yield->gain * YIELD_DECAY + gain;
        yield->work = yield->work * YIELD_DECAY + (double)(fleet->work - before);
    }
    for (int n = 0; n < LARGEST_GROUP; n++)
        mem_free(lns.spares[n].items);
    mem_free(lns.costs);
    sipp_free(&lns.sipp);
    reservations_free(&lns.reservations);
    return job_ok(job);
}
