#include "search/best_first/best_first.h"

#include "search/best_first/relax.h"

/* Under a weight, or at random, reopening each state at once can take hundreds of expansions for
 * each cell. So a reopened state is keyed by w * (g + h), which puts off its repair. "astar" does
 * that only after so many reopenings, so that on small maps it is the textbook's. */
enum { TEXTBOOK_REOPENINGS = 256 };

static bool search_counts_violations(const Search *search) {
    return search->method.algorithm == ALGORITHM_ASTAR && search->space.estimate &&
           (!search->space.consistent || search->method.weight > 1);
}

void search_begin(Search *search) {
    static const char *const names[] = {"best-first", "astar", "dijkstra", "random"};
    const Method *method = &search->method;
    Space *space = &search->space;
    bool automatic = method->algorithm == ALGORITHM_AUTO;
    search->current = NULL;
    search->reopened = search->node_count = 0;
    search->fewest_steps = search->fewest_steps && automatic;
    search->outcome = (Outcome){.status = STATUS_NO_PATH, .algorithm = names[method->algorithm]};
    search->newest_first = automatic && method->weight == 1 && !search->fewest_steps;
    if (method->algorithm > ALGORITHM_ASTAR) space->estimate = NULL;
    search->tolerant = automatic && (space->estimate || search->fewest_steps);
    if (!space->expand || search->fewest_steps || search_counts_violations(search))
        space->expand = search_expand;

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

uint32_t *search_add_page(Search *search, State state) {
    uint32_t *page = pages_add(search->job, &search->work->pages, state / NODE_PAGE);
    return page ? memset(page, 0, sizeof(uint32_t[NODE_PAGE])) : NULL;
}

static inline double search_estimate(const Search *search, State state) {
    return search->space.estimate ? search->space.estimate(search->space.context, state) : 0;
}

bool search_record(Search *search, const Node *node, bool expands) {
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
    if (search->method.algorithm == ALGORITHM_RANDOM) return min_double((g + 1) * 0x1p53, DBL_MAX);
    double key = search_weighted(search, g + h);
    return search->tolerant ? search_coarse(key) : key;
}

double search_unusual_key(Search *search, Node *node, double h, double key) {
    if (search->method.algorithm == ALGORITHM_RANDOM) {
        search->random = search->random * 6364136223846793005U + 1442695040888963407U;
        key = (double)(search->random >> 11);
    }
    node->waits = node->was_closed && search_makes_wait(search);
    return node->waits ? search_waiting_key(search, node->g, h) : key;
}

ALWAYS_INLINE bool search_take(Search *search, const Node *from, Step step) {
    uint32_t *slot = search_slot(search, step.to);
    return slot &&
           search_offer(search, slot, from, step, search->space.estimate, search->space.rank);
}

bool search_add_source(Search *search, State state, double g) {
    return job_ok(search->job) &&
           search_take(search, &(Node){.g = g, .state = NO_STATE}, (Step){0, state, VIA_NOTHING});
}

static void search_count_violations(Search *search, State from, const Steps *steps) {
    double here = search_weighted(search, search_estimate(search, from));
    for (size_t i = 0; i < steps->count; i++) {
        double there = search_weighted(search, search_estimate(search, steps->items[i].to));
        search->outcome.violations += !fits_budget(here, there + steps->items[i].cost);
    }
}

bool search_expand(Search *search, const Node *from) {
    Steps *steps = &search->work->steps;
    steps->count = 0;
    if (!search->space.steps(search->space.context, from->state, steps)) return false;
    if (search_counts_violations(search)) search_count_violations(search, from->state, steps);
    VEC_EACH (step, steps) {
        if (!search_take(search, from, *step)) return false;
    }
    return true;
}

State search_next(Search *search) {
    Job *job = search->job;
    Queue *queue = &search->work->queue;
    Outcome *outcome = &search->outcome;
    if (search->current && job_ok(job)) search->space.expand(search, search->current);
    if (!job_ok(job) || !job_work(job, 1)) return NO_STATE;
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
