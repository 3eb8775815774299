/* Totals of many nodes: tables, floods and potentials. */
#include "index/hierarchy/query.h"

#include "base/sort.h"
#include "search/delta_stepping.h"

#include <string.h>

/* Some goals in order of rank, so that those below any node are a run of them. Each goal has one
 * ancestor at each depth, so their labels are the columns of an array with a row for each depth. */
typedef struct {
    const Keyed *goals; /* their ranks, and their numbers in the table */
    size_t count, stride;
    double *labels;
    double *totals; /* of one start */
} GoalBlock;

static void goal_block_label(Job *job, const GoalBlock *block, HubLabel *label) {
    for (size_t i = 0; i < block->count && job_work(job, 64); i++) {
        hub_label_climb(job, label, hierarchy_place(label->hierarchy, (Rank)block->goals[i].key));
        for (size_t depth = 0; depth < label->count; depth++)
            block->labels[depth * block->stride + i] = label->totals[depth];
    }
}

/* Each ancestor of the start relaxes its run of goals. Runs only narrow on the way down. */
static void goal_block_reach(const GoalBlock *block, const HubLabel *start) {
    size_t first = 0;
    size_t end = block->count;
    for (size_t i = 0; i < block->stride; i++)
        block->totals[i] = INFINITY;
    for (size_t depth = 0; depth < start->count && first < end; depth++) {
        Rank rank = start->ancestors[depth];
        while (first < end && block->goals[first].key < start->hierarchy->nodes[rank].lowest)
            first++;
        while (first < end && block->goals[end - 1].key > rank)
            end--;
        double base = start->totals[depth];
        if (base == INFINITY) continue;
        const double *labels = block->labels + depth * block->stride;
        size_t rest = first + (end - first) / ROW_CHUNK * ROW_CHUNK;
        row_relax(block->totals + first, labels + first, base, rest - first);
        for (; rest < end; rest++)
            block->totals[rest] = min_double(base + labels[rest], block->totals[rest]);
    }
}

static void goal_block_fill(Job *job, const GoalBlock *block, HubLabel *label,
                            const HierarchyTable *table) {
    label->direction = IN;
    goal_block_label(job, block, label);
    label->direction = OUT;
    for (size_t start = 0;
         start < table->start_count && job_ok(job) && job_work(job, 64 + block->count); start++) {
        if (table->starts[start] == NO_PLACE) continue;
        hub_label_climb(job, label, table->starts[start]);
        goal_block_reach(block, label);
        for (size_t i = 0; i < block->count; i++)
            table->totals[start * table->goal_count + block->goals[i].item] = block->totals[i];
    }
}

bool hierarchy_table(Job *job, const Hierarchy *hierarchy, const HierarchyTable *table) {
    enum { BLOCK_GOALS = 1024 };
    size_t stride = (table->goal_count < BLOCK_GOALS ? table->goal_count : BLOCK_GOALS) + ROW_CHUNK;
    Keyed *goals = mem_alloc(job, 2 * table->goal_count, sizeof *goals);
    double *room = mem_alloc(job, (hierarchy->height + 1) * stride, sizeof *room);
    HubLabel label;
    if (hub_label_begin(job, &label, hierarchy, IN) && job_ok(job)) {
        size_t count = 0;
        for (uint32_t i = 0; i < table->goal_count; i++) {
            if (table->goals[i] != NO_PLACE)
                goals[count++] = (Keyed){hierarchy_rank(hierarchy, table->goals[i]), i};
        }
        keyed_sort(goals, count, goals + count);
        for (size_t i = 0; i < table->start_count * table->goal_count; i++)
            table->totals[i] = INFINITY;
        for (size_t first = 0; first < count && job_ok(job); first += BLOCK_GOALS) {
            GoalBlock block = {goals + first,
                               count - first < BLOCK_GOALS ? count - first : BLOCK_GOALS, stride,
                               room + stride, room};
            goal_block_fill(job, &block, &label, table);
        }
    }
    mem_free(label.totals);
    mem_free(room);
    mem_free(goals);
    return job_ok(job);
}

/* A node's final total, from its own so far and the final ones of its ancestors, by depth. */
ALWAYS_INLINE double node_settle(const Hierarchy *hierarchy, const HierarchyNode *node,
                                 const double *weights, double *ancestors, double total) {
    double other = INFINITY;
    uint32_t arc = node->first;
    uint32_t end = arc + node->count;
    for (; arc + 1 < end; arc += 2) {
        total = min_double(ancestors[hierarchy->depths[arc]] + weights[arc], total);
        other = min_double(ancestors[hierarchy->depths[arc + 1]] + weights[arc + 1], other);
    }
    if (arc < end) total = min_double(ancestors[hierarchy->depths[arc]] + weights[arc], total);
    return ancestors[node->depth] = min_double(total, other);
}

/* One pass up the ranks and one down (Delling and others, PHAST, 2013). */
double *hierarchy_flood(Job *job, const Hierarchy *hierarchy, Direction direction,
                        const Step *seeds, size_t seed_count) {
    double *totals = mem_alloc(job, (size_t)hierarchy->node_count + 1, sizeof *totals);
    double *ancestors = totals ? mem_alloc(job, hierarchy->height, sizeof *ancestors) : NULL;
    for (Place place = 0; ancestors && place <= hierarchy->node_count; place++)
        totals[place] = INFINITY;
    for (size_t i = 0; ancestors && i < seed_count; i++)
        totals[seeds[i].to] = min_double(totals[seeds[i].to], seeds[i].cost);
    for (Rank rank = 1; ancestors && rank <= hierarchy->node_count; rank++) {
        double base = totals[hierarchy_place(hierarchy, rank)];
        if (base == INFINITY) continue;
        HierarchyNode node = hierarchy->nodes[rank];
        for (uint32_t arc = node.first; arc < node.first + node.count; arc++) {
            double *total = &totals[hierarchy_place(hierarchy, hierarchy->heads[arc])];
            *total = min_double(base + hierarchy->weights[direction][arc], *total);
        }
    }
    const double *weights = hierarchy->weights[!direction];
    for (Rank rank = hierarchy->node_count; ancestors && rank > 0; rank--) {
        if (rank % JOB_POLL_INTERVAL == 0 && !job_work(job, JOB_POLL_INTERVAL / 8)) break;
        double *total = &totals[hierarchy_place(hierarchy, rank)];
        *total = node_settle(hierarchy, &hierarchy->nodes[rank], weights, ancestors, *total);
    }
    mem_free(ancestors);
    if (job_ok(job)) return totals;
    mem_free(totals);
    return NULL;
}

/* A rank's visit has the workspace's stamp if its total is final, and that plus 1 if it is only the
 * total down from there to a goal. */
static double potentials_at(void *context, Place place) {
    Potentials *potentials = context;
    const Hierarchy *hierarchy = potentials->label.hierarchy;
    NodeVisit *visits = potentials->work->visits.items;
    uint32_t stamp = potentials->work->stamp;
    Rank rank = hierarchy_rank(hierarchy, place);
    Rank *unknown = potentials->label.ancestors;
    size_t count = 0;
    for (Rank at = rank; at != NO_RANK && visits[at].stamp != stamp;
         at = hierarchy->nodes[at].parent)
        unknown[count++] = at;
    while (count-- > 0) {
        HierarchyNode node = hierarchy->nodes[unknown[count]];
        NodeVisit *visit = &visits[unknown[count]];
        double total = visit->stamp > stamp ? visit->g : INFINITY;
        for (uint32_t arc = node.first; arc < node.first + node.count; arc++)
            total =
                min_double(hierarchy->weights[OUT][arc] + visits[hierarchy->heads[arc]].g, total);
        *visit = (NodeVisit){total, NO_PLACE, stamp};
    }
    return visits[rank].g;
}

bool potentials_begin(Potentials *potentials, const Hierarchy *hierarchy, Target *target) {
    Job *job = target->job;
    *potentials =
        (Potentials){{potentials, potentials_at, NULL}, target, pool_take(job, target->pool), {0}};
    Workspace *work = potentials->work;
    HubLabel *label = &potentials->label;
    if (!work || !visits_forget(job, work, hierarchy->node_count) ||
        !hub_label_begin(job, label, hierarchy, IN))
        return false;
    for (const Goal *goal = target->goals.items; goal < target->goals.items + target->goals.count;
         goal++) {
        if (!job_work(job, 64) || !hub_label_climb(job, label, goal->place)) return false;
        for (uint32_t depth = 0; depth < label->count; depth++) {
            NodeVisit *visit = &work->visits.items[label->ancestors[depth]];
            double total = label->totals[depth] + goal->cost;
            if (visit->stamp < work->stamp || total < visit->g)
                *visit = (NodeVisit){total, NO_PLACE, work->stamp + 1};
        }
    }
    target->heuristic = &potentials->heuristic;
    return true;
}

void potentials_end(Potentials *potentials) {
    potentials->target->heuristic = NULL;
    pool_give(potentials->target->pool, potentials->work);
    mem_free(potentials->label.totals);
}
