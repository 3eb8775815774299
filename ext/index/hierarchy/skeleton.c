#include "index/hierarchy/skeleton.h"

#include <string.h>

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

/* Drops repeated neighbours. Until it is filled, `places` notes the last row that had each. */
static void skeleton_simplify(Skeleton *skeleton) {
    uint32_t kept = 0;
    memset(skeleton->places, UINT8_MAX, skeleton->count * sizeof(Place));
    for (uint32_t vertex = 0; vertex < skeleton->count; vertex++) {
        uint32_t first = kept;
        EACH_NEIGHBOUR(other, skeleton, vertex) {
            if (skeleton->places[*other] != vertex) skeleton->neighbours[kept++] = *other;
            skeleton->places[*other] = vertex;
        }
        skeleton->first[vertex] = first;
    }
    skeleton->first[skeleton->count] = kept;
}

Skeleton *skeleton_of_graph(Job *job, const Graph *graph, const uint32_t *ranks) {
    uint32_t count = (uint32_t)graph->node_count;
    Skeleton *skeleton = skeleton_new(job, count, 2 * graph->edges.count);
    if (!skeleton) return NULL;
    uint32_t *first = memset(skeleton->first, 0, (count + 1) * sizeof *first);
    /* A counting sort: the first pass counts, and the second fills each row from its end. */
    for (int fills = 0; fills < 2; fills++) {
        VEC_EACH (edge, &graph->edges) {
            if (edge->ends[0] == edge->ends[1]) continue;
            uint32_t a = (ranks ? ranks[edge->ends[0]] : edge->ends[0]) - 1;
            uint32_t b = (ranks ? ranks[edge->ends[1]] : edge->ends[1]) - 1;
            if (fills) {
                skeleton->neighbours[--first[a]] = b;
                skeleton->neighbours[--first[b]] = a;
            } else {
                first[a]++;
                first[b]++;
            }
        }
        for (uint32_t vertex = 0; !fills && vertex < count; vertex++)
            first[vertex + 1] += first[vertex];
    }
    skeleton_simplify(skeleton);
    for (Place place = 1; place <= count; place++)
        skeleton->places[(ranks ? ranks[place] : place) - 1] = place;
    return skeleton;
}
