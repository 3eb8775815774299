/* The part of a world that a fleet has looked at, numbered compactly. Each vertex has its steps,
 * listed once, and a record of the units that hold it. */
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
    const Arc *items; /* they last until the prices change */
    uint32_t count;
} Arcs;

typedef struct {
    Place place;        /* NO_PLACE for a crossing */
    uint32_t listed_at; /* its index in the last list of arcs that led to it */
    /* By Direction, and NULL until listed. OUT begins with the wait, and IN's `to` is the origin.
     */
    const Arc *arcs[2];
    uint32_t arc_counts[2];
} VertexRecord;

/* A unit holds a vertex from one tick until before another. It holds a crossing for the tick at
 * which its step ends. */
typedef struct {
    uint32_t from, until, unit;
} Reservation;

/* In order of time. Safe interval n is the free time, perhaps none, before reservation n. */
typedef VEC(Reservation) Timeline;

/* What PIBT knows of a vertex while it makes one tick. */
typedef struct {
    uint32_t now; /* the unit that stands there plus 1, or 0 */
    bool claimed; /* some unit will be there at the next tick */
} Holders;

/* Listing arcs may number more vertices, which moves the tables. */
typedef struct {
    Job *job;
    Metric *metric;
    bool placed; /* a graph's positions may guide searches */

    /* Tables by vertex. The last two are empty until roadmap_add_timelines. */
    VEC(VertexRecord) records;
    VEC(Holders) holders;
    VEC(Timeline) timelines;
    VEC(uint32_t) arrivals; /* the head of each vertex's list in the running SIPP search, or 0 */

    Slots pages; /* for each page of places, and of midpoints: its last vertex, or 0 */
    Keys midpoints;
    Pages arcs;
    Arc *room; /* the unused end of the last block of those */
    size_t room_left;
    Steps steps;
    bool by_length;     /* costs are ignored: a move is priced at its length, and all else at 1 */
    double rate;        /* no step costs less for each unit of its length, links included */
    double typical;     /* roughly what a step costs */
    double zero_price;  /* what a step of no cost is taken to cost */
    double least_price; /* of the leaving arcs that have been listed */
    double last_wait;   /* the price of the last wait that was listed, or 0 */
    bool costs_vary;    /* the waits that have been listed differ in price */
} Roadmap;

/* Sets the prices, before any arc is listed or afterwards. Vertices keep their numbers, and the
 * arcs that leave them stay listed. */
bool roadmap_price(Roadmap *roadmap, bool by_length);
/* NO_PLACE must be the first to be numbered, and gets 0. So does any place if the job failed. */
Vertex roadmap_number(Roadmap *roadmap, Place place);
/* The slow path of roadmap_arcs. */
Arcs roadmap_list(Roadmap *roadmap, Vertex vertex, Direction direction);
bool roadmap_add_timelines(Roadmap *roadmap);
void roadmap_free(Roadmap *roadmap);

/* The cheapest step between two places, or a wait, at its true cost. It can fail the job. */
Step roadmap_step(Roadmap *roadmap, Place from, Place to);

static inline Place roadmap_place(const Roadmap *roadmap, Vertex vertex) {
    return roadmap->records.items[vertex].place;
}

/* A lower bound on the cost between two points, either way, that is consistent. */
static inline double roadmap_estimate(const Roadmap *roadmap, Point a, Point b) {
    if (roadmap->rate == 0) return 0;
    const Metric *metric = roadmap->metric;
    if (metric->world->is_graph)
        return roadmap->rate * graph_length(&metric->world->graph, (Place)a.x, (Place)b.x);
    if (!metric->traits.leaves_floor) a.z = b.z;
    return roadmap->rate * distance_between(&metric->lengths, a, b);
}

/* There are none if the job failed. */
static inline Arcs roadmap_arcs(Roadmap *roadmap, Vertex vertex, Direction direction) {
    const VertexRecord *record = &roadmap->records.items[vertex];
    Arcs arcs = {record->arcs[direction], record->arc_counts[direction]};
    return arcs.items ? arcs : roadmap_list(roadmap, vertex, direction);
}

/* The step or wait must exist, and have been listed. */
static inline const Arc *arc_between(const Roadmap *roadmap, Vertex from, Vertex to) {
    const Arc *arc = roadmap->records.items[from].arcs[OUT];
    while (arc->to != to)
        arc++;
    return arc;
}

#endif
