/* An SVG of a route among the streets round it. North, or greater y, is up. */
#ifndef DRAW_STREETS_H
#define DRAW_STREETS_H

#include "draw/picture.h"

/* Set the first part. */
typedef struct {
    Job *job;
    sqlite3_str *out;
    bool degrees; /* x is longitude and y latitude */

    Position centre;
    Position scale; /* SVG units to each of x and y */
    Vector2 size;   /* of the map, in those units */
    Vector2 pen;    /* where the last stroke ended */
} StreetMap;

/* From the bottom up. The casing is the white border of the route. */
typedef enum { STREETS_OPEN, STREETS_CLOSED, STREETS_CASING, STREETS_ROUTE } StreetLayer;

/* Fits the map round some positions, at least one, and writes the top of the page. */
void streets_begin(StreetMap *map, const Position *positions, size_t count, const char *caption);

/* Each layer is begun in turn, and then what is in view of each of its lines is added. */
void streets_begin_layer(StreetMap *map, StreetLayer layer);
void streets_add(StreetMap *map, const Position *line, size_t count);

/* Draws the route's ends, each of which may be NULL, and closes the page. */
void streets_finish(StreetMap *map, const Position *start, const Position *goal);

#endif
