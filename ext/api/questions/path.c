/* The path to a goal, or to the nearest of several: one row a step. */
#include "api/question.h"
#include "plan/graph/routing.h"
#include "store/graph/network.h"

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

typedef struct {
    Rows rows;
    Route route;
    bool stats;
} PathRows;

/* The graph may be gone by the time that a row is read, so each step's direction is noted now, in
 * the field that only a grid has a use for. */
static void path_note_directions(const Call *call, Route *route) {
    if (!network_prepare(call->job, &call->map, NULL)) return;
    Waypoint *steps = route->waypoints.items;
    for (size_t i = 1; i < route->waypoints.count; i++) {
        steps[i].facing = graph_step_is_forward(&call->map.indexed->world.graph, steps[i - 1].point,
                                                steps[i].point, steps[i].via, steps[i].cost);
    }
}

static size_t path_count(const Call *call, PathRows *path) {
    path->stats = call->options->stats;
    if (path->route.outcome.status > STATUS_PARTIAL) return 0;
    for (size_t i = 0; call->twin->kind == KIND_GRAPH && i < path->route.waypoints.count; i++)
        codec_prefetch(call->map.codec, &path->route.waypoints.items[i].point);
    if (path->rows.wants_costly) path_note_directions(call, &path->route);
    return path->route.waypoints.count;
}

static size_t path_list(Call *call, void *rows) {
    PathRows *path = rows;
    return call_route(call, &path->route) ? path_count(call, path) : 0;
}

static size_t nearest_list(Call *call, void *rows) {
    PathRows *path = rows;
    const Sites *goals = (Sites *)call_points(call, 0, call_goals_form(call));
    if (!goals || !planner_route(&call->planner, call->ends[0], goals->list.items,
                                 goals->list.count, &path->route))
        return 0;
    return call_judge_route(call, &path->route) ? path_count(call, path) : 0;
}

static void path_give_hidden(const PathRows *path, const Waypoint *waypoint, int output,
                             sqlite3_context *result) {
    const Route *route = &path->route;
    if (output == PATH_FACING && waypoint->facing != NO_HEADING)
        sqlite3_result_text(result, options_facing_name(waypoint->facing), -1, SQLITE_STATIC);
    else if (output == PATH_REACHED)
        sqlite3_result_int(result, route->outcome.status == STATUS_FOUND);
    else if (output == PATH_STATS && path->stats)
        counters_give_json(&route->outcome, path->rows.rows_read, result);
    else if (output == PATH_FORWARD && waypoint != route->waypoints.items)
        sqlite3_result_int(result, waypoint->facing);
    else if (output == PATH_EDGE)
        codec_give_edge(path->rows.codec, waypoint->via, result);
    else if (output == PATH_GOAL_ID)
        points_give_id(path->rows.lists[0], route->goal, result);
}

static void path_column(void *rows, size_t row, int column, sqlite3_context *result) {
    const PathRows *path = rows;
    const Waypoint *waypoint = &path->route.waypoints.items[row];
    Part part = rows_part(rows, column);
    if (part.output == PATH_PLACE)
        codec_give(path->rows.codec, &waypoint->point, part.axis, result);
    else if (part.output == PATH_STEP)
        sqlite3_result_int64(result, waypoint->step);
    else if (part.output <= PATH_TOTAL)
        sqlite3_result_double(result, part.output == PATH_COST ? waypoint->cost : waypoint->total);
    else
        path_give_hidden(path, waypoint, part.output, result);
}

static void path_clear(void *rows) {
    mem_free(((PathRows *)rows)->route.waypoints.items);
}

const Question path_question = {
    .name = "",
    .parameters = {"start", "goal"},
    .use = USE_PATH,
    OUTPUTS(path_outputs),
    .rows_size = sizeof(PathRows),
    .list = path_list,
    .column = path_column,
    .clear = path_clear,
};

const Question nearest_question = {
    .name = "_nearest",
    .parameters = {"start", "goals"},
    .use = USE_NEAREST,
    OUTPUTS(nearest_outputs),
    .rows_size = sizeof(PathRows),
    .list = nearest_list,
    .column = path_column,
    .clear = path_clear,
};
