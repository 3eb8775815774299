#include "draw/svg.h"

enum { PAGE_LINE = 20, PAGE_TITLE_LETTER = 9 };

/* Writes a line as the content of an element. */
static void escape_line(sqlite3_str *out, const char *line) {
    for (; *line != '\n'; line++) {
        if (strchr("<>&", *line))
            sqlite3_str_appendf(out, "&#%d;", *line);
        else
            sqlite3_str_appendchar(out, 1, *line);
    }
}

Vector2 svg_caption_size(const char *caption) {
    Vector2 size = {0, PAGE_MARGIN + 6};
    for (const char *line = caption; *line; line = strchr(line, '\n') + 1) {
        int width = (int)strcspn(line, "\n") * (line == caption ? PAGE_TITLE_LETTER : PAGE_LETTER);
        size = (Vector2){max_int(width, size.x), size.y + PAGE_LINE};
    }
    return size;
}

void svg_begin_page(sqlite3_str *out, Vector2 size, const char *caption) {
    sqlite3_str_appendf(out,
                        "<svg xmlns='http://www.w3.org/2000/svg' role='img' width='%d' height='%d' "
                        "viewBox='0 0 %d %d' font-family='Helvetica, Arial, sans-serif' "
                        "font-size='13' fill='none' stroke-linecap='round'>\n<title>",
                        size.x, size.y, size.x, size.y);
    escape_line(out, caption);
    sqlite3_str_appendf(out, "</title>\n<rect width='%d' height='%d' rx='8' fill='#fff'/>\n",
                        size.x, size.y);
    const char *style = "font-size='15' font-weight='bold' fill='" INK_DARK "'";
    for (int y = PAGE_MARGIN + 10; *caption; y += PAGE_LINE) {
        sqlite3_str_appendf(out, "<text x='%d' y='%d' %s>", PAGE_MARGIN, y, style);
        escape_line(out, caption);
        sqlite3_str_appendall(out, "</text>\n");
        style = "fill='#525b69'";
        caption = strchr(caption, '\n') + 1;
    }
}

/* A triangle that points up or down: solid if the path takes it, and else hollow. */
static void draw_stair(sqlite3_str *out, double scale, Vector2 centre, Symbol symbol) {
    bool taken = symbol <= SYMBOL_DOWN, up = symbol == SYMBOL_UP || symbol == SYMBOL_LINK_UP;
    double size = fmax(1, (taken ? 0.55 : 0.4) / scale);
    sqlite3_str_appendf(out,
                        "<path class='%s' transform='translate(%d %d) scale(%.3g %.3g)' "
                        "d='M0-12l12 20h-24z' fill='%s' stroke='%s' stroke-width='2.5' "
                        "stroke-linejoin='round'/>\n",
                        taken ? "climb" : "stair", centre.x, centre.y, size, up ? size : -size,
                        taken ? INK_PATH : "#fff", taken ? "#fff" : INK_LINK);
}

#define BADGE_LETTER "<text y='5.5' font-size='15' font-weight='bold' text-anchor='middle' "

void svg_sign(sqlite3_str *out, double scale, Vector2 centre, Symbol symbol) {
    if (symbol >= SYMBOL_UP) {
        draw_stair(out, scale, centre, symbol);
        return;
    }
    const char *shape = "<circle r='7' fill='#fff' stroke='" INK_PATH "'/>";
    if (symbol == SYMBOL_START || symbol == SYMBOL_PLAN_START)
        shape = "<circle r='12' fill='#fff' stroke='" INK_PATH "'/>" BADGE_LETTER "fill='" INK_DARK
                "'>S</text>";
    if (symbol == SYMBOL_GOAL || symbol == SYMBOL_PLAN_GOAL)
        shape = "<rect x='-12' y='-12' width='24' height='24' rx='5' fill='" INK_PATH
                "' stroke='#fff'/>" BADGE_LETTER "fill='#fff'>G</text>";
    sqlite3_str_appendf(out,
                        "<g transform='translate(%d %d) scale(%.3g)' stroke-width='3'>%s</g>\n",
                        centre.x, centre.y, fmax(1, 0.7 / scale), shape);
}

/* Dark enough for white figures. */
const char *svg_unit_ink(uint32_t number) {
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

void svg_begin_pin(sqlite3_str *out, Vector2 centre, const Pin *pin) {
    sqlite3_str_appendf(out, "<g class='%s' transform='translate(%d %d)'>",
                        pin_looks[pin->symbol].class_name, centre.x, centre.y);
}

void svg_end_pin(sqlite3_str *out, double scale, const Pin *pin) {
    const char *ink = svg_unit_ink(pin->number), *figure_ink = pin_looks[pin->symbol].figure_ink;
    /* Units that were larger than their cells would seem to collide. */
    double enlarged = fmax(scale, pin->symbol >= SYMBOL_UNIT ? 0.15 : 0.5);
    sqlite3_str_appendf(out, "<g transform='scale(%.3g)'>", enlarged / scale);
    sqlite3_str_appendf(out, pin_looks[pin->symbol].shape, ink);
    int size = pin->number < 100 ? 13 : pin->number < 1000 ? 10 : 8;
    if (pin->symbol != SYMBOL_CUT && enlarged * size >= 6)
        sqlite3_str_appendf(out,
                            "<text y='%g' font-size='%d' font-weight='bold' text-anchor='middle' "
                            "fill='%s'>%u</text>",
                            size * 0.35, size, figure_ink ? figure_ink : ink, pin->number);
    sqlite3_str_appendall(out, "</g></g>\n");
}
