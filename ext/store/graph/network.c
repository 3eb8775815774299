#include "store/graph/network.h"

#include "host/sql.h"
#include "store/graph/edge_scan.h"
#include "store/graph/rows.h"
#include "store/stored/graph.h"
#include "store/stored/hierarchy.h"
#include "store/tracking/sql_schema.h"

static void network_clear(void *object) {
    Network *network = object;
    mem_free(network->keys.items);
    keys_free(&network->numbers);
    mem_free(network->uses.items);
    kept_finalize(&network->row_query);
    kept_finalize(&network->stamps_query);
    shared_drop(network->reader);
    network_drop_junctions(network, 0);
    shared_drop(network->positions);
}

/* Of parallel edges that cost the same, a path takes the one with the least id. */
static bool network_precedes(const void *codec, uint32_t a, uint32_t b) {
    return values_compare(&((const PointCodec *)codec)->edges, a, b) < 0;
}

/* Numbers the nodes in the order of their names, so that no answer depends on the order of rows. */
static bool network_sort(Job *job, CachedMap *cached) {
    Graph *graph = &cached->indexed->world.graph;
    Names *names = &cached->codec->names;
    Place *sorted = names_sorted(job, names);
    Place *renamed = sorted ? mem_zeroed(job, graph->node_count + 1, sizeof *renamed) : NULL;
    for (Place place = 1; renamed && place <= graph->node_count; place++)
        renamed[sorted[place - 1]] = place;
    if (renamed && names_renumber(job, names, renamed)) graph_renumber(graph, renamed);
    mem_free(sorted);
    mem_free(renamed);
    return job_ok(job);
}

/* Every writing of the index changes this. */
static double network_stamps(Job *job, const Map *map) {
    Network *network = map->cached->network;
    sqlite3_stmt *query = kept_statement(
        job, &network->stamps_query,
        "SELECT total(stamp %% 1000000007), :kept FROM \"%w\".\"" PARTS_PREFIX "%w\"",
        map->source->database->name, map->source->name);
    double stamps = sql_row(job, query) ? sqlite3_column_double(query, 0) : NAN;
    sqlite3_reset(query);
    return stamps;
}

/* Even a graph that came from the table gives way to a new index, which has a hierarchy. */
static bool network_is_current(Job *job, Map *map) {
    Network *network = map->cached->network;
    /* Versions miss what is written and rolled back inside a transaction. */
    uint64_t version = map->scope->writes.writing ? 0 : map->binding->version;
    if (graph_reader_is_damaged(network->reader)) return false;
    if (!network->has_index || (version != 0 && version == network->stamps_version)) return true;
    network->stamps_version = version;
    return network_stamps(job, map) == network->stamps;
}

/* Gives map->cached an empty graph. */
static bool network_begin(Job *job, const Map *map) {
    CachedMap *cached = map->cached;
    cached->codec = codec_new(job, map->reading, false, cached->serial);
    cached->indexed = indexed_world_of_graph(job);
    cached->network = shared_new(job, sizeof(Network), network_clear);
    if (!job_ok(job)) return false;
    cached->codec->graph = &cached->indexed->world.graph;
    cached->indexed->world.graph.ids = shared_hold(cached->codec);
    cached->indexed->world.graph.precedes = network_precedes;
    return true;
}

static void network_watch_index(Job *job, const Map *map) {
    Network *network = map->cached->network;
    network->has_index = true;
    network->stamps = network_stamps(job, map);
}

static bool network_take_row(EdgeScan *edges, const EdgeRow *row) {
    Job *job = edges->scan.job;
    const CachedMap *cached = edges->map->cached;
    Network *network = cached->network;
    Names *names = &cached->codec->names;
    GraphEdge edge = {{names_add(job, names, &row->ends[0]), names_add(job, names, &row->ends[1])},
                      {row->costs[0], row->costs[1]}};
    network->keyed &= row->key.is_integer;
    return job_ok(job) && (!network->keyed || VEC_PUSH(job, &network->keys, row->key.integer)) &&
           (!edges->id || values_add(job, &cached->codec->edges, &row->id)) &&
           VEC_PUSH(job, &cached->indexed->world.graph.edges, edge);
}

static Attempt network_open_table(Job *job, Map *map) {
    CachedMap *cached = map->cached;
    LogCursor *cursor = map->entry->log_cursor;
    EdgeScan edges = {.take = network_take_row};
    if (!network_begin(job, map) || !edge_scan_begin(&edges, job, map)) return ATTEMPT_FAILED;
    Network *network = cached->network;
    if (cursor && log_cursor_restart(job, cursor, map->scope, map->source)) {
        network->key = row_key_column(job, map->source);
        network->keyed = true;
        edges.key = scan_add(&edges.scan, network->key);
        if (!map->needs_all && stored_tables_format(job, map->source))
            network_watch_index(job, map);
    }
    cached->codec->names.folds_case = edge_scan_folds_case(&edges);
    scan_all(&edges.scan, map->reading->where);
    map->edge_rows += cached->edge_rows = edges.scan.rows;
    cached->indexed->world.graph.node_count = cached->codec->names.list.count;
    return job_attempt(job, job_ok(job) && network_sort(job, cached));
}

static bool network_patch(Job *job, Map *map) {
    const Network *network = map->cached->network;
    Changes keys = {0};
    bool patched =
        log_cursor_advance(job, map->entry->log_cursor, map->scope, map->source,
                           map->cached->indexed->world.graph.edges.count, &keys) &&
        (keys.count == 0 || (network->keyed && graph_reader_complete(job, network->reader) &&
                             network_patch_rows(job, map, &keys)));
    mem_free(keys.items);
    /* It is for a reading of the table to say whether a row is bad, or the graph too large. */
    if (job->code == SQLITE_ERROR) job_clear_error(job);
    job_clear_over_limit(job);
    return patched;
}

/* astar_index takes the stored graph only if it can stay as it is, and otherwise reads the table.
 */
static bool network_stays(Job *job, const Map *map, StoredMap *stored) {
    const Network *network = map->cached->network;
    const LogCursor *cursor = map->entry->log_cursor;
    map->cached->stored = shared_hold(stored);
    bool stays = log_row_same(&stored->part.position, &cursor->log->last) &&
                 (network->reader ? graph_reader_complete(job, network->reader)
                                  : stored->part.tile_count == 0);
    if (job->code == SQLITE_ERROR) job_clear_error(job);
    return stays;
}

static Attempt network_open_index(Job *job, Map *map) {
    LogCursor *cursor = map->entry->log_cursor;
    bool indexing = map->scope->indexing;
    StoredMap *stored =
        cursor && (indexing || !map->needs_all) ? stored_graph_open(job, map) : NULL;
    bool opened = stored && network_begin(job, map);
    if (opened) {
        Network *network = map->cached->network;
        network_watch_index(job, map);
        network->reader = graph_reader_open(job, stored, map->cached);
        map->cached->edge_rows = (int64_t)stored->rows;
        opened = indexing
                     ? network_stays(job, map, stored)
                     : network->reader && log_cursor_rewind(job, cursor, stored->part.position) &&
                           network_patch(job, map);
    }
    shared_drop(stored);
    job_clear_over_limit(job);
    return job_attempt(job, opened);
}

const TileSource from_edge_table = {
    .open = network_open_table, .is_current = network_is_current, .patch = network_patch};
const TileSource from_edge_index = {
    .open = network_open_index, .is_current = network_is_current, .patch = network_patch};

bool network_prepare(Job *job, const Map *map, const Value *ends) {
    GraphReader *reader = ((Network *)map->cached->network)->reader;
    if (ends && map->indexed->hierarchy)
        return graph_reader_seek(job, reader, &ends[0]) && graph_reader_seek(job, reader, &ends[1]);
    return graph_reader_complete(job, reader) && graph_link(job, &map->indexed->world.graph);
}
