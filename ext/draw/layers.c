/* The map of an SVG picture, layer by layer from the bottom. */
#include "draw/canvas.h"

/* A cross on each cell in "avoid", or an exclamation mark on each in "extra_cost". */
static void layers_marked(const Canvas *canvas, bool avoided) {
    const Picture *picture = canvas->picture;
    canvas_take_pen(canvas, avoided ? PEN_CROSS : PEN_SURCHARGE);
    sqlite3_str_appendf(canvas->out, "<path class='%s' d='", avoided ? "avoided" : "extra");
    VIEWPORT_EACH(spot, &picture->viewport) {
        const Patch *patch = picture_patch(picture, spot);
        if (!(avoided ? patch->avoided : patch->surcharged) || !canvas_poll(canvas)) continue;
        Vector2 at = canvas_centre(canvas, spot);
        if (avoided)
            sqlite3_str_appendf(canvas->out, "M%d %dl14 14m0-14l-14 14", at.x - 7, at.y - 7);
        else
            sqlite3_str_appendf(canvas->out, "M%d %dv9m0 7h0", at.x, at.y - 8);
    }
    sqlite3_str_appendall(canvas->out, "'/></g>\n");
}

static void layers_link_end(const Canvas *canvas, Hop hop) {
    if (!hop.rise) stroke_dot(canvas, hop);
}

static void layers_stairs(const Canvas *canvas, const Hops *hops, bool taken) {
    for (size_t i = 0; i < hops->count && canvas_poll(canvas); i++) {
        Hop hop = hops->items[i];
        if (hop.rise && spot_shown(hop.from))
            canvas_stair(canvas, canvas_centre(canvas, hop.from), hop.rise, taken);
    }
}

/* Outlines the cells that a large mover covers, as far as the picture goes. */
static void layers_footprint(const Canvas *canvas, Spot spot) {
    const Viewport *viewport = &canvas->picture->viewport;
    Vector2 mover = canvas->picture->mover;
    Vector2 size = {max_int(mover.x / viewport->block, 1), max_int(mover.y / viewport->block, 1)};
    if (size.x * size.y == 1 || !spot_shown(spot)) return;
    int width = min_int(size.x, viewport_width(viewport) - spot.x) * CELL_UNITS;
    int height = min_int(size.y, viewport_height(viewport) - spot.y) * CELL_UNITS;
    Vector2 at = canvas_centre(canvas, spot);
    canvas_take_pen(canvas, PEN_OUTLINE);
    sqlite3_str_appendf(canvas->out, "<rect x='%d' y='%d' width='%d' height='%d' rx='6'/></g>\n",
                        at.x - CELL_UNITS / 2, at.y - CELL_UNITS / 2, width, height);
}

static void layers_badge(const Canvas *canvas, Spot spot, char letter) {
    if (spot_shown(spot)) canvas_badge(canvas, canvas_centre(canvas, spot), letter);
}

static void layers_route(const Canvas *canvas) {
    const Picture *picture = canvas->picture;
    const Hops *path = &picture->path;
    sqlite3_str_appendall(canvas->out, "<g class='route'>");
    canvas_after_search(canvas);
    layers_footprint(canvas, path->items[path->count - 1].to);
    if (picture->floors) canvas_hops(canvas, "flight", path, PEN_FLIGHT, stroke_flight);
    canvas_hops(canvas, "casing", path, PEN_CASING, stroke_hop);
    canvas_hops(canvas, "path", path, PEN_PATH, stroke_line);
    if (picture->links.count > 0) canvas_hops(canvas, "leap", path, PEN_PATH_LINK, stroke_arc);
    layers_stairs(canvas, path, true);
    layers_badge(canvas, picture->end, 0);
    sqlite3_str_appendall(canvas->out, "</g>\n");
}

void canvas_draw_map(const Canvas *canvas) {
    const Picture *picture = canvas->picture;
    canvas_draw_cells(canvas);
    canvas_hops(canvas, "crossing", &picture->crossings, PEN_CROSSING, stroke_side);
    canvas_hops(canvas, "thin-wall", &picture->thin_walls, PEN_THIN_WALL, stroke_side);
    canvas_hops(canvas, "link", &picture->links, PEN_LINK, stroke_arc);
    canvas_hops(canvas, "link-end", &picture->links, PEN_LINK_END, layers_link_end);
    layers_stairs(canvas, &picture->links, false);
    if (picture->surcharges) layers_marked(canvas, false);
    if (picture->avoids) layers_marked(canvas, true);
    if (picture->explored) canvas_draw_search(canvas);
    layers_footprint(canvas, picture->start);
    if (picture->path.count > 0) layers_route(canvas);
    canvas_draw_pins(canvas);
    layers_badge(canvas, picture->start, 'S');
    layers_badge(canvas, picture->goal, 'G');
}
