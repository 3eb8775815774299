#include "index/hierarchy/skeleton.h"

/* With room for so many neighbours in all, and nothing filled in. */
static Skeleton *skeleton_new(Job *job, uint32_t count, size_t neighbours) {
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

Skeleton *skeleton_part(Job *job, const Skeleton *whole, const uint32_t *vertices, uint32_t count,
                        const uint32_t *numbers, bool contract) {
    /* Contraction adds no more edges than it removes. */
    size_t room = contract ? whole->first[whole->count] : 0;
    for (uint32_t row = 0; !contract && row < count; row++)
        room += skeleton_degree(whole, vertices[row]);
    Skeleton *part = skeleton_new(job, count, room + 1);
    if (!part) return NULL;
    /* Until it is filled, `places` notes the last row that listed each vertex. */
    uint32_t *last_row = memset(part->places, UINT8_MAX, count * sizeof *last_row);
    for (uint32_t row = 0, end = 0; row < count; row++) {
        last_row[row] = row;
        EACH_NEIGHBOUR(other, whole, vertices[row]) {
            bool left_out = numbers[*other] == NO_VERTEX;
            if (left_out && !contract) continue;
            const uint32_t *joined = left_out ? whole->neighbours + whole->first[*other] : other;
            for (uint32_t i = left_out ? skeleton_degree(whole, *other) : 1; i > 0; i--, joined++) {
                part->neighbours[end] = numbers[*joined];
                end += last_row[numbers[*joined]] != row;
                last_row[numbers[*joined]] = row;
            }
        }
        part->first[row + 1] = end;
    }
    for (uint32_t row = 0; row < count; row++)
        part->places[row] = whole->places[vertices[row]];
    return part;
}
