/* Applying the rows that the change log names to a cached graph, in place. */
#include "index/hierarchy/hierarchy.h"
#include "store/graph/edge_scan.h"
#include "store/graph/edge_table.h"
#include "store/stored/map.h"
#include "store/tracking/sql_schema.h"

typedef struct {
    EdgeScan edges;
    uint32_t number; /* of the edge whose row is being read */
    bool declined;   /* the graph must be read anew */
    bool may_fall;   /* some step has become cheaper, or is new */
    bool renamed;    /* some edge has new ends or a new id */
    VEC(EdgeEdit) edits;
} GraphPatch;

static Key row_key(const int64_t *key) {
    return (Key){key, sizeof *key, SQLITE_INTEGER};
}

/* Makes what only patches need. False if two edges have one key. */
static bool edge_table_index_rows(Job *job, EdgeTable *table, const Graph *graph) {
    if (table->degrees.items) return true;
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

static bool patch_take_row(EdgeScan *edges) {
    GraphPatch *patch = (GraphPatch *)edges;
    PointCodec *codec = edges->map->cached->codec;
    bool known = patch->number < codec->edges.list.count;
    Value old_id = values_get(&codec->edges, patch->number);
    if (!edges->scan.columns[EDGE_ID] || (known && value_identical(&old_id, &edges->row_id)))
        return true;
    patch->renamed = true;
    /* A holder besides the map and its graph is a cursor, which has yet to give the old id. */
    patch->declined |= known && codec->shared.holders > 2;
    return patch->declined ||
           edge_ids_put(edges->scan.job, &codec->edges, patch->number, &edges->row_id);
}

/* Adds `change` to the degrees of an edge's ends. A node is there for as long as some edge has it.
 * How a name that varies is written depends on all its rows, and so cannot be patched. */
static void patch_count_ends(GraphPatch *patch, const Place ends[2], int change) {
    const Map *map = patch->edges.map;
    EdgeTable *table = map->cached->network;
    for (int side = 0; side < 2 && ends[side] != NO_PLACE; side++) {
        Name *name = &map->cached->codec->names.list.items[ends[side] - 1];
        uint32_t before = table->degrees.items[ends[side]];
        table->degrees.items[ends[side]] += (uint32_t)change;
        name->gone = table->degrees.items[ends[side]] == 0;
        patch->declined |= name->varies || (map->needs_all && (before == 0 || name->gone));
    }
}

/* Reads again the row with a key. False if the patch cannot go on. */
static bool patch_row(GraphPatch *patch, sqlite3_stmt *query, int64_t key) {
    Job *job = patch->edges.scan.job;
    CachedMap *cached = patch->edges.map->cached;
    EdgeTable *table = cached->network;
    Graph *graph = &cached->indexed->world.graph;
    uint32_t known = keys_find(&table->numbers, row_key(&key));
    GraphEdge old = known == KEY_NONE ? DELETED_EDGE : graph->edges.items[known];
    patch->number = known == KEY_NONE ? (uint32_t)graph->edges.count : known;
    patch->edges.edge = DELETED_EDGE;
    sqlite3_bind_int64(query, 1, key);
    if (!scan_run(&patch->edges.scan, query)) return false;
    GraphEdge edge = patch->edges.edge;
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
    enum { SPARE_DELETED = 64 };
    CachedMap *cached = map->cached;
    EdgeTable *table = cached->network;
    IndexedWorld *indexed = cached->indexed;
    const Graph *graph = &indexed->world.graph;
    GraphPatch patch = {.edges.take = patch_take_row};
    /* With another holder, an outer call or a cursor is using the graph. */
    if (!table->keyed || !graph_reader_complete(job, table->reader) || cached->shared.holders > 1 ||
        indexed->shared.holders > 1 || table->deleted > graph->edges.count / 2 + SPARE_DELETED ||
        !edge_table_index_rows(job, table, graph) || !edge_scan_begin(&patch.edges, job, map))
        return false;
    const Column *key = source_row_key(map->source);
    AUTO_FREE char *test = key ? sql_format(job, "t.\"%w\" = ?1", key->name) : NULL;
    if (!test) return false;
    sqlite3_stmt *query =
        scan_prepare(&patch.edges.scan, map->reading->where, NULL, test, &table->row_query);
    bool patched = query != NULL;
    for (size_t i = 0; patched && i < keys->count; i++)
        patched = patch_row(&patch, query, keys->items[i].x);
    map->edge_rows += patch.edges.scan.rows;
    if (patch.renamed) codec_restamp(cached->codec, ++map->store->catalog.clock);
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
    bool patched = log_cursor_advance(job, map->entry->log_cursor, map->scope, map->source,
                                      map->cached->indexed->world.graph.edges.count, &keys) &&
                   (keys.count == 0 || patch_rows(job, map, &keys));
    /* It is for a reading of the table to say whether a row is bad, or the graph too large. */
    if (job->code == SQLITE_ERROR) job_clear_error(job);
    job_clear_over_limit(job);
    return patched;
}
