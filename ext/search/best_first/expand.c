/* The commonest expansions, with the steps, the estimate and the queue built into one loop. They
 * take the same steps in the same order as search_expand, at less than half the price. */
#include "search/best_first/metric_space.h"
#include "search/best_first/relax.h"

_Static_assert((int)NODE_PAGE == TILE_CELLS, "a page of nodes is a tile");

ALWAYS_INLINE double estimate_by_distance(void *context, State place) {
    const MetricSpace *space = context;
    return target_lone_distance(space->target, grid_point(&space->metric->world->grid, place));
}

ALWAYS_INLINE double rank_of_place(void *context, State place) {
    return metric_space_rank_of(context, place, 0);
}

/* It tries every flat move, or every second one. */
ALWAYS_INLINE bool expand_cell(Search *search, const Node *from, int every, Measure *estimate) {
    Metric *metric = ((const MetricSpace *)search->space.context)->metric;
    Place place = from->state;
    const Prices *prices = metric_known(metric, place / TILE_CELLS, OUT);
    if (!prices || !prices_are_plain(prices, metric->moves) || prices->has_portals)
        return search_expand(search, from);
    unsigned cell = place % TILE_CELLS;
    uint32_t *own = (uint32_t *)pages_find(&search->work->pages, place / NODE_PAGE) + cell;
    bool in_bytes = plane_is_bytes(prices->cell_costs);
    double costs[FLAT_MOVES];
    Place ends[FLAT_MOVES];
    uint32_t *slots[FLAT_MOVES];
    /* Most steps improve nothing, and no processor can guess which. So none gets a branch. */
    unsigned better = 0;
    UNROLLED(8)
    for (int move = 0; move < FLAT_MOVES; move += every) {
        Offset to = compass[move + move];
        bool legal = mask_has(&prices->legal[move], cell);
        int shift = to.y * TILE_SIDE + to.x;
        if ((to.x && place_x(place) == (to.x < 0 ? 0 : TILE_SIDE - 1)) ||
            (to.y && place_y(place) == (to.y < 0 ? 0 : TILE_SIDE - 1))) {
            if (!legal) continue;
            ends[move] = tile_step(prices->tile, cell, to.x, to.y, 0);
            if (!(slots[move] = search_slot(search, ends[move]))) return false;
        } else {
            ends[move] = place + (Place)shift;
            slots[move] = own + shift;
        }
        costs[move] = prices_plain_at(prices, metric->moves, OUT, move, cell, in_bytes);
        bool worse = from->g + costs[move] >= search_numbered(search->work, *slots[move])->g;
        better |= (unsigned)(legal & !worse) << move;
    }
    for (; better; better &= better - 1) {
        unsigned move = (unsigned)__builtin_ctz(better);
        if (!search_offer(search, slots[move], from, (Step){costs[move], ends[move], move},
                          estimate, rank_of_place))
            return false;
    }
    return true;
}

ALWAYS_INLINE bool expand_cell_by_moves(Search *search, const Node *from, Measure *estimate) {
    const Metric *metric = ((const MetricSpace *)search->space.context)->metric;
    return metric->moves->used & DIAGONAL_MOVES ? expand_cell(search, from, 1, estimate)
                                                : expand_cell(search, from, 2, estimate);
}

static bool expand_cell_by_distance(Search *search, const Node *from) {
    return expand_cell_by_moves(search, from, estimate_by_distance);
}

static bool expand_any_cell(Search *search, const Node *from) {
    return expand_cell_by_moves(search, from, search->space.estimate);
}

/* A graph's nodes lie far apart in memory, so their edges are prefetched as they are opened. */
static bool expand_node(Search *search, const Node *from) {
    const MetricSpace *space = search->space.context;
    const Adjacency *edges = &space->metric->world->graph.adjacency[space->states.direction];
    if (!edges->first) return search_expand(search, from);
    const Step *first = edges->steps + edges->first[from->state];
    const Step *end = edges->steps + edges->first[from->state + 1];
    for (const Step *edge = first; edge < end; edge++) {
        uint32_t *slot = search_slot(search, edge->to);
        if (!slot) return false;
        if (from->g + edge->cost >= search_numbered(search->work, *slot)->g) continue;
        adjacency_prefetch(edges, edge->to);
        if (!search_offer(search, slot, from, *edge, search->space.estimate, NULL)) return false;
    }
    return true;
}

void metric_space_choose_expansion(MetricSpace *space) {
    Space *searched = &space->search.space;
    const Target *target = space->target;
    bool by_distance = searched->estimate && !target->heuristic &&
                       space->search.method.algorithm <= ALGORITHM_ASTAR;
    bool is_graph = space->metric->world->is_graph;
    if (!is_graph && space->states.direction == OUT)
        searched->expand = by_distance && target->lone && target->within == 0
                               ? expand_cell_by_distance
                               : expand_any_cell;
    else if (is_graph && !space->metric->base)
        searched->expand = expand_node;
}
