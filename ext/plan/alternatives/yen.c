/* The k shortest loopless paths (Yen, 1971; Lawler, 1972). Each path that is found splits those
 * that remain by the node at which they leave it. Such a branch waits in the queue under a lower
 * bound, and is searched only if that comes to the front. */
#include "plan/alternatives/alternatives.h"

#define NO_BRANCH UINT32_MAX

/* The paths that follow the parent's up to its node `fork`, and there take an edge that neither it
 * nor an ancestor with the same fork has taken. */
typedef struct {
    uint32_t parent, fork;
    PathSpan cheapest; /* it has no steps until the branch is searched */
} Branch;

/* The selection's candidate is the path up to the fork of the branch in hand. */
typedef struct {
    Selection *selection;
    Workspace *work;
    VEC(Branch) branches;
    Queue waiting;
    Branch branch;
} Yen;

static double bound_to_goal(void *context, State node) {
    const Selection *selection = ((const Yen *)context)->selection;
    return min_double(tree_total(&selection->to_goal, node), selection->horizon);
}

static bool is_taken_at_fork(const Yen *yen, uint32_t edge) {
    const Branch *branch = &yen->branch;
    while (branch->parent != NO_BRANCH && branch->fork == yen->branch.fork) {
        branch = &yen->branches.items[branch->parent];
        if (yen->selection->steps.items[branch->cheapest.first + yen->branch.fork + 1].via == edge)
            return true;
    }
    return false;
}

/* Lists the steps from a node that the branch in hand allows. */
static bool branch_steps(void *context, State node, Steps *steps) {
    const Yen *yen = context;
    const Selection *selection = yen->selection;
    steps->count = 0;
    metric_steps(selection->job, selection->metric, node, OUT, steps);
    bool at_fork = node == VEC_LAST(&selection->steps).to;
    size_t kept = 0;
    VEC_EACH (step, steps) {
        if (last_visitor(selection, step->to) != selection->candidates &&
            !(at_fork && is_taken_at_fork(yen, step->via)))
            steps->items[kept++] = *step;
    }
    job_work(selection->job, steps->count);
    steps->count = kept;
    return job_ok(selection->job);
}

/* A* from the fork. If the branch has a path, it is queued again under that path's total. */
static void search_branch(Yen *yen, uint32_t number) {
    Selection *selection = yen->selection;
    yen->branch = yen->branches.items[number];
    size_t first = yen->branches.items[yen->branch.parent].cheapest.first;
    for (uint32_t at = 0; at <= yen->branch.fork; at++) {
        if (!candidate_extend(selection, selection->steps.items[first + at])) return;
    }
    Search search = {selection->job,
                     yen->work,
                     {yen, branch_steps, bound_to_goal, .consistent = true,
                      .typical = metric_bounds(selection->metric).typical},
                     .method = DEFAULT_METHOD};
    search_begin(&search);
    search_add_source(&search, VEC_LAST(&selection->steps).to, 0);
    State node = search_next(&search);
    while (node != NO_STATE && node != selection->goal)
        node = search_next(&search);
    const Steps *rest = &yen->work->path;
    if (node == NO_STATE || !search_trace_back(&search, node) ||
        !VEC_APPEND(selection->job, &selection->steps, rest->items + 1, rest->count - 1))
        return;
    PathSpan path = yen->branches.items[number].cheapest = candidate_span(selection);
    selection->kept = selection->steps.count;
    queue_push(selection->job, &yen->waiting, path.total, 0, number);
}

/* Queues the branches that leave a branch's cheapest path, at its fork or later. */
static void split_branch(Yen *yen, uint32_t number) {
    Selection *selection = yen->selection;
    const Branch parent = yen->branches.items[number];
    double total = 0;
    for (uint32_t at = 0; at + 1 < parent.cheapest.count; at++) {
        Step arrival = selection->steps.items[parent.cheapest.first + at];
        total += arrival.cost;
        if (!candidate_extend(selection, arrival)) return;
        yen->branch = (Branch){number, .fork = at};
        if (at < parent.fork || !branch_steps(yen, arrival.to, &yen->work->steps)) continue;
        double least = INFINITY;
        VEC_EACH (step, &yen->work->steps)
            least = min_double(least, step->cost + bound_to_goal(yen, step->to));
        if (isfinite(least) && VEC_PUSH(selection->job, &yen->branches, yen->branch))
            queue_push(selection->job, &yen->waiting, total + least, 1,
                       (uint32_t)yen->branches.count - 1);
    }
}

bool yen_offer(Selection *selection, size_t limit) {
    Job *job = selection->job;
    Yen yen = {selection, .work = pool_take(job, selection->planner->pool)};
    if (!yen.work) return false;
    queue_reset(&yen.waiting, 0);
    candidate_begin(selection);
    if (VEC_PUSH(job, &yen.branches, (Branch){NO_BRANCH, 0, selection->chosen.items[0]}))
        split_branch(&yen, 0);
    QueueEntry entry;
    while (limit > 0 && selection_is_open(selection) && queue_pop(job, &yen.waiting, &entry) &&
           fits_budget(entry.key, selection->max_cost)) {
        candidate_begin(selection);
        PathSpan path = yen.branches.items[entry.item].cheapest;
        if (path.count == 0) {
            search_branch(&yen, entry.item);
            continue;
        }
        selection_offer(selection, path);
        split_branch(&yen, entry.item);
        limit--;
    }
    mem_free(yen.branches.items);
    queue_free(&yen.waiting);
    pool_give(selection->planner->pool, yen.work);
    return limit > 0;
}
