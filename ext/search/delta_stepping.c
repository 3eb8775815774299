#include "search/delta_stepping.h"

#include <float.h>
#include <string.h>

enum { BATCH = 32, BUCKETS_FOR_AN_EDGE = 2 };

/* Edges far shorter than a bucket can reopen nodes again and again. The search gives up once its
 * expansions exceed twice the nodes visited, plus this allowance. */
enum { SPARE_EXPANSIONS = 4096 };

/* A visited node's stamp is the search's own, plus OPEN until it is expanded. Where edges cost 0,
 * the fewest steps settle ties, and the stamp then also has HOP for each step from the start. */
enum { OPEN = 1, HOP = 2, MAX_STAMP = 1 << 30 };

typedef struct {
    Job *job;
    const Target *target;
    Workspace *work;
    Outcome *outcome;
    Direction direction;
    uint32_t hop; /* HOP, or 0 if steps are not counted */
    double limit; /* no g + h above it can matter, */
    double best;  /* nor one of this or more */
    double scale; /* from a cost to its bucket */
    const Adjacency *adjacency;
    NodeVisit *visits;
    uint32_t stamp;
    Place end;
    int64_t visited;
    bool overflowed;
} DeltaStepping;

bool visits_forget(Job *job, Workspace *work, size_t node_count) {
    if (work->visits.count <= node_count || work->stamp >= MAX_STAMP) {
        work->visits.count = work->stamp = 0;
        if (!VEC_RESERVE(job, &work->visits, node_count + 1)) return false;
        memset(work->visits.items, 0, (node_count + 1) * sizeof(NodeVisit));
        work->visits.count = node_count + 1;
    }
    work->stamp += HOP;
    return true;
}

/* Queues a node whose visit has improved. In its bucket the least `tie` comes first. */
ALWAYS_INLINE void delta_stepping_open(DeltaStepping *search, Place node, double g, double tie) {
    const Target *target = search->target;
    double f =
        g + (target->heuristic ? target_estimate(target, node) : target_by_positions(target, node));
    if (f > search->best || (f == search->best && (!search->hop || isinf(f))) || f > search->limit)
        return;
    const Goal *goal = target->goals.count > 0 ? target_arrival(target, node) : NULL;
    if (goal && (g + goal->cost < search->best ||
                 (g + goal->cost == search->best && search->end != NO_PLACE &&
                  (search->visits[node].stamp | OPEN) < search->visits[search->end].stamp))) {
        search->best = g + goal->cost;
        search->end = node;
    }
    double bucket = (double)(int64_t)min_double(f * search->scale, 0x1p52);
    queue_push(search->job, &search->work->queue, bucket, tie, node);
}

/* Takes open nodes of the first bucket, and prefetches their edges. Returns how many. */
static size_t delta_stepping_gather(DeltaStepping *search, Place nodes[BATCH]) {
    const Adjacency *rows = search->adjacency;
    Queue *queue = &search->work->queue;
    size_t count = 0;
    QueueEntry entry = {0};
    while (count < BATCH && (count == 0 || queue_has_at_hand(queue, entry.key)) &&
           queue_pop(search->job, queue, &entry) && entry.key <= search->best * search->scale) {
        uint32_t *stamp = &search->visits[entry.item].stamp;
        adjacency_prefetch(rows, entry.item);
        nodes[count] = entry.item;
        count += *stamp & OPEN;
        search->outcome->stale_pops += !(*stamp & OPEN);
        *stamp &= ~(uint32_t)OPEN;
    }
    return count;
}

/* Prefetches the visits of these nodes' neighbours. GCC would drop it unless it is inlined. */
ALWAYS_INLINE void delta_stepping_prefetch_neighbours(const DeltaStepping *search,
                                                      const Place *nodes, size_t count) {
    const Graph *graph = &search->target->metric->world->graph;
    const Adjacency *rows = search->adjacency;
    for (const Place *node = nodes; node < nodes + count; node++) {
        for (uint32_t edge = rows->first[*node]; edge < rows->first[*node + 1]; edge++) {
            __builtin_prefetch(&search->visits[rows->steps[edge].to]);
            if (graph->positions) __builtin_prefetch(&graph->positions[rows->steps[edge].to]);
        }
    }
}

ALWAYS_INLINE bool visit_improves(const NodeVisit *visit, uint32_t search_stamp, double g,
                                  uint32_t stamp) {
    return (visit->stamp < search_stamp) | (g < visit->g) |
           ((g == visit->g) & (stamp < visit->stamp));
}

/* Lists in work->path each step out of these nodes that improves its end, with the total for its
 * cost and the node that it leaves for its `via`. Which steps do is unpredictable, so the loop
 * has no branch. */
static bool delta_stepping_list_offers(DeltaStepping *search, const Place *nodes, size_t count) {
    Metric *metric = search->target->metric;
    const Adjacency *rows = search->adjacency;
    const NodeVisit *visits = search->visits;
    uint32_t stamp = search->stamp;
    Steps *offers = &search->work->path;
    Steps *overlaid = &search->work->steps;
    offers->count = 0;
    for (const Place *node = nodes; node < nodes + count; node++) {
        const Step *edges = rows->steps + rows->first[*node];
        size_t degree = rows->first[*node + 1] - rows->first[*node];
        if (metric->base) {
            overlaid->count = 0;
            if (!metric_steps(search->job, metric, *node, search->direction, overlaid))
                return false;
            edges = overlaid->items;
            degree = overlaid->count;
        }
        if (!VEC_RESERVE(search->job, offers, degree)) return false;
        Step offer = {.via = *node};
        double g = visits[*node].g;
        uint32_t next = (visits[*node].stamp | OPEN) + search->hop;
        Step *list = offers->items;
        size_t listed = offers->count;
        for (size_t i = 0; i < degree; i++) {
            offer.cost = g + edges[i].cost;
            offer.to = edges[i].to;
            list[listed] = offer;
            listed += visit_improves(&visits[offer.to], stamp, offer.cost, next);
        }
        offers->count = listed;
    }
    return true;
}

static void delta_stepping_take_offers(DeltaStepping *search) {
    VEC_EACH (offer, &search->work->path) {
        NodeVisit *visit = &search->visits[offer->to];
        const NodeVisit *parent = &search->visits[offer->via];
        uint32_t stamp = (parent->stamp | OPEN) + search->hop;
        if (!visit_improves(visit, search->stamp, offer->cost, stamp)) continue;
        search->visited += visit->stamp < search->stamp;
        search->overflowed |= offer->cost > DBL_MAX;
        if (stamp > search->work->stamp) search->work->stamp = stamp - OPEN;
        *visit = (NodeVisit){offer->cost, offer->via, stamp};
        /* A region of zero cost is crossed breadth first, so that little of it is reopened. */
        delta_stepping_open(search, offer->to, offer->cost,
                            offer->cost == parent->g ? stamp - search->stamp : 0);
    }
}

/* Of parallel edges that cost the same, the first is taken. */
static bool delta_stepping_trace_back(DeltaStepping *search) {
    Steps *path = &search->work->path;
    Steps *steps = &search->work->steps;
    path->count = 0;
    for (Place node = search->end; node != NO_PLACE;) {
        Place parent = search->visits[node].parent;
        Step step = {parent == NO_PLACE ? 0 : INFINITY, node, VIA_NOTHING};
        steps->count = 0;
        if (parent != NO_PLACE &&
            !metric_steps(search->job, search->target->metric, parent, OUT, steps))
            return false;
        for (size_t i = steps->count; i-- > 0;) {
            if (steps->items[i].to == node && steps->items[i].cost <= step.cost)
                step = steps->items[i];
        }
        if (!VEC_PUSH(search->job, path, step)) return false;
        node = parent;
    }
    steps_reverse(path);
    search->outcome->status = STATUS_FOUND;
    search->outcome->total = steps_total(path);
    search->outcome->steps = (int64_t)path->count - 1;
    return true;
}

/* Fill in the search as far as its `limit`. */
static bool delta_stepping_run(DeltaStepping *search, const Step *seeds, size_t seed_count) {
    const Target *target = search->target;
    Job *job = search->job;
    Workspace *work = search->work;
    Outcome *outcome = search->outcome;
    Graph *graph = &target->metric->world->graph;
    search->scale = BUCKETS_FOR_AN_EDGE / target->bounds.typical;
    work->path.count = 0;
    if (!(search->scale > 0 && search->scale < INFINITY) ||
        !visits_forget(job, work, graph->node_count) ||
        !VEC_RESERVE(job, &work->path, seed_count) ||
        (search->direction == IN && !graph_reverse(job, graph)))
        return false;
    *outcome = (Outcome){.status = STATUS_NO_PATH, .algorithm = "delta-stepping"};
    search->adjacency = &graph->adjacency[search->direction];
    search->best = INFINITY;
    search->visits = work->visits.items;
    search->stamp = work->stamp;
    search->visits[NO_PLACE] = (NodeVisit){0, NO_PLACE, search->stamp};
    for (size_t i = 0; i < seed_count; i++)
        work->path.items[work->path.count++] = (Step){seeds[i].cost, seeds[i].to, NO_PLACE};
    queue_reset(&work->queue, QUEUE_BUCKETS_PER_STEP);
    while (job_ok(job)) {
        Place nodes[BATCH];
        delta_stepping_take_offers(search);
        size_t count = delta_stepping_gather(search, nodes);
        if (count == 0) break;
        delta_stepping_prefetch_neighbours(search, nodes, count);
        if ((int64_t)(work->queue.count + count) > outcome->max_open)
            outcome->max_open = (int64_t)(work->queue.count + count);
        bool grows_long = target->goals.count > 0 && outcome->expanded < LONG_SEARCH;
        outcome->expanded += (int64_t)count;
        outcome->work += (int64_t)count * WORK_OF_A_NODE;
        if (grows_long && outcome->expanded >= LONG_SEARCH && target_is_sealed(target)) break;
        if (outcome->expanded > 2 * search->visited + SPARE_EXPANSIONS || !job_work(job, count) ||
            !delta_stepping_list_offers(search, nodes, count))
            return false;
    }
    return job_ok(job) && !search->overflowed;
}

bool delta_stepping_find(const Target *target, Workspace *work, double max_cost, Outcome *outcome) {
    DeltaStepping search = {target->job,
                            target,
                            work,
                            outcome,
                            OUT,
                            target->bounds.has_zero_costs ? HOP : 0,
                            .limit = max_cost * (1 + 4 * TOLERANCE)};
    return delta_stepping_run(&search, &(Step){0, target->start, VIA_NOTHING}, 1) &&
           (search.end == NO_PLACE || !fits_budget(search.best, max_cost) ||
            delta_stepping_trace_back(&search));
}

double *delta_stepping_flood(const Worker *worker, Direction direction, const Step *seeds,
                             size_t seed_count) {
    Job *job = worker->job;
    size_t count = worker->metric->world->graph.node_count + 1;
    Target target = {.job = job, .metric = worker->metric, .bounds = metric_bounds(worker->metric)};
    Outcome outcome;
    DeltaStepping search = {
        job, &target, pool_take(job, worker->pool), &outcome, direction, 0, .limit = INFINITY};
    double *totals = search.work && delta_stepping_run(&search, seeds, seed_count)
                         ? mem_alloc(job, count, sizeof *totals)
                         : NULL;
    for (size_t node = 0; totals && node < count; node++)
        totals[node] = node != NO_PLACE && search.visits[node].stamp >= search.stamp
                           ? search.visits[node].g
                           : INFINITY;
    pool_give(worker->pool, search.work);
    return totals;
}
