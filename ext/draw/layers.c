/* The map of an SVG picture, from the ground up. */
#include "draw/canvas.h"

#include <math.h>

enum { HALF_CELL = CELL_UNITS / 2, MOST_FRAMES = 300 };

/* An animation plays the search, holds the finished picture, and starts again. */
#define SECONDS_AN_EXPANSION 0.05
#define LEAST_SECONDS 3.0
#define MOST_SECONDS 15.0
#define HELD_SECONDS 4.0

static Spot layers_centre(const Picture *picture, Spot spot) {
    Spot place = picture_place(picture, spot);
    Spot centre = {(place.x + 1) * HALF_CELL, (place.y + 1) * HALF_CELL};
    if (picture_flat_topped(picture))
        centre.x = spot.x * HEX_PITCH + HEX_RADIUS;
    else if (picture->layout != LAYOUT_SQUARE)
        centre.y = spot.y * HEX_PITCH + HEX_RADIUS;
    return centre;
}

/* From a cell's centre to that of the neighbour that the hop goes to. */
static Spot layers_stride(const Picture *picture, Hop hop) {
    if (picture->layout == LAYOUT_SQUARE || hop.dx == 0 || hop.dy == 0)
        return (Spot){hop.dx * CELL_UNITS, hop.dy * CELL_UNITS};
    if (picture_flat_topped(picture)) return (Spot){hop.dx * HEX_PITCH, hop.dy * HALF_CELL};
    return (Spot){hop.dx * HALF_CELL, hop.dy * HEX_PITCH};
}

Spot canvas_map_size(const Picture *picture) {
    Spot size = {picture->window.x.count * CELL_UNITS, picture->window.y.count * CELL_UNITS};
    int overhang = 2 * HEX_RADIUS - HEX_PITCH;
    if (picture->layout == LAYOUT_SQUARE) return size;
    if (picture_flat_topped(picture))
        return (Spot){picture->window.x.count * HEX_PITCH + overhang, size.y + HALF_CELL};
    size.x += HALF_CELL * (picture->layout == LAYOUT_AXIAL ? picture->window.y.count - 1 : 1);
    return (Spot){size.x, picture->window.y.count * HEX_PITCH + overhang};
}

/* Outlines a hex, or a run of squares with one fill. Returns how many cells that was. */
static int layers_outline(const Canvas *canvas, Spot spot) {
    const Picture *picture = canvas->picture;
    Spot at = layers_centre(picture, spot);
    int run = 1;
    if (picture_flat_topped(picture)) {
        sqlite3_str_appendf(canvas->out, "M%d %dl8-14h16l8 14-8 14h-16z", at.x - HEX_RADIUS, at.y);
    } else if (picture->layout != LAYOUT_SQUARE) {
        sqlite3_str_appendf(canvas->out, "M%d %dl14 8v16l-14 8-14-8v-16z", at.x, at.y - HEX_RADIUS);
    } else {
        const Patch *patch = picture_patch(picture, spot);
        while (spot.x + run < picture->window.x.count && patch[run].fill == patch->fill)
            run++;
        sqlite3_str_appendf(canvas->out, "M%d %dh%dv%dh%dz", at.x - HALF_CELL, at.y - HALF_CELL,
                            run * CELL_UNITS, CELL_UNITS, -run * CELL_UNITS);
    }
    return run;
}

static void layers_ground(const Canvas *canvas) {
    const Picture *picture = canvas->picture;
    sqlite3_str *out = canvas->out;
    bool square = picture->layout == LAYOUT_SQUARE;
    sqlite3_str_appendf(out, "<g class='ground' %s>\n",
                        !square && canvas_is_roomy(canvas) ? "stroke='" INK_DARK
                                                             "' stroke-opacity='.12'"
                                                           : "shape-rendering='crispEdges'");
    for (int fill = 0; fill < FILLS; fill++) {
        if (!picture->uses[fill]) continue;
        sqlite3_str_appendf(out, "<path fill='%s' d='", canvas_fill(fill));
        for (Spot spot = {0, 0}; spot.y < picture->window.y.count; spot.y++) {
            for (spot.x = 0; spot.x < picture->window.x.count;)
                spot.x +=
                    picture_patch(picture, spot)->fill == fill ? layers_outline(canvas, spot) : 1;
        }
        sqlite3_str_appendall(out, "'/>\n");
    }
    sqlite3_str_appendall(out, "</g>\n");
    if (!square || !canvas_is_roomy(canvas)) return;

    Spot size = canvas_map_size(picture);
    sqlite3_str_appendall(out, "<path stroke='" INK_DARK "' stroke-opacity='.1' d='");
    for (int x = 0; x <= size.x; x += CELL_UNITS)
        sqlite3_str_appendf(out, "M%d 0v%d", x, size.y);
    for (int y = 0; y <= size.y; y += CELL_UNITS)
        sqlite3_str_appendf(out, "M0 %dh%d", y, size.x);
    sqlite3_str_appendall(out, "'/>\n");
}

static void layers_avoided(const Canvas *canvas) {
    const Picture *picture = canvas->picture;
    canvas_take_pen(canvas, PEN_CROSS);
    sqlite3_str_appendall(canvas->out, "<path class='avoided' d='");
    for (Spot spot = {0, 0}; spot.y < picture->window.y.count; spot.y++) {
        for (spot.x = 0; spot.x < picture->window.x.count; spot.x++) {
            if (!picture_patch(picture, spot)->avoided) continue;
            Spot at = layers_centre(picture, spot);
            sqlite3_str_appendf(canvas->out, "M%d %dl14 14m0-14l-14 14", at.x - 7, at.y - 7);
        }
    }
    sqlite3_str_appendall(canvas->out, "'/></g>\n");
}

/* A line of no length, which its round ends make a dot. */
static void layers_dot(const Canvas *canvas, Hop hop) {
    if (!spot_shown(hop.to)) return;
    Spot at = layers_centre(canvas->picture, hop.to);
    sqlite3_str_appendf(canvas->out, "M%d %dh0", at.x, at.y);
}

/* A link bows to one side, so that it is not taken for a walk, or for the link back. */
static void layers_arc(const Canvas *canvas, Hop hop) {
    if (!hop_is_link(hop) || !spot_shown(hop.from) || !spot_shown(hop.to)) return;
    Spot from = layers_centre(canvas->picture, hop.from);
    Spot to = layers_centre(canvas->picture, hop.to);
    Spot size = canvas_map_size(canvas->picture);
    int x = (from.x + to.x) / 2 + (to.y - from.y) / 4;
    int y = (from.y + to.y) / 2 - (to.x - from.x) / 4;
    sqlite3_str_appendf(canvas->out, "M%d %dQ%d %d %d %d", from.x, from.y,
                        (int)fmin(fmax(x, 0), size.x), (int)fmin(fmax(y, 0), size.y), to.x, to.y);
}

/* A step over a seam, or over the picture's edge, is a stub at each end that is shown. */
static void layers_line(const Canvas *canvas, Hop hop) {
    if (hop_is_link(hop)) return;
    Spot stride = layers_stride(canvas->picture, hop);
    Spot from = layers_centre(canvas->picture, hop.from);
    Spot to = layers_centre(canvas->picture, hop.to);
    if (spot_shown(hop.from) && spot_shown(hop.to) &&
        spot_equal(to, (Spot){from.x + stride.x, from.y + stride.y})) {
        sqlite3_str_appendf(canvas->out, "M%d %dl%d %d", from.x, from.y, stride.x, stride.y);
        return;
    }
    Spot stub = {stride.x * 3 / 4, stride.y * 3 / 4};
    if (spot_shown(hop.from))
        sqlite3_str_appendf(canvas->out, "M%d %dl%d %d", from.x, from.y, stub.x, stub.y);
    if (spot_shown(hop.to))
        sqlite3_str_appendf(canvas->out, "M%d %dl%d %d", to.x, to.y, -stub.x, -stub.y);
}

static void layers_line_or_arc(const Canvas *canvas, Hop hop) {
    layers_line(canvas, hop);
    layers_arc(canvas, hop);
}

typedef void Stroke(const Canvas *canvas, Hop hop);

static void layers_hops(const Canvas *canvas, const char *name, const Hops *hops, Pen pen,
                        Stroke *stroke) {
    if (hops->count == 0) return;
    canvas_take_pen(canvas, pen);
    sqlite3_str_appendf(canvas->out, "<path class='%s' d='", name);
    for (size_t i = 0; i < hops->count; i++)
        stroke(canvas, hops->items[i]);
    sqlite3_str_appendall(canvas->out, "'/></g>\n");
}

/* The frame that first shows what was so after `time` expansions. A still has one frame. */
static size_t layers_frame(const Picture *picture, size_t time) {
    if (time == FOR_GOOD) return FOR_GOOD;
    if (!picture->animated) return 0;
    size_t stride = picture->expansions / MOST_FRAMES + 1;
    return (time + stride - 1) / stride;
}

/* Shows the enclosing element from one frame until another. A viewer that plays nothing shows
 * the element's own visibility, which is that of the finished picture. */
static void layers_schedule(const Canvas *canvas, size_t since, size_t until) {
    const Picture *picture = canvas->picture;
    if (!picture->animated) return;
    double playing = (double)picture->expansions * SECONDS_AN_EXPANSION;
    playing = fmin(fmax(playing, LEAST_SECONDS), MOST_SECONDS);
    double frames = (double)layers_frame(picture, picture->expansions) + 1;
    double share = playing / (playing + HELD_SECONDS) / frames;
    sqlite3_str_appendf(canvas->out,
                        "<animate attributeName='visibility' dur='%gs' repeatCount='indefinite' "
                        "calcMode='discrete' values='hidden;visible%s' keyTimes='0;%.4f",
                        playing + HELD_SECONDS, until == FOR_GOOD ? "" : ";hidden",
                        (double)since * share);
    if (until != FOR_GOOD) sqlite3_str_appendf(canvas->out, ";%.4f", (double)until * share);
    sqlite3_str_appendall(canvas->out, "'/>");
}

static void layers_end_batch(const Canvas *canvas, size_t since, size_t until) {
    if (since == until) return;
    sqlite3_str_appendall(canvas->out, until == FOR_GOOD ? "'>" : "' visibility='hidden'>");
    layers_schedule(canvas, since, until);
    sqlite3_str_appendall(canvas->out, "</path>\n");
}

/* Findings that come and go in the same frames share one element. */
static void layers_batches(const Canvas *canvas, const char *name, const Findings *findings,
                           bool lasting, Stroke *stroke) {
    size_t batch_since = 0;
    size_t batch_until = 0;
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        size_t since = layers_frame(canvas->picture, finding->since);
        size_t until = layers_frame(canvas->picture, finding->until);
        if (since == until || lasting != (until == FOR_GOOD)) continue;
        if (since != batch_since || until != batch_until) {
            layers_end_batch(canvas, batch_since, batch_until);
            sqlite3_str_appendf(canvas->out, "<path class='%s' d='", name);
            batch_since = since;
            batch_until = until;
        }
        stroke(canvas, finding->hop);
    }
    layers_end_batch(canvas, batch_since, batch_until);
}

static void layers_findings(const Canvas *canvas, const char *name, const Findings *findings,
                            Pen pen, Stroke *stroke) {
    canvas_take_pen(canvas, pen);
    layers_batches(canvas, name, findings, true, stroke);
    layers_batches(canvas, name, findings, false, stroke);
    sqlite3_str_appendall(canvas->out, "</g>\n");
}

/* A closed cell's dot covers its ring, so no ring need be taken away. */
static void layers_search(const Canvas *canvas) {
    const Picture *picture = canvas->picture;
    if (canvas_is_roomy(canvas))
        layers_findings(canvas, "parent", &picture->parents, PEN_PARENT, layers_line_or_arc);
    layers_findings(canvas, "open", &picture->opened, PEN_DOT, layers_dot);
    layers_findings(canvas, "hole", &picture->opened, PEN_HOLE, layers_dot);
    layers_findings(canvas, "closed", &picture->closed, PEN_DOT, layers_dot);
}

/* Outlines the cells that a large mover covers, as far as the picture goes. */
static void layers_footprint(const Canvas *canvas, Spot spot) {
    const Picture *picture = canvas->picture;
    if (picture->mover_size == 1 || !spot_shown(spot)) return;
    int width = (int)fmin(picture->mover_size, picture->window.x.count - spot.x) * CELL_UNITS;
    int height = (int)fmin(picture->mover_size, picture->window.y.count - spot.y) * CELL_UNITS;
    canvas_take_pen(canvas, PEN_OUTLINE);
    sqlite3_str_appendf(canvas->out, "<rect x='%d' y='%d' width='%d' height='%d' rx='6'/></g>\n",
                        spot.x * CELL_UNITS, spot.y * CELL_UNITS, width, height);
}

static void layers_route(const Canvas *canvas) {
    const Picture *picture = canvas->picture;
    const Hops *path = &picture->path;
    sqlite3_str_appendall(canvas->out, "<g class='route'>");
    layers_schedule(canvas, layers_frame(picture, picture->expansions) + 1, FOR_GOOD);
    Spot end = path->items[path->count - 1].to;
    layers_footprint(canvas, end);
    layers_hops(canvas, "casing", path, PEN_CASING, layers_line_or_arc);
    layers_hops(canvas, "path", path, PEN_PATH, layers_line);
    if (picture->links.count > 0) layers_hops(canvas, "leap", path, PEN_PATH_LINK, layers_arc);
    if (canvas_ends_apart(canvas)) canvas_badge(canvas, layers_centre(picture, end), 0);
    sqlite3_str_appendall(canvas->out, "</g>\n");
}

void canvas_draw_map(const Canvas *canvas) {
    const Picture *picture = canvas->picture;
    layers_ground(canvas);
    layers_hops(canvas, "link", &picture->links, PEN_LINK, layers_arc);
    layers_hops(canvas, "link-end", &picture->links, PEN_LINK_END, layers_dot);
    if (picture->avoids) layers_avoided(canvas);
    if (picture->explored) layers_search(canvas);
    layers_footprint(canvas, picture->start);
    if (picture->path.count > 0) layers_route(canvas);
    if (spot_shown(picture->start))
        canvas_badge(canvas, layers_centre(picture, picture->start), 'S');
    if (spot_shown(picture->goal)) canvas_badge(canvas, layers_centre(picture, picture->goal), 'G');
}
