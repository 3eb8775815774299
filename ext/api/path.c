/* astar and astar_nearest: a path, one row a step. */
#include "api/call.h"
#include "api/functions.h"

#define PATH_COLUMNS                                                                               \
    "step INTEGER, " PAIR("") ", cost REAL, total_cost REAL, " PAIR_ALIASES(                       \
        "") ", "                                                                                   \
            "facing TEXT HIDDEN, reached INTEGER HIDDEN"
enum { PATH_STEP, PATH_X, PATH_Y, PATH_COST, PATH_TOTAL, PATH_COL, PATH_ROW, PATH_FACING };

typedef struct {
    Scope scope;
    Route route;
} PathRows;

static void path_search(Call *call, Point start, const Point *goals, size_t count, Route *route,
                        TableCall *table) {
    if (route_find(&call->scene, start, goals, count, route) &&
        call_judge(call, route->outcome.status, route->blocked) &&
        route->outcome.status <= STATUS_PARTIAL)
        table->end = route->waypoints.count;
}

static void path_run(Job *job, void *state, TableCall *table) {
    PathRows *rows = state;
    Call call;
    Point ends[2];
    if (call_begin(&call, job, &rows->scope, table->arguments[ENDS_ARGUMENTS], USE_PATH, "astar") &&
        call_open_ends(&call, table->arguments, ends))
        path_search(&call, ends[0], &ends[1], 1, &rows->route, table);
    call_end(&call);
}

static void nearest_run(Job *job, void *state, TableCall *table) {
    enum { SOURCE, START, GOALS = 3, OPTIONS };
    PathRows *rows = state;
    sqlite3_value **arguments = table->arguments;
    Call call;
    Point start;
    if (call_begin(&call, job, &rows->scope, arguments[OPTIONS], USE_PATH, "astar_nearest") &&
        call_pair(&call, arguments + START, "start", &start) &&
        call_open_map(&call, arguments[SOURCE], false)) {
        const Points *goals = call_points(&call, arguments[GOALS], "the goals", true);
        if (goals)
            path_search(&call, call_point(&call, start), goals->list.items, goals->list.count,
                        &rows->route, table);
    }
    call_end(&call);
}

static void path_column(void *state, size_t row, int column, sqlite3_context *result) {
    const Route *route = &((PathRows *)state)->route;
    const Waypoint *waypoint = &route->waypoints.items[row];
    switch (column) {
    case PATH_STEP:
        sqlite3_result_int64(result, (sqlite3_int64)row);
        break;
    case PATH_X:
    case PATH_COL:
        sqlite3_result_int64(result, waypoint->point.x);
        break;
    case PATH_Y:
    case PATH_ROW:
        sqlite3_result_int64(result, waypoint->point.y);
        break;
    case PATH_COST:
        sqlite3_result_double(result, waypoint->cost);
        break;
    case PATH_TOTAL:
        sqlite3_result_double(result, waypoint->total);
        break;
    case PATH_FACING:
        if (waypoint->facing != NO_HEADING)
            sqlite3_result_text(result, options_facing_name(waypoint->facing), -1, SQLITE_STATIC);
        break;
    default:
        sqlite3_result_int(result, route->outcome.status == STATUS_FOUND);
    }
}

static void path_clear(void *state) {
    PathRows *rows = state;
    scope_end(&rows->scope);
    mem_free(rows->route.waypoints.items);
}

const TableFunction path_function = {
    .name = "astar",
    .usage = ENDS_USAGE,
    .required = ENDS_ARGUMENTS,
    .optional = 1,
    .columns = PATH_COLUMNS,
    .state_size = sizeof(PathRows),
    .run = path_run,
    .column = path_column,
    .clear = path_clear,
};

const TableFunction nearest_function = {
    .name = "astar_nearest",
    .usage = "source, x0, y0, goals [, options]",
    .required = 4,
    .optional = 1,
    .columns = PATH_COLUMNS,
    .state_size = sizeof(PathRows),
    .run = nearest_run,
    .column = path_column,
    .clear = path_clear,
};
