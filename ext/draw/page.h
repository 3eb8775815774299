/* The top of an SVG page. A caption is lines that each end in a newline, and the first is the
 * title. */
#ifndef DRAW_PAGE_H
#define DRAW_PAGE_H

#include "draw/picture.h"

/* In pixels. The viewer chooses the font, so the width of a letter is a generous guess. */
enum { PAGE_MARGIN = 20, PAGE_LETTER = 7 };

Vector2 page_caption_size(const char *caption);

/* Opens the <svg>, and writes its background and its caption. */
void page_begin(sqlite3_str *out, Vector2 size, const char *caption);

#endif
