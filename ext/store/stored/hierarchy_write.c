#include "store/graph/rows.h"
#include "store/stored/hierarchy.h"

typedef struct {
    Job *job;
    Packer *out;
    const CachedMap *cached;
    const Hierarchy *hierarchy;
    /* Edges are stored with their lower ends. These are their numbers in that order, where each
     * rank's begin, and the position of each edge among its rank's. */
    uint32_t *sorted, *first, *positions;
} GraphWriter;

static void put_number(const GraphWriter *writer, uint64_t number) {
    Packer *out = writer->out;
    if (!VEC_RESERVE(writer->job, out, 10)) return;
    for (; number > INT8_MAX; number >>= 7)
        out->items[out->count++] = (uint8_t)(number | 0x80);
    out->items[out->count++] = (uint8_t)number;
}

static void put_signed(const GraphWriter *writer, int64_t number) {
    put_number(writer, number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1);
}

static void put_text(const GraphWriter *writer, const char *bytes, size_t size) {
    put_number(writer, size);
    pack_bytes(writer->job, writer->out, bytes, size);
}

/* A number, and then a cost. */
static void put_cost(const GraphWriter *writer, uint64_t number, double cost, double before) {
    unsigned form = cost == INFINITY                                 ? FORM_INFINITE
                    : cost == before                                 ? FORM_REPEATED
                    : cost < 0x1p49 && cost == (double)(int64_t)cost ? FORM_INTEGER
                                                                     : FORM_REAL;
    put_number(writer, number << 2 | form);
    if (form == FORM_INTEGER) put_number(writer, (uint64_t)cost);
    if (form == FORM_REAL) pack_real(writer->job, writer->out, cost);
}

static void put_edge(const GraphWriter *writer, Rank rank, uint32_t number) {
    const Network *network = writer->cached->network;
    const GraphEdge *edge = &writer->cached->indexed->world.graph.edges.items[number];
    unsigned side = hierarchy_rank(writer->hierarchy, edge->ends[0]) != rank;
    int64_t key = network->keyed ? network->keys.items[number] : 0;
    Value id = values_get(&writer->cached->codec->edges, number);
    unsigned type = id.type == SQLITE_INTEGER && id.integer == key ? ID_IS_KEY : (unsigned)id.type;
    put_cost(writer, hierarchy_rank(writer->hierarchy, edge->ends[!side]) - rank, edge->costs[side],
             NAN);
    put_cost(writer, type << 1 | side, edge->costs[!side], edge->costs[side]);
    put_signed(writer, key);
    if (type == SQLITE_INTEGER) put_signed(writer, id.integer);
    if (type == SQLITE_FLOAT) pack_real(writer->job, writer->out, id.real);
    if (type == SQLITE_TEXT || type == SQLITE_BLOB) put_text(writer, id.bytes, id.size);
}

static void put_arc(const GraphWriter *writer, Rank rank, uint32_t arc, uint32_t depths_skipped) {
    const Hierarchy *hierarchy = writer->hierarchy;
    Shortcut up = hierarchy->shortcuts[OUT][arc];
    Shortcut down = hierarchy->shortcuts[IN][arc];
    bool same = up.hops == down.hops && up.via == down.via &&
                (up.hops < 2 || hierarchy->weights[OUT][arc] == hierarchy->weights[IN][arc]);
    put_number(writer, depths_skipped << 1 | same);
    for (int way = OUT; way <= (same ? OUT : IN); way++) {
        Shortcut shortcut = hierarchy->shortcuts[way][arc];
        if (shortcut.hops < 2) {
            put_number(writer,
                       shortcut.hops ? (writer->positions[shortcut.via] + (uint64_t)1) << 2 : 0);
            continue;
        }
        put_cost(writer, shortcut.hops, hierarchy->weights[way][arc], NAN);
        put_number(writer, rank - shortcut.via);
    }
}

static void put_node(const GraphWriter *writer, Rank rank) {
    const Hierarchy *hierarchy = writer->hierarchy;
    const Names *names = &writer->cached->codec->names;
    Name name = names->list.items[hierarchy_place(hierarchy, rank) - 1];
    put_number(writer, (uint64_t)(writer->first[rank + 1] - writer->first[rank]) << 3 |
                           (unsigned)name.varies << 2 | name.kind);
    if (name.kind == NAME_TEXT)
        put_text(writer, names->texts.items + name.integer, name.size);
    else
        put_signed(writer, name.integer);
    for (uint32_t i = writer->first[rank]; i < writer->first[rank + 1]; i++)
        put_edge(writer, rank, writer->sorted[i]);
    HierarchyNode node = hierarchy->nodes[rank];
    put_number(writer, node.count);
    if (node.count > 0) put_number(writer, node.parent - rank);
    for (uint32_t arc = node.first, depth = 0; arc < node.first + node.count;
         depth = hierarchy->depths[arc++] + 1U)
        put_arc(writer, rank, arc, hierarchy->depths[arc] - depth);
}

static Rank edge_lower_rank(const Hierarchy *hierarchy, const GraphEdge *edge) {
    Rank source = hierarchy_rank(hierarchy, edge->ends[0]);
    Rank target = hierarchy_rank(hierarchy, edge->ends[1]);
    return source < target ? source : target;
}

static void put_nodes(GraphWriter *writer, PartWriter *part) {
    const Hierarchy *hierarchy = writer->hierarchy;
    const Graph *graph = &writer->cached->indexed->world.graph;
    uint32_t *first = writer->first =
        mem_zeroed(writer->job, graph->node_count + 2 + 2 * graph->edges.count, sizeof *first);
    if (!first) return;
    writer->sorted = first + graph->node_count + 2;
    writer->positions = writer->sorted + graph->edges.count;
    for (uint32_t number = 0; number < graph->edges.count; number++)
        writer->positions[number] =
            first[edge_lower_rank(hierarchy, &graph->edges.items[number]) + 1]++;
    for (Rank rank = 1; rank <= graph->node_count; rank++)
        first[rank + 1] += first[rank];
    for (uint32_t number = 0; number < graph->edges.count; number++)
        writer->sorted[first[edge_lower_rank(hierarchy, &graph->edges.items[number])] +
                       writer->positions[number]] = number;

    for (Rank rank = 1;
         rank <= graph->node_count && job_ok(writer->job) && job_work(writer->job, 1); rank++) {
        if (rank == 1 || rank % TILE_RANKS == 0) {
            put_number(writer, first[rank]);
            put_number(writer, hierarchy->nodes[rank].first);
        }
        put_node(writer, rank);
        if (rank == graph->node_count || (rank + 1) % TILE_RANKS == 0)
            part_write_tile(part, rank / TILE_RANKS);
    }
    mem_free(first);
}

/* The hash table of names, with ranks in it. */
static void put_slots(const GraphWriter *writer, PartWriter *part) {
    Names *names = &writer->cached->codec->names;
    uint32_t count = writer->hierarchy->node_count;
    if (!job_ok(writer->job) || !names_rehash(writer->job, names, stored_slot_count(count))) return;
    size_t slot = 0;
    for (uint32_t tile = stored_node_tiles(count); tile < stored_tile_count(count); tile++) {
        for (size_t i = 0; i < TILE_SLOTS && slot < names->slot_count; i++)
            put_number(writer, hierarchy_rank(writer->hierarchy, names->slots[slot++]));
        part_write_tile(part, tile);
    }
}

void stored_graph_write(Job *job, Map *map, PartWriter *part) {
    const CachedMap *cached = map->cached;
    const Network *network = cached->network;
    World *world = &map->indexed->world;
    Metric *metric = metric_new(job, world, &DEFAULT_RULES);
    int helpers = sqlite3_limit(job->host->db, SQLITE_LIMIT_WORKER_THREADS, -1);
    Hierarchy *hierarchy = metric && world->graph.node_count > 0
                               ? hierarchy_build(&(HierarchyBuild){
                                     {job, &map->store->pool, metric}, helpers, INFINITY})
                               : NULL;
    shared_drop(metric);
    GraphWriter writer = {
        .job = job, .out = &part->bytes, .cached = cached, .hierarchy = hierarchy};
    part->part->tile_count = hierarchy ? stored_tile_count(hierarchy->node_count) : 0;
    if (hierarchy) {
        put_nodes(&writer, part);
        put_slots(&writer, part);
    }
    put_number(&writer, GRAPH_FORMAT);
    if (!hierarchy) return;
    put_number(&writer, (cached->codec->names.folds_case ? GRAPH_FOLDS_CASE : 0U) |
                            (network->keyed ? GRAPH_KEYED : 0U));
    put_number(&writer, hierarchy->node_count);
    put_number(&writer, world->graph.edges.count);
    put_number(&writer, hierarchy->arc_count);
    put_number(&writer, hierarchy->height);
    shared_drop(hierarchy);
}
