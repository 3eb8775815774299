#include "store/graph/edge_scan.h"

#include "host/sql.h"

static bool edge_scan_price(const EdgeScan *edges, sqlite3_value **values, int side, EdgeRow *row) {
    Job *job = edges->scan.job;
    const Map *map = edges->map;
    EdgePrice price = edges->prices[side];
    Value value;
    row->costs[side] = price.fixed;
    if (!price.column) return true;
    if (!value_read(job, values[price.column], &value)) return false;
    if (!isnan(price.fixed)) {
        if (value.numeric ? value.real < 0 || isinf(value.real) : value_is_blank(&value))
            row->costs[side] = INFINITY;
        return true;
    }
    row->costs[side] = costs_price(map->reading->wall_list, map->costs, &value);
    if (!isnan(row->costs[side])) return true;
    LocationText place;
    sqlite3_snprintf(sizeof place.text, place.text, "between %s and %s",
                     value_shown(&row->ends[0]).text, value_shown(&row->ends[1]).text);
    return costs_refuse(job, map->costs, &value, map->source->name, place.text);
}

static bool edge_scan_row(Scan *scan, sqlite3_value **values) {
    EdgeScan *edges = (EdgeScan *)scan;
    Job *job = scan->job;
    EdgeRow row;
    PointResult source = scan_node(scan, values[0], &row.ends[0]);
    PointResult target = scan_node(scan, values[1], &row.ends[1]);
    if (!job_ok(job)) return false;
    if (source != target) {
        return job_fail(job, "%s has an edge with only one end, %s; complete or delete it",
                        scan->source->name, value_shown(&row.ends[source == POINT_BLANK]).text);
    }
    if (source == POINT_BLANK) return true;
    bool read = value_peek(job, edges->id ? values[edges->id] : NULL, &row.id) &&
                value_peek(job, edges->key ? values[edges->key] : NULL, &row.key) &&
                edge_scan_price(edges, values, 0, &row) && edge_scan_price(edges, values, 1, &row);
    const Json *directed = edges->map->reading->directed;
    if (read && directed && !directed->value.integer)
        row.costs[0] = row.costs[1] = min_double(row.costs[0], row.costs[1]);
    return read && edges->take(edges, &row);
}

/* The column of the price of going back, or NULL. `reverse_cost` is in the unit of `cost`, so it is
 * not paired with another column unless the user says so. */
static const Column *edge_scan_reverse_column(Job *job, const Map *map, const Column *cost) {
    const ReadOptions *reading = map->reading;
    if (reading->every_reverse_cost) return NULL;
    const Column *reverse =
        read_options_column(job, reading, map->source, ROLE_REVERSE_COST, false);
    const Column *usual = source_column(map->source, "cost");
    if (reading->names[ROLE_REVERSE_COST] || !cost || cost == usual) return reverse;
    const char *name = reading->names[ROLE_COST];
    const Column *paired = source_prefixed_column(job, map->source, "reverse_", name);
    if (!paired && usual && reverse) {
        job_record(
            job, SQLITE_ERROR,
            "option \"columns\" takes costs from %s, but %s has no column reverse_%s, and its "
            "reverse_cost belongs with cost; add \"reverse_cost\" there, as a column, a "
            "number, or null for one-way edges",
            name, map->source->name, name);
    }
    return paired ? paired : reverse;
}

bool edge_scan_begin(EdgeScan *edges, Job *job, const Map *map) {
    const ReadOptions *reading = map->reading;
    const Source *source = map->source;
    Scan *scan = &edges->scan;
    *scan = (Scan){.job = job, .store = map->store, .source = source, .row = edge_scan_row};
    edges->map = map;
    scan_add(scan, read_options_column(job, reading, source, ROLE_SOURCE, true));
    scan_add(scan, read_options_column(job, reading, source, ROLE_TARGET, true));

    const Json *every = reading->every_cost;
    const Column *cost = every ? NULL : read_options_column(job, reading, source, ROLE_COST, true);
    const Column *reverse = edge_scan_reverse_column(job, map, cost);
    /* Where a row has two directions, either may be the closed one. */
    if (every && reverse) cost = source_column(source, "cost");
    double fixed = every ? fabs(every->value.real) : NAN;
    const Json *back = reading->every_reverse_cost;
    edges->prices[0] = (EdgePrice){cost ? scan_add(scan, cost) : 0, fixed};
    edges->prices[1] =
        reverse
            ? (EdgePrice){reverse == cost ? edges->prices[0].column : scan_add(scan, reverse),
                          fixed}
            : (EdgePrice){0, back && back->type == JSON_NUMBER ? fabs(back->value.real) : INFINITY};

    const Column *id = reading->names[ROLE_EDGE]
                           ? read_options_column(job, reading, source, ROLE_EDGE, true)
                           : source_id_column(job, source);
    edges->id = id ? scan_add(scan, id) : 0;
    return job_ok(job);
}

/* A compound query compares by the collation of its first part. Unlike a table's metadata, that
 * also tells of a view. */
bool edge_scan_folds_case(const EdgeScan *edges) {
    const Scan *scan = &edges->scan;
    for (int end = 0; end < 2; end++) {
        sqlite3_stmt *query =
            sql_prepare(scan->job,
                        "SELECT count(*) = 1 FROM (SELECT t.\"%w\" FROM \"%w\".\"%w\" AS t WHERE 0 "
                        "UNION SELECT 'a' UNION SELECT 'A')",
                        scan->columns[end]->name, scan->source->database->name, scan->source->name);
        if (sql_integer(scan->job, query)) return true;
    }
    return false;
}
