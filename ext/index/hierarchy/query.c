/* Totals and paths between two nodes. */
#include "index/hierarchy/hierarchy.h"

#include "search/sweep/kernels.h"

bool hierarchy_refuse(Job *job) {
    return job_fail(job,
                    "the stored index of this graph is damaged; call astar_index to make it anew");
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

/* The depths are checked, since they come from a file and index the labels. */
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
    size_t room = hierarchy->height + ROW_CHUNK;
    if (!label->totals) label->totals = mem_alloc(job, room, 2 * sizeof(double) + sizeof(Rank));
    if (!label->totals || (hierarchy->unread && !hierarchy_fetch_ancestors(job, hierarchy, rank)))
        return false;
    label->row = label->totals + room;
    label->ancestors = (Rank *)(label->row + room);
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

uint32_t hub_labels_overlap(const HubLabel *a, const HubLabel *b) {
    uint32_t shared = 0;
    while (shared < a->count && shared < b->count && a->ancestors[shared] == b->ancestors[shared])
        shared++;
    return shared;
}

double hierarchy_total(const HubLabel *from, const HubLabel *to) {
    double least = INFINITY;
    for (uint32_t depth = hub_labels_overlap(from, to); depth-- > 0;)
        least = min_double(from->totals[depth] + to->totals[depth], least);
    return least;
}

/* How a label's ancestor is reached. These are kept by depth while a path is traced. */
typedef struct {
    bool wanted;    /* it lies on some cheapest path */
    uint32_t hops;  /* the fewest between it and the label's node */
    uint32_t below; /* the depth of the next node down that way */
    uint32_t arc;   /* from that node */
} Ascent;

/* Labels keep no parents, which would slow every search. A node's parents are those below it whose
 * arc gives exactly its total. This finds the one with the fewest hops, and lists them all in
 * `ties` as steps `to` the lower depth, with the higher for their cost. */
static bool hub_label_trace(Job *job, const HubLabel *label, Ascent *ascents, Steps *ties) {
    const Hierarchy *hierarchy = label->hierarchy;
    const double *weights = hierarchy->weights[label->direction];
    const Shortcut *shortcuts = hierarchy->shortcuts[label->direction];
    ties->count = 0;
    for (uint32_t depth = 0; depth < label->count; depth++) {
        ascents[depth].hops = depth + 1 < label->count ? UINT32_MAX : 0;
        const HierarchyNode *above = NULL;
        for (uint32_t below = depth + 1, arc = 0; ascents[depth].wanted && below < label->count;
             below++) {
            const HierarchyNode *node = &hierarchy->nodes[label->ancestors[below]];
            /* Along a separator, the arcs to one head are in the same column. */
            bool aligned = above && node->count == above->count + 1;
            arc = aligned ? node->first + (arc - above->first)
                          : hierarchy_arc(hierarchy, node, depth);
            above = node;
            if (arc == NO_ARC) break;
            if (label->totals[below] + weights[arc] != label->totals[depth]) continue;
            ascents[below].wanted = true;
            if (!VEC_PUSH(job, ties, (Step){depth, below, arc})) return false;
        }
    }
    for (size_t i = ties->count; i-- > 0;) {
        Step tie = ties->items[i];
        Ascent *ascent = &ascents[(size_t)tie.cost];
        uint64_t hops = ascents[tie.to].hops + (uint64_t)shortcuts[tie.via].hops;
        if (hops < ascent->hops) *ascent = (Ascent){true, (uint32_t)hops, tie.to, tie.via};
    }
    return true;
}

/* A part of a path, which one shortcut stands for. */
typedef struct {
    uint32_t end; /* the number of its last step */
    Rank to;
    uint16_t from_depth, to_depth;
    Shortcut shortcut; /* set by unpacking_add */
} Subpath;

/* Shortcuts being expanded into the steps of a path. */
typedef struct {
    const Hierarchy *hierarchy;
    Step *steps;
    Subpath *subpaths; /* a queue */
    size_t count;
} Unpacking;

/* Writes a subpath as its last step, which is right if it has one hop, and otherwise queues it. */
ALWAYS_INLINE void unpacking_add(Unpacking *unpacking, Direction way, uint32_t arc,
                                 Subpath subpath) {
    const Hierarchy *hierarchy = unpacking->hierarchy;
    subpath.shortcut = hierarchy->shortcuts[way][arc];
    unpacking->steps[subpath.end] =
        (Step){hierarchy->weights[way][arc], subpath.to, subpath.shortcut.via};
    unpacking->subpaths[unpacking->count] = subpath;
    unpacking->count += subpath.shortcut.hops > 1;
    if (subpath.shortcut.hops > 1) __builtin_prefetch(&hierarchy->nodes[subpath.shortcut.via]);
}

ALWAYS_INLINE void unpacking_prefetch(const Hierarchy *hierarchy, uint32_t arc) {
    __builtin_prefetch(hierarchy->depths + arc);
    for (int way = OUT; way <= IN; way++) {
        __builtin_prefetch(hierarchy->shortcuts[way] + arc);
        __builtin_prefetch(hierarchy->weights[way] + arc);
    }
}

/* Breadth first, so that the cache misses of many subpaths overlap. */
static bool unpacking_run(Job *job, Unpacking *unpacking) {
    enum { AHEAD = 4 };
    const Hierarchy *hierarchy = unpacking->hierarchy;
    for (size_t next = 0; next < unpacking->count; next++) {
        Subpath whole = unpacking->subpaths[next];
        Rank middle = whole.shortcut.via;
        Rank ahead = next + AHEAD < unpacking->count
                         ? unpacking->subpaths[next + AHEAD].shortcut.via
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
        unpacking_add(
            unpacking, IN, down,
            (Subpath){whole.end - rest, middle, whole.from_depth, .to_depth = node->depth});
        unpacking_add(unpacking, OUT, up,
                      (Subpath){whole.end, whole.to, node->depth, .to_depth = whole.to_depth});
    }
    return true;
}

/* Queues the arcs of one half of a path, from the top down. */
static void unpacking_add_half(Unpacking *unpacking, const HubLabel *label, const Ascent *ascents,
                               uint16_t high, uint32_t total_hops) {
    for (uint16_t low; high + 1U < label->count; high = low) {
        low = (uint16_t)ascents[high].below;
        Subpath up = {ascents[high].hops, label->ancestors[high], low, .to_depth = high};
        Subpath down = {total_hops - ascents[low].hops, label->ancestors[low], high,
                        .to_depth = low};
        unpacking_add(unpacking, label->direction, ascents[high].arc,
                      label->direction == OUT ? up : down);
    }
}

/* Sums that are bracketed differently round differently, so a path with a loop of zero cost can
 * seem the cheaper. This cuts out such loops, and turns ranks into places. */
static void path_finish(Job *job, const Hierarchy *hierarchy, Steps *path, bool may_loop) {
    size_t kept = 0;
    for (size_t i = 0; i < path->count; i++) {
        path->items[kept] = path->items[i];
        Place place = path->items[kept].to = hierarchy_place(hierarchy, path->items[i].to);
        for (size_t back = kept;
             may_loop && back > 0 && path->items[back].cost == 0 && job_work(job, 1); back--) {
            if (path->items[back - 1].to == place) kept = back - 1;
        }
        kept++;
    }
    path->count = kept;
}

bool hierarchy_path(Job *job, const HubLabel *from, const HubLabel *to, Steps *path) {
    const Hierarchy *hierarchy = from->hierarchy;
    AUTO_FREE Ascent *up = mem_zeroed(job, (size_t)from->count + to->count, sizeof *up);
    if (!up) return false;
    Ascent *down = up + from->count;
    double total = hierarchy_total(from, to);
    uint32_t shared = hub_labels_overlap(from, to);
    for (uint32_t depth = 0; depth < shared; depth++)
        up[depth].wanted = down[depth].wanted = from->totals[depth] + to->totals[depth] == total;
    if (!hub_label_trace(job, from, up, path) || !hub_label_trace(job, to, down, path))
        return false;
    uint64_t hops = UINT32_MAX;
    uint16_t top = 0;
    for (uint32_t depth = 0; depth < shared; depth++) {
        uint64_t through = (uint64_t)up[depth].hops + down[depth].hops;
        if (from->totals[depth] + to->totals[depth] != total || through >= hops) continue;
        hops = through;
        top = (uint16_t)depth;
    }
    if (hops > 2 * (uint64_t)hierarchy->node_count) return hierarchy_refuse(job);
    path->count = 0;
    AUTO_FREE Subpath *queue = mem_alloc(job, (size_t)hops + 1, sizeof *queue);
    if (!queue || !VEC_RESERVE(job, path, hops + 1)) return false;
    Unpacking unpacking = {hierarchy, path->items, queue, 0};
    path->items[0] = (Step){0, from->ancestors[from->count - 1], VIA_NOTHING};
    unpacking_add_half(&unpacking, from, up, top, (uint32_t)hops);
    unpacking_add_half(&unpacking, to, down, top, (uint32_t)hops);
    if (unpacking_run(job, &unpacking)) path->count = (size_t)hops + 1;
    path_finish(job, hierarchy, path, total > 0);
    return job_ok(job);
}
