/* The SVG picture of a grid: its cells, the layers over them, their animations, and the legend.
 * Lengths are in SVG units, of which a square or a hex is CELL_UNITS across. */
#include "draw/svg.h"

enum { CELL_UNITS = 28 };

/* In pixels: between floors, above each for its heading, and of the legend's entries. */
enum { FLOOR_GAP = 16, FLOOR_HEADING = 20, LEGEND_SIGN = 26, LEGEND_GAP = 16, LEGEND_LINE = 26 };
#define LEGEND_SCALE 0.7

/* The animation of a search plays, holds the finished picture, and starts again. */
enum { MAX_FRAMES = 300, MIN_SECONDS = 3, MAX_SECONDS = 15, HELD_SECONDS = 4 };
#define SECONDS_AN_EXPANSION 0.05

/* A fleet rests before its units leave, and for twice as long after they arrive. */
enum { RESTING_SECONDS = 1, MAX_FLEET_SECONDS = 60 };
#define SECONDS_A_TICK 0.3

static const char *const fills[] = {
    INK_PAPER, "#e9e2b9", "#cfcb92", "#a9ad70", "#7d8a55", INK_DARK, "url(#astar-absent)",
    "#eef0f3"};

/* The shape of a tiling's cells. */
typedef struct {
    Vector2 half;        /* the size of one unit of picture_place */
    Vector2 radius;      /* from the centre to the edges of the box round a cell */
    Vector2 corner;      /* from the centre */
    const char *outline; /* from that corner; NULL for squares, which are drawn in runs */
} CellShape;

typedef struct {
    const Picture *picture;
    sqlite3_str *out;
    double scale; /* pixels to a unit */
    CellShape cell;
    Vector2 floor_size, map_size;
    Vector2 corners[MAX_FLOORS_DRAWN]; /* floors lie side by side, each under its heading */
    bool large_cells;                  /* thin lines between them can be told apart */
} Canvas;

/* The sizes give every shape integer corners. */
static CellShape cell_shape(const Picture *picture) {
    static const CellShape offset[2][2] = {
        {{{14, 12}, {14, 16}, {0, -16}, "l14 8v16l-14 8-14-8v-16z"},
         {{12, 14}, {16, 14}, {-16, 0}, "l8-14h16l8 14-8 14h-16z"}},
        {{{28, 7}, {28, 14}, {0, -14}, "l28 14-28 14-28-14z"},
         {{14, 14}, {28, 14}, {0, -14}, "l28 14-28 14-28-14z"}}};
    const Traits *traits = &picture->metric->traits;
    if (traits->tiling == TILING_SQUARE) return (CellShape){{14, 14}, {14, 14}, {-14, -14}, NULL};
    return offset[traits->diamonds][picture_offsets_columns(picture)];
}

/* Rounded up to whole cells, so that these fall on whole pixels on every floor. */
static int units_of(const Canvas *canvas, int pixels) {
    return (int)ceil(pixels / (canvas->scale * CELL_UNITS)) * CELL_UNITS;
}

static void lay_out(Canvas *canvas) {
    const Picture *picture = canvas->picture;
    CellShape cell = canvas->cell = cell_shape(picture);
    Vector2 last = picture_last_place(picture);
    Vector2 size = canvas->floor_size = (Vector2){last.x * cell.half.x + 2 * cell.radius.x,
                                                  last.y * cell.half.y + 2 * cell.radius.y};
    /* A cell is a whole number of pixels, or the squares would come out uneven. */
    int across = picture->floors_across;
    int pixels = PAGE_MAP_SIDE * CELL_UNITS / (max_int(size.x, size.y) * across);
    canvas->scale = clamp_double(pixels, 2, 36) / CELL_UNITS;
    canvas->large_cells = canvas->scale * CELL_UNITS >= 7 && picture->block == 1;
    Vector2 pitch = {size.x + units_of(canvas, FLOOR_GAP),
                     size.y + units_of(canvas, FLOOR_GAP + FLOOR_HEADING)};
    int top = picture->has_floors ? units_of(canvas, FLOOR_HEADING) : 0;
    for (int floor = 0; floor < picture->floor_count; floor++)
        canvas->corners[floor] =
            (Vector2){floor % across * pitch.x, floor / across * pitch.y + top};
    canvas->map_size = (Vector2){canvas->corners[across - 1].x + size.x,
                                 canvas->corners[picture->floor_count - 1].y + size.y};
}

/* The spot must be shown. */
static Vector2 centre_of(const Canvas *canvas, Spot spot) {
    Vector2 corner = canvas->corners[spot.floor], place = picture_place(canvas->picture, spot);
    return (Vector2){corner.x + place.x * canvas->cell.half.x + canvas->cell.radius.x,
                     corner.y + place.y * canvas->cell.half.y + canvas->cell.radius.y};
}

static void draw_sign(const Canvas *canvas, Spot spot, Symbol symbol) {
    if (spot_shown(spot)) svg_sign(canvas->out, canvas->scale, centre_of(canvas, spot), symbol);
}

/* Outlines a cell, or the run of squares with one fill that begins there. Gives how many cells. */
static int outline_cells(const Canvas *canvas, int first) {
    const Picture *picture = canvas->picture;
    const Patch *patch = &picture->patches[first];
    Spot spot = picture_spot_of_patch(picture, first);
    Vector2 at = centre_of(canvas, spot);
    sqlite3_str_appendf(canvas->out, "M%d %d", at.x + canvas->cell.corner.x,
                        at.y + canvas->cell.corner.y);
    int run = 1;
    while (!canvas->cell.outline && spot.x + run < picture->width && patch[run].fill == patch->fill)
        run++;
    sqlite3_str_appendf(canvas->out, canvas->cell.outline ? canvas->cell.outline : "h%dv%dh%dz",
                        run * CELL_UNITS, CELL_UNITS, -run * CELL_UNITS);
    return run;
}

static void draw_cells(const Canvas *canvas) {
    const Picture *picture = canvas->picture;
    const char *edges = "shape-rendering='crispEdges'";
    if (canvas->cell.outline && canvas->large_cells)
        edges = "stroke='" INK_DARK "' stroke-opacity='.12'";
    sqlite3_str_appendf(canvas->out, "<g class='ground' %s>\n", edges);
    for (Symbol fill = 0; fill <= SYMBOL_UNREAD; fill++) {
        if (!picture->uses[fill]) continue;
        sqlite3_str_appendf(canvas->out, "<path fill='%s' d='", fills[fill]);
        for (int n = 0; n < picture_area(picture);)
            n += picture->patches[n].fill == fill && picture_poll(picture)
                     ? outline_cells(canvas, n)
                     : 1;
        sqlite3_str_appendall(canvas->out, "'/>\n");
    }
    sqlite3_str_appendall(canvas->out, "</g>\n");
}

/* The lines between a floor's squares, and its heading. */
static void draw_floor(const Canvas *canvas, int floor) {
    sqlite3_str *out = canvas->out;
    Vector2 corner = canvas->corners[floor], size = canvas->floor_size;
    if (!canvas->cell.outline && canvas->large_cells) {
        sqlite3_str_appendall(out, "<path stroke='" INK_DARK "' stroke-opacity='.1' d='");
        for (int x = 0; x <= size.x; x += CELL_UNITS)
            sqlite3_str_appendf(out, "M%d %dv%d", corner.x + x, corner.y, size.y);
        for (int y = 0; y <= size.y; y += CELL_UNITS)
            sqlite3_str_appendf(out, "M%d %dh%d", corner.x, corner.y + y, size.x);
        sqlite3_str_appendall(out, "'/>\n");
    }
    if (!canvas->picture->has_floors) return;
    sqlite3_str_appendf(out,
                        "<text class='floor' transform='translate(%d %d) scale(%.3g)' y='-6' "
                        "font-weight='bold' fill='" INK_DARK "'>z=%lld</text>\n",
                        corner.x, corner.y, 1 / canvas->scale,
                        (long long)canvas->picture->floors[floor]);
}

/* Path data for a line that begins this far from the centre of a spot. */
static void stroke_segment(const Canvas *canvas, Spot spot, Vector2 offset, Vector2 by) {
    if (!spot_shown(spot)) return;
    Vector2 at = centre_of(canvas, spot);
    sqlite3_str_appendf(canvas->out, "M%d %dl%d %d", at.x + offset.x, at.y + offset.y, by.x, by.y);
}

/* A step over a seam, or over the picture's edge, is a stub at each end that is shown. */
static void stroke_line(const Canvas *canvas, Hop hop) {
    Vector2 way = {hop.way.x * canvas->cell.half.x, hop.way.y * canvas->cell.half.y};
    int halves = max_int(max_int(abs(hop.way.x), abs(hop.way.y)), 2);
    Vector2 stub = {way.x * 3 / (2 * halves), way.y * 3 / (2 * halves)};
    bool whole = picture_joins(canvas->picture, hop);
    stroke_segment(canvas, hop.from, (Vector2){0, 0}, whole ? way : stub);
    if (!whole) stroke_segment(canvas, hop.to, (Vector2){0, 0}, (Vector2){-stub.x, -stub.y});
}

/* It bows to one side, so that it is not taken for a walk, or for the link back. */
static void stroke_bow(const Canvas *canvas, Hop hop) {
    if (!spot_shown(hop.from) || !spot_shown(hop.to)) return;
    Vector2 from = centre_of(canvas, hop.from), to = centre_of(canvas, hop.to);
    int x = min_int(max_int((from.x + to.x) / 2 + (to.y - from.y) / 4, 0), canvas->map_size.x);
    int y = min_int(max_int((from.y + to.y) / 2 - (to.x - from.x) / 4, 0), canvas->map_size.y);
    sqlite3_str_appendf(canvas->out, "M%d %dQ%d %d %d %d", from.x, from.y, x, y, to.x, to.y);
}

/* The side that a step crosses. A diagonal between squares gets a short bar through the corner. */
static void stroke_side(const Canvas *canvas, Hop hop) {
    Vector2 way = {hop.way.x * canvas->cell.half.x, hop.way.y * canvas->cell.half.y};
    double part = way.x && way.y ? 0.2 : 0.5;
    if (canvas->cell.outline) part = 2.0 / 7;
    Vector2 half = {(int)lround(way.y * part), (int)lround(-way.x * part)};
    if (canvas->picture->metric->traits.diamonds) half = (Vector2){way.x / 2, -way.y / 2};
    stroke_segment(canvas, hop.from, (Vector2){way.x / 2 - half.x, way.y / 2 - half.y},
                   (Vector2){2 * half.x, 2 * half.y});
}

/* What a pen draws of a hop: a line for a step, a bow for a link or a change of floor, the side
 * that it crosses, or a mark at its end. */
enum { STEPS = 1, LINKS = 2, FLIGHTS = 4, BORDERS = 8, DOTS = 16, CROSSES = 32, EXCLAMATIONS = 64 };

static void stroke(const Canvas *canvas, unsigned what, Hop hop) {
    if (what & STEPS && !hop.rise && !hop_is_link(hop)) stroke_line(canvas, hop);
    if (hop.rise ? what & FLIGHTS : what & LINKS && hop_is_link(hop)) stroke_bow(canvas, hop);
    if (what & BORDERS) stroke_side(canvas, hop);
    if (what < DOTS || hop.rise || !spot_shown(hop.to)) return;
    Vector2 at = centre_of(canvas, hop.to);
    /* A dot is a line of no length, with round ends. */
    if (what & DOTS) sqlite3_str_appendf(canvas->out, "M%d %dh0", at.x, at.y);
    if (what & CROSSES)
        sqlite3_str_appendf(canvas->out, "M%d %dl14 14m0-14l-14 14", at.x - 7, at.y - 7);
    if (what & EXCLAMATIONS) sqlite3_str_appendf(canvas->out, "M%d %dv9m0 7h0", at.x, at.y - 8);
}

/* How a layer's hops are drawn. Most layers have more than one pen. */
typedef struct {
    Symbol layer;
    const char *class_name, *ink;
    double width, least_pixels;
    enum { SOLID, DASHED } dashes;
    unsigned draws;
    const char *sample; /* path data for the legend, or NULL */
} Pen;

/* From the bottom up. A closed cell's dot covers its ring, so no ring need be taken away. */
static const Pen pens[] = {
    {SYMBOL_CROSSING, "crossing", INK_DARK, 2.5, 1, DASHED, BORDERS, "M0-12v24"},
    {SYMBOL_THIN_WALL, "thin-wall", INK_DARK, 5, 1, SOLID, BORDERS, "M0-12v24"},
    {SYMBOL_LINK, "link", INK_LINK, 2, 1, DASHED, LINKS, "M-13 4q12-14 24 0"},
    {SYMBOL_LINK, "link-end", INK_LINK, 8, 3, SOLID, DOTS, "M11 4h0"},
    {SYMBOL_SURCHARGE, "extra", INK_DARK, 3, 1, SOLID, EXCLAMATIONS, "M0-8v9m0 7h0"},
    {SYMBOL_AVOIDED, "avoided", INK_DARK, 4, 1, SOLID, CROSSES, "M-7-7l14 14m0-14l-14 14"},
    {SYMBOL_PARENT, "parent", INK_SEARCH, 2, 0, SOLID, STEPS | LINKS, "M-12 0h24"},
    {SYMBOL_OPEN, "open", INK_SEARCH, 13, 2.1, SOLID, DOTS, "M0 0h0"},
    {SYMBOL_OPEN, "hole", "#fff", 9, 1.7, SOLID, DOTS, "M0 0h0"},
    {SYMBOL_CLOSED, "closed", INK_SEARCH, 13, 2.1, SOLID, DOTS, "M0 0h0"},
    {SYMBOL_PATH, "flight", INK_PATH, 1.5, 1.2, DASHED, FLIGHTS, NULL},
    {SYMBOL_PATH, "casing", "#fff", 12, 4.5, SOLID, STEPS | LINKS, NULL},
    {SYMBOL_PATH, "path", INK_PATH, 7, 2.5, SOLID, STEPS, "M-11 0h22"},
    {SYMBOL_PATH, "leap", INK_PATH, 5, 2.5, DASHED, LINKS, NULL}};

/* Opens a <g> whose shapes are drawn with the pen. */
static void take_pen(sqlite3_str *out, double scale, const Pen *pen) {
    double width = fmax(pen->width, pen->least_pixels / scale);
    sqlite3_str_appendf(out, "<g stroke='%s' stroke-width='%.3g'", pen->ink, width);
    sqlite3_str_appendf(out, pen->dashes ? " stroke-dasharray='%.3g %.3g'>" : ">", width,
                        2 * width);
}

/* The frame that first shows what was so after `time` expansions. A still has one frame. */
static uint32_t frame_of(const Picture *picture, uint32_t time) {
    if (time == UNTIL_THE_END) return UNTIL_THE_END;
    uint32_t stride = picture->expansions / MAX_FRAMES + 1;
    return picture->animated ? (time + stride - 1) / stride : 0;
}

/* Shows the enclosing element from one frame until another. A viewer that plays nothing shows
 * the element's own visibility, which is that of the finished picture. */
static void show_between(const Canvas *canvas, uint32_t since, uint32_t until) {
    const Picture *picture = canvas->picture;
    if (!picture->animated) return;
    double playing =
        clamp_double(picture->expansions * SECONDS_AN_EXPANSION, MIN_SECONDS, MAX_SECONDS);
    double share =
        playing / (playing + HELD_SECONDS) / (frame_of(picture, picture->expansions) + 1);
    bool ends = until != UNTIL_THE_END;
    sqlite3_str_appendf(canvas->out,
                        "<animate attributeName='visibility' dur='%gs' repeatCount='indefinite' "
                        "calcMode='discrete' values='hidden;visible%s' keyTimes='0;%.4f",
                        playing + HELD_SECONDS, ends ? ";hidden" : "", since * share);
    sqlite3_str_appendf(canvas->out, ends ? ";%.4f'/>" : "'/>", until * share);
}

static void end_marks(const Canvas *canvas, uint32_t since, uint32_t until) {
    if (since == until) return;
    sqlite3_str_appendall(canvas->out, until == UNTIL_THE_END ? "'>" : "' visibility='hidden'>");
    show_between(canvas, since, until);
    sqlite3_str_appendall(canvas->out, "</path>\n");
}

/* Draws the marks of the search that last to the end, or those that do not. Marks that come and go
 * in the same frames share one element. */
static void draw_marks(const Canvas *canvas, const Pen *pen, bool lasting) {
    const Picture *picture = canvas->picture;
    uint32_t open_since = 0, open_until = 0;
    VEC_EACH (mark, &picture->layers[pen->layer]) {
        uint32_t since = frame_of(picture, mark->since), until = frame_of(picture, mark->until);
        if (!picture_poll(picture)) return;
        if (since == until || lasting != (until == UNTIL_THE_END)) continue;
        if (since != open_since || until != open_until) {
            end_marks(canvas, open_since, open_until);
            sqlite3_str_appendf(canvas->out, "<path class='%s' d='", pen->class_name);
            open_since = since;
            open_until = until;
        }
        stroke(canvas, pen->draws, *mark);
    }
    end_marks(canvas, open_since, open_until);
}

static bool canvas_uses(const Canvas *canvas, Symbol symbol) {
    return canvas->picture->uses[symbol] && (symbol != SYMBOL_PARENT || canvas->large_cells);
}

static bool pen_is_needed(const Canvas *canvas, const Pen *pen) {
    const Picture *picture = canvas->picture;
    if (pen->draws == FLIGHTS) return picture->has_floors;
    if (pen->draws == LINKS || pen->layer == SYMBOL_LINK)
        return picture->layers[SYMBOL_LINK].count > 0;
    return canvas_uses(canvas, pen->layer);
}

/* Draws a layer with each of its pens, and then the stairs of the path or the links. */
static void draw_layer(const Canvas *canvas, Symbol layer) {
    const Picture *picture = canvas->picture;
    for (const Pen *pen = pens; pen < pens + COUNT_OF(pens); pen++) {
        if (pen->layer != layer || !pen_is_needed(canvas, pen)) continue;
        take_pen(canvas->out, canvas->scale, pen);
        if (layer >= SYMBOL_OPEN) {
            draw_marks(canvas, pen, true);
            draw_marks(canvas, pen, false);
        } else {
            sqlite3_str_appendf(canvas->out, "<path class='%s' d='", pen->class_name);
            for (size_t i = 0; i < picture->layers[layer].count && picture_poll(picture); i++)
                stroke(canvas, pen->draws, picture->layers[layer].items[i]);
            sqlite3_str_appendall(canvas->out, "'/>");
        }
        sqlite3_str_appendall(canvas->out, "</g>\n");
    }
    Symbol up = layer == SYMBOL_PATH ? SYMBOL_UP : SYMBOL_LINK_UP;
    VEC_EACH (hop, &picture->layers[layer]) {
        if (layer != SYMBOL_PARENT && hop->rise && picture_poll(picture))
            draw_sign(canvas, hop->from, hop->rise > 0 ? up : up + 1);
    }
}

/* Outlines the cells that a large mover covers, as far as the picture goes. */
static void draw_footprint(const Canvas *canvas, Spot spot) {
    const Picture *picture = canvas->picture;
    const Traits *traits = &picture->metric->traits;
    Vector2 size = {max_int((int)traits->footprint.x / picture->block, 1),
                    max_int((int)traits->footprint.y / picture->block, 1)};
    if (size.x * size.y == 1 || !spot_shown(spot)) return;
    Vector2 at = centre_of(canvas, spot);
    take_pen(canvas->out, canvas->scale, &(Pen){.ink = INK_PATH, .width = 2, .least_pixels = 1});
    sqlite3_str_appendf(canvas->out, "<rect x='%d' y='%d' width='%d' height='%d' rx='6'/></g>\n",
                        at.x - CELL_UNITS / 2, at.y - CELL_UNITS / 2,
                        min_int(size.x, picture->width - spot.x) * CELL_UNITS,
                        min_int(size.y, picture->height - spot.y) * CELL_UNITS);
}

/* In an animation, the path appears once the search is over. */
static void draw_path(const Canvas *canvas) {
    const Picture *picture = canvas->picture;
    size_t steps = picture->layers[SYMBOL_PATH].count;
    if (steps == 0) return;
    sqlite3_str_appendall(canvas->out, "<g class='route'>");
    show_between(canvas, frame_of(picture, picture->expansions) + 1, UNTIL_THE_END);
    draw_footprint(canvas, picture->layers[SYMBOL_PATH].items[steps - 1].to);
    draw_layer(canvas, SYMBOL_PATH);
    draw_sign(canvas, picture->end, SYMBOL_END);
    sqlite3_str_appendall(canvas->out, "</g>\n");
}

/* Dark enough for white figures. */
static const char *unit_ink(uint32_t number) {
    static const char *const inks[] = {INK_SEARCH, INK_PATH,  "#00795c", INK_LINK,
                                       "#9a6700",  "#b0266d", "#00708a", "#5c6b12"};
    return inks[number % COUNT_OF(inks)];
}

/* "%s" in a shape is the ink of the unit, and so is a NULL `figure_ink`. */
static const struct {
    const char *class_name, *figure_ink, *shape;
} pin_looks[SYMBOLS] = {
    [SYMBOL_STOP] = {"stop", "#fff",
                     "<circle r='12' fill='" INK_PATH "' stroke='#fff' stroke-width='2'/>"},
    [SYMBOL_CUT] = {"cut", NULL,
                    "<path d='M0-15l15 15-15 15-15-15z' fill='" INK_SEARCH "' stroke='#fff' "
                    "stroke-width='2'/><path d='M-6 0h12' stroke='#fff' stroke-width='4'/>"},
    [SYMBOL_DOOR] = {"door", "#fff",
                     "<path d='M-11 13v-15a11 11 0 0 1 22 0v15z' fill='" INK_LOCK
                     "' stroke='#fff' stroke-width='2'/>"},
    [SYMBOL_KEY] = {"key", INK_DARK,
                    "<path d='M5 5l9 9m-1-1l3-3m-6 0l3-3' stroke='" INK_LOCK "' stroke-width='3'/>"
                    "<circle r='9' fill='#ffe08a' stroke='" INK_LOCK "' stroke-width='2.5'/>"},
    [SYMBOL_UNIT] = {"unit", "#fff", "<circle r='12' fill='%s' stroke='#fff' stroke-width='2'/>"},
    [SYMBOL_UNIT_GOAL] = {"unit-goal", NULL,
                          "<rect x='-11' y='-11' width='22' height='22' rx='3' fill='#fff' "
                          "stroke='%s' stroke-width='2'/>"}};

static void draw_trail(const Canvas *canvas, const Pin *unit) {
    sqlite3_str_appendf(canvas->out,
                        "<path class='trail' stroke='%s' stroke-width='3' opacity='.4' d='",
                        unit_ink(unit->number));
    for (uint32_t tick = 0; tick < unit->move_count && picture_poll(canvas->picture); tick++) {
        Hop hop = picture_hop(canvas->picture, unit->visits[tick].waypoint.point,
                              unit->visits[tick + 1].waypoint.point, true);
        if (!spot_equal(hop.from, hop.to)) stroke(canvas, STEPS | LINKS, hop);
    }
    sqlite3_str_appendall(canvas->out, "'/>\n");
}

/* Moves a unit from `at`, by listing the places and the times at which its velocity changes. While
 * it is out of the picture, it is shown where it was last seen. */
static void animate_unit(const Canvas *canvas, const Pin *unit, Vector2 at) {
    const Picture *picture = canvas->picture;
    double playing = fmin(picture->ticks * SECONDS_A_TICK, MAX_FLEET_SECONDS);
    double seconds = playing + 3 * RESTING_SECONDS, tick_seconds = playing / picture->ticks;
    sqlite3_str *out = canvas->out, *times = sqlite3_str_new(NULL);
    sqlite3_str_appendf(out,
                        "<animateTransform attributeName='transform' type='translate' dur='%gs' "
                        "repeatCount='indefinite' values='%d %d",
                        seconds, at.x, at.y);
    Vector2 velocity = {0, 0};
    for (uint32_t tick = 0; tick <= unit->move_count && picture_poll(picture); tick++) {
        Spot spot =
            picture_spot(picture, unit->visits[tick + (tick < unit->move_count)].waypoint.point);
        Vector2 next = spot_shown(spot) ? centre_of(canvas, spot) : at;
        if (next.x != at.x + velocity.x || next.y != at.y + velocity.y) {
            sqlite3_str_appendf(out, ";%d %d", at.x, at.y);
            sqlite3_str_appendf(times, ";%.6f",
                                RESTING_SECONDS / seconds + tick * (tick_seconds / seconds));
        }
        velocity = (Vector2){next.x - at.x, next.y - at.y};
        at = next;
    }
    if (sqlite3_str_errcode(times) != SQLITE_OK) job_out_of_memory(picture->job);
    sqlite3_str_appendf(out, ";%d %d' keyTimes='0%z;1'/>", at.x, at.y, sqlite3_str_finish(times));
    if (!unit->visits[unit->move_count].left) return;
    sqlite3_str_appendf(out,
                        "<animate attributeName='visibility' dur='%gs' repeatCount='indefinite' "
                        "calcMode='discrete' values='visible;hidden' keyTimes='0;%.6f'/>",
                        seconds, (RESTING_SECONDS + tick_seconds * unit->move_count) / seconds);
}

static void draw_pin(const Canvas *canvas, Vector2 centre, const Pin *pin) {
    if (pin->symbol < SYMBOL_STOP || pin->symbol > SYMBOL_UNIT_GOAL) {
        svg_sign(canvas->out, canvas->scale, centre, pin->symbol);
        return;
    }
    sqlite3_str *out = canvas->out;
    sqlite3_str_appendf(out, "<g class='%s' transform='translate(%d %d)'>",
                        pin_looks[pin->symbol].class_name, centre.x, centre.y);
    if (pin->visits && canvas->picture->ticks > 0 && (pin->move_count > 0 || pin->visits->left))
        animate_unit(canvas, pin, centre);
    const char *ink = unit_ink(pin->number), *figure_ink = pin_looks[pin->symbol].figure_ink;
    /* Units that were larger than their cells would seem to collide. */
    double enlarged = fmax(canvas->scale, pin->symbol >= SYMBOL_UNIT ? 0.15 : 0.5);
    sqlite3_str_appendf(out, "<g transform='scale(%.3g)'>", enlarged / canvas->scale);
    sqlite3_str_appendf(out, pin_looks[pin->symbol].shape, ink);
    int size = pin->number < 100 ? 13 : pin->number < 1000 ? 10 : 8;
    if (pin->symbol != SYMBOL_CUT && enlarged * size >= 6)
        sqlite3_str_appendf(out,
                            "<text y='%g' font-size='%d' font-weight='bold' text-anchor='middle' "
                            "fill='%s'>%u</text>",
                            size * 0.35, size, figure_ink ? figure_ink : ink, pin->number);
    sqlite3_str_appendall(out, "</g></g>\n");
}

static void draw_map(const Canvas *canvas) {
    const Picture *picture = canvas->picture;
    draw_cells(canvas);
    for (int floor = 0; floor < picture->floor_count; floor++)
        draw_floor(canvas, floor);
    for (const Pen *pen = pens; pen->layer != SYMBOL_PATH; pen++) {
        if (pen->layer != pen[1].layer) draw_layer(canvas, pen->layer);
    }
    draw_footprint(canvas, picture->start);
    draw_path(canvas);
    VEC_EACH (pin, &picture->pins) {
        if (pin->move_count > 0 && canvas->large_cells) draw_trail(canvas, pin);
    }
    VEC_EACH (pin, &picture->pins) {
        Spot spot = picture_spot(picture, pin->point);
        if (spot_shown(spot) && picture_poll(picture))
            draw_pin(canvas, centre_of(canvas, spot), pin);
    }
    draw_sign(canvas, picture->start, SYMBOL_START);
    draw_sign(canvas, picture->goal, SYMBOL_GOAL);
}

/* A symbol in the legend is a swatch, the samples of its pens, or else the sign itself. */
static void draw_sample(const Canvas *map, Symbol symbol) {
    bool drawn = symbol <= SYMBOL_UNREAD;
    if (drawn)
        sqlite3_str_appendf(map->out,
                            "<rect x='-12' y='-12' width='24' height='24' rx='3' fill='%s' "
                            "stroke='#9aa1ab'/>",
                            fills[symbol]);
    for (const Pen *pen = pens; pen < pens + COUNT_OF(pens); pen++) {
        if (pen->layer != symbol || !pen->sample) continue;
        take_pen(map->out, LEGEND_SCALE, pen);
        sqlite3_str_appendf(map->out, "<path d='%s'/></g>", pen->sample);
        drawn = true;
    }
    Canvas legend = {map->picture, map->out, .scale = LEGEND_SCALE};
    if (!drawn) draw_pin(&legend, (Vector2){0, 0}, &(Pin){.symbol = symbol, .number = 1});
}

/* Lays the legend out in lines of this width, and gives where it ends. It only measures, unless
 * `draw` is set. */
static int lay_out_legend(const Canvas *canvas, int top, int width, bool draw) {
    Vector2 at = {PAGE_MARGIN, top + LEGEND_LINE / 2};
    for (Symbol symbol = 0; symbol < SYMBOLS; symbol++) {
        if (!canvas_uses(canvas, symbol)) continue;
        const char *label = picture_label(canvas->picture, symbol);
        int length = LEGEND_SIGN + PAGE_LETTER * (int)strlen(label);
        if (at.x + length > PAGE_MARGIN + width) at = (Vector2){PAGE_MARGIN, at.y + LEGEND_LINE};
        if (draw) {
            sqlite3_str_appendf(canvas->out, "<g transform='translate(%d %d) scale(%g)'>", at.x + 9,
                                at.y, LEGEND_SCALE);
            draw_sample(canvas, symbol);
            sqlite3_str_appendf(canvas->out,
                                "</g><text x='%d' y='%d' fill='" INK_DARK "'>%s</text>\n",
                                at.x + LEGEND_SIGN - 2, at.y + 4, label);
        }
        at.x += length + LEGEND_GAP;
    }
    return at.y + LEGEND_LINE / 2;
}

void picture_write_svg(const Picture *picture, const char *caption, sqlite3_str *out) {
    Canvas canvas = {picture, .out = out};
    lay_out(&canvas);
    Vector2 head = svg_caption_size(caption);
    int width =
        max_int((int)round(canvas.map_size.x * canvas.scale), max_int(head.x, PAGE_LEAST_SIDE));
    int legend_top = head.y + (int)round(canvas.map_size.y * canvas.scale) + 14;
    int height = lay_out_legend(&canvas, legend_top, width, false) + PAGE_MARGIN / 2;
    svg_begin_page(out, (Vector2){width + 2 * PAGE_MARGIN, height}, caption);
    if (picture->uses[SYMBOL_ABSENT])
        sqlite3_str_appendall(out, "<pattern id='astar-absent' width='7' height='7' "
                                   "patternUnits='userSpaceOnUse' patternTransform='rotate(45)'>"
                                   "<rect width='2' height='7' fill='#aab1bb'/></pattern>\n");
    sqlite3_str_appendf(out, "<g class='map' transform='translate(%d %d) scale(%.6g)'>\n",
                        PAGE_MARGIN, head.y, canvas.scale);
    draw_map(&canvas);
    sqlite3_str_appendall(out, "</g>\n");
    lay_out_legend(&canvas, legend_top, width, true);
    sqlite3_str_appendall(out, "</svg>\n");
}
