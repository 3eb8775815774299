/* Totals of many nodes: tables, floods and potentials. */
#include "index/hierarchy/hierarchy.h"

#include "base/sort.h"
#include "search/delta_stepping.h"

/* Some goals in order of rank, so that those below any node are a run of them. Each goal has one
 * ancestor at each depth, so their labels are the columns of an array with a row for each depth. */
typedef struct {
    const Keyed *goals; /* their ranks, and their numbers in the table */
    size_t count, stride;
    double *labels;
} GoalBlock;

/* The totals from one start. Each of its ancestors relaxes a run of goals, and the runs only narrow
 * on the way down. */
static void goal_block_reach(const GoalBlock *block, const HubLabel *start, double *totals) {
    size_t first = 0;
    size_t end = block->count;
    for (size_t i = 0; i < block->count; i++)
        totals[i] = INFINITY;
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
        row_relax(totals + first, labels + first, base, rest - first);
        for (; rest < end; rest++)
            totals[rest] = min_double(base + labels[rest], totals[rest]);
    }
}

bool hierarchy_table(Job *job, const Hierarchy *hierarchy, const HierarchyTable *table) {
    enum { BLOCK_GOALS = 1024 };
    size_t stride = min_size(table->goal_count, BLOCK_GOALS) + ROW_CHUNK;
    AUTO_FREE Keyed *goals = mem_alloc(job, 2 * table->goal_count, sizeof *goals);
    AUTO_FREE double *totals = mem_alloc(job, (hierarchy->height + 1) * stride, sizeof *totals);
    AUTO_FREE HubLabel label = {0};
    if (!job_ok(job) || !hub_label_begin(job, &label, hierarchy, IN)) return false;
    size_t count = 0;
    for (uint32_t i = 0; i < table->goal_count; i++) {
        if (table->goals[i] != NO_PLACE)
            goals[count++] = (Keyed){hierarchy_rank(hierarchy, table->goals[i]), i};
    }
    keyed_sort(goals, count, goals + count);
    for (size_t i = 0; i < table->start_count * table->goal_count; i++)
        table->totals[i] = INFINITY;
    for (size_t first = 0; first < count && job_ok(job); first += BLOCK_GOALS) {
        GoalBlock block = {goals + first, min_size(count - first, BLOCK_GOALS), stride,
                           totals + stride};
        label.direction = IN;
        for (size_t i = 0; i < block.count && job_work(job, 64); i++) {
            hub_label_climb(job, &label, table->goals[block.goals[i].item]);
            for (size_t depth = 0; depth < label.count; depth++)
                block.labels[depth * stride + i] = label.totals[depth];
        }
        label.direction = OUT;
        for (size_t row = 0; row < table->start_count && job_ok(job); row++) {
            if (table->starts[row] == NO_PLACE || !job_work(job, 64 + block.count)) continue;
            hub_label_climb(job, &label, table->starts[row]);
            goal_block_reach(&block, &label, totals);
            for (size_t i = 0; i < block.count; i++)
                table->totals[row * table->goal_count + block.goals[i].item] = totals[i];
        }
    }
    return job_ok(job);
}

/* One pass up the ranks and one down (Delling and others, PHAST, 2013). On the way down,
 * `ancestors` has the final totals of the node's ancestors, by depth. */
double *hierarchy_flood(Job *job, const Hierarchy *hierarchy, Direction direction,
                        const Step *seeds, size_t seed_count) {
    AUTO_FREE double *ancestors = mem_alloc(job, hierarchy->height, sizeof *ancestors);
    double *totals =
        ancestors ? mem_alloc(job, (size_t)hierarchy->node_count + 1, sizeof *totals) : NULL;
    if (!totals) return NULL;
    for (Place place = 0; place <= hierarchy->node_count; place++)
        totals[place] = INFINITY;
    for (size_t i = 0; i < seed_count; i++)
        totals[seeds[i].to] = min_double(totals[seeds[i].to], seeds[i].cost);
    for (Rank rank = 1; rank <= hierarchy->node_count; rank++) {
        double base = totals[hierarchy_place(hierarchy, rank)];
        if (base == INFINITY) continue;
        HierarchyNode node = hierarchy->nodes[rank];
        for (uint32_t arc = node.first; arc < node.first + node.count; arc++) {
            double *total = &totals[hierarchy_place(hierarchy, hierarchy->heads[arc])];
            *total = min_double(base + hierarchy->weights[direction][arc], *total);
        }
    }
    const double *weights = hierarchy->weights[!direction];
    for (Rank rank = hierarchy->node_count; rank > 0; rank--) {
        if (rank % JOB_POLL_INTERVAL == 0 && !job_work(job, JOB_POLL_INTERVAL / 8)) break;
        double *total = &totals[hierarchy_place(hierarchy, rank)];
        const HierarchyNode *node = &hierarchy->nodes[rank];
        double least = *total;
        for (uint32_t arc = node->first; arc < node->first + node->count; arc++)
            least = min_double(ancestors[hierarchy->depths[arc]] + weights[arc], least);
        *total = ancestors[node->depth] = least;
    }
    if (job_ok(job)) return totals;
    mem_free(totals);
    return NULL;
}

/* The totals to some goals, each worked out when it is first asked for. A rank's visit has `stamp`
 * if its total is final, and that plus 1 if it is only the total down from there to a goal. */
typedef struct {
    const Hierarchy *hierarchy;
    NodeVisit *visits;
    uint32_t stamp;
    Rank *stack;
} Potentials;

static double potentials_at(void *context, Place place) {
    const Potentials *potentials = context;
    const Hierarchy *hierarchy = potentials->hierarchy;
    NodeVisit *visits = potentials->visits;
    uint32_t stamp = potentials->stamp;
    Rank rank = hierarchy_rank(hierarchy, place);
    size_t count = 0;
    for (Rank at = rank; at != NO_RANK && visits[at].stamp != stamp;
         at = hierarchy->nodes[at].parent)
        potentials->stack[count++] = at;
    while (count-- > 0) {
        HierarchyNode node = hierarchy->nodes[potentials->stack[count]];
        NodeVisit *visit = &visits[potentials->stack[count]];
        double total = visit->stamp > stamp ? visit->g : INFINITY;
        for (uint32_t arc = node.first; arc < node.first + node.count; arc++)
            total =
                min_double(hierarchy->weights[OUT][arc] + visits[hierarchy->heads[arc]].g, total);
        *visit = (NodeVisit){total, NO_PLACE, stamp};
    }
    return visits[rank].g;
}

bool hierarchy_guide_search(const Hierarchy *hierarchy, Target *target, Workspace *work,
                            double max_cost, Outcome *outcome) {
    Job *job = target->job;
    AUTO_FREE HubLabel label = {0};
    Workspace *own =
        hub_label_begin(job, &label, hierarchy, IN) ? pool_take(job, target->pool) : NULL;
    if (!own) return false;
    visits_forget(job, own, hierarchy->node_count);
    for (size_t i = 0; i < target->goals.count && job_ok(job) && job_work(job, 64); i++) {
        hub_label_climb(job, &label, target->goals.items[i].place);
        for (uint32_t depth = 0; depth < label.count; depth++) {
            NodeVisit *visit = &own->visits.items[label.ancestors[depth]];
            double total = label.totals[depth] + target->goals.items[i].cost;
            if (visit->stamp < own->stamp || total < visit->g)
                *visit = (NodeVisit){total, NO_PLACE, own->stamp + 1};
        }
    }
    Potentials potentials = {hierarchy, own->visits.items, own->stamp, label.ancestors};
    target->heuristic = &(Heuristic){&potentials, potentials_at, NULL};
    bool done = job_ok(job) && delta_stepping_find(target, work, max_cost, outcome);
    target->heuristic = NULL;
    pool_give(target->pool, own);
    return done;
}
