/* The rows of a path whose states are SQL values, for astar_graph and astar_search. */
#ifndef API_NAMED_PATH_H
#define API_NAMED_PATH_H

#include "api/connection.h"
#include "host/table.h"

#define NAMED_PATH_COLUMNS(name)                                                                   \
    "step INTEGER, " name ", cost REAL, total_cost REAL, stats TEXT HIDDEN"

typedef struct {
    Value name; /* owns its bytes */
    double cost, total;
} NamedStep;

/* A table function's state. */
typedef struct {
    Scope scope;
    VEC(NamedStep) steps;
    Outcome outcome;
    char *stats;
} NamedPath;

/* What the states of a search's world stand for. */
typedef struct {
    bool (*is_goal)(void *world, State state);
    /* The value may use `digits` for its bytes. */
    Value (*name)(void *world, State state, char digits[24]);
    bool (*shortcut)(Search *search, State start, uint32_t *last); /* as graph_shortcut, or NULL */
    bool stats;
    int64_t rows_read;
} Naming;

/* Runs the search, which has not begun, and makes the call's rows of its path. */
void named_path_find(NamedPath *path, Search *search, State start, const Naming *naming,
                     TableCall *table);

/* A repeated call reads no rows, and its `stats` say so. */
void named_path_repeat(Job *job, void *state);
void named_path_column(void *state, size_t row, int column, sqlite3_context *result);
void named_path_clear(void *state);

#endif
