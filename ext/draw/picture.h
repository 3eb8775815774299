/* A picture of a grid: what it should show, what is worked out from that, and the two ways to write
 * it, as text and as SVG. */
#ifndef DRAW_PICTURE_H
#define DRAW_PICTURE_H

#include "plan/plans.h"

enum { SHADES = 5, MAX_FLOORS_DRAWN = 64 };

/* Each kind of thing that a picture can show, in the order of an SVG's legend. */
typedef enum {
    /* What fills a cell. The first SHADES symbols are the shades of cost, from the cheapest. */
    SYMBOL_WALL = SHADES,
    SYMBOL_ABSENT,
    SYMBOL_UNREAD,
    /* Pins. */
    SYMBOL_PLAN_START,
    SYMBOL_PLAN_GOAL,
    SYMBOL_STOP,
    SYMBOL_CUT,
    SYMBOL_DOOR,
    SYMBOL_KEY,
    SYMBOL_UNIT,
    SYMBOL_UNIT_GOAL,
    /* The rest. */
    SYMBOL_START,
    SYMBOL_GOAL,
    SYMBOL_PATH,
    SYMBOL_END,
    SYMBOL_UP,
    SYMBOL_DOWN,
    SYMBOL_LINK,
    SYMBOL_LINK_UP,
    SYMBOL_LINK_DOWN,
    SYMBOL_THIN_WALL,
    SYMBOL_CROSSING,
    SYMBOL_AVOIDED,
    SYMBOL_SURCHARGE,
    SYMBOL_OPEN,
    SYMBOL_CLOSED,
    SYMBOL_PARENT,
    SYMBOLS
} Symbol;

/* Two characters of UTF-8, or none. */
typedef struct {
    char text[8];
} Glyph;

/* For each symbol but the shades: its glyph in text, and its words in a legend. */
typedef struct {
    Glyph glyph;
    const char *label;
} LegendEntry;
extern const LegendEntry legend_entries[SYMBOLS];

/* `count` coordinates from `first`. If `period` is not 0, they may run on over the seam. */
typedef struct {
    int64_t first, period;
    int count;
} Extent;

/* One square of a picture, counted from its corner and its lowest floor. It shows a cell, or in a
 * scaled picture a block of cells. */
typedef struct {
    int x, y, floor;
} Spot;

#define NO_SPOT ((Spot){-1, -1, -1})

/* A position or an offset on the page. */
typedef struct {
    int x, y;
} Vector2;

/* What one spot shows. */
typedef struct {
    double cost;  /* infinite for a wall, and NaN where there is no cell */
    uint8_t fill; /* a Symbol */
    bool unread, avoided, surcharged, on_path, opened, closed;
} Patch;

/* A step, a straight line or a link; or a mark on the spot `to`. Either end may be NO_SPOT. */
typedef struct {
    Spot from, to;
    Vector2 way;           /* on its floor, in half cells, whatever the seams; zeros for a link */
    int rise;              /* -1, 0 or 1: towards lower or higher z */
    uint32_t since, until; /* of a search's mark: the counts of expansions between which it holds */
} Hop;

#define UNTIL_THE_END UINT32_MAX

/* A marker on the map: a stop of a tour, a unit of a fleet, a cell of a cut, a door or a key. */
typedef struct {
    Point point;
    Symbol symbol;
    uint32_t number;     /* a stop's turn, a unit's index, or a name's number */
    const Visit *visits; /* a unit's rows of the timetable, or NULL */
    uint32_t move_count; /* one less than those rows */
} Pin;

/* Fill in the first part, and leave the rest zeros. */
typedef struct {
    Job *job;
    Metric *metric; /* that of the search, with its overlay */
    bool svg, has_floors, explored, animated;
    bool unbounded; /* the map's extent is not known, so only cells near the route may be read */
    bool is_plan;   /* pins stand in for the start and the goal */
    bool pathless;  /* the route's waypoints only say what the picture should include */
    Point ends[2];
    Route route; /* with no waypoints if there is no path */
    Trace trace;
    VEC(Pin) pins;  /* later ones lie on top */
    uint32_t ticks; /* of a fleet's timetable */

    /* Set by picture_crop. The picture shows one rectangle, on each of some floors. */
    Extent x, y;
    int64_t floors[MAX_FLOORS_DRAWN]; /* in rising order */
    int floor_count, floors_across;   /* floors are laid out in a square */
    int block;                        /* a spot stands for a square of so many cells a side */
    int width, height;                /* in spots */
    bool cropped;

    /* Set by picture_compose. */
    Patch *patches;           /* by floor, row and column */
    Spot start, goal, end;    /* `end` is that of a path which falls short; each may be NO_SPOT */
    VEC(Hop) layers[SYMBOLS]; /* the path, links, crossings and marks, by their symbols */
    bool uses[SYMBOLS];       /* which belong in the legend */
    char shade_labels[SHADES][64];
    size_t links_left_out;
    uint32_t expansions; /* in the trace */
} Picture;

bool picture_compose(Picture *picture);
void picture_free(Picture *picture);

/* These take a composed picture, and lines that each end in a newline. The first is the title. */
void picture_write_text(const Picture *picture, const char *caption, sqlite3_str *out);
void picture_write_svg(const Picture *picture, const char *caption, sqlite3_str *out);

/* The first stage of picture_compose, which the functions below depend on. */
bool picture_crop(Picture *picture);

/* The first and the last cell that are shown. Over a seam, the last has the lower coordinate. */
Box picture_box(const Picture *picture);

/* NO_SPOT if the cell is not shown. */
Spot picture_spot(const Picture *picture, Point point);

/* The cost of the cell in the middle of a spot, which may have to be read. It can fail the job. */
double picture_cost(const Picture *picture, Spot spot);

/* Where a spot lies on its floor, in half cells; and the greatest x and y that this can give. */
Vector2 picture_place(const Picture *picture, Spot spot);
Vector2 picture_last_place(const Picture *picture);

/* If no move joins the points, the hop is a link where `may_be_link`, and else a straight line. */
Hop picture_hop(const Picture *picture, Point from, Point to, bool may_be_link);

/* Whether both ends are shown on one floor, with no seam between them. */
bool picture_joins(const Picture *picture, Hop hop);

static inline const char *picture_label(const Picture *picture, Symbol symbol) {
    return symbol < SYMBOL_WALL ? picture->shade_labels[symbol] : legend_entries[symbol].label;
}

/* Counts one pass of a long loop. False once the job has failed. */
static inline bool picture_poll(const Picture *picture) {
    return job_work(picture->job, 1) && job_ok(picture->job);
}

static inline void picture_pin(Picture *picture, Pin pin) {
    picture->uses[pin.symbol] = true;
    (void)VEC_PUSH(picture->job, &picture->pins, pin);
}

static inline int picture_area(const Picture *picture) {
    return picture->width * picture->height * picture->floor_count;
}

static inline Spot picture_spot_of_patch(const Picture *picture, int patch) {
    int row = patch / picture->width;
    return (Spot){patch % picture->width, row % picture->height, row / picture->height};
}

static inline bool picture_offsets_columns(const Picture *picture) {
    return picture->metric->traits.tiling >= TILING_ODD_COLUMNS;
}

static inline bool spot_shown(Spot spot) {
    return spot.floor >= 0;
}

static inline bool spot_equal(Spot a, Spot b) {
    return a.x == b.x && a.y == b.y && a.floor == b.floor;
}

static inline bool hop_is_link(Hop hop) {
    return hop.way.x == 0 && hop.way.y == 0;
}

/* A cost as a reader would write it: `cost_shown(cost).text`. */
typedef struct {
    char text[24];
} CostShown;
CostShown cost_shown(double cost);

#endif
