/* What the questions that draw have in common: the caption, and handing the result over. */
#ifndef API_DRAW_DRAW_H
#define API_DRAW_DRAW_H

#include "api/question.h"
#include "draw/picture.h"

/* A picture with all that the call's options decide, but for the search. */
Picture draw_begin(const Call *call);

/* A caption that holds the name of the source. */
sqlite3_str *caption_begin(const Call *call);
/* Appends `lead`, the count and the noun, in the plural where it must be. */
void caption_count(sqlite3_str *caption, const char *lead, size_t count, const char *noun);
/* Ends the title with what a search for a path found. */
void caption_outcome(sqlite3_str *caption, const Outcome *outcome);

/* Composes the picture, ends the caption with what is shown and what is not, and gives both as the
 * result, unless the job has failed. It frees both. */
void draw_finish(const Call *call, Picture *picture, sqlite3_str *caption, sqlite3_context *result);

#endif
