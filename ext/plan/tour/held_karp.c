/* The cheapest order, by dynamic programming over sets of stops (Held and Karp, "A Dynamic
 * Programming Approach to Sequencing Problems", 1962). */
#include "plan/tour/order.h"

#include <assert.h>
#include <math.h>

/* Bit n of a set stands for stop n + 1. rest[set * inner + n] is the least cost from that stop,
 * through the set, to the end. */
typedef struct {
    const Legs *legs;
    uint32_t inner;
    double *rest;
} Subsets;

/* The least cost from `from` through `set` to the end. Of equal ways on, `next` is the first. */
static double cheapest_through(const Subsets *subsets, uint32_t from, uint32_t set,
                               uint32_t *next) {
    if (!set) return leg_cost(subsets->legs, from, subsets->inner + 1);
    double least = INFINITY;
    *next = (uint32_t)__builtin_ctz(set) + 1;
    for (uint32_t left = set; left; left &= left - 1) {
        uint32_t bit = (uint32_t)__builtin_ctz(left);
        double cost = leg_cost(subsets->legs, from, bit + 1) +
                      subsets->rest[(size_t)(set ^ 1U << bit) * subsets->inner + bit];
        if (cost < least) {
            least = cost;
            *next = bit + 1;
        }
    }
    return least;
}

bool order_exactly(Job *job, const Legs *legs, uint32_t *order) {
    assert(legs->count >= 2 && legs->count <= ORDER_EXACT_STOPS + 2);
    uint32_t inner = legs->count - 2, all = (1U << inner) - 1, next = 0;
    Subsets subsets = {legs, inner, mem_alloc(job, (size_t)inner << inner, sizeof(double))};
    if (!subsets.rest) return false;
    for (uint32_t set = 0; set < all && job_work(job, inner); set++) {
        for (uint32_t left = all ^ set; left; left &= left - 1) {
            uint32_t bit = (uint32_t)__builtin_ctz(left);
            subsets.rest[(size_t)set * inner + bit] =
                cheapest_through(&subsets, bit + 1, set, &next);
        }
    }
    order[0] = 0;
    for (uint32_t at = 1, set = all; set && job_ok(job); at++) {
        cheapest_through(&subsets, order[at - 1], set, &order[at]);
        set ^= 1U << (order[at] - 1);
    }
    order[inner + 1] = inner + 1;
    mem_free(subsets.rest);
    return job_ok(job);
}
