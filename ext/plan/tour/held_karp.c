/* The cheapest order, by dynamic programming over sets of stops (Held and Karp, "A Dynamic
 * Programming Approach to Sequencing Problems", 1962). */
#include "plan/tour/order.h"

/* The least cost from `from` through `set` to the end. Of equal ways on, `next` is the first. Bit n
 * of a set stands for stop n + 1, and rest[set * inner + n] is this same cost from that stop. */
static double cheapest_through(const Legs *legs, const double *rest, uint32_t from, uint32_t set,
                               uint32_t *next) {
    uint32_t inner = legs->count - 2;
    if (!set) return leg_cost(legs, from, inner + 1);
    double least = INFINITY;
    *next = (uint32_t)__builtin_ctz(set) + 1;
    for (uint32_t left = set; left; left &= left - 1) {
        uint32_t bit = (uint32_t)__builtin_ctz(left);
        double cost = leg_cost(legs, from, bit + 1) + rest[(size_t)(set ^ 1U << bit) * inner + bit];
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
    AUTO_FREE double *rest = mem_alloc(job, (size_t)inner << inner, sizeof *rest);
    if (!rest) return false;
    for (uint32_t set = 0; set < all; set++) {
        if (!job_work(job, inner)) return false;
        for (uint32_t left = all ^ set; left; left &= left - 1) {
            uint32_t bit = (uint32_t)__builtin_ctz(left);
            rest[(size_t)set * inner + bit] = cheapest_through(legs, rest, bit + 1, set, &next);
        }
    }
    order[0] = 0;
    for (uint32_t at = 1, set = all; set; at++) {
        cheapest_through(legs, rest, order[at - 1], set, &order[at]);
        set ^= 1U << (order[at] - 1);
    }
    order[inner + 1] = inner + 1;
    return isfinite(cheapest_through(legs, rest, 0, all, &next));
}
