#include "search/best_first/best_first.h"

#include <float.h>

/* Under a weight, or at random, reopening each state at once can take hundreds of expansions for
 * each cell. So a reopened state is keyed by w * (g + h), which puts off its repair. "astar" does
 * that only after so many reopenings, so that on small maps it is the textbook's. */
enum { TEXTBOOK_REOPENINGS = 256, MAX_STEPS = (1 << 29) - 1 };

/* Its number is then node_count less one. NULL if the job failed. */
ALWAYS_INLINE Node *search_add_node(Search *search) {
    uint32_t number = search->node_count;
    if (number % NODE_PAGE == 0 &&
        !pages_add(search->job, &search->work->nodes, number / NODE_PAGE))
        return NULL;
    return search_numbered(search->work, search->node_count++);
}

void search_begin(Search *search) {
    static const char *const names[] = {"best-first", "astar", "dijkstra", "random"};
    const Method *method = &search->method;
    Space *space = &search->space;
    bool automatic = method->algorithm == ALGORITHM_AUTO;
    bool random = method->algorithm == ALGORITHM_RANDOM;
    if (method->algorithm > ALGORITHM_ASTAR) space->estimate = NULL;
    search->outcome = (Outcome){.status = STATUS_NO_PATH, .algorithm = names[method->algorithm]};
    search->fewest_steps &= automatic;
    search->newest_first = automatic && method->weight == 1 && !search->fewest_steps;
    search->tolerant = automatic && (space->estimate || search->fewest_steps);
    search->counts_violations =
        !automatic && space->estimate && (!space->consistent || method->weight > 1);
    if (!space->expand || search->fewest_steps || search->counts_violations)
        space->expand = search_expand;

    /* A search that promises no cheapest path keeps its promise without reopening. With a budget
     * it must reopen, or it might miss the only path that fits. */
    bool inexact = random || (automatic && method->weight > 1 && space->consistent);
    search->reopens = !inexact || isfinite(method->max_cost);

    queue_reset(&search->work->queue, random ? 0 : space->typical);
    pages_reset(&search->work->pages, sizeof(uint32_t[NODE_PAGE]));
    pages_reset(&search->work->nodes, sizeof(Node[NODE_PAGE]));
    Node *unmet = search_add_node(search);
    if (unmet) *unmet = (Node){.g = NAN};
}

static double search_estimate(const Search *search, State state) {
    return search->space.estimate ? search->space.estimate(search->space.context, state) : 0;
}

static double search_weighted(const Search *search, double h) {
    return min_double(h * search->method.weight, DBL_MAX);
}

/* Whether a way with this total and so many steps is better than the one in a slot. */
ALWAYS_INLINE bool search_improves(const Search *search, uint32_t slot, double g, unsigned steps) {
    if (slot == 0) return true;
    const Node *old = search_numbered(search->work, slot);
    if ((g >= old->g && !search->fewest_steps) || (old->closed && !search->reopens)) return false;
    if (!search->tolerant) return true;
    double before = search_coarse(old->g);
    double now = search_coarse(g);
    return now < before || (search->fewest_steps && now == before && steps < old->steps);
}

/* Whether a state with this total and estimate is not worth opening. An estimate may be a little
 * high through rounding, so it gets the full tolerance. */
ALWAYS_INLINE bool search_prunes(const Search *search, double g, double h) {
    double budget = search->method.max_cost;
    if (budget == INFINITY)
        return h > DBL_MAX && search->method.algorithm == ALGORITHM_AUTO && !search->exhaustive;
    return !fits_budget(g, budget) ||
           (!search->exhaustive && (g + h) * (1 - 2 * TOLERANCE) > budget);
}

/* The node's key in the queue. It decides whether the node is deferred. */
ALWAYS_INLINE double search_key(Search *search, Node *node, double h) {
    const Method *method = &search->method;
    if (method->algorithm == ALGORITHM_RANDOM) {
        search->random = search->random * 6364136223846793005U + 1442695040888963407U;
        node->deferred = node->was_closed;
        return node->deferred ? min_double((node->g + 1) * 0x1p53, DBL_MAX)
                              : (double)(search->random >> 11);
    }
    if (node->was_closed && method->weight > 1 &&
        (method->algorithm == ALGORITHM_AUTO || ++search->reopened > TEXTBOOK_REOPENINGS)) {
        node->deferred = true;
        return search_weighted(search, node->g + h);
    }
    return node->g + search_weighted(search, h);
}

ALWAYS_INLINE unsigned steps_after(const Node *from, Step step) {
    return ((unsigned)from->steps + (step.via < VIA_TURN)) & MAX_STEPS;
}

/* Opens a state by a step that improves it. */
ALWAYS_INLINE void search_open(Search *search, uint32_t *slot, const Node *from, Step step,
                               double h, double rank) {
    double g = from->g + step.cost;
    if (search_prunes(search, g, h)) return;
    uint32_t number = *slot ? *slot : search->node_count;
    Node *node = *slot ? search_numbered(search->work, number) : search_add_node(search);
    if (!node) return;
    bool was_closed = *slot && node->was_closed;
    unsigned steps = steps_after(from, step);
    *slot = number;
    *node = (Node){
        g, step.cost, step.to, from->state, step.via, steps & MAX_STEPS, .was_closed = was_closed};
    double key = search_key(search, node, h);
    double tie = search->newest_first ? 0 : -g;
    /* Where h drowns g in the key, to go deep first would reopen states without end. */
    if (h > g * 0x1p30) tie = g;
    if (search->fewest_steps) tie = steps;
    /* An entry is the node's number, and in its low bit whether it is deferred. */
    queue_push_ranked(search->job, &search->work->queue,
                      search->tolerant ? search_coarse(key) : key, tie,
                      search->newest_first ? 0 : rank, number << 1 | node->deferred);
    if (search->space.record)
        search->space.record(search->space.context, node, search_weighted(search, h), false);
}

void search_relax(Search *search, uint32_t *slot, const Node *from, Step step, double h,
                  double rank) {
    if (search_improves(search, *slot, from->g + step.cost, steps_after(from, step)))
        search_open(search, slot, from, step, h, rank);
}

ALWAYS_INLINE void search_take(Search *search, const Node *from, Step step) {
    const Space *space = &search->space;
    uint32_t *slot = search_slot(search, step.to);
    if (!slot || !search_improves(search, *slot, from->g + step.cost, steps_after(from, step)))
        return;
    double rank =
        space->rank && !search->newest_first ? space->rank(space->context, step.to) : step.to;
    search_open(search, slot, from, step, search_estimate(search, step.to), rank);
}

bool search_add_source(Search *search, State state, double g) {
    if (job_ok(search->job))
        search_take(search, &(Node){.g = g, .state = NO_STATE}, (Step){0, state, VIA_NOTHING});
    return job_ok(search->job);
}

void search_expand(Search *search, const Node *from) {
    Steps *steps = &search->work->steps;
    steps->count = 0;
    if (!search->space.steps(search->space.context, from->state, steps)) return;
    if (search->counts_violations) {
        double here = search_weighted(search, search_estimate(search, from->state));
        VEC_EACH (step, steps) {
            double there = search_weighted(search, search_estimate(search, step->to));
            search->outcome.violations += !fits_budget(here, there + step->cost);
        }
    }
    for (size_t i = 0; i < steps->count && job_ok(search->job); i++)
        search_take(search, from, steps->items[i]);
}

State search_next(Search *search) {
    Job *job = search->job;
    Queue *queue = &search->work->queue;
    Outcome *outcome = &search->outcome;
    if (search->current && job_ok(job)) search->space.expand(search, search->current);
    if (!job_ok(job) || !job_work(job, 1)) return NO_STATE;
    outcome->max_open = max_int64(outcome->max_open, (int64_t)queue->count);
    search->current = NULL;
    for (QueueEntry entry; queue_pop(job, queue, &entry);) {
        Node *node = search_numbered(search->work, entry.item >> 1);
        if (node->closed || node->deferred > (entry.item & 1)) {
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
        search->current = node;
        if (search->space.record)
            search->space.record(search->space.context, node,
                                 search_weighted(search, search_estimate(search, node->state)),
                                 true);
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
