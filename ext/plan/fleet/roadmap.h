/* The part of a world that a fleet has looked at, numbered compactly, with its steps listed once.
 */
#ifndef PLAN_FLEET_ROADMAP_H
#define PLAN_FLEET_ROADMAP_H

#include "base/keys.h"
#include "metric/metric.h"

/* Places are numbered a page at a time, so that neighbours mostly share a page. 0 is none. */
typedef uint32_t Vertex;
enum { VERTEX_PAGE = 64 };

typedef struct {
    double price; /* above 0, so that a unit on cells of cost 0 still heads for its goal */
    Vertex to;
    Vertex crossing; /* a vertex for the midpoint, which crossing diagonals share; or 0 */
} Arc;

typedef struct {
    const Arc *items; /* NULL until they are listed; they last as long as the Roadmap */
    uint32_t count;
} Arcs;

typedef struct {
    Place place;        /* NO_PLACE for a crossing */
    uint32_t listed_at; /* its index in the last list of arcs that led to it */
    Arcs leaving;       /* the first is the wait */
    Arcs entering;      /* `to` is where they come from */
} VertexRecord;

typedef struct {
    Job *job;
    Metric *metric;
    VEC(VertexRecord) records;
    Slots pages; /* the first vertex of each page of places */
    Keys midpoints;
    VEC(Vertex) crossings; /* by the number of their midpoint */
    VEC(Arc *) blocks;
    Arc *room; /* the unused end of the last block */
    size_t room_left;
    Steps steps;
    bool placed;        /* a graph's positions may guide searches */
    bool by_length;     /* costs are ignored: a move is priced at its length, and all else at 1 */
    double rate;        /* no step costs less for each unit of its length, links included */
    double typical;     /* roughly what a step costs */
    double zero_price;  /* what a step of no cost is taken to cost */
    double least_price; /* of the leaving arcs that have been listed */
    double last_wait;   /* the price of the last wait that was listed, or 0 */
    bool costs_vary;    /* the waits that have been listed differ in price */
} Roadmap;

/* Sets the prices, before any arc is listed or afterwards. Vertices keep their numbers, and the
 * arcs that leave them stay listed. roadmap_free is due. */
bool roadmap_price(Roadmap *roadmap, bool by_length);
/* 0 if the job failed. */
Vertex roadmap_number(Roadmap *roadmap, Place place);
Arcs roadmap_list(Roadmap *roadmap, Vertex vertex, bool entering);
void roadmap_free(Roadmap *roadmap);

/* What it costs to wait at a place for one tick. It can fail the job. */
double roadmap_wait_cost(Roadmap *roadmap, Place place);

/* A lower bound on the cost between two points, either way, that is consistent. */
static inline double roadmap_estimate(const Roadmap *roadmap, Point a, Point b) {
    if (roadmap->rate == 0) return 0;
    const Metric *metric = roadmap->metric;
    if (metric->world->is_graph)
        return roadmap->rate * graph_length(&metric->world->graph, (Place)a.x, (Place)b.x);
    if (!metric->traits.leaves_floor) a.z = b.z;
    return roadmap->rate * distance_between(&metric->lengths, a, b);
}

/* These two give no arcs if the job failed. */
static inline Arcs arcs_leaving(Roadmap *roadmap, Vertex vertex) {
    Arcs arcs = roadmap->records.items[vertex].leaving;
    return arcs.items ? arcs : roadmap_list(roadmap, vertex, false);
}

static inline Arcs arcs_entering(Roadmap *roadmap, Vertex vertex) {
    Arcs arcs = roadmap->records.items[vertex].entering;
    return arcs.items ? arcs : roadmap_list(roadmap, vertex, true);
}

/* The step or wait must exist, and have been listed. */
static inline const Arc *arc_between(const Roadmap *roadmap, Vertex from, Vertex to) {
    const Arc *arc = roadmap->records.items[from].leaving.items;
    while (arc->to != to)
        arc++;
    return arc;
}

bool roadmap_extend(Roadmap *roadmap, void *items_address, size_t *count, size_t size);

/* Lengthens a table that has an item for each vertex, with zeros, as more vertices get numbers. */
#define ROADMAP_COVER(roadmap, table)                                                              \
    ((table)->count >= (roadmap)->records.count ||                                                 \
     roadmap_extend(roadmap, &(table)->items, &(table)->count, sizeof((table)->items[0])))

#endif
