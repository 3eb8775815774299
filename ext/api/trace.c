/* astar_trace: the search itself, an event a row. */
#include "api/trace.h"

#include "api/functions.h"

enum {
    TRACE_SEQ,
    TRACE_EVENT,
    TRACE_X,
    TRACE_Y,
    TRACE_G,
    TRACE_H,
    TRACE_PREV_X,
    TRACE_PREV_Y,
    TRACE_FIRST_ALIAS
};

typedef struct {
    Scope scope;
    Events events;
} TraceRows;

static Point trace_point(const Search *search, const Node *node) {
    const Mover *mover = search->space.world;
    return grid_point(mover->grid, mover_cell(mover, node->state));
}

static bool trace_hear(void *listener, const Search *search, const Node *node, double h) {
    Events *events = listener;
    Event event = {trace_point(search, node), {0, 0}, node->g, h, node->closed,
                   node->parent != NO_NODE};
    if (event.has_previous) event.previous = trace_point(search, search_node(search, node->parent));
    return VEC_PUSH(search->job, events, event);
}

bool trace_route(Call *call, const Point ends[2], Route *route, Events *events) {
    if (!options_has(call->options, "algorithm")) call->style.method.algorithm = ALGORITHM_ASTAR;
    Observer observer = {trace_hear, events};
    events->count = 0;
    route->observer = &observer;
    route_find(&call->scene, ends[0], &ends[1], 1, route);
    route->observer = NULL;
    return job_ok(call->job);
}

static void trace_run(Job *job, void *state, TableCall *table) {
    TraceRows *rows = state;
    Call call;
    Point ends[2];
    if (call_begin(&call, job, &rows->scope, table->arguments[ENDS_ARGUMENTS], USE_PATH,
                   "astar_trace") &&
        call_open_ends(&call, table->arguments, ends)) {
        Route route = {0};
        if (trace_route(&call, ends, &route, &rows->events))
            call_judge(&call, route.outcome.status, route.blocked);
        mem_free(route.waypoints.items);
        table->end = rows->events.count;
    }
    call_end(&call);
}

static void trace_column(void *state, size_t row, int column, sqlite3_context *result) {
    static const int aliased[] = {TRACE_X, TRACE_Y, TRACE_PREV_X, TRACE_PREV_Y};
    const Event *event = &((TraceRows *)state)->events.items[row];
    if (column >= TRACE_FIRST_ALIAS) column = aliased[column - TRACE_FIRST_ALIAS];
    if (column == TRACE_SEQ)
        sqlite3_result_int64(result, (sqlite3_int64)row);
    else if (column == TRACE_EVENT)
        sqlite3_result_text(result, event->expands ? "expand" : "open", -1, SQLITE_STATIC);
    else if (column <= TRACE_Y)
        sqlite3_result_int64(result, column == TRACE_X ? event->point.x : event->point.y);
    else if (column <= TRACE_H)
        sqlite3_result_double(result, column == TRACE_G ? event->g : event->h);
    else if (event->has_previous)
        sqlite3_result_int64(result,
                             column == TRACE_PREV_X ? event->previous.x : event->previous.y);
}

static void trace_clear(void *state) {
    TraceRows *rows = state;
    scope_end(&rows->scope);
    mem_free(rows->events.items);
}

const TableFunction trace_function = {
    .name = "astar_trace",
    .usage = ENDS_USAGE,
    .required = ENDS_ARGUMENTS,
    .optional = 1,
    .columns = "seq INTEGER, event TEXT, " PAIR("") ", g REAL, h REAL, " PAIR(
        "prev_") ", " PAIR_ALIASES("") ", " PAIR_ALIASES("prev_"),
    .state_size = sizeof(TraceRows),
    .run = trace_run,
    .column = trace_column,
    .clear = trace_clear,
};
