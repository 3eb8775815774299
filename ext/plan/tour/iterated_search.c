/* A very good order of many stops, by iterated local search (Martin, Otto and Felten, "Large-Step
 * Markov Chains for the Traveling Salesman Problem", 1991): kick the order, descend again, and go
 * back if that did harm. A run that has stalled restarts from a shaken copy of the best. */
#include "plan/tour/lin_kernighan.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { VERY_NEAREST = 6, WORK_PER_STOP = 40000, STALLED_KICKS_PER_STOP = 2, STOPS_PER_SHAKE = 8 };

/* Makes costs that rank all orders as the given ones do, but suit the search. They are about 1 at
 * most, and a missing leg costs more than any walk. Where a cost depends on the cell entered, or on
 * the climb, much of the difference between there and back is a potential of the two stops, which
 * sums to the same over every order. That is taken out, since it hides which stops are near. */
static bool normalize_costs(Job *job, const Legs *legs, double *costs) {
    uint32_t count = legs->count, last = count - 1;
    double *potential = mem_zeroed(job, count, sizeof *potential), greatest = 0;
    if (!potential) return false;
    for (uint32_t from = 0; from < count && job_work(job, count); from++) {
        for (uint32_t to = 0; to < count; to++) {
            double cost = leg_cost(legs, from, to);
            if (isfinite(cost) && cost > greatest) greatest = cost;
        }
    }
    if (greatest == 0) greatest = 1;
    for (uint32_t from = 0; from < last && job_work(job, count); from++) {
        for (uint32_t to = 1; to < last; to++) {
            double excess = (leg_cost(legs, from, to) - leg_cost(legs, to, from)) / greatest;
            if (isfinite(excess)) potential[from] += excess / (2.0 * (last - 1));
        }
    }
    for (uint32_t from = 0; from < count && job_work(job, count); from++) {
        for (uint32_t to = 0; to < count; to++) {
            double cost = leg_cost(legs, from, to) / greatest;
            if (from == last) cost = 0; /* never walked */
            costs[(size_t)from * count + to] =
                (isfinite(cost) ? cost : count) - potential[from] + potential[to];
        }
    }
    /* Likewise all legs to the last stop may change by one amount, and it has no others. */
    for (uint32_t stop = 0; stop < last; stop++)
        costs[(size_t)last * count + stop] = costs[(size_t)stop * count + last];
    mem_free(potential);
    return job_ok(job);
}

static double cost_outwards(const Legs *legs, uint32_t stop, uint32_t other, bool leaving) {
    return leaving ? leg_cost(legs, stop, other) : leg_cost(legs, other, stop);
}

/* Chooses a stop's candidate neighbours: the VERY_NEAREST, and then only stops that are nearer to
 * it than to any of those chosen, so that a stop at the edge of a cluster knows the next cluster.
 * `marks` has room for a byte a stop. */
static void find_near(const Legs *legs, uint32_t stop, bool leaving, uint8_t *marks,
                      uint32_t *near) {
    enum { CLEAR, BEHIND, CHOSEN };
    memset(marks, CLEAR, legs->count);
    marks[stop] = CHOSEN;
    for (uint32_t n = 0; n < NEAR_STOPS; n++) {
        double least = INFINITY;
        near[n] = NO_STOP;
        for (uint32_t other = 0; other < legs->count; other++) {
            if (marks[other] == CHOSEN) continue;
            double cost = cost_outwards(legs, stop, other, leaving);
            if (n > 0 && near[n - 1] != 0 && near[n - 1] != legs->count - 1 &&
                cost_outwards(legs, near[n - 1], other, leaving) < cost)
                marks[other] = BEHIND;
            if (cost < least && (n < VERY_NEAREST || marks[other] == CLEAR)) {
                least = cost;
                near[n] = other;
            }
        }
        if (near[n] == NO_STOP) return;
        marks[near[n]] = CHOSEN;
    }
}

/* Goes to the nearest stop each time, but first to those from which most others can be reached.
 * Reaching is transitive, so this passes no point of no return too soon. */
static bool order_greedily(Job *job, const Legs *legs, uint32_t *order) {
    uint32_t count = legs->count;
    uint32_t *reach = mem_zeroed(job, count, sizeof *reach);
    if (!reach) return false;
    for (uint32_t from = 0; from < count; from++) {
        order[from] = from;
        job_work(job, count);
        for (uint32_t to = 0; to < count; to++)
            reach[from] += isfinite(leg_cost(legs, from, to)) != 0;
    }
    for (uint32_t at = 1; at + 1 < count && job_work(job, count); at++) {
        for (uint32_t other = at + 1; other + 1 < count; other++) {
            uint32_t from = order[at - 1], best = order[at], rival = order[other];
            if (reach[rival] != reach[best]
                    ? reach[rival] > reach[best]
                    : leg_cost(legs, from, rival) < leg_cost(legs, from, best)) {
                order[at] = rival;
                order[other] = best;
            }
        }
    }
    mem_free(reach);
    return job_ok(job);
}

/* `best` has the order that `ordering` has, and `kept` is room for another. */
static void iterate(Job *job, Ordering *ordering, double budget, uint32_t *best, uint32_t *kept) {
    uint32_t count = ordering->legs.count, stalled = 0;
    size_t size = count * sizeof *best;
    double best_cost = ordering->cost, kept_cost = best_cost;
    Rng rng = {0};
    memcpy(kept, best, size);
    while ((double)ordering->work < budget) {
        uint32_t kicks = 1;
        if (stalled++ > STALLED_KICKS_PER_STOP * count) {
            ordering_adopt(ordering, best);
            kicks = count / STOPS_PER_SHAKE;
            kept_cost = INFINITY;
        }
        while (kicks-- > 0)
            ordering_kick(ordering, &rng);
        if (!ordering_descend(job, ordering)) return;
        if (ordering->cost > kept_cost + ordering->tolerance) {
            ordering_adopt(ordering, kept);
            continue;
        }
        if (ordering->cost < kept_cost - ordering->tolerance) stalled = 0;
        kept_cost = ordering->cost;
        memcpy(kept, ordering->order, size);
        if (kept_cost < best_cost - ordering->tolerance) {
            best_cost = kept_cost;
            memcpy(best, kept, size);
        }
    }
}

bool order_by_search(Job *job, const Legs *legs, double effort, uint32_t *order) {
    uint32_t count = legs->count;
    assert(count > NEAR_STOPS);
    double *costs = mem_alloc(job, (size_t)count * count, sizeof *costs);
    NearStops *near = mem_alloc(job, count, sizeof *near);
    uint8_t *marks = mem_alloc(job, count, 1);
    uint32_t *lists = mem_zeroed(job, (size_t)count * 5, sizeof *lists);
    Ordering ordering = {.legs = {count, costs},
                         .near = near,
                         .tolerance = 0x1p-48 * count * count,
                         .reversal = mem_zeroed(job, count, sizeof(double)),
                         .is_active = mem_zeroed(job, count, sizeof(bool))};
    if (job_ok(job) && normalize_costs(job, legs, costs) && order_greedily(job, legs, order)) {
        ordering.order = lists;
        ordering.position = ordering.order + count;
        ordering.active = ordering.position + count;
        ordering.spare = ordering.active + count;
        ordering_adopt(&ordering, order);
        for (uint32_t stop = 0; stop < count && job_work(job, count); stop++) {
            find_near(&ordering.legs, stop, true, marks, near[stop].to);
            find_near(&ordering.legs, stop, false, marks, near[stop].from);
            ordering_activate(&ordering, stop);
        }
        if (job_ok(job) && ordering_descend(job, &ordering)) {
            memcpy(order, ordering.order, count * sizeof *order);
            iterate(job, &ordering, effort * WORK_PER_STOP * count, order, ordering.spare + count);
        }
    }
    mem_free(costs);
    mem_free(near);
    mem_free(marks);
    mem_free(lists);
    mem_free(ordering.reversal);
    mem_free(ordering.is_active);
    return job_ok(job);
}
