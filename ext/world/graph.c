#include "world/graph.h"

static void adjacency_free(Adjacency *adjacency) {
    mem_free(adjacency->first);
    mem_free(adjacency->steps);
    *adjacency = (Adjacency){0};
}

/* Leaves in `first` the end of each node's row, from where a counting sort fills it. `side` is 0
 * for the steps out of each node, and 1 for those into it. */
static bool adjacency_begin(Job *job, const Graph *graph, int side, Adjacency *adjacency) {
    uint32_t *first = mem_zeroed(job, graph->node_count + 2, sizeof *first);
    if (!first) return false;
    VEC_EACH (edge, &graph->edges) {
        first[edge->ends[side]] += edge->costs[0] < INFINITY;
        first[edge->ends[!side]] += edge->costs[1] < INFINITY;
    }
    for (size_t node = 1; node <= graph->node_count + 1; node++)
        first[node] += first[node - 1];
    *adjacency = (Adjacency){first, mem_alloc(job, first[graph->node_count + 1], sizeof(Step))};
    if (!adjacency->steps) adjacency_free(adjacency);
    return adjacency->steps != NULL;
}

static int step_order(const void *left, const void *right) {
    const Step *a = left;
    const Step *b = right;
    return a->to != b->to ? COMPARE(a->to, b->to) : COMPARE(a->cost, b->cost);
}

/* Sorts a node's steps, and of parallel ones that cost the same puts first the one to take. */
static void graph_sort_row(const Graph *graph, const Adjacency *adjacency, size_t node) {
    enum { FEWEST_FOR_QSORT = 16 };
    Step *row = adjacency->steps + adjacency->first[node];
    size_t count = adjacency->first[node + 1] - adjacency->first[node];
    if (count >= FEWEST_FOR_QSORT) qsort(row, count, sizeof *row, step_order);
    for (size_t i = 1; i < count; i++) {
        Step step = row[i];
        size_t at = i;
        for (; at > 0 && step_order(&step, &row[at - 1]) < 0; at--)
            row[at] = row[at - 1];
        row[at] = step;
    }
    for (size_t best = 0, i = 1; i < count; i++) {
        Step step = row[i];
        if (step.to != row[best].to || step.cost != row[best].cost) {
            best = i;
        } else if (graph->precedes(graph->ids, step.via, row[best].via)) {
            row[i] = row[best];
            row[best] = step;
        }
    }
}

bool graph_link(Job *job, Graph *graph) {
    Adjacency out;
    if (graph->adjacency[0].steps) return true;
    if (!adjacency_begin(job, graph, 0, &out)) return false;
    /* `mean` is a geometric one, which a few huge costs do not move. */
    int64_t exponents = 0;
    int64_t priced = 0;
    graph->lowest = INFINITY;
    for (HalfEdge half = 0; half < 2 * graph->edges.count; half++) {
        Step step = {half_edge_cost(graph, half), half_edge_head(graph, half), half / 2};
        if (step.cost == INFINITY) continue;
        out.steps[--out.first[half_edge_tail(graph, half)]] = step;
        graph->lowest = min_double(graph->lowest, step.cost);
        if (step.cost > 0) exponents += ilogb(step.cost);
        priced += step.cost > 0;
    }
    graph->mean = ldexp(1.5, priced ? (int)(exponents / priced) : 0);
    for (size_t node = 1; node <= graph->node_count && job_work(job, 1); node++)
        graph_sort_row(graph, &out, node);
    if (job_ok(job))
        graph->adjacency[0] = out;
    else
        adjacency_free(&out);
    return job_ok(job);
}

bool graph_reverse(Job *job, Graph *graph) {
    const Adjacency *out = &graph->adjacency[0];
    Adjacency *in = &graph->adjacency[1];
    if (in->steps) return true;
    if (!graph_link(job, graph) || !adjacency_begin(job, graph, 1, in)) return false;
    for (Place node = (Place)graph->node_count; node > 0; node--) {
        for (uint32_t i = out->first[node + 1]; i-- > out->first[node];) {
            Step step = out->steps[i];
            in->steps[--in->first[step.to]] = (Step){step.cost, node, step.via};
        }
    }
    return true;
}

/* Lowers cost_per_length to fit an edge, and a little more, so that rounding never makes an
 * estimate too high. */
static void graph_measure(Graph *graph, const GraphEdge *edge) {
    double rate = min_double(edge->costs[0], edge->costs[1]) /
                  graph_length(graph, edge->ends[0], edge->ends[1]);
    graph->cost_per_length = fmin(graph->cost_per_length, rate * (1 - 0x1p-48));
}

/* Gives an open half-edge's steps the price that the list has for it. */
static void graph_reprice(Graph *graph, HalfEdge half) {
    graph->lowest = min_double(graph->lowest, half_edge_cost(graph, half));
    for (unsigned in = 0; in < 2 && graph->adjacency[in].steps; in++) {
        const Adjacency *adjacency = &graph->adjacency[in];
        Place node = half_edge_tail(graph, half ^ in);
        for (uint32_t i = adjacency->first[node]; i < adjacency->first[node + 1]; i++) {
            if (adjacency->steps[i].via == half / 2)
                adjacency->steps[i].cost = half_edge_cost(graph, half);
        }
        graph_sort_row(graph, adjacency, node);
    }
}

bool graph_set_edge(Job *job, Graph *graph, uint32_t number, GraphEdge edge) {
    if (number == graph->edges.count && !VEC_PUSH(job, &graph->edges, DELETED_EDGE)) return false;
    GraphEdge old = graph->edges.items[number];
    graph->edges.items[number] = edge;
    bool same_steps = edge.ends[0] != edge.ends[1];
    for (int side = 0; side < 2; side++) {
        Place end = edge.ends[side];
        same_steps &= old.ends[side] == end && isinf(old.costs[side]) == isinf(edge.costs[side]);
        /* A new node has no position, and nor has one that had no edge when the rest got theirs. */
        if (graph->positions && end &&
            (end > graph->node_count || isnan(graph->positions[end].x))) {
            mem_free(graph->positions);
            graph->positions = NULL;
        }
        graph->node_count = max_size(graph->node_count, end);
    }
    if (graph->positions) graph_measure(graph, &edge);
    for (unsigned side = 0; side < 2; side++) {
        if (!same_steps)
            adjacency_free(&graph->adjacency[side]);
        else if (edge.costs[side] < INFINITY)
            graph_reprice(graph, 2 * number + side);
    }
    return true;
}

/* Breadth first over the steps that give their ends' totals, so ties go to the fewest steps. The
 * totals may have been summed in another order, and so differ in their last bits. */
Step *graph_parents(Job *job, Graph *graph, bool backward, const double *totals, const Step *seeds,
                    size_t seed_count) {
    const size_t ahead = 8; /* nodes of the queue, for prefetching */
    const double slack = 1 + 0x1p-44;
    const Adjacency *adjacency = &graph->adjacency[backward];
    bool linked = backward ? graph_reverse(job, graph) : graph_link(job, graph);
    AUTO_FREE Place *queue = linked ? mem_alloc(job, graph->node_count + 1, sizeof *queue) : NULL;
    Step *parents = queue ? mem_zeroed(job, graph->node_count + 1, sizeof *parents) : NULL;
    size_t end = 0;
    for (const Step *seed = seeds; parents && seed < seeds + seed_count; seed++) {
        if (parents[seed->to].to != NO_PLACE || seed->cost > totals[seed->to] * slack) continue;
        parents[seed->to] = (Step){0, NO_STATE, VIA_NOTHING};
        queue[end++] = seed->to;
    }
    for (size_t next = 0; next < end && job_work(job, 1); next++) {
        Place node = queue[next];
        if (next + 2 * ahead < end) __builtin_prefetch(&adjacency->first[queue[next + 2 * ahead]]);
        if (next + ahead < end) adjacency_prefetch(adjacency, queue[next + ahead]);
        for (uint32_t i = adjacency->first[node]; i < adjacency->first[node + 1]; i++) {
            Step step = adjacency->steps[i];
            /* Which steps are taken is unpredictable, so the others are written to NO_PLACE. */
            bool taken = (totals[node] + step.cost <= totals[step.to] * slack) &
                         (parents[step.to].to == NO_PLACE);
            parents[taken ? step.to : NO_PLACE] = (Step){step.cost, node, step.via};
            queue[end] = step.to;
            end += taken;
        }
    }
    if (job_ok(job)) return parents;
    mem_free(parents);
    return NULL;
}

Point graph_edge_point(const Graph *graph, uint32_t number, double fraction) {
    const Place *ends = graph->edges.items[number].ends;
    if (fraction == 0 || fraction == 1) return (Point){ends[fraction == 1], 0, 0};
    Point point = {ends[0], number + (int64_t)1, 0};
    memcpy(&point.z, &fraction, sizeof fraction);
    return point;
}

bool graph_step_is_forward(const Graph *graph, Point from, Point to, uint32_t via, double cost) {
    const GraphEdge *edge = &graph->edges.items[via];
    double first = point_is_on_edge(from) ? point_fraction(from) : 0;
    double last = point_is_on_edge(to) ? point_fraction(to) : 1;
    if (point_is_on_edge(from) && point_is_on_edge(to)) return first <= last;
    if (edge->ends[0] != edge->ends[1])
        return point_is_on_edge(from) ? to.x == edge->ends[1] : from.x == edge->ends[0];
    /* Round a loop, only the price tells. */
    double back = last - first < 1 ? 1 - (last - first) : 1;
    return fabs(edge->costs[0] * (last - first) - cost) <= fabs(edge->costs[1] * back - cost);
}

void graph_place(Graph *graph, Position *positions) {
    mem_free(graph->positions);
    graph->positions = positions;
    graph->cost_per_length = INFINITY;
    VEC_EACH (edge, &graph->edges)
        graph_measure(graph, edge);
    if (graph->cost_per_length == INFINITY) graph->cost_per_length = 0;
}

size_t graph_size(const Graph *graph) {
    size_t size = mem_size(graph->edges.items) + mem_size(graph->positions);
    for (size_t i = 0; i < COUNT_OF(graph->adjacency); i++)
        size += mem_size(graph->adjacency[i].first) + mem_size(graph->adjacency[i].steps);
    return size;
}

void graph_free(Graph *graph) {
    adjacency_free(&graph->adjacency[0]);
    adjacency_free(&graph->adjacency[1]);
    mem_free(graph->edges.items);
    mem_free(graph->positions);
    shared_drop(graph->ids);
}
