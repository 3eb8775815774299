#include "store/geometry/shapes.h"

#include "store/graph/edge_table.h"

static void shapes_clear(void *object) {
    Shapes *shapes = object;
    lines_free(&shapes->lines);
    mem_free(shapes->ranges);
    shared_drop(shapes->positions);
    shared_drop(shapes->tree);
}

/* The parts of a MultiLineString follow each other as one line. */
static void shapes_read_lines(Job *job, Shapes *shapes, const Map *map) {
    Lines *lines = &shapes->lines;
    const Column *id = edge_id_column(job, map->reading, map->source);
    if (!id) source_lacks(job, map->source, "id", "Edges need one to be matched with their shapes");
    shapes->ranges = mem_zeroed(job, map->codec->graph->edges.count, sizeof *shapes->ranges);
    lines_load(job, map->source, id, map->reading->where, lines);
    for (size_t i = 0; i < lines->parts.count && job_ok(job); i++) {
        Value name = values_get(&lines->ids, i);
        uint32_t edge = codec_find_edge(job, map->codec, &name);
        if (edge == NO_EDGE) continue;
        if (shapes->ranges[edge].count == 0)
            shapes->ranges[edge].first = lines->parts.items[i].first;
        shapes->ranges[edge].count += lines->parts.items[i].count;
    }
    values_free(&lines->ids);
    shapes->system = lines->system;
}

static void *shapes_load(Job *job, const Source *source, const Fetch *fetch) {
    const Graph *graph = fetch->codec->graph;
    Shapes *shapes = shared_new(job, sizeof *shapes, shapes_clear);
    if (!shapes) return NULL;
    if (lines_column(source)) shapes_read_lines(job, shapes, fetch->detail);
    shapes->straight = NO_EDGE;
    for (uint32_t edge = (uint32_t)graph->edges.count; job_ok(job) && edge-- > 0;) {
        if (graph->edges.items[edge].ends[0] != NO_PLACE &&
            !(shapes->ranges && shapes->ranges[edge].count))
            shapes->straight = edge;
    }
    return shared_finish(job, shapes);
}

/* Gives the graph the positions that its straight edges need. */
static void shapes_place(Job *job, Shapes *shapes, const Map *map, const Json *nodes) {
    Value id = values_get(&map->codec->edges, shapes->straight);
    if (!nodes && shapes->ranges)
        job_fail(job,
                 "the edge %s of %s has no geometry; give it one, or pass the option \"nodes\"",
                 value_shown(&id).text, map->source->name);
    else if (!nodes)
        source_lacks(
            job, map->source, "geometry",
            "Give it one, or for straight edges pass a table of id, x, y as the option \"nodes\"");
    if (!job_ok(job) || !edge_table_place(job, map, nodes)) return;
    const EdgeTable *table = map->cached->edge_table;
    if (table->positions == shapes->positions) return;
    shared_drop(shapes->positions);
    shared_drop(shapes->tree);
    shapes->positions = shared_hold(table->positions);
    shapes->tree = NULL;
    shapes->system = shapes->lines.system;
    const Graph *graph = &map->indexed->world.graph;
    VEC_EACH (edge, &graph->edges) {
        for (int end = 0; end < 2 && edge->ends[0] != NO_PLACE; end++)
            system_observe(&shapes->system, graph->positions[edge->ends[end]]);
    }
}

Shapes *shapes_of_map(Job *job, const Map *map, const Json *nodes) {
    Fetch fetch = {
        .reading = map->reading, .codec = map->codec, .detail = map, .load = shapes_load};
    /* The scope has bound the map's name already, and finds its source by that name. */
    const char *name = NULL;
    VEC_EACH (binding, &map->scope->bindings)
        name = binding->source == map->source ? binding->name : name;
    Shapes *shapes = store_fetch(job, map->scope, name, &fetch);
    if (shapes && shapes->straight != NO_EDGE) shapes_place(job, shapes, map, nodes);
    return shared_finish(job, shapes);
}

static bool polyline_add(Job *job, Polyline *line, Position vertex) {
    return (line->count > 0 && position_equal(VEC_LAST(line), vertex)) ||
           VEC_PUSH(job, line, vertex);
}

/* The position at a fraction of a line's length. *next is the first vertex that lies beyond it. */
static Position line_locate(const Position *vertices, size_t count, double fraction, bool degrees,
                            size_t *next) {
    double left =
        fraction > 0 && fraction < 1 ? fraction * line_length(vertices, count, degrees) : 0;
    for (*next = fraction < 1 ? 1 : count; *next < count && left > 0; ++*next) {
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
