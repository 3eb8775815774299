/* How a search went, in words. */
#ifndef API_QUESTIONS_COUNTERS_H
#define API_QUESTIONS_COUNTERS_H

#include "search/method.h"

const char *status_name(Status status);

/* A JSON object with the columns of astar_stats. */
void counters_give_json(const Outcome *outcome, int64_t rows_read, sqlite3_context *result);

#endif
