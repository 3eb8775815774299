#include "draw/page.h"

#include "draw/canvas.h"

#include <string.h>

enum { PAGE_LINE = 20, PAGE_TITLE_LETTER = 9 };

/* Writes a line as the content of an element. */
static void page_escape(sqlite3_str *out, const char *line) {
    for (; *line != '\n'; line++) {
        if (*line == '<' || *line == '>' || *line == '&')
            sqlite3_str_appendf(out, "&#%d;", *line);
        else
            sqlite3_str_appendchar(out, 1, *line);
    }
}

Vector2 page_caption_size(const char *caption) {
    Vector2 size = {0, 0};
    for (const char *line = caption; *line; line = strchr(line, '\n') + 1) {
        int width = (int)strcspn(line, "\n") * (line == caption ? PAGE_TITLE_LETTER : PAGE_LETTER);
        size = (Vector2){width > size.x ? width : size.x, size.y + PAGE_LINE};
    }
    return size;
}

void page_begin(sqlite3_str *out, Vector2 size, const char *caption) {
    sqlite3_str_appendf(out,
                        "<svg xmlns='http://www.w3.org/2000/svg' role='img' width='%d' height='%d' "
                        "viewBox='0 0 %d %d' font-family='Helvetica, Arial, sans-serif' "
                        "font-size='13' fill='none' stroke-linecap='round'>\n<title>",
                        size.x, size.y, size.x, size.y);
    page_escape(out, caption);
    sqlite3_str_appendf(out, "</title>\n<rect width='%d' height='%d' rx='8' fill='#fff'/>\n",
                        size.x, size.y);
    int y = PAGE_MARGIN + 10;
    for (const char *line = caption; *line; line = strchr(line, '\n') + 1, y += PAGE_LINE) {
        sqlite3_str_appendf(out, "<text x='%d' y='%d' %s>", PAGE_MARGIN, y,
                            line == caption ? "font-size='15' font-weight='bold' fill='" INK_DARK
                                              "'"
                                            : "fill='#525b69'");
        page_escape(out, line);
        sqlite3_str_appendall(out, "</text>\n");
    }
}
