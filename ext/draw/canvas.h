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
#define INK_LOCK "#7a4a00"

/* A square or a hex is CELL_UNITS across. */
enum { CELL_UNITS = 28 };

/* The shape of a tiling's cells, in SVG units. */
typedef struct {
    Vector2 half;        /* the size of one unit of picture_place */
    Vector2 radius;      /* from the centre to the edges of the box round a cell */
    Vector2 corner;      /* from the centre */
    const char *outline; /* from that corner; NULL for squares, which are drawn in runs */
} Shape;

const Shape *picture_shape(const Picture *picture);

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
    PEN_OUTLINE,
    PEN_THIN_WALL,
    PEN_CROSSING,
    PEN_FLIGHT,
    PEN_SURCHARGE
} Pen;

typedef struct {
    Job *job;
    const Picture *picture;
    sqlite3_str *out;
    double scale; /* pixels to a unit */
} Canvas;

/* Counts one shape of a long loop. False once the job has failed. */
static inline bool canvas_poll(const Canvas *canvas) {
    return job_work(canvas->job, 1) && job_ok(canvas->job);
}

/* Whether cells are large enough for thin lines between them to be told apart. */
static inline bool canvas_has_large_cells(const Canvas *canvas) {
    return canvas->scale * CELL_UNITS >= 7 && canvas->picture->viewport.block == 1;
}

const char *canvas_fill(int fill);

/* Opens a <g> whose paths are drawn with the pen. */
void canvas_take_pen(const Canvas *canvas, Pen pen);

/* The sign of the start ('S'), the goal ('G'), or the end of a path that falls short (0). */
void canvas_badge(const Canvas *canvas, Vector2 centre, char letter);

void canvas_pin(const Canvas *canvas, Vector2 centre, const Pin *pin);

/* A triangle that points up or down, for a change of floor: the path's, or else a link's. */
void canvas_stair(const Canvas *canvas, Vector2 centre, int rise, bool taken);

/* These are in units. Floors lie side by side, each under its heading. */
Vector2 canvas_floor_size(const Picture *picture);
Vector2 canvas_floor_corner(const Canvas *canvas, int floor);
Vector2 canvas_map_size(const Canvas *canvas);
Vector2 canvas_centre(const Canvas *canvas, Spot spot);

/* A layer is a pen and a Stroke, which writes the path data for one hop, or nothing. */
typedef void Stroke(const Canvas *canvas, Hop hop);

Stroke stroke_dot;    /* at its end */
Stroke stroke_line;   /* of a step or a straight line */
Stroke stroke_arc;    /* of a link within a floor */
Stroke stroke_hop;    /* whichever of those two it is */
Stroke stroke_flight; /* from one floor to another */
Stroke stroke_side;   /* the side of a cell that a step crosses */

/* Draws the hops as one element of this class. */
void canvas_hops(const Canvas *canvas, const char *name, const Hops *hops, Pen pen, Stroke *stroke);

/* In an animation, hides the enclosing element until the search is over. */
void canvas_after_search(const Canvas *canvas);

void canvas_draw_cells(const Canvas *canvas);
void canvas_draw_search(const Canvas *canvas);
void canvas_draw_pins(const Canvas *canvas);
/* All the layers. */
void canvas_draw_map(const Canvas *canvas);

#endif
