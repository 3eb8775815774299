#include "search/graph.h"

#include <stdlib.h>

static void places_clear(void *object) {
    Places *places = object;
    keys_free(&places->names);
    mem_free(places->positions.items);
}

Places *places_new(Job *job) {
    return shared_new(job, sizeof(Places), places_clear);
}

static void graph_clear(void *object) {
    Graph *graph = object;
    keys_free(&graph->names);
    mem_free(graph->as_text.items);
    mem_free(graph->edges.items);
    mem_free(graph->first_edge);
    shared_drop(graph->places);
    mem_free(graph->positions);
}

Graph *graph_new(Job *job) {
    return shared_new(job, sizeof(Graph), graph_clear);
}

size_t graph_size(const Graph *graph) {
    return mem_size(graph) + keys_size(&graph->names) + mem_size(graph->as_text.items) +
           mem_size(graph->edges.items) + mem_size(graph->first_edge) + mem_size(graph->positions);
}

/* Node numbers follow the order of the table's rows, which must not choose among equal paths. So
 * ties go by the hashes of the names. */
static uint64_t graph_rank(const Graph *graph, uint32_t node) {
    return graph->names.records.items[node].hash;
}

/* While a node's edges are sorted, `from` holds a part of the rank of `to`. */
static int edge_order(const void *left, const void *right) {
    const Edge *a = left;
    const Edge *b = right;
    if (a->from != b->from) return a->from < b->from ? -1 : 1;
    return (a->cost > b->cost) - (a->cost < b->cost);
}

static void graph_survey(Graph *graph) {
    int64_t exponents = 0;
    graph->lowest = INFINITY;
    for (size_t i = 0; i < graph->edges.count; i++) {
        double cost = graph->edges.items[i].cost;
        graph->lowest = cost < graph->lowest ? cost : graph->lowest;
        graph->highest = cost > graph->highest ? cost : graph->highest;
        graph->fractions |= cost != floor(cost);
        if (cost > 0) exponents += ilogb(cost);
    }
    if (graph->edges.count > 0)
        graph->mean_exponent = (int)(exponents / (int64_t)graph->edges.count);
}

bool graph_index(Job *job, Graph *graph) {
    graph_survey(graph);
    size_t node_count = graph->names.records.count;
    size_t edge_count = graph->edges.count;
    uint32_t *first = graph->first_edge = mem_zeroed(job, node_count + 1, sizeof *first);
    Edge *sorted = first ? mem_alloc(job, edge_count, sizeof *sorted) : NULL;
    if (!sorted) return false;
    for (size_t i = 0; i < edge_count; i++)
        first[graph->edges.items[i].from]++;
    for (size_t node = 1; node <= node_count; node++)
        first[node] += first[node - 1];
    for (size_t i = 0; i < edge_count; i++) {
        Edge edge = graph->edges.items[i];
        sorted[--first[edge.from]] =
            (Edge){edge.cost, (uint32_t)graph_rank(graph, edge.to), edge.to};
    }
    mem_free(graph->edges.items);
    graph->edges.items = sorted;
    graph->edges.capacity = edge_count;
    for (uint32_t node = 0; node < node_count && job_work(job, 1); node++) {
        qsort(sorted + first[node], first[node + 1] - first[node], sizeof *sorted, edge_order);
        for (uint32_t i = first[node]; i < first[node + 1]; i++)
            sorted[i].from = node;
    }
    return job_ok(job);
}

bool graph_place(Job *job, Graph *graph, Places *places, uint32_t *unplaced) {
    *unplaced = KEY_NONE;
    if (graph->places == places) return true;
    shared_drop(graph->places);
    graph->places = NULL;
    size_t node_count = graph->names.records.count;
    if (!graph->positions) graph->positions = mem_alloc(job, node_count, sizeof(Position));
    if (!graph->positions) return false;
    for (uint32_t node = 0; node < node_count; node++) {
        Key name = keys_get(&graph->names, node);
        uint32_t place = keys_find(&places->names, name);
        if (place == KEY_NONE) {
            *unplaced = node;
            return true;
        }
        graph->positions[node] = places->positions.items[place];
    }
    double least = INFINITY;
    for (size_t i = 0; i < graph->edges.count; i++) {
        const Edge *edge = &graph->edges.items[i];
        least = fmin(least, edge->cost / graph_length(graph, edge->from, edge->to));
    }
    /* A little less, so that rounding never makes an estimate too high. */
    graph->cost_per_length = isfinite(least) ? least * (1 - 0x1p-48) : 0;
    graph->places = shared_hold(places);
    return true;
}

static bool graph_steps(void *object, State state, Steps *steps) {
    const GraphWorld *world = object;
    const Graph *graph = world->graph;
    uint32_t first = graph->first_edge[state];
    uint32_t end = graph->first_edge[state + 1];
    if (!VEC_RESERVE(world->job, steps, end - first)) return false;
    for (uint32_t i = first; i < end; i++) {
        const Edge *edge = &graph->edges.items[i];
        steps->items[steps->count++] = (Step){.cost = edge->cost, .to = edge->to};
    }
    return true;
}

static double graph_estimate(void *object, State state) {
    const GraphWorld *world = object;
    return graph_length(world->graph, state, world->goal) * world->graph->cost_per_length;
}

static bool graph_before(void *object, State a, State b) {
    const GraphWorld *world = object;
    return graph_rank(world->graph, a) < graph_rank(world->graph, b);
}

Search graph_search(GraphWorld *world, const Method *method, bool placed) {
    return (Search){
        .job = world->job,
        .space = {world, graph_steps, placed ? graph_estimate : NULL, true, graph_before},
        .method = *method,
        .fewest_steps = world->graph->lowest == 0};
}
