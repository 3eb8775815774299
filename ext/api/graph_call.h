/* What a call needs of its graph. */
#ifndef API_GRAPH_CALL_H
#define API_GRAPH_CALL_H

#include "api/options/options.h"
#include "api/twin.h"
#include "store/map.h"

/* Whether a hierarchy must stay out of it: the answer goes by the order of the nodes' names, or by
 * the course of the search, or the user has chosen another way to search. */
bool graph_call_needs_table(const Twin *twin, const Options *options);

/* Makes an open graph ready, and gives it the positions that the options name. `ends` are the
 * function's arguments after the first. */
bool graph_call_prepare(Job *job, const Twin *twin, const Options *options, const Map *map,
                        sqlite3_value **ends, Query *query);

#endif
