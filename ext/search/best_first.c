#include "search/best_first.h"

#include "base/compiler.h"

#include <float.h>
#include <string.h>

/* Under a weight, or at random, to reopen a state at once can cost hundreds of expansions for each.
 * So it waits until an exact search would have come to it. The textbook search first has an
 * allowance. */
enum { COARSE_BITS = 12, TEXTBOOK_REOPENINGS = 256 };

enum { MOST_STEPS = (1 << 29) - 1 };

double search_coarse(double cost) {
    /* From here up, the bits to be dropped would tell whole numbers apart. */
    if (cost >= 0x1p40) return cost;
    uint64_t bits;
    memcpy(&bits, &cost, sizeof bits);
    bits = (bits + (1U << (COARSE_BITS - 1))) >> COARSE_BITS << COARSE_BITS;
    memcpy(&cost, &bits, sizeof cost);
    return cost;
}

/* Its number is then node_count less one. NULL if the job failed. */
static inline Node *search_add_node(Search *search) {
    uint32_t number = search->node_count;
    if (number % NODE_PAGE == 0 &&
        !pages_add(search->job, &search->work->nodes, number / NODE_PAGE))
        return NULL;
    return search_numbered(search->work, search->node_count++);
}

void search_begin(Search *search) {
    static const char *const names[] = {"buckets", "astar", "dijkstra", "random"};
    const Method *method = &search->method;
    Space *space = &search->space;
    bool automatic = method->algorithm == ALGORITHM_AUTO;
    search->current = NULL;
    search->reopened = search->node_count = 0;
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

    queue_reset(&search->work->queue, method->algorithm == ALGORITHM_RANDOM ? 0 : space->typical);
    pages_reset(&search->work->pages, sizeof(uint32_t[NODE_PAGE]));
    pages_reset(&search->work->nodes, sizeof(Node[NODE_PAGE]));
    Node *unmet = search_add_node(search);
    if (unmet) *unmet = (Node){.g = NAN};
}

/* Where the number of a state's node is kept. NULL if the job failed. */
static inline uint32_t *search_slot(Search *search, State state) {
    uint32_t *page = pages_find(&search->work->pages, state / NODE_PAGE);
    if (!page && (page = pages_add(search->job, &search->work->pages, state / NODE_PAGE)))
        memset(page, 0, sizeof(uint32_t[NODE_PAGE]));
    return page ? page + state % NODE_PAGE : NULL;
}

static inline double search_estimate(const Search *search, State state) {
    return search->space.estimate ? search->space.estimate(search->space.context, state) : 0;
}

static inline double search_weighted(const Search *search, double h) {
    return lesser(h * search->method.weight, DBL_MAX);
}

static bool search_record(Search *search, const Node *node, bool expands) {
    Event event = {node->state, node->parent, node->g,
                   search_weighted(search, search_estimate(search, node->state)), expands};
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

SPECIALISED bool search_enqueue(Search *search, Node *node, uint32_t number, double h) {
    const Space *space = &search->space;
    double key = node->g + search_weighted(search, h);
    if (search->tolerant) key = search_coarse(key);
    if (search->method.algorithm == ALGORITHM_RANDOM) {
        search->random = search->random * 6364136223846793005U + 1442695040888963407U;
        key = (double)(search->random >> 11);
    }
    if (node->was_closed && search_makes_wait(search)) {
        node->waits = true;
        key = search_waiting_key(search, node->g, h);
    }
    double tie = 0;
    double rank = 0;
    if (!search->newest_first) {
        tie = search->fewest_steps ? node->steps : -node->g;
        rank = space->rank ? space->rank(space->context, node->state) : node->state;
    }
    /* Where h drowns g in the key, to go deep first would reopen states without end. */
    if (h > node->g * 0x1p30 && !search->fewest_steps) tie = node->g;
    return queue_push_ranked(search->job, &search->work->queue, key, tie, rank, number) &&
           (!search->events || search_record(search, node, false));
}

static inline bool search_improves(const Search *search, const Node *old, double g,
                                   unsigned steps) {
    if ((g >= old->g && !search->fewest_steps) || (old->closed && !search->reopens)) return false;
    if (!search->tolerant) return true;
    double before = search_coarse(old->g);
    double now = search_coarse(g);
    return now < before || (search->fewest_steps && now == before && steps < old->steps);
}

/* Takes a step into a state, if it is the first way there or a better one. */
SPECIALISED bool search_offer(Search *search, uint32_t *slot, const Node *from, const Step *step) {
    double g = from->g + step->cost;
    unsigned steps = (unsigned)from->steps + (step->via < VIA_TURN);
    Node *node = search_numbered(search->work, *slot);
    if (*slot && !search_improves(search, node, g, steps)) return true;
    double h = search_estimate(search, step->to);
    if (search->method.max_cost < INFINITY) {
        /* An estimate may be a little high through rounding, so it gets the full tolerance. */
        double least = search->exhaustive ? 0 : (g + h) * (1 - 2 * TOLERANCE);
        if (!fits_budget(g, search->method.max_cost) || least > search->method.max_cost)
            return true;
    }
    if (h == INFINITY && search->space.prunes && !search->exhaustive) return true;
    bool was_closed = node->was_closed;
    if (!*slot) {
        if (!(node = search_add_node(search))) return false;
        *slot = search->node_count - 1;
    }
    *node = (Node){g,
                   step->cost,
                   step->to,
                   from->state,
                   step->via,
                   steps & MOST_STEPS,
                   .was_closed = was_closed};
    return search_enqueue(search, node, *slot, h);
}

bool search_add_source(Search *search, State state, double g) {
    uint32_t *slot = job_ok(search->job) ? search_slot(search, state) : NULL;
    return slot && search_offer(search, slot, &(Node){.g = g, .state = NO_STATE},
                                &(Step){0, state, VIA_NOTHING});
}

static void search_count_violations(Search *search, State from, const Steps *steps) {
    double here = search_weighted(search, search_estimate(search, from));
    for (size_t i = 0; i < steps->count; i++) {
        double there = search_weighted(search, search_estimate(search, steps->items[i].to));
        search->outcome.violations += !fits_budget(here, there + steps->items[i].cost);
    }
}

static bool search_expand(Search *search, const Node *from) {
    Steps *steps = &search->work->steps;
    steps->count = 0;
    if (!search->space.steps(search->space.context, from->state, steps)) return false;
    if (search->method.algorithm == ALGORITHM_ASTAR && search->space.estimate &&
        (!search->space.consistent || search->method.weight > 1))
        search_count_violations(search, from->state, steps);
    uint32_t *own = pages_find(&search->work->pages, from->state / NODE_PAGE);
    VEC_EACH (step, steps) {
        uint32_t *slot = (step->to ^ from->state) < NODE_PAGE ? own + step->to % NODE_PAGE
                                                              : search_slot(search, step->to);
        if (!slot || !search_offer(search, slot, from, step)) return false;
    }
    return job_ok(search->job) && job_work(search->job, 1);
}

State search_next(Search *search) {
    Job *job = search->job;
    Queue *queue = &search->work->queue;
    Outcome *outcome = &search->outcome;
    if (!job_ok(job) || (search->current && !search_expand(search, search->current)))
        return NO_STATE;
    if ((int64_t)queue->count > outcome->max_open) outcome->max_open = (int64_t)queue->count;
    search->current = NULL;
    for (QueueEntry entry; queue_pop(job, queue, &entry);) {
        Node *node = search_numbered(search->work, entry.item);
        if (node->closed ||
            (node->waits && entry.key < search_waiting_key(search, node->g,
                                                           search_estimate(search, node->state)))) {
            outcome->stale_pops++;
            continue;
        }
        if (outcome->expanded == search->method.max_expanded) {
            outcome->status = STATUS_LIMIT;
            return NO_STATE;
        }
        if (!search_is_finite(job, node->g)) return NO_STATE;
        outcome->expanded++;
        outcome->work += WORK_OF_A_NODE;
        node->closed = node->was_closed = true;
        search->key = entry.key;
        if (search->events && !search_record(search, node, true)) return NO_STATE;
        search->current = node;
        return node->state;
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
