/* What the SVG pictures of grids and of streets share: the page, the inks and the signs.
 *
 * No meaning rests on hue alone: costs differ in lightness, and every mark has its own shape.
 * There is no script and no style sheet, so the picture works in an <img>, and when pasted into a
 * page it changes nothing else there. */
#ifndef DRAW_SVG_H
#define DRAW_SVG_H

#include "draw/picture.h"

#define INK_PAPER "#faf5e4"
#define INK_DARK "#252d3a"
#define INK_PATH "#bf3000"
#define INK_SEARCH "#0a67b1"
#define INK_LINK "#6a3d9a"
#define INK_LOCK "#7a4a00"

/* In pixels. The viewer chooses the font, so the width of a letter is a generous guess. */
enum { PAGE_MARGIN = 20, PAGE_LETTER = 7, PAGE_MAP_SIDE = 840, PAGE_LEAST_SIDE = 440 };

/* The caption's width, and how far down the page the map begins. */
Vector2 svg_caption_size(const char *caption);

/* Opens the <svg>, and writes its background and its caption. */
void svg_begin_page(sqlite3_str *out, Vector2 size, const char *caption);

/* The sign for a start, a goal, the end of a path that falls short, or a change of floor. `scale`
 * is in pixels to a unit. */
void svg_sign(sqlite3_str *out, double scale, Vector2 centre, Symbol symbol);

#endif
