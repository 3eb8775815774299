/* The cells of an SVG picture, and the headings of its floors. */
#include "draw/canvas.h"

/* Outlines a cell, or the run of squares with one fill that begins there. */
static void cells_outline(const Canvas *canvas, Spot spot) {
    const Picture *picture = canvas->picture;
    const Shape *shape = picture_shape(picture);
    const Patch *patch = picture_patch(picture, spot);
    if (!shape->outline && spot.x > 0 && patch[-1].fill == patch->fill) return;
    Vector2 at = canvas_centre(canvas, spot);
    sqlite3_str_appendf(canvas->out, "M%d %d", at.x + shape->corner.x, at.y + shape->corner.y);
    if (shape->outline) {
        sqlite3_str_appendall(canvas->out, shape->outline);
        return;
    }
    int run = 1;
    while (spot.x + run < viewport_width(&picture->viewport) && patch[run].fill == patch->fill)
        run++;
    sqlite3_str_appendf(canvas->out, "h%dv%dh%dz", run * CELL_UNITS, CELL_UNITS, -run * CELL_UNITS);
}

static void cells_lines(const Canvas *canvas, Vector2 corner) {
    Vector2 size = canvas_floor_size(canvas->picture);
    sqlite3_str_appendall(canvas->out, "<path stroke='" INK_DARK "' stroke-opacity='.1' d='");
    for (int x = 0; x <= size.x; x += CELL_UNITS)
        sqlite3_str_appendf(canvas->out, "M%d %dv%d", corner.x + x, corner.y, size.y);
    for (int y = 0; y <= size.y; y += CELL_UNITS)
        sqlite3_str_appendf(canvas->out, "M%d %dh%d", corner.x, corner.y + y, size.x);
    sqlite3_str_appendall(canvas->out, "'/>\n");
}

static void cells_heading(const Canvas *canvas, Vector2 corner, int64_t z) {
    sqlite3_str_appendf(canvas->out,
                        "<text class='floor' transform='translate(%d %d) scale(%.3g)' y='-6' "
                        "font-weight='bold' fill='" INK_DARK "'>z=%lld</text>\n",
                        corner.x, corner.y, 1 / canvas->scale, (long long)z);
}

void canvas_draw_cells(const Canvas *canvas) {
    const Picture *picture = canvas->picture;
    sqlite3_str *out = canvas->out;
    bool square = picture->tiling == TILING_SQUARE;
    sqlite3_str_appendf(out, "<g class='ground' %s>\n",
                        !square && canvas_has_large_cells(canvas) ? "stroke='" INK_DARK
                                                                    "' stroke-opacity='.12'"
                                                                  : "shape-rendering='crispEdges'");
    for (int fill = 0; fill < FILLS; fill++) {
        if (!picture->uses[fill]) continue;
        sqlite3_str_appendf(out, "<path fill='%s' d='", canvas_fill(fill));
        VIEWPORT_EACH(spot, &picture->viewport) {
            if (picture_patch(picture, spot)->fill == fill && canvas_poll(canvas))
                cells_outline(canvas, spot);
        }
        sqlite3_str_appendall(out, "'/>\n");
    }
    sqlite3_str_appendall(out, "</g>\n");
    for (int floor = 0; floor < picture->viewport.floor_count; floor++) {
        Vector2 corner = canvas_floor_corner(canvas, floor);
        if (square && canvas_has_large_cells(canvas)) cells_lines(canvas, corner);
        if (picture->floors) cells_heading(canvas, corner, picture->viewport.floors[floor]);
    }
}
