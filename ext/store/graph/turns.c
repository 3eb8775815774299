/* Reads the table that the option "turns" names, and keeps the graphs that turns have split. */
#include "index/junctions.h"
#include "store/graph/edge_table.h"
#include "store/table/side_tables.h"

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
    AUTO_FREE Json *list =
        json_text_begins(via, '[') ? json_parse(job, via, "a turn's via_edges") : NULL;
    if (job->code == SQLITE_ERROR) job_clear_error(job);
    if (!list || list->count > MAX_VIA_EDGES || list->span != list->count + 1)
        return turn_refuse(row, "whose via_edges is ", via,
                           "make it a JSON array of ids, within the limit of 64");
    JSON_EACH (edge, list) {
        if (!turn_add_edge(row, &edge->value)) return false;
    }
    return true;
}

/* Adds a rule for each way to drive the row's edges, of which `known` have their directions. */
static void turn_add_rules(TurnsScan *row, size_t known) {
    Job *job = row->scan.job;
    const Graph *graph = row->codec->graph;
    Turns *turns = row->turns;
    if (known == row->count) {
        VEC_APPEND(job, &turns->halves, row->halves, known);
        (void)VEC_PUSH(job, &turns->rules, (TurnRule){NULL, known, row->cost});
        return;
    }
    for (unsigned side = 0; side < 2 && job_ok(job) && job_work(job, 1); side++) {
        HalfEdge half = 2 * row->edges[known] + side;
        row->halves[known] = half;
        if (known > 0 ? half_edge_tail(graph, half) == half_edge_head(graph, row->halves[known - 1])
                      : row->node == NO_PLACE || half_edge_head(graph, half) == row->node)
            turn_add_rules(row, known + 1);
    }
}

static bool turns_row(Scan *scan, sqlite3_value **values) {
    TurnsScan *row = (TurnsScan *)scan;
    Job *job = scan->job;
    row->ids[0] = value_stored(job, values[TURN_FROM]);
    row->ids[1] = value_stored(job, values[TURN_TO]);
    Value cost = value_numeric(job, values[TURN_COST]);
    Value via = value_stored(job, values[TURN_VIA]);
    if (value_is_blank(&row->ids[0]) && value_is_blank(&row->ids[1])) return job_ok(job);
    row->cost = costs_price(NULL, NULL, &cost);
    if (isnan(row->cost))
        return turn_refuse(row, "at the cost ", &cost,
                           "make that a number that is not negative, or NULL for a ban");
    Value node;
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
        if (a->halves[i] != b->halves[i]) return COMPARE(a->halves[i], b->halves[i]);
    }
    return a->count != b->count ? COMPARE(a->count, b->count) : COMPARE(a->cost, b->cost);
}

static void *turns_load(Job *job, const Source *source, const Fetch *fetch) {
    static const char *const names[] = {"from_edge", "to_edge", "cost", "node", "via_edges"};
    TurnsScan side = {.scan = {.job = job, .source = source, .row = turns_row},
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
    if (!scan_all(&side.scan, side_where(&side.scan, fetch, NULL)))
        return shared_finish(job, turns);
    for (size_t i = 0, first = 0; i < turns->rules.count; i++) {
        turns->rules.items[i].halves = turns->halves.items + first;
        first += turns->rules.items[i].count;
    }
    VEC_SORT_UNIQUE(&turns->rules, turn_rule_order);
    return turns;
}

static bool turns_same(const void *left, const void *right) {
    const Turns *a = left;
    const Turns *b = right;
    bool same = a->rules.count == b->rules.count;
    for (size_t i = 0; same && i < a->rules.count; i++)
        same = turn_rule_order(&a->rules.items[i], &b->rules.items[i]) == 0;
    return same;
}

Junctions *edge_table_junctions(Job *job, const Map *map, const Json *turns_table,
                                double u_turn_cost) {
    Fetch fetch = {.reading = map->reading,
                   .codec = map->codec,
                   .detail = map->reading,
                   .load = turns_load,
                   .same = turns_same};
    AUTO_DROP Turns *turns = turns_table ? side_fetch(job, map->scope, turns_table, &fetch) : NULL;
    if (!job_ok(job)) return NULL;
    EdgeTable *table = map->cached->edge_table;
    Junctions *junctions = NULL;
    for (Junctions **kept = table->junctions;
         !junctions && kept < table->junctions + KEPT_JUNCTIONS; kept++) {
        if (!*kept || (*kept)->turns != turns || (*kept)->u_turn_cost != u_turn_cost) continue;
        junctions = *kept;
        *kept = NULL;
    }
    /* When memory is getting short, only the one in use is kept. */
    if (job->memory->used > job->memory->limit / 4) edge_table_drop_junctions(table, 0);
    if (!junctions) junctions = junctions_new(job, map->indexed, turns, u_turn_cost);
    /* It goes first, and the others move down into the gap, or off the end. */
    Junctions *moved = shared_hold(junctions);
    for (size_t i = 0; moved && i < KEPT_JUNCTIONS; i++) {
        Junctions *next = table->junctions[i];
        table->junctions[i] = moved;
        moved = next;
    }
    shared_drop(moved);
    if (job->memory->used > job->memory->limit / 4) edge_table_drop_junctions(table, 1);
    return junctions;
}
