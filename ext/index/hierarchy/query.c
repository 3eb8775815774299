/* Totals and paths between two nodes. */
#include "index/hierarchy/query.h"

#include "search/sweep/kernels.h"

bool hierarchy_refuse(Job *job) {
    return job_fail(job,
                    "the stored index of this graph is damaged; call astar_index to make it anew");
}

bool hub_label_begin(Job *job, HubLabel *label, const Hierarchy *hierarchy, Direction direction) {
    size_t room = hierarchy->height + ROW_CHUNK;
    double *totals = mem_alloc(job, room, 2 * sizeof(double) + sizeof(Rank));
    *label = (HubLabel){hierarchy, direction, 0, totals, NULL, NULL};
    if (!totals) return false;
    label->row = totals + room;
    label->ancestors = (Rank *)(label->row + room);
    return true;
}

/* The inner loop has a fixed length, so that compilers make it of vector instructions. */
ALWAYS_INLINE void row_relax_inline(double *restrict totals, const double *restrict weights,
                                    double base, size_t count) {
    for (size_t chunk = 0; chunk < count; chunk += ROW_CHUNK) {
        UNROLLED(8)
        for (size_t i = 0; i < ROW_CHUNK; i++)
            totals[chunk + i] = min_double(base + weights[chunk + i], totals[chunk + i]);
    }
}

WIDE_VECTORS static void row_relax_wide(double *restrict totals, const double *restrict weights,
                                        double base, size_t count) {
    row_relax_inline(totals, weights, base, count);
}

void row_relax(double *restrict totals, const double *restrict weights, double base, size_t count) {
    if (sweep_has_wide_vectors())
        row_relax_wide(totals, weights, base, count);
    else
        row_relax_inline(totals, weights, base, count);
}

ALWAYS_INLINE bool hierarchy_fetch(Job *job, const Hierarchy *hierarchy, Rank rank) {
    return !hierarchy->unread || !hierarchy->unread[rank / TILE_RANKS] ||
           hierarchy->fetch(job, hierarchy->reader, rank / TILE_RANKS);
}

static bool hierarchy_fetch_ancestors(Job *job, const Hierarchy *hierarchy, Rank rank) {
    for (uint32_t depth = UINT32_MAX; rank != NO_RANK; rank = hierarchy->nodes[rank].parent) {
        if (!hierarchy_fetch(job, hierarchy, rank)) return false;
        if (depth != UINT32_MAX && hierarchy->nodes[rank].depth != depth - 1)
            return hierarchy_refuse(job);
        depth = hierarchy->nodes[rank].depth;
    }
    return true;
}

/* Along a separator, a node's arcs lead to its parent and to exactly the parent's heads. So the
 * heads' totals are gathered once, and each node of the run relaxes a prefix of that row. Gives the
 * node after the run. */
static Rank hub_label_climb_run(HubLabel *label, Rank rank) {
    const Hierarchy *hierarchy = label->hierarchy;
    const HierarchyNode *node = &hierarchy->nodes[rank];
    const uint16_t *depths = hierarchy->depths + node->first;
    double *totals = label->totals;
    double *row = label->row;
    size_t count = node->count;
    for (size_t i = 0; i < count; i++)
        row[i] = totals[depths[i]];
    for (;;) {
        label->ancestors[node->depth] = rank;
        if (totals[node->depth] < INFINITY)
            row_relax(row, hierarchy->weights[label->direction] + node->first, totals[node->depth],
                      count);
        rank = node->parent;
        node = &hierarchy->nodes[rank];
        if (node->count + 1U != count || rank == NO_RANK) break;
        totals[node->depth] = row[--count];
    }
    for (size_t i = 0; i < count; i++)
        totals[depths[i]] = row[i];
    return rank;
}

bool hub_label_climb(Job *job, HubLabel *label, Place place) {
    const Hierarchy *hierarchy = label->hierarchy;
    Rank rank = hierarchy_rank(hierarchy, place);
    if (hierarchy->unread && !hierarchy_fetch_ancestors(job, hierarchy, rank)) return false;
    const double *weights = hierarchy->weights[label->direction];
    double *totals = label->totals;
    label->count = hierarchy->nodes[rank].depth + 1U;
    for (uint32_t depth = 0; depth < label->count; depth++)
        totals[depth] = INFINITY;
    totals[label->count - 1] = 0;
    while (rank != NO_RANK) {
        HierarchyNode node = hierarchy->nodes[rank];
        if (node.count > ROW_CHUNK && hierarchy->nodes[node.parent].count + 1 == node.count) {
            rank = hub_label_climb_run(label, rank);
            continue;
        }
        double base = totals[node.depth];
        for (uint32_t arc = node.first; arc < node.first + node.count; arc++) {
            double *total = &totals[hierarchy->depths[arc]];
            *total = min_double(base + weights[arc], *total);
        }
        label->ancestors[node.depth] = rank;
        rank = node.parent;
    }
    return true;
}

/* How many ancestors two labels share. */
static uint32_t labels_overlap(const HubLabel *a, const HubLabel *b) {
    uint32_t shared = 0;
    while (shared < a->count && shared < b->count && a->ancestors[shared] == b->ancestors[shared])
        shared++;
    return shared;
}

double hierarchy_total(const HubLabel *from, const HubLabel *to) {
    double least = INFINITY;
    for (uint32_t depth = labels_overlap(from, to); depth-- > 0;)
        least = min_double(from->totals[depth] + to->totals[depth], least);
    return least;
}

/* What is known of an ancestor, by depth, while a path is traced. */
typedef struct {
    bool wanted;    /* it lies on some cheapest path */
    uint64_t hops;  /* the fewest between it and the label's node */
    uint32_t below; /* the depth of the next node on that way, */
    uint32_t arc;   /* and its arc up to this one */
} Trail;

/* Labels keep no parents, which would slow every search. A node's parents are those below it whose
 * arc gives exactly its total. This finds the one with the fewest hops, and lists them all in
 * `ties` as steps `to` the lower depth, with the higher for their cost. */
static bool hub_label_trace(Job *job, const HubLabel *label, Trail *trails, Steps *ties) {
    const Hierarchy *hierarchy = label->hierarchy;
    const double *weights = hierarchy->weights[label->direction];
    ties->count = 0;
    for (uint32_t depth = 0; depth < label->count; depth++) {
        trails[depth].hops = depth + 1 < label->count ? UINT32_MAX : 0;
        uint32_t column = 0;
        for (uint32_t below = depth + 1, count = UINT16_MAX;
             trails[depth].wanted && below < label->count; below++) {
            const HierarchyNode *node = &hierarchy->nodes[label->ancestors[below]];
            if (node->count != count + 1) {
                uint32_t arc = hierarchy_arc(hierarchy, node, depth);
                if (arc == NO_ARC) break;
                column = arc - node->first;
            }
            count = node->count;
            if (label->totals[below] + weights[node->first + column] != label->totals[depth])
                continue;
            trails[below].wanted = true;
            if (!VEC_PUSH(job, ties, (Step){depth, below, node->first + column})) return false;
        }
    }
    for (size_t i = ties->count; i-- > 0;) {
        Step tie = ties->items[i];
        Trail *trail = &trails[(size_t)tie.cost];
        uint64_t hops = trails[tie.to].hops + hierarchy->shortcuts[label->direction][tie.via].hops;
        if (hops < trail->hops) *trail = (Trail){true, hops, tie.to, tie.via};
    }
    return true;
}

/* A part of a path that is yet to be unpacked. */
typedef struct {
    Shortcut shortcut;
    uint32_t end; /* the number of its last step */
    Rank to;
    uint16_t from_depth, to_depth;
} Stretch;

typedef struct {
    const Hierarchy *hierarchy;
    Step *steps;
    Stretch *stretches; /* a queue */
    size_t count;
} Unpacking;

/* Writes a stretch as its last step, which is right if it has one hop, and otherwise queues it. */
ALWAYS_INLINE void unpacking_add(Unpacking *unpacking, Direction way, uint32_t arc,
                                 Stretch stretch) {
    const Hierarchy *hierarchy = unpacking->hierarchy;
    stretch.shortcut = hierarchy->shortcuts[way][arc];
    unpacking->steps[stretch.end] =
        (Step){hierarchy->weights[way][arc], stretch.to, stretch.shortcut.via};
    unpacking->stretches[unpacking->count] = stretch;
    unpacking->count += stretch.shortcut.hops > 1;
    if (stretch.shortcut.hops > 1) __builtin_prefetch(&hierarchy->nodes[stretch.shortcut.via]);
}

ALWAYS_INLINE void unpacking_prefetch(const Hierarchy *hierarchy, uint32_t arc) {
    __builtin_prefetch(hierarchy->depths + arc);
    for (int way = OUT; way <= IN; way++) {
        __builtin_prefetch(hierarchy->shortcuts[way] + arc);
        __builtin_prefetch(hierarchy->weights[way] + arc);
    }
}

/* Breadth first, so that the cache misses of many stretches overlap. */
static bool unpacking_run(Job *job, Unpacking *unpacking) {
    enum { AHEAD = 4 };
    const Hierarchy *hierarchy = unpacking->hierarchy;
    for (size_t next = 0; next < unpacking->count; next++) {
        Stretch whole = unpacking->stretches[next];
        Rank middle = whole.shortcut.via;
        Rank ahead = next + AHEAD < unpacking->count
                         ? unpacking->stretches[next + AHEAD].shortcut.via
                         : middle;
        if (!hierarchy_fetch(job, hierarchy, middle) || !hierarchy_fetch(job, hierarchy, ahead))
            return false;
        unpacking_prefetch(hierarchy, hierarchy->nodes[ahead].first);
        const HierarchyNode *node = &hierarchy->nodes[middle];
        uint32_t down = hierarchy_arc(hierarchy, node, whole.from_depth);
        uint32_t up = hierarchy_arc(hierarchy, node, whole.to_depth);
        if (down == NO_ARC || up == NO_ARC) return hierarchy_refuse(job);
        uint32_t rest = hierarchy->shortcuts[OUT][up].hops;
        if (rest == 0 || rest >= whole.shortcut.hops ||
            hierarchy->shortcuts[IN][down].hops != whole.shortcut.hops - rest)
            return hierarchy_refuse(job);
        unpacking_add(unpacking, IN, down,
                      (Stretch){{0}, whole.end - rest, middle, whole.from_depth, node->depth});
        unpacking_add(unpacking, OUT, up,
                      (Stretch){{0}, whole.end, whole.to, node->depth, whole.to_depth});
    }
    return true;
}

/* Queues the arcs of one half of a path, from the top down. */
static void unpacking_add_half(Unpacking *unpacking, const HubLabel *label, const Trail *trails,
                               uint32_t depth, uint32_t total_hops) {
    for (; depth + 1 < label->count; depth = trails[depth].below) {
        Trail trail = trails[depth];
        uint16_t high = (uint16_t)depth;
        uint16_t low = (uint16_t)trail.below;
        unpacking_add(unpacking, label->direction, trail.arc,
                      label->direction == OUT
                          ? (Stretch){{0}, (uint32_t)trail.hops, label->ancestors[high], low, high}
                          : (Stretch){{0},
                                      total_hops - (uint32_t)trails[low].hops,
                                      label->ancestors[low],
                                      high,
                                      low});
    }
}

/* Sums that are bracketed differently round differently, so a path with a loop of zero cost can
 * seem the cheaper. This cuts out such loops, and turns ranks into places. */
static void path_finish(Job *job, const Hierarchy *hierarchy, Steps *path, bool may_loop) {
    size_t kept = 0;
    for (size_t i = 0; i < path->count; i++) {
        Step step = path->items[i];
        step.to = hierarchy_place(hierarchy, step.to);
        size_t seen = kept;
        while (may_loop && step.cost == 0 && seen-- > 0 && job_work(job, 1) &&
               path->items[seen].to != step.to && path->items[seen].cost == 0) {
        }
        bool loops = seen < kept && path->items[seen].to == step.to;
        if (loops)
            kept = seen + 1;
        else
            path->items[kept++] = step;
    }
    path->count = kept;
}

bool hierarchy_path(Job *job, const HubLabel *from, const HubLabel *to, Steps *path) {
    const Hierarchy *hierarchy = from->hierarchy;
    Trail *up = mem_zeroed(job, (size_t)from->count + to->count, sizeof *up);
    if (!up) return false;
    Trail *down = up + from->count;
    double total = hierarchy_total(from, to);
    uint32_t shared = labels_overlap(from, to);
    for (uint32_t depth = 0; depth < shared; depth++)
        up[depth].wanted = down[depth].wanted = from->totals[depth] + to->totals[depth] == total;
    uint64_t hops = UINT32_MAX;
    uint32_t top = 0;
    bool traced = hub_label_trace(job, from, up, path) && hub_label_trace(job, to, down, path);
    for (uint32_t depth = 0; traced && depth < shared; depth++) {
        if (from->totals[depth] + to->totals[depth] != total ||
            up[depth].hops + down[depth].hops >= hops)
            continue;
        hops = up[depth].hops + down[depth].hops;
        top = depth;
    }
    if (hops > 2 * (uint64_t)hierarchy->node_count) hierarchy_refuse(job);
    path->count = 0;
    Unpacking unpacking = {.hierarchy = hierarchy};
    if (job_ok(job) && VEC_RESERVE(job, path, hops + 1) &&
        (unpacking.stretches = mem_alloc(job, (size_t)hops + 1, sizeof(Stretch)))) {
        unpacking.steps = path->items;
        path->items[0] = (Step){0, from->ancestors[from->count - 1], VIA_NOTHING};
        unpacking_add_half(&unpacking, from, up, top, (uint32_t)hops);
        unpacking_add_half(&unpacking, to, down, top, (uint32_t)hops);
        if (unpacking_run(job, &unpacking)) path->count = (size_t)hops + 1;
        path_finish(job, hierarchy, path, total > 0);
    }
    mem_free(unpacking.stretches);
    mem_free(up);
    return job_ok(job);
}
