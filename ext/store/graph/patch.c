/* Applying the rows that the log names to a cached graph, in place. */
#include "index/hierarchy/hierarchy.h"
#include "store/graph/edge_scan.h"
#include "store/graph/rows.h"
#include "store/tracking/sql_schema.h"

typedef struct {
    EdgeScan edges;
    uint32_t number; /* of the edge whose row is being read */
    GraphEdge edge;  /* as that row has it */
    bool declined, may_fall, nodes_changed;
    bool renamed; /* some edge has new ends or a new id */
    VEC(EdgeEdit) edits;
} Patch;

static Key edge_key(const int64_t *key) {
    return (Key){key, sizeof *key, SQLITE_INTEGER};
}

/* Makes what only patches need. False if two edges have one key. */
static bool network_index_rows(Job *job, Network *network, const Graph *graph) {
    if (network->uses.items) return true;
    network->uses.items = mem_zeroed(job, graph->node_count + 1, sizeof(uint32_t));
    if (!network->uses.items) return false;
    network->uses.count = network->uses.capacity = graph->node_count + 1;
    for (uint32_t number = 0; number < graph->edges.count; number++) {
        if (keys_add(job, &network->numbers, edge_key(&network->keys.items[number])) != number ||
            !job_work(job, 1))
            return false;
        network->uses.items[graph->edges.items[number].ends[0]]++;
        network->uses.items[graph->edges.items[number].ends[1]]++;
    }
    mem_free(network->keys.items);
    network->keys.items = NULL;
    return true;
}

static bool patch_take_row(EdgeScan *edges, const EdgeRow *row) {
    Patch *patch = (Patch *)edges;
    Job *job = edges->scan.job;
    PointCodec *codec = edges->map->cached->codec;
    patch->edge = (GraphEdge){{names_add(job, &codec->names, &row->ends[0]),
                               names_add(job, &codec->names, &row->ends[1])},
                              {row->costs[0], row->costs[1]}};
    Value id = values_get(&codec->edges, patch->number);
    if (!job_ok(job) || value_identical(&id, &row->id)) return job_ok(job);
    patch->renamed = true;
    /* Besides the map and its graph, a cursor may hold the codec, and has yet to give the old id.
     */
    patch->declined |= patch->number < codec->edges.list.count && codec->shared.holders > 2;
    while (codec->edges.list.count < patch->number &&
           values_add(job, &codec->edges, &(Value){.type = SQLITE_NULL})) {
    }
    return patch->declined ||
           (job_ok(job) && edge_ids_put(job, &codec->edges, patch->number, &row->id));
}

/* A node is there for as long as some edge has it. How a name that varies is written depends on
 * all its rows, and so cannot be patched. */
static void patch_count_ends(Patch *patch, const Place ends[2], bool added) {
    const CachedMap *cached = patch->edges.map->cached;
    Network *network = cached->network;
    for (int side = 0; side < 2 && ends[side] != NO_PLACE; side++) {
        Name *name = &cached->codec->names.list.items[ends[side] - 1];
        uint32_t *uses = &network->uses.items[ends[side]];
        patch->nodes_changed |= added ? (*uses)++ == 0 : --*uses == 0;
        patch->declined |= name->varies;
        name->gone = *uses == 0;
    }
}

static bool patch_key(Patch *patch, sqlite3_stmt *query, int64_t key) {
    Job *job = patch->edges.scan.job;
    const CachedMap *cached = patch->edges.map->cached;
    Network *network = cached->network;
    Graph *graph = &cached->indexed->world.graph;
    uint32_t known = keys_find(&network->numbers, edge_key(&key));
    GraphEdge old = known == KEY_NONE ? DELETED_EDGE : graph->edges.items[known];
    patch->number = known == KEY_NONE ? (uint32_t)graph->edges.count : known;
    patch->edge = DELETED_EDGE;
    sqlite3_bind_int64(query, 1, key);
    if (!scan_run(&patch->edges.scan, query)) return false;
    GraphEdge edge = patch->edge;
    if (old.ends[0] == NO_PLACE && edge.ends[0] == NO_PLACE) return true;
    while (network->uses.count <= cached->codec->names.list.count &&
           VEC_PUSH(job, &network->uses, 0)) {
    }
    if (!job_ok(job) || keys_add(job, &network->numbers, edge_key(&key)) == KEY_NONE) return false;
    patch_count_ends(patch, edge.ends, true);
    patch_count_ends(patch, old.ends, false);
    patch->renamed |= edge.ends[0] != old.ends[0] || edge.ends[1] != old.ends[1];
    network->deleted += edge.ends[0] == NO_PLACE;
    patch->edges.map->cached->edge_rows += (old.ends[0] == NO_PLACE) - (edge.ends[0] == NO_PLACE);
    for (int side = 0; side < 2; side++)
        patch->may_fall |= edge.costs[side] < old.costs[side] ||
                           (edge.ends[side] != old.ends[side] && edge.ends[side] != NO_PLACE);
    return !patch->declined && graph_set_edge(job, graph, patch->number, edge) &&
           VEC_PUSH(job, &patch->edits, (EdgeEdit){patch->number, {old.ends[0], old.ends[1]}});
}

bool network_patch_rows(Job *job, Map *map, const Changes *keys) {
    enum { SPARE_DELETED = 64 };
    CachedMap *cached = map->cached;
    Network *network = cached->network;
    IndexedWorld *indexed = cached->indexed;
    const Graph *graph = &indexed->world.graph;
    Patch patch = {.edges.take = patch_take_row};
    /* With another holder, an outer call or a cursor is using the graph. */
    if (cached->shared.holders > 1 || indexed->shared.holders > 1 ||
        network->deleted > graph->edges.count / 2 + SPARE_DELETED ||
        !network_index_rows(job, network, graph) || !edge_scan_begin(&patch.edges, job, map))
        return false;
    if (!network->key) network->key = row_key_column(job, map->source);
    char *test = network->key ? sqlite3_mprintf("t.\"%w\" = ?1", network->key->name) : NULL;
    sqlite3_stmt *query =
        test ? scan_prepare(&patch.edges.scan, map->reading->where, NULL, test, &network->row_query)
             : NULL;
    sqlite3_free(test);
    bool patched = query != NULL;
    for (size_t i = 0; patched && i < keys->count; i++)
        patched = patch_key(&patch, query, keys->items[i].x);
    map->edge_rows += patch.edges.scan.rows;
    if (patch.renamed) codec_restamp(cached->codec, ++map->store->catalog.clock);
    patched &= !(patch.nodes_changed && map->needs_all);
    if (patched && patch.edits.count > 0) {
        network_drop_junctions(network, 0);
        indexed_world_graph_edited(job, indexed, patch.may_fall);
        if (indexed->hierarchy)
            hierarchy_edit(job, &indexed->hierarchy, graph, patch.edits.items, patch.edits.count);
    }
    mem_free(patch.edits.items);
    return patched && job_ok(job);
}
