/* A customizable contraction hierarchy (Dibbelt, Strasser and Wagner, 2016).
 *
 * Nodes are ranked by topology alone, and contracted in that order: the higher neighbours of each
 * are joined by arcs. An arc's weight, in each direction, is that of the cheapest path between its
 * ends through lower nodes. Every shortest path then climbs arcs and descends them. A node's
 * higher neighbours are all its ancestors in the elimination tree, so a search needs no queue: it
 * walks to the root, and knows each node by its depth. */
#ifndef INDEX_HIERARCHY_HIERARCHY_H
#define INDEX_HIERARCHY_HIERARCHY_H

#include "search/target.h"

/* From 1, in postorder of the elimination tree. */
typedef uint32_t Rank;

#define NO_ARC UINT32_MAX

enum {
    NO_RANK = 0,
    MAX_TREE_HEIGHT = UINT16_MAX,
    TILE_RANKS = 128,
    ROW_CHUNK = 8 /* vector loops go by so many doubles, and may read past the end of a row */
};

typedef struct {
    uint32_t first; /* its arcs up to ancestors, from the shallowest to its parent */
    uint16_t count, depth;
    Rank parent;
    Rank lowest; /* of its subtree, which is the ranks from this to its own */
} HierarchyNode;

/* What one direction of an arc stands for. Of equally cheap paths it has the fewest hops. */
typedef struct {
    uint32_t hops; /* 0 if it is closed */
    uint32_t via;  /* the edge if it has 1 hop, and otherwise the rank of its highest inner node */
} Shortcut;

/* An arc, seen from its head. */
typedef struct {
    Rank tail;
    uint32_t arc;
} LowerArc;

typedef struct Hierarchy {
    MetricIndex index; /* a Shared, which a metric can keep for the next matrix */
    uint32_t node_count, arc_count;
    uint32_t height;   /* every depth is less */
    uint32_t promoted; /* nodes that edits have moved to the top of the order */
    double effort;     /* that it took, as a HierarchyBuild counts it */
    Rank *ranks;       /* by place, or NULL if each place is its rank */
    Place *places;     /* by rank, likewise */
    HierarchyNode *nodes;
    uint16_t *depths; /* of each arc's head */
    /* By Direction: OUT is up, from an arc's tail to its head, and IN is down. */
    double *weights[2];
    Shortcut *shortcuts[2];

    /* A stored one is read lazily, in tiles of TILE_RANKS nodes with their arcs. Until `unread` is
     * NULL, only labels, totals and paths work. `fetch` reads a tile, or fails the job. */
    bool *unread; /* for each tile */
    bool (*fetch)(Job *job, void *reader, uint32_t tile);
    void *reader;

    /* These come from hierarchy_link. */
    Rank *heads;
    uint32_t *first_lower;    /* for each rank, and one more */
    LowerArc *lowers;         /* each node's in order of their tails */
    uint32_t *arc_edges;      /* the first edge between an arc's ends, or NO_EDGE */
    VEC(uint32_t) next_edges; /* by edge: the next with the same arc. Its count is not kept */
} Hierarchy;

static inline Rank hierarchy_rank(const Hierarchy *hierarchy, Place place) {
    return hierarchy->ranks ? hierarchy->ranks[place] : place;
}

static inline Place hierarchy_place(const Hierarchy *hierarchy, Rank rank) {
    return hierarchy->places ? hierarchy->places[rank] : rank;
}

/* A node's arc to its ancestor at some depth, or NO_ARC. */
ALWAYS_INLINE uint32_t hierarchy_arc(const Hierarchy *hierarchy, const HierarchyNode *tail,
                                     uint32_t depth) {
    uint32_t arc = tail->first;
    for (uint32_t left = tail->count; left > 1; left -= left / 2)
        arc += hierarchy->depths[arc + left / 2] <= depth ? left / 2 : 0;
    return tail->count > 0 && hierarchy->depths[arc] == depth ? arc : NO_ARC;
}

typedef struct {
    Worker worker; /* its metric has the graph */
    int helpers;
    double effort; /* the most to spend, in the time that one triangle of arcs takes to price */
} HierarchyBuild;

/* Each of these two gives NULL, with no error, for a graph that would take too much effort or
 * too many arcs, or whose totals might overflow. `order` lists the places from the lowest. */
Hierarchy *hierarchy_build(const HierarchyBuild *build);
Hierarchy *hierarchy_contract(Job *job, const Graph *graph, const Place *order, double effort);

/* With room for its nodes, and unless `arc_count` is NO_ARC for its arcs. Nothing is filled in. */
Hierarchy *hierarchy_new(Job *job, uint32_t node_count, uint32_t arc_count);
/* Derives the rest from the nodes, the depths and the graph. False if they do not fit together, or
 * the job failed. */
bool hierarchy_link(Job *job, Hierarchy *hierarchy, const Graph *graph);
size_t hierarchy_size(const MetricIndex *index);

/* The arc between two nodes, or NO_ARC. The hierarchy must be linked. */
uint32_t hierarchy_arc_between(const Hierarchy *hierarchy, const Place ends[2]);

/* Lists an edge under its arc. */
static inline void hierarchy_file_edge(Hierarchy *hierarchy, uint32_t number, uint32_t arc) {
    hierarchy->next_edges.items[number] = hierarchy->arc_edges[arc];
    hierarchy->arc_edges[arc] = number;
}

/* Prices every arc. */
bool hierarchy_customize(Job *job, Hierarchy *hierarchy, const Graph *graph);

/* An edge that graph_set_edge has changed, and the ends that it had. */
typedef struct {
    uint32_t number;
    Place old_ends[2];
} EdgeEdit;

/* Brings a hierarchy up to date with its graph. It may be replaced: by NULL, if too many edges have
 * been added, or if the job fails. No edge is listed twice. */
void hierarchy_edit(Job *job, Hierarchy **hierarchy, const Graph *graph, const EdgeEdit *edits,
                    size_t count);

/* Whether no path that has an edge can have an infinite total. */
static inline bool hierarchy_can_price(const GraphEdge *edge) {
    return (edge->costs[0] < 1e290 || isinf(edge->costs[0])) &&
           (edge->costs[1] < 1e290 || isinf(edge->costs[1]));
}

/* The rest are queries. They may run on any thread, while the hierarchy is not being edited. */

/* The least totals from a node up to each of its ancestors (OUT), or down from them (IN), by depth.
 * Fill in the hierarchy and the direction, and leave the rest zeros. */
typedef struct {
    double *totals; /* the label's one block, and its first member, so that AUTO_FREE frees it */
    const Hierarchy *hierarchy;
    Direction direction;
    uint32_t count; /* the node's depth, plus 1 */
    Rank *ancestors;
    double *row; /* scratch */
} HubLabel;

/* Makes it the label of a place. After one success, it can fail only if the hierarchy is lazy. */
bool hub_label_climb(Job *job, HubLabel *label, Place place);

/* Lowers each of `count` totals to `base` plus a weight. Both arrays must have ROW_CHUNK more. */
void row_relax(double *restrict totals, const double *restrict weights, double base, size_t count);

/* How many ancestors two labels share. Those come first in both. */
uint32_t hub_labels_overlap(const HubLabel *a, const HubLabel *b);

/* The total from the node of an OUT label to that of an IN label. */
double hierarchy_total(const HubLabel *from, const HubLabel *to);

/* Lists the cheapest path between them that has the fewest steps. There must be one. */
bool hierarchy_path(Job *job, const HubLabel *from, const HubLabel *to, Steps *path);

/* The error for a stored hierarchy that makes no sense. It gives false. */
bool hierarchy_refuse(Job *job);

/* Fills a row of totals for each start. An end is a node, or has NO_PLACE for x. */
bool hierarchy_table(Job *job, const Hierarchy *hierarchy, const Site *starts, size_t start_count,
                     const Site *goals, size_t goal_count, double *totals);

/* The total of every place, OUT from some seeds or IN to them, from mem_alloc. */
double *hierarchy_flood(Job *job, const Hierarchy *hierarchy, Direction direction,
                        const Step *seeds, size_t seed_count);

/* As delta_stepping_find, guided by the exact totals to the goals in the plain graph, which are a
 * lower bound under any overlay (Strasser and Zeitz, CH-Potentials, 2021). */
bool hierarchy_guide_search(const Hierarchy *hierarchy, Target *target, Workspace *work,
                            double max_cost, Outcome *outcome);

#endif
