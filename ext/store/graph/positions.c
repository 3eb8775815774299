/* Reads the table of positions that the option "nodes" names, and gives them to a graph. */
#include "store/graph/edge_table.h"
#include "store/table/side_tables.h"

/* The rows as they are, so that they can outlast a graph that is read again. */
typedef struct {
    Shared shared;
    char *table;
    Values names;
    VEC(Position) list;
} Positions;

typedef struct {
    Scan scan;
    Positions *positions;
} PositionsScan;

static void positions_clear(void *object) {
    Positions *positions = object;
    mem_free(positions->table);
    values_free(&positions->names);
    mem_free(positions->list.items);
}

static bool positions_row(Scan *scan, sqlite3_value **values) {
    Job *job = scan->job;
    Positions *positions = ((PositionsScan *)scan)->positions;
    Value name;
    PointResult result = scan_node(scan, values[0], &name);
    if (result != POINT_READ) return result == POINT_BLANK;
    Value x = value_numeric(job, values[1]);
    Value y = value_numeric(job, values[2]);
    if (!x.numeric || !y.numeric || fmax(fabs(x.real), fabs(y.real)) > FURTHEST_POSITION)
        return scan_fail(
            scan,
            "%s puts node %s at (%s, %s); positions must be numbers within the "
            "limit of -1e150 to 1e150. Correct or scale them, or leave out the option \"nodes\"",
            value_shown(&name).text, value_shown(&x).text, value_shown(&y).text);
    return values_add(job, &positions->names, &name) &&
           VEC_PUSH(job, &positions->list, (Position){x.real, y.real});
}

static void *positions_load(Job *job, const Source *source, const Fetch *fetch) {
    const ReadOptions *reading = fetch->reading;
    PositionsScan side = {{.job = job, .source = source, .row = positions_row},
                          shared_new(job, sizeof(Positions), positions_clear)};
    if (side.positions) side.positions->table = mem_copy_text(job, source->name);
    const Column *node = source_column(source, "node");
    const Column *id = read_options_column(job, reading, source, ROLE_ID, !node);
    scan_add(&side.scan, id ? id : node);
    scan_add(&side.scan, read_options_column(job, reading, source, ROLE_X, true));
    scan_add(&side.scan, read_options_column(job, reading, source, ROLE_Y, true));
    scan_all(&side.scan, side_where(&side.scan, fetch, NULL));
    return shared_finish(job, side.positions);
}

static bool positions_apply(Job *job, const Map *map, const Positions *positions) {
    Graph *graph = &map->indexed->world.graph;
    const Names *names = &map->codec->names;
    /* Every bit set is a NaN. */
    Position *placed = mem_filled(job, graph->node_count + 1, sizeof *placed, UINT8_MAX);
    for (size_t row = 0; row < positions->list.count && job_ok(job); row++) {
        Value name = values_get(&positions->names, row);
        name_of_value(&name);
        Place node = names_find(names, &name);
        if (node == NO_PLACE) continue;
        if (!isnan(placed[node].x))
            job_fail(job, "%s has more than one row for node %s; keep one", positions->table,
                     value_shown(&name).text);
        placed[node] = positions->list.items[row];
    }
    for (Place node = 1; node <= graph->node_count && job_ok(job); node++) {
        if (isnan(placed[node].x) && !names->list.items[node - 1].gone)
            job_fail(job, "%s has no row for node %s; add it, or leave out the option \"nodes\"",
                     positions->table, map_shown(job, map, (Point){node, 0, 0}).text);
    }
    if (job_ok(job))
        graph_place(graph, placed);
    else
        mem_free(placed);
    return job_ok(job);
}

bool edge_table_place(Job *job, const Map *map, const Json *nodes) {
    Fetch fetch = {.reading = map->reading, .load = positions_load};
    AUTO_DROP Positions *positions = side_fetch(job, map->scope, nodes, &fetch);
    EdgeTable *table = map->cached->edge_table;
    if (!positions || (positions == table->positions && map->indexed->world.graph.positions))
        return job_ok(job);
    if (!positions_apply(job, map, positions)) return false;
    shared_drop(table->positions);
    table->positions = shared_hold(positions);
    return true;
}
