/* An SVG of a route among the streets round it. North, or greater y, is up. */
#ifndef DRAW_STREETS_H
#define DRAW_STREETS_H

#include "draw/canvas.h"
#include "world/graph.h"

/* Set the first part, and then call the functions below in their order. */
typedef struct {
    Job *job;
    sqlite3_str *out;
    bool degrees; /* x is longitude and y latitude */

    Position centre;
    Position scale; /* SVG units to each of x and y */
    Vector2 size;   /* of the map, in those units */
    Vector2 pen;    /* where the last stroke ended */
} StreetMap;

/* Fits the map round some positions, at least one, and writes the top of the page. */
void streets_begin(StreetMap *map, const Position *positions, size_t count, const char *caption);

/* Draws what is in view of one street. */
void streets_add(StreetMap *map, const Position *line, size_t count);

/* Those added from now on are closed. */
void streets_begin_closed(StreetMap *map);

/* Draws the route, which may have no positions, and its ends, each of which may be NULL. */
void streets_finish(StreetMap *map, const Position *route, size_t count, const Position *start,
                    const Position *goal);

#endif
