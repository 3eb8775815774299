/* A directed graph. Nodes are the places from 1 to node_count. Ties go by their numbers, so these
 * must not follow a table's order of rows.
 *
 * The list of edges is the graph. An edge keeps its number, which is a Step's `via`, whatever its
 * prices become. The adjacencies that searches read are derived from it, and have only what is
 * open. */
#ifndef WORLD_GRAPH_H
#define WORLD_GRAPH_H

#include "base/step.h"
#include "world/point.h"

typedef struct {
    Place ends[2];   /* source and target; NO_PLACE once it is deleted */
    double costs[2]; /* of leaving each end; INFINITY closes that direction */
} GraphEdge;

#define NO_EDGE UINT32_MAX
#define DELETED_EDGE ((GraphEdge){{NO_PLACE, NO_PLACE}, {INFINITY, INFINITY}})

typedef struct {
    double x, y;
} Position;

/* No coordinate is further from 0, so that the square of a distance is finite. */
#define FURTHEST_POSITION 1e150

static inline bool position_equal(Position a, Position b) {
    return a.x == b.x && a.y == b.y;
}

/* Compressed rows. A node's steps are sorted by their other ends, and of parallel ones the first is
 * the one to take. */
typedef struct {
    uint32_t *first; /* for each place, and one more */
    Step *steps;
} Adjacency;

/* Prefetches a node's first few steps, which as a rule are all. */
ALWAYS_INLINE void adjacency_prefetch(const Adjacency *adjacency, Place node) {
    prefetch(adjacency->steps + adjacency->first[node], 4 * sizeof(Step) + 1);
}

/* All zeros is empty. */
typedef struct {
    size_t node_count;
    VEC(GraphEdge) edges;
    void *ids; /* a Shared, held, for `precedes` */
    /* Whether a path takes the first of two parallel edges that cost the same. */
    bool (*precedes)(const void *ids, uint32_t a, uint32_t b);

    Adjacency adjacency[2]; /* out, after graph_link; and in, after graph_reverse */
    double lowest, mean;    /* of the costs; after an edit, a lower bound and an estimate */
    Position *positions;    /* for each place, or NULL */
    double cost_per_length; /* no edge costs less for the distance between its ends */
} Graph;

/* One direction of an edge: twice its number, plus the side that it leaves. So `half ^ 1` is the
 * way back. */
typedef uint32_t HalfEdge;

static inline Place half_edge_tail(const Graph *graph, HalfEdge half) {
    return graph->edges.items[half / 2].ends[half % 2];
}

static inline Place half_edge_head(const Graph *graph, HalfEdge half) {
    return half_edge_tail(graph, half ^ 1);
}

static inline double half_edge_cost(const Graph *graph, HalfEdge half) {
    return graph->edges.items[half / 2].costs[half % 2];
}

/* Each makes its adjacency, unless that is there. */
bool graph_link(Job *job, Graph *graph);
bool graph_reverse(Job *job, Graph *graph);

/* Replaces an edge, or adds one with the next number, whose ends may be new nodes. Unless it only
 * changes prices, the graph must then be linked and placed again. */
bool graph_set_edge(Job *job, Graph *graph, uint32_t number, GraphEdge edge);

/* Each place's parent in a tree of shortest paths, of which only the totals are known: the step
 * between them, from mem_alloc. `to` is NO_STATE at a seed. `backward` totals are to the seeds. */
Step *graph_parents(Job *job, Graph *graph, bool backward, const double *totals, const Step *seeds,
                    size_t seed_count);

/* Takes over node_count + 1 positions from mem_alloc. A node with no edge may have NaNs. */
void graph_place(Graph *graph, Position *positions);

size_t graph_size(const Graph *graph);
void graph_free(Graph *graph);

/* A Point may lie on an edge, at a fraction of its length from its source. Its x is then that
 * source, its y the edge's number plus 1, and its z the bits of the fraction. */
#define WHOLE_EDGE 2.0

static inline bool point_is_on_edge(Point point) {
    return point.y != 0;
}

/* NO_EDGE for a node. */
static inline uint32_t point_edge(Point point) {
    return (uint32_t)(point.y - 1);
}

static inline double point_fraction(Point point) {
    double fraction;
    memcpy(&fraction, &point.z, sizeof fraction);
    return fraction;
}

/* The fractions 0 and 1 give its nodes, and WHOLE_EDGE stands for the edge itself. */
Point graph_edge_point(const Graph *graph, uint32_t number, double fraction);

/* Whether a step along an edge, between its nodes or points on it, goes away from its source. */
bool graph_step_is_forward(const Graph *graph, Point from, Point to, uint32_t via, double cost);

static inline double graph_length(const Graph *graph, Place a, Place b) {
    double dx = graph->positions[a].x - graph->positions[b].x;
    double dy = graph->positions[a].y - graph->positions[b].y;
    return sqrt(dx * dx + dy * dy);
}

#endif
