#include "search/delta_stepping.h"

/* The most nodes to expand together, and the buckets that an edge of typical cost spans. */
enum { BATCH = 32, BUCKETS_FOR_AN_EDGE = 2 };

/* Edges far shorter than a bucket can reopen nodes again and again. The search gives up once its
 * expansions exceed twice the nodes visited, plus this allowance. */
enum { SPARE_EXPANSIONS = 4096 };

/* A visited node's stamp is the search's own, plus OPEN until it is expanded. Where edges cost 0,
 * the fewest steps settle ties, and the stamp then also has HOP for each step from the start. */
enum { OPEN = 1, HOP = 2, MAX_STAMP = 1 << 30 };

/* Fill in the first part, and leave the rest zeros. */
typedef struct {
    const Target *target;
    Workspace *work;
    Direction direction;
    uint32_t hop; /* HOP, or 0 if steps are not counted */
    double limit; /* no g + h above it can matter */

    Outcome outcome;
    double scale; /* from a cost to its bucket */
    const Adjacency *adjacency;
    NodeVisit *visits;
    uint32_t stamp;
    Place end;   /* the best goal so far, or NO_PLACE */
    double best; /* its total, with its fee */
    int64_t visited;
    bool overflowed;
} DeltaStepping;

bool visits_forget(Job *job, Workspace *work, size_t node_count) {
    if (work->stamp >= MAX_STAMP) work->visits.count = work->stamp = 0;
    if (!VEC_EXTEND(job, &work->visits, node_count + 1)) return false;
    work->stamp += HOP;
    return true;
}

ALWAYS_INLINE bool visit_improves(const NodeVisit *visit, uint32_t search_stamp, double g,
                                  uint32_t stamp) {
    return (visit->stamp < search_stamp) | (g < visit->g) |
           ((g == visit->g) & (stamp < visit->stamp));
}

/* Offers a node the total `g` by way of a parent, and queues it if that is an improvement. */
ALWAYS_INLINE void delta_stepping_relax(DeltaStepping *search, Place parent, Place node, double g) {
    const Target *target = search->target;
    NodeVisit *visits = search->visits;
    uint32_t stamp = (visits[parent].stamp | OPEN) + search->hop;
    if (!visit_improves(&visits[node], search->stamp, g, stamp)) return;
    search->visited += visits[node].stamp < search->stamp;
    search->overflowed |= g == INFINITY;
    if (stamp > search->work->stamp) search->work->stamp = stamp - OPEN;
    visits[node] = (NodeVisit){g, parent, stamp};
    double f =
        g + (target->heuristic ? target_estimate(target, node) : target_by_positions(target, node));
    if (f > search->best || (f == search->best && (!search->hop || isinf(f))) || f > search->limit)
        return;
    const Goal *goal = target->goals.count > 0 ? target_arrival(target, node) : NULL;
    if (goal && (g + goal->cost < search->best ||
                 (g + goal->cost == search->best && search->end != NO_PLACE &&
                  stamp < visits[search->end].stamp))) {
        search->best = g + goal->cost;
        search->end = node;
    }
    /* A region of zero cost is crossed breadth first, so that little of it is reopened. */
    double tie = g == visits[parent].g ? stamp - search->stamp : 0;
    double bucket = (double)(int64_t)min_double(f * search->scale, 0x1p52);
    queue_push(target->job, &search->work->queue, bucket, tie, node);
}

/* Takes open nodes of the first bucket, and prefetches their edges. Returns how many. */
static size_t delta_stepping_gather(DeltaStepping *search, Place nodes[BATCH]) {
    const Adjacency *rows = search->adjacency;
    Queue *queue = &search->work->queue;
    size_t count = 0;
    QueueEntry entry = {0};
    while (count < BATCH && (count == 0 || queue_has_at_hand(queue, entry.key)) &&
           queue_pop(search->target->job, queue, &entry) &&
           entry.key <= search->best * search->scale) {
        uint32_t *stamp = &search->visits[entry.item].stamp;
        adjacency_prefetch(rows, entry.item);
        nodes[count] = entry.item;
        count += *stamp & OPEN;
        search->outcome.stale_pops += !(*stamp & OPEN);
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
            /* A visit may straddle two cache lines. */
            __builtin_prefetch(&search->visits[rows->steps[edge].to].g);
            __builtin_prefetch(&search->visits[rows->steps[edge].to].stamp);
            if (graph->positions) __builtin_prefetch(&graph->positions[rows->steps[edge].to]);
        }
    }
}

/* Lists in work->path each step out of a node that improves its end, with the total for its cost
 * and the node for its `via`. Which steps do is unpredictable, so the loop has no branch. */
ALWAYS_INLINE void delta_stepping_list_offers(DeltaStepping *search, Place node) {
    Metric *metric = search->target->metric;
    Workspace *work = search->work;
    const Step *steps = search->adjacency->steps + search->adjacency->first[node];
    size_t count = search->adjacency->first[node + 1] - search->adjacency->first[node];
    if (metric->base) {
        work->steps.count = 0;
        metric_steps(search->target->job, metric, node, search->direction, &work->steps);
        steps = work->steps.items;
        count = work->steps.count;
    }
    if (!VEC_RESERVE(search->target->job, &work->path, count)) return;
    /* These are copied, since the compiler must assume that storing an offer changes them. */
    const NodeVisit *visits = search->visits;
    uint32_t search_stamp = search->stamp;
    Step *offers = work->path.items;
    size_t listed = work->path.count;
    double g = visits[node].g;
    uint32_t stamp = (visits[node].stamp | OPEN) + search->hop;
    for (size_t i = 0; i < count; i++) {
        Step offer = {g + steps[i].cost, steps[i].to, node};
        offers[listed] = offer;
        listed += visit_improves(&visits[offer.to], search_stamp, offer.cost, stamp);
    }
    work->path.count = listed;
}

/* Of parallel edges that cost the same, the first is taken. */
static bool delta_stepping_trace_back(DeltaStepping *search) {
    Job *job = search->target->job;
    Steps *path = &search->work->path;
    Steps *steps = &search->work->steps;
    path->count = 0;
    for (Place node = search->end; node != NO_PLACE; node = search->visits[node].parent) {
        Place parent = search->visits[node].parent;
        Step step = {parent == NO_PLACE ? 0 : INFINITY, node, VIA_NOTHING};
        steps->count = 0;
        if (parent != NO_PLACE) metric_steps(job, search->target->metric, parent, OUT, steps);
        VEC_EACH (way, steps)
            step = way->to == node && way->cost < step.cost ? *way : step;
        if (!job_ok(job) || !VEC_PUSH(job, path, step)) return false;
    }
    steps_reverse(path);
    search->outcome.status = STATUS_FOUND;
    search->outcome.total = steps_total(path);
    search->outcome.steps = (int64_t)path->count - 1;
    return true;
}

/* False if it gives up, or the job failed. */
static bool delta_stepping_run(DeltaStepping *search, const Step *seeds, size_t seed_count) {
    const Target *target = search->target;
    Job *job = target->job;
    Workspace *work = search->work;
    Outcome *outcome = &search->outcome;
    Graph *graph = &target->metric->world->graph;
    search->scale = BUCKETS_FOR_AN_EDGE / target->bounds.typical;
    if (!(search->scale > 0 && search->scale < INFINITY) ||
        !visits_forget(job, work, graph->node_count) ||
        (search->direction == IN && !graph_reverse(job, graph)))
        return false;
    *outcome = (Outcome){.status = STATUS_NO_PATH, .algorithm = "delta-stepping"};
    search->adjacency = &graph->adjacency[search->direction];
    search->best = INFINITY;
    search->visits = work->visits.items;
    search->stamp = work->stamp;
    search->visits[NO_PLACE] = (NodeVisit){0, NO_PLACE, search->stamp};
    queue_reset(&work->queue, QUEUE_BUCKETS_PER_STEP);
    for (size_t i = 0; i < seed_count; i++)
        delta_stepping_relax(search, NO_PLACE, seeds[i].to, seeds[i].cost);
    while (job_ok(job)) {
        Place nodes[BATCH];
        size_t count = delta_stepping_gather(search, nodes);
        if (count == 0) break;
        delta_stepping_prefetch_neighbours(search, nodes, count);
        outcome->max_open = max_int64(outcome->max_open, (int64_t)(work->queue.count + count));
        bool grows_long = target->goals.count > 0 && outcome->expanded < LONG_SEARCH;
        outcome->expanded += (int64_t)count;
        outcome->work += (int64_t)count * WORK_OF_A_NODE;
        if (grows_long && outcome->expanded >= LONG_SEARCH && target_is_sealed(target)) break;
        if (outcome->expanded > 2 * search->visited + SPARE_EXPANSIONS || !job_work(job, count))
            return false;
        work->path.count = 0;
        for (size_t i = 0; i < count; i++)
            delta_stepping_list_offers(search, nodes[i]);
        VEC_EACH (offer, &work->path)
            delta_stepping_relax(search, offer->via, offer->to, offer->cost);
    }
    return job_ok(job) && !search->overflowed;
}

bool delta_stepping_find(const Target *target, Workspace *work, double max_cost, Outcome *outcome) {
    DeltaStepping search = {target, work, OUT, target->bounds.has_zero_costs ? HOP : 0,
                            .limit = max_cost * (1 + 4 * TOLERANCE)};
    bool done = delta_stepping_run(&search, &(Step){0, target->start, VIA_NOTHING}, 1) &&
                (search.end == NO_PLACE || !fits_budget(search.best, max_cost) ||
                 delta_stepping_trace_back(&search));
    if (done) *outcome = search.outcome;
    return done;
}

double *delta_stepping_flood(const Worker *worker, Direction direction, const Step *seeds,
                             size_t seed_count) {
    Job *job = worker->job;
    size_t count = worker->metric->world->graph.node_count + 1;
    Target target = {.job = job, .metric = worker->metric, .bounds = metric_bounds(worker->metric)};
    DeltaStepping search = {&target, pool_take(job, worker->pool), direction, .limit = INFINITY};
    double *totals = search.work && delta_stepping_run(&search, seeds, seed_count)
                         ? mem_alloc(job, count, sizeof *totals)
                         : NULL;
    for (size_t node = 0; totals && node < count; node++) {
        NodeVisit visit = search.visits[node];
        totals[node] = node != NO_PLACE && visit.stamp >= search.stamp ? visit.g : INFINITY;
    }
    pool_give(worker->pool, search.work);
    return totals;
}
