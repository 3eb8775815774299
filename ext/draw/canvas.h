/* The shapes of an SVG picture, which the map and its legend share.
 *
 * No meaning rests on hue alone: costs differ in lightness, and every mark has its own shape.
 * There is no script and no style sheet, so the picture works in an <img>, and when pasted into a
 * page it changes nothing else there. */
#ifndef DRAW_CANVAS_H
#define DRAW_CANVAS_H

#include "draw/picture.h"

#define INK_DARK "#252d3a"
#define INK_PATH "#bf3000"
#define INK_SEARCH "#0a67b1"
#define INK_LINK "#6a3d9a"

/* A cell is CELL_UNITS across. A hex of that width has whole-numbered corners. */
enum { CELL_UNITS = 28, HEX_PITCH = 24, HEX_RADIUS = 16 };

typedef enum {
    PEN_CASING,
    PEN_PATH,
    PEN_PATH_LINK,
    PEN_LINK,
    PEN_LINK_END,
    PEN_PARENT,
    PEN_DOT,
    PEN_HOLE,
    PEN_CROSS,
    PEN_OUTLINE
} Pen;

typedef struct {
    const Picture *picture;
    sqlite3_str *out;
    double scale; /* pixels to a unit */
} Canvas;

/* Whether cells are large enough for thin lines between them to be told apart. */
static inline bool canvas_is_roomy(const Canvas *canvas) {
    return canvas->scale * CELL_UNITS >= 7;
}

/* Whether the path is seen to end somewhere other than the goal. */
bool canvas_ends_apart(const Canvas *canvas);

const char *canvas_fill(int fill);

/* Opens a <g> whose paths are drawn with the pen. */
void canvas_take_pen(const Canvas *canvas, Pen pen);

/* The sign of the start ('S'), the goal ('G'), or the end of a path that falls short (0). */
void canvas_badge(const Canvas *canvas, Spot centre, char letter);

/* The size of the map, in units. */
Spot canvas_map_size(const Picture *picture);
void canvas_draw_map(const Canvas *canvas);

#endif
