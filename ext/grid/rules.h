/* The rules of movement, and the geometry that follows from them on an empty map. */
#ifndef GRID_RULES_H
#define GRID_RULES_H

#include "grid/links.h"

/* Clockwise, with north towards lower y. The odd ones are the diagonals. */
enum { EAST, SOUTH_EAST, SOUTH, SOUTH_WEST, WEST, NORTH_WEST, NORTH, NORTH_EAST, HEADINGS };
enum { NO_HEADING = -1 };

enum {
    MOVES_4,
    MOVES_8,
    MOVES_HEX,
    MOVES_HEX_ODD_R,
    MOVES_HEX_EVEN_R,
    MOVES_HEX_ODD_Q,
    MOVES_HEX_EVEN_Q
};

enum { PAY_ON_ENTRY, PAY_MEAN };

typedef struct {
    int moves;
    double diagonal;
    int64_t cut_corners;
    int step_cost;
    Point wrap; /* the period of each axis, or 0 */
    int64_t size;
    bool heights;
    double climb, descend, max_climb, max_descend;
    Links *links; /* or NULL */
    bool turns;
    double turn_cost;
    int facing, goal_facing;
} Rules;

/* On a square grid. */
static inline int heading_dx(int heading) {
    static const int dx[HEADINGS] = {1, 1, 0, -1, -1, -1, 0, 1};
    return dx[heading & (HEADINGS - 1)];
}

static inline int heading_dy(int heading) {
    return heading_dx(heading - 2);
}

/* dx and dy are -1, 0 or 1. */
static inline int heading_of(int dx, int dy) {
    static const int headings[3][3] = {
        {NORTH_WEST, NORTH, NORTH_EAST}, {WEST, NO_HEADING, EAST}, {SOUTH_WEST, SOUTH, SOUTH_EAST}};
    return headings[dy + 1][dx + 1];
}

static inline int heading_turned(int heading, int eighths) {
    return (heading + eighths) & (HEADINGS - 1);
}

static inline bool rules_hex(const Rules *rules) {
    return rules->moves >= MOVES_HEX;
}

/* A bit for each heading that a step may take. */
unsigned rules_headings(const Rules *rules);

/* The price of turning to the next such heading, and from one to another the short way round. */
double rules_notch_price(const Rules *rules);
double rules_turn_price(const Rules *rules, int from, int to);

/* Moves the point by (dx, dy), over a seam if need be. False past the ends of 64 bits. */
bool rules_shift(const Rules *rules, Point *point, int64_t dx, int64_t dy);
bool rules_neighbour(const Rules *rules, Point *point, int heading);

/* Square moves that pay for the cell they enter, and nothing else. */
bool rules_plain(const Rules *rules);

/* Whether some step may have no step back. */
bool rules_one_way(const Rules *rules);

/* Whether the two give the same steps, turning aside. */
bool rules_same_steps(const Rules *a, const Rules *b);

/* The most that the heuristic counts for one step on a map of ones. */
double rules_longest_step(const Rules *rules);

/* From a point to the nearest of a box, on a map of ones: the fewest steps, and the least cost. */
double rules_steps_between(const Rules *rules, Point point, Box box);
double rules_length_between(const Rules *rules, Point point, Box box);

#endif
