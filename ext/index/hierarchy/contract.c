/* From an order to the elimination tree and the arcs, as in the symbolic phase of a sparse Cholesky
 * factorization (Liu, 1990). */
#include "index/hierarchy/hierarchy.h"
#include "index/hierarchy/skeleton.h"

/* The most for each node and edge of the graph. Streets need 2 arcs and 10 triangles. */
enum { MAX_ARCS = 16, MAX_TRIANGLES = 2048 };

#define HIERARCHY_BLOCKS(of)                                                                       \
    {                                                                                              \
        (of)->ranks, (of)->places, (of)->nodes, (of)->depths, (of)->weights[OUT],                  \
            (of)->weights[IN], (of)->shortcuts[OUT], (of)->shortcuts[IN], (of)->heads,             \
            (of)->first_lower, (of)->lowers, (of)->arc_edges, (of)->next_edges.items, (of)->unread \
    }

static void hierarchy_clear(void *object) {
    void *blocks[] = HIERARCHY_BLOCKS((Hierarchy *)object);
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        mem_free(blocks[i]);
}

size_t hierarchy_size(const MetricIndex *index) {
    const void *blocks[] = HIERARCHY_BLOCKS((const Hierarchy *)index);
    size_t size = mem_size(index);
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        size += mem_size(blocks[i]);
    return size;
}

static bool hierarchy_make_arcs(Job *job, Hierarchy *hierarchy, uint32_t count) {
    hierarchy->arc_count = count;
    hierarchy->depths = mem_alloc(job, count, sizeof(uint16_t));
    for (int way = OUT; way <= IN; way++) {
        hierarchy->weights[way] = mem_alloc(job, (size_t)count + ROW_CHUNK, sizeof(double));
        hierarchy->shortcuts[way] = mem_alloc(job, count, sizeof(Shortcut));
    }
    return job_ok(job);
}

Hierarchy *hierarchy_new(Job *job, uint32_t node_count, uint32_t arc_count) {
    Hierarchy *hierarchy = shared_new(job, sizeof *hierarchy, hierarchy_clear);
    if (!hierarchy) return NULL;
    hierarchy->index.size = hierarchy_size;
    hierarchy->node_count = node_count;
    hierarchy->nodes = mem_alloc(job, (size_t)node_count + 1, sizeof(HierarchyNode));
    if (hierarchy->nodes) hierarchy->nodes[NO_RANK] = (HierarchyNode){0};
    if (arc_count != NO_ARC) hierarchy_make_arcs(job, hierarchy, arc_count);
    return shared_finish(job, hierarchy);
}

/* A node of the elimination tree, known by its position in the given order, from 1. */
typedef struct {
    uint32_t parent;
    uint32_t root; /* some ancestor so far, as in a union-find structure; or 0 */
    uint32_t size; /* of its subtree */
    Rank unused;   /* the highest rank in its subtree that has not been given out */
} TreeNode;

/* Grows the elimination tree of an order, and ranks the nodes in its postorder, which contracts
 * them to the same arcs. False if the tree is too high, or the job failed. */
static bool hierarchy_rank_nodes(Job *job, Hierarchy *hierarchy, const Skeleton *skeleton,
                                 const Place *order) {
    uint32_t count = skeleton->count;
    AUTO_FREE TreeNode *tree = mem_zeroed(job, (size_t)count + 1, sizeof *tree);
    Rank *ranks = hierarchy->ranks = mem_zeroed(job, (size_t)count + 1, sizeof *ranks);
    hierarchy->places = mem_zeroed(job, (size_t)count + 1, sizeof(Place));
    if (!job_ok(job)) return false;
    for (uint32_t at = 1; at <= count; at++) {
        tree[at].size = 1;
        /* For now, `ranks` has the positions of the nodes so far. */
        EACH_NEIGHBOUR(other, skeleton, order[at - 1] - 1) {
            for (uint32_t lower = ranks[*other + 1], next; lower != 0 && lower != at;
                 lower = next) {
                next = tree[lower].root;
                tree[lower].root = at;
                if (next != 0) continue;
                tree[lower].parent = at;
                tree[at].size += tree[lower].size;
            }
        }
        ranks[order[at - 1]] = at;
    }
    tree[0].unused = count;
    hierarchy->height = 1;
    for (uint32_t at = count; at > 0 && hierarchy->height <= MAX_TREE_HEIGHT; at--) {
        uint32_t above = tree[at].parent;
        Rank rank = ranks[order[at - 1]] = tree[above].unused;
        hierarchy->places[rank] = order[at - 1];
        tree[above].unused -= tree[at].size;
        tree[at].unused = rank - 1;
        Rank parent = above ? ranks[order[above - 1]] : NO_RANK;
        uint16_t depth = parent ? (uint16_t)(hierarchy->nodes[parent].depth + 1) : 0;
        hierarchy->nodes[rank] = (HierarchyNode){.parent = parent, .depth = depth};
        hierarchy->height += depth >= hierarchy->height;
    }
    return hierarchy->height <= MAX_TREE_HEIGHT;
}

/* An edge gives an arc to its higher end from each node on the way up from its lower end. This
 * counts the arcs, and lists them once `depths` is allocated. False if there are over `most`. */
static bool hierarchy_fill_in(Job *job, Hierarchy *hierarchy, const Skeleton *skeleton,
                              size_t most) {
    HierarchyNode *nodes = hierarchy->nodes;
    size_t arcs = 0;
    for (Rank rank = 1; rank <= skeleton->count; rank++) {
        nodes[rank].count = 0;
        nodes[rank].lowest = NO_RANK; /* for now, the last head that it was given */
    }
    for (Rank head = skeleton->count; head > 0 && arcs <= most && job_work(job, 1); head--) {
        EACH_NEIGHBOUR(other, skeleton, hierarchy->places[head] - 1) {
            for (Rank tail = hierarchy->ranks[*other + 1];
                 tail < head && nodes[tail].lowest != head; tail = nodes[tail].parent, arcs++) {
                if (hierarchy->depths)
                    hierarchy->depths[nodes[tail].first + nodes[tail].count] = nodes[head].depth;
                nodes[tail].count++;
                nodes[tail].lowest = head;
            }
        }
    }
    return arcs <= most && job_ok(job);
}

/* Finds the tree and the arcs. False if they would take too much, or the job failed. */
static bool hierarchy_eliminate(Job *job, Hierarchy *hierarchy, const Graph *graph,
                                const Place *order, double effort) {
    size_t size = graph->node_count + graph->edges.count;
    size_t most = MAX_ARCS * min_size(size, (NO_ARC - ROW_CHUNK) / MAX_ARCS);
    AUTO_FREE Skeleton *skeleton = skeleton_of_graph(job, graph);
    if (!skeleton || !hierarchy_rank_nodes(job, hierarchy, skeleton, order) ||
        !hierarchy_fill_in(job, hierarchy, skeleton, most))
        return false;
    uint32_t arcs = 0;
    for (Rank rank = 1; rank <= skeleton->count; rank++) {
        HierarchyNode *node = &hierarchy->nodes[rank];
        node->first = arcs;
        arcs += node->count;
        hierarchy->effort += node->count * (node->count - 1.0) / 2;
    }
    return hierarchy->effort <= min_double(effort, (double)size * MAX_TRIANGLES) &&
           hierarchy_make_arcs(job, hierarchy, arcs) &&
           hierarchy_fill_in(job, hierarchy, skeleton, most);
}

Hierarchy *hierarchy_contract(Job *job, const Graph *graph, const Place *order, double effort) {
    VEC_EACH (edge, &graph->edges) {
        if (!hierarchy_can_price(edge)) return NULL;
    }
    AUTO_DROP Hierarchy *hierarchy = hierarchy_new(job, (uint32_t)graph->node_count, NO_ARC);
    bool done = hierarchy && hierarchy_eliminate(job, hierarchy, graph, order, effort) &&
                hierarchy_link(job, hierarchy, graph) && hierarchy_customize(job, hierarchy, graph);
    return done ? shared_hold(hierarchy) : NULL;
}

uint32_t hierarchy_arc_between(const Hierarchy *hierarchy, const Place ends[2]) {
    Rank a = hierarchy_rank(hierarchy, ends[0]);
    Rank b = hierarchy_rank(hierarchy, ends[1]);
    Rank head = a > b ? a : b;
    uint32_t arc =
        hierarchy_arc(hierarchy, &hierarchy->nodes[a + b - head], hierarchy->nodes[head].depth);
    return arc != NO_ARC && hierarchy->heads[arc] == head ? arc : NO_ARC;
}

/* Finds the arcs' heads, and counts each node's lower arcs. Going down the ranks, the last node
 * seen at each depth is the ancestor there. False if the nodes are no tree in postorder. */
static bool hierarchy_find_heads(Job *job, Hierarchy *hierarchy) {
    AUTO_FREE Rank *ancestors = mem_zeroed(job, hierarchy->height, sizeof *ancestors);
    uint32_t deepest = 0;
    uint32_t end = hierarchy->arc_count;
    for (Rank rank = hierarchy->node_count; ancestors && rank > 0; rank--) {
        HierarchyNode *node = &hierarchy->nodes[rank];
        if (!job_work(job, 1) || node->depth > deepest || node->first + node->count != end ||
            node->parent != (node->depth ? ancestors[node->depth - 1] : NO_RANK))
            return false;
        ancestors[node->depth] = node->lowest = rank;
        deepest = node->depth + 1U;
        for (; end > node->first; end--) {
            hierarchy->heads[end - 1] = ancestors[hierarchy->depths[end - 1]];
            hierarchy->first_lower[hierarchy->heads[end - 1]]++;
        }
    }
    return ancestors && end == 0;
}

bool hierarchy_link(Job *job, Hierarchy *hierarchy, const Graph *graph) {
    hierarchy->heads = mem_alloc(job, hierarchy->arc_count, sizeof(Rank));
    hierarchy->lowers = mem_alloc(job, hierarchy->arc_count, sizeof(LowerArc));
    hierarchy->arc_edges = mem_filled(job, hierarchy->arc_count, sizeof(uint32_t), UINT8_MAX);
    hierarchy->first_lower = mem_zeroed(job, (size_t)hierarchy->node_count + 2, sizeof(uint32_t));
    if (!job_ok(job) || !VEC_RESERVE(job, &hierarchy->next_edges, graph->edges.count) ||
        !hierarchy_find_heads(job, hierarchy))
        return false;
    HierarchyNode *nodes = hierarchy->nodes;
    uint32_t *first = hierarchy->first_lower;
    for (Rank rank = 1; rank <= hierarchy->node_count; rank++) {
        first[rank + 1] += first[rank];
        HierarchyNode *parent = &nodes[nodes[rank].parent];
        if (nodes[rank].lowest < parent->lowest) parent->lowest = nodes[rank].lowest;
    }
    for (Rank rank = hierarchy->node_count; rank > 0; rank--) {
        for (uint32_t arc = nodes[rank].first; arc < nodes[rank].first + nodes[rank].count; arc++)
            hierarchy->lowers[--first[hierarchy->heads[arc]]] = (LowerArc){rank, arc};
    }
    for (uint32_t number = 0; number < graph->edges.count; number++) {
        const Place *ends = graph->edges.items[number].ends;
        if (ends[0] == ends[1]) continue;
        uint32_t arc = hierarchy_arc_between(hierarchy, ends);
        if (arc == NO_ARC || !job_work(job, 1)) return false;
        hierarchy_file_edge(hierarchy, number, arc);
    }
    return true;
}
