/* The rules of movement on a grid, as the user gives them, and the traits that follow from them. A
 * graph has DEFAULT_RULES. */
#ifndef METRIC_RULES_H
#define METRIC_RULES_H

#include "base/step.h"
#include "world/tile.h"

enum {
    MOVES_4,
    MOVES_8,
    MOVES_16,
    MOVES_ANY, /* its steps are those of MOVES_8 */
    MOVES_6,
    MOVES_26,
    MOVES_HEX,
    MOVES_HEX_ODD_R,
    MOVES_HEX_EVEN_R,
    MOVES_HEX_ODD_Q,
    MOVES_HEX_EVEN_Q,
    MOVES_STAGGERED_ODD_R,
    MOVES_STAGGERED_EVEN_R,
    MOVES_STAGGERED_ODD_Q,
    MOVES_STAGGERED_EVEN_Q
};

enum { PAY_ON_ENTRY, PAY_MEAN };

/* A one-way step that a table lists: a link, such as a portal or a stair, or a crossing. */
typedef struct {
    Point from, to;
    double cost; /* a crossing that is closed has INFINITY */
} Link;

typedef struct {
    Shared shared;
    VEC(Link) forward;      /* in point_order of `from`, then of `to` */
    Link *backward;         /* the same with their ends swapped */
    double cheapest;        /* of those that cost anything */
    size_t zero_cost_count; /* how many cost nothing */
} Links;

/* Push to `forward`, then call links_index. */
Links *links_new(Job *job);
bool links_index(Job *job, Links *links);

/* The links that leave a box, or, with their ends swapped, those that enter it. Takes NULL. */
static inline BoxWalk links_in(const Links *links, bool entering, Box box) {
    if (!links) return (BoxWalk){0};
    return box_walk(entering ? links->backward : links->forward.items, links->forward.count,
                    sizeof(Link), box);
}

/* The cheapest link from one point to another, or NULL. Takes NULL. */
const Link *links_find(const Links *links, Point from, Point to);

typedef struct {
    double slope, factor;
} SlopePoint;

/* Factors by slope: at least one knot, in rising order of slope. */
typedef struct {
    Shared shared;
    VEC(SlopePoint) knots;
} SlopeCurve;

SlopeCurve *curve_new(Job *job);

/* Cells of longitude and latitude. The centres of row y lie at `latitude` - y * dy. */
typedef struct {
    double dx, dy; /* both 0 on a flat map */
    double latitude;
} Degrees;

/* Rules are equal if their bytes are, up to the tables, so there must be no padding before those.
 * A Metric holds the tables of its rules. */
typedef struct {
    int moves;
    int step_cost;   /* MOVES_16 and MOVES_ANY pay the mean, whatever this says */
    double diagonal; /* a diagonal step's factor, or 0 for its true length */
    int64_t cut_corners;
    Point wrap;          /* the period of x and of y, or 0 */
    int64_t size;        /* the mover's longer side */
    double cell_size[3]; /* along x, y and z; all alike for hexes and staggered maps */
    int heights;         /* a flag: some rule reads the cells' elevations */
    int tobler;          /* a flag: slopes are priced by Tobler's hiking function */
    double climb, descend, max_climb, max_descend;
    int64_t oblong[2]; /* the mover's width and height if they differ, or else zeros */
    Degrees degrees;   /* `cell_size` is then that of one row, and only bounds depend on it */

    SlopeCurve *slopes; /* each may be NULL */
    Links *links;
    Links *crossings; /* between neighbours, at most one for each step; a thin wall is two */
} Rules;

#define DEFAULT_RULES                                                                              \
    ((Rules){.size = 1, .cell_size = {1, 1, 1}, .max_climb = INFINITY, .max_descend = INFINITY})

bool rules_equal(const Rules *a, const Rules *b);
void rules_hold(const Rules *rules);
void rules_drop(const Rules *rules);

/* Hexes, and staggered maps. */
static inline bool rules_hex(const Rules *rules) {
    return rules->moves >= MOVES_HEX;
}

/* Whether alternate rows, or columns, lie half a cell further along. */
static inline bool rules_offset_rows(const Rules *rules) {
    return rules->moves > MOVES_HEX && (rules->moves - MOVES_HEX_ODD_R) % 4 < 2;
}

static inline bool rules_offset_columns(const Rules *rules) {
    return rules->moves > MOVES_HEX && !rules_offset_rows(rules);
}

/* Whether a row, or a column, of an offset layout is one that lies half a cell further along. */
static inline bool rules_offset_line(const Rules *rules, int64_t line) {
    return (line & 1) != (rules->moves - MOVES_HEX_ODD_R) % 2;
}

static inline bool rules_leave_floor(const Rules *rules) {
    return rules->moves == MOVES_6 || rules->moves == MOVES_26;
}

static inline Point rules_footprint(const Rules *rules) {
    return rules->oblong[0] ? (Point){rules->oblong[0], rules->oblong[1], 1}
                            : (Point){rules->size, rules->size, 1};
}

static inline void rules_set_footprint(Rules *rules, int64_t width, int64_t height) {
    rules->size = width > height ? width : height;
    rules->oblong[0] = width == height ? 0 : width;
    rules->oblong[1] = width == height ? 0 : height;
}

static inline bool rules_in_degrees(const Rules *rules) {
    return rules->degrees.dx > 0;
}

/* Sets `degrees`, and `cell_size` to that of a row. Bounds are best if it is the narrowest one. */
void rules_set_degrees(Rules *rules, Degrees degrees, double row);

/* The width of a row's cells: under `degrees` in metres, and otherwise from `cell_size`. */
double rules_row_width(const Rules *rules, double row);

/* The length of a line so many cells across and down, among cells of some width. */
static inline double rules_length_at(const Rules *rules, double width, double across, double down) {
    double x = across * width;
    double y = down * rules->cell_size[1];
    return sqrt(x * x + y * y);
}

double gap_round(int64_t from, int64_t to, int64_t period);

/* to - from, the short way round if the axis has a period. */
static inline double gap_along(int64_t from, int64_t to, int64_t period) {
    return period ? gap_round(from, to, period) : coordinate_gap(from, to);
}

/* Moves the point, over a seam if need be. False past the ends of 64 bits. */
bool rules_shift(const Rules *rules, Point *point, int64_t dx, int64_t dy, int64_t dz);

/* Cuts a box, which may reach over seams, into at most four that do not. Returns how many. */
int rules_cut_box(const Rules *rules, Box box, Box parts[4]);

/* The factor that the rules put on a step of this slope; INFINITY closes it. */
double rules_slope_factor(const Rules *rules, double slope);
double rules_least_slope_factor(const Rules *rules);

/* How cells are laid out. The offset tilings name the lines that lie half a cell further along. */
typedef enum {
    TILING_SQUARE,
    TILING_AXIAL,
    TILING_ODD_ROWS,
    TILING_EVEN_ROWS,
    TILING_ODD_COLUMNS,
    TILING_EVEN_COLUMNS
} Tiling;

/* What a metric is like. Code above metric/ asks here, and reads no field of Rules. */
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
    bool cell_priced; /* a move costs its length times the mean cost of its Move.shares */
    bool uniform;     /* every move is priced in that way, except at crossings */
    bool reversible;  /* cell_priced, and each step that is open is open the other way too */
    bool walls_only;  /* only a wall closes a move */
    bool bounded;     /* bounds.c knows how cheap a move can be */
    bool has_lines;   /* lines.c can price a straight line */
} Traits;

Traits traits_of(const Rules *rules);

/* The key under which files store what is derived from some rules. 0 if the job failed. */
uint64_t digest_of_rules(Job *job, const Rules *rules);

#endif
