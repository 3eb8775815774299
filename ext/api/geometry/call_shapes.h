/* The shapes of a call's graph. Its call must have loaded all of the graph. */
#ifndef API_GEOMETRY_CALL_SHAPES_H
#define API_GEOMETRY_CALL_SHAPES_H

#include "api/call.h"
#include "store/geometry/shapes.h"

/* Held for the caller. */
static inline Shapes *call_shapes(Call *call) {
    return shapes_of_map(call->job, &call->map, call->options->nodes);
}

/* Fails if only the option "degrees" could tell, and it is not given. */
static inline bool call_in_degrees(Call *call, const Shapes *shapes, bool *degrees) {
    return system_in_degrees(call->job, shapes->system, json_member(call->options->json, "degrees"),
                             call->map.source->name, degrees);
}

/* Appends a path's line, in the direction of travel. It has at least two vertices. */
bool call_route_line(Call *call, const Shapes *shapes, const Route *route, Polyline *line);

#endif
