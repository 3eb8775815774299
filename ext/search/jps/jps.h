/* Jump point search, for maps where nearly every cell has one cost. A metric keeps a table for each
 * tile of where jumps stop in it, and a graph of the jump points that its searches have met, with
 * the jumps from each. So no cell is scanned twice. What a search finds never depends on what is
 * kept.
 *
 * A step is usual if it has the price that the map's commonest cost gives it. Jumps are made of
 * usual steps, and stop wherever a cheapest path may have to leave them.
 *
 * A run is a jump that only looks straight ahead. A trunk is one from which runs branch to both
 * sides at each cell: a diagonal jump, or a vertical one if there are no usual diagonals. */
#ifndef SEARCH_JPS_JPS_H
#define SEARCH_JPS_JPS_H

#include "search/target.h"

/* Whether jumps are right, and likely the fastest, under a metric. It depends on the map's
 * CostStats and the rules alone, never on what has been compiled. jps_find also needs the map fully
 * loaded. */
bool jps_suit(const Metric *metric);

/* A cheapest path, fee included, of at most `max_cost`. It sets the outcome, whose total leaves out
 * the fee, and lists the steps in work->path as search_trace_back does, but by segments. */
Attempt jps_find(const Target *target, Workspace *work, double max_cost, Outcome *outcome);

/* Whether the tables of earlier searches show that a line from a place is no part of any cheapest
 * path. They are much quicker to read than prices. */
bool jps_knows_blocked(const Metric *metric, Place start, Line line);

/* The rest is shared by the files of this folder. */

/* The way in which a jump comes to a cell is its last move / 2. It is ANY_WAY for the start and for
 * the end of an unusual step, from which a path may go on in any direction. */
enum { SIDE_MOVES = FLAT_MOVES / 2, ANY_WAY = SIDE_MOVES };

typedef struct {
    double cost;
    bool diagonals; /* are cheaper than two side steps; if not, none is usual */
} Usual;

Usual usual_of(const Metric *metric);

typedef struct {
    /* By a side move / 2: the cells from which a run finds a stop in the tile, or leaves it. */
    Mask finds[SIDE_MOVES], leaves[SIDE_MOVES];
    Mask stops[FLAT_MOVES]; /* for a jump that comes by this move */
    Mask unusual;           /* cells with an unusual step that a path may need */
    uint32_t entries[FLAT_MOVES][TILE_SIDE + 2]; /* usual steps into the tile, or next to it */
} JumpTable;

/* What it takes to cross a tile is kept apart from its table, and small. */
typedef struct {
    JumpTable *table;
    uint32_t beside[FLAT_MOVES];
    /* By a side move / 2. Of the lines that a run may enter on: those where it meets a stop, and
     * those where it passes right through. */
    uint16_t meets[SIDE_MOVES], passes[SIDE_MOVES];
    uint8_t x, y; /* in a Torus */
} JumpTile;

static inline bool move_is_trunk(int move, bool diagonals) {
    return diagonals ? move % 2 != 0 : move % 4 == SOUTH;
}

/* The coordinate at which steps of 1 or -1 enter a tile. */
static inline int line_entry(int step) {
    return step > 0 ? 0 : TILE_SIDE - 1;
}

/* Bit x says whether the move is a usual step from (x + dx, y), into the tile or next to it. */
static inline uint32_t jump_table_usual(const JumpTable *table, int move, int dx, int y) {
    return table->entries[move][y + move_dy(move) + 1] >> (dx + move_dx(move) + 1);
}

/* Fills in the tile and the table that it points to. The cells of `arrivals`, which may be NULL,
 * count as unusual. */
bool jump_tile_derive(Job *job, JumpTile *tile, Metric *metric, Usual usual, uint32_t number,
                      const Mask *arrivals);

/* Whether every jump passes through. All such tables are the same. */
bool jump_table_is_clear(const JumpTable *table, bool diagonals);

/* A bit for each move that a cheapest path may need after a jump has come to a cell. */
unsigned jump_table_onward(const JumpTable *table, bool diagonals, unsigned way, int x, int y);

/* A jump is where it ends and how: vertex * JUMP_WAYS + way. */
enum { JUMP_WAYS = 8, START_VERTEX = 0 };

enum { LONGEST_REACH = UINT8_MAX - 1 }; /* of a scan, in tiles */

/* A number for each tile, by its coordinates modulo TORUS. Far tiles may thus share one. */
enum { TORUS = 64 };
typedef uint16_t Torus[TORUS][TORUS];

/* A cost in fixed point, so that the same steps have the same sum in any order. The shorter side
 * step is 2^STEP_BITS units, or up to twice that. */
typedef uint64_t Units;
enum { STEP_BITS = 38 };

#define NO_UNITS ((Units)INT64_MAX)

typedef struct {
    Units g;       /* NO_UNITS between searches */
    uint16_t x, y; /* the low bits, which are enough for the length of a jump */
    Place place;
    uint32_t successors[ANY_WAY]; /* by way: where in `words`, or 0 */
} JumpPoint;

/* The jumps on from a vertex. */
typedef struct {
    uint16_t count;
    uint16_t stamp;             /* the graph's, when they were last known to be valid */
    uint8_t extent[SIDE_MOVES]; /* by a side move / 2: how many tiles away its scan came */
    uint8_t farthest;           /* the most of those */
    bool clipped;               /* the scan stopped at the limit of its reach */
    bool unusual;               /* the vertex has unusual steps too */
    uint16_t trunks[2][2];      /* their lengths, by [dy < 0][dx < 0] */
    uint32_t jumps[];
} Successors;

enum { HEADER_WORDS = sizeof(Successors) / sizeof(uint32_t) };

/* A path to a vertex, as its last jump and the label before. Labels are what a search queues. */
typedef struct {
    Units g, key;
    uint32_t jump, parent;
    uint32_t next; /* in its bucket */
} Label;

typedef struct {
    MetricIndex index;
    Metric *metric; /* the one that keeps it */
    Usual usual;
    VEC(JumpTile) tiles; /* with no table until they are met */
    Pages tables;        /* by tile */
    JumpTable clear;     /* that of every clear tile */
    VEC(JumpPoint) vertices;
    Slots vertex_at;     /* by place */
    VEC(uint32_t) words; /* the Successors that are kept, end to end */
    size_t waste;        /* bytes of vertices and words that may never be used again */
    uint16_t stamp;      /* rises at the first search after an edit */
    bool edited;         /* since the last search */
    Torus stamps;        /* when a tile was last edited */

    /* These belong to the search in progress. */
    VEC(Label) labels;
    Torus marks; /* 1 where its view may have a table of its own */
} JumpGraph;

/* Whether the graph of a metric, or of its base, has a table for the tile of a place. */
bool jump_graph_has_table(Metric *metric, Place place);

/* The graph that the metric or its base keeps, ready for a search. NULL if the job failed. */
JumpGraph *jump_graph_of(Job *job, Metric *metric);

/* Forgets the labels of a search. */
void jump_graph_unlabel(JumpGraph *graph);

static inline JumpPoint jump_point(const Grid *grid, Place place) {
    Point point = grid_point(grid, place);
    return (JumpPoint){NO_UNITS, (uint16_t)point.x, (uint16_t)point.y, place, {0}};
}

static inline JumpPoint *jump_vertex(const JumpGraph *graph, uint32_t jump) {
    return &graph->vertices.items[jump / JUMP_WAYS];
}

/* The successors kept for a jump, if any are. Not for ANY_WAY. */
static inline Successors *jump_kept_successors(const JumpGraph *graph, uint32_t jump) {
    return (Successors *)&graph->words.items[jump_vertex(graph, jump)->successors[jump % ANY_WAY]];
}

/* The jump that ends at a place in some way. It ends at START_VERTEX if the job failed. */
uint32_t jump_to(Job *job, JumpGraph *graph, Place place, uint32_t way);

/* to - from, given their low 16 bits. Where it overflows, its size is too small, which keeps a
 * heuristic admissible. */
static inline int gap_of(uint16_t from, uint16_t to) {
    return (int16_t)(to - from);
}

/* The map as one search sees it. */
typedef struct {
    Job *job;
    JumpGraph *graph;
    int reach; /* how many tiles away a scan may go */

    /* NULL unless the marked tiles have tables of their own, for its overlay and its arrivals. */
    const Target *target;
    bool arrivals; /* there are several cells of arrival, which count as unusual */
    Pages *pages;
} JumpView;

/* Marks the tiles that may need tables of their own for a target, which `pages` will hold. */
void jump_view_aim(JumpView *view, const Target *target, Pages *pages);

/* The slow half of jump_view_tile, which derives the table if need be. */
const JumpTile *jump_view_meet(JumpView *view, uint32_t number);

/* NULL if the job failed. */
static inline const JumpTile *jump_view_tile(JumpView *view, uint32_t number) {
    const JumpTile *tile = &view->graph->tiles.items[number];
    bool kept = tile->table && !(view->target && view->graph->marks[tile->y][tile->x]);
    return kept ? tile : jump_view_meet(view, number);
}

/* Whether all steps of a run that ends at a place are usual. */
bool jump_run_is_open(JumpView *view, Segment run, Place end);

/* Successors that last until the next scan, or NULL if the job failed. */
Successors *jump_scan(JumpView *view, uint32_t jump);

/* As jump_scan, but takes kept successors that are still valid. Their scan may have had a longer
 * reach. */
const Successors *jump_successors(JumpView *view, uint32_t jump);

#endif
