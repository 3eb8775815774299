#include "search/search.h"

#include <float.h>
#include <string.h>

enum { COARSE_BITS = 12 };

static uint64_t bits_of(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

double search_coarse(double cost) {
    /* From here up, the bits to be dropped would tell whole numbers apart. */
    if (cost >= 0x1p40) return cost;
    uint64_t bits = (bits_of(cost) + (1U << (COARSE_BITS - 1))) >> COARSE_BITS << COARSE_BITS;
    memcpy(&cost, &bits, sizeof cost);
    return cost;
}

bool search_begin(Search *search, Pool *pool) {
    static const char *const names[] = {"radix", "astar", "dijkstra", "random"};
    const Method *method = &search->method;
    bool automatic = method->algorithm == ALGORITHM_AUTO;
    search->pool = pool;
    search->current = NO_NODE;
    search->fewest_steps = search->fewest_steps && automatic;
    search->by_radix = automatic && method->weight == 1 && !search->fewest_steps;
    search->outcome = (Outcome){.status = STATUS_NO_PATH, .algorithm = names[method->algorithm]};
    if (automatic && !search->by_radix) search->outcome.algorithm = "heap";
    if (method->algorithm > ALGORITHM_ASTAR) search->space.estimate = NULL;

    /* A search that promises no cheapest path keeps its promise without reopening. With a budget
     * it must reopen, or it might miss the only path that fits. */
    bool inexact = method->algorithm == ALGORITHM_RANDOM ||
                   (automatic && method->weight > 1 && search->space.consistent);
    search->reopens = !inexact || isfinite(method->max_cost);

    Workspace *work = search->work = pool_take(search->job, pool);
    if (!work) return false;
    work->nodes.count = 0;
    work->heap.entries.count = 0;
    work->heap.before = search->space.before;
    work->heap.world = search->space.world;
    radix_reset(&work->radix);
    return true;
}

void search_end(Search *search) {
    pool_give(search->pool, search->work);
    search->work = NULL;
}

static inline Node *node_in_slot(const Workspace *work, uint32_t slot, State state) {
    bool met = slot < work->nodes.count && work->nodes.items[slot].state == state;
    return met ? &work->nodes.items[slot] : NULL;
}

const Node *search_find(const Search *search, State state) {
    const uint32_t *slot = slots_find(&search->work->node_of_state, state);
    return slot ? node_in_slot(search->work, *slot, state) : NULL;
}

static inline double search_estimate(const Search *search, State state) {
    return search->space.estimate ? search->space.estimate(search->space.world, state) : 0;
}

static double search_weighted(const Search *search, double h) {
    h *= search->method.weight;
    return h < DBL_MAX ? h : DBL_MAX;
}

static inline bool search_is_tolerant(const Search *search) {
    return search->method.algorithm == ALGORITHM_AUTO && !search->in_order;
}

static inline bool search_enqueue(Search *search, uint32_t number, double h) {
    Workspace *work = search->work;
    const Node *node = &work->nodes.items[number];
    double f = search_is_tolerant(search) ? search_coarse(node->g + h) : node->g + h;
    size_t open;
    if (search->by_radix) {
        /* Doubles that are not negative are in the order of their bits. */
        if (!radix_push(search->job, &work->radix, bits_of(f), number)) return false;
        open = work->radix.count;
    } else {
        HeapEntry entry = {f, search->fewest_steps ? node->steps : -node->g, node->state, number};
        if (search->method.algorithm == ALGORITHM_RANDOM) {
            search->random = search->random * 6364136223846793005U + 1442695040888963407U;
            entry.key = (double)(search->random >> 11);
        }
        if (!heap_push(search->job, &work->heap, entry)) return false;
        open = work->heap.entries.count;
    }
    if ((int64_t)open > search->outcome.max_open) search->outcome.max_open = (int64_t)open;
    return !search->observer || search->observer->hear(search->observer->listener, search, node, h);
}

static inline bool search_improves(const Search *search, const Node *old, const Node *offer) {
    if (offer->g >= old->g && !search->fewest_steps) return false;
    if (old->closed && !search->reopens) return false;
    if (!search_is_tolerant(search) && offer->g != old->g) return offer->g < old->g;
    double before = search_coarse(old->g);
    double now = search_coarse(offer->g);
    return now < before || (search->fewest_steps && now == before && offer->steps < old->steps);
}

/* Takes a way into a state, if it is the first or a better one. */
static inline bool search_offer(Search *search, Node offer) {
    Workspace *work = search->work;
    uint32_t *slot = slots_at(search->job, &work->node_of_state, offer.state);
    if (!slot) return false;
    Node *old = node_in_slot(work, *slot, offer.state);
    if (old && !search_improves(search, old, &offer)) return true;

    double h = search_estimate(search, offer.state);
    /* An estimate may be a little high through rounding, so it gets the full tolerance. */
    double least = search->exhaustive ? 0 : (offer.g + h) * (1 - 2 * TOLERANCE);
    if (!fits_budget(offer.g, search->method.max_cost) || least > search->method.max_cost)
        return true;
    if (old) {
        *old = offer;
    } else {
        *slot = (uint32_t)work->nodes.count;
        if (!VEC_PUSH(search->job, &work->nodes, offer)) return false;
    }
    return search_enqueue(search, *slot, search_weighted(search, h));
}

bool search_add_source(Search *search, State state) {
    return job_ok(search->job) &&
           search_offer(search, (Node){.state = state, .parent = NO_NODE, .heading = -1});
}

static void search_count_violations(Search *search, State from, const Steps *steps) {
    double here = search_weighted(search, search_estimate(search, from));
    for (size_t i = 0; i < steps->count; i++) {
        double there = search_weighted(search, search_estimate(search, steps->items[i].to));
        search->outcome.violations += !fits_budget(here, there + steps->items[i].cost);
    }
}

static bool search_expand(Search *search, uint32_t number) {
    Node from = *search_node(search, number);
    Steps *steps = &search->work->steps;
    steps->count = 0;
    if (!search->space.steps(search->space.world, from.state, steps)) return false;
    if (search->space.estimate && search->method.algorithm == ALGORITHM_ASTAR)
        search_count_violations(search, from.state, steps);
    for (size_t i = 0, count = steps->count; i < count; i++) {
        const Step *step = &steps->items[i];
        Node offer = {.g = from.g + step->cost,
                      .cost = step->cost,
                      .state = step->to,
                      .parent = number,
                      .steps = from.steps + !step->turn,
                      .heading = step->heading,
                      .turn = step->turn};
        if (!search_offer(search, offer)) return false;
    }
    return job_ok(search->job) && job_work(search->job, 1);
}

static inline bool search_dequeue(Search *search, uint32_t *number) {
    Workspace *work = search->work;
    if (search->by_radix) return radix_pop(search->job, &work->radix, number);
    if (work->heap.entries.count == 0) return false;
    *number = heap_pop(&work->heap);
    return true;
}

uint32_t search_next(Search *search) {
    if (!job_ok(search->job)) return NO_NODE;
    if (search->current != NO_NODE && !search_expand(search, search->current)) return NO_NODE;
    while (search_dequeue(search, &search->current)) {
        Node *node = &search->work->nodes.items[search->current];
        /* A node's newest entry has its least key, so any after that one is stale. */
        if (node->closed) {
            search->outcome.stale_pops++;
            continue;
        }
        if (search->outcome.expanded == search->method.max_expanded) {
            search->outcome.status = STATUS_LIMIT;
            return NO_NODE;
        }
        if (isinf(node->g)) {
            job_record(search->job, SQLITE_ERROR,
                       "a total cost is too large to be finite; scale the costs down, and mark "
                       "walls with NULL");
            return NO_NODE;
        }
        search->outcome.expanded++;
        node->closed = true;
        if (search->observer) {
            double h = search_weighted(search, search_estimate(search, node->state));
            if (!search->observer->hear(search->observer->listener, search, node, h))
                return NO_NODE;
        }
        return search->current;
    }
    return NO_NODE;
}

bool search_trace_back(Search *search, uint32_t last) {
    Workspace *work = search->work;
    size_t length = 0;
    for (uint32_t at = last; at != NO_NODE; at = search_node(search, at)->parent)
        length++;
    work->path.count = 0;
    if (!VEC_RESERVE(search->job, &work->path, length)) return false;
    work->path.count = length;
    for (uint32_t at = last; at != NO_NODE; at = search_node(search, at)->parent)
        work->path.items[--length] = at;
    search->outcome.status = STATUS_FOUND;
    return true;
}
