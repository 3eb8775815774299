/* The questions about one search from a start: its path, its total, its counters and its events. */
#include "api/call.h"
#include "plan/graph/routing.h"
#include "store/graph/edge_table.h"

typedef struct {
    Rows rows;
    Route route;
    Trace events;
    bool stats; /* the option */
} RouteRows;

static void route_rows_clear(void *state) {
    RouteRows *rows = state;
    mem_free(rows->route.waypoints.items);
    mem_free(rows->events.items);
}

#define ROUTE_ROWS .rows_size = sizeof(RouteRows), .clear = route_rows_clear

/* The path to a goal, or to the nearest of several: one row a step. */

enum {
    PATH_STEP,
    PATH_PLACE,
    PATH_COST,
    PATH_TOTAL,
    PATH_FACING,
    PATH_REACHED,
    PATH_STATS,
    PATH_FORWARD,
    PATH_EDGE,
    PATH_GOAL_ID
};

/* clang-format off */
#define PATH_OUTPUTS \
    {"step", "INTEGER", 0}, \
    {"", NULL, 0}, \
    {"cost", "REAL", 0}, \
    {"total_cost", "REAL", 0}, \
    {"facing", "TEXT", OUTPUT_HIDDEN | OUTPUT_ON_GRIDS}, \
    {"reached", "INTEGER", OUTPUT_HIDDEN | OUTPUT_ON_GRIDS}, \
    {"stats", "TEXT", OUTPUT_HIDDEN | OUTPUT_ON_GRAPHS}, \
    {"via_forward", "INTEGER", OUTPUT_HIDDEN | OUTPUT_ON_GRAPHS | OUTPUT_COSTLY}
/* clang-format on */

static const Output path_outputs[] = {PATH_OUTPUTS,
                                      {"via_edge", "", OUTPUT_HIDDEN | OUTPUT_ON_GRAPHS}};
static const Output nearest_outputs[] = {
    PATH_OUTPUTS, {"via_edge", "", OUTPUT_ON_GRAPHS}, {"goal_point_id", "", OUTPUT_HIDDEN}};

/* The graph may be gone by the time that a row is read, so each step's direction is noted now, in
 * the field that only a grid has a use for. */
static void path_note_directions(const Call *call, Route *route) {
    if (!edge_table_prepare(call->job, &call->map, NULL)) return;
    Waypoint *steps = route->waypoints.items;
    for (size_t i = 1; i < route->waypoints.count; i++) {
        steps[i].facing = graph_step_is_forward(&call->map.indexed->world.graph, steps[i - 1].point,
                                                steps[i].point, steps[i].via, steps[i].cost);
    }
}

static size_t path_list(Call *call, void *state) {
    RouteRows *rows = state;
    Route *route = &rows->route;
    if (call->twin->question == &nearest_question && !call_points(call, 0, 0)) return 0;
    rows->stats = call->options->stats;
    if (!call_route(call, route) || route->outcome.status > STATUS_PARTIAL) return 0;
    for (size_t i = 0; call->twin->kind == KIND_GRAPH && i < route->waypoints.count; i++)
        codec_prefetch(call->map.codec, &route->waypoints.items[i].point);
    if (rows->rows.wants_costly) path_note_directions(call, route);
    return route->waypoints.count;
}

static void path_column(void *state, size_t row, int column, sqlite3_context *result) {
    const RouteRows *rows = state;
    const Route *route = &rows->route;
    const Waypoint *waypoint = &route->waypoints.items[row];
    Part part = rows_part(state, column);
    if (part.output == PATH_PLACE)
        codec_give(rows->rows.codec, &waypoint->point, part.axis, result);
    else if (part.output == PATH_STEP)
        sqlite3_result_int64(result, waypoint->step);
    else if (part.output <= PATH_TOTAL)
        sqlite3_result_double(result, part.output == PATH_COST ? waypoint->cost : waypoint->total);
    else if (part.output == PATH_FACING && waypoint->facing != NO_HEADING)
        sqlite3_result_text(result, facing_names[waypoint->facing], -1, SQLITE_STATIC);
    else if (part.output == PATH_REACHED)
        sqlite3_result_int(result, route->outcome.status == STATUS_FOUND);
    else if (part.output == PATH_STATS && rows->stats)
        counters_give_json(&route->outcome, rows->rows.rows_read, result);
    else if (part.output == PATH_FORWARD && row > 0)
        sqlite3_result_int(result, waypoint->facing);
    else if (part.output == PATH_EDGE)
        codec_give_edge(rows->rows.codec, waypoint->via, result);
    else if (part.output == PATH_GOAL_ID)
        points_give_id(rows->rows.lists[0], route->goal, result);
}

const Question path_question = {
    .name = "",
    .parameters = {"start", "goal"},
    .use = USE_PATH,
    OUTPUTS(path_outputs),
    ROUTE_ROWS,
    .list = path_list,
    .column = path_column,
};

const Question nearest_question = {
    .name = "_nearest",
    .parameters = {"start", "goals"},
    .use = USE_NEAREST,
    OUTPUTS(nearest_outputs),
    ROUTE_ROWS,
    .list = path_list,
    .column = path_column,
};

/* The total of the cheapest path, and of a given one. */

static void cost_finish(bool judged, Route *route, sqlite3_context *result) {
    if (judged && route->outcome.status <= STATUS_PARTIAL)
        sqlite3_result_double(result, route->outcome.total);
    mem_free(route->waypoints.items);
}

static void cost_give(Call *call, sqlite3_context *result) {
    Route route = {.total_only = true};
    cost_finish(call_route(call, &route), &route, result);
}

static void check_give(Call *call, sqlite3_context *result) {
    /* A table would not do, since its rows have no order. */
    const Sites *path = (Sites *)call_points(call, 0, POINTS_NOT_A_TABLE | POINTS_UNNAMED);
    Route route = {.total_only = true, .outcome.status = STATUS_NO_PATH};
    cost_finish(path && planner_check(&call->planner, path->list.items, path->list.count, &route),
                &route, result);
}

const Question cost_question = {
    .name = "_cost", .parameters = {"start", "goal"}, .use = USE_SUMMARY, .give = cost_give};

const Question check_question = {
    .name = "_check", .parameters = {"path"}, .use = USE_CHECK, .give = check_give};

/* How the search went: one row. */

enum { STATS_STATUS, STATS_TOTAL, STATS_STEPS, STATS_ALGORITHM, STATS_FIRST_COUNTER };

static const Output stats_outputs[] = {
    {"status", "TEXT", 0},       {"total_cost", "REAL", 0},
    {"steps", "INTEGER", 0},     {"algorithm", "TEXT", 0},
    {"expanded", "INTEGER", 0},  {"stale_pops", "INTEGER", 0},
    {"max_open", "INTEGER", 0},  {"heuristic_violations", "INTEGER", 0},
    {"rows_read", "INTEGER", 0}, {"landmarks_used", "INTEGER", OUTPUT_HIDDEN}};

static Value stats_value(const Outcome *outcome, int64_t rows_read, int column) {
    static const char *const statuses[] = {"found", "partial",       "no_path",
                                           "limit", "blocked_start", "blocked_goal"};
    const int64_t counters[] = {outcome->expanded,   outcome->stale_pops, outcome->max_open,
                                outcome->violations, rows_read,           outcome->landmarks};
    if (column >= STATS_FIRST_COUNTER)
        return value_of_integer(counters[column - STATS_FIRST_COUNTER]);
    if (column == STATS_STATUS || column == STATS_ALGORITHM) {
        const char *name = column == STATS_STATUS ? statuses[outcome->status] : outcome->algorithm;
        return name ? value_of_text(name, strlen(name)) : (Value){.type = SQLITE_NULL};
    }
    if (outcome->status > STATUS_PARTIAL) return (Value){.type = SQLITE_NULL};
    return column == STATS_TOTAL ? value_of_real(outcome->total) : value_of_integer(outcome->steps);
}

void counters_give_json(const Outcome *outcome, int64_t rows_read, sqlite3_context *result) {
    sqlite3_str *out = sqlite3_str_new(NULL);
    for (int column = 0; stats_outputs[column].flags != OUTPUT_HIDDEN; column++) {
        Value value = stats_value(outcome, rows_read, column);
        sqlite3_str_appendf(out, "%c\"%s\":", column ? ',' : '{', stats_outputs[column].name);
        json_write(out, &(Json){value.numeric ? JSON_NUMBER : JSON_TEXT, .value = value});
    }
    sqlite3_str_appendall(out, "}");
    json_give(result, out);
}

/* A limit or a blocked end is no error here, but a status. */
static size_t stats_list(Call *call, void *rows) {
    Route *route = &((RouteRows *)rows)->route;
    /* A graph's hierarchy can give a total without knowing its steps. */
    route->total_only = call->twin->kind != KIND_GRAPH;
    if (planner_route(&call->planner, call->ends[0], &(Site){call->ends[1], 0}, 1, route) &&
        (route->outcome.status == STATUS_NO_PATH || route->outcome.status == STATUS_PARTIAL))
        call_check_spacing(call);
    return 1;
}

static void stats_column(void *state, size_t row, int column, sqlite3_context *result) {
    (void)row;
    const RouteRows *rows = state;
    Value value = stats_value(&rows->route.outcome, rows->rows.rows_read, column);
    value_result(result, &value);
}

const Question stats_question = {
    .name = "_stats",
    .parameters = {"start", "goal"},
    .use = USE_SUMMARY,
    OUTPUTS(stats_outputs),
    ROUTE_ROWS,
    .list = stats_list,
    .column = stats_column,
};

/* The search itself: an event a row. */

enum { TRACE_SEQ, TRACE_EVENT, TRACE_PLACE, TRACE_G, TRACE_H, TRACE_PREVIOUS };

static const Output trace_outputs[] = {{"seq", "INTEGER", 0}, {"event", "TEXT", 0},
                                       {"", NULL, 0},         {"g", "REAL", 0},
                                       {"h", "REAL", 0},      {"prev_", NULL, 0}};

static size_t trace_list(Call *call, void *state) {
    RouteRows *rows = state;
    rows->route.total_only = true;
    rows->route.trace = &rows->events;
    rows->events.count = 0;
    call_route(call, &rows->route);
    return rows->events.count;
}

static void trace_column(void *state, size_t row, int column, sqlite3_context *result) {
    const RouteRows *rows = state;
    const TraceEvent *event = &rows->events.items[row];
    Part part = rows_part(state, column);
    if (part.output == TRACE_SEQ)
        sqlite3_result_int64(result, (sqlite3_int64)row);
    else if (part.output == TRACE_EVENT)
        sqlite3_result_text(result, event->expands ? "expand" : "open", -1, SQLITE_STATIC);
    else if (part.output == TRACE_PLACE)
        codec_give(rows->rows.codec, &event->point, part.axis, result);
    else if (part.output <= TRACE_H)
        sqlite3_result_double(result, part.output == TRACE_G ? event->g : event->h);
    else if (event->has_previous)
        codec_give(rows->rows.codec, &event->previous, part.axis, result);
}

const Question trace_question = {
    .name = "_trace",
    .parameters = {"start", "goal"},
    .use = USE_SUMMARY,
    .traces = true,
    OUTPUTS(trace_outputs),
    ROUTE_ROWS,
    .list = trace_list,
    .column = trace_column,
};
