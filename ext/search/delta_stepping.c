#include "search/delta_stepping.h"

#include <float.h>
#include <string.h>

enum { WAVE = 32, BUCKETS_FOR_AN_EDGE = 2 };

/* Edges far shorter than a bucket can reopen nodes again and again. Past twice the nodes met, and
 * this allowance, it gives up. */
enum { SPARE_EXPANSIONS = 4096 };

/* A node that has been met has the search's stamp, plus OPEN until it is expanded. */
enum { OPEN = 1, MAX_STAMP = 1 << 30 };

typedef struct {
    Job *job;
    const Target *target;
    Workspace *work;
    Outcome *outcome;
    NodeVisit *visits;
    uint32_t stamp;
    double scale;       /* from a cost to its bucket */
    double best, limit; /* no g + h of `best` or more, or above `limit`, can matter */
    Place end;
    int64_t met;
    bool overflowed;
} DeltaStepping;

/* Makes every node unmet, as a rule without touching one. */
static bool delta_stepping_forget(DeltaStepping *waves) {
    Workspace *work = waves->work;
    size_t count = waves->target->metric->world->graph.node_count + 1;
    if (work->visits.count < count || work->stamp >= MAX_STAMP) {
        work->visits.count = work->stamp = 0;
        if (!VEC_RESERVE(waves->job, &work->visits, count)) return false;
        memset(work->visits.items, 0, count * sizeof(NodeVisit));
        work->visits.count = count;
    }
    waves->visits = work->visits.items;
    waves->stamp = work->stamp += 2;
    return true;
}

/* Queues a node whose total has fallen. */
ALWAYS_INLINE void delta_stepping_open(DeltaStepping *waves, Place node, double g) {
    const Target *target = waves->target;
    double f =
        g + (target->heuristic ? target_estimate(target, node) : target_by_positions(target, node));
    if (f >= waves->best || f > waves->limit) return;
    const Goal *goal = target_arrival(target, node);
    if (goal && g + goal->cost < waves->best) {
        waves->best = g + goal->cost;
        waves->end = node;
    }
    double bucket = (double)(int64_t)min_double(f * waves->scale, 0x1p52);
    queue_push(waves->job, &waves->work->queue, bucket, 0, node);
}

/* Takes open nodes of the first bucket, and sends for their edges. Returns how many. */
static size_t delta_stepping_gather(DeltaStepping *waves, Place nodes[WAVE]) {
    const Adjacency *out = &waves->target->metric->world->graph.adjacency[OUT];
    Queue *queue = &waves->work->queue;
    size_t count = 0;
    QueueEntry entry = {0};
    while (count < WAVE && (count == 0 || queue_has_at_hand(queue, entry.key)) &&
           queue_pop(waves->job, queue, &entry) && entry.key <= waves->best * waves->scale) {
        uint32_t *stamp = &waves->visits[entry.item].stamp;
        adjacency_prefetch(out, entry.item);
        nodes[count] = entry.item;
        count += *stamp & OPEN;
        waves->outcome->stale_pops += !(*stamp & OPEN);
        *stamp = waves->stamp;
    }
    return count;
}

/* Sends for what is known of the nodes beside these. GCC would drop it unless it is inlined. */
ALWAYS_INLINE void delta_stepping_prefetch_beside(const DeltaStepping *waves, const Place *nodes,
                                                  size_t count) {
    const Graph *graph = &waves->target->metric->world->graph;
    const Adjacency *out = &graph->adjacency[OUT];
    for (const Place *node = nodes; node < nodes + count; node++) {
        for (uint32_t edge = out->first[*node]; edge < out->first[*node + 1]; edge++) {
            __builtin_prefetch(&waves->visits[out->steps[edge].to]);
            if (graph->positions) __builtin_prefetch(&graph->positions[out->steps[edge].to]);
        }
    }
}

/* Lists in work->path each step out of these nodes that improves its end, with the total for its
 * cost and the node that it leaves for its `via`. No processor can guess which, so none gets a
 * branch. */
static bool delta_stepping_list_offers(DeltaStepping *waves, const Place *nodes, size_t count) {
    Metric *metric = waves->target->metric;
    const Adjacency *out = &metric->world->graph.adjacency[OUT];
    const NodeVisit *visits = waves->visits;
    uint32_t stamp = waves->stamp;
    Steps *offers = &waves->work->path;
    Steps *altered = &waves->work->steps;
    offers->count = 0;
    for (const Place *node = nodes; node < nodes + count; node++) {
        const Step *edges = out->steps + out->first[*node];
        size_t degree = out->first[*node + 1] - out->first[*node];
        if (metric->base) {
            altered->count = 0;
            if (!metric_steps(waves->job, metric, *node, OUT, altered)) return false;
            edges = altered->items;
            degree = altered->count;
        }
        if (!VEC_RESERVE(waves->job, offers, degree)) return false;
        Step offer = {.via = *node};
        double g = visits[*node].g;
        Step *list = offers->items;
        size_t listed = offers->count;
        for (size_t i = 0; i < degree; i++) {
            offer.cost = g + edges[i].cost;
            offer.to = edges[i].to;
            list[listed] = offer;
            listed += (visits[offer.to].stamp < stamp) | (offer.cost < visits[offer.to].g);
        }
        offers->count = listed;
    }
    return true;
}

static void delta_stepping_take_offers(DeltaStepping *waves) {
    VEC_EACH (offer, &waves->work->path) {
        NodeVisit *visit = &waves->visits[offer->to];
        bool is_new = visit->stamp < waves->stamp;
        if (!is_new & (offer->cost >= visit->g)) continue;
        waves->met += is_new;
        waves->overflowed |= offer->cost > DBL_MAX;
        *visit = (NodeVisit){offer->cost, offer->via, waves->stamp + OPEN};
        delta_stepping_open(waves, offer->to, offer->cost);
    }
}

/* Of parallel edges, the first is the cheapest. */
static bool delta_stepping_trace_back(DeltaStepping *waves) {
    Steps *path = &waves->work->path;
    Steps *steps = &waves->work->steps;
    path->count = 0;
    for (Place node = waves->end; node != NO_PLACE;) {
        Place parent = waves->visits[node].parent;
        Step step = {0, node, VIA_NOTHING};
        steps->count = 0;
        if (parent != NO_PLACE &&
            !metric_steps(waves->job, waves->target->metric, parent, OUT, steps))
            return false;
        for (size_t i = steps->count; i-- > 0;) {
            if (steps->items[i].to == node) step = steps->items[i];
        }
        if (!VEC_PUSH(waves->job, path, step)) return false;
        node = parent;
    }
    steps_reverse(path);
    waves->outcome->status = STATUS_FOUND;
    waves->outcome->total = steps_total(path);
    waves->outcome->steps = (int64_t)path->count - 1;
    return true;
}

bool delta_stepping_find(const Target *target, Workspace *work, double max_cost, Outcome *outcome) {
    Job *job = target->job;
    double scale = BUCKETS_FOR_AN_EDGE / target->bounds.typical;
    if (target->bounds.has_zero_costs || !(scale > 0 && scale < INFINITY)) return false;
    *outcome = (Outcome){.status = STATUS_NO_PATH, .algorithm = "buckets"};
    DeltaStepping waves = {job,
                           target,
                           work,
                           outcome,
                           .scale = scale,
                           .best = INFINITY,
                           .limit = max_cost * (1 + 4 * TOLERANCE),
                           .end = NO_PLACE};
    queue_reset(&work->queue, QUEUE_DAYS_FOR_A_STEP);
    work->path.count = 0;
    if (!delta_stepping_forget(&waves) ||
        !VEC_PUSH(job, &work->path, (Step){0, target->start, NO_PLACE}))
        return false;
    while (job_ok(job)) {
        Place nodes[WAVE];
        delta_stepping_take_offers(&waves);
        size_t count = delta_stepping_gather(&waves, nodes);
        if (count == 0) break;
        delta_stepping_prefetch_beside(&waves, nodes, count);
        if ((int64_t)(work->queue.count + count) > outcome->max_open)
            outcome->max_open = (int64_t)(work->queue.count + count);
        bool grows_long = outcome->expanded < LONG_SEARCH;
        outcome->expanded += (int64_t)count;
        outcome->work += (int64_t)count * WORK_OF_A_NODE;
        if (grows_long && outcome->expanded >= LONG_SEARCH && target_is_sealed(target)) break;
        if (outcome->expanded > 2 * waves.met + SPARE_EXPANSIONS || !job_work(job, count) ||
            !delta_stepping_list_offers(&waves, nodes, count))
            return false;
    }
    return job_ok(job) && !waves.overflowed &&
           (waves.end == NO_PLACE || !fits_budget(waves.best, max_cost) ||
            delta_stepping_trace_back(&waves));
}
