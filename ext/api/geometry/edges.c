/* astar_graph_edges: a table of lines, split into edges at the vertices that they share. */
#include "api/call.h"
#include "base/packing.h"
#include "store/geometry/shapes.h"

enum { EDGES_ID, EDGES_LINE, EDGES_SOURCE, EDGES_TARGET, EDGES_LENGTH, EDGES_GEOMETRY };

typedef struct {
    uint32_t part, first, count; /* of the lines, and of their vertices */
    uint32_t ends[2];
} SplitEdge;

typedef struct {
    Scope scope;
    Lines lines;
    VEC(SplitEdge) edges;
    bool degrees;
} EdgeRows;

/* Longitudes that are a whole turn apart are the same. */
static Position edges_vertex(const EdgeRows *rows, size_t index) {
    Position vertex = rows->lines.vertices.items[index];
    if (rows->degrees && vertex.x >= 180) vertex.x -= 360;
    return vertex;
}

static uint64_t edges_hash(const EdgeRows *rows, size_t index) {
    Position vertex = edges_vertex(rows, index);
    uint64_t x = bits_of_real(vertex.x), y = bits_of_real(vertex.y);
    return hash_mix(x * 0x2545f4914f6cdd1dU >> 7, x + y);
}

/* For each vertex, the first that is at the same position. */
static uint32_t *edges_match_vertices(Job *job, const EdgeRows *rows) {
    enum { LOOK_AHEAD = 8 };
    size_t count = rows->lines.vertices.count, mask = 1;
    while (mask < count + count / 2)
        mask = mask * 2 + 1;
    /* A hash table of vertices plus 1. Keys would take nearly twice as long. */
    AUTO_FREE uint32_t *slots = mem_zeroed(job, mask + 1, sizeof *slots);
    uint32_t *firsts = slots ? mem_alloc(job, count, sizeof *firsts) : NULL;
    for (uint32_t i = 0; firsts && i < count && job_work(job, 1); i++) {
        if (i + LOOK_AHEAD < count) prefetch(&slots[edges_hash(rows, i + LOOK_AHEAD) & mask], 1);
        Position vertex = edges_vertex(rows, i);
        size_t at = edges_hash(rows, i) & mask;
        while (slots[at] && !position_equal(edges_vertex(rows, slots[at] - 1), vertex))
            at = (at + 1) & mask;
        if (!slots[at]) slots[at] = i + 1;
        firsts[i] = slots[at] - 1;
    }
    return firsts;
}

typedef struct {
    const Values *ids;
    uint32_t part;
} PartOrder;

static int part_order(const void *left, const void *right) {
    const PartOrder *a = left, *b = right;
    int order = values_compare(a->ids, a->part, b->part);
    return order ? order : COMPARE(a->part, b->part);
}

/* The parts in the order of their lines' ids. NULL if they are in that order, or the job failed. */
static PartOrder *edges_sort_parts(Job *job, const EdgeRows *rows) {
    size_t count = rows->lines.parts.count, sorted = 1;
    const PackedValue *ids = rows->lines.ids.list.items;
    while (sorted < count && ids[sorted - 1].type == ids[sorted].type &&
           (ids[sorted].type == SQLITE_NULL ||
            (ids[sorted].type == SQLITE_INTEGER && ids[sorted - 1].integer <= ids[sorted].integer)))
        sorted++;
    PartOrder *order = sorted < count ? mem_alloc(job, count, sizeof *order) : NULL;
    for (uint32_t i = 0; order && i < count; i++)
        order[i] = (PartOrder){&rows->lines.ids, i};
    if (order) qsort(order, count, sizeof *order, part_order);
    return order;
}

/* Nodes are numbered from 1, as the lines come to them. */
static void edges_split(Job *job, EdgeRows *rows) {
    enum { JUNCTION = INT32_MAX }; /* a node that has no number yet */
    size_t count = rows->lines.vertices.count;
    AUTO_FREE uint32_t *firsts = edges_match_vertices(job, rows);
    AUTO_FREE uint32_t *nodes = mem_zeroed(job, count, sizeof *nodes); /* by first vertex */
    AUTO_FREE PartOrder *order = edges_sort_parts(job, rows);
    for (uint32_t i = 0; job_ok(job) && i < count; i++)
        nodes[firsts[i]] = firsts[i] == i ? 0 : JUNCTION;
    uint32_t node_count = 0;
    for (uint32_t i = 0; i < rows->lines.parts.count && job_ok(job); i++) {
        SplitEdge edge = {.part = order ? order[i].part : i};
        const LinePart *part = &rows->lines.parts.items[edge.part];
        uint32_t last = part->first + part->count - 1;
        for (uint32_t at = part->first; at <= last && part->count > 1; at++) {
            uint32_t *node = &nodes[firsts[at]];
            if (!*node && at != part->first && at != last) continue;
            if (!*node || *node == JUNCTION) *node = ++node_count;
            edge.count = at - edge.first + 1;
            edge.ends[1] = *node;
            if (at != part->first && !VEC_PUSH(job, &rows->edges, edge)) break;
            edge.first = at;
            edge.ends[0] = *node;
        }
        job_work(job, part->count);
    }
}

static void edges_run(Job *job, void *state, TableCall *table) {
    EdgeRows *rows = state;
    lines_free(&rows->lines);
    rows->edges.count = 0;
    AUTO_DROP Options *options = connection_options(job, table->arguments[1], KIND_GRAPH,
                                                    ON_GRAPHS(USE_EDGES), table->function->name);
    const char *name = options ? argument_name(job, table->arguments[0], "the lines") : NULL;
    const Binding *binding =
        name && scope_enter(job, &rows->scope) ? scope_bind(job, &rows->scope, name) : NULL;
    if (!binding) return;
    const Source *source = binding->source;
    const Column *id = source_id_column(job, source);
    if (!lines_column(source))
        source_lacks(job, source, "geometry or geom", "Give it that name in a view");
    if (lines_load(job, source, id, options->reading.where, &rows->lines) &&
        system_in_degrees(job, rows->lines.system, json_member(options->json, "degrees"),
                          source->name, &rows->degrees))
        edges_split(job, rows);
    table->end = rows->edges.count;
}

static void edges_column(void *state, size_t row, int column, sqlite3_context *result) {
    const EdgeRows *rows = state;
    const SplitEdge *edge = &rows->edges.items[row];
    if (column == EDGES_ID) {
        sqlite3_result_int64(result, (sqlite3_int64)row + 1);
    } else if (column == EDGES_LINE) {
        Value id = values_get(&rows->lines.ids, edge->part);
        value_result(result, &id);
    } else if (column <= EDGES_TARGET) {
        sqlite3_result_int64(result, edge->ends[column - EDGES_SOURCE]);
    } else if (column == EDGES_LENGTH) {
        sqlite3_result_double(result, line_length(rows->lines.vertices.items + edge->first,
                                                  edge->count, rows->degrees));
    } else {
        lines_give(&rows->lines, &rows->lines.parts.items[edge->part], edge->first, edge->count,
                   result);
    }
}

static void edges_clear(void *state) {
    EdgeRows *rows = state;
    lines_free(&rows->lines);
    mem_free(rows->edges.items);
    scope_end(&rows->scope);
}

const TableFunction graph_edges_function = {
    .name = "astar_graph_edges",
    .usage = "lines [, options]",
    .required = 1,
    .optional = 1,
    .columns = "id INTEGER, line_id, source INTEGER, target INTEGER, length REAL, geometry",
    .many_rows = true,
    .state_size = sizeof(EdgeRows),
    .run = edges_run,
    .column = edges_column,
    .clear = edges_clear,
};
