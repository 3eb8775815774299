/* The path data of one hop. */
#include "draw/canvas.h"

#include <math.h>
#include <stdlib.h>

static void stroke_segment(const Canvas *canvas, Vector2 from, Vector2 by) {
    sqlite3_str_appendf(canvas->out, "M%d %dl%d %d", from.x, from.y, by.x, by.y);
}

static Vector2 stroke_way(const Canvas *canvas, Hop hop) {
    Vector2 half = picture_shape(canvas->picture)->half;
    return (Vector2){hop.way.x * half.x, hop.way.y * half.y};
}

/* A line of no length, which its round ends make a dot. */
void stroke_dot(const Canvas *canvas, Hop hop) {
    if (!spot_shown(hop.to)) return;
    Vector2 at = canvas_centre(canvas, hop.to);
    sqlite3_str_appendf(canvas->out, "M%d %dh0", at.x, at.y);
}

/* A step over a seam, or over the picture's edge, is a stub at each end that is shown. */
void stroke_line(const Canvas *canvas, Hop hop) {
    if (hop_is_link(hop) || hop.rise) return;
    Vector2 way = stroke_way(canvas, hop);
    if (picture_joins(canvas->picture, hop)) {
        stroke_segment(canvas, canvas_centre(canvas, hop.from), way);
        return;
    }
    int halves = (int)fmax(fmax(abs(hop.way.x), abs(hop.way.y)), 2);
    Vector2 stub = {way.x * 3 / (2 * halves), way.y * 3 / (2 * halves)};
    if (spot_shown(hop.from)) stroke_segment(canvas, canvas_centre(canvas, hop.from), stub);
    if (spot_shown(hop.to))
        stroke_segment(canvas, canvas_centre(canvas, hop.to), (Vector2){-stub.x, -stub.y});
}

/* It bows to one side, so that it is not taken for a walk, or for the link back. */
static void stroke_bow(const Canvas *canvas, Hop hop) {
    if (!spot_shown(hop.from) || !spot_shown(hop.to)) return;
    Vector2 from = canvas_centre(canvas, hop.from);
    Vector2 to = canvas_centre(canvas, hop.to);
    Vector2 size = canvas_map_size(canvas);
    int x = (from.x + to.x) / 2 + (to.y - from.y) / 4;
    int y = (from.y + to.y) / 2 - (to.x - from.x) / 4;
    sqlite3_str_appendf(canvas->out, "M%d %dQ%d %d %d %d", from.x, from.y,
                        (int)fmin(fmax(x, 0), size.x), (int)fmin(fmax(y, 0), size.y), to.x, to.y);
}

void stroke_arc(const Canvas *canvas, Hop hop) {
    if (hop_is_link(hop) && !hop.rise) stroke_bow(canvas, hop);
}

void stroke_flight(const Canvas *canvas, Hop hop) {
    if (hop.rise) stroke_bow(canvas, hop);
}

void stroke_hop(const Canvas *canvas, Hop hop) {
    stroke_line(canvas, hop);
    stroke_arc(canvas, hop);
}

/* A diagonal step between squares crosses no side, and gets a short bar through the corner. */
void stroke_side(const Canvas *canvas, Hop hop) {
    const Picture *picture = canvas->picture;
    Vector2 way = stroke_way(canvas, hop);
    double part = picture->tiling != TILING_SQUARE ? 2.0 / 7 : way.x && way.y ? 0.2 : 0.5;
    Vector2 half = {(int)lround(way.y * part), (int)lround(-way.x * part)};
    if (picture->diamonds) half = (Vector2){way.x / 2, -way.y / 2};
    Vector2 at = canvas_centre(canvas, hop.from);
    stroke_segment(canvas, (Vector2){at.x + way.x / 2 - half.x, at.y + way.y / 2 - half.y},
                   (Vector2){2 * half.x, 2 * half.y});
}
