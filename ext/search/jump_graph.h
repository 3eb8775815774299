/* The jump points that searches under one metric have met, and the jumps from each, so that no
 * ground is scanned twice. What a scan finds never depends on what is kept. */
#ifndef SEARCH_JUMP_GRAPH_H
#define SEARCH_JUMP_GRAPH_H

#include "search/jump_table.h"
#include "search/target.h"

/* A jump is where it ends and how: vertex * JUMP_WAYS + way. A way is a last move / 2, or ANY_WAY
 * for the start and for the end of an odd step, from which a path may go on in any direction. */
enum { ANY_WAY = SIDE_MOVES, JUMP_WAYS = 8, START_VERTEX = 0 };

/* Tiles are marked and stamped by their coordinates modulo this. */
enum { TORUS = 64 };

enum { LONGEST_REACH = 254 };

/* A fan's state is the stamp at which it was last known to be true, and these flags: its vertex has
 * odd steps too; its scan turned back from the farthest tiles that it came to. */
enum { FAN_STAMP = (1 << 14) - 1, FAN_ODD = 1 << 14, FAN_CLIPPED = 1 << 15 };

/* So many of a fan's jumps may be read, whatever its count. */
enum { FAN_READABLE = 8 };

typedef struct {
    double g;      /* INFINITY between searches */
    uint16_t x, y; /* the low bits, which are enough for the length of a jump */
    Place place;
    uint32_t fans[ANY_WAY]; /* by way: where in `words`, or 0 */
} JumpPoint;

/* The jumps on from a vertex. */
typedef struct {
    uint8_t extent[SIDE_MOVES]; /* by a side move / 2: how many tiles away its scan came */
    uint16_t count, state;
    uint32_t jumps[];
} Fan;

/* A way to a vertex, in a search's queue. */
typedef struct {
    double g;
    uint32_t jump, parent, steps;
    uint32_t next; /* in its bucket */
} Label;

typedef struct {
    MetricIndex index;
    Metric *metric; /* no overlay */
    Usual usual;
    VEC(JumpTile) tiles; /* with no table until they are met */
    JumpTable *clear;    /* that of every clear tile, or NULL */
    VEC(JumpPoint) vertices;
    uint32_t *slots; /* vertices by the hash of their places */
    size_t slot_count;
    VEC(uint32_t) words;
    size_t waste; /* bytes of those that may never be used again */
    unsigned stamp;
    bool edited;                   /* since the last search */
    uint16_t stamps[TORUS][TORUS]; /* when a tile was last edited */

    VEC(Label) labels; /* these two belong to the search in progress */
    Slots steps;       /* by vertex, where they settle ties */
} JumpGraph;

/* Takes the graph out of the metric's base, so that a search inside this one makes its own. */
JumpGraph *jump_graph_take(Job *job, Metric *metric, Usual usual);
void jump_graph_give(JumpGraph *graph);

static inline JumpPoint vertex_at(const Grid *grid, Place place) {
    Point point = grid_point(grid, place);
    return (JumpPoint){INFINITY, (uint16_t)point.x, (uint16_t)point.y, place, {0}};
}

/* It is made if need be. START_VERTEX if the job failed. */
uint32_t jump_graph_vertex(Job *job, JumpGraph *graph, Place place);

/* The map as a scan sees it. */
typedef struct {
    Job *job;
    JumpGraph *graph;
    int reach; /* how many tiles away a scan may go */
    /* If set, its overlay holds, and `pages` has a ViewPage for each tile that has been met. */
    const Target *target;
    bool arrivals; /* jumps stop where they arrive at the target */
    Pages *pages;
} JumpView;

typedef struct {
    const JumpTile *tile;
    JumpTile own;
    JumpTable table;
} ViewPage;

const JumpTile *jump_view_meet(const JumpView *view, uint32_t number);

/* NULL if the job failed. */
static inline const JumpTile *jump_view_tile(const JumpView *view, uint32_t number) {
    const JumpTile *tile = &view->graph->tiles.items[number];
    return tile->table && !view->target ? tile : jump_view_meet(view, number);
}

/* A bit for each move by which a path may go on from the end of a jump. */
unsigned jump_onward(const JumpGraph *graph, const JumpTable *table, uint32_t jump);

/* A fan that lasts until the next scan, or NULL if the job failed. */
Fan *jump_scan(const JumpView *view, uint32_t jump);

/* The same without the view's target, and kept. It may reach farther than was asked. */
const Fan *jump_fan(const JumpView *view, uint32_t jump);

static inline int fan_farthest(const Fan *fan) {
    int across = fan->extent[0] > fan->extent[2] ? fan->extent[0] : fan->extent[2];
    int down = fan->extent[1] > fan->extent[3] ? fan->extent[1] : fan->extent[3];
    return across > down ? across : down;
}

#endif
