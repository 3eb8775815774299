/* From an order to the elimination tree and the arcs, as in the symbolic phase of a sparse Cholesky
 * factorization (Liu, 1990). */
#include "index/hierarchy/hierarchy.h"
#include "index/hierarchy/skeleton.h"

#include <string.h>

/* The most for each node and edge of the graph. Streets need 2 arcs and 10 triangles. */
enum { MAX_ARCS = 16, MAX_TRIANGLES = 2048 };

#define HIERARCHY_BLOCKS(of)                                                                       \
    {                                                                                              \
        (of)->ranks, (of)->places, (of)->nodes, (of)->depths, (of)->weights[OUT],                  \
            (of)->weights[IN], (of)->shortcuts[OUT], (of)->shortcuts[IN], (of)->heads,             \
            (of)->first_lower, (of)->lowers, (of)->arc_edges, (of)->next_edges.items               \
    }

static void hierarchy_clear(void *object) {
    void *blocks[] = HIERARCHY_BLOCKS((Hierarchy *)object);
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        mem_free(blocks[i]);
}

size_t hierarchy_size(const Hierarchy *hierarchy) {
    if (!hierarchy) return 0;
    const void *blocks[] = HIERARCHY_BLOCKS(hierarchy);
    size_t size = mem_size(hierarchy);
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        size += mem_size(blocks[i]);
    return size;
}

Hierarchy *hierarchy_new(Job *job, uint32_t node_count, uint32_t arc_count) {
    Hierarchy *hierarchy = shared_new(job, sizeof *hierarchy, hierarchy_clear);
    if (!hierarchy) return NULL;
    hierarchy->node_count = node_count;
    hierarchy->arc_count = arc_count;
    hierarchy->nodes = mem_alloc(job, (size_t)node_count + 1, sizeof(HierarchyNode));
    if (hierarchy->nodes) hierarchy->nodes[NO_RANK] = (HierarchyNode){0};
    hierarchy->depths = mem_alloc(job, arc_count, sizeof(uint16_t));
    for (int way = OUT; way <= IN; way++) {
        hierarchy->weights[way] = mem_alloc(job, (size_t)arc_count + ROW_CHUNK, sizeof(double));
        hierarchy->shortcuts[way] = mem_alloc(job, arc_count, sizeof(Shortcut));
    }
    return shared_finish(job, hierarchy);
}

/* Sets each node's parent, in a skeleton whose vertices are in the order of contraction. `roots`
 * is a union-find structure, and starts as zeros. */
static void elimination_grow(const Skeleton *skeleton, HierarchyNode *nodes, Rank *roots) {
    for (Rank rank = 1; rank <= skeleton->count; rank++) {
        EACH_NEIGHBOUR(other, skeleton, rank - 1) {
            for (Rank lower = *other + 1, next; lower != NO_RANK && lower < rank; lower = next) {
                next = roots[lower];
                roots[lower] = rank;
                if (next == NO_RANK) nodes[lower].parent = rank;
            }
        }
    }
}

/* Ranks the nodes in postorder, which contracts them to the same arcs, and gives the height, or
 * more than MAX_TREE_HEIGHT. `tree` is by the first order, and its `first` is used for subtrees'
 * sizes. */
static uint32_t elimination_number(const Skeleton *skeleton, HierarchyNode *tree,
                                   HierarchyNode *nodes, Rank *renamed) {
    uint32_t height = 1;
    for (Rank old = 1; old <= skeleton->count; old++)
        tree[tree[old].parent].first += ++tree[old].first;
    /* From here on, `lowest` in the tree is the highest rank that a node's children have left. */
    tree[NO_RANK].lowest = skeleton->count;
    renamed[NO_RANK] = NO_RANK;
    for (Rank old = skeleton->count; old > 0 && height <= MAX_TREE_HEIGHT; old--) {
        Rank rank = renamed[old] = tree[tree[old].parent].lowest;
        tree[tree[old].parent].lowest -= tree[old].first;
        tree[old].lowest = rank - 1;
        Rank parent = renamed[tree[old].parent];
        nodes[rank] = (HierarchyNode){.parent = parent,
                                      .depth = parent ? (uint16_t)(nodes[parent].depth + 1) : 0};
        if (nodes[rank].depth >= height) height++;
    }
    return height;
}

/* An edge gives an arc to its higher end from each node on the way up from its lower end. This
 * counts the arcs, or with `depths` lists them. It stops once there are more than `most`. */
static size_t elimination_fill(Job *job, const Skeleton *skeleton, const Rank *renamed,
                               HierarchyNode *nodes, uint16_t *depths, size_t most) {
    size_t arcs = 0;
    for (Rank rank = 1; rank <= skeleton->count; rank++) {
        nodes[rank].count = 0;
        nodes[rank].lowest = NO_RANK;
    }
    for (Rank old = skeleton->count; old > 0 && arcs <= most && job_work(job, 1); old--) {
        Rank head = renamed[old];
        EACH_NEIGHBOUR(other, skeleton, old - 1) {
            /* `lowest` notes the last head that a node was given. */
            for (Rank tail = renamed[*other + 1]; tail < head && nodes[tail].lowest != head;
                 tail = nodes[tail].parent, arcs++) {
                if (depths) depths[nodes[tail].first + nodes[tail].count] = nodes[head].depth;
                nodes[tail].count++;
                nodes[tail].lowest = head;
            }
        }
    }
    return arcs;
}

/* Has the tree and the arcs, but no ranks of places. `tree` and `renamed` start as zeros. */
static Hierarchy *hierarchy_eliminate(Job *job, const Skeleton *skeleton, HierarchyNode *tree,
                                      Rank *renamed, double effort) {
    uint32_t count = skeleton->count;
    size_t size = count + (size_t)skeleton->first[count] / 2;
    HierarchyNode *nodes = tree + count + 1;
    elimination_grow(skeleton, tree, renamed);
    uint32_t height = elimination_number(skeleton, tree, nodes, renamed);
    size_t most = size < (NO_ARC - ROW_CHUNK) / MAX_ARCS ? size * MAX_ARCS : NO_ARC - ROW_CHUNK;
    if (height > MAX_TREE_HEIGHT ||
        elimination_fill(job, skeleton, renamed, nodes, NULL, most) > most)
        return NULL;
    uint32_t arcs = 0;
    double triangles = 0;
    for (HierarchyNode *node = nodes + 1; node <= nodes + count; arcs += node++->count) {
        node->first = arcs;
        triangles += node->count * (node->count - 1.0) / 2;
    }
    if (!job_ok(job) || triangles > min_double(effort, (double)size * MAX_TRIANGLES)) return NULL;
    Hierarchy *hierarchy = hierarchy_new(job, count, arcs);
    if (!hierarchy) return NULL;
    hierarchy->height = height;
    hierarchy->effort = triangles;
    elimination_fill(job, skeleton, renamed, nodes, hierarchy->depths, most);
    memcpy(hierarchy->nodes, nodes, ((size_t)count + 1) * sizeof *nodes);
    return shared_finish(job, hierarchy);
}

Hierarchy *hierarchy_contract(Job *job, const Graph *graph, const Place *order, double effort) {
    VEC_EACH (edge, &graph->edges) {
        if (!hierarchy_can_price(edge)) return NULL;
    }
    size_t count = graph->node_count;
    Rank *ranks = mem_zeroed(job, count + 1, sizeof *ranks);
    Rank *renamed = mem_zeroed(job, count + 1, sizeof *renamed);
    HierarchyNode *tree = mem_zeroed(job, 2 * (count + 1), sizeof *tree);
    for (Rank rank = 1; ranks && rank <= count; rank++)
        ranks[order[rank - 1]] = rank;
    Skeleton *skeleton = ranks && renamed && tree ? skeleton_of_graph(job, graph, ranks) : NULL;
    Hierarchy *hierarchy =
        skeleton ? hierarchy_eliminate(job, skeleton, tree, renamed, effort) : NULL;
    mem_free(skeleton);
    mem_free(tree);
    if (!hierarchy) {
        mem_free(ranks);
        mem_free(renamed);
        return NULL;
    }
    for (Place place = 1; place <= count; place++)
        ranks[place] = renamed[ranks[place]];
    hierarchy->ranks = ranks;
    hierarchy->places = renamed;
    for (Place place = 1; place <= count; place++)
        hierarchy->places[ranks[place]] = place;
    if (hierarchy_link(job, hierarchy, graph)) hierarchy_customize(job, hierarchy, graph);
    return shared_finish(job, hierarchy);
}

static uint32_t hierarchy_arc_between(const Hierarchy *hierarchy, const Place ends[2]) {
    if (ends[0] > hierarchy->node_count || ends[1] > hierarchy->node_count) return NO_ARC;
    Rank a = hierarchy_rank(hierarchy, ends[0]);
    Rank b = hierarchy_rank(hierarchy, ends[1]);
    Rank head = a > b ? a : b;
    uint32_t arc =
        hierarchy_arc(hierarchy, &hierarchy->nodes[a + b - head], hierarchy->nodes[head].depth);
    return arc != NO_ARC && hierarchy->heads[arc] == head ? arc : NO_ARC;
}

uint32_t hierarchy_file_edge(Hierarchy *hierarchy, uint32_t number, const Place ends[2]) {
    uint32_t arc = hierarchy_arc_between(hierarchy, ends);
    if (arc == NO_ARC) return NO_ARC;
    hierarchy->next_edges.items[number] = hierarchy->arc_edges[arc];
    hierarchy->arc_edges[arc] = number;
    return arc;
}

uint32_t hierarchy_unfile_edge(Hierarchy *hierarchy, uint32_t number, const Place ends[2]) {
    uint32_t arc = hierarchy_arc_between(hierarchy, ends);
    uint32_t *link = &hierarchy->arc_edges[arc];
    while (*link != number)
        link = &hierarchy->next_edges.items[*link];
    *link = hierarchy->next_edges.items[number];
    return arc;
}

/* Going down the ranks, the last node seen at each depth is the ancestor there. */
static bool hierarchy_find_heads(Hierarchy *hierarchy, Rank *ancestors) {
    uint32_t deepest = 0;
    uint32_t end = hierarchy->arc_count;
    for (Rank rank = hierarchy->node_count; rank > 0; rank--) {
        HierarchyNode *node = &hierarchy->nodes[rank];
        if (node->depth > deepest || node->first + node->count != end ||
            node->parent != (node->depth ? ancestors[node->depth - 1] : NO_RANK))
            return false;
        ancestors[node->depth] = node->lowest = rank;
        deepest = node->depth + 1U;
        for (; end > node->first; end--)
            hierarchy
                ->first_lower[hierarchy->heads[end - 1] = ancestors[hierarchy->depths[end - 1]]]++;
    }
    return end == 0;
}

bool hierarchy_link(Job *job, Hierarchy *hierarchy, const Graph *graph) {
    size_t arcs = hierarchy->arc_count;
    hierarchy->heads = mem_alloc(job, arcs, sizeof(Rank));
    hierarchy->lowers = mem_alloc(job, arcs, sizeof(LowerArc));
    hierarchy->arc_edges = mem_alloc(job, arcs, sizeof(uint32_t));
    uint32_t *first = hierarchy->first_lower =
        mem_zeroed(job, (size_t)hierarchy->node_count + 2, sizeof *first);
    Rank *ancestors = mem_zeroed(job, hierarchy->height, sizeof *ancestors);
    bool fits = job_ok(job) && VEC_RESERVE(job, &hierarchy->next_edges, graph->edges.count) &&
                hierarchy_find_heads(hierarchy, ancestors);
    mem_free(ancestors);
    if (!fits) return false;
    HierarchyNode *nodes = hierarchy->nodes;
    for (Rank rank = 1; rank <= hierarchy->node_count; rank++) {
        first[rank + 1] += first[rank];
        HierarchyNode *parent = &nodes[nodes[rank].parent];
        if (nodes[rank].lowest < parent->lowest) parent->lowest = nodes[rank].lowest;
    }
    for (Rank rank = hierarchy->node_count; rank > 0; rank--) {
        for (uint32_t arc = nodes[rank].first; arc < nodes[rank].first + nodes[rank].count; arc++)
            hierarchy->lowers[--first[hierarchy->heads[arc]]] = (LowerArc){rank, arc};
    }
    memset(hierarchy->arc_edges, UINT8_MAX, arcs * sizeof(uint32_t));
    for (uint32_t number = 0; number < graph->edges.count && fits; number++) {
        const Place *ends = graph->edges.items[number].ends;
        fits = job_work(job, 1) &&
               (ends[0] == ends[1] || hierarchy_file_edge(hierarchy, number, ends) != NO_ARC);
    }
    return fits;
}
