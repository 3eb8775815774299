#include "draw/canvas.h"

#include <math.h>

/* In pixels: between floors, and above each for its heading. */
enum { FLOOR_GAP = 16, FLOOR_HEADING = 20 };

/* The sizes give every shape integer corners. */
const Shape *picture_shape(const Picture *picture) {
    static const Shape square = {{14, 14}, {14, 14}, {-14, -14}, NULL};
    static const Shape offset[2][2] = {{{{14, 12}, {14, 16}, {0, -16}, "l14 8v16l-14 8-14-8v-16z"},
                                        {{12, 14}, {16, 14}, {-16, 0}, "l8-14h16l8 14-8 14h-16z"}},
                                       {{{28, 7}, {28, 14}, {0, -14}, "l28 14-28 14-28-14z"},
                                        {{14, 14}, {28, 14}, {0, -14}, "l28 14-28 14-28-14z"}}};
    if (picture->tiling == TILING_SQUARE) return &square;
    return &offset[picture->diamonds][picture_offsets_columns(picture)];
}

Vector2 canvas_floor_size(const Picture *picture) {
    const Shape *shape = picture_shape(picture);
    Vector2 last = picture_last_place(picture);
    return (Vector2){last.x * shape->half.x + 2 * shape->radius.x,
                     last.y * shape->half.y + 2 * shape->radius.y};
}

/* Rounded up to whole cells, so that these fall on whole pixels on every floor. */
static int canvas_units(const Canvas *canvas, int pixels) {
    return (int)ceil(pixels / (canvas->scale * CELL_UNITS)) * CELL_UNITS;
}

Vector2 canvas_floor_corner(const Canvas *canvas, int floor) {
    if (!canvas->picture->floors) return (Vector2){0, 0};
    int across = viewport_floors_across(&canvas->picture->viewport);
    Vector2 size = canvas_floor_size(canvas->picture);
    return (Vector2){floor % across * (size.x + canvas_units(canvas, FLOOR_GAP)),
                     floor / across * (size.y + canvas_units(canvas, FLOOR_GAP + FLOOR_HEADING)) +
                         canvas_units(canvas, FLOOR_HEADING)};
}

Vector2 canvas_map_size(const Canvas *canvas) {
    const Viewport *viewport = &canvas->picture->viewport;
    Vector2 size = canvas_floor_size(canvas->picture);
    return (Vector2){canvas_floor_corner(canvas, viewport_floors_across(viewport) - 1).x + size.x,
                     canvas_floor_corner(canvas, viewport->floor_count - 1).y + size.y};
}

Vector2 canvas_centre(const Canvas *canvas, Spot spot) {
    const Shape *shape = picture_shape(canvas->picture);
    Vector2 corner = canvas_floor_corner(canvas, spot.floor);
    Vector2 place = picture_place(canvas->picture, spot);
    return (Vector2){corner.x + place.x * shape->half.x + shape->radius.x,
                     corner.y + place.y * shape->half.y + shape->radius.y};
}

const char *canvas_fill(int fill) {
    static const char *const fills[FILLS] = {
        "#faf5e4", "#e9e2b9", "#cfcb92", "#a9ad70", "#7d8a55", INK_DARK, "url(#astar-absent)",
        "#eef0f3"};
    return fills[fill];
}

void canvas_take_pen(const Canvas *canvas, Pen pen) {
    static const struct {
        const char *ink;
        double units, least_pixels;
        bool dashed;
    } pens[] = {
        [PEN_CASING] = {"#fff", 12, 4.5, false},    [PEN_PATH] = {INK_PATH, 7, 2.5, false},
        [PEN_PATH_LINK] = {INK_PATH, 5, 2.5, true}, [PEN_LINK] = {INK_LINK, 2, 1, true},
        [PEN_LINK_END] = {INK_LINK, 8, 3, false},   [PEN_PARENT] = {INK_SEARCH, 2, 0, false},
        [PEN_DOT] = {INK_SEARCH, 13, 2.1, false},   [PEN_HOLE] = {"#fff", 9, 1.7, false},
        [PEN_CROSS] = {INK_DARK, 4, 1, false},      [PEN_OUTLINE] = {INK_PATH, 2, 1, false},
        [PEN_THIN_WALL] = {INK_DARK, 5, 1, false},  [PEN_CROSSING] = {INK_DARK, 2.5, 1, true},
        [PEN_FLIGHT] = {INK_PATH, 1.5, 1.2, true},  [PEN_SURCHARGE] = {INK_DARK, 3, 1, false},
    };
    double width = fmax(pens[pen].units, pens[pen].least_pixels / canvas->scale);
    sqlite3_str_appendf(canvas->out, "<g stroke='%s' stroke-width='%.3g'", pens[pen].ink, width);
    if (pens[pen].dashed)
        sqlite3_str_appendf(canvas->out, " stroke-dasharray='%.3g %.3g'", width, 2 * width);
    sqlite3_str_appendall(canvas->out, ">");
}

void canvas_badge(const Canvas *canvas, Vector2 centre, char letter) {
    sqlite3_str *out = canvas->out;
    bool is_goal = letter == 'G';
    sqlite3_str_appendf(out, "<g transform='translate(%d %d) scale(%.3g)' stroke-width='3'>",
                        centre.x, centre.y, fmax(1, 0.7 / canvas->scale));
    if (is_goal)
        sqlite3_str_appendall(out, "<rect x='-12' y='-12' width='24' height='24' rx='5' "
                                   "fill='" INK_PATH "' stroke='#fff'/>");
    else
        sqlite3_str_appendf(out, "<circle r='%d' fill='#fff' stroke='" INK_PATH "'/>",
                            letter ? 12 : 7);
    if (letter)
        sqlite3_str_appendf(out,
                            "<text y='5.5' font-size='15' font-weight='bold' "
                            "text-anchor='middle' fill='%s'>%c</text>",
                            is_goal ? "#fff" : INK_DARK, letter);
    sqlite3_str_appendall(out, "</g>\n");
}

void canvas_stair(const Canvas *canvas, Vector2 centre, int rise, bool taken) {
    double size = fmax(1, (taken ? 0.55 : 0.4) / canvas->scale);
    sqlite3_str_appendf(canvas->out,
                        "<path class='%s' transform='translate(%d %d) scale(%.3g %.3g)' "
                        "d='M0-12l12 20h-24z' fill='%s' stroke='%s' stroke-width='2.5' "
                        "stroke-linejoin='round'/>\n",
                        taken ? "climb" : "stair", centre.x, centre.y, size, size * rise,
                        taken ? INK_PATH : "#fff", taken ? "#fff" : INK_LINK);
}

void canvas_hops(const Canvas *canvas, const char *name, const Hops *hops, Pen pen,
                 Stroke *stroke) {
    if (hops->count == 0) return;
    canvas_take_pen(canvas, pen);
    sqlite3_str_appendf(canvas->out, "<path class='%s' d='", name);
    for (size_t i = 0; i < hops->count && canvas_poll(canvas); i++)
        stroke(canvas, hops->items[i]);
    sqlite3_str_appendall(canvas->out, "'/></g>\n");
}
