/* All that a drawing shows, as plain data, and the two ways to write it. */
#ifndef DRAW_PICTURE_H
#define DRAW_PICTURE_H

#include "draw/viewport.h"
#include "metric/traits.h"

/* Limits on the size of the output. Sides are counted in spots. */
enum {
    MAX_TEXT_SIDE = 100,
    MAX_SVG_SIDE = 512,
    MAX_BLOCK = 128,
    MAX_LINKS_DRAWN = 500,
    MAX_ANIMATED_MARKS = 60000
};

/* A position or an offset in a picture. */
typedef struct {
    int x, y;
} Vector2;

/* Fills 0 to SHADES - 1 are the shades of cost, from the cheapest. The others have names. */
enum { SHADES = 5, FILL_WALL = SHADES, FILL_ABSENT, FILL_UNREAD, FILLS };

/* What one spot shows. */
typedef struct {
    double cost; /* infinite for a wall, and NaN where there is no cell */
    uint8_t fill;
    bool unread, avoided, surcharged, on_path, opened, closed;
} Patch;

/* A step, a straight line or a link. Either end may be NO_SPOT. */
typedef struct {
    Spot from, to;
    Vector2 way; /* on its floor, in half cells, whatever the seams; zeros for a link */
    int rise;    /* -1, 0 or 1: towards lower or higher z */
} Hop;

/* A mark of the search: hop.to is open, is closed, or has the parent hop.from. It holds from one
 * count of expansions until another. */
typedef struct {
    Hop hop;
    size_t since, until;
} SearchMark;

#define UNTIL_THE_END SIZE_MAX

typedef enum {
    PIN_START,
    PIN_GOAL,
    PIN_STOP,
    PIN_CUT,
    PIN_DOOR,
    PIN_KEY,
    PIN_UNIT,
    PIN_UNIT_GOAL,
    PIN_KINDS
} PinKind;

/* A marker on the map: a stop of a tour, a unit of a fleet, a cell of a cut, a door or a key. */
typedef struct {
    Spot spot; /* may be NO_SPOT */
    PinKind kind;
    uint32_t number;                 /* a stop's turn, a unit's index, or a name's number */
    uint32_t first_move, move_count; /* of a unit: one for each tick, in the picture's `moves` */
    bool leaves;                     /* of a unit: it vanishes after its last move */
    char glyph[3];                   /* for text */
} Pin;

typedef VEC(Hop) Hops;
typedef VEC(SearchMark) SearchMarks;

typedef struct {
    Tiling tiling;
    bool diamonds; /* a staggered map's, in place of hexes */
    bool floors;   /* they have headings */
    Viewport viewport;
    Patch *patches;        /* in the order of VIEWPORT_EACH */
    Spot start, goal, end; /* `end` is that of a path which falls short; each may be NO_SPOT */
    Hops path, links;
    Hops thin_walls, crossings; /* steps that are closed both ways, and those priced otherwise */
    Vector2 mover;              /* its width and height, in cells */

    bool is_plan;  /* pins stand in for the start and the goal */
    VEC(Pin) pins; /* later ones lie on top */
    bool pinned[PIN_KINDS];
    Hops moves;
    uint32_t ticks;

    bool explored, animated;
    size_t expansions;
    SearchMarks opened, closed, parents; /* each in order of `since` */

    char *caption; /* lines, each ended by a newline; the first is the title */

    /* Set by picture_shade. */
    bool uses[FILLS], avoids, surcharges;
    char labels[FILLS][64];
} Picture;

void picture_free(Picture *picture);

static inline size_t picture_area(const Picture *picture) {
    const Viewport *viewport = &picture->viewport;
    return (size_t)viewport_width(viewport) * (size_t)viewport_height(viewport) *
           (size_t)viewport->floor_count;
}

static inline Patch *picture_patch(const Picture *picture, Spot spot) {
    const Viewport *viewport = &picture->viewport;
    int row = spot.floor * viewport_height(viewport) + spot.y;
    return &picture->patches[row * viewport_width(viewport) + spot.x];
}

static inline bool picture_offsets_columns(const Picture *picture) {
    return picture->tiling >= TILING_ODD_COLUMNS;
}

static inline bool hop_is_link(Hop hop) {
    return hop.way.x == 0 && hop.way.y == 0;
}

/* Where a spot lies on its floor, in half cells. */
Vector2 picture_place(const Picture *picture, Spot spot);

/* The greatest x and y that picture_place can give. */
Vector2 picture_last_place(const Picture *picture);

/* Whether both ends are shown on one floor, with no seam between them. */
bool picture_joins(const Picture *picture, Hop hop);

/* Whether some of the hops change floor that way. */
bool hops_rise(const Hops *hops, int rise);

Pin pin_new(Spot spot, PinKind kind, uint32_t number);

/* The text for a legend. */
const char *pin_label(PinKind kind);

/* Sorts the costs into shades, and labels them. */
bool picture_shade(Job *job, Picture *picture);

/* A cost as a reader would write it: `cost_shown(cost).text`. */
typedef struct {
    char text[24];
} CostShown;
CostShown cost_shown(double cost);

/* Appends a user's text, cut short if it is long. What a terminal would obey, and what XML cannot
 * hold, becomes U+FFFD. */
void caption_quote(sqlite3_str *caption, const char *text);

/* These take a shaded picture. */
void picture_write_text(Job *job, const Picture *picture, sqlite3_str *out);
void picture_write_svg(Job *job, const Picture *picture, sqlite3_str *out);

#endif
