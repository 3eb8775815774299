/* Writing JSON into a string builder. */
#ifndef TILEMAP_EMIT_H
#define TILEMAP_EMIT_H

#include "tilemap/tiling.h"

/* Appends the format, with the next argument in place of each of these:
 *   %n  a double, as emit_number writes it     %t  a C string, quoted; NULL is null
 *   %p  a Vec2, as [x,y]                       %s  a C string that is JSON already
 * "%," takes no argument, and is a comma unless an array or an object has just begun. */
void emit(sqlite3_str *out, const char *format, ...);

/* With no more digits than it takes to read back the same. */
void emit_number(sqlite3_str *out, double number);
/* An array of [x,y], which must not be empty. */
void emit_points(sqlite3_str *out, const Vec2 *points, size_t count);

#endif
