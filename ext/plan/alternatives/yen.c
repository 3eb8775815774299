/* The k shortest loopless paths (Yen, 1971; Lawler, 1972). Each path that is found splits those
 * that remain by the node at which they leave it. Such a branch waits in the queue under a lower
 * bound, and is searched only if that comes to the front. */
#include "plan/alternatives/selection.h"

#include "search/queue.h"

#include <string.h>

#define NO_BRANCH UINT32_MAX

/* The paths that follow the parent's up to its node `fork`, and there take an edge that neither it
 * nor an ancestor with the same fork has taken. */
typedef struct {
    uint32_t parent, fork;
    PathSpan cheapest; /* it has no steps until the branch is searched */
} Branch;

/* A node that the search of a branch has reached. Those up to the fork are closed from the outset.
 */
typedef struct {
    double total;
    Step step;
    uint32_t previous;
    bool closed;
} Label;

typedef struct {
    Selection *selection;
    VEC(Branch) branches;
    Steps paths, listed;
    Queue waiting, open;
    VEC(Label) labels;
    Slots indexes; /* each node's label, from 1 */
} Yen;

static double bound_to_goal(const Yen *yen, Place node) {
    return min_double(tree_total(&yen->selection->to_goal, node), yen->selection->horizon);
}

static bool is_barred(const Yen *yen, const Branch *branch, uint32_t edge) {
    for (uint32_t fork = branch->fork; branch->parent != NO_BRANCH && branch->fork == fork;) {
        branch = &yen->branches.items[branch->parent];
        if (yen->paths.items[branch->cheapest.first + fork + 1].via == edge) return true;
    }
    return false;
}

/* Gives the label, or NULL if the node has one that is closed or no costlier. */
static Label *label_lower(Yen *yen, Step step, uint32_t previous) {
    Job *job = yen->selection->job;
    uint32_t *index = slots_at(job, &yen->indexes, step.to);
    Label label = {yen->labels.count ? yen->labels.items[previous].total + step.cost : 0, step,
                   .previous = previous};
    if (!index || !job_work(job, 1) || !job_ok(job)) return NULL;
    if (!*index) {
        if (!VEC_PUSH(job, &yen->labels, label)) return NULL;
        *index = (uint32_t)yen->labels.count;
    } else if (yen->labels.items[*index - 1].closed ||
               yen->labels.items[*index - 1].total <= label.total) {
        return NULL;
    }
    yen->labels.items[*index - 1] = label;
    return &yen->labels.items[*index - 1];
}

static void labels_clear(Yen *yen) {
    while (yen->labels.count > 0)
        *slots_find(&yen->indexes, yen->labels.items[--yen->labels.count].step.to) = 0;
}

/* Labels node `at` of a path, after those before it, and closes it. */
static bool label_prefix(Yen *yen, PathSpan path, uint32_t at) {
    Label *label = label_lower(yen, yen->paths.items[path.first + at], at - 1);
    if (label) label->closed = true;
    return label != NULL;
}

static bool list_steps(Yen *yen, uint32_t label) {
    yen->listed.count = 0;
    return metric_steps(yen->selection->job, yen->selection->metric,
                        yen->labels.items[label].step.to, OUT, &yen->listed);
}

static void keep_path(Yen *yen, uint32_t number, uint32_t last) {
    Job *job = yen->selection->job;
    PathSpan path = {yen->labels.items[last].total, yen->paths.count, 1};
    for (uint32_t at = last; at > 0; at = yen->labels.items[at].previous)
        path.count++;
    if (!VEC_RESERVE(job, &yen->paths, path.count)) return;
    for (size_t n = path.count; n-- > 0; last = yen->labels.items[last].previous)
        yen->paths.items[path.first + n] = yen->labels.items[last].step;
    yen->paths.count += path.count;
    yen->branches.items[number].cheapest = path;
    queue_push(job, &yen->waiting, path.total, 0, number);
}

/* A* from the fork. If the branch has a path, it is queued again under that path's total. */
static void search_branch(Yen *yen, uint32_t number) {
    Job *job = yen->selection->job;
    const Branch *branch = &yen->branches.items[number];
    for (uint32_t at = 0; at <= branch->fork; at++) {
        if (!label_prefix(yen, yen->branches.items[branch->parent].cheapest, at)) return;
    }
    queue_reset(&yen->open, 0);
    QueueEntry entry = {.item = branch->fork};
    do {
        Label *label = &yen->labels.items[entry.item];
        if (label->closed && entry.item != branch->fork) continue;
        label->closed = true;
        if (label->step.to == yen->selection->goal) {
            keep_path(yen, number, entry.item);
            return;
        }
        if (!list_steps(yen, entry.item)) return;
        VEC_EACH (step, &yen->listed) {
            if (entry.item == branch->fork && is_barred(yen, branch, step->via)) continue;
            const Label *next = label_lower(yen, *step, entry.item);
            double left = next ? bound_to_goal(yen, step->to) : 0;
            if (next)
                queue_push(job, &yen->open, next->total + left, left,
                           (uint32_t)(next - yen->labels.items));
        }
    } while (job_ok(job) && queue_pop(job, &yen->open, &entry));
}

/* Queues the branches that leave a branch's cheapest path, at its fork or later. */
static void split_branch(Yen *yen, uint32_t number) {
    Job *job = yen->selection->job;
    const Branch parent = yen->branches.items[number];
    for (uint32_t at = 0; at + 1 < parent.cheapest.count && label_prefix(yen, parent.cheapest, at);
         at++) {
        if (at < parent.fork || !list_steps(yen, at)) continue;
        Branch branch = {number, .fork = at};
        double least = INFINITY;
        VEC_EACH (step, &yen->listed) {
            const uint32_t *index = slots_find(&yen->indexes, step->to);
            if (job_work(job, 1) && !(index && *index) && !is_barred(yen, &branch, step->via))
                least = min_double(least, step->cost + bound_to_goal(yen, step->to));
        }
        if (isfinite(least) && VEC_PUSH(job, &yen->branches, branch))
            queue_push(job, &yen->waiting, yen->labels.items[at].total + least, 1,
                       (uint32_t)yen->branches.count - 1);
    }
}

bool yen_offer(Selection *selection, size_t limit) {
    Job *job = selection->job;
    Yen yen = {.selection = selection};
    PathSpan best = selection->chosen.items[0];
    queue_reset(&yen.waiting, 0);
    if (VEC_RESERVE(job, &yen.paths, best.count) &&
        VEC_PUSH(job, &yen.branches, (Branch){NO_BRANCH, 0, best})) {
        memcpy(yen.paths.items, selection->steps.items, best.count * sizeof(Step));
        yen.paths.count = best.count;
        split_branch(&yen, 0);
    }
    bool exhausted = false;
    for (QueueEntry entry; limit > 0 && selection_is_open(selection);) {
        exhausted =
            !queue_pop(job, &yen.waiting, &entry) || !fits_budget(entry.key, selection->max_cost);
        if (exhausted) break;
        labels_clear(&yen);
        PathSpan path = yen.branches.items[entry.item].cheapest;
        if (path.count == 0) {
            search_branch(&yen, entry.item);
            continue;
        }
        selection_offer(selection, yen.paths.items + path.first, path.count);
        split_branch(&yen, entry.item);
        limit--;
    }
    mem_free(yen.branches.items);
    mem_free(yen.paths.items);
    mem_free(yen.listed.items);
    mem_free(yen.labels.items);
    queue_free(&yen.waiting);
    queue_free(&yen.open);
    slots_free(&yen.indexes);
    return exhausted;
}
