/* What the questions that draw have in common. */
#ifndef API_DRAW_DRAW_H
#define API_DRAW_DRAW_H

#include "api/call.h"
#include "draw/drawing.h"

/* A drawing with all that the call's options decide, but for the search. */
Drawing draw_begin(const Call *call);
void draw_write(const Drawing *drawing, sqlite3_context *result);
/* Frees `out`, and makes its text the result unless the job has failed. */
void draw_give_text(Job *job, sqlite3_str *out, sqlite3_context *result);

/* Writes the caption of a path's picture, once the rest of that is filled in. */
bool draw_caption(const Call *call, Drawing *drawing);
/* The first line: the source, and what was found. */
void draw_caption_title(const Call *call, const Outcome *outcome, sqlite3_str *out);
/* Ends the line that says what was asked, and adds which part of the map is shown. */
void draw_caption_window(const Call *call, const Drawing *drawing, sqlite3_str *out);
/* Lists the links and crossings that are left out. */
void draw_caption_extras(const Drawing *drawing, sqlite3_str *out);

/* Pins the doors and keys that lie in the picture, and adds their names to the caption. */
void draw_locks(const Call *call, Drawing *drawing, sqlite3_str *caption);

#endif
