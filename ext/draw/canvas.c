#include "draw/canvas.h"

#include <math.h>

bool canvas_ends_apart(const Canvas *canvas) {
    const Hops *path = &canvas->picture->path;
    if (path->count == 0) return false;
    Spot end = path->items[path->count - 1].to;
    return spot_shown(end) && !spot_equal(end, canvas->picture->goal);
}

const char *canvas_fill(int fill) {
    static const char *const fills[FILLS] = {"#faf5e4", "#e9e2b9", "#cfcb92",           "#a9ad70",
                                             "#7d8a55", INK_DARK,  "url(#astar-absent)"};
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
    };
    double width = fmax(pens[pen].units, pens[pen].least_pixels / canvas->scale);
    sqlite3_str_appendf(canvas->out, "<g stroke='%s' stroke-width='%.3g'", pens[pen].ink, width);
    if (pens[pen].dashed)
        sqlite3_str_appendf(canvas->out, " stroke-dasharray='%.3g %.3g'", width, 2 * width);
    sqlite3_str_appendall(canvas->out, ">");
}

void canvas_badge(const Canvas *canvas, Spot centre, char letter) {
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
