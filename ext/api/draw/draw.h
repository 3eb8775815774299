/* What the pictures of grids and of streets share. */
#ifndef API_DRAW_DRAW_H
#define API_DRAW_DRAW_H

#include "api/call.h"

/* A caption whose title is the name of the source, and what a search for a path found. */
sqlite3_str *caption_of_outcome(const Call *call, const Outcome *outcome);

#endif
