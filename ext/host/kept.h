/* Statements that are prepared once and kept between calls.
 *
 * sqlite3_close refuses while a statement exists, but it first disconnects virtual tables. So an
 * empty one, the anchor, is connected before anything is kept, and finalizes it all as it goes.
 *
 * A host may also finalize our statements itself, through sqlite3_next_stmt. Each has a pointer
 * bound to the parameter :kept, whose destructor tells us. */
#ifndef HOST_KEPT_H
#define HOST_KEPT_H

#include "host/state.h"

/* The kept statement, prepared now if need be. Its SQL must use :kept, which reads as NULL, and
 * must name no view, since a view may hold on to our tables. The caller resets it after use. */
sqlite3_stmt *kept_statement(Job *job, KeptStatement *kept, const char *format, ...);

void kept_finalize(KeptStatement *kept);

#endif
