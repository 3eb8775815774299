#include "search/best_first.h"

#include <float.h>
#include <string.h>

/* Under a weight, or at random, to reopen a state at once can cost hundreds of expansions for each.
 * So it waits until an exact search would have come to it. The textbook search first has an
 * allowance. */
enum { COARSE_BITS = 12, TEXTBOOK_REOPENINGS = 256 };

double search_coarse(double cost) {
    /* From here up, the bits to be dropped would tell whole numbers apart. */
    if (cost >= 0x1p40) return cost;
    uint64_t bits;
    memcpy(&bits, &cost, sizeof bits);
    bits = (bits + (1U << (COARSE_BITS - 1))) >> COARSE_BITS << COARSE_BITS;
    memcpy(&cost, &bits, sizeof cost);
    return cost;
}

static bool before_by_number(void *context, State a, State b) {
    (void)context;
    return a < b;
}

void search_begin(Search *search) {
    static const char *const names[] = {"buckets", "astar", "dijkstra", "random"};
    const Method *method = &search->method;
    Space *space = &search->space;
    bool automatic = method->algorithm == ALGORITHM_AUTO;
    search->current = NO_STATE;
    search->reopened = 0;
    search->fewest_steps = search->fewest_steps && automatic;
    search->outcome = (Outcome){.status = STATUS_NO_PATH, .algorithm = names[method->algorithm]};
    search->newest_first = automatic && method->weight == 1 && !search->fewest_steps;
    if (automatic && !search->newest_first) search->outcome.algorithm = "heap";
    if (method->algorithm > ALGORITHM_ASTAR) space->estimate = NULL;
    search->tolerant = automatic && (space->estimate || search->fewest_steps);

    /* A search that promises no cheapest path keeps its promise without reopening. With a budget
     * it must reopen, or it might miss the only path that fits. */
    bool inexact = method->algorithm == ALGORITHM_RANDOM ||
                   (automatic && method->weight > 1 && space->consistent);
    search->reopens = !inexact || isfinite(method->max_cost);

    QueueOrder *before = search->newest_first ? NULL
                         : space->before      ? space->before
                                              : before_by_number;
    queue_reset(&search->work->queue, method->algorithm == ALGORITHM_RANDOM ? 0 : space->typical,
                before, space->context);
    pages_reset(&search->work->pages, sizeof(NodePage));
}

static NodePage *search_add_page(Search *search, State state) {
    NodePage *page = pages_add(search->job, &search->work->pages, state / NODE_PAGE);
    if (page) memset(page->g, UINT8_MAX, sizeof page->g); /* a NaN */
    return page;
}

static inline NodePage *search_page(Search *search, State state) {
    NodePage *page = pages_find(&search->work->pages, state / NODE_PAGE);
    return page ? page : search_add_page(search, state);
}

static inline double search_estimate(const Search *search, State state) {
    return search->space.estimate ? search->space.estimate(search->space.context, state) : 0;
}

static inline double search_weighted(const Search *search, double h) {
    return lesser(h * search->method.weight, DBL_MAX);
}

static bool search_record(Search *search, State state, bool expands) {
    Event event = {state, search_node(search->work, state)->parent, search_g(search->work, state),
                   search_weighted(search, search_estimate(search, state)), expands};
    return VEC_PUSH(search->job, search->events, event);
}

static bool search_makes_wait(Search *search) {
    const Method *method = &search->method;
    return method->algorithm == ALGORITHM_RANDOM ||
           (method->weight > 1 &&
            (method->algorithm == ALGORITHM_AUTO || ++search->reopened > TEXTBOOK_REOPENINGS));
}

static double search_waiting_key(const Search *search, double g, double h) {
    if (search->method.algorithm == ALGORITHM_RANDOM) return lesser((g + 1) * 0x1p53, DBL_MAX);
    double key = search_weighted(search, g + h);
    return search->tolerant ? search_coarse(key) : key;
}

static inline bool search_enqueue(Search *search, State state, Node *node, double g, double h) {
    double key = g + search_weighted(search, h);
    if (search->tolerant) key = search_coarse(key);
    if (search->method.algorithm == ALGORITHM_RANDOM) {
        search->random = search->random * 6364136223846793005U + 1442695040888963407U;
        key = (double)(search->random >> 11);
    }
    node->waits = node->was_closed && search_makes_wait(search);
    if (node->waits) key = search_waiting_key(search, g, h);
    double tie = search->newest_first ? 0 : search->fewest_steps ? node->steps : -g;
    return queue_push(search->job, &search->work->queue, key, tie, state) &&
           (!search->events || search_record(search, state, false));
}

static inline bool search_improves(const Search *search, const Node *old, double old_g, double g,
                                   uint32_t steps) {
    if (old->closed && !search->reopens) return false;
    if (!search->tolerant) return g < old_g;
    double before = search_coarse(old_g);
    double now = search_coarse(g);
    return now < before || (search->fewest_steps && now == before && steps < old->steps);
}

/* Takes a way into a state, if it is the first or a better one. */
static inline bool search_offer(Search *search, NodePage *page, State state, double g, Node offer) {
    Node *node = &page->nodes[state % NODE_PAGE];
    double *known = &page->g[state % NODE_PAGE];
    if (!isnan(*known)) {
        if (!search_improves(search, node, *known, g, offer.steps)) return true;
        offer.was_closed = node->was_closed;
    }
    double h = search_estimate(search, state);
    if (search->method.max_cost < INFINITY) {
        /* An estimate may be a little high through rounding, so it gets the full tolerance. */
        double least = search->exhaustive ? 0 : (g + h) * (1 - 2 * TOLERANCE);
        if (!fits_budget(g, search->method.max_cost) || least > search->method.max_cost)
            return true;
    }
    if (h == INFINITY && search->space.prunes && !search->exhaustive) return true;
    *known = g;
    *node = offer;
    return search_enqueue(search, state, node, g, h);
}

bool search_add_source(Search *search, State state, double g) {
    NodePage *page = job_ok(search->job) ? search_page(search, state) : NULL;
    return page &&
           search_offer(search, page, state, g, (Node){.parent = NO_STATE, .via = VIA_NOTHING});
}

static void search_count_violations(Search *search, State from, const Steps *steps) {
    double here = search_weighted(search, search_estimate(search, from));
    for (size_t i = 0; i < steps->count; i++) {
        double there = search_weighted(search, search_estimate(search, steps->items[i].to));
        search->outcome.violations += !fits_budget(here, there + steps->items[i].cost);
    }
}

static bool search_expand(Search *search, State from) {
    NodePage *own = pages_find(&search->work->pages, from / NODE_PAGE);
    double from_g = own->g[from % NODE_PAGE];
    uint32_t from_steps = own->nodes[from % NODE_PAGE].steps;
    Steps *steps = &search->work->steps;
    steps->count = 0;
    if (!search->space.steps(search->space.context, from, steps)) return false;
    if (search->method.algorithm == ALGORITHM_ASTAR && search->space.estimate &&
        (!search->space.consistent || search->method.weight > 1))
        search_count_violations(search, from, steps);
    for (const Step *step = steps->items, *end = step + steps->count; step < end; step++) {
        NodePage *page = (step->to ^ from) < NODE_PAGE ? own : search_page(search, step->to);
        if (!page) return false;
        double g = from_g + step->cost;
        if (g >= page->g[step->to % NODE_PAGE] && !search->fewest_steps) continue;
        Node offer = {step->cost, from, step->via, .steps = from_steps + (step->via != VIA_TURN)};
        if (!search_offer(search, page, step->to, g, offer)) return false;
    }
    return job_ok(search->job) && job_work(search->job, 1);
}

State search_next(Search *search) {
    Job *job = search->job;
    Queue *queue = &search->work->queue;
    Outcome *outcome = &search->outcome;
    if (!job_ok(job) || (search->current != NO_STATE && !search_expand(search, search->current)))
        return NO_STATE;
    if ((int64_t)queue->count > outcome->max_open) outcome->max_open = (int64_t)queue->count;
    search->current = NO_STATE;
    for (QueueEntry entry; queue_pop(job, queue, &entry);) {
        NodePage *page = pages_find(&search->work->pages, entry.item / NODE_PAGE);
        Node *node = &page->nodes[entry.item % NODE_PAGE];
        double g = page->g[entry.item % NODE_PAGE];
        if (node->closed ||
            (node->waits &&
             entry.key < search_waiting_key(search, g, search_estimate(search, entry.item)))) {
            outcome->stale_pops++;
            continue;
        }
        if (outcome->expanded == search->method.max_expanded) {
            outcome->status = STATUS_LIMIT;
            return NO_STATE;
        }
        if (!search_is_finite(job, g)) return NO_STATE;
        outcome->expanded++;
        outcome->work += WORK_OF_A_NODE;
        node->closed = node->was_closed = true;
        search->key = entry.key;
        if (search->events && !search_record(search, entry.item, true)) return NO_STATE;
        return search->current = entry.item;
    }
    return NO_STATE;
}

bool search_trace_back(Search *search, State last) {
    Workspace *work = search->work;
    work->path.count = 0;
    for (State at = last; at != NO_STATE;) {
        const Node *node = search_node(work, at);
        if (!VEC_PUSH(search->job, &work->path, (Step){node->cost, at, node->via})) return false;
        at = node->parent;
    }
    steps_reverse(&work->path);
    search->outcome.status = STATUS_FOUND;
    search->outcome.total = steps_total(&work->path);
    search->outcome.steps = search_node(work, last)->steps;
    return true;
}
