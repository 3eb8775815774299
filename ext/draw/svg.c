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
