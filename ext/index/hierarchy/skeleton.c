#include "index/hierarchy/skeleton.h"

Skeleton *skeleton_new(Job *job, uint32_t count, size_t neighbours) {
    size_t words = 2 * (size_t)count + 1 + neighbours;
    Skeleton *skeleton =
        mem_alloc(job, sizeof *skeleton / sizeof(uint32_t) + words, sizeof(uint32_t));
    if (!skeleton) return NULL;
    uint32_t *first = (uint32_t *)(skeleton + 1);
    *skeleton = (Skeleton){count, first, first + 2 * (size_t)count + 1, first + count + 1};
    first[0] = 0;
    return skeleton;
}

Skeleton *skeleton_of_graph(Job *job, const Graph *graph) {
    uint32_t count = (uint32_t)graph->node_count;
    Skeleton *skeleton = skeleton_new(job, count, 2 * graph->edges.count);
    if (!skeleton) return NULL;
    /* A counting sort, which fills each row from its end. */
    uint32_t *first = memset(skeleton->first, 0, (count + 1) * sizeof *first);
    for (HalfEdge half = 0; half < 2 * graph->edges.count; half++) {
        if (half_edge_tail(graph, half) != half_edge_head(graph, half))
            first[half_edge_tail(graph, half) - 1]++;
    }
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        first[vertex + 1] += first[vertex];
        skeleton->places[vertex] = vertex + 1;
    }
    for (HalfEdge half = 0; half < 2 * graph->edges.count; half++) {
        Place tail = half_edge_tail(graph, half), head = half_edge_head(graph, half);
        if (tail != head) skeleton->neighbours[--first[tail - 1]] = head - 1;
    }
    return skeleton;
}
