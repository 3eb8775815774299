#include "world/graph.h"

#include <stdlib.h>

static int step_order(const void *left, const void *right) {
    const Step *a = left;
    const Step *b = right;
    if (a->to != b->to) return a->to < b->to ? -1 : 1;
    if (a->cost != b->cost) return a->cost < b->cost ? -1 : 1;
    return (a->via > b->via) - (a->via < b->via);
}

static void adjacency_free(Adjacency *adjacency) {
    mem_free(adjacency->first);
    mem_free(adjacency->steps);
    *adjacency = (Adjacency){0};
}

static bool adjacency_reserve(Job *job, Adjacency *adjacency, const Graph *graph) {
    adjacency->first = mem_zeroed(job, graph->node_count + 2, sizeof *adjacency->first);
    if (adjacency->first) adjacency->steps = mem_alloc(job, graph->edge_count, sizeof(Step));
    if (!adjacency->steps) adjacency_free(adjacency);
    return adjacency->steps != NULL;
}

/* Turns each node's count into the end of its row, from where a counting sort fills it. */
static void adjacency_sum(Adjacency *adjacency, const Graph *graph) {
    for (size_t node = 1; node <= graph->node_count + 1; node++)
        adjacency->first[node] += adjacency->first[node - 1];
}

bool graph_build(Job *job, Graph *graph, size_t node_count, const Edge *edges, size_t edge_count) {
    *graph = (Graph){.node_count = node_count, .edge_count = edge_count, .lowest = INFINITY};
    Adjacency *out = &graph->adjacency[0];
    if (!adjacency_reserve(job, out, graph)) return false;
    for (size_t i = 0; i < edge_count; i++)
        out->first[edges[i].from]++;
    adjacency_sum(out, graph);
    for (size_t i = edge_count; i-- > 0;)
        out->steps[--out->first[edges[i].from]] = (Step){edges[i].cost, edges[i].to, edges[i].via};
    for (size_t node = 1; node <= node_count && job_work(job, 1); node++) {
        qsort(out->steps + out->first[node], out->first[node + 1] - out->first[node], sizeof(Step),
              step_order);
    }
    /* A geometric mean, which a few huge costs do not move. */
    int64_t exponents = 0;
    for (size_t i = 0; i < edge_count; i++) {
        graph->lowest = min_double(graph->lowest, edges[i].cost);
        if (edges[i].cost > 0) exponents += ilogb(edges[i].cost);
    }
    graph->mean = ldexp(1.5, edge_count ? (int)(exponents / (int64_t)edge_count) : 0);
    return job_ok(job);
}

bool graph_reverse(Job *job, Graph *graph) {
    const Adjacency *out = &graph->adjacency[0];
    Adjacency *in = &graph->adjacency[1];
    if (in->steps) return true;
    if (!adjacency_reserve(job, in, graph)) return false;
    for (size_t i = 0; i < graph->edge_count; i++)
        in->first[out->steps[i].to]++;
    adjacency_sum(in, graph);
    for (Place node = (Place)graph->node_count; node > 0; node--) {
        for (uint32_t i = out->first[node + 1]; i-- > out->first[node];) {
            Step step = out->steps[i];
            in->steps[--in->first[step.to]] = (Step){step.cost, node, step.via};
        }
    }
    return true;
}

void graph_free(Graph *graph) {
    adjacency_free(&graph->adjacency[0]);
    adjacency_free(&graph->adjacency[1]);
    mem_free(graph->positions);
}

size_t graph_size(const Graph *graph) {
    size_t size = mem_size(graph->positions);
    for (size_t i = 0; i < COUNT_OF(graph->adjacency); i++)
        size += mem_size(graph->adjacency[i].first) + mem_size(graph->adjacency[i].steps);
    return size;
}

void graph_place(Graph *graph, Position *positions) {
    const Adjacency *out = &graph->adjacency[0];
    mem_free(graph->positions);
    graph->positions = positions;
    double least = INFINITY;
    for (Place node = 1; node <= graph->node_count; node++) {
        for (uint32_t i = out->first[node]; i < out->first[node + 1]; i++)
            least = fmin(least, out->steps[i].cost / graph_length(graph, node, out->steps[i].to));
    }
    /* A little less, so that rounding never makes an estimate too high. */
    graph->cost_per_length = isfinite(least) ? least * (1 - 0x1p-48) : 0;
}
