/* astar_graph_draw: a path among the streets round it, as SVG. */
#include "draw/streets.h"

#include "api/draw/draw.h"
#include "api/geometry/call_shapes.h"
#include "host/sql.h"

static void add_streets(StreetMap *map, const Shapes *shapes, const Graph *graph, bool closed) {
    for (uint32_t n = 0; n < graph->edges.count && job_work(map->job, 1) && job_ok(map->job); n++) {
        const GraphEdge *edge = &graph->edges.items[n];
        if (!edge->ends[0] || closed != (isinf(edge->costs[0]) && isinf(edge->costs[1]))) continue;
        Position spare[2];
        size_t count;
        const Position *line = shapes_line(shapes, graph, n, spare, &count);
        streets_add(map, line, count);
    }
}

/* Lists the path's line, or without a path the positions of those ends that are in the graph. */
static bool list_subject(Call *call, const Shapes *shapes, const Route *route, Polyline *line) {
    if (route->outcome.status == STATUS_FOUND) return call_route_line(call, shapes, route, line);
    for (int end = 0; end < 2 && job_ok(call->job); end++) {
        Route stay = {.waypoints = {&(Waypoint){.point = call->ends[end]}, 1, 1}};
        if (call->ends[end].x != NO_PLACE) call_route_line(call, shapes, &stay, line);
    }
    return job_ok(call->job);
}

/* If neither end is in the graph, there is nothing to draw, and the result is NULL. */
static void streets_give(Call *call, sqlite3_context *result) {
    Job *job = call->job;
    AUTO_DROP Shapes *shapes = call_shapes(call);
    AUTO_FREE Polyline line = {0};
    StreetMap map = {.job = job};
    Route route = {0};
    if (shapes && call_in_degrees(call, shapes, &map.degrees) && call_route(call, &route))
        list_subject(call, shapes, &route, &line);
    mem_free(route.waypoints.items);
    sqlite3_str *title = caption_begin(call);
    caption_outcome(title, &route.outcome);
    AUTO_FREE char *caption = sql_finish(job, title);
    if (!caption || line.count == 0) return;
    map.out = sqlite3_str_new(job->host->db);
    streets_begin(&map, line.items, line.count, caption);
    for (StreetLayer layer = STREETS_OPEN; layer <= STREETS_ROUTE; layer++) {
        streets_begin_layer(&map, layer);
        if (layer <= STREETS_CLOSED)
            add_streets(&map, shapes, &call->map.indexed->world.graph, layer == STREETS_CLOSED);
        else if (route.outcome.status == STATUS_FOUND)
            streets_add(&map, line.items, line.count);
    }
    streets_finish(&map, call->ends[0].x ? line.items : NULL,
                   call->ends[1].x ? line.items + line.count - 1 : NULL);
    sql_give(job, result, map.out);
}

const Question draw_graph_question = {.name = "_draw",
                                      .parameters = {"start", "goal"},
                                      .use = USE_DRAW,
                                      .graphs_only = true,
                                      .give = streets_give};
