/* Writing JSON into a string builder. */
#ifndef TILEMAP_EMIT_H
#define TILEMAP_EMIT_H

#include "base/job.h"
#include "tilemap/tiling.h"

/* Begins a member, or with a NULL key an element, after a comma if one is due. */
void emit_key(sqlite3_str *out, const char *key);
/* NULL is null. */
void emit_text(sqlite3_str *out, const char *text);
/* With no more digits than it takes to read back the same. */
void emit_number(sqlite3_str *out, double number);
/* [x,y], and an array of those. */
void emit_point(sqlite3_str *out, Vec2 point);
void emit_points(sqlite3_str *out, const Vec2 *points, size_t count);

/* A member that is an array. */
void emit_numbers(sqlite3_str *out, const char *key, const double *numbers, size_t count);

#endif
