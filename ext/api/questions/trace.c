/* The search itself, an event a row. */
#include "api/question.h"

enum { TRACE_SEQ, TRACE_EVENT, TRACE_PLACE, TRACE_G, TRACE_H, TRACE_PREVIOUS };

static const Output trace_outputs[] = {{"seq", "INTEGER", 0}, {"event", "TEXT", 0},
                                       {"", NULL, 0},         {"g", "REAL", 0},
                                       {"h", "REAL", 0},      {"prev_", NULL, 0}};

typedef struct {
    Rows rows;
    Trace events;
} TraceRows;

static size_t trace_list(Call *call, void *rows) {
    Trace *events = &((TraceRows *)rows)->events;
    Route route = {.total_only = true, .trace = events};
    events->count = 0;
    call_route(call, &route);
    mem_free(route.waypoints.items);
    return events->count;
}

static void trace_column(void *rows, size_t row, int column, sqlite3_context *result) {
    const TraceRows *trace = rows;
    const TraceEvent *event = &trace->events.items[row];
    Part part = rows_part(rows, column);
    if (part.output == TRACE_SEQ)
        sqlite3_result_int64(result, (sqlite3_int64)row);
    else if (part.output == TRACE_EVENT)
        sqlite3_result_text(result, event->expands ? "expand" : "open", -1, SQLITE_STATIC);
    else if (part.output == TRACE_PLACE)
        codec_give(trace->rows.codec, &event->point, part.axis, result);
    else if (part.output <= TRACE_H)
        sqlite3_result_double(result, part.output == TRACE_G ? event->g : event->h);
    else if (event->has_previous)
        codec_give(trace->rows.codec, &event->previous, part.axis, result);
}

static void trace_clear(void *rows) {
    mem_free(((TraceRows *)rows)->events.items);
}

const Question trace_question = {
    .name = "_trace",
    .parameters = {"start", "goal"},
    .use = USE_SUMMARY,
    .traces = true,
    OUTPUTS(trace_outputs),
    .rows_size = sizeof(TraceRows),
    .list = trace_list,
    .column = trace_column,
    .clear = trace_clear,
};
