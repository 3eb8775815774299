/* A search, recorded event by event. */
#ifndef API_TRACE_H
#define API_TRACE_H

#include "api/call.h"

typedef struct {
    Point point, previous;
    double g, h;
    bool expands; /* or else it opens */
    bool has_previous;
} Event;

typedef VEC(Event) Events;

/* As route_find, but with the reference search unless the options name another. */
bool trace_route(Call *call, const Point ends[2], Route *route, Events *events);

#endif
