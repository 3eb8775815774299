#include "store/geometry/shapes.h"

#include "store/graph/edge_table.h"

typedef struct {
    Scan scan;
    const Map *map;
    Shapes *shapes;
} ShapesScan;

static void shapes_clear(void *object) {
    Shapes *shapes = object;
    lines_free(&shapes->lines);
    mem_free(shapes->ranges);
    mem_free(shapes->crs);
    shared_drop(shapes->positions);
    shared_drop(shapes->tree);
}

/* The parts of a MultiLineString follow each other as one line. */
static bool shapes_row(Scan *scan, sqlite3_value **values) {
    ShapesScan *own = (ShapesScan *)scan;
    Lines *lines = &own->shapes->lines;
    size_t first = lines->vertices.count;
    Value id;
    if (!value_peek(scan->job, values[0], &id) || !lines_read(scan, lines, values[1], &id))
        return false;
    uint32_t edge = codec_find_edge(scan->job, own->map->codec, &id);
    if (edge != NO_EDGE)
        own->shapes->ranges[edge] =
            (VertexRange){(uint32_t)first, (uint32_t)(lines->vertices.count - first)};
    return job_ok(scan->job);
}

static void *shapes_load(Job *job, Store *store, const Source *source, const Fetch *fetch) {
    const Map *map = fetch->detail;
    const Graph *graph = &map->indexed->world.graph;
    Shapes *shapes = shared_new(job, sizeof *shapes, shapes_clear);
    if (!shapes) return NULL;
    const Column *geometry = lines_column(source);
    if (geometry) {
        ShapesScan own = {
            {.job = job, .store = store, .source = source, .row = shapes_row}, map, shapes};
        const Column *id = fetch->reading->names[ROLE_EDGE]
                               ? read_options_column(job, fetch->reading, source, ROLE_EDGE, true)
                               : source_id_column(job, source);
        if (!id) source_lacks(job, source, "id", "Edges need one to be matched with their shapes");
        scan_add(&own.scan, id);
        scan_add(&own.scan, geometry);
        shapes->ranges = mem_zeroed(job, graph->edges.count, sizeof *shapes->ranges);
        if (scan_all(&own.scan, fetch->reading->where))
            shapes->system = shapes->of_lines =
                lines_system(&own.scan, &shapes->lines, &shapes->crs);
    }
    shapes->straight = UINT32_MAX;
    for (uint32_t edge = (uint32_t)graph->edges.count; job_ok(job) && edge-- > 0;) {
        if (graph->edges.items[edge].ends[0] != NO_PLACE &&
            !(shapes->ranges && shapes->ranges[edge].count))
            shapes->straight = edge;
    }
    return shared_finish(job, shapes);
}

static void shapes_place(Job *job, Shapes *shapes, const Map *map, const Json *nodes) {
    const char *name = map->source->name;
    if (!nodes && shapes->ranges) {
        Value id = values_get(&map->codec->edges, shapes->straight);
        job_record(job, SQLITE_ERROR,
                   "the edge %s of %s has no geometry; give it one, or pass the option \"nodes\"",
                   value_shown(&id).text, name);
    } else if (!nodes) {
        source_lacks(
            job, map->source, "geometry",
            "Give it one, or for straight edges pass a table of id, x, y as the option \"nodes\"");
    }
    if (!job_ok(job) || !edge_table_place(job, map, nodes)) return;
    const EdgeTable *table = map->cached->network;
    if (table->positions == shapes->positions) return;
    shared_drop(shapes->positions);
    shared_drop(shapes->tree);
    shapes->positions = shared_hold(table->positions);
    shapes->tree = NULL;
    shapes->system = shapes->of_lines;
    const Graph *graph = &map->indexed->world.graph;
    VEC_EACH (edge, &graph->edges) {
        for (int end = 0; end < 2 && edge->ends[0] != NO_PLACE; end++)
            system_observe(&shapes->system, &graph->positions[edge->ends[end]], 1);
    }
}

Shapes *shapes_of_map(Job *job, const Map *map, const Json *nodes) {
    Fetch fetch = {.holds = HOLDS_POSITIONS,
                   .variant = 1,
                   .reading = map->reading,
                   .codec = map->codec,
                   .detail = map,
                   .load = shapes_load};
    /* The scope has bound the map's name already, and finds its source by that name. */
    const char *name = NULL;
    VEC_EACH (binding, &map->scope->bindings)
        name = binding->source == map->source ? binding->name : name;
    Shapes *shapes = store_fetch(job, map->scope, name, &fetch);
    if (shapes && shapes->straight != UINT32_MAX) shapes_place(job, shapes, map, nodes);
    return shared_finish(job, shapes);
}

static bool polyline_add(Job *job, Polyline *line, Position vertex) {
    if (!VEC_RESERVE(job, line, 1)) return false;
    Position *next = &line->items[line->count];
    *next = vertex;
    line->count += line->count == 0 || next[-1].x != vertex.x || next[-1].y != vertex.y;
    return true;
}

/* The position at a fraction of a line's length. *next is the first vertex that lies beyond it. */
static Position line_locate(const Position *vertices, size_t count, double fraction, bool degrees,
                            size_t *next) {
    double left =
        fraction > 0 && fraction < 1 ? fraction * line_length(vertices, count, degrees) : 0;
    for (*next = fraction < 1 ? 1 : count; *next < count; ++*next) {
        if (left == 0) break;
        double length = position_distance(vertices[*next - 1], vertices[*next], degrees);
        if (left < length)
            return position_between(vertices[*next - 1], vertices[*next], left / length, degrees);
        left -= length;
    }
    return vertices[*next - 1];
}

bool shapes_append(Job *job, const Shapes *shapes, const Graph *graph, uint32_t edge, double from,
                   double to, bool degrees, Polyline *line) {
    Position spare[2];
    size_t count, at, end;
    const Position *vertices = shapes_line(shapes, graph, edge, spare, &count);
    Position first = line_locate(vertices, count, from, degrees, &at);
    Position last = line_locate(vertices, count, to, degrees, &end);
    for (bool ok = polyline_add(job, line, first); ok && at != end;)
        ok = polyline_add(job, line, vertices[at < end ? at++ : --at]);
    return job_ok(job) && polyline_add(job, line, last) && job_work(job, count);
}
