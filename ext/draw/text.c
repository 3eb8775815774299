/* A picture for the terminal. A cell is two characters wide, which makes it about square. */
#include "draw/picture.h"

#include <string.h>

enum { LEGEND_COLUMNS = 78 };

static const char *const text_fills[FILLS] = {"· ", ": ", "::", "░░", "▒▒", "██", "  "};
static const char *const text_arrows[3][3] = {
    {"↖ ", "↑ ", "↗ "}, {"← ", "» ", "→ "}, {"↙ ", "↓ ", "↘ "}};
#define TEXT_AVOIDED "X "
#define TEXT_CLOSED "+ "
#define TEXT_OPEN "o "
#define TEXT_LINK "@ "

/* A glyph for each place where one begins, and NULL elsewhere. */
typedef struct {
    const Picture *picture;
    const char **glyphs;
    int columns, lines;
} Sheet;

/* Flat-topped hexes take two lines each, so that a column can lie half a cell lower. */
static Spot sheet_place(const Picture *picture, Spot spot) {
    Spot place = picture_place(picture, spot);
    return picture_flat_topped(picture) ? (Spot){3 * spot.x, place.y} : (Spot){place.x, spot.y};
}

static void sheet_put(Sheet *sheet, Spot spot, const char *glyph) {
    if (!spot_shown(spot)) return;
    Spot place = sheet_place(sheet->picture, spot);
    sheet->glyphs[place.y * sheet->columns + place.x] = glyph;
}

static const char *text_glyph(const Patch *patch) {
    if (patch->avoided) return TEXT_AVOIDED;
    if (patch->closed) return TEXT_CLOSED;
    return patch->opened ? TEXT_OPEN : text_fills[patch->fill];
}

static void sheet_fill(Sheet *sheet) {
    const Picture *picture = sheet->picture;
    for (Spot spot = {0, 0}; spot.y < picture->window.y.count; spot.y++) {
        for (spot.x = 0; spot.x < picture->window.x.count; spot.x++)
            sheet_put(sheet, spot, text_glyph(picture_patch(picture, spot)));
    }
    for (size_t i = 0; i < picture->links.count; i++)
        sheet_put(sheet, picture->links.items[i].from, TEXT_LINK);
    for (size_t i = 0; i < picture->path.count; i++) {
        Hop hop = picture->path.items[i];
        sheet_put(sheet, hop.to, "* "); /* it stays only where the path ends short of the goal */
        sheet_put(sheet, hop.from, text_arrows[hop.dy + 1][hop.dx + 1]);
    }
    sheet_put(sheet, picture->goal, "G ");
    sheet_put(sheet, picture->start, spot_equal(picture->start, picture->goal) ? "SG" : "S ");
}

/* Spaces are held back until something follows them, so that no line ends in one. */
static void sheet_write(const Sheet *sheet, sqlite3_str *out) {
    int breaks = 0;
    for (int line = 0; line < sheet->lines; line++, breaks++) {
        int written = 0;
        for (int column = 0; column < sheet->columns; column++) {
            const char *glyph = sheet->glyphs[line * sheet->columns + column];
            if (!glyph || glyph[0] == ' ') continue;
            bool narrow = strchr(glyph, ' ') != NULL;
            sqlite3_str_appendchar(out, breaks, '\n');
            sqlite3_str_appendchar(out, column - written, ' ');
            sqlite3_str_append(out, glyph, (int)strlen(glyph) - narrow);
            written = column + 2 - narrow;
            breaks = 0;
        }
    }
}

static bool sheet_has(const Sheet *sheet, const char *glyph) {
    for (int i = 0; i < sheet->columns * sheet->lines; i++) {
        if (sheet->glyphs[i] && strcmp(sheet->glyphs[i], glyph) == 0) return true;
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

static void text_legend(const Sheet *sheet, sqlite3_str *out) {
    static const char *const marks[][2] = {{"» ", "path, by a link"}, {"* ", "end of the path"},
                                           {TEXT_LINK, "link"},       {TEXT_AVOIDED, "avoided"},
                                           {TEXT_CLOSED, "closed"},   {TEXT_OPEN, "open"}};
    const Picture *picture = sheet->picture;
    int column = LEGEND_COLUMNS;
    text_key(out, &column, "S ", "start");
    text_key(out, &column, "G ", "goal");
    if (picture->path.count > 0) text_key(out, &column, "→ ", "path");
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (sheet_has(sheet, marks[i][0])) text_key(out, &column, marks[i][0], marks[i][1]);
    }
    for (int fill = 0; fill < FILL_ABSENT; fill++) {
        if (picture->uses[fill]) text_key(out, &column, text_fills[fill], picture->labels[fill]);
    }
    if (picture->uses[FILL_ABSENT]) text_key(out, &column, "blank: ", picture->labels[FILL_ABSENT]);
}

void picture_write_text(Job *job, const Picture *picture, sqlite3_str *out) {
    /* The last cell is at most half a cell short of the furthest. */
    Spot last = {picture->window.x.count - 1, picture->window.y.count - 1};
    Spot corner = sheet_place(picture, last);
    Sheet sheet = {picture, NULL, corner.x + 2, corner.y + 2};
    sheet.glyphs = mem_zeroed(job, (size_t)sheet.columns * (size_t)sheet.lines, sizeof(char *));
    if (!sheet.glyphs) return;
    sheet_fill(&sheet);
    sqlite3_str_appendf(out, "%s\n", picture->caption);
    sheet_write(&sheet, out);
    sqlite3_str_appendchar(out, 1, '\n');
    text_legend(&sheet, out);
    mem_free(sheet.glyphs);
}
