/* A picture for the terminal. A cell is two characters wide, which makes it about square. */
#include "draw/picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEGEND_COLUMNS = 78 };

static const char *const text_fills[FILLS] = {"· ", ": ", "::", "░░", "▒▒", "██", "  ", "  "};
static const char *const text_arrows[3][3] = {
    {"↖ ", "↑ ", "↗ "}, {"← ", "» ", "→ "}, {"↙ ", "↓ ", "↘ "}};
/* By the way that a step goes: along x, along y, and on either diagonal. */
static const char *const text_thin_walls[] = {"│ ", "──", "╱ ", "╲ "};
static const char *const text_crossings[] = {"┆ ", "┄┄", "⋰ ", "⋱ "};
#define TEXT_AVOIDED "X "
#define TEXT_SURCHARGED "! "
#define TEXT_CLOSED "+ "
#define TEXT_OPEN "o "
#define TEXT_LINK "@ "
#define TEXT_LINE "• "
#define TEXT_UP "▲ "
#define TEXT_DOWN "▼ "
#define TEXT_END "* "

/* A glyph for each place where one begins, and NULL elsewhere. */
typedef struct {
    const Picture *picture;
    const char **glyphs;
    int spread;         /* 2 leaves room for thin walls between the cells, and 1 does not */
    int columns, lines; /* of each floor */
} Screen;

/* Converts half cells to columns and lines. Where columns are offset, a cell takes two lines, so
 * that it can lie half a cell lower than its neighbour. */
static Vector2 screen_place(const Screen *screen, Vector2 place) {
    Vector2 at = {place.x * screen->spread, place.y * screen->spread};
    if (picture_offsets_columns(screen->picture)) return (Vector2){at.x * 3 / 2, at.y};
    return (Vector2){at.x, at.y / 2};
}

static void screen_set(Screen *screen, int floor, Vector2 at, const char *glyph) {
    if (at.x < 0 || at.x >= screen->columns || at.y < 0 || at.y >= screen->lines) return;
    screen->glyphs[(floor * screen->lines + at.y) * screen->columns + at.x] = glyph;
}

static void screen_put(Screen *screen, Spot spot, const char *glyph) {
    if (!spot_shown(spot)) return;
    screen_set(screen, spot.floor, screen_place(screen, picture_place(screen->picture, spot)),
               glyph);
}

static const char *text_glyph(const Patch *patch) {
    if (patch->avoided) return TEXT_AVOIDED;
    if (patch->closed) return TEXT_CLOSED;
    if (patch->opened) return TEXT_OPEN;
    return patch->surcharged ? TEXT_SURCHARGED : text_fills[patch->fill];
}

static void screen_sides(Screen *screen, const Hops *hops, const char *const glyphs[4]) {
    for (size_t i = 0; i < hops->count; i++) {
        Hop hop = hops->items[i];
        Vector2 from = screen_place(screen, picture_place(screen->picture, hop.from));
        Vector2 way = screen_place(screen, hop.way);
        int kind = way.y == 0 ? 0 : way.x == 0 ? 1 : way.x * way.y > 0 ? 2 : 3;
        screen_set(screen, hop.from.floor, (Vector2){from.x + way.x / 2, from.y + way.y / 2},
                   glyphs[kind]);
    }
}

/* The nearest of the eight arrows. */
static const char *text_arrow(Hop hop) {
    if (hop.rise) return hop.rise > 0 ? TEXT_UP : TEXT_DOWN;
    int x = 12 * abs(hop.way.x) > 5 * abs(hop.way.y) ? (hop.way.x > 0 ? 1 : -1) : 0;
    int y = 12 * abs(hop.way.y) > 5 * abs(hop.way.x) ? (hop.way.y > 0 ? 1 : -1) : 0;
    return text_arrows[y + 1][x + 1];
}

/* Marks a cell in each column, or each row, that a straight line passes between its ends. */
static void screen_line(Screen *screen, Hop hop) {
    const Viewport *viewport = &screen->picture->viewport;
    int cells = (int)fmax(abs(hop.way.x), abs(hop.way.y)) / 2;
    Spot from = hop.from;
    if (!spot_shown(from))
        from = (Spot){hop.to.x - hop.way.x / 2, hop.to.y - hop.way.y / 2, hop.to.floor};
    for (int i = 1; i < cells && from.floor != OUTSIDE; i++) {
        Spot spot = {from.x + (int)lround(hop.way.x / 2.0 * i / cells),
                     from.y + (int)lround(hop.way.y / 2.0 * i / cells), from.floor};
        if (spot.x >= 0 && spot.x < viewport->x.count && spot.y >= 0 && spot.y < viewport->y.count)
            screen_put(screen, spot, TEXT_LINE);
    }
}

static void screen_fill(Job *job, Screen *screen) {
    const Picture *picture = screen->picture;
    VIEWPORT_EACH(spot, &picture->viewport) {
        screen_put(screen, spot, text_glyph(picture_patch(picture, spot)));
    }
    screen_sides(screen, &picture->crossings, text_crossings);
    screen_sides(screen, &picture->thin_walls, text_thin_walls);
    for (size_t i = 0; i < picture->links.count; i++)
        screen_put(screen, picture->links.items[i].from, TEXT_LINK);
    for (size_t i = 0; i < picture->path.count && job_work(job, 1); i++)
        screen_line(screen, picture->path.items[i]);
    for (size_t i = 0; i < picture->path.count; i++)
        screen_put(screen, picture->path.items[i].from, text_arrow(picture->path.items[i]));
    for (size_t i = 0; i < picture->pins.count; i++)
        screen_put(screen, picture->pins.items[i].spot, picture->pins.items[i].glyph);
    screen_put(screen, picture->end, TEXT_END);
    screen_put(screen, picture->goal, "G ");
    screen_put(screen, picture->start, spot_equal(picture->start, picture->goal) ? "SG" : "S ");
}

/* Spaces are held back until something follows them, so that no line ends in one. */
static void screen_write(const Screen *screen, int floor, sqlite3_str *out) {
    int breaks = 0;
    for (int line = 0; line < screen->lines; line++, breaks++) {
        int written = 0;
        for (int column = 0; column < screen->columns; column++) {
            const char *glyph =
                screen->glyphs[(floor * screen->lines + line) * screen->columns + column];
            if (!glyph || glyph[0] == ' ') continue;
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

static size_t screen_area(const Screen *screen) {
    return (size_t)screen->columns * (size_t)screen->lines *
           (size_t)screen->picture->viewport.floor_count;
}

static bool screen_has(const Screen *screen, const char *glyph) {
    for (size_t i = 0; i < screen_area(screen); i++) {
        if (screen->glyphs[i] && strcmp(screen->glyphs[i], glyph) == 0) return true;
    }
    return false;
}

static void text_key(sqlite3_str *out, int *column, const char *glyph, const char *label) {
    int width = 3 + (int)strlen(label);
    bool wraps = *column + 3 + width > LEGEND_COLUMNS;
    sqlite3_str_appendf(out, "%s%s%s%s", wraps ? "\n" : "   ", glyph, strchr(glyph, ' ') ? "" : " ",
                        label);
    *column = width + (wraps ? 0 : *column + 3);
}

static void text_legend(const Screen *screen, sqlite3_str *out) {
    static const char *const marks[][2] = {
        {TEXT_LINE, "on a straight line"}, {"» ", "path, by a link"},
        {TEXT_UP, "path goes up"},         {TEXT_DOWN, "path goes down"},
        {TEXT_END, "end of the path"},     {TEXT_LINK, "link"},
        {TEXT_AVOIDED, "avoided"},         {TEXT_SURCHARGED, "extra cost"},
        {TEXT_CLOSED, "closed"},           {TEXT_OPEN, "open"}};
    const Picture *picture = screen->picture;
    int column = LEGEND_COLUMNS;
    for (PinKind kind = 0; kind < PIN_KINDS; kind++) {
        if (picture->pinned[kind] || (kind <= PIN_GOAL && !picture->is_plan))
            text_key(out, &column, pin_new(NO_SPOT, kind, kind < PIN_UNIT).glyph, pin_label(kind));
    }
    if (picture->path.count > 0) text_key(out, &column, "→ ", "path");
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (screen_has(screen, marks[i][0])) text_key(out, &column, marks[i][0], marks[i][1]);
    }
    if (picture->thin_walls.count > 0) text_key(out, &column, text_thin_walls[0], "thin wall");
    if (picture->crossings.count > 0) text_key(out, &column, text_crossings[0], "crossing");
    for (int fill = 0; fill < FILL_ABSENT; fill++) {
        if (picture->uses[fill]) text_key(out, &column, text_fills[fill], picture->labels[fill]);
    }
    if (picture->uses[FILL_ABSENT]) text_key(out, &column, "blank: ", picture->labels[FILL_ABSENT]);
}

void picture_write_text(Job *job, const Picture *picture, sqlite3_str *out) {
    bool sides = picture->thin_walls.count > 0 || picture->crossings.count > 0;
    Screen screen = {.picture = picture, .spread = sides ? 2 : 1};
    Vector2 last = screen_place(&screen, picture_last_place(picture));
    screen.columns = last.x + 2 * screen.spread;
    screen.lines = last.y + 2;
    screen.glyphs = mem_zeroed(job, screen_area(&screen), sizeof(char *));
    if (!screen.glyphs) return;
    screen_fill(job, &screen);
    sqlite3_str_appendall(out, picture->caption);
    size_t floor_area = (size_t)screen.columns * (size_t)screen.lines;
    for (int floor = 0; floor < picture->viewport.floor_count && job_work(job, floor_area);
         floor++) {
        sqlite3_str_appendchar(out, 1, '\n');
        if (picture->floors)
            sqlite3_str_appendf(out, "z=%lld\n", (long long)picture->viewport.floors[floor]);
        screen_write(&screen, floor, out);
    }
    text_legend(&screen, out);
    mem_free(screen.glyphs);
}
