#include "store/graph/network.h"

#include <assert.h>

enum { EDGE_SOURCE, EDGE_TARGET, EDGE_COST };

/* The square of a distance stays finite. */
#define FURTHEST_POSITION 1e150

typedef struct {
    Scan scan;
    const ReadOptions *reading;
    const Costs *costs;
    PointCodec *codec;
    int reverse_cost, id; /* the places of these columns, or 0 */
    VEC(Edge) edges;      /* between the names' numbers, until they have places */
} EdgesScan;

typedef struct {
    Shared shared;
    Keys names;
    VEC(Position) list;
} Positions;

typedef struct {
    Scan scan;
    Positions *positions;
} PositionsScan;

/* `stored` is NULL for the one cost that "columns" gives every row. */
static bool network_add_edge(EdgesScan *network, const Value ends[2], Edge edge,
                             sqlite3_value *stored) {
    Job *job = network->scan.job;
    const ReadOptions *reading = network->reading;
    Value value;
    assert(stored || reading->every_cost);
    if (!stored)
        value = reading->every_cost->value;
    else if (!value_read(job, stored, &value))
        return false;
    edge.cost = costs_price(reading->wall_list, network->costs, &value);
    if (!isnan(edge.cost)) return isinf(edge.cost) || VEC_PUSH(job, &network->edges, edge);
    LocationText place;
    sqlite3_snprintf(sizeof place.text, place.text, "between %s and %s", value_shown(&ends[0]).text,
                     value_shown(&ends[1]).text);
    return costs_refuse(job, network->costs, &value, network->scan.source->name, place.text);
}

static bool network_edge_row(Scan *scan, sqlite3_value **values) {
    EdgesScan *network = (EdgesScan *)scan;
    Job *job = scan->job;
    PointCodec *codec = network->codec;
    Value ends[2];
    PointResult source = scan_node(scan, values[EDGE_SOURCE], &ends[0]);
    PointResult target = scan_node(scan, values[EDGE_TARGET], &ends[1]);
    if (!job_ok(job)) return false;
    if (source != target) {
        return job_fail(job, "%s has an edge with only one end, %s; complete or delete it",
                        scan->source->name, value_shown(&ends[source == POINT_BLANK]).text);
    }
    if (source == POINT_BLANK) return true;
    uint32_t from = names_add(job, &codec->names, &ends[0]);
    uint32_t to = from == KEY_NONE ? KEY_NONE : names_add(job, &codec->names, &ends[1]);
    uint32_t via = (uint32_t)codec->edges.list.count;
    Value id;
    if (to == KEY_NONE || (network->id && !(value_peek(job, values[network->id], &id) &&
                                            values_add(job, &codec->edges, &id))))
        return false;
    return network_add_edge(network, ends, (Edge){0, from, to, via},
                            network->reading->every_cost ? NULL : values[EDGE_COST]) &&
           (!network->reverse_cost || network_add_edge(network, ends, (Edge){0, to, from, via},
                                                       values[network->reverse_cost]));
}

/* The column that names an edge, or NULL. */
static const Column *network_id_column(Job *job, const ReadOptions *reading, const Source *source) {
    return reading->names[ROLE_EDGE] ? read_options_column(job, reading, source, ROLE_EDGE, true)
                                     : source_id_column(job, source);
}

/* Parallel edges of one cost lie side by side. They all come to stand for the one with the least
 * id, so that the order of the table's rows does not choose. */
static void network_settle_ties(Graph *graph, const Values *ids) {
    const Adjacency *out = &graph->adjacency[0];
    for (Place node = 1; node <= graph->node_count; node++) {
        Step *last = out->steps + out->first[node + 1];
        for (Step *first = out->steps + out->first[node]; first < last;) {
            uint32_t via = first->via;
            Step *end = first + 1;
            for (; end < last && end->to == first->to && end->cost == first->cost; end++)
                via = values_compare(ids, end->via, via) < 0 ? end->via : via;
            for (; first < end; first++)
                first->via = via;
        }
    }
}

static bool network_build(Job *job, EdgesScan *network, Graph *graph) {
    Names *names = &network->codec->names;
    if (!names_rank(job, names)) return false;
    for (size_t i = 0; i < network->edges.count; i++) {
        Edge *edge = &network->edges.items[i];
        edge->from = names->places[edge->from];
        edge->to = names->places[edge->to];
    }
    if (!graph_build(job, graph, names->keys.records.count, network->edges.items,
                     network->edges.count))
        return false;
    network_settle_ties(graph, &network->codec->edges);
    return true;
}

bool network_load(Job *job, Map *map, CachedMap *cached) {
    const ReadOptions *reading = map->reading;
    const Source *source = map->source;
    cached->codec = codec_new(job, reading, false, cached->serial);
    cached->indexed = indexed_world_of_graph(job);
    EdgesScan network = {
        .scan = {.job = job, .store = map->store, .source = source, .row = network_edge_row},
        .reading = reading,
        .costs = map->costs,
        .codec = cached->codec};
    Scan *scan = &network.scan;
    scan_add(scan, read_options_column(job, reading, source, ROLE_SOURCE, true));
    scan_add(scan, read_options_column(job, reading, source, ROLE_TARGET, true));
    if (!reading->every_cost)
        scan_add(scan, read_options_column(job, reading, source, ROLE_COST, true));
    const Column *reverse_cost =
        read_options_column(job, reading, source, ROLE_REVERSE_COST, false);
    if (reverse_cost) network.reverse_cost = scan_add(scan, reverse_cost);
    const Column *id = network_id_column(job, reading, source);
    if (id) network.id = scan_add(scan, id);

    if (scan_all(scan, reading->where)) network_build(job, &network, &cached->indexed->world.graph);
    mem_free(network.edges.items);
    map->edge_rows = cached->edge_rows = scan->rows;
    return job_ok(job);
}

static void positions_clear(void *object) {
    Positions *positions = object;
    keys_free(&positions->names);
    mem_free(positions->list.items);
}

static bool positions_row(Scan *scan, sqlite3_value **values) {
    Job *job = scan->job;
    Positions *positions = ((PositionsScan *)scan)->positions;
    Value name;
    Value x;
    Value y;
    PointResult result = scan_node(scan, values[0], &name);
    if (result != POINT_READ) return result == POINT_BLANK;
    if (!value_read(job, values[1], &x) || !value_read(job, values[2], &y)) return false;
    if (!x.numeric || !y.numeric || fmax(fabs(x.real), fabs(y.real)) > FURTHEST_POSITION) {
        return job_fail(
            job,
            "%s puts node %s at (%s, %s); positions must be numbers within the "
            "limit of -1e150 to 1e150. Correct or scale them, or leave out the option \"nodes\"",
            scan->source->name, value_shown(&name).text, value_shown(&x).text,
            value_shown(&y).text);
    }
    if (keys_add(job, &positions->names, value_key(&name)) == positions->list.count)
        return VEC_PUSH(job, &positions->list, (Position){x.real, y.real});
    return job_fail(job, "%s has more than one row for node %s; keep one", scan->source->name,
                    value_shown(&name).text);
}

static void *positions_load(Job *job, Store *store, const Source *source, const Fetch *fetch) {
    const ReadOptions *reading = fetch->reading;
    PositionsScan side = {{.job = job, .store = store, .source = source, .row = positions_row},
                          shared_new(job, sizeof(Positions), positions_clear)};
    const Column *node = source_column(source, "node");
    const Column *id = read_options_column(job, reading, source, ROLE_ID, !node);
    scan_add(&side.scan, id ? id : node);
    scan_add(&side.scan, read_options_column(job, reading, source, ROLE_X, true));
    scan_add(&side.scan, read_options_column(job, reading, source, ROLE_Y, true));
    scan_all(&side.scan, scan_side_where(source, reading));
    return shared_finish(job, side.positions);
}

static bool network_apply(Job *job, const Map *map, const Positions *positions, const char *nodes) {
    Graph *graph = &map->indexed->world.graph;
    const Names *names = &map->codec->names;
    Position *placed = mem_zeroed(job, graph->node_count + 1, sizeof *placed);
    if (!placed) return false;
    for (Place node = 1; node <= graph->node_count; node++) {
        Key key = keys_get(&names->keys, names->numbers[node]);
        uint32_t row = keys_find(&positions->names, key);
        if (row == KEY_NONE) {
            Value name = value_of_key(key);
            mem_free(placed);
            return job_fail(job,
                            "%s has no row for node %s; add it, or leave out the option \"nodes\"",
                            nodes, value_shown(&name).text);
        }
        placed[node] = positions->list.items[row];
    }
    graph_place(graph, placed);
    return true;
}

bool network_place(Job *job, Scope *scope, const Map *map, const char *nodes) {
    Fetch fetch = {.holds = HOLDS_POSITIONS, .reading = map->reading, .load = positions_load};
    Positions *positions = store_fetch(job, scope, nodes, &fetch);
    CachedMap *cached = map->cached;
    if (positions && positions != cached->positions && network_apply(job, map, positions, nodes)) {
        shared_drop(cached->positions);
        cached->positions = shared_hold(positions);
    }
    shared_drop(positions);
    return job_ok(job);
}
