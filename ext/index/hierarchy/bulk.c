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

bool hierarchy_table(Job *job, const Hierarchy *hierarchy, const Site *starts, size_t start_count,
                     const Site *goals, size_t goal_count, double *totals) {
    enum { BLOCK_GOALS = 1024 };
    size_t stride = min_size(goal_count, BLOCK_GOALS) + ROW_CHUNK;
    AUTO_FREE Keyed *sorted = mem_alloc(job, 2 * goal_count, sizeof *sorted);
    AUTO_FREE double *reached = mem_alloc(job, (hierarchy->height + 1) * stride, sizeof *reached);
    AUTO_FREE HubLabel from = {.hierarchy = hierarchy, .direction = OUT};
    AUTO_FREE HubLabel to = {.hierarchy = hierarchy, .direction = IN};
    assert(!hierarchy->unread);
    if (!job_ok(job)) return false;
    size_t count = 0;
    for (uint32_t i = 0; i < goal_count; i++) {
        if (goals[i].point.x != NO_PLACE)
            sorted[count++] = (Keyed){hierarchy_rank(hierarchy, (Place)goals[i].point.x), i};
    }
    keyed_sort(sorted, count, sorted + count);
    for (size_t i = 0; i < start_count * goal_count; i++)
        totals[i] = INFINITY;
    for (size_t first = 0; first < count; first += BLOCK_GOALS) {
        GoalBlock block = {sorted + first, min_size(count - first, BLOCK_GOALS), stride,
                           reached + stride};
        for (size_t i = 0; i < block.count; i++) {
            Place goal = (Place)goals[block.goals[i].item].point.x;
            if (!job_work(job, 64) || !hub_label_climb(job, &to, goal)) return false;
            for (size_t depth = 0; depth < to.count; depth++)
                block.labels[depth * stride + i] = to.totals[depth];
        }
        for (size_t row = 0; row < start_count; row++) {
            Place start = (Place)starts[row].point.x;
            if (start == NO_PLACE) continue;
            if (!job_work(job, 64 + block.count) || !hub_label_climb(job, &from, start))
                return false;
            goal_block_reach(&block, &from, reached);
            for (size_t i = 0; i < block.count; i++)
                totals[row * goal_count + block.goals[i].item] = reached[i];
        }
    }
    return true;
}

/* One pass up the ranks and one down (Delling and others, PHAST, 2013). On the way down,
 * `ancestors` has the final totals of the node's ancestors, by depth. */
double *hierarchy_flood(Job *job, const Hierarchy *hierarchy, Direction direction,
                        const Step *seeds, size_t seed_count) {
    AUTO_FREE double *ancestors = mem_alloc(job, hierarchy->height, sizeof *ancestors);
    double *totals = ancestors ? mem_alloc(job, hierarchy->node_count + 1, sizeof *totals) : NULL;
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
        /* Two arcs at a time, so that fewer loops end at a mispredicted branch. */
        double even = *total, odd = INFINITY;
        for (uint32_t arc = node->first, end = arc + node->count; arc < end; arc += 2) {
            uint32_t next = arc + (arc + 1 < end);
            even = min_double(ancestors[hierarchy->depths[arc]] + weights[arc], even);
            odd = min_double(ancestors[hierarchy->depths[next]] + weights[next], odd);
        }
        *total = ancestors[node->depth] = min_double(even, odd);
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
    Rank *stack; /* scratch, with room for a path to the root */
} Potentials;

static double potentials_at(void *context, Place place) {
    const Potentials *potentials = context;
    const Hierarchy *hierarchy = potentials->hierarchy;
    NodeVisit *visits = potentials->visits;
    uint32_t stamp = potentials->stamp;
    const double *weights = hierarchy->weights[OUT];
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
            total = min_double(weights[arc] + visits[hierarchy->heads[arc]].g, total);
        *visit = (NodeVisit){total, NO_PLACE, stamp};
    }
    return visits[rank].g;
}

bool hierarchy_guide_search(const Hierarchy *hierarchy, Target *target, Workspace *work,
                            double max_cost, Outcome *outcome) {
    Job *job = target->job;
    AUTO_FREE HubLabel label = {.hierarchy = hierarchy, .direction = IN};
    Workspace *own = pool_take(job, target->pool);
    if (!own) return false;
    visits_forget(job, own, hierarchy->node_count);
    VEC_EACH (goal, &target->goals) {
        if (!job_ok(job) || !job_work(job, 64) || !hub_label_climb(job, &label, goal->place)) break;
        for (uint32_t depth = 0; depth < label.count; depth++) {
            NodeVisit *visit = &own->visits.items[label.ancestors[depth]];
            double total = label.totals[depth] + goal->cost;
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
