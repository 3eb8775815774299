/* The table that the option "turns" names. */
#include "index/junctions.h"
#include "store/coords/edge_points.h"
#include "store/graph/network.h"
#include "store/graph/rows.h"
#include "store/table/side_tables.h"

#include <stdlib.h>

enum { MAX_VIA_EDGES = 64 };
enum { TURN_FROM, TURN_TO, TURN_COST, TURN_NODE, TURN_VIA };

typedef struct {
    Scan scan;
    const PointCodec *codec;
    Turns *turns;
    bool filtered; /* "where" may have left out edges that the rows name */

    /* Of the row that is being read. */
    Value ids[2];
    uint32_t edges[MAX_VIA_EDGES + 2];
    HalfEdge halves[MAX_VIA_EDGES + 2];
    size_t count;
    Place node; /* where its first two edges meet, or NO_PLACE for wherever they do */
    double cost;
} TurnsScan;

static void turns_clear(void *object) {
    Turns *turns = object;
    mem_free(turns->rules.items);
    mem_free(turns->halves.items);
}

static bool turn_refuse(const TurnsScan *row, const char *problem, const Value *value,
                        const char *remedy) {
    return job_fail(
        row->scan.job, "%s has a turn from edge %s to edge %s %s%s; %s, or delete the row",
        row->scan.source->name, value_shown(&row->ids[0]).text, value_shown(&row->ids[1]).text,
        problem, value ? value_shown(value).text : "", remedy);
}

/* False, with no error, for an edge that is not in this graph but may be in the table. */
static bool turn_add_edge(TurnsScan *row, const Value *id) {
    uint32_t number = row->edges[row->count++] = codec_find_edge(row->scan.job, row->codec, id);
    return number != NO_EDGE ||
           (!row->filtered && turn_refuse(row, "that names the unknown edge ", id, "correct it"));
}

static bool turn_add_via_edges(TurnsScan *row, const Value *via) {
    Job *job = row->scan.job;
    if (value_is_blank(via)) return true;
    Json *list = json_text_begins(via, '[') ? json_parse(job, via, "a turn's via_edges") : NULL;
    bool known = true;
    if (job->code == SQLITE_ERROR) job_clear_error(job);
    if (!list || list->count > MAX_VIA_EDGES || list->span != list->count + 1) {
        turn_refuse(row, "whose via_edges is ", via,
                    "make it a JSON array of ids, within the limit of 64");
    } else {
        JSON_EACH (edge, list) {
            known = known && turn_add_edge(row, &edge->value);
        }
    }
    json_free(list);
    return known && job_ok(job);
}

/* Adds a rule for each way to drive the row's edges, of which `known` have their directions. */
/* NOLINTNEXTLINE(misc-no-recursion): MAX_VIA_EDGES bounds it. */
static void turn_add_rules(TurnsScan *row, size_t known) {
    Job *job = row->scan.job;
    const Graph *graph = row->codec->graph;
    Turns *turns = row->turns;
    if (known == row->count) {
        for (size_t i = 0; i < known && VEC_PUSH(job, &turns->halves, row->halves[i]); i++) {
        }
        (void)VEC_PUSH(job, &turns->rules, (TurnRule){NULL, known, row->cost});
        return;
    }
    for (HalfEdge half = 2 * row->edges[known];
         half / 2 == row->edges[known] && job_ok(job) && job_work(job, 1); half++) {
        row->halves[known] = half;
        if (known > 0 ? half_edge_tail(graph, half) == half_edge_head(graph, row->halves[known - 1])
                      : row->node == NO_PLACE || half_edge_head(graph, half) == row->node)
            turn_add_rules(row, known + 1);
    }
}

static bool turns_row(Scan *scan, sqlite3_value **values) {
    TurnsScan *row = (TurnsScan *)scan;
    Job *job = scan->job;
    Value cost;
    Value via;
    Value node;
    if (!value_peek(job, values[TURN_FROM], &row->ids[0]) ||
        !value_peek(job, values[TURN_TO], &row->ids[1]) ||
        !value_read(job, values[TURN_COST], &cost) || !value_peek(job, values[TURN_VIA], &via))
        return false;
    if (value_is_blank(&row->ids[0]) && value_is_blank(&row->ids[1])) return true;
    row->cost = costs_price(NULL, NULL, &cost);
    if (isnan(row->cost))
        return turn_refuse(row, "at the cost ", &cost,
                           "make that a number that is not negative, or NULL for a ban");
    PointResult named = scan_node(scan, values[TURN_NODE], &node);
    row->node = named == POINT_READ ? names_find(&row->codec->names, &node) : NO_PLACE;
    row->count = 0;
    if (!job_ok(job) || !turn_add_edge(row, &row->ids[0]) || !turn_add_via_edges(row, &via) ||
        !turn_add_edge(row, &row->ids[1]))
        return job_ok(job);
    size_t before = row->turns->rules.count;
    if (named == POINT_BLANK || row->node != NO_PLACE) turn_add_rules(row, 0);
    if (row->turns->rules.count > before || !job_ok(job)) return job_ok(job);
    return named == POINT_READ
               ? turn_refuse(row, "whose edges do not meet at node ", &node, "correct it")
               : turn_refuse(row, "whose edges do not meet", NULL,
                             "list those between them in via_edges");
}

static int turn_rule_order(const void *left, const void *right) {
    const TurnRule *a = left;
    const TurnRule *b = right;
    for (size_t i = 0; i < a->count && i < b->count; i++) {
        if (a->halves[i] != b->halves[i]) return a->halves[i] < b->halves[i] ? -1 : 1;
    }
    if (a->count != b->count) return a->count < b->count ? -1 : 1;
    return (a->cost > b->cost) - (a->cost < b->cost);
}

static void *turns_load(Job *job, Store *store, const Source *source, const Fetch *fetch) {
    static const char *const names[] = {"from_edge", "to_edge", "cost", "node", "via_edges"};
    TurnsScan side = {.scan = {.job = job, .store = store, .source = source, .row = turns_row},
                      .codec = fetch->codec,
                      .filtered = ((const ReadOptions *)fetch->detail)->where != NULL,
                      .turns = shared_new(job, sizeof(Turns), turns_clear)};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Column *column = source_column(source, names[i]);
        if (!column && i <= TURN_TO)
            source_lacks(job, source, names[i], "Give it that name in a view");
        scan_add(&side.scan, column);
    }
    Turns *turns = side.turns;
    if (scan_all(&side.scan, side_where(&side.scan, fetch, NULL)) && turns->rules.count > 0) {
        for (size_t i = 0, first = 0; i < turns->rules.count;
             first += turns->rules.items[i++].count)
            turns->rules.items[i].halves = turns->halves.items + first;
        qsort(turns->rules.items, turns->rules.count, sizeof(TurnRule), turn_rule_order);
        size_t kept = 1;
        for (size_t i = 1; i < turns->rules.count; i++) {
            if (turn_rule_order(&turns->rules.items[kept - 1], &turns->rules.items[i]) != 0)
                turns->rules.items[kept++] = turns->rules.items[i];
        }
        turns->rules.count = kept;
    }
    return shared_finish(job, turns);
}

static bool turns_same(const void *left, const void *right) {
    const Turns *a = left;
    const Turns *b = right;
    bool same = a->rules.count == b->rules.count;
    for (size_t i = 0; same && i < a->rules.count; i++)
        same = turn_rule_order(&a->rules.items[i], &b->rules.items[i]) == 0;
    return same;
}

/* Puts these first, and takes over the caller's hold. The least recently used go, as do all the
 * others when memory is getting short. */
static void network_keep_junctions(const Job *job, Network *network, Junctions *junctions) {
    for (size_t i = 0; i < KEPT_JUNCTIONS; i++) {
        void *next = network->junctions[i];
        network->junctions[i] = junctions;
        junctions = next;
        if (junctions == network->junctions[0]) break;
    }
    shared_drop(junctions);
    if (job->memory->used > job->memory->limit / 4) network_drop_junctions(network, 1);
}

Junctions *network_junctions(Job *job, const Map *map, const Json *table, double u_turn_cost) {
    Fetch fetch = {.holds = HOLDS_TURNS,
                   .reading = map->reading,
                   .codec = map->codec,
                   .detail = map->reading,
                   .load = turns_load,
                   .same = turns_same};
    Turns *turns = table ? side_fetch(job, map->scope, table, &fetch) : NULL;
    Network *network = map->cached->network;
    Junctions *junctions = NULL;
    for (size_t i = 0; i < KEPT_JUNCTIONS && job_ok(job) && !junctions; i++) {
        Junctions *kept = network->junctions[i];
        if (kept && kept->turns == turns && kept->u_turn_cost == u_turn_cost)
            junctions = shared_hold(kept);
    }
    if (!junctions && job_ok(job)) {
        if (job->memory->used > job->memory->limit / 4) network_drop_junctions(network, 0);
        junctions = junctions_new(job, map->indexed, turns, u_turn_cost);
    }
    shared_drop(turns);
    if (junctions) network_keep_junctions(job, network, shared_hold(junctions));
    return junctions;
}
