/* Checks JSON against the grammar of RFC 8259, and drops its white space.
 *
 * SQLite's json() would do it, but before 3.42 it cannot say where a fault lies, and before 3.45 it
 * builds a node of 16 bytes for each cell of a layer. */
#ifndef TILEMAP_COMPACT_H
#define TILEMAP_COMPACT_H

#include "tilemap/lexer.h"

enum { DEEPEST_DOCUMENT = 200 };

/* The one value that the text holds, for mem_free. On failure NULL, with `lexer` on the fault. */
char *compact_json(Job *job, Lexer *lexer);

#endif
