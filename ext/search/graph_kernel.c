/* The fast search of a graph with no free edge: A* on a ring of buckets, as in buckets.c.
 *
 * A node has two marks: its g, and the number of the edge into it. Edges may be of any length, so
 * an entry beyond the ring's reach goes in its last bucket, and is only looked at too early. */
#include "search/graph.h"
#include "search/units.h"

/* Buckets are this many powers of two narrower than a typical edge. */
enum { FINER_BITS = 2 };

#define HIGHEST_G 0x1p59

typedef struct {
    Search *search;
    const Graph *graph;
    State goal;
    double scale;
    double units_per_length; /* 0 without positions */
    unsigned shift;          /* a bucket's level is f >> shift */
    uint64_t highest_g;
    size_t met; /* nodes */
} Router;

static inline uint64_t *router_marks(const Router *router, State node) {
    return &router->search->work->marks[(size_t)2 * node];
}

static inline uint64_t router_g(const Router *router, State node) {
    return *router_marks(router, node) - router->search->work->floor;
}

static inline uint64_t router_estimate(const Router *router, State node) {
    if (router->units_per_length == 0) return 0;
    double h = graph_length(router->graph, node, router->goal) * router->units_per_length;
    return (uint64_t)(int64_t)(h < HIGHEST_G ? h : HIGHEST_G);
}

/* Keeps the batch's entries that are not stale, and starts to fetch their edges. */
static size_t router_sift(const Router *router, const RingEntry *batch, size_t count,
                          State *nodes) {
    const Graph *graph = router->graph;
    size_t live = 0;
    for (size_t i = 0; i < count; i++) {
        State node = nodes[live] = batch[i].state;
        live += (uint32_t)router_g(router, node) == batch[i].note ? 1 : 0;
        __builtin_prefetch(&graph->edges.items[graph->first_edge[node]]);
        __builtin_prefetch(&graph->edges.items[graph->first_edge[node + 1]]);
    }
    return live;
}

/* GCC drops a call that only prefetches, unless it is inlined. */
SPECIALISED void router_fetch_neighbours(const Router *router, const State *nodes, size_t count) {
    const Graph *graph = router->graph;
    for (size_t i = 0; i < count; i++) {
        for (uint32_t at = graph->first_edge[nodes[i]]; at < graph->first_edge[nodes[i] + 1];
             at++) {
            State next = graph->edges.items[at].to;
            __builtin_prefetch(router_marks(router, next));
            if (router->units_per_length > 0) __builtin_prefetch(&graph->positions[next]);
        }
    }
}

/* Marks the nodes that these reach more cheaply, and lists those edges in work->path. */
static bool router_relax(Router *router, const State *nodes, size_t count) {
    Workspace *work = router->search->work;
    const Graph *graph = router->graph;
    const uint64_t floor = work->floor;
    work->path.count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t first = graph->first_edge[nodes[i]];
        uint32_t end = graph->first_edge[nodes[i] + 1];
        if (!VEC_RESERVE(router->search->job, &work->path, end - first)) return false;
        uint64_t g = router_g(router, nodes[i]);
        size_t listed = work->path.count;
        for (uint32_t number = first; number < end; number++) {
            const Edge *edge = &graph->edges.items[number];
            work->path.items[listed] = number;
            listed += mark_lower(router_marks(router, edge->to), floor,
                                 g + units_of(edge->cost, router->scale));
        }
        work->path.count = listed;
    }
    return true;
}

static void router_queue(Router *router) {
    Workspace *work = router->search->work;
    Ring *ring = &work->ring;
    uint64_t last_level = ring->level + ring->mask;
    for (size_t i = 0; i < work->path.count; i++) {
        State node = router->graph->edges.items[work->path.items[i]].to;
        uint64_t g = router_g(router, node);
        uint64_t *edge_mark = router_marks(router, node) + 1;
        router->met += *edge_mark < work->floor;
        *edge_mark = work->floor + work->path.items[i];
        if (g > router->highest_g) router->highest_g = g;
        uint64_t level = (g + router_estimate(router, node)) >> router->shift;
        ring_push(router->search->job, ring, level < last_level ? level : last_level,
                  (RingEntry){node, (uint32_t)g});
    }
}

/* False if it gave up. Edges far shorter than a bucket can make the same nodes reopen for ever. */
static bool router_run(Router *router, State start) {
    Job *job = router->search->job;
    Outcome *outcome = &router->search->outcome;
    Ring *ring = &router->search->work->ring;
    *router_marks(router, start) = router->search->work->floor;
    ring_push(job, ring, ring->level, (RingEntry){start, 0});
    while (ring->count > 0 && job_ok(job)) {
        if ((int64_t)ring->count > outcome->max_open) outcome->max_open = (int64_t)ring->count;
        const RingEntry *batch;
        uint64_t level = ring->level;
        size_t taken = ring_take(ring, &batch);
        if (ring->level << router->shift >= router_g(router, router->goal)) break;
        State nodes[RING_BATCH];
        size_t count = router_sift(router, batch, taken, nodes);
        outcome->stale_pops += (int64_t)(taken - count);
        outcome->expanded += (int64_t)count;
        router_fetch_neighbours(router, nodes, count);
        if (!router_relax(router, nodes, count)) return false;
        router_queue(router);
        if ((size_t)outcome->expanded > 2 * router->met + 4096 ||
            router->highest_g > (uint64_t)HIGHEST_G)
            return false;
        job_work(job, count + (size_t)(ring->level - level) / RING_CHUNK);
    }
    return job_ok(job);
}

/* Leaves the path in the general search's nodes, from the goal back. */
static bool router_trace_back(const Router *router, State start) {
    Workspace *work = router->search->work;
    for (State node = router->goal; node != start;) {
        const Edge *edge = &router->graph->edges.items[router_marks(router, node)[1] - work->floor];
        Node step = {.cost = edge->cost, .state = node, .parent = (uint32_t)work->nodes.count + 1};
        if (!VEC_PUSH(router->search->job, &work->nodes, step)) return false;
        node = edge->from;
    }
    return VEC_PUSH(router->search->job, &work->nodes, (Node){.state = start, .parent = NO_NODE});
}

bool graph_shortcut(Search *search, State start, uint32_t *last) {
    const GraphWorld *world = search->space.world;
    const Graph *graph = world->graph;
    Workspace *work = search->work;
    if (!search->by_radix || isfinite(search->method.max_cost) ||
        search->method.max_expanded < INT64_MAX || graph->edges.count == 0)
        return false;
    Router router = {search, graph, world->goal,
                     .scale = units_scale(!graph->fractions, graph->lowest)};
    double rise = 2 * graph->highest * router.scale;
    if (router.scale < 1 || !(rise < HIGHEST_G)) return false;
    if (search->space.estimate) router.units_per_length = graph->cost_per_length * router.scale;
    int width = graph->mean_exponent + ilogb(router.scale) - FINER_BITS;
    router.shift = width > 0 ? (unsigned)width : 0;
    if (!isfinite(router.units_per_length) ||
        !workspace_ready_marks(search->job, work, 2 * graph->names.records.count) ||
        !ring_reset(search->job, &work->ring, router_estimate(&router, start) >> router.shift,
                    ((uint64_t)rise >> router.shift) + 1))
        return false;

    Outcome before = search->outcome;
    search->outcome.algorithm = "buckets";
    bool answered = router_run(&router, start);
    bool found = answered && router_g(&router, world->goal) < MARK_RANGE;
    *last = found && router_trace_back(&router, start) ? 0 : NO_NODE;
    if (!answered) search->outcome = before;
    work->floor += (job_ok(search->job) ? router.highest_g : MARK_RANGE) + graph->edges.count + 1;
    return answered;
}
