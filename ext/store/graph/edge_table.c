#include "store/graph/edge_table.h"

#include "store/graph/edge_scan.h"
#include "store/stored/map.h"
#include "store/tracking/sql_schema.h"

static void edge_table_clear(void *object) {
    EdgeTable *table = object;
    mem_free(table->keys.items);
    keys_free(&table->numbers);
    mem_free(table->degrees.items);
    kept_finalize(&table->row_query);
    kept_finalize(&table->stamps_query);
    shared_drop(table->reader);
    edge_table_drop_junctions(table, 0);
    shared_drop(table->positions);
}

/* Of parallel edges that cost the same, a path takes the one with the least id. */
static bool edge_id_precedes(const void *codec, uint32_t a, uint32_t b) {
    return values_compare(&((const PointCodec *)codec)->edges, a, b) < 0;
}

/* Gives map->cached an empty graph. NULL if the job failed. */
static EdgeTable *edge_table_begin(Job *job, const Map *map) {
    CachedMap *cached = map->cached;
    cached->codec = codec_new(job, map->reading, false, cached->serial);
    cached->indexed = indexed_world_of_graph(job);
    cached->network = shared_new(job, sizeof(EdgeTable), edge_table_clear);
    if (!job_ok(job)) return NULL;
    cached->codec->graph = &cached->indexed->world.graph;
    cached->indexed->world.graph.ids = shared_hold(cached->codec);
    cached->indexed->world.graph.precedes = edge_id_precedes;
    return cached->network;
}

/* Notes the stamps of the table's index, which every writing of it changes. Whether they are as
 * they were. */
static bool edge_table_watch_index(Job *job, const Map *map) {
    EdgeTable *table = map->cached->network;
    sqlite3_stmt *query = table_keep(job, &table->stamps_query, map->source,
                                     "SELECT total(stamp %% 1000000007), :kept FROM {db}.{parts}");
    double stamps = sql_row(job, query) ? sqlite3_column_double(query, 0) : NAN;
    sqlite3_reset(query);
    if (!table->has_index) table->stamps = stamps;
    table->has_index = true;
    return stamps == table->stamps;
}

/* Even a graph that came from the table gives way to a new index, which has a hierarchy. */
static bool edge_table_is_current(Job *job, Map *map) {
    EdgeTable *table = map->cached->network;
    /* Versions miss what is written and rolled back inside a transaction. */
    uint64_t version = map->scope->writes.writing ? 0 : map->binding->version;
    if (!table->has_index || (version != 0 && version == table->stamps_version)) return true;
    table->stamps_version = version;
    return edge_table_watch_index(job, map);
}

static bool edge_table_take_row(EdgeScan *edges) {
    Job *job = edges->scan.job;
    const CachedMap *cached = edges->map->cached;
    EdgeTable *table = cached->network;
    table->keyed &= edges->row_key.is_integer;
    if (table->keyed) (void)VEC_PUSH(job, &table->keys, edges->row_key.integer);
    if (edges->scan.columns[EDGE_ID]) values_add(job, &cached->codec->edges, &edges->row_id);
    return job_ok(job) && VEC_PUSH(job, &cached->indexed->world.graph.edges, edges->edge);
}

/* Whether SQL's `=` takes 'a' for 'A' in a column. A compound query compares by the collation of
 * its first part. Unlike a table's metadata, that also tells of a view. */
static bool column_folds_case(const Scan *scan, int column) {
    return table_ask(scan->job, scan->source,
                     "SELECT count(*) = 1 FROM (SELECT t.\"%w\" FROM {db}.{table} AS t WHERE 0 "
                     "UNION SELECT 'a' UNION SELECT 'A')",
                     scan->columns[column]->name);
}

static Attempt edge_table_read(Job *job, Map *map) {
    CachedMap *cached = map->cached;
    LogCursor *cursor = map->entry->log_cursor;
    EdgeScan edges = {.take = edge_table_take_row};
    EdgeTable *table = edge_table_begin(job, map);
    if (!table || !edge_scan_begin(&edges, job, map)) return ATTEMPT_FAILED;
    if (cursor && log_cursor_restart(job, cursor, map->scope, map->source)) {
        table->keyed = true;
        scan_add(&edges.scan, source_row_key(map->source));
        if (!map->needs_all && stored_tables_format(job, map->source))
            edge_table_watch_index(job, map);
    }
    Names *names = &cached->codec->names;
    names->folds_case =
        column_folds_case(&edges.scan, EDGE_SOURCE) || column_folds_case(&edges.scan, EDGE_TARGET);
    scan_all(&edges.scan, map->reading->where);
    cached->edge_rows = edges.scan.rows;
    map->edge_rows += edges.scan.rows;

    /* Nodes are numbered in the order of their names, so no answer depends on the order of rows. */
    Graph *graph = &cached->indexed->world.graph;
    AUTO_FREE Place *renamed = job_ok(job) ? names_sort(job, names) : NULL;
    graph->node_count = names->list.count;
    for (HalfEdge half = 0; renamed && half < 2 * graph->edges.count; half++)
        graph->edges.items[half / 2].ends[half % 2] = renamed[half_edge_tail(graph, half)];
    return job_attempt(job, true);
}

/* astar_index takes the stored graph only if it can stay as it is, and otherwise reads the table.
 */
static bool edge_table_index_stays(Job *job, const Map *map, StoredMap *stored) {
    const EdgeTable *table = map->cached->network;
    const LogCursor *cursor = map->entry->log_cursor;
    map->cached->stored = shared_hold(stored);
    bool stays =
        log_row_same(&stored->part.position, &cursor->log->last) &&
        (table->reader ? graph_reader_complete(job, table->reader) : stored->part.tile_count == 0);
    if (job->code == SQLITE_ERROR) job_clear_error(job);
    return stays;
}

static Attempt edge_table_open_index(Job *job, Map *map) {
    LogCursor *cursor = map->entry->log_cursor;
    bool indexing = map->scope->indexing;
    AUTO_DROP StoredMap *stored =
        cursor && (indexing || !map->needs_all) ? stored_map_open(job, map) : NULL;
    EdgeTable *table = stored ? edge_table_begin(job, map) : NULL;
    bool opened = false;
    if (table) {
        edge_table_watch_index(job, map);
        table->reader = graph_reader_open(job, stored, map->cached);
        map->cached->edge_rows = (int64_t)stored->rows;
        opened = indexing
                     ? edge_table_index_stays(job, map, stored)
                     : table->reader && log_cursor_rewind(job, cursor, stored->part.position) &&
                           edge_table_patch(job, map);
    }
    job_clear_over_limit(job);
    return job_attempt(job, opened);
}

const TileSource from_edge_table = {
    .open = edge_table_read, .is_current = edge_table_is_current, .patch = edge_table_patch};
const TileSource from_edge_index = {
    .open = edge_table_open_index, .is_current = edge_table_is_current, .patch = edge_table_patch};

bool edge_table_prepare(Job *job, const Map *map, const Value *ends) {
    GraphReader *reader = map->cached->network->reader;
    if (ends && map->indexed->hierarchy)
        return graph_reader_seek(job, reader, &ends[0]) && graph_reader_seek(job, reader, &ends[1]);
    return graph_reader_complete(job, reader) && graph_link(job, &map->indexed->world.graph);
}
