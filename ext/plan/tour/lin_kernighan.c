/* A very good order of many stops, by iterated local search (Martin, Otto and Felten, "Large-Step
 * Markov Chains for the Traveling Salesman Problem", 1991): kick the order, descend again, and go
 * back if that did harm.
 *
 * The descent makes chains of exchanges under the gain criterion (Lin and Kernighan, "An Effective
 * Heuristic Algorithm for the Traveling-Salesman Problem", 1973). Each link of a chain exchanges
 * two or three legs, which takes in Or-opt for stretches of any length. Costs are not symmetric, so
 * the running gain only guides the search: a move is made on its true gain, in which a reversed
 * stretch is priced as such. */
#include "base/rng.h"
#include "plan/tour/order.h"

#include <float.h>

/* Half of all kicks keep within KICK_SPAN legs. An effort of 1 buys WORK_PER_STOP for each stop. */
enum { NEAR_STOPS = 10, VERY_NEAREST = 6, CHAIN_LINKS = 3, KICK_SPAN = 50, WORK_PER_STOP = 40000 };
#define NO_STOP UINT32_MAX

/* The stops that are cheap to go to, and then those that are cheap to come from, cheapest first.
 * NO_STOP ends a short list. */
typedef uint32_t NearStops[2][NEAR_STOPS];

/* One order of the stops, whose first and last stay where they are. */
typedef struct {
    Legs legs; /* all finite */
    NearStops *near;
    uint32_t *order, *position; /* each is the other's inverse */
    uint32_t *spare;
    uint32_t *active, active_count; /* stops beside a changed leg, still to be looked at */
    bool *is_active;
    /* The stops at the legs that have been cut since the count was cleared. */
    uint32_t touched[12 * CHAIN_LINKS], touched_count;
    double *reversal; /* [n]: what the first n legs would cost more if each were walked backwards */
    double cost;
    double tolerance; /* a smaller gain may be an error of rounding */
    uint64_t work;
} Ordering;

/* Leg n joins positions n and n + 1. Its tail is End 2n, and its head is End 2n + 1. */
typedef uint32_t End;

/* Cuts three legs a < b <= c, which frees the stretches a+1..b and b+1..c; the second may be empty.
 * They go back swapped or not, and each reversed or not. */
typedef struct {
    uint32_t cuts[3];
    bool swap, reverse[2];
} Exchange;

/* An exchange that gains, or else the most promising one with which to go on. */
typedef struct {
    Exchange exchange;
    double promise; /* the gain, without the cost of the leg that closes the order */
    uint32_t loose; /* the stop which that leg joins to the chain's first */
} ChainLink;

static inline uint32_t stop_at(const Ordering *ordering, End end) {
    return ordering->order[(end + 1) / 2];
}

static inline double cost_between(const Ordering *ordering, uint32_t from, uint32_t to) {
    return leg_cost(&ordering->legs, ordering->order[from], ordering->order[to]);
}

static inline double cost_of_leg(const Ordering *ordering, uint32_t leg) {
    return cost_between(ordering, leg, leg + 1);
}

/* The cost from a stop to another, or if `inwards` from the other to it. */
static inline double cost_beside(const Legs *legs, uint32_t stop, uint32_t other, bool inwards) {
    return inwards ? leg_cost(legs, other, stop) : leg_cost(legs, stop, other);
}

/* The cost of joining `end` to `stop`, if the stretch at `end` keeps its direction. */
static inline double cost_of_joining(const Ordering *ordering, End end, uint32_t stop) {
    return cost_beside(&ordering->legs, stop_at(ordering, end), stop, end & 1);
}

/* Updates `position` and `reversal` after the order has changed at positions first..last. */
static void renumber(Ordering *ordering, uint32_t first, uint32_t last) {
    uint32_t count = ordering->legs.count, at = first;
    double *reversal = ordering->reversal, shift = 0;
    for (; at <= last + 1 && at < count; at++) {
        ordering->position[ordering->order[at]] = at;
        double sum =
            reversal[at - 1] + (cost_between(ordering, at, at - 1) - cost_of_leg(ordering, at - 1));
        shift = sum - reversal[at];
        reversal[at] = sum;
    }
    for (; shift != 0 && at < count; at++)
        reversal[at] += shift;
    ordering->work += (last - first) / 4;
}

/* Replaces the order, and works out its cost. */
static void ordering_adopt(Ordering *ordering, const uint32_t *order) {
    uint32_t count = ordering->legs.count;
    memcpy(ordering->order, order, count * sizeof *order);
    renumber(ordering, 1, count - 1);
    ordering->cost = 0;
    for (uint32_t leg = 0; leg + 1 < count; leg++)
        ordering->cost += cost_of_leg(ordering, leg);
}

/* Clears the stop's don't-look bit (Bentley, 1992), so that the next descent looks at it. */
static void ordering_activate(Ordering *ordering, uint32_t stop) {
    if (ordering->is_active[stop]) return;
    ordering->is_active[stop] = true;
    ordering->active[ordering->active_count++] = stop;
}

static void activate_touched(Ordering *ordering) {
    for (uint32_t n = 0; n < ordering->touched_count; n++)
        ordering_activate(ordering, ordering->touched[n]);
}

static double exchange_gain(const Ordering *ordering, const Exchange *move) {
    uint32_t from = move->cuts[0];
    double gain = cost_of_leg(ordering, from);
    for (int turn = 0; turn < 2; turn++) {
        int n = turn ^ move->swap;
        uint32_t first = move->cuts[n] + 1, last = move->cuts[n + 1];
        if (first > last) continue;
        bool reverse = move->reverse[n];
        gain += cost_of_leg(ordering, last) - cost_between(ordering, from, reverse ? last : first);
        if (reverse) gain -= ordering->reversal[last] - ordering->reversal[first];
        from = reverse ? first : last;
    }
    return gain - cost_between(ordering, from, move->cuts[2] + 1);
}

/* Gives the exchange that would undo it. */
static Exchange exchange_make(Ordering *ordering, Exchange move) {
    uint32_t *order = ordering->order, length = 0;
    assert(ordering->touched_count + 6 <= COUNT_OF(ordering->touched));
    for (uint32_t n = 0; n < 6; n++)
        ordering->touched[ordering->touched_count++] = order[move.cuts[n / 2] + n % 2];
    ordering->cost -= exchange_gain(ordering, &move);
    for (int turn = 0; turn < 2; turn++) {
        int n = turn ^ move.swap;
        uint32_t first = move.cuts[n] + 1, last = move.cuts[n + 1];
        for (uint32_t at = first; at <= last; at++)
            ordering->spare[length++] = order[move.reverse[n] ? first + last - at : at];
    }
    uint32_t a = move.cuts[0], b = move.cuts[1], c = move.cuts[2];
    memcpy(order + a + 1, ordering->spare, length * sizeof *order);
    renumber(ordering, a + 1, c);
    if (!move.swap) return move;
    return (Exchange){{a, a + c - b, c}, true, {move.reverse[1], move.reverse[0]}};
}

/* The exchange that cuts the legs of ends[0,1], [2,3] and [4,5], and joins ends[1,2], [3,4] and
 * [5,0]. False if that would leave a loop. The three legs differ. */
static bool exchange_of_three(const End ends[6], Exchange *move) {
    uint32_t rank[6], mate[6];
    for (int n = 0; n < 6; n++) {
        uint32_t leg = ends[n] / 2;
        uint32_t earlier =
            (uint32_t)((ends[0] / 2 < leg) + (ends[2] / 2 < leg)) + (uint32_t)(ends[4] / 2 < leg);
        move->cuts[earlier] = leg;
        rank[n] = 2 * earlier + ends[n] % 2;
    }
    for (int n = 1; n < 6; n += 2) {
        mate[rank[n]] = rank[(n + 1) % 6];
        mate[rank[(n + 1) % 6]] = rank[n];
    }
    /* Ranks 1 and 2 are the ends of the first stretch, and 3 and 4 those of the second. */
    move->swap = mate[0] >= 3;
    move->reverse[0] = mate[0] == 2 || mate[5] == 1;
    move->reverse[1] = mate[0] == 4 || mate[5] == 3;
    return mate[0] != 5 && mate[1] != 2 && mate[3] != 4;
}

/* The end at `stop` of the leg before it, or after it. False at the ends of the order. */
static inline bool end_at(const Ordering *ordering, uint32_t stop, uint32_t after, End *end) {
    *end = 2 * ordering->position[stop] + after - 1;
    return *end < 2 * (ordering->legs.count - 1);
}

/* Tries each third leg after ends[0..3]. `gain` is the running gain, and `owed` what the chain has
 * lost so far. True if link->exchange more than repays that. */
static bool seek_third(Ordering *ordering, End ends[6], double gain, double owed, ChainLink *link) {
    const uint32_t *near = ordering->near[stop_at(ordering, ends[3])][ends[3] & 1];
    for (int n = 0; n < NEAR_STOPS && near[n] != NO_STOP; n++) {
        double joined = gain - cost_of_joining(ordering, ends[3], near[n]);
        if (joined <= 0) break;
        ordering->work += 2;
        for (uint32_t after = 0; after < 2; after++) {
            if (!end_at(ordering, near[n], after, &ends[4])) continue;
            uint32_t leg = ends[4] / 2;
            if (leg == ends[0] / 2 || leg == ends[2] / 2) continue;
            ends[5] = ends[4] ^ 1;
            uint32_t loose = stop_at(ordering, ends[5]);
            double open = joined + cost_of_leg(ordering, leg);
            double closing = cost_of_joining(ordering, ends[0], loose);
            Exchange move;
            if ((open <= closing && open <= link->promise) || !exchange_of_three(ends, &move))
                continue;
            double closed = exchange_gain(ordering, &move) - owed;
            if (closed > ordering->tolerance || closed + closing > link->promise)
                *link = (ChainLink){move, closed + closing, loose};
            if (closed > ordering->tolerance) return true;
        }
    }
    return false;
}

/* Looks among the exchanges that cut the leg of `start`, as seek_third does. */
static bool seek_exchange(Ordering *ordering, End start, double owed, ChainLink *link) {
    End ends[6] = {start, start ^ 1};
    uint32_t first = start / 2;
    const uint32_t *near = ordering->near[stop_at(ordering, ends[1])][ends[1] & 1];
    for (int n = 0; n < NEAR_STOPS && near[n] != NO_STOP; n++) {
        double joined =
            cost_of_leg(ordering, first) - owed - cost_of_joining(ordering, ends[1], near[n]);
        if (joined <= 0) break;
        for (uint32_t after = 0; after < 2; after++) {
            if (!end_at(ordering, near[n], after, &ends[2]) || ends[2] / 2 == first) continue;
            ends[3] = ends[2] ^ 1;
            uint32_t second = ends[2] / 2;
            ordering->work += 2;
            if (ends[2] % 2 == ends[1] % 2) {
                uint32_t a = first < second ? first : second, b = first + second - a;
                Exchange move = {{a, b, b}, .reverse[0] = true};
                if (exchange_gain(ordering, &move) - owed > ordering->tolerance) {
                    link->exchange = move;
                    return true;
                }
            }
            if (seek_third(ordering, ends, joined + cost_of_leg(ordering, second), owed, link))
                return true;
        }
    }
    return false;
}

/* Follows one chain from a leg of `stop`, and keeps it if it gains. */
static void follow_chain(Ordering *ordering, uint32_t stop, uint32_t after) {
    Exchange undo[CHAIN_LINKS];
    double before = ordering->cost;
    int count = 0;
    ordering->touched_count = 0;
    for (End start; end_at(ordering, stop, after, &start);) {
        ChainLink link = {.promise = 0};
        bool gains = seek_exchange(ordering, start, ordering->cost - before, &link);
        if (!gains && (link.promise <= 0 || count + 1 == CHAIN_LINKS)) break;
        undo[count++] = exchange_make(ordering, link.exchange);
        if (gains) {
            activate_touched(ordering);
            return;
        }
        after = ordering->position[link.loose] > ordering->position[stop];
    }
    while (count > 0)
        exchange_make(ordering, undo[--count]);
    ordering->cost = before;
}

/* Makes moves that gain, until no active stop has one. */
static bool ordering_descend(Job *job, Ordering *ordering) {
    while (ordering->active_count > 0) {
        uint32_t stop = ordering->active[--ordering->active_count];
        ordering->is_active[stop] = false;
        ordering->work += 4;
        for (uint32_t after = 0; after < 2 && !ordering->is_active[stop]; after++)
            follow_chain(ordering, stop, after);
        if (!job_work(job, 16)) return false;
    }
    return true;
}

/* A random double bridge, which no single move undoes: stretches B C D become D C B. */
static void ordering_kick(Ordering *ordering, Rng *rng) {
    uint32_t legs = ordering->legs.count - 1, cuts[4];
    uint32_t span = legs < KICK_SPAN || rng_below(rng, 2) ? legs : KICK_SPAN;
    uint32_t first = rng_below(rng, legs - span + 1);
    for (uint32_t n = 0; n < 4; n++) {
        uint32_t cut = first + rng_below(rng, span - 3), at = n;
        for (; at > 0 && cuts[at - 1] > cut; at--)
            cuts[at] = cuts[at - 1];
        cuts[at] = cut;
    }
    uint32_t a = cuts[0], b = cuts[1] + 1, c = cuts[2] + 2, d = cuts[3] + 3;
    ordering->touched_count = 0;
    exchange_make(ordering, (Exchange){{a, b, c}, .swap = true});
    exchange_make(ordering, (Exchange){{a, c, d}, .swap = true});
    activate_touched(ordering);
}

/* Scales the costs to 1 at most, and makes a missing leg cost more than any walk. The last stop is
 * never left, so its legs out are made to mirror those in. */
static void normalize_costs(Job *job, const Legs *legs) {
    size_t count = legs->count, last = count - 1;
    double greatest = DBL_MIN;
    for (size_t n = 0; n < count * count && job_work(job, 1); n++) {
        if (isfinite(legs->costs[n])) greatest = max_double(greatest, legs->costs[n]);
    }
    for (size_t n = 0; n < count * count && job_work(job, 1); n++)
        legs->costs[n] = min_double(legs->costs[n] / greatest, (double)count);
    for (size_t stop = 0; stop < last; stop++)
        legs->costs[last * count + stop] = legs->costs[stop * count + last];
}

/* Chooses a stop's candidate neighbours: the VERY_NEAREST, and then only stops that are nearer to
 * it than to any of those chosen, so that a stop at the edge of a cluster knows the next cluster.
 * `marks` has room for a byte a stop. */
static void find_near(const Legs *legs, uint32_t stop, bool inwards, uint8_t *marks,
                      uint32_t *near) {
    enum { CLEAR, BEHIND, CHOSEN };
    memset(marks, CLEAR, legs->count);
    marks[stop] = CHOSEN;
    for (uint32_t n = 0; n < NEAR_STOPS; n++) {
        double least = INFINITY;
        near[n] = NO_STOP;
        for (uint32_t other = 0; other < legs->count; other++) {
            if (marks[other] == CHOSEN) continue;
            double cost = cost_beside(legs, stop, other, inwards);
            if (n > 0 && near[n - 1] != 0 && near[n - 1] != legs->count - 1 &&
                cost_beside(legs, near[n - 1], other, inwards) < cost)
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
 * Reaching is transitive, so this passes no point of no return too soon. `reach` is scratch. */
static void order_greedily(Job *job, const Legs *legs, uint32_t *reach, uint32_t *order) {
    uint32_t count = legs->count;
    for (uint32_t from = 0; from < count; from++) {
        order[from] = from;
        reach[from] = 0;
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
}

bool order_by_search(Job *job, const Legs *legs, double effort, uint32_t *order) {
    size_t count = legs->count;
    assert(count > NEAR_STOPS);
    AUTO_FREE NearStops *near = mem_alloc(job, count, sizeof *near);
    AUTO_FREE uint32_t *lists = mem_zeroed(job, 4 * count, sizeof *lists);
    AUTO_FREE bool *is_active = mem_zeroed(job, count, sizeof *is_active);
    AUTO_FREE double *reversal = mem_zeroed(job, count, sizeof *reversal);
    if (!job_ok(job)) return false;
    Ordering ordering = {*legs,
                         near,
                         .order = lists,
                         .position = lists + count,
                         .spare = lists + 2 * count,
                         .active = lists + 3 * count,
                         .is_active = is_active,
                         .reversal = reversal,
                         .tolerance = 0x1p-48 * (double)(count * count)};
    order_greedily(job, legs, ordering.spare, order);
    normalize_costs(job, legs);
    ordering_adopt(&ordering, order);
    for (uint32_t stop = 0; stop < count && job_ok(job) && job_work(job, count); stop++) {
        find_near(legs, stop, false, (uint8_t *)ordering.spare, near[stop][0]);
        find_near(legs, stop, true, (uint8_t *)ordering.spare, near[stop][1]);
        ordering_activate(&ordering, stop);
    }
    double best = INFINITY;
    for (Rng rng = {0}; job_ok(job) && ordering_descend(job, &ordering);
         ordering_kick(&ordering, &rng)) {
        if (ordering.cost > best + ordering.tolerance) ordering_adopt(&ordering, order);
        memcpy(order, ordering.order, count * sizeof *order);
        best = ordering.cost;
        if ((double)ordering.work >= effort * WORK_PER_STOP * (double)count) break;
    }
    return best < (double)count - 0.5;
}
