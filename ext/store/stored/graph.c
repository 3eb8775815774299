/* A graph and its hierarchy in a stored index. index/hierarchy/README.md describes the bytes. Each
 * item's put_ function is followed by the get_ that reads it back.
 *
 * A stored graph's arrays are allocated whole and filled a tile at a time, so a first path touches
 * only the pages that it needs. The bytes come from a file: whatever they are, every number that is
 * used as an index is checked first. */
#include "index/hierarchy/hierarchy.h"
#include "store/graph/edge_table.h"

enum { GRAPH_FORMAT = 1, TILE_SLOTS = 2048 };
enum { GRAPH_FOLDS_CASE = 1, GRAPH_KEYED = 2 };

/* How a cost is written, in the low 2 bits of the number before it. */
enum { FORM_INFINITE, FORM_INTEGER, FORM_REAL, FORM_REPEATED };

/* The type of an id that is the row's key. The others are SQLite's. */
enum { ID_IS_KEY = 0 };

typedef struct {
    Job *job;
    Packer *out;
    const CachedMap *cached;
    const Graph *graph;
    const Hierarchy *hierarchy;
    /* An edge is stored with its lower end. Each rank has a list of those, which NO_EDGE ends. */
    uint32_t *first_edges, *next_edges;
    uint32_t *positions; /* of each edge in its list */
} GraphWriter;

/* A tile that is being read, and the numbers of its next edge and arc. */
typedef struct {
    Job *job;
    CachedMap *cached;
    Graph *graph;
    Hierarchy *hierarchy;
    Unpacker *in;
    size_t edge, arc;
} TileCursor;

/* The tiles of nodes come first, and then those of the hash table of their names. */
static uint32_t node_tile_count(uint32_t node_count) {
    return node_count / TILE_RANKS + 1;
}

static size_t name_slot_count(uint32_t node_count) {
    return 2 * (size_t)node_count + 2;
}

static uint32_t graph_tile_count(uint32_t node_count) {
    return node_tile_count(node_count) + (uint32_t)(name_slot_count(node_count) / TILE_SLOTS) + 1;
}

/* A varint: 7 bits in each byte, the lowest first. */
static void put_number(const GraphWriter *writer, uint64_t number) {
    Packer *out = writer->out;
    if (!VEC_RESERVE(writer->job, out, 10)) return;
    for (; number > INT8_MAX; number >>= 7)
        out->items[out->count++] = (uint8_t)(number | 0x80);
    out->items[out->count++] = (uint8_t)number;
}

ALWAYS_INLINE uint64_t get_number(Unpacker *in) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && in->left > 0; shift += 7) {
        uint8_t byte = *in->next++;
        in->left--;
        number |= (uint64_t)(byte & INT8_MAX) << shift;
        if (byte <= INT8_MAX) return number;
    }
    in->bad = true;
    return 0;
}

/* 0 if it is not below `limit`. */
ALWAYS_INLINE uint32_t get_below(Unpacker *in, size_t limit) {
    uint64_t number = get_number(in);
    in->bad |= number >= limit;
    return number < limit ? (uint32_t)number : 0;
}

/* An id or a name. An integer is zigzag encoded. */
static void put_value(const GraphWriter *writer, Value value) {
    uint64_t twice = (uint64_t)value.integer << 1;
    if (value.type == SQLITE_INTEGER) put_number(writer, value.integer < 0 ? ~twice : twice);
    if (value.type == SQLITE_FLOAT) pack_real(writer->job, writer->out, value.real);
    if (value.type != SQLITE_TEXT && value.type != SQLITE_BLOB) return;
    put_number(writer, value.size);
    pack_bytes(writer->job, writer->out, value.bytes, value.size);
}

ALWAYS_INLINE Value get_value(Unpacker *in, int type) {
    if (type == SQLITE_INTEGER) {
        uint64_t number = get_number(in);
        return value_of_integer((int64_t)(number & 1 ? ~(number >> 1) : number >> 1));
    }
    if (type == SQLITE_FLOAT) return value_of_real(unpack_real(in));
    size_t size = type == SQLITE_NULL ? 0 : get_below(in, in->left);
    return (Value){.type = type, .bytes = (const char *)unpack_bytes(in, size), .size = size};
}

/* A number, and then a cost. */
static void put_cost(const GraphWriter *writer, uint64_t number, double cost, double before) {
    unsigned form = cost < 0x1p49 && cost == (double)(int64_t)cost ? FORM_INTEGER : FORM_REAL;
    if (cost == before) form = FORM_REPEATED;
    if (cost == INFINITY) form = FORM_INFINITE;
    put_number(writer, number << 2 | form);
    if (form == FORM_INTEGER) put_number(writer, (uint64_t)cost);
    if (form == FORM_REAL) pack_real(writer->job, writer->out, cost);
}

/* The cost that follows a number. */
ALWAYS_INLINE double get_cost(Unpacker *in, uint64_t number, double before) {
    double cost = (number & 3) == FORM_INFINITE ? INFINITY : before;
    if ((number & 3) == FORM_INTEGER) cost = (double)get_number(in);
    if ((number & 3) == FORM_REAL) cost = unpack_real(in);
    in->bad |= !(cost >= 0);
    return cost;
}

static void put_edge(const GraphWriter *writer, Rank rank, uint32_t number) {
    const EdgeTable *table = writer->cached->edge_table;
    const GraphEdge *edge = &writer->graph->edges.items[number];
    unsigned side = hierarchy_rank(writer->hierarchy, edge->ends[0]) != rank;
    int64_t key = table->keyed ? table->keys.items[number] : 0;
    Value id = values_get(&writer->cached->codec->edges, number);
    unsigned type = id.type == SQLITE_INTEGER && id.integer == key ? ID_IS_KEY : (unsigned)id.type;
    Rank other = hierarchy_rank(writer->hierarchy, edge->ends[!side]);
    put_cost(writer, other - rank, edge->costs[side], NAN);
    put_cost(writer, type << 1 | side, edge->costs[!side], edge->costs[side]);
    put_value(writer, value_of_integer(key));
    if (type != ID_IS_KEY) put_value(writer, id);
}

static bool get_edge(TileCursor *at, Rank rank) {
    Unpacker *in = at->in;
    Graph *graph = at->graph;
    uint64_t distance = get_number(in);
    double up = get_cost(in, distance, NAN);
    uint32_t flags = get_below(in, (SQLITE_NULL + 1) << 3);
    double down = get_cost(in, flags, up);
    Value key = get_value(in, SQLITE_INTEGER);
    Value id = flags >> 3 == ID_IS_KEY ? key : get_value(in, (int)(flags >> 3));
    Rank other = rank + (Rank)(distance >> 2);
    GraphEdge edge =
        flags & 4 ? (GraphEdge){{other, rank}, {down, up}} : (GraphEdge){{rank, other}, {up, down}};
    if (in->bad || distance >> 2 > graph->node_count - rank || at->edge >= graph->edges.count ||
        !hierarchy_can_price(&edge))
        return false;
    graph->edges.items[at->edge] = edge;
    at->cached->edge_table->keys.items[at->edge] = key.integer;
    return edge_ids_put(at->job, &at->cached->codec->edges, at->edge++, &id);
}

/* One direction of an arc. */
static void put_shortcut(const GraphWriter *writer, Rank rank, uint32_t arc, Direction way) {
    Shortcut shortcut = writer->hierarchy->shortcuts[way][arc];
    if (shortcut.hops < 2) {
        put_number(writer, shortcut.hops ? 4 * (writer->positions[shortcut.via] + (uint64_t)1) : 0);
        return;
    }
    put_cost(writer, shortcut.hops, writer->hierarchy->weights[way][arc], NAN);
    put_number(writer, rank - shortcut.via);
}

/* The directions from `way` to `last_way`. The node's own edges begin at `first_edge`. */
ALWAYS_INLINE void get_shortcut(const TileCursor *at, Rank rank, size_t first_edge, int way,
                                int last_way) {
    Unpacker *in = at->in;
    uint64_t number = get_number(in);
    Shortcut shortcut = {0, 0};
    double weights[2] = {INFINITY, INFINITY};
    if (number & 3) {
        weights[OUT] = weights[IN] = get_cost(in, number, NAN);
        shortcut = (Shortcut){(uint32_t)(number >> 2), rank - get_below(in, rank)};
        in->bad |= shortcut.hops < 2 || shortcut.via == rank;
    } else if (number >> 2 > at->edge - first_edge) {
        in->bad = true;
    } else if (number > 0) {
        shortcut = (Shortcut){1, (uint32_t)(first_edge + (number >> 2) - 1)};
        const GraphEdge *edge = &at->graph->edges.items[shortcut.via];
        weights[OUT] = edge->costs[edge->ends[0] != rank];
        weights[IN] = edge->costs[edge->ends[0] == rank];
    }
    for (; way <= last_way; way++) {
        at->hierarchy->weights[way][at->arc] = weights[way];
        at->hierarchy->shortcuts[way][at->arc] = shortcut;
    }
}

/* A node's name, the edges that are stored with it, and its arcs. Gives the count of those edges.
 */
static uint32_t put_node(const GraphWriter *writer, Rank rank) {
    const Hierarchy *hierarchy = writer->hierarchy;
    const Names *names = &writer->cached->codec->names;
    Place place = hierarchy_place(hierarchy, rank);
    Name name = names->list.items[place - 1];
    uint32_t edges = 0;
    for (uint32_t at = writer->first_edges[rank]; at != NO_EDGE; at = writer->next_edges[at])
        writer->positions[at] = edges++;
    put_number(writer, (uint64_t)edges << 3 | (unsigned)name.varies << 2 | name.kind);
    put_value(writer, names_value(names, place));
    for (uint32_t at = writer->first_edges[rank]; at != NO_EDGE; at = writer->next_edges[at])
        put_edge(writer, rank, at);

    HierarchyNode node = hierarchy->nodes[rank];
    put_number(writer, node.count);
    if (node.count > 0) put_number(writer, node.parent - rank);
    for (uint32_t arc = node.first, depth = 0; arc < node.first + node.count; arc++) {
        Shortcut up = hierarchy->shortcuts[OUT][arc];
        Shortcut down = hierarchy->shortcuts[IN][arc];
        bool same = up.hops == down.hops && up.via == down.via &&
                    (up.hops < 2 || hierarchy->weights[OUT][arc] == hierarchy->weights[IN][arc]);
        put_number(writer, (hierarchy->depths[arc] - depth) << 1 | same);
        put_shortcut(writer, rank, arc, OUT);
        if (!same) put_shortcut(writer, rank, arc, IN);
        depth = hierarchy->depths[arc] + 1U;
    }
    return edges;
}

static bool get_node(TileCursor *at, Rank rank) {
    Hierarchy *hierarchy = at->hierarchy;
    Names *names = &at->cached->codec->names;
    Unpacker *in = at->in;
    uint64_t flags = get_number(in);
    Name name = {.kind = flags & 3, .varies = flags & 4};
    Value value = get_value(in, name.kind == NAME_TEXT ? SQLITE_TEXT : SQLITE_INTEGER);
    if (in->bad || name.kind > NAME_TEXT || !names_keep(at->job, names, &name, &value))
        return false;
    names->list.items[rank - 1] = name;
    size_t first_edge = at->edge;
    for (uint64_t edges = flags >> 3; edges > 0; edges--) {
        if (!get_edge(at, rank)) return false;
    }

    HierarchyNode node = {(uint32_t)at->arc, (uint16_t)get_below(in, hierarchy->height), 0, NO_RANK,
                          rank};
    if (node.count > 0) node.parent = rank + get_below(in, hierarchy->node_count - rank + 1);
    if (node.parent == rank || node.count > hierarchy->arc_count - at->arc) return false;
    for (; at->arc < node.first + node.count && !in->bad; at->arc++) {
        uint32_t skipped = get_below(in, 2 * (size_t)(hierarchy->height - 1 - node.depth));
        hierarchy->depths[at->arc] = (uint16_t)(node.depth + skipped / 2);
        node.depth = (uint16_t)(node.depth + skipped / 2 + 1);
        bool same = skipped & 1;
        get_shortcut(at, rank, first_edge, OUT, same ? IN : OUT);
        if (!same) get_shortcut(at, rank, first_edge, IN, IN);
    }
    hierarchy->nodes[rank] = node;
    return !in->bad;
}

static void put_tiles(GraphWriter *writer, PartWriter *part) {
    Job *job = writer->job;
    const Hierarchy *hierarchy = writer->hierarchy;
    const Graph *graph = writer->graph;
    Names *names = &writer->cached->codec->names;
    uint32_t count = hierarchy->node_count;
    AUTO_FREE uint32_t *lists = writer->first_edges =
        mem_filled(job, count + 1 + 2 * graph->edges.count, sizeof *lists, UINT8_MAX);
    if (!lists || !names_rehash(job, names, name_slot_count(count))) return;
    writer->next_edges = lists + count + 1;
    writer->positions = writer->next_edges + graph->edges.count;
    for (uint32_t number = (uint32_t)graph->edges.count; number-- > 0;) {
        const Place *ends = graph->edges.items[number].ends;
        size_t lower =
            min_size(hierarchy_rank(hierarchy, ends[0]), hierarchy_rank(hierarchy, ends[1]));
        writer->next_edges[number] = writer->first_edges[lower];
        writer->first_edges[lower] = number;
    }
    uint32_t tile = 0;
    for (uint32_t rank = 1, edges = 0; rank <= count && job_ok(job); tile++) {
        put_number(writer, edges);
        put_number(writer, hierarchy->nodes[rank].first);
        for (; rank / TILE_RANKS == tile && rank <= count && job_work(job, 1); rank++)
            edges += put_node(writer, rank);
        part_write_tile(part, tile);
    }
    for (size_t slot = 0; tile < graph_tile_count(count) && job_ok(job); tile++) {
        for (size_t i = 0; i < TILE_SLOTS && slot < names->slot_count; i++)
            put_number(writer, hierarchy_rank(hierarchy, names->slots[slot++]));
        part_write_tile(part, tile);
    }
}

/* The graph's hierarchy, if some of its tiles may be unread; or NULL. */
static Hierarchy *unread_hierarchy(const CachedMap *cached) {
    Hierarchy *hierarchy = cached->indexed->hierarchy;
    return hierarchy && hierarchy->unread ? hierarchy : NULL;
}

/* With `in_order`, every tile is being read, and each must follow on from the last. */
static bool get_tile(TileCursor *at, uint32_t tile, bool in_order) {
    const Hierarchy *hierarchy = at->hierarchy;
    Unpacker *in = at->in;
    uint32_t count = hierarchy->node_count;
    if (tile >= node_tile_count(count)) {
        Names *names = &at->cached->codec->names;
        size_t first = (size_t)(tile - node_tile_count(count)) * TILE_SLOTS;
        for (size_t slot = first; slot < first + TILE_SLOTS && slot < names->slot_count; slot++)
            names->slots[slot] = get_below(in, (size_t)count + 1);
    } else {
        size_t edge = get_below(in, at->graph->edges.count + 1);
        size_t arc = get_below(in, (size_t)hierarchy->arc_count + 1);
        if (in_order && (edge != at->edge || arc != at->arc)) return false;
        at->edge = edge;
        at->arc = arc;
        for (Rank rank = tile ? tile * TILE_RANKS : 1; rank / TILE_RANKS == tile && rank <= count;
             rank++) {
            if (!get_node(at, rank)) return false;
        }
    }
    hierarchy->unread[tile] = !unpacked_all(in);
    return unpacked_all(in);
}

/* Fails unless all reading has been sound. A graph that is half read serves no other call. */
static bool stored_graph_check(Job *job, CachedMap *cached, bool sound) {
    cached->broken |= !sound;
    return !cached->broken || hierarchy_refuse(job);
}

static bool stored_graph_fetch(Job *job, void *context, uint32_t tile) {
    CachedMap *cached = context;
    Hierarchy *hierarchy = unread_hierarchy(cached);
    if (!hierarchy || !hierarchy->unread[tile]) return true;
    AUTO_TILES TileReader tiles = tile_reader_at(job, &cached->edge_table->stored->part, tile);
    TileCursor at = {job, cached, &cached->indexed->world.graph, hierarchy, .in = &tiles.in};
    return stored_graph_check(job, cached, tile_reader_next(&tiles) && get_tile(&at, tile, false));
}

/* Reads what names_find needs for a name. */
static bool stored_graph_seek(Job *job, CachedMap *cached, const Value *name) {
    if (!unread_hierarchy(cached)) return true;
    const Names *names = &cached->codec->names;
    uint32_t first_tile = node_tile_count((uint32_t)names->list.count);
    size_t slot = names_first_slot(names, name);
    for (size_t probes = 0; probes < names->slot_count; probes++) {
        if (!stored_graph_fetch(job, cached, first_tile + (uint32_t)(slot / TILE_SLOTS)))
            return false;
        Rank rank = names->slots[slot];
        if (rank == NO_RANK) return true;
        if (!stored_graph_fetch(job, cached, rank / TILE_RANKS)) return false;
        if (names_match(names, rank, name)) return true;
        slot = (slot + 1) % names->slot_count;
    }
    return stored_graph_check(job, cached, false);
}

bool stored_graph_complete(Job *job, CachedMap *cached) {
    Hierarchy *hierarchy = unread_hierarchy(cached);
    if (!hierarchy) return true;
    Names *names = &cached->codec->names;
    AUTO_TILES TileReader tiles = tile_reader_at(job, &cached->edge_table->stored->part, 0);
    TileCursor at = {job, cached, &cached->indexed->world.graph, hierarchy, .in = &tiles.in};
    bool sound = true;
    for (uint32_t tile = 0; sound && tile < node_tile_count(hierarchy->node_count); tile++)
        sound = tile_reader_next(&tiles) && get_tile(&at, tile, true);
    sound = sound && at.edge == at.graph->edges.count && at.arc == hierarchy->arc_count &&
            names_rehash(job, names, names->slot_count) && hierarchy_link(job, hierarchy, at.graph);
    if (!stored_graph_check(job, cached, sound)) return false;
    mem_free(hierarchy->unread);
    hierarchy->unread = NULL;
    return true;
}

bool edge_table_prepare(Job *job, const Map *map, const Value *ends) {
    CachedMap *cached = map->cached;
    if (ends && map->indexed->hierarchy)
        return stored_graph_seek(job, cached, &ends[0]) && stored_graph_seek(job, cached, &ends[1]);
    return stored_graph_complete(job, cached) && graph_link(job, &map->indexed->world.graph);
}

void stored_graph_write(PartWriter *part, StoredMap *stored, Map *map) {
    Job *job = part->job;
    const CachedMap *cached = map->cached;
    World *world = &map->indexed->world;
    AUTO_DROP Metric *metric = metric_new(job, world, &DEFAULT_RULES);
    int helpers = sqlite3_limit(job->host->db, SQLITE_LIMIT_WORKER_THREADS, -1);
    HierarchyBuild build = {{job, &store_of(job)->pool, metric}, helpers, INFINITY};
    AUTO_DROP Hierarchy *hierarchy =
        metric && world->graph.node_count > 0 ? hierarchy_build(&build) : NULL;
    GraphWriter writer = {job, &stored->graph_head, cached, &world->graph, .hierarchy = hierarchy};
    stored->rows = (size_t)cached->edge_rows;
    stored->least = 0;
    put_number(&writer, GRAPH_FORMAT);
    if (!hierarchy) return;
    put_number(&writer, (cached->codec->names.folds_case ? GRAPH_FOLDS_CASE : 0U) |
                            (cached->edge_table->keyed ? GRAPH_KEYED : 0U));
    put_number(&writer, hierarchy->node_count);
    put_number(&writer, world->graph.edges.count);
    put_number(&writer, hierarchy->arc_count);
    put_number(&writer, hierarchy->height);
    stored->part.tile_count = graph_tile_count(hierarchy->node_count);
    writer.out = &part->bytes;
    put_tiles(&writer, part);
}

/* Gives an empty graph its hierarchy, and room for all the rest. False, with no error, if the index
 * has no hierarchy. */
static bool stored_graph_begin(Job *job, CachedMap *cached, const StoredMap *stored) {
    Unpacker in = {stored->graph_head.items, stored->graph_head.count, false};
    if (get_number(&in) != GRAPH_FORMAT) return false;
    uint64_t flags = get_number(&in);
    uint32_t nodes = get_below(&in, MAX_PLACES);
    uint32_t edges = get_below(&in, MAX_PLACES);
    uint32_t arcs = get_below(&in, NO_ARC - ROW_CHUNK);
    uint32_t height = get_below(&in, MAX_TREE_HEIGHT + 1);
    if (!unpacked_all(&in) || nodes == 0 || height == 0 ||
        stored->part.tile_count != graph_tile_count(nodes))
        return false;

    Graph *graph = &cached->indexed->world.graph;
    PointCodec *codec = cached->codec;
    EdgeTable *table = cached->edge_table;
    Hierarchy *hierarchy = cached->indexed->hierarchy = hierarchy_new(job, nodes, arcs);
    codec->names.slots = mem_alloc(job, name_slot_count(nodes), sizeof(Place));
    if (!job_ok(job) || !VEC_RESERVE(job, &codec->names.list, nodes) ||
        !VEC_RESERVE(job, &graph->edges, edges) || !VEC_RESERVE(job, &codec->edges.list, edges) ||
        !VEC_RESERVE(job, &table->keys, edges))
        return false;
    codec->names.slot_count = name_slot_count(nodes);
    codec->names.folds_case = flags & GRAPH_FOLDS_CASE;
    codec->names.list.count = graph->node_count = nodes;
    graph->edges.count = codec->edges.list.count = table->keys.count = edges;
    table->keyed = flags & GRAPH_KEYED;
    hierarchy->height = height;
    hierarchy->unread = mem_filled(job, stored->part.tile_count, sizeof(bool), true);
    hierarchy->fetch = stored_graph_fetch;
    hierarchy->reader = cached;
    return job_ok(job);
}

/* Whether the stored graph can serve. astar_index takes it only if it can stay as it is, and
 * otherwise reads the table. */
static bool stored_graph_serves(Job *job, Map *map, StoredMap *stored) {
    LogCursor *cursor = &map->cached->cursor;
    bool begun = stored_graph_begin(job, map->cached, stored);
    if (!map->scope->indexing)
        return begun && log_cursor_rewind(job, cursor, stored->part.position) &&
               edge_table_patch(job, map);
    map->cached->stored = shared_hold(stored);
    bool stays = log_row_same(&stored->part.position, &cursor->log->last) &&
                 (begun ? stored_graph_complete(job, map->cached) : stored->part.tile_count == 0);
    if (job->code == SQLITE_ERROR) job_clear_error(job);
    return stays;
}

static Attempt stored_graph_open(Job *job, Map *map) {
    bool wanted = map->scope->indexing || !map->needs_all;
    AUTO_DROP StoredMap *stored = wanted ? stored_map_open(job, map) : NULL;
    EdgeTable *table = stored ? edge_table_begin(job, map) : NULL;
    if (table) {
        table->stored = shared_hold(stored);
        map->cached->edge_rows = (int64_t)stored->rows;
        map_check_stamps(job, map);
    }
    bool serves = table && stored_graph_serves(job, map, stored);
    job_clear_over_limit(job);
    return job_attempt(job, serves);
}

const TileSource from_edge_index = {.open = stored_graph_open, .patch = edge_table_patch};
