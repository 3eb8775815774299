/* astar_graph_geojson and astar_graph_snap. */
#include "api/geometry/call_shapes.h"

#include "api/question.h"

bool call_route_line(Call *call, const Shapes *shapes, const Route *route, Polyline *line) {
    Job *job = call->job;
    const Graph *graph = &call->map.indexed->world.graph;
    const Waypoint *first = route->waypoints.items, *last = first + route->waypoints.count - 1;
    /* Only a part of an edge needs measuring. */
    bool degrees = false;
    if (point_is_on_edge(first->point) || point_is_on_edge(last->point))
        call_in_degrees(call, shapes, &degrees);
    if (first == last && job_ok(job)) {
        /* A path of no steps stays at a point, whose position some edge knows. */
        bool on_edge = point_is_on_edge(first->point);
        HalfEdge half = on_edge ? 2 * point_edge(first->point) : 0;
        while (half_edge_tail(graph, half) != first->point.x)
            half++;
        double fraction = on_edge ? point_fraction(first->point) : half % 2;
        shapes_append(job, shapes, graph, half / 2, fraction, fraction, degrees, line);
    }
    for (const Waypoint *to = first + 1; to <= last && job_ok(job); to++) {
        Point from = to[-1].point;
        bool forward = graph_step_is_forward(graph, from, to->point, to->via, to->cost);
        shapes_append(
            job, shapes, graph, to->via, point_is_on_edge(from) ? point_fraction(from) : !forward,
            point_is_on_edge(to->point) ? point_fraction(to->point) : forward, degrees, line);
    }
    if (line->count != 1 || !job_ok(job)) return job_ok(job);
    Position only = line->items[0];
    return VEC_PUSH(job, line, only);
}

static void geojson_give(Call *call, sqlite3_context *result) {
    AUTO_DROP Shapes *shapes = call_shapes(call);
    AUTO_FREE Polyline line = {0};
    Route route = {0};
    bool found = shapes && call_route(call, &route) && route.outcome.status == STATUS_FOUND &&
                 call_route_line(call, shapes, &route, &line);
    mem_free(route.waypoints.items);
    if (!found) return;
    sqlite3_str *out = sqlite3_str_new(NULL);
    sqlite3_str_appendall(out, "{\"type\":\"Feature\",");
    /* Without this older member, a reader would take any coordinates for WGS 84. */
    const char *crs = shapes->lines.crs;
    if (crs) {
        sqlite3_str_appendall(out, "\"crs\":{\"type\":\"name\",\"properties\":{\"name\":");
        json_write(out, &(Json){JSON_TEXT, .value = value_of_text(crs, strlen(crs))});
        sqlite3_str_appendall(out, "}},");
    }
    sqlite3_str_appendf(
        out, "\"properties\":{\"total_cost\":%!.15g},\"geometry\":", route.outcome.total);
    line_write_json(out, line.items, NULL, line.count);
    sqlite3_str_appendall(out, "}");
    json_give(result, out);
}

/* False, with no error, if a coordinate is NULL. */
static bool snap_read_position(Call *call, bool degrees, Position *position) {
    Value x = value_numeric(call->job, call->arguments[0]);
    Value y = value_numeric(call->job, call->arguments[1]);
    if (value_is_blank(&x) || value_is_blank(&y)) return false;
    *position = (Position){x.real, y.real};
    return (x.numeric && y.numeric && fabs(x.real) <= (degrees ? 360 : FURTHEST_POSITION) &&
            fabs(y.real) <= (degrees ? 90 : FURTHEST_POSITION)) ||
           job_fail(call->job, "(%s, %s) is no position; give %s", value_shown(&x).text,
                    value_shown(&y).text,
                    degrees ? "the longitude and then the latitude, in degrees"
                            : "two numbers between -1e150 and 1e150");
}

static void snap_give(Call *call, sqlite3_context *result) {
    AUTO_DROP Shapes *shapes = call_shapes(call);
    bool degrees;
    Position position;
    Snap snap;
    bool found = shapes && call_in_degrees(call, shapes, &degrees) &&
                 snap_read_position(call, degrees, &position) &&
                 shapes_snap(call->job, shapes, &call->map, position, degrees, &snap) &&
                 snap.distance <= call->options->max_distance;
    if (!found) return;
    Json id = {.value = values_get(&call->map.codec->edges, snap.edge)};
    id.type = id.value.numeric ? JSON_NUMBER : JSON_TEXT;
    if (!id.value.numeric && id.value.type != SQLITE_TEXT) {
        job_fail(call->job,
                 "the nearest edge of %s has %s for its id; give each edge a number or text, in "
                 "a column id",
                 call->map.source->name, value_shown(&id.value).text);
        return;
    }
    sqlite3_str *out = sqlite3_str_new(NULL);
    sqlite3_str_appendall(out, "{\"edge\":");
    json_write(out, &id);
    sqlite3_str_appendf(out, ",\"fraction\":%!.15g,\"x\":%!.15g,\"y\":%!.15g,\"distance\":%!.15g}",
                        snap.fraction, snap.position.x, snap.position.y, snap.distance);
    json_give(result, out);
}

const Question geojson_question = {
    .name = "_geojson",
    .parameters = {"start", "goal"},
    .use = USE_GEOJSON,
    .graphs_only = true,
    .gives_json = true,
    .give = geojson_give,
};

const Question snap_question = {
    .name = "_snap",
    .parameters = {"x", "y"},
    .use = USE_SNAP,
    .graphs_only = true,
    .gives_json = true,
    .give = snap_give,
};
