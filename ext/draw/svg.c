/* An SVG picture of a grid: its layout on the page, and its legend. */
#include "draw/canvas.h"
#include "draw/page.h"

#include <math.h>
#include <string.h>

/* In pixels. */
enum { PAGE_LEAST_WIDTH = 440, PAGE_MAP_SIDE = 840, KEY_SIGN = 26, KEY_GAP = 16, KEY_LINE = 26 };
#define KEY_SCALE 0.7

/* The keys of the legend. Those below KEY_PINS are the fills. */
enum {
    KEY_PINS = FILLS,
    KEY_START = KEY_PINS + PIN_KINDS,
    KEY_GOAL,
    KEY_PATH,
    KEY_END,
    KEY_UP,
    KEY_DOWN,
    KEY_LINK,
    KEY_LINK_UP,
    KEY_LINK_DOWN,
    KEY_THIN_WALL,
    KEY_CROSSING,
    KEY_AVOIDED,
    KEY_SURCHARGE,
    KEY_OPEN,
    KEY_CLOSED,
    KEY_PARENT,
    KEY_KINDS
};

/* NULL if the picture has no such thing. */
static const char *legend_label(const Canvas *map, int key) {
    const Picture *picture = map->picture;
    switch (key) {
    case KEY_START:
        return picture->is_plan ? NULL : "start";
    case KEY_GOAL:
        return picture->is_plan ? NULL : "goal";
    case KEY_PATH:
        return picture->path.count > 0 ? "path" : NULL;
    case KEY_END:
        return spot_shown(picture->end) ? "end of the path" : NULL;
    case KEY_LINK:
        return hops_rise(&picture->links, 0) ? "link" : NULL;
    case KEY_UP:
        return hops_rise(&picture->path, 1) ? "path goes up" : NULL;
    case KEY_DOWN:
        return hops_rise(&picture->path, -1) ? "path goes down" : NULL;
    case KEY_LINK_UP:
        return hops_rise(&picture->links, 1) ? "link up" : NULL;
    case KEY_LINK_DOWN:
        return hops_rise(&picture->links, -1) ? "link down" : NULL;
    case KEY_THIN_WALL:
        return picture->thin_walls.count > 0 ? "thin wall" : NULL;
    case KEY_CROSSING:
        return picture->crossings.count > 0 ? "crossing" : NULL;
    case KEY_SURCHARGE:
        return picture->surcharges ? "extra cost" : NULL;
    case KEY_AVOIDED:
        return picture->avoids ? "avoided" : NULL;
    case KEY_OPEN:
        return picture->explored ? "open" : NULL;
    case KEY_CLOSED:
        return picture->explored ? "closed" : NULL;
    case KEY_PARENT:
        return picture->explored && canvas_has_large_cells(map) ? "to parent" : NULL;
    default:
        if (key >= KEY_PINS)
            return picture->pinned[key - KEY_PINS] ? pin_label((PinKind)(key - KEY_PINS)) : NULL;
        return picture->uses[key] ? picture->labels[key] : NULL;
    }
}

static void legend_sign(const Canvas *canvas, int key) {
    static const struct {
        int key;
        Pen pen;
        const char *shape;
    } strokes[] = {
        {KEY_PATH, PEN_PATH, "M-11 0h22"},
        {KEY_LINK, PEN_LINK, "M-13 4q12-14 24 0"},
        {KEY_LINK, PEN_LINK_END, "M11 4h0"},
        {KEY_AVOIDED, PEN_CROSS, "M-7-7l14 14m0-14l-14 14"},
        {KEY_OPEN, PEN_DOT, "M0 0h0"},
        {KEY_OPEN, PEN_HOLE, "M0 0h0"},
        {KEY_CLOSED, PEN_DOT, "M0 0h0"},
        {KEY_PARENT, PEN_PARENT, "M-12 0h24"},
        {KEY_THIN_WALL, PEN_THIN_WALL, "M0-12v24"},
        {KEY_CROSSING, PEN_CROSSING, "M0-12v24"},
        {KEY_SURCHARGE, PEN_SURCHARGE, "M0-8v9m0 7h0"},
    };
    if (key < FILLS)
        sqlite3_str_appendf(canvas->out,
                            "<rect x='-12' y='-12' width='24' height='24' rx='3' fill='%s' "
                            "stroke='#9aa1ab'/>",
                            canvas_fill(key));
    if (key >= KEY_PINS && key < KEY_START) {
        Pin pin = pin_new(NO_SPOT, (PinKind)(key - KEY_PINS), 1);
        canvas_pin(canvas, (Vector2){0, 0}, &pin);
    }
    if (key == KEY_START) canvas_badge(canvas, (Vector2){0, 0}, 'S');
    if (key == KEY_GOAL) canvas_badge(canvas, (Vector2){0, 0}, 'G');
    if (key == KEY_END) canvas_badge(canvas, (Vector2){0, 0}, 0);
    if (key == KEY_UP || key == KEY_LINK_UP)
        canvas_stair(canvas, (Vector2){0, 0}, 1, key == KEY_UP);
    if (key == KEY_DOWN || key == KEY_LINK_DOWN)
        canvas_stair(canvas, (Vector2){0, 0}, -1, key == KEY_DOWN);
    for (size_t i = 0; i < COUNT_OF(strokes); i++) {
        if (strokes[i].key != key) continue;
        canvas_take_pen(canvas, strokes[i].pen);
        sqlite3_str_appendf(canvas->out, "<path d='%s'/></g>", strokes[i].shape);
    }
}

/* Finds where each key goes, in lines of this width. Returns their height. */
static int legend_arrange(const Canvas *map, int width, Vector2 places[KEY_KINDS]) {
    Vector2 at = {0, 0};
    for (int key = 0; key < KEY_KINDS; key++) {
        const char *label = legend_label(map, key);
        if (!label) continue;
        int length = KEY_SIGN + PAGE_LETTER * (int)strlen(label);
        if (at.x + length > width) at = (Vector2){0, at.y + KEY_LINE};
        places[key] = at;
        at.x += length + KEY_GAP;
    }
    return at.y + KEY_LINE;
}

static void legend_write(const Canvas *map, const Vector2 places[KEY_KINDS], int top) {
    Canvas canvas = {map->job, map->picture, map->out, KEY_SCALE};
    for (int key = 0; key < KEY_KINDS; key++) {
        const char *label = legend_label(map, key);
        if (!label) continue;
        Vector2 at = {PAGE_MARGIN + places[key].x, top + places[key].y + KEY_LINE / 2};
        sqlite3_str_appendf(canvas.out, "<g transform='translate(%d %d) scale(%g)'>", at.x + 9,
                            at.y, KEY_SCALE);
        legend_sign(&canvas, key);
        sqlite3_str_appendf(canvas.out, "</g><text x='%d' y='%d' fill='" INK_DARK "'>%s</text>\n",
                            at.x + KEY_SIGN - 2, at.y + 4, label);
    }
}

void picture_write_svg(Job *job, const Picture *picture, sqlite3_str *out) {
    /* A cell is a whole number of pixels, or the squares would come out uneven. */
    Vector2 one = canvas_floor_size(picture);
    double side = fmax(one.x, one.y) * viewport_floors_across(&picture->viewport);
    double cell = floor(PAGE_MAP_SIDE * CELL_UNITS / side);
    Canvas map = {job, picture, out, fmin(fmax(cell, 2), 36) / CELL_UNITS};
    Vector2 units = canvas_map_size(&map);

    Vector2 caption = page_caption_size(picture->caption);
    int width = (int)fmax(fmax(round(units.x * map.scale), caption.x), PAGE_LEAST_WIDTH);
    int map_top = PAGE_MARGIN + caption.y + 6;
    int legend_top = map_top + (int)round(units.y * map.scale) + 14;
    Vector2 places[KEY_KINDS] = {{0, 0}};
    int height = legend_top + legend_arrange(&map, width, places) + PAGE_MARGIN / 2;
    width += 2 * PAGE_MARGIN;

    page_begin(out, (Vector2){width, height}, picture->caption);
    if (picture->uses[FILL_ABSENT])
        sqlite3_str_appendall(out, "<pattern id='astar-absent' width='7' height='7' "
                                   "patternUnits='userSpaceOnUse' patternTransform='rotate(45)'>"
                                   "<rect width='2' height='7' fill='#aab1bb'/></pattern>\n");
    sqlite3_str_appendf(out, "<g class='map' transform='translate(%d %d) scale(%.6g)'>\n",
                        PAGE_MARGIN, map_top, map.scale);
    canvas_draw_map(&map);
    sqlite3_str_appendall(out, "</g>\n");
    legend_write(&map, places, legend_top);
    sqlite3_str_appendall(out, "</svg>\n");
}
