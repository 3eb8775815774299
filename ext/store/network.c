#include "store/network.h"

#include "store/scan.h"
#include "store/sides.h"

#include <stdlib.h>
#include <string.h>

/* The square of a distance stays finite. */
#define FURTHEST_POSITION 1e150

typedef struct {
    Scan scan;
    const Reading *reading;
    const Costs *costs;
    void *into;
} NetworkScan;

bool network_name(Value *value) {
    if (value->type != SQLITE_TEXT) return value->whole;
    *value = value_trimmed(*value);
    value->integer = strtoll(value->bytes, NULL, 10);
    char plain[24];
    sqlite3_snprintf(sizeof plain, plain, "%lld", (long long)value->integer);
    size_t length = strlen(plain);
    /* Spreadsheets and data frames write 7 as 7.0. */
    bool fits = value->size == length ||
                (value->size == length + 2 && memcmp(value->bytes + length, ".0", 2) == 0);
    value->numeric = value->whole = fits && memcmp(value->bytes, plain, length) == 0;
    return true;
}

static bool network_read_name(Scan *scan, sqlite3_value *stored, Value *name) {
    if (!value_peek(scan->job, stored, name)) return false;
    return value_is_blank(name) || network_name(name) ||
           job_fail(scan->job, "%s has the node %s; nodes must be integers or text",
                    scan->source->name, value_shown(name).text);
}

static uint32_t network_add_node(Job *job, Graph *graph, const Value *name) {
    uint32_t node = keys_add(job, &graph->names, value_key(name));
    if (node == KEY_NONE || (node == graph->as_text.count && !VEC_PUSH(job, &graph->as_text, true)))
        return KEY_NONE;
    graph->as_text.items[node] &= name->type == SQLITE_TEXT;
    return node;
}

static bool network_add_edge(NetworkScan *network, const Value ends[2], Edge edge,
                             sqlite3_value *stored) {
    Job *job = network->scan.job;
    const Reading *reading = network->reading;
    Graph *graph = network->into;
    Value value;
    if (!value_read(job, stored, &value)) return false;
    edge.cost = costs_price(reading->wall_list, network->costs, &value);
    if (!isnan(edge.cost)) return isinf(edge.cost) || VEC_PUSH(job, &graph->edges, edge);
    Whereabouts place;
    sqlite3_snprintf(sizeof place.text, place.text, "between %s and %s", value_shown(&ends[0]).text,
                     value_shown(&ends[1]).text);
    return costs_refuse(job, network->costs, &value, network->scan.source->name, place.text);
}

static bool network_edge_row(Scan *scan, sqlite3_value **values) {
    NetworkScan *network = (NetworkScan *)scan;
    Graph *graph = network->into;
    Value ends[2];
    if (!network_read_name(scan, values[0], &ends[0]) ||
        !network_read_name(scan, values[1], &ends[1]))
        return false;
    bool blank = value_is_blank(&ends[0]);
    if (blank != value_is_blank(&ends[1])) {
        return job_fail(scan->job, "%s has an edge with only one end, %s; complete or delete it",
                        scan->source->name, value_shown(&ends[blank]).text);
    }
    if (blank) return true;
    uint32_t from = network_add_node(scan->job, graph, &ends[0]);
    uint32_t to = from == KEY_NONE ? KEY_NONE : network_add_node(scan->job, graph, &ends[1]);
    if (to == KEY_NONE) return false;
    const Json *every = network->reading->every_cost;
    if (every ? !isinf(every->value.real) &&
                    !VEC_PUSH(scan->job, &graph->edges, (Edge){fabs(every->value.real), from, to})
              : !network_add_edge(network, ends, (Edge){0, from, to}, values[2]))
        return false;
    return network_add_edge(network, ends, (Edge){0, to, from}, values[3]);
}

static void cached_graph_clear(void *object) {
    CachedGraph *cached = object;
    shared_drop(cached->graph);
    shared_drop(cached->costs);
}

static CachedGraph *network_load(Job *job, Store *store, const Source *source,
                                 const Reading *reading, Costs *costs) {
    CachedGraph *cached = shared_new(job, sizeof *cached, cached_graph_clear);
    if (!cached) return NULL;
    cached->costs = shared_hold(costs);
    cached->graph = graph_new(job);
    NetworkScan network = {
        {job, store, source, network_edge_row, {NULL}, 4, 0}, reading, costs, cached->graph};
    const Column **columns = network.scan.columns;
    columns[0] = reading_column(job, reading, source, ROLE_SOURCE, true);
    columns[1] = reading_column(job, reading, source, ROLE_TARGET, true);
    if (!reading->every_cost) columns[2] = reading_column(job, reading, source, ROLE_COST, true);
    columns[3] = reading_column(job, reading, source, ROLE_REVERSE_COST, false);
    if (scan_all(&network.scan, reading->where)) graph_index(job, cached->graph);
    cached->rows = network.scan.rows;
    return shared_finish(job, cached);
}

static bool network_place_row(Scan *scan, sqlite3_value **values) {
    Job *job = scan->job;
    Places *places = ((NetworkScan *)scan)->into;
    Value name;
    Value x;
    Value y;
    if (!network_read_name(scan, values[0], &name) || !value_read(job, values[1], &x) ||
        !value_read(job, values[2], &y))
        return false;
    if (value_is_blank(&name)) return true;
    if (!x.numeric || !y.numeric || fmax(fabs(x.real), fabs(y.real)) > FURTHEST_POSITION) {
        return job_fail(
            job,
            "%s puts node %s at (%s, %s); positions must be numbers within the "
            "limit of -1e150 to 1e150. Correct or scale them, or leave out the option \"nodes\"",
            scan->source->name, value_shown(&name).text, value_shown(&x).text,
            value_shown(&y).text);
    }
    uint32_t place = keys_add(job, &places->names, value_key(&name));
    if (place == places->positions.count)
        return VEC_PUSH(job, &places->positions, (Position){x.real, y.real});
    return job_fail(job, "%s has more than one row for node %s; keep one", scan->source->name,
                    value_shown(&name).text);
}

static void *network_load_places(Job *job, Store *store, const Source *source,
                                 const Reading *reading) {
    NetworkScan network = {{job, store, source, network_place_row, {NULL}, 3, 0},
                           .into = places_new(job)};
    const Role roles[] = {ROLE_ID, ROLE_X, ROLE_Y};
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        network.scan.columns[i] = reading_column(job, reading, source, roles[i], true);
    scan_all(&network.scan, scan_side_where(source, reading));
    return shared_finish(job, network.into);
}

static void network_place(Job *job, Scope *scope, Graph *graph, const char *nodes,
                          const Reading *reading) {
    Places *places = store_fetch(job, scope, nodes, reading, HOLDS_PLACES, network_load_places);
    uint32_t unplaced;
    if (places && graph_place(job, graph, places, &unplaced) && unplaced != KEY_NONE) {
        Value name = value_of_key(keys_get(&graph->names, unplaced));
        job_record(job, SQLITE_ERROR,
                   "%s has no row for node %s; add it, or leave out the option \"nodes\"", nodes,
                   value_shown(&name).text);
    }
    shared_drop(places);
}

Graph *network_open(Job *job, Scope *scope, const char *name, const Reading *reading,
                    const char *nodes, int64_t *rows_read) {
    Costs *costs = sides_costs(job, scope, reading);
    const Binding *binding = job_ok(job) ? scope_bind(job, scope, name) : NULL;
    Entry *entry = binding ? store_entry(job, scope, binding, reading, HOLDS_GRAPH) : NULL;
    CachedGraph *cached = entry ? entry->data : NULL;
    *rows_read = 0;
    if (entry && (!cached || !costs_equal(cached->costs, costs))) {
        entry_set(entry, NULL);
        cached = network_load(job, scope->store, entry->key.source, reading, costs);
        entry_set(entry, cached);
        entry->loads++;
        if (cached) *rows_read = cached->rows;
    }
    Graph *graph = cached ? shared_hold(cached->graph) : NULL;
    if (graph && nodes) network_place(job, scope, graph, nodes, reading);
    cache_release(&scope->store->cache, entry);
    shared_drop(costs);
    return shared_finish(job, graph);
}
