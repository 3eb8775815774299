/* All that a drawing shows, as plain data, and the two ways to write it. */
#ifndef DRAW_PICTURE_H
#define DRAW_PICTURE_H

#include "base/memory.h"
#include "draw/window.h"

/* These bound the size of the output. */
enum { MOST_TEXT_SIDE = 100, MOST_SVG_SIDE = 512, MOST_LINKS_DRAWN = 500, MOST_FILMED = 60000 };

typedef enum {
    LAYOUT_SQUARE,
    LAYOUT_AXIAL,
    LAYOUT_ODD_R,
    LAYOUT_EVEN_R,
    LAYOUT_ODD_Q,
    LAYOUT_EVEN_Q
} Layout;

/* What a cell is painted with: one of the shades, from the cheapest, or one of these. */
enum { SHADES = 5, FILL_WALL = SHADES, FILL_ABSENT, FILLS };

typedef struct {
    double cost; /* infinite for a wall, and NaN where there is no cell */
    uint8_t fill;
    bool avoided, opened, closed;
} Patch;

/* A step. Either end may be OUTSIDE. */
typedef struct {
    Spot from, to;
    /* The way it goes on the page, each -1, 0 or 1. Both are 0 for a link. */
    int8_t dx, dy;
} Hop;

/* Something that a search made true of hop.to, for a time that is counted in expansions. */
typedef struct {
    Hop hop;
    size_t since, until;
} Finding;

#define FOR_GOOD SIZE_MAX

typedef VEC(Hop) Hops;
typedef VEC(Finding) Findings;

typedef struct {
    Layout layout;
    Window window;
    Patch *patches; /* row by row */
    Spot start, goal;
    Hops path, links;
    int mover_size;

    bool explored, animated;
    size_t expansions;
    Findings opened, closed, parents; /* each in order of `since` */

    char *caption; /* lines, each ended by a newline; the first is the title */

    /* Set by picture_shade. */
    bool uses[FILLS], avoids;
    char labels[FILLS][64];
} Picture;

void picture_free(Picture *picture);

static inline size_t picture_area(const Picture *picture) {
    return (size_t)picture->window.x.count * (size_t)picture->window.y.count;
}

static inline Patch *picture_patch(const Picture *picture, Spot spot) {
    return &picture->patches[spot.y * picture->window.x.count + spot.x];
}

static inline bool picture_flat_topped(const Picture *picture) {
    return picture->layout >= LAYOUT_ODD_Q;
}

static inline bool hop_is_link(Hop hop) {
    return hop.dx == 0 && hop.dy == 0;
}

/* Where a cell lies on the page, in half cells. */
Spot picture_place(const Picture *picture, Spot spot);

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
void picture_write_svg(const Picture *picture, sqlite3_str *out);

#endif
