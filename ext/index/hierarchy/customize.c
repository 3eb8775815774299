/* The weights of the arcs: all of them, or those that an edit changes. An arc is priced by its own
 * edges, and by each lower triangle, which is two arcs that share a tail and end at its two ends.
 * Ties go to fewer hops and then to the lower node, so both ways give the same shortcuts. */
#include "index/hierarchy/hierarchy.h"

/* The most nodes that edits may move to the top of the order. Each makes the tree higher by one. */
enum { MAX_PROMOTED = 256 };

static void arc_price_by_edges(Hierarchy *hierarchy, const Graph *graph, uint32_t arc) {
    for (int way = OUT; way <= IN; way++) {
        double weight = INFINITY;
        Shortcut shortcut = {0, 0};
        for (uint32_t number = hierarchy->arc_edges[arc]; number != NO_EDGE;
             number = hierarchy->next_edges.items[number]) {
            const GraphEdge *edge = &graph->edges.items[number];
            int tail_side = hierarchy_rank(hierarchy, edge->ends[0]) == hierarchy->heads[arc];
            double cost = edge->costs[tail_side ^ way];
            if (cost < weight || (cost == weight && shortcut.hops &&
                                  graph->precedes(graph->ids, number, shortcut.via))) {
                weight = cost;
                shortcut = (Shortcut){1, number};
            }
        }
        hierarchy->weights[way][arc] = weight;
        hierarchy->shortcuts[way][arc] = shortcut;
    }
}

/* Offers one direction of an arc the path down one arc to `middle`, and up another. */
ALWAYS_INLINE void arc_offer(Hierarchy *hierarchy, Direction way, uint32_t arc, Rank middle,
                             uint32_t down, uint32_t up) {
    double weight = hierarchy->weights[IN][down] + hierarchy->weights[OUT][up];
    double *known = &hierarchy->weights[way][arc];
    if (weight > *known) return;
    Shortcut *shortcut = &hierarchy->shortcuts[way][arc];
    uint32_t hops = hierarchy->shortcuts[IN][down].hops + hierarchy->shortcuts[OUT][up].hops;
    if (weight == *known && hops >= shortcut->hops) return;
    *known = weight;
    *shortcut = (Shortcut){hops, middle};
}

bool hierarchy_customize(Job *job, Hierarchy *hierarchy, const Graph *graph) {
    AUTO_FREE uint32_t *arc_at = mem_alloc(job, hierarchy->height, sizeof *arc_at); /* by depth */
    for (Rank rank = 1; arc_at && rank <= hierarchy->node_count; rank++) {
        HierarchyNode node = hierarchy->nodes[rank];
        if (!job_work(job, 1 + (size_t)node.count * node.count / 16)) break;
        for (uint32_t arc = node.first; arc < node.first + node.count; arc++) {
            arc_at[hierarchy->depths[arc]] = arc;
            arc_price_by_edges(hierarchy, graph, arc);
        }
        for (uint32_t i = hierarchy->first_lower[rank]; i < hierarchy->first_lower[rank + 1]; i++) {
            LowerArc lower = hierarchy->lowers[i];
            for (uint32_t other = hierarchy->nodes[lower.tail].first; other < lower.arc; other++) {
                uint32_t arc = arc_at[hierarchy->depths[other]];
                arc_offer(hierarchy, OUT, arc, lower.tail, lower.arc, other);
                arc_offer(hierarchy, IN, arc, lower.tail, other, lower.arc);
            }
        }
    }
    return job_ok(job);
}

/* Offers an arc each of its lower triangles, by merging the lower arcs of its two ends. */
static void arc_price_by_triangles(Hierarchy *hierarchy, Rank tail, uint32_t arc) {
    const LowerArc *lowers = hierarchy->lowers;
    const uint32_t *of_tail = hierarchy->first_lower + tail;
    const uint32_t *of_head = hierarchy->first_lower + hierarchy->heads[arc];
    /* Only those of the head's that lie in the tail's subtree can be shared. */
    uint32_t j = of_head[0];
    for (uint32_t left = of_head[1] - j; left > 1; left -= left / 2)
        j += lowers[j + left / 2].tail <= hierarchy->nodes[tail].lowest ? left / 2 : 0;
    for (uint32_t i = of_tail[0]; i < of_tail[1] && j < of_head[1];) {
        LowerArc near = lowers[i], far = lowers[j];
        i += near.tail <= far.tail;
        j += far.tail <= near.tail;
        if (near.tail != far.tail) continue;
        arc_offer(hierarchy, OUT, arc, near.tail, near.arc, far.arc);
        arc_offer(hierarchy, IN, arc, near.tail, far.arc, near.arc);
    }
}

/* Whether its weights or its hops have changed. */
static bool arc_reprice(Hierarchy *hierarchy, const Graph *graph, Rank tail, uint32_t arc) {
    const double weights[] = {hierarchy->weights[OUT][arc], hierarchy->weights[IN][arc]};
    const uint32_t hops[] = {hierarchy->shortcuts[OUT][arc].hops,
                             hierarchy->shortcuts[IN][arc].hops};
    arc_price_by_edges(hierarchy, graph, arc);
    arc_price_by_triangles(hierarchy, tail, arc);
    return hierarchy->weights[OUT][arc] != weights[OUT] ||
           hierarchy->weights[IN][arc] != weights[IN] ||
           hierarchy->shortcuts[OUT][arc].hops != hops[OUT] ||
           hierarchy->shortcuts[IN][arc].hops != hops[IN];
}

/* Whether a direction of an arc goes by the triangle at `middle`, or now might. */
ALWAYS_INLINE bool arc_depends(const Hierarchy *hierarchy, Direction way, uint32_t arc, Rank middle,
                               uint32_t down, uint32_t up) {
    Shortcut shortcut = hierarchy->shortcuts[way][arc];
    double weight = hierarchy->weights[IN][down] + hierarchy->weights[OUT][up];
    return (shortcut.via == middle && shortcut.hops > 1) ||
           (weight < INFINITY && weight <= hierarchy->weights[way][arc]);
}

/* Queues the arcs that have this one in a lower triangle, where its change may matter. */
static void arc_spread(Job *job, const Hierarchy *hierarchy, Rank middle, uint32_t arc,
                       Queue *queue) {
    HierarchyNode node = hierarchy->nodes[middle];
    for (uint32_t other = node.first; other < node.first + node.count; other++) {
        if (other == arc) continue;
        uint32_t near = other > arc ? other : arc;
        uint32_t far = other + arc - near;
        Rank tail = hierarchy->heads[near];
        const HierarchyNode *above = &hierarchy->nodes[tail];
        /* Along a separator, the arcs to one head are in the same column. */
        uint32_t top = above->count == near - node.first
                           ? above->first + (far - node.first)
                           : hierarchy_arc(hierarchy, above, hierarchy->depths[far]);
        if (top != NO_ARC && (arc_depends(hierarchy, OUT, top, middle, near, far) ||
                              arc_depends(hierarchy, IN, top, middle, far, near)))
            queue_push(job, queue, top, 0, tail);
    }
}

/* Reprices the queued arcs, and all that they change, from the lowest. The queue's keys are arcs,
 * which are in the order of their tails, and its items are those tails. */
static void hierarchy_repair(Job *job, Hierarchy *hierarchy, const Graph *graph, Queue *queue) {
    uint32_t last = NO_ARC; /* an arc may be queued several times */
    for (QueueEntry entry; queue_pop(job, queue, &entry) && job_work(job, 16);) {
        uint32_t arc = (uint32_t)entry.key;
        if (arc != last && arc_reprice(hierarchy, graph, entry.item, arc))
            arc_spread(job, hierarchy, entry.item, arc, queue);
        last = arc;
    }
}

/* New edges and nodes need no new dissection. It is enough to move one end of each to the top of
 * the order, where it joins every separator that the edge would cross. */
static Hierarchy *hierarchy_recontract(Job *job, const Hierarchy *old, const Graph *graph) {
    AUTO_FREE bool *promoted = mem_zeroed(job, graph->node_count + 1, sizeof *promoted);
    AUTO_FREE Place *order = mem_alloc(job, graph->node_count, sizeof *order);
    if (!job_ok(job)) return NULL;
    uint32_t count = (uint32_t)graph->node_count - old->node_count;
    memset(promoted + old->node_count + 1, true, count);
    VEC_EACH (edge, &graph->edges) {
        if (promoted[edge->ends[0]] || promoted[edge->ends[1]]) continue;
        Rank ranks[] = {hierarchy_rank(old, edge->ends[0]), hierarchy_rank(old, edge->ends[1])};
        int high = ranks[1] > ranks[0];
        promoted[edge->ends[high]] = old->nodes[ranks[high]].lowest > ranks[!high];
        count += promoted[edge->ends[high]];
    }
    if (old->promoted + count > MAX_PROMOTED) return NULL;
    size_t next[] = {0, graph->node_count - count}; /* for the others, and for the promoted */
    for (Rank rank = 1; rank <= graph->node_count; rank++) {
        Place place = rank <= old->node_count ? hierarchy_place(old, rank) : rank;
        order[next[promoted[place]]++] = place;
    }
    Hierarchy *hierarchy = hierarchy_contract(job, graph, order, INFINITY);
    if (hierarchy) hierarchy->promoted = old->promoted + count;
    return hierarchy;
}

/* Queues the arc between two nodes, and gives it; or NO_ARC. */
static uint32_t hierarchy_queue_arc(Job *job, const Hierarchy *hierarchy, const Place ends[2],
                                    Queue *queue) {
    uint32_t arc = hierarchy_arc_between(hierarchy, ends);
    size_t tail = min_size(hierarchy_rank(hierarchy, ends[0]), hierarchy_rank(hierarchy, ends[1]));
    if (arc != NO_ARC) queue_push(job, queue, arc, 0, (Rank)tail);
    return arc;
}

/* Moves an edited edge from its old arc to its new one, and queues both. False if it has none. */
static bool hierarchy_refile(Job *job, Hierarchy *hierarchy, const GraphEdge *edge,
                             const EdgeEdit *edit, Queue *queue) {
    if (edit->old_ends[0] != edit->old_ends[1]) {
        uint32_t old_arc = hierarchy_queue_arc(job, hierarchy, edit->old_ends, queue);
        assert(old_arc != NO_ARC);
        uint32_t *link = &hierarchy->arc_edges[old_arc];
        while (*link != edit->number)
            link = &hierarchy->next_edges.items[*link];
        *link = hierarchy->next_edges.items[edit->number];
    }
    if (edge->ends[0] == edge->ends[1]) return hierarchy_can_price(edge);
    uint32_t arc = hierarchy_queue_arc(job, hierarchy, edge->ends, queue);
    if (arc != NO_ARC) hierarchy_file_edge(hierarchy, edit->number, arc);
    return arc != NO_ARC && hierarchy_can_price(edge);
}

void hierarchy_edit(Job *job, Hierarchy **hierarchy, const Graph *graph, const EdgeEdit *edits,
                    size_t count) {
    /* To repair one edit takes about as long as to price so many arcs in a full pass. */
    enum { ARCS_PRICED_IN_A_REPAIR = 512 };
    Hierarchy *old = *hierarchy;
    Queue queue = {0};
    queue_reset(&queue, 0);
    bool fits = graph->node_count == old->node_count &&
                VEC_RESERVE(job, &old->next_edges, graph->edges.count);
    for (const EdgeEdit *edit = edits; fits && edit < edits + count; edit++)
        fits = hierarchy_refile(job, old, &graph->edges.items[edit->number], edit, &queue);
    if (fits && count > 1 + old->arc_count / ARCS_PRICED_IN_A_REPAIR)
        hierarchy_customize(job, old, graph);
    else if (fits)
        hierarchy_repair(job, old, graph, &queue);
    queue_free(&queue);
    if (fits && job_ok(job)) return;
    *hierarchy = job_ok(job) ? hierarchy_recontract(job, old, graph) : NULL;
    shared_drop(old);
}
