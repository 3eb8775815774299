/* A minimum vertex cut from a maximum flow, in which each place carries at most one path (Even and
 * Tarjan, "Network Flow and Testing Graph Connectivity", 1975).
 *
 * No graph is built. Each place has an entry and an exit, and the flow is a matching between them:
 * an exit feeds the entry of the next place on its path, or its own entry if the place is unused.
 * A start's exit can feed any number of entries.
 *
 * The method is push-relabel (Goldberg and Tarjan, 1988), with the double pushes of bipartite
 * matching. It begins by feeding the goals from all their neighbours, whose entries are left unfed.
 * An unfed entry takes the neighbouring exit that is nearest a start, which leaves another unfed,
 * until one reaches a start. Once none can, what the starts still reach is their side of the cut.
 */
#include "plan/plans.h"

/* Marks of places. IS_MET is of an unfed entry that the running relabelling has met. */
enum { IS_START = 1, IS_GOAL = 2, FEEDS_GOAL = 4, IS_MET = 8, IS_CUT = 16 };

/* A relabelling that reaches this many exits pays for feeding one entry before the next. */
enum { RELABELS_PER_FEED = 3 };

#define UNFED UINT32_MAX
#define UNREACHABLE (UINT32_MAX / 2)

typedef VEC(Place) PlaceList;

typedef struct {
    Job *job;
    Metric *metric;
    uint32_t moves; /* a bit for each that is followed */
    uint8_t *marks;
    Place *fed_by; /* for each entry: an exit, UNFED, or 0 for its own */
    Place *feeds;  /* for each exit: an entry, or 0 for its own */
    /* For each exit, a lower bound on its distance from a start in the residual graph. A start's is
     * 1, and 0 stands for `unlabelled`. */
    uint32_t *labels, unlabelled;
    PlaceList reached; /* the exits that the last relabelling reached: first, the starts */
    size_t start_count;
    PlaceList unfed; /* the entries that a start may yet reach */
    Steps steps;
} Flow;

/* Where a diagonal needs the cells beside it, side steps join the same cells, so it is left out. */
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
    Steps *steps = &flow->steps;
    steps->count = 0;
    return metric_some_steps(flow->job, flow->metric, place, direction, flow->moves, steps) &&
           job_work(flow->job, 1 + steps->count / 8);
}

/* Where step n of those just listed leads. The one past the last is to the place itself, and joins
 * its own entry and exit. */
static inline Place step_or_self(const Flow *flow, size_t n, Place place) {
    return n < flow->steps.count ? flow->steps.items[n].to : place;
}

/* Makes the labels exact, breadth first from the starts, to a little past the last unfed entry.
 * Entries that it cannot meet never will be fed, and are dropped. */
static bool relabel_all(Flow *flow) {
    PlaceList *reached = &flow->reached, *unfed = &flow->unfed;
    size_t unmet = unfed->count, limit = world_place_limit(flow->metric->world);
    memset(flow->labels, 0, limit * sizeof *flow->labels);
    if (!job_work(flow->job, limit / 64)) return false;
    reached->count = flow->start_count;
    VEC_EACH (start, reached)
        flow->labels[*start] = 1;
    size_t head = 0, enough = SIZE_MAX;
    for (; head < reached->count && head < enough; head++) {
        Place place = reached->items[head];
        if (!list_flow_steps(flow, place, OUT) ||
            !VEC_RESERVE(flow->job, reached, flow->steps.count + 1))
            return false;
        for (size_t n = 0; n <= flow->steps.count; n++) {
            Place entry = step_or_self(flow, n, place);
            Place exit = flow->fed_by[entry] ? flow->fed_by[entry] : entry;
            if (exit == UNFED) {
                if (!(flow->marks[entry] & IS_MET) && --unmet == 0) enough = head + head / 4 + 1;
                flow->marks[entry] |= IS_MET;
            } else if (!flow->labels[exit]) {
                flow->labels[exit] = flow->labels[place] + 1;
                reached->items[reached->count++] = exit;
            }
        }
    }
    flow->unlabelled = head < reached->count ? flow->labels[reached->items[head]] + 1 : UNREACHABLE;
    size_t kept = 0;
    VEC_EACH (entry, unfed) {
        if (flow->marks[*entry] & IS_MET) unfed->items[kept++] = *entry;
        flow->marks[*entry] &= (uint8_t)~IS_MET;
    }
    unfed->count = kept;
    return true;
}

/* Feeds an entry from the exit with the least label, whose label then rises past the second least.
 * Gives the entry that is unfed afterwards: NO_PLACE if the exit is a start's, or the same one if
 * no exit is within reach of a start. */
static Place feed(Flow *flow, Place entry) {
    Place best = NO_PLACE;
    uint32_t least = UNREACHABLE, second = UNREACHABLE;
    if (!list_flow_steps(flow, entry, IN)) return entry;
    for (size_t n = 0; n <= flow->steps.count; n++) {
        Place exit = step_or_self(flow, n, entry);
        if (flow->marks[exit] & (IS_GOAL | FEEDS_GOAL) || exit == best) continue;
        uint32_t label = flow->labels[exit] ? flow->labels[exit] : flow->unlabelled;
        if (label < second) second = label < least ? least : label;
        if (label >= least) continue;
        least = label;
        best = exit;
    }
    if (!best) return entry;
    flow->fed_by[entry] = best == entry ? 0 : best;
    if (flow->marks[best] & IS_START) return NO_PLACE;
    Place evicted = flow->feeds[best] ? flow->feeds[best] : best;
    flow->feeds[best] = best == entry ? 0 : entry;
    flow->labels[best] = second + 1;
    flow->fed_by[evicted] = UNFED;
    return evicted;
}

/* Feeds each unfed entry in turn, until none can move or about `budget` have been fed. */
static bool feed_in_turn(Flow *flow, size_t budget) {
    PlaceList *unfed = &flow->unfed;
    size_t work = 0;
    for (bool moved = true; moved && work < budget && job_ok(flow->job);) {
        size_t kept = 0;
        moved = false;
        for (size_t n = 0; n < unfed->count && job_ok(flow->job); n++) {
            Place entry = feed(flow, unfed->items[n]);
            moved |= entry != unfed->items[n];
            work += 1 + flow->steps.count / 8;
            if (entry) unfed->items[kept++] = entry;
        }
        unfed->count = kept;
    }
    return job_ok(flow->job);
}

/* Feeds the goals, and then relabels and feeds by turns. The budget for feeding always grows, so
 * the search ends. `reached` is then all that the starts can reach. */
static bool maximize_flow(Flow *flow, const PlacedSites *goals) {
    for (size_t n = 0; n < goals->count; n++) {
        if (!goals->places[n]) continue;
        if (!list_flow_steps(flow, goals->places[n], IN)) return false;
        VEC_EACH (step, &flow->steps) {
            if (flow->marks[step->to]) continue;
            flow->marks[step->to] = FEEDS_GOAL;
            flow->fed_by[step->to] = UNFED;
            if (!VEC_PUSH(flow->job, &flow->unfed, step->to)) return false;
        }
    }
    for (size_t budget = 0; relabel_all(flow);) {
        if (flow->unfed.count == 0 && flow->unlabelled == UNREACHABLE) return true;
        budget = max_size(budget, flow->reached.count / RELABELS_PER_FEED) + 1;
        if (!feed_in_turn(flow, budget)) break;
    }
    return false;
}

/* The cut is the places whose entry is reached, and whose exit is not. They are sorted as points,
 * which are much quicker to move than rows. */
static void list_cut(Flow *flow, Itinerary *cut) {
    AUTO_FREE VEC(Point) points = {0};
    VEC_EACH (reached, &flow->reached) {
        if (!list_flow_steps(flow, *reached, OUT)) return;
        VEC_EACH (step, &flow->steps) {
            if (flow->labels[step->to] || flow->marks[step->to] & IS_CUT) continue;
            flow->marks[step->to] |= IS_CUT;
            if (!VEC_PUSH(flow->job, &points, world_point(flow->metric->world, step->to))) return;
        }
    }
    VEC_SORT(&points, point_order);
    if (!VEC_EXTEND(flow->job, cut, points.count)) return;
    for (size_t n = 0; n < points.count; n++)
        cut->items[n].waypoint.point = points.items[n];
}

/* Marks a start. Gives a goal that is the same place or next to it, or NO_PLACE. */
static Place mark_start(Flow *flow, Place start) {
    if (!start || flow->marks[start] & IS_START || !list_flow_steps(flow, start, OUT))
        return NO_PLACE;
    for (size_t n = flow->steps.count + 1; n-- > 0;) {
        Place place = step_or_self(flow, n, start);
        if (flow->marks[place] & IS_GOAL) return place;
    }
    flow->marks[start] = IS_START;
    flow->start_count += VEC_PUSH(flow->job, &flow->reached, start);
    return NO_PLACE;
}

Inseparable cut_find(const Endpoints *endpoints, Itinerary *cut) {
    Job *job = endpoints->planner.job;
    Metric *metric = endpoints->planner.metric;
    const PlacedSites *starts = &endpoints->starts, *goals = &endpoints->goals;
    size_t limit = world_place_limit(metric->world);
    AUTO_FREE uint8_t *marks = mem_zeroed(job, limit, sizeof *marks);
    AUTO_FREE Place *fed_by = mem_zeroed(job, limit, sizeof *fed_by);
    AUTO_FREE Place *feeds = mem_zeroed(job, limit, sizeof *feeds);
    AUTO_FREE uint32_t *labels = mem_alloc(job, limit, sizeof *labels);
    Flow flow = {job, metric, moves_that_join(metric), marks, fed_by, feeds, .labels = labels};
    for (size_t n = 0; n < goals->count && job_ok(job); n++)
        marks[goals->places[n]] = IS_GOAL;
    Inseparable pair = {NO_PLACE, NO_PLACE};
    for (size_t n = 0; n < starts->count && !pair.goal && job_ok(job); n++)
        pair = (Inseparable){starts->places[n], mark_start(&flow, starts->places[n])};
    if (!pair.goal && job_ok(job) && maximize_flow(&flow, goals)) list_cut(&flow, cut);
    mem_free(flow.reached.items);
    mem_free(flow.unfed.items);
    mem_free(flow.steps.items);
    return pair;
}
