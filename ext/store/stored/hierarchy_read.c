/* Reading a stored graph. Its arrays are allocated whole and filled a tile at a time, so a first
 * path touches only the pages that it needs. The bytes come from a file: whatever they are, every
 * number that is used as an index is checked first. */
#include "index/hierarchy/query.h"
#include "store/graph/rows.h"
#include "store/stored/hierarchy.h"

struct GraphReader {
    Shared shared;
    StoredMap *stored; /* held */
    Graph *graph;
    PointCodec *codec;
    Network *network;
    Hierarchy *hierarchy; /* NULL once all has been read */
    bool damaged;
    bool *unread; /* for each tile */
};

/* Where the next edge and arc go. */
typedef struct {
    Job *job;
    GraphReader *to;
    Unpacker *in;
    bool in_order; /* every tile is being read, and must follow on from the last */
    size_t edge, arc;
} TileCursor;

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

static int64_t get_signed(Unpacker *in) {
    uint64_t number = get_number(in);
    return (int64_t)(number & 1 ? ~(number >> 1) : number >> 1);
}

static void get_text(Unpacker *in, Value *value) {
    value->size = get_below(in, in->left);
    value->bytes = (const char *)unpack_bytes(in, value->size);
}

/* The cost that follows a number. */
ALWAYS_INLINE double get_cost(Unpacker *in, uint64_t number, double before) {
    double cost = (number & 3) == FORM_INFINITE ? INFINITY : before;
    if ((number & 3) == FORM_INTEGER) cost = (double)get_number(in);
    if ((number & 3) == FORM_REAL && in->left >= sizeof cost) {
        uint64_t bits = bytes_get(in->next, sizeof bits);
        memcpy(&cost, &bits, sizeof cost);
        in->next += sizeof cost;
        in->left -= sizeof cost;
    }
    in->bad |= !(cost >= 0);
    return cost;
}

static bool get_name(const TileCursor *at, Rank rank, uint64_t flags) {
    Names *names = &at->to->codec->names;
    Name name = {.kind = flags & 3, .varies = flags & 4};
    if (name.kind == NAME_TEXT) {
        Value text;
        get_text(at->in, &text);
        if (at->in->bad || !VEC_RESERVE(at->job, &names->texts, text.size + 1)) return false;
        memcpy(names->texts.items + names->texts.count, text.bytes, text.size);
        name.integer = (int64_t)names->texts.count;
        name.size = (uint32_t)text.size;
        names->texts.count += text.size;
    } else {
        name.integer = get_signed(at->in);
    }
    names->list.items[rank - 1] = name;
    return name.kind <= NAME_TEXT;
}

static bool get_edge(TileCursor *at, Rank rank) {
    Unpacker *in = at->in;
    Graph *graph = at->to->graph;
    uint64_t distance = get_number(in);
    double up = get_cost(in, distance, NAN);
    uint64_t flags = get_number(in);
    double down = get_cost(in, flags, up);
    int64_t key = get_signed(in);
    uint64_t type = flags >> 3;
    Value id = type == SQLITE_INTEGER ? value_of_integer(get_signed(in))
               : type == ID_IS_KEY    ? value_of_integer(key)
                                      : (Value){.type = (int)type};
    if (type == SQLITE_FLOAT) id.real = unpack_real(in);
    if (type == SQLITE_TEXT || type == SQLITE_BLOB) get_text(in, &id);
    Rank other = rank + (Rank)(distance >> 2);
    GraphEdge edge =
        flags & 4 ? (GraphEdge){{other, rank}, {down, up}} : (GraphEdge){{rank, other}, {up, down}};
    if (in->bad || type > SQLITE_NULL || distance >> 2 > graph->node_count - rank ||
        at->edge >= graph->edges.count || !hierarchy_can_price(&edge))
        return false;
    graph->edges.items[at->edge] = edge;
    at->to->network->keys.items[at->edge] = key;
    return edge_ids_put(at->job, &at->to->codec->edges, at->edge++, &id);
}

/* One direction of an arc, or with `ways` 2 both. The node's own edges begin at `first_edge`. */
ALWAYS_INLINE void get_shortcut(const TileCursor *at, Rank rank, size_t first_edge, int way,
                                int ways) {
    Hierarchy *hierarchy = at->to->hierarchy;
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
        const GraphEdge *edge = &at->to->graph->edges.items[shortcut.via];
        weights[OUT] = edge->costs[edge->ends[0] != rank];
        weights[IN] = edge->costs[edge->ends[0] == rank];
    }
    for (; ways > 0; ways--, way++) {
        hierarchy->weights[way][at->arc] = weights[way];
        hierarchy->shortcuts[way][at->arc] = shortcut;
    }
}

static bool get_node(TileCursor *at, Rank rank) {
    Hierarchy *hierarchy = at->to->hierarchy;
    Unpacker *in = at->in;
    size_t first_edge = at->edge;
    uint64_t flags = get_number(in);
    if (!get_name(at, rank, flags)) return false;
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
        if (skipped & 1) {
            get_shortcut(at, rank, first_edge, OUT, 2);
        } else {
            get_shortcut(at, rank, first_edge, OUT, 1);
            get_shortcut(at, rank, first_edge, IN, 1);
        }
    }
    hierarchy->nodes[rank] = node;
    return !in->bad;
}

static bool get_tile(Job *job, void *context, uint32_t tile, Unpacker *in) {
    TileCursor *at = context;
    const Hierarchy *hierarchy = at->to->hierarchy;
    /* A call from the host's progress handler may have read it all meanwhile. */
    if (!hierarchy || (!at->in_order && !at->to->unread[tile])) return true;
    uint32_t count = hierarchy->node_count;
    if (tile >= stored_node_tiles(count)) {
        Names *names = &at->to->codec->names;
        size_t first = (size_t)(tile - stored_node_tiles(count)) * TILE_SLOTS;
        for (size_t slot = first; slot < first + TILE_SLOTS && slot < names->slot_count; slot++)
            names->slots[slot] = get_below(in, (size_t)count + 1);
    } else {
        size_t edge = get_below(in, at->to->graph->edges.count + 1);
        size_t arc = get_below(in, (size_t)hierarchy->arc_count + 1);
        if (at->in_order && (edge != at->edge || arc != at->arc)) return false;
        *at = (TileCursor){job, at->to, in, at->in_order, edge, arc};
        for (Rank rank = tile ? tile * TILE_RANKS : 1; rank / TILE_RANKS == tile && rank <= count;
             rank++) {
            if (!get_node(at, rank)) return false;
        }
    }
    at->to->unread[tile] = !unpacked_all(in);
    return unpacked_all(in);
}

/* What is half read serves no other call. */
static bool graph_reader_check(Job *job, GraphReader *graph, bool sound) {
    graph->damaged |= !sound;
    return (sound && !graph->damaged) || hierarchy_refuse(job);
}

static bool graph_reader_fetch(Job *job, void *reader, uint32_t tile) {
    GraphReader *graph = reader;
    StoredMap *stored = graph->stored;
    return !graph->hierarchy || !graph->unread[tile] ||
           graph_reader_check(job, graph,
                              part_read(job, &stored->tables, &stored->part, tile, 1, get_tile,
                                        &(TileCursor){.to = graph}));
}

bool graph_reader_seek(Job *job, GraphReader *graph, const Value *name) {
    if (!graph || !graph->hierarchy) return true;
    const Names *names = &graph->codec->names;
    uint32_t first_tile = stored_node_tiles(graph->hierarchy->node_count);
    size_t slot = names_first_slot(names, name);
    for (size_t probes = 0; probes < names->slot_count;
         probes++, slot = (slot + 1) % names->slot_count) {
        if (!graph_reader_fetch(job, graph, first_tile + (uint32_t)(slot / TILE_SLOTS)))
            return false;
        Rank rank = names->slots[slot];
        if (rank == NO_RANK) return true;
        if (!graph_reader_fetch(job, graph, rank / TILE_RANKS)) return false;
        if (names_match(names, rank, name)) return true;
    }
    return graph_reader_check(job, graph, false);
}

bool graph_reader_complete(Job *job, GraphReader *graph) {
    if (!graph || !graph->hierarchy) return true;
    StoredMap *stored = graph->stored;
    Hierarchy *hierarchy = graph->hierarchy;
    Names *names = &graph->codec->names;
    TileCursor at = {.to = graph, .in_order = true};
    bool read = part_read(job, &stored->tables, &stored->part, 0,
                          stored_node_tiles(hierarchy->node_count), get_tile, &at);
    if (!graph->hierarchy) return job_ok(job);
    bool sound = read && at.edge == graph->graph->edges.count && at.arc == hierarchy->arc_count &&
                 names_rehash(job, names, names->slot_count) &&
                 hierarchy_link(job, hierarchy, graph->graph);
    if (!graph_reader_check(job, graph, sound)) return false;
    hierarchy->unread = NULL;
    graph->hierarchy = NULL;
    return true;
}

bool graph_reader_is_damaged(const GraphReader *graph) {
    return graph && graph->damaged;
}

static void graph_reader_clear(void *object) {
    GraphReader *graph = object;
    shared_drop(graph->stored);
    mem_free(graph->unread);
}

GraphReader *graph_reader_open(Job *job, StoredMap *stored, CachedMap *cached) {
    Unpacker in = {stored->graph_head.items, stored->graph_head.count, false};
    if (get_number(&in) != GRAPH_FORMAT) return NULL;
    uint64_t flags = get_number(&in);
    uint32_t nodes = get_below(&in, MAX_PLACES);
    uint32_t edges = get_below(&in, MAX_PLACES);
    uint32_t arcs = get_below(&in, NO_ARC - ROW_CHUNK);
    uint32_t height = get_below(&in, MAX_TREE_HEIGHT + 1);
    if (!unpacked_all(&in) || nodes == 0 || height == 0 ||
        stored->part.tile_count != stored_tile_count(nodes))
        return NULL;

    GraphReader *graph = shared_new(job, sizeof *graph, graph_reader_clear);
    if (!graph) return NULL;
    *graph = (GraphReader){graph->shared,
                           shared_hold(stored),
                           &cached->indexed->world.graph,
                           cached->codec,
                           cached->network,
                           cached->indexed->hierarchy = hierarchy_new(job, nodes, arcs),
                           false,
                           mem_alloc(job, stored->part.tile_count, sizeof(bool))};
    Names *names = &cached->codec->names;
    names->slots = mem_alloc(job, stored_slot_count(nodes), sizeof(Place));
    if (!job_ok(job) || !VEC_RESERVE(job, &names->list, nodes) ||
        !VEC_RESERVE(job, &graph->graph->edges, edges) ||
        !VEC_RESERVE(job, &cached->codec->edges.list, edges) ||
        !VEC_RESERVE(job, &graph->network->keys, edges))
        return shared_finish(job, graph);
    memset(graph->unread, true, stored->part.tile_count);
    names->slot_count = stored_slot_count(nodes);
    names->folds_case = flags & GRAPH_FOLDS_CASE;
    names->list.count = graph->graph->node_count = nodes;
    graph->graph->edges.count = cached->codec->edges.list.count = graph->network->keys.count =
        edges;
    graph->network->keyed = flags & GRAPH_KEYED;
    graph->hierarchy->height = height;
    graph->hierarchy->unread = graph->unread;
    graph->hierarchy->fetch = graph_reader_fetch;
    graph->hierarchy->reader = graph;
    return graph;
}
