/* The moves that some rules allow, as data: where each leads, how long it is, which cells it pays
 * for and which it must get past. */
#ifndef METRIC_MOVES_H
#define METRIC_MOVES_H

#include "metric/rules.h"

/* A move's number stands for an offset. The first eight are clockwise, with north towards lower y.
 * Then come the eight knight's moves, or the eighteen that change floor. */
enum { EAST, SOUTH_EAST, SOUTH, SOUTH_WEST, WEST, NORTH_WEST, NORTH, NORTH_EAST, FLAT_MOVES };
enum { MAX_MOVES = 26, NO_MOVE = -1, DIAGONAL_MOVES = 0xaa /* as bits */ };

/* A heading is a point of the compass, clockwise from east: E, ESE, SE, SSE, S ... ENE. */
enum { HEADINGS = 16, NO_HEADING = -1 };

typedef struct {
    int8_t x, y, z;
} Offset;

/* By heading. The even ones lead to neighbours, and the odd ones are a knight's. */
static const Offset compass[HEADINGS] = {{1, 0, 0},  {2, 1, 0},   {1, 1, 0},   {1, 2, 0},
                                         {0, 1, 0},  {-1, 2, 0},  {-1, 1, 0},  {-2, 1, 0},
                                         {-1, 0, 0}, {-2, -1, 0}, {-1, -1, 0}, {-1, -2, 0},
                                         {0, -1, 0}, {1, -2, 0},  {1, -1, 0},  {2, -1, 0}};

/* The next four functions are for the eight flat moves. */
static inline int move_dx(int move) {
    return compass[move + move].x;
}

static inline int move_dy(int move) {
    return compass[move + move].y;
}

static inline int move_toward(int dx, int dy) {
    static const int moves[3][3] = {
        {NORTH_WEST, NORTH, NORTH_EAST}, {WEST, EAST, EAST}, {SOUTH_WEST, SOUTH, SOUTH_EAST}};
    return moves[1 + (dy > 0) - (dy < 0)][1 + (dx > 0) - (dx < 0)];
}

static inline int move_turned(int move, int eighths) {
    return (move + eighths) & (FLAT_MOVES - 1);
}

typedef struct {
    int move, steps;
} Segment;

/* A path may list a Segment of a square tiling as one Step, if it crosses no seam and each of its
 * steps has the same price. That is the Step's cost. Its `to` is needed only at the path's end. */
enum { VIA_MOVE_BITS = 5 };

static inline Step step_of_segment(Segment segment, double price, State to) {
    return (Step){price, to, (uint32_t)(segment.move | (segment.steps - 1) << VIA_MOVE_BITS)};
}

/* Of a Step on a grid that is neither a link nor a turn. */
static inline Segment step_segment(Step step) {
    return (Segment){(int)(step.via % (1U << VIA_MOVE_BITS)), (int)(step.via >> VIA_MOVE_BITS) + 1};
}

/* The plainest way to go so far: by diagonals and then straight, or else down and then across.
 * Either part may be empty. */
typedef struct {
    Segment parts[2];
} Line;

static inline Line line_of(bool diagonals, int dx, int dy) {
    Segment across = {move_toward(dx, 0), abs(dx)};
    Segment down = {move_toward(0, dy), abs(dy)};
    if (!diagonals) return (Line){{down, across}};
    int both = min_int(across.steps, down.steps);
    Segment longer = across.steps > down.steps ? across : down;
    return (Line){{{move_toward(dx, dy), both}, {longer.move, longer.steps - both}}};
}

enum { MAX_SHARES = 4, MAX_SIDE_STEPS = 3 };

typedef struct {
    Offset to;
    int8_t back; /* the move that undoes it */
    /* Its heading from a cell in an even and in an odd line; NO_HEADING for a change of floor. */
    int8_t heading[2];
    bool from_line[2]; /* whether it can be made from there */
    double run;        /* its true length, which slopes are measured by */
    double length;     /* the factor on its cost */

    /* It pays the mean cost of these cells, which are counted from where it begins. */
    int share_count;
    Offset shares[MAX_SHARES];

    /* For "cut_corners": the shorter moves that add up to it. Each order of them is a way round,
     * and `clear_ways` of the `way_count` must be open. A knight's have only the order given. */
    int8_t sides[MAX_SIDE_STEPS];
    int side_count, way_count, clear_ways;
} Move;

static inline bool move_is_knights(const Move *move) {
    return move->share_count == MAX_SHARES;
}

typedef struct {
    int count;         /* of `list`: 8, 16 or 26 */
    uint32_t used;     /* a bit for each move that the rules have */
    unsigned headings; /* and for each heading */
    int reach;         /* the most that a move changes x or y */
    Move list[MAX_MOVES];
} Moves;

void moves_init(Moves *moves, const Rules *rules);

/* The parity of a point's row, or column: its index in Move.heading and Move.from_line. */
static inline int moves_line(const Rules *rules, Point point) {
    return (int)((rules_offset_columns(rules) ? point.x : point.y) & 1);
}

/* A bit for each move from a cell to a neighbour, over a seam if need be; on a very narrow map
 * there can be several. A knight's move does not lead to a neighbour. */
uint32_t moves_leading(const Moves *moves, const Rules *rules, Point from, Point to);

/* What it costs to turn, and how the mover faces at its ends. */
typedef struct {
    bool priced;
    double cost; /* of 90 degrees */
    int facing, goal_facing;
} Turning;

#define NO_TURNING ((Turning){false, 0, NO_HEADING, NO_HEADING})

/* From one heading to another, the short way round. */
double turning_price(const Turning *turning, const Moves *moves, int from, int to);

#endif
