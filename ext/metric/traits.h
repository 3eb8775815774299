/* What a metric is like. Code above metric/ asks here, and reads no field of Rules. */
#ifndef METRIC_TRAITS_H
#define METRIC_TRAITS_H

#include "metric/moves.h"

/* How cells are laid out. The offset tilings name the lines that lie half a cell further along. */
typedef enum {
    TILING_SQUARE,
    TILING_AXIAL,
    TILING_ODD_ROWS,
    TILING_EVEN_ROWS,
    TILING_ODD_COLUMNS,
    TILING_EVEN_COLUMNS
} Tiling;

typedef struct {
    Tiling tiling;
    bool diamonds;     /* a staggered map: cells of an offset tiling that have four neighbours */
    Point wrap;        /* the period of x and of y, or 0 */
    Point footprint;   /* the mover's width and height, in cells */
    bool leaves_floor; /* some move changes z */
    bool any_angle;    /* a path is pulled into straight lines */
    bool has_links, has_crossings;
    bool diagonals_need_sides; /* a diagonal step is open only if side steps can go round it */

    /* Each promise below is false under a rule that traits.c does not list as keeping it. */
    bool cell_priced; /* a move costs its length times the mean cost of its shares */
    bool uniform;     /* the same, except at crossings */
    bool reversible;  /* cell_priced, and each step that is open is open the other way too */
    bool walls_only;  /* only a wall closes a move */
    bool bounded;     /* bounds.c knows how cheap a move can be */
    bool has_lines;   /* sight.c can price a straight line */
} Traits;

Traits traits_of(const Rules *rules);

/* The same rules for a mover of one cell. They borrow the tables. */
Rules rules_for_one_cell(const Rules *rules);

/* The key under which files store what is derived from some rules. 0 if the job failed. */
uint64_t digest_of_rules(Job *job, const Rules *rules);

#endif
