/* What the questions that draw have in common. */
#ifndef API_DRAW_DRAW_H
#define API_DRAW_DRAW_H

#include "api/call.h"
#include "draw/drawing.h"

/* A drawing with all that the call's options decide, but for the search. */
Drawing draw_begin(const Call *call);
void draw_write(const Drawing *drawing, sqlite3_context *result);

/* Writes the caption of a path's picture, once the rest of that is filled in. */
bool draw_caption(const Call *call, Drawing *drawing);
/* Ends the line that says what was asked, and adds which part of the map is shown. */
void draw_caption_window(const Call *call, const Drawing *drawing, sqlite3_str *out);
/* Lists the links and crossings that are left out. */
void draw_caption_extras(const Drawing *drawing, sqlite3_str *out);

#endif
