/* A picture for the terminal. A cell is two characters wide, which makes it about square. */
#include "draw/picture.h"

enum { LEGEND_COLUMNS = 78 };

static const Glyph line_glyph = {"• "};
static const Glyph arrows[3][3] = {
    {{"↖ "}, {"↑ "}, {"↗ "}}, {{"← "}, {"» "}, {"→ "}}, {{"↙ "}, {"↓ "}, {"↘ "}}};

/* The glyph that begins at each column of each line. */
typedef struct {
    const Picture *picture;
    sqlite3_str *out;
    Glyph *glyphs;
    int spread;         /* 2 leaves room for thin walls between the cells, and 1 does not */
    int columns, lines; /* of each floor */
    int legend_column;  /* where the legend's last line ends */
} Screen;

static Glyph glyph_of(Symbol symbol) {
    static const Glyph shades[SHADES] = {{"· "}, {": "}, {"::"}, {"░░"}, {"▒▒"}};
    return symbol < SYMBOL_WALL ? shades[symbol] : legend_entries[symbol].glyph;
}

/* Converts half cells to columns and lines. Where columns are offset, a cell takes two lines, so
 * that it can lie half a cell lower than its neighbour. */
static Vector2 screen_place(const Screen *screen, Vector2 place) {
    Vector2 at = {place.x * screen->spread, place.y * screen->spread};
    if (picture_offsets_columns(screen->picture)) return (Vector2){at.x * 3 / 2, at.y};
    return (Vector2){at.x, at.y / 2};
}

/* Puts a glyph some columns and lines away from a spot. */
static void screen_put_beside(Screen *screen, Spot spot, Vector2 by, Glyph glyph) {
    Vector2 at = screen_place(screen, picture_place(screen->picture, spot));
    int column = at.x + by.x, line = at.y + by.y;
    if (spot_shown(spot) && column >= 0 && column < screen->columns && line >= 0 &&
        line < screen->lines)
        screen->glyphs[(spot.floor * screen->lines + line) * screen->columns + column] = glyph;
}

static void screen_put(Screen *screen, Spot spot, Glyph glyph) {
    screen_put_beside(screen, spot, (Vector2){0, 0}, glyph);
}

static Glyph patch_glyph(const Patch *patch) {
    if (patch->avoided) return glyph_of(SYMBOL_AVOIDED);
    if (patch->closed) return glyph_of(SYMBOL_CLOSED);
    if (patch->opened) return glyph_of(SYMBOL_OPEN);
    return glyph_of(patch->surcharged ? SYMBOL_SURCHARGE : patch->fill);
}

static Glyph pin_glyph(const Pin *pin) {
    Glyph glyph = glyph_of(pin->symbol);
    if (pin->symbol >= SYMBOL_UNIT)
        glyph.text[0] = (char)(glyph.text[0] + (int)(pin->number % 26));
    else if (pin->symbol >= SYMBOL_DOOR)
        glyph.text[1] = (char)(pin->number < 10 ? '0' + pin->number : ' ');
    else if (pin->symbol == SYMBOL_STOP)
        sqlite3_snprintf(3, glyph.text, pin->number < 100 ? "%-2u" : "* ", pin->number);
    return glyph;
}

/* The nearest of the eight arrows: 5/12 is about the tangent of 22.5 degrees. */
static Glyph step_glyph(const Hop *hop) {
    if (hop->rise) return glyph_of(hop->rise > 0 ? SYMBOL_UP : SYMBOL_DOWN);
    int x = hop->way.x, y = hop->way.y;
    int column = 1 + (12 * x > 5 * abs(y)) - (-12 * x > 5 * abs(y));
    int row = 1 + (12 * y > 5 * abs(x)) - (-12 * y > 5 * abs(x));
    return arrows[row][column];
}

static void screen_put_sides(Screen *screen, Symbol layer) {
    /* By the way that the step goes: along x, along y, and on either diagonal. */
    static const Glyph sides[2][4] = {{{"│ "}, {"──"}, {"╱ "}, {"╲ "}},
                                      {{"┆ "}, {"┄┄"}, {"⋰ "}, {"⋱ "}}};
    VEC_EACH (hop, &screen->picture->layers[layer]) {
        Vector2 way = screen_place(screen, hop->way);
        int kind = way.x && way.y ? 2 + (way.x * way.y < 0) : way.y != 0;
        screen_put_beside(screen, hop->from, (Vector2){way.x / 2, way.y / 2},
                          sides[layer == SYMBOL_CROSSING][kind]);
    }
}

/* Marks a cell in each column, or each row, that a straight line passes between its ends. */
static void screen_put_line(Screen *screen, Hop hop) {
    const Picture *picture = screen->picture;
    int cells = max_int(abs(hop.way.x), abs(hop.way.y)) / 2;
    Spot from = hop.from;
    if (!spot_shown(from))
        from = (Spot){hop.to.x - hop.way.x / 2, hop.to.y - hop.way.y / 2, hop.to.floor};
    for (int i = 1; i < cells && spot_shown(from); i++) {
        Spot spot = {from.x + (int)lround(hop.way.x / 2.0 * i / cells),
                     from.y + (int)lround(hop.way.y / 2.0 * i / cells), from.floor};
        if (spot.x >= 0 && spot.x < picture->width && spot.y >= 0 && spot.y < picture->height)
            screen_put(screen, spot, line_glyph);
    }
}

static void screen_fill(Screen *screen) {
    const Picture *picture = screen->picture;
    for (int n = 0; n < picture_area(picture); n++)
        screen_put(screen, picture_spot_of_patch(picture, n), patch_glyph(&picture->patches[n]));
    screen_put_sides(screen, SYMBOL_CROSSING);
    screen_put_sides(screen, SYMBOL_THIN_WALL);
    VEC_EACH (link, &picture->layers[SYMBOL_LINK])
        screen_put(screen, link->from, glyph_of(SYMBOL_LINK));
    for (size_t i = 0; i < picture->layers[SYMBOL_PATH].count && picture_poll(picture); i++)
        screen_put_line(screen, picture->layers[SYMBOL_PATH].items[i]);
    VEC_EACH (step, &picture->layers[SYMBOL_PATH])
        screen_put(screen, step->from, step_glyph(step));
    VEC_EACH (pin, &picture->pins)
        screen_put(screen, picture_spot(picture, pin->point), pin_glyph(pin));
    screen_put(screen, picture->end, glyph_of(SYMBOL_END));
    screen_put(screen, picture->goal, glyph_of(SYMBOL_GOAL));
    screen_put(screen, picture->start,
               spot_equal(picture->start, picture->goal) ? (Glyph){"SG"} : glyph_of(SYMBOL_START));
}

/* Spaces and newlines are held back until something follows them, so that none trails. */
static void screen_write(const Screen *screen, int floor) {
    sqlite3_str *out = screen->out;
    int breaks = 0;
    for (int line = 0; line < screen->lines; line++, breaks++) {
        const Glyph *row =
            &screen->glyphs[(size_t)(floor * screen->lines + line) * (size_t)screen->columns];
        for (int column = 0, written = 0; column < screen->columns; column++) {
            const char *glyph = row[column].text;
            if (!glyph[0] || glyph[0] == ' ') continue;
            bool narrow = strchr(glyph, ' ') != NULL;
            sqlite3_str_appendchar(out, breaks, '\n');
            sqlite3_str_appendchar(out, column - written, ' ');
            sqlite3_str_append(out, glyph, (int)strlen(glyph) - narrow);
            written = column + 2 - narrow;
            breaks = 0;
        }
    }
    sqlite3_str_appendchar(out, 1, '\n');
}

static void legend_add(Screen *screen, Glyph glyph, const char *label) {
    int width = 3 + (int)strlen(label);
    bool wraps = screen->legend_column + 3 + width > LEGEND_COLUMNS;
    sqlite3_str_appendf(screen->out, "%s%s%s%s", wraps ? "\n" : "   ", glyph.text,
                        strchr(glyph.text, ' ') ? "" : " ", label);
    screen->legend_column = width + (wraps ? 0 : screen->legend_column + 3);
}

/* Adds those of a run of symbols that the picture uses. */
static void legend_add_used(Screen *screen, Symbol first, Symbol last) {
    for (Symbol symbol = first; symbol <= last; symbol++) {
        Glyph glyph = symbol == SYMBOL_ABSENT ? (Glyph){"blank: "} : glyph_of(symbol);
        if (screen->picture->uses[symbol])
            legend_add(screen, glyph, picture_label(screen->picture, symbol));
    }
}

/* One glyph hides another, so a mark is listed only if it can be seen. */
static void legend_add_seen(Screen *screen, Glyph glyph, const char *label) {
    int count = screen->columns * screen->lines * screen->picture->floor_count, n = 0;
    while (n < count && memcmp(&screen->glyphs[n], &glyph, sizeof glyph) != 0)
        n++;
    if (n < count) legend_add(screen, glyph, label);
}

static void screen_write_legend(Screen *screen) {
    static const Symbol marks[] = {SYMBOL_UP,      SYMBOL_DOWN,      SYMBOL_END,    SYMBOL_LINK,
                                   SYMBOL_AVOIDED, SYMBOL_SURCHARGE, SYMBOL_CLOSED, SYMBOL_OPEN};
    const Picture *picture = screen->picture;
    legend_add_used(screen, SYMBOL_START, SYMBOL_GOAL);
    legend_add_used(screen, SYMBOL_PLAN_START, SYMBOL_UNIT_GOAL);
    legend_add_used(screen, SYMBOL_PATH, SYMBOL_PATH);
    legend_add_seen(screen, line_glyph, "on a straight line");
    legend_add_seen(screen, arrows[1][1], "path, by a link");
    for (const Symbol *mark = marks; mark < marks + COUNT_OF(marks); mark++) {
        /* A pin may have the glyph of a mark that the picture lacks. */
        if (picture->uses[*mark] || picture->layers[*mark].count > 0)
            legend_add_seen(screen, glyph_of(*mark), picture_label(picture, *mark));
    }
    legend_add_used(screen, SYMBOL_THIN_WALL, SYMBOL_CROSSING);
    legend_add_used(screen, 0, SYMBOL_ABSENT);
}

void picture_write_text(const Picture *picture, const char *caption, sqlite3_str *out) {
    bool has_sides = picture->uses[SYMBOL_THIN_WALL] || picture->uses[SYMBOL_CROSSING];
    Screen screen = {picture, out, .spread = has_sides ? 2 : 1, .legend_column = LEGEND_COLUMNS};
    Vector2 last = screen_place(&screen, picture_last_place(picture));
    screen.columns = last.x + 2 * screen.spread;
    screen.lines = last.y + 2;
    size_t area = (size_t)screen.columns * (size_t)screen.lines;
    screen.glyphs = mem_zeroed(picture->job, area * (size_t)picture->floor_count, sizeof(Glyph));
    if (!screen.glyphs) return;
    screen_fill(&screen);
    sqlite3_str_appendall(out, caption);
    for (int floor = 0; floor < picture->floor_count && job_work(picture->job, area); floor++) {
        sqlite3_str_appendf(out, picture->has_floors ? "\nz=%lld\n" : "\n",
                            (long long)picture->floors[floor]);
        screen_write(&screen, floor);
    }
    screen_write_legend(&screen);
    mem_free(screen.glyphs);
}
