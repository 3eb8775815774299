/* How the best-first search takes a step into a state. It is inline, so that a Space's `expand` can
 * build it into its own loop, together with its own estimate and rank. */
#ifndef SEARCH_BEST_FIRST_RELAX_H
#define SEARCH_BEST_FIRST_RELAX_H

#include "base/compiler.h"
#include "search/best_first/nodes.h"

#include <float.h>

enum { MAX_STEPS = (1 << 29) - 1 };

/* Its number is then node_count less one. NULL if the job failed. */
ALWAYS_INLINE Node *search_add_node(Search *search) {
    uint32_t number = search->node_count;
    if (number % NODE_PAGE == 0 &&
        !pages_add(search->job, &search->work->nodes, number / NODE_PAGE))
        return NULL;
    return search_numbered(search->work, search->node_count++);
}

uint32_t *search_add_page(Search *search, State state);

/* Where the number of a state's node is kept. NULL if the job failed. */
ALWAYS_INLINE uint32_t *search_slot(Search *search, State state) {
    uint32_t *page = pages_find(&search->work->pages, state / NODE_PAGE);
    if (!page && !(page = search_add_page(search, state))) return NULL;
    return page + state % NODE_PAGE;
}

static inline double search_weighted(const Search *search, double h) {
    return min_double(h * search->method.weight, DBL_MAX);
}

/* The key of a node that is opened at random or again, and would otherwise have `key`. */
double search_unusual_key(Search *search, Node *node, double h, double key);

bool search_record(Search *search, const Node *node, bool expands);

ALWAYS_INLINE bool search_improves(const Search *search, const Node *old, double g,
                                   unsigned steps) {
    if ((g >= old->g && !search->fewest_steps) || (old->closed && !search->reopens)) return false;
    if (!search->tolerant) return true;
    double before = search_coarse(old->g);
    double now = search_coarse(g);
    return now < before || (search->fewest_steps && now == before && steps < old->steps);
}

/* Takes a step into a state, if it is the first way there or a better one. `estimate` and `rank`
 * are the Space's. */
ALWAYS_INLINE bool search_offer(Search *search, uint32_t *slot, const Node *from, Step step,
                                Measure *estimate, Measure *rank) {
    double g = from->g + step.cost;
    unsigned steps = (unsigned)from->steps + (step.via < VIA_TURN);
    uint32_t number = *slot;
    Node *node = number ? search_numbered(search->work, number) : NULL;
    if (node && !search_improves(search, node, g, steps)) return true;
    double h = estimate ? estimate(search->space.context, step.to) : 0;
    double order = search->newest_first ? 0 : rank ? rank(search->space.context, step.to) : step.to;
    if (search->method.max_cost < INFINITY) {
        /* An estimate may be a little high through rounding, so it gets the full tolerance. */
        double least = search->exhaustive ? 0 : (g + h) * (1 - 2 * TOLERANCE);
        if (!fits_budget(g, search->method.max_cost) || least > search->method.max_cost)
            return true;
    }
    if (h > DBL_MAX && search->space.prunes && !search->exhaustive) return true;
    bool was_closed = node && node->was_closed;
    if (!node) {
        number = search->node_count;
        if (!(node = search_add_node(search))) return false;
        *slot = number;
    }
    *node = (Node){
        g, step.cost, step.to, from->state, step.via, steps & MAX_STEPS, .was_closed = was_closed};

    double key = estimate ? g + search_weighted(search, h) : g;
    if (search->tolerant) key = search_coarse(key);
    if (was_closed || search->method.algorithm == ALGORITHM_RANDOM)
        key = search_unusual_key(search, node, h, key);
    double tie = search->newest_first ? 0 : search->fewest_steps ? steps & MAX_STEPS : -g;
    /* Where h drowns g in the key, to go deep first would reopen states without end. */
    if (estimate && h > g * 0x1p30 && !search->fewest_steps) tie = g;
    return queue_push_ranked(search->job, &search->work->queue, key, tie, order, number) &&
           (!search->events || search_record(search, node, false));
}

/* Expands a node by the Space's `steps`. */
bool search_expand(Search *search, const Node *from);

#endif
