/* astar_graph_draw: an SVG of a path among the streets round it. North, or greater y, is up. */
#include "api/draw/draw.h"
#include "api/geometry/call_shapes.h"
#include "draw/svg.h"
#include "world/earth.h"

/* Sizes are in pixels, each of which is UNITS units. Coordinates are whole units. */
enum { UNITS = 4, SCALE_BAR = 160 };

/* The share of the map's longer side that the route spans. */
#define ROUTE_SHARE 0.75
#define METRES_IN_A_DEGREE (MEAN_EARTH_RADIUS * RADIANS_PER_DEGREE)

/* From the bottom up. The casing is the white border of the route. */
enum { LAYER_OPEN, LAYER_CLOSED, LAYER_CASING, LAYER_ROUTE, LAYERS };
static const char *const layer_styles[LAYERS] = {
    "class='street' stroke='#8b93a0' stroke-width='4'",
    "class='closed' stroke='#8b93a0' stroke-width='4' stroke-dasharray='1 14'",
    "class='casing' stroke='#fff' stroke-width='30'",
    "class='path' stroke='" INK_PATH "' stroke-width='16'"};

typedef struct {
    Job *job;
    sqlite3_str *out;
    bool degrees; /* x is longitude and y latitude */

    Position centre;
    Position scale; /* SVG units to each of x and y */
    Vector2 size;   /* of the map, in those units */
    Vector2 pen;    /* where the last stroke ended */
} StreetMap;

/* The way from one x to another. In degrees that may cross the date line. */
static double streets_across(const StreetMap *map, double from, double to) {
    return map->degrees && fabs(to - from) > 180 ? remainder(to - from, 360) : to - from;
}

static Position streets_project(const StreetMap *map, Position position) {
    return (Position){map->size.x / 2.0 +
                          streets_across(map, map->centre.x, position.x) * map->scale.x,
                      map->size.y / 2.0 - (position.y - map->centre.y) * map->scale.y};
}

static void streets_fit(StreetMap *map, const Position *positions, size_t count) {
    Position low = positions[0], high = low;
    double x = low.x;
    for (size_t n = 1; n < count && job_work(map->job, 1); n++) {
        x += streets_across(map, positions[n - 1].x, positions[n].x);
        low = (Position){min_double(low.x, x), min_double(low.y, positions[n].y)};
        high = (Position){max_double(high.x, x), max_double(high.y, positions[n].y)};
    }
    map->centre = (Position){(low.x + high.x) / 2, (low.y + high.y) / 2};
    double narrowing = map->degrees ? max_double(cos(map->centre.y * RADIANS_PER_DEGREE), 1e-6) : 1;
    double width = (high.x - low.x) * narrowing, height = high.y - low.y;
    double span = max_double(width, height);
    if (span < 1e-100) span = map->degrees ? 200 / METRES_IN_A_DEGREE : 200;
    double scale = ROUTE_SHARE * PAGE_MAP_SIDE / span, margins = (1 - ROUTE_SHARE) * PAGE_MAP_SIDE;
    map->scale = (Position){scale * UNITS * narrowing, scale * UNITS};
    map->size = (Vector2){UNITS * max_int((int)lround(width * scale + margins), PAGE_LEAST_SIDE),
                          UNITS * max_int((int)lround(height * scale + margins), PAGE_LEAST_SIDE)};
}

/* A bar of 1, 2 or 5 times a power of ten. */
static void streets_scale_bar(const StreetMap *map, int top) {
    double per_pixel = UNITS / map->scale.y * (map->degrees ? METRES_IN_A_DEGREE : 1);
    double power = pow(10, floor(log10(SCALE_BAR * per_pixel)));
    double most = SCALE_BAR * per_pixel / power;
    double length = power * (most >= 5 ? 5 : most >= 2 ? 2 : 1);
    bool kilometres = map->degrees && length >= 1000;
    const char *unit = kilometres ? " km" : " m";
    int pixels = (int)lround(length / per_pixel);
    sqlite3_str_appendf(map->out,
                        "<path class='scale' stroke='" INK_DARK "' d='M%d %dv5h%dv-5'/>"
                        "<text x='%d' y='%d' fill='" INK_DARK "'>%g%s</text>\n",
                        PAGE_MARGIN, top + 12, pixels, PAGE_MARGIN + pixels + 8, top + 19,
                        kilometres ? length / 1000 : length, map->degrees ? unit : "");
}

/* Fits the map round some positions, at least one, and writes the top of the page. */
static void streets_begin(StreetMap *map, const Position *positions, size_t count,
                          const char *caption) {
    streets_fit(map, positions, count);
    Vector2 head = svg_caption_size(caption);
    int width = max_int(map->size.x / UNITS, head.x), bottom = head.y + map->size.y / UNITS;
    svg_begin_page(map->out, (Vector2){width + 2 * PAGE_MARGIN, bottom + 2 * PAGE_MARGIN}, caption);
    streets_scale_bar(map, bottom);
    sqlite3_str_appendf(
        map->out,
        "<g class='map' transform='translate(%d %d) scale(%g)' stroke-linejoin='round'>\n"
        "<rect width='%d' height='%d' fill='" INK_PAPER "'/>\n",
        PAGE_MARGIN, head.y, 1.0 / UNITS, map->size.x, map->size.y);
}

/* Narrows the part of a segment, between two fractions, to where it lies from 0 to `size` on one
 * axis. */
static void clip_axis(double from, double by, int size, double *first, double *last) {
    if (by == 0) {
        if (from < 0 || from > size) *last = -1;
        return;
    }
    *first = max_double(*first, ((by > 0 ? 0 : size) - from) / by);
    *last = min_double(*last, ((by > 0 ? size : 0) - from) / by);
}

static Vector2 streets_along(const StreetMap *map, Position from, Position by, double fraction) {
    return (Vector2){(int)(clamp_double(from.x + by.x * fraction, 0, map->size.x) + 0.5),
                     (int)(clamp_double(from.y + by.y * fraction, 0, map->size.y) + 0.5)};
}

/* Each segment is clipped to the map (Liang and Barsky, 1984). */
static void streets_add(StreetMap *map, const Position *line, size_t count) {
    for (size_t n = 1; n < count && job_work(map->job, 1); n++) {
        Position from = streets_project(map, line[n - 1]);
        Position by = {streets_across(map, line[n - 1].x, line[n].x) * map->scale.x,
                       (line[n - 1].y - line[n].y) * map->scale.y};
        double first = 0, last = 1;
        clip_axis(from.x, by.x, map->size.x, &first, &last);
        clip_axis(from.y, by.y, map->size.y, &first, &last);
        if (!(first < last)) continue;
        Vector2 start = streets_along(map, from, by, first);
        Vector2 end = streets_along(map, from, by, last);
        if (start.x == end.x && start.y == end.y) continue;
        if (start.x != map->pen.x || start.y != map->pen.y)
            sqlite3_str_appendf(map->out, "M%d %d", start.x, start.y);
        sqlite3_str_appendf(map->out, "l%d %d", end.x - start.x, end.y - start.y);
        map->pen = end;
    }
}

static void streets_add_edges(StreetMap *map, const Shapes *shapes, const Graph *graph,
                              bool closed) {
    for (uint32_t n = 0; n < graph->edges.count && job_work(map->job, 1) && job_ok(map->job); n++) {
        const GraphEdge *edge = &graph->edges.items[n];
        if (!edge->ends[0] || closed != (isinf(edge->costs[0]) && isinf(edge->costs[1]))) continue;
        Position spare[2];
        size_t count;
        const Position *line = shapes_line(shapes, graph, n, spare, &count);
        streets_add(map, line, count);
    }
}

static void streets_sign(const StreetMap *map, Position position, Symbol symbol) {
    Position at = streets_project(map, position);
    svg_sign(map->out, 1.0 / UNITS, (Vector2){(int)(at.x + 0.5), (int)(at.y + 0.5)}, symbol);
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
    AUTO_FREE char *caption = sql_finish(job, caption_of_outcome(call, &route.outcome));
    if (!caption || line.count == 0) return;
    map.out = sqlite3_str_new(job->host->db);
    streets_begin(&map, line.items, line.count, caption);
    for (int layer = 0; layer < LAYERS; layer++) {
        sqlite3_str_appendf(map.out, "<path %s d='", layer_styles[layer]);
        map.pen = (Vector2){-1, -1};
        if (layer <= LAYER_CLOSED)
            streets_add_edges(&map, shapes, &call->map.indexed->world.graph, layer == LAYER_CLOSED);
        else if (route.outcome.status == STATUS_FOUND)
            streets_add(&map, line.items, line.count);
        sqlite3_str_appendall(map.out, "'/>\n");
    }
    if (call->ends[1].x != NO_PLACE) streets_sign(&map, VEC_LAST(&line), SYMBOL_GOAL);
    if (call->ends[0].x != NO_PLACE) streets_sign(&map, line.items[0], SYMBOL_START);
    sqlite3_str_appendall(map.out, "</g>\n</svg>\n");
    sql_result_built(result, map.out);
}

const Question draw_graph_question = {.name = "_draw",
                                      .parameters = {"start", "goal"},
                                      .use = USE_DRAW,
                                      .graphs_only = true,
                                      .give = streets_give};
