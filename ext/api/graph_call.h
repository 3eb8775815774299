/* What a call needs of its graph. */
#ifndef API_GRAPH_CALL_H
#define API_GRAPH_CALL_H

#include "api/options/options.h"
#include "api/twin.h"
#include "store/map.h"

/* Whether a hierarchy must stay out of it: the answer goes by the order of the nodes' names, or by
 * the course of the search, or the user has chosen another way to search. */
bool graph_call_needs_table(const Twin *twin, const Options *options);

/* Makes an open graph ready, with the positions and the turns that the options name. `ends` are the
 * function's arguments after the first. */
bool graph_call_prepare(Job *job, const Twin *twin, const Options *options, const Map *map,
                        sqlite3_value **ends, Query *query);

/* Of POINTS_ON_EDGES and POINTS_WHOLE_EDGES, those that a function's lists and options may have. */
unsigned graph_call_forms(const Twin *twin);

/* Makes a start or goal that names no node a point on an edge, if it is written as one. */
bool graph_call_place_end(Job *job, const Map *map, const Value *given, Point *end);

#endif
