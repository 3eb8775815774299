/* The counters of a search, as astar_stats gives them. */
#ifndef API_STATS_H
#define API_STATS_H

#include "search/search.h"

/* A JSON object with astar_stats' columns, for mem_free. */
char *stats_json(Job *job, const Outcome *outcome, int64_t rows_read);

#endif
