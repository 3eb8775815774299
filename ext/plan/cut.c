/* A minimum cut of places from a maximum flow (Ford and Fulkerson, 1956), in which each place
 * carries one path at most (Even and Tarjan, "Network Flow and Testing Graph Connectivity", 1975).
 *
 * No graph is built. In theirs a place has an entry and an exit, and what reaches an entry can go
 * on in one way only: to the exit if the place is unused, and else back to the exit of the place
 * that feeds it. So the searches here visit exits alone, and a place needs two links.
 *
 * As in Dinic's method, a round labels places by their distance from the goals and then finds many
 * paths. But those need not be shortest: the labels only guide a depth-first search that visits
 * each place once in the round, unless a path is led through it. That takes a few rounds, and not
 * one for each length of path. */
#include "plan/cut.h"

#include <string.h>

enum { IS_START = 1, IS_GOAL = 2, IS_VISITED = 4 };

/* An exit that the search has yet to visit, or is visiting. */
typedef struct {
    Place place;
    Place via;       /* the entry by which it is reached */
    uint32_t parent; /* on the stack; its own index for a start */
} FlowLead;

typedef struct {
    Job *job;
    Metric *metric;
    uint32_t moves;
    uint8_t *marks;
    Place *fed_by;     /* 0 where no path runs */
    Place *feeds;      /* of use only where a path runs */
    uint32_t *labels;  /* UINT32_MAX where the round has given none */
    PlaceList reached; /* by the labelling, and then by the search */
    VEC(FlowLead) leads;
    Steps steps;
    size_t enough; /* the labelling stops after so many places */
} Flow;

static uint32_t moves_that_join(const Metric *metric) {
    if (!metric->traits.diagonals_need_sides) return UINT32_MAX;
    uint32_t moves = 0;
    for (int n = 0; n < metric->moves->count; n++) {
        Offset by = metric->moves->list[n].to;
        if ((by.x != 0) + (by.y != 0) + (by.z != 0) == 1) moves |= 1U << n;
    }
    return moves;
}

static inline bool list_flow_steps(Flow *flow, Place place, Direction direction) {
    flow->steps.count = 0;
    return job_work(flow->job, 1) &&
           metric_some_steps(flow->job, flow->metric, place, direction, flow->moves, &flow->steps);
}

static inline bool give_label(Flow *flow, Place place, uint32_t label) {
    if (flow->labels[place] != UINT32_MAX) return true;
    flow->labels[place] = label;
    if (!(flow->marks[place] & IS_START)) return VEC_PUSH(flow->job, &flow->reached, place);
    flow->enough = flow->reached.count + flow->reached.count / 4 + 1;
    return true;
}

/* Breadth first, backwards from the goals, until it has long met no further start. */
static bool label_places(Flow *flow, const PlacedSites *goals) {
    memset(flow->labels, 0xff, world_place_limit(flow->metric->world) * sizeof *flow->labels);
    flow->reached.count = 0;
    flow->enough = SIZE_MAX;
    for (size_t n = 0; n < goals->count; n++) {
        if (goals->places[n] && !give_label(flow, goals->places[n], 0)) return false;
    }
    for (size_t head = 0; head < flow->reached.count && head < flow->enough; head++) {
        Place place = flow->reached.items[head];
        Place entry = flow->fed_by[place] ? flow->feeds[place] : place;
        uint32_t label = flow->labels[place] + 1;
        if (!list_flow_steps(flow, entry, IN) || !give_label(flow, entry, label)) return false;
        for (size_t n = 0; n < flow->steps.count; n++) {
            if (!give_label(flow, flow->steps.items[n].to, label)) return false;
        }
    }
    return true;
}

/* Stacks what lies beyond the entry `via`, below those of its siblings that are nearer a goal. */
static inline void add_lead(Flow *flow, uint32_t parent, Place via) {
    Place place = flow->fed_by[via] ? flow->fed_by[via] : via;
    if (flow->marks[place] & (IS_START | IS_VISITED)) return;
    FlowLead *leads = flow->leads.items;
    size_t at = flow->leads.count++;
    /* Only a few are compared, since a node may have any number of edges. */
    for (int left = 8;
         left > 0 && at > parent + 1 && flow->labels[leads[at - 1].place] < flow->labels[place];
         left--, at--)
        leads[at] = leads[at - 1];
    leads[at] = (FlowLead){place, via, parent};
}

static void augment(Flow *flow, uint32_t top) {
    for (const FlowLead *leads = flow->leads.items; top > 0; top = leads[top].parent) {
        Place from = leads[leads[top].parent].place, via = leads[top].via;
        if (!(flow->marks[via] & IS_GOAL)) flow->fed_by[via] = via == from ? 0 : from;
        flow->feeds[from] = via;
        flow->marks[from] &= (uint8_t)~IS_VISITED;
    }
}

/* Adds one path from `start`, through places that this round has not visited. False if there is
 * none, or the job failed. */
static bool add_path(Flow *flow, Place start) {
    Job *job = flow->job;
    flow->leads.count = 0;
    if (!VEC_PUSH(job, &flow->leads, (FlowLead){start, start, 0})) return false;
    for (bool first = true; flow->leads.count > !first; first = false) {
        uint32_t top = (uint32_t)flow->leads.count - 1;
        Place place = flow->leads.items[top].place;
        if (flow->marks[place] & IS_GOAL) {
            augment(flow, top);
            return true;
        }
        if (flow->marks[place] & IS_VISITED) {
            flow->leads.count--;
            continue;
        }
        if (!first) flow->marks[place] |= IS_VISITED;
        if (!VEC_PUSH(job, &flow->reached, place) || !list_flow_steps(flow, place, OUT) ||
            !VEC_RESERVE(job, &flow->leads, flow->steps.count + 1))
            return false;
        if (flow->fed_by[place]) add_lead(flow, top, place);
        for (size_t n = 0; n < flow->steps.count; n++)
            add_lead(flow, top, flow->steps.items[n].to);
    }
    return false;
}

/* Leaves in `reached` all that the starts can still reach, marked as visited. */
static bool maximize_flow(Flow *flow, const PlaceList *starts, const PlacedSites *goals) {
    for (;;) {
        if (!label_places(flow, goals)) return false;
        flow->reached.count = 0;
        bool added = false;
        for (size_t n = 0; n < starts->count; n++) {
            while (job_ok(flow->job) && add_path(flow, starts->items[n]))
                added = true;
        }
        if (!added || !job_ok(flow->job)) return job_ok(flow->job);
        for (size_t n = 0; n < flow->reached.count; n++)
            flow->marks[flow->reached.items[n]] &= (uint8_t)~IS_VISITED;
    }
}

/* The cut is of the places whose entry is reached, and whose exit is not. */
static bool collect_cut(Flow *flow, Cut *cut) {
    for (size_t n = 0; n < flow->reached.count; n++) {
        if (!list_flow_steps(flow, flow->reached.items[n], OUT)) return false;
        for (size_t step = 0; step < flow->steps.count; step++) {
            Place place = flow->steps.items[step].to;
            if (flow->marks[place]) continue;
            flow->marks[place] = IS_VISITED;
            if (!VEC_PUSH(flow->job, &cut->places, place)) return false;
        }
    }
    return true;
}

/* Marks a start. False if it is a goal or next to one, or the job failed. */
static bool mark_start(Flow *flow, Place start, PlaceList *starts, Cut *cut) {
    if (flow->marks[start] & IS_START) return true;
    if (!list_flow_steps(flow, start, OUT)) return false;
    for (size_t n = 0; n <= flow->steps.count; n++) {
        Place place = n ? flow->steps.items[n - 1].to : start;
        if (!(flow->marks[place] & IS_GOAL)) continue;
        cut->start = start;
        cut->goal = place;
        return false;
    }
    flow->marks[start] = IS_START;
    return VEC_PUSH(flow->job, starts, start);
}

bool cut_find(const Endpoints *endpoints, Cut *cut) {
    Job *job = endpoints->planner.job;
    Metric *metric = endpoints->planner.metric;
    const PlacedSites *starts = &endpoints->starts, *goals = &endpoints->goals;
    size_t limit = world_place_limit(metric->world);
    Flow flow = {job,
                 metric,
                 moves_that_join(metric),
                 .marks = mem_zeroed(job, limit, sizeof(uint8_t)),
                 .fed_by = mem_zeroed(job, limit, sizeof(Place)),
                 .feeds = mem_alloc(job, limit, sizeof(Place)),
                 .labels = mem_alloc(job, limit, sizeof(uint32_t))};
    PlaceList distinct = {0};
    bool possible = job_ok(job);
    for (size_t n = 0; n < goals->count && possible; n++)
        flow.marks[goals->places[n]] = IS_GOAL;
    for (size_t n = 0; n < starts->count && possible; n++)
        possible = !starts->places[n] || mark_start(&flow, starts->places[n], &distinct, cut);
    if (possible && maximize_flow(&flow, &distinct, goals)) collect_cut(&flow, cut);
    mem_free(distinct.items);
    mem_free(flow.marks);
    mem_free(flow.fed_by);
    mem_free(flow.feeds);
    mem_free(flow.labels);
    mem_free(flow.reached.items);
    mem_free(flow.leads.items);
    mem_free(flow.steps.items);
    return job_ok(job);
}
