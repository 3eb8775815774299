#include "store/graph/edge_table.h"

#include "index/hierarchy/hierarchy.h"

/* The columns of a scan, of which all but the first two may be NULL. */
enum { EDGE_SOURCE, EDGE_TARGET, EDGE_COST, EDGE_REVERSE_COST, EDGE_ID, EDGE_KEY };

/* A reading of all the table's rows, or a patch from some. */
typedef struct {
    Scan scan;
    const Map *map;
    /* The price of each direction wherever its column leaves it open, or NAN to read it there. */
    double fixed_costs[2];
    bool symmetric; /* one column prices both directions, and is read only for the first */
    GraphEdge edge; /* of the last row */

    /* Of a patch. */
    uint32_t number; /* of the edge whose row is being read */
    bool declined;   /* the graph must be read anew */
    bool may_fall;   /* some step has become cheaper, or is new */
    bool renamed;    /* some edge has new ends or a new id */
    VEC(EdgeEdit) edits;
} EdgeScan;

static void edge_table_clear(void *object) {
    EdgeTable *table = object;
    mem_free(table->keys.items);
    keys_free(&table->numbers);
    mem_free(table->degrees.items);
    kept_finalize(&table->row_query);
    shared_drop(table->stored);
    edge_table_drop_junctions(table, 0);
    shared_drop(table->positions);
}

/* Of parallel edges that cost the same, a path takes the one with the least id. */
static bool edge_id_precedes(const void *codec, uint32_t a, uint32_t b) {
    return values_compare(&((const PointCodec *)codec)->edges, a, b) < 0;
}

EdgeTable *edge_table_begin(Job *job, const Map *map) {
    CachedMap *cached = map->cached;
    cached->codec = codec_new(job, map->reading, false, cached->serial);
    cached->indexed = indexed_world_of_graph(job);
    cached->edge_table = shared_new(job, sizeof(EdgeTable), edge_table_clear);
    if (!job_ok(job)) return NULL;
    cached->codec->graph = &cached->indexed->world.graph;
    cached->indexed->world.graph.ids = shared_hold(cached->codec);
    cached->indexed->world.graph.precedes = edge_id_precedes;
    return cached->edge_table;
}

/* The column of the price of going back, or NULL. `reverse_cost` is in the unit of `cost`, so it is
 * not paired with another column unless the user says so. */
static const Column *edge_reverse_column(Job *job, const Map *map, const Column *cost) {
    const ReadOptions *reading = map->reading;
    if (reading->every_reverse_cost) return NULL;
    const Column *reverse =
        read_options_column(job, reading, map->source, ROLE_REVERSE_COST, false);
    const Column *usual = source_column(map->source, "cost");
    if (reading->names[ROLE_REVERSE_COST] || !cost || cost == usual) return reverse;
    const char *name = reading->names[ROLE_COST];
    const Column *paired = source_prefixed_column(job, map->source, "reverse_", name);
    if (!paired && usual && reverse)
        job_fail(job,
                 "option \"columns\" takes costs from %s, but %s has no column reverse_%s, and its "
                 "reverse_cost belongs with cost; add \"reverse_cost\" there, as a column, a "
                 "number, or null for one-way edges",
                 name, map->source->name, name);
    return paired ? paired : reverse;
}

const Column *edge_id_column(Job *job, const ReadOptions *reading, const Source *source) {
    return reading->names[ROLE_EDGE] ? read_options_column(job, reading, source, ROLE_EDGE, true)
                                     : source_id_column(job, source);
}

Scan edge_table_scan(Job *job, const Map *map) {
    const ReadOptions *reading = map->reading;
    const Source *source = map->source;
    Scan scan = {.job = job, .source = source};
    scan_add(&scan, read_options_column(job, reading, source, ROLE_SOURCE, true));
    scan_add(&scan, read_options_column(job, reading, source, ROLE_TARGET, true));
    const Json *every = reading->every_cost;
    const Column *cost = every ? NULL : read_options_column(job, reading, source, ROLE_COST, true);
    const Column *reverse = edge_reverse_column(job, map, cost);
    /* Where a row has two directions, either may be the closed one. */
    scan_add(&scan, every && reverse ? source_column(source, "cost") : cost);
    scan_add(&scan, reverse);
    scan_add(&scan, edge_id_column(job, reading, source));
    return scan;
}

static EdgeScan edge_scan_begin(Job *job, const Map *map, bool (*row)(Scan *, sqlite3_value **)) {
    const Json *every = map->reading->every_cost;
    const Json *back = map->reading->every_reverse_cost;
    EdgeScan edges = {edge_table_scan(job, map), .map = map};
    edges.scan.row = row;
    edges.fixed_costs[0] = edges.fixed_costs[1] = every ? fabs(every->value.real) : NAN;
    if (!edges.scan.columns[EDGE_REVERSE_COST])
        edges.fixed_costs[1] =
            back && back->type == JSON_NUMBER ? fabs(back->value.real) : INFINITY;
    const Column **columns = edges.scan.columns;
    edges.symmetric = columns[EDGE_COST] && columns[EDGE_COST] == columns[EDGE_REVERSE_COST];
    if (edges.symmetric) columns[EDGE_REVERSE_COST] = NULL;
    return edges;
}

/* The price of one direction of a row's edge, or NAN if the job has failed. */
static double edge_scan_price(const EdgeScan *edges, sqlite3_value **values, int side,
                              const Value ends[2]) {
    const Map *map = edges->map;
    double fixed = edges->fixed_costs[side];
    Value value;
    if (!edges->scan.columns[EDGE_COST + side]) return fixed;
    if (!value_read(edges->scan.job, values[EDGE_COST + side], &value)) return NAN;
    if (!isnan(fixed)) {
        bool closed = value.numeric ? value.real < 0 || isinf(value.real) : value_is_blank(&value);
        return closed ? INFINITY : fixed;
    }
    double price = costs_price(map->reading->wall_list, map->costs, &value);
    if (!isnan(price)) return price;
    LocationText place;
    sqlite3_snprintf(sizeof place.text, place.text, "between %s and %s", value_shown(&ends[0]).text,
                     value_shown(&ends[1]).text);
    costs_refuse(edges->scan.job, map->costs, &value, map->source->name, place.text);
    return NAN;
}

/* Reads a row's edge and id, and adds its ends to the map's names. False if the row is blank, or
 * the job has failed. */
ALWAYS_INLINE bool edge_scan_read(EdgeScan *edges, sqlite3_value **values, Value *id) {
    Scan *scan = &edges->scan;
    Job *job = scan->job;
    Value ends[2];
    PointResult source = scan_node(scan, values[EDGE_SOURCE], &ends[0]);
    PointResult target = scan_node(scan, values[EDGE_TARGET], &ends[1]);
    if (!job_ok(job)) return false;
    if (source != target)
        return scan_fail(scan, "%s has an edge with only one end, %s; complete or delete it",
                         value_shown(&ends[source == POINT_BLANK]).text);
    if (source == POINT_BLANK) return false;
    GraphEdge *edge = &edges->edge;
    for (int side = 0; side < 2; side++) {
        edge->ends[side] = names_add(job, &edges->map->cached->codec->names, &ends[side]);
        edge->costs[side] =
            side && edges->symmetric ? edge->costs[0] : edge_scan_price(edges, values, side, ends);
    }
    const Json *directed = edges->map->reading->directed;
    if (directed && !directed->value.integer)
        edge->costs[0] = edge->costs[1] = min_double(edge->costs[0], edge->costs[1]);
    return job_ok(job) && value_peek(job, values[EDGE_ID], id);
}

static bool edge_table_add_row(Scan *scan, sqlite3_value **values) {
    Job *job = scan->job;
    EdgeScan *edges = (EdgeScan *)scan;
    const CachedMap *cached = edges->map->cached;
    EdgeTable *table = cached->edge_table;
    Value id, key = {0};
    if (!edge_scan_read(edges, values, &id)) return job_ok(job);
    table->keyed = table->keyed && value_peek(job, values[EDGE_KEY], &key) && key.is_integer;
    if (table->keyed) (void)VEC_PUSH(job, &table->keys, key.integer);
    if (scan->columns[EDGE_ID]) values_add(job, &cached->codec->edges, &id);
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
    EdgeTable *table = edge_table_begin(job, map);
    EdgeScan edges = edge_scan_begin(job, map, edge_table_add_row);
    if (!job_ok(job)) return ATTEMPT_FAILED;
    if (cached->cursor.log) {
        table->keyed = true;
        scan_add(&edges.scan, source_row_key(map->source));
        /* A graph from the table gives way to a new index, which has a hierarchy. */
        if (!map->needs_all && stored_tables_format(job, map->source)) map_check_stamps(job, map);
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

static Key row_key(const int64_t *key) {
    return (Key){key, sizeof *key, SQLITE_INTEGER};
}

/* Makes `numbers` and `degrees`, which only patches need. False if two edges have one key. */
static bool edge_table_index_rows(Job *job, EdgeTable *table, const Graph *graph) {
    if (table->degrees.items) return true;
    assert(table->keys.count == graph->edges.count);
    if (!VEC_EXTEND(job, &table->degrees, graph->node_count + 1)) return false;
    for (uint32_t number = 0; number < graph->edges.count; number++) {
        if (keys_add(job, &table->numbers, row_key(&table->keys.items[number])) != number ||
            !job_work(job, 1))
            return false;
        table->degrees.items[graph->edges.items[number].ends[0]]++;
        table->degrees.items[graph->edges.items[number].ends[1]]++;
    }
    mem_free(table->keys.items);
    table->keys.items = NULL;
    return true;
}

static bool patch_take_row(Scan *scan, sqlite3_value **values) {
    EdgeScan *patch = (EdgeScan *)scan;
    PointCodec *codec = patch->map->cached->codec;
    Value id;
    if (!edge_scan_read(patch, values, &id)) return job_ok(scan->job);
    bool known = patch->number < codec->edges.list.count;
    Value old_id = values_get(&codec->edges, patch->number);
    if (!scan->columns[EDGE_ID] || (known && value_identical(&old_id, &id))) return true;
    patch->renamed = true;
    /* A holder besides the map and its graph is a cursor, which has yet to give the old id. */
    patch->declined |= known && codec->shared.holders > 2;
    return patch->declined || edge_ids_put(scan->job, &codec->edges, patch->number, &id);
}

/* Adds `change` to the degrees of an edge's ends. A node is there for as long as some edge has it.
 * How a name that varies is written depends on all its rows, and so cannot be patched. */
static void patch_count_ends(EdgeScan *patch, const Place ends[2], int change) {
    const Map *map = patch->map;
    EdgeTable *table = map->cached->edge_table;
    for (int side = 0; side < 2 && ends[side] != NO_PLACE; side++) {
        Name *name = &map->cached->codec->names.list.items[ends[side] - 1];
        uint32_t before = table->degrees.items[ends[side]];
        table->degrees.items[ends[side]] += (uint32_t)change;
        name->gone = table->degrees.items[ends[side]] == 0;
        patch->declined |= name->varies || (map->needs_all && (before == 0 || name->gone));
    }
}

/* Reads again the row with a key. False if the patch cannot go on. */
static bool patch_row(EdgeScan *patch, sqlite3_stmt *query, int64_t key) {
    Job *job = patch->scan.job;
    CachedMap *cached = patch->map->cached;
    EdgeTable *table = cached->edge_table;
    Graph *graph = &cached->indexed->world.graph;
    uint32_t known = keys_find(&table->numbers, row_key(&key));
    GraphEdge old = known == KEY_NONE ? DELETED_EDGE : graph->edges.items[known];
    patch->number = known == KEY_NONE ? (uint32_t)graph->edges.count : known;
    patch->edge = DELETED_EDGE;
    sqlite3_bind_int64(query, 1, key);
    if (!scan_run(&patch->scan, query)) return false;
    GraphEdge edge = patch->edge;
    if (old.ends[0] == NO_PLACE && edge.ends[0] == NO_PLACE) return true;
    if (!VEC_EXTEND(job, &table->degrees, cached->codec->names.list.count + 1) ||
        keys_add(job, &table->numbers, row_key(&key)) == KEY_NONE)
        return false;
    patch_count_ends(patch, edge.ends, 1);
    patch_count_ends(patch, old.ends, -1);
    table->deleted += edge.ends[0] == NO_PLACE;
    cached->edge_rows += (old.ends[0] == NO_PLACE) - (edge.ends[0] == NO_PLACE);
    for (int side = 0; side < 2; side++) {
        bool moved = edge.ends[side] != old.ends[side];
        patch->renamed |= moved;
        patch->may_fall |= edge.costs[side] < old.costs[side] || (moved && edge.ends[side]);
    }
    return !patch->declined && graph_set_edge(job, graph, patch->number, edge) &&
           VEC_PUSH(job, &patch->edits, (EdgeEdit){patch->number, {old.ends[0], old.ends[1]}});
}

static bool patch_rows(Job *job, Map *map, const Changes *keys) {
    enum { SPARE_DELETED = 64 }; /* a graph that is mostly deleted edges is read anew */
    CachedMap *cached = map->cached;
    EdgeTable *table = cached->edge_table;
    IndexedWorld *indexed = cached->indexed;
    const Graph *graph = &indexed->world.graph;
    /* With another holder, an outer call or a cursor is using the graph. */
    if (!table->keyed || !stored_graph_complete(job, cached) || cached->shared.holders > 1 ||
        indexed->shared.holders > 1 || table->deleted > graph->edges.count / 2 + SPARE_DELETED ||
        !edge_table_index_rows(job, table, graph))
        return false;
    EdgeScan patch = edge_scan_begin(job, map, patch_take_row);
    const Column *key = source_row_key(map->source);
    AUTO_FREE char *test = key ? sql_format(job, "t.\"%w\" = ?1", key->name) : NULL;
    if (!test) return false;
    sqlite3_stmt *query =
        scan_prepare(&patch.scan, map->reading->where, NULL, test, &table->row_query);
    bool patched = query != NULL;
    for (size_t i = 0; patched && i < keys->count; i++)
        patched = patch_row(&patch, query, keys->items[i].x);
    map->edge_rows += patch.scan.rows;
    if (patch.renamed) codec_restamp(cached->codec, ++job->host->clock);
    if (patched && patch.edits.count > 0) {
        edge_table_drop_junctions(table, 0);
        indexed_world_graph_edited(job, indexed, patch.may_fall);
        if (indexed->hierarchy)
            hierarchy_edit(job, &indexed->hierarchy, graph, patch.edits.items, patch.edits.count);
    }
    mem_free(patch.edits.items);
    return patched && job_ok(job);
}

bool edge_table_patch(Job *job, Map *map) {
    AUTO_FREE Changes keys = {0};
    bool patched = log_cursor_catch_up(job, &map->cached->cursor, map->scope,
                                       map->cached->indexed->world.graph.edges.count, &keys) &&
                   (keys.count == 0 || patch_rows(job, map, &keys));
    /* It is for a reading of the table to say whether a row is bad, or the graph too large. */
    if (job->code == SQLITE_ERROR) job_clear_error(job);
    job_clear_over_limit(job);
    return patched;
}

const TileSource from_edge_table = {.open = edge_table_read, .patch = edge_table_patch};
