#include "store/graph/edge_scan.h"

/* The price of one direction of a row's edge, or NAN if the job has failed. */
static double edge_scan_price(const EdgeScan *edges, sqlite3_value **values, int side,
                              const Value ends[2]) {
    const Map *map = edges->map;
    double fixed = edges->fixed_costs[side];
    Value value;
    if (!edges->scan.columns[EDGE_COST + side]) return fixed;
    if (!value_read(edges->scan.job, values[EDGE_COST + side], &value)) return NAN;
    if (!isnan(fixed)) {
        bool closed = value.numeric ? value.real < 0 || isinf(value.real) : value_is_blank(&value);
        return closed ? INFINITY : fixed;
    }
    double price = costs_price(map->reading->wall_list, map->costs, &value);
    if (!isnan(price)) return price;
    LocationText place;
    sqlite3_snprintf(sizeof place.text, place.text, "between %s and %s", value_shown(&ends[0]).text,
                     value_shown(&ends[1]).text);
    costs_refuse(edges->scan.job, map->costs, &value, map->source->name, place.text);
    return NAN;
}

static bool edge_scan_row(Scan *scan, sqlite3_value **values) {
    EdgeScan *edges = (EdgeScan *)scan;
    Job *job = scan->job;
    Value ends[2];
    PointResult source = scan_node(scan, values[EDGE_SOURCE], &ends[0]);
    PointResult target = scan_node(scan, values[EDGE_TARGET], &ends[1]);
    if (!job_ok(job)) return false;
    if (source != target)
        return job_fail(job, "%s has an edge with only one end, %s; complete or delete it",
                        scan->source->name, value_shown(&ends[source == POINT_BLANK]).text);
    if (source == POINT_BLANK) return true;
    GraphEdge *edge = &edges->edge;
    for (int side = 0; side < 2; side++) {
        edge->ends[side] = names_add(job, &edges->map->cached->codec->names, &ends[side]);
        edge->costs[side] = edge_scan_price(edges, values, side, ends);
    }
    const Json *directed = edges->map->reading->directed;
    if (directed && !directed->value.integer)
        edge->costs[0] = edge->costs[1] = min_double(edge->costs[0], edge->costs[1]);
    return job_ok(job) && value_peek(job, values[EDGE_ID], &edges->row_id) &&
           value_peek(job, scan->columns[EDGE_KEY] ? values[EDGE_KEY] : NULL, &edges->row_key) &&
           edges->take(edges);
}

/* The column of the price of going back, or NULL. `reverse_cost` is in the unit of `cost`, so it is
 * not paired with another column unless the user says so. */
static const Column *edge_reverse_column(Job *job, const Map *map, const Column *cost) {
    const ReadOptions *reading = map->reading;
    if (reading->every_reverse_cost) return NULL;
    const Column *reverse =
        read_options_column(job, reading, map->source, ROLE_REVERSE_COST, false);
    const Column *usual = source_column(map->source, "cost");
    if (reading->names[ROLE_REVERSE_COST] || !cost || cost == usual) return reverse;
    const char *name = reading->names[ROLE_COST];
    const Column *paired = source_prefixed_column(job, map->source, "reverse_", name);
    if (!paired && usual && reverse)
        job_fail(job,
                 "option \"columns\" takes costs from %s, but %s has no column reverse_%s, and its "
                 "reverse_cost belongs with cost; add \"reverse_cost\" there, as a column, a "
                 "number, or null for one-way edges",
                 name, map->source->name, name);
    return paired ? paired : reverse;
}

const Column *edge_id_column(Job *job, const ReadOptions *reading, const Source *source) {
    return reading->names[ROLE_EDGE] ? read_options_column(job, reading, source, ROLE_EDGE, true)
                                     : source_id_column(job, source);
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
    const Json *back = reading->every_reverse_cost;
    const Column *cost = every ? NULL : read_options_column(job, reading, source, ROLE_COST, true);
    const Column *reverse = edge_reverse_column(job, map, cost);
    /* Where a row has two directions, either may be the closed one. */
    scan_add(scan, every && reverse ? source_column(source, "cost") : cost);
    scan_add(scan, reverse);
    scan_add(scan, edge_id_column(job, reading, source));
    edges->fixed_costs[0] = edges->fixed_costs[1] = every ? fabs(every->value.real) : NAN;
    if (!reverse)
        edges->fixed_costs[1] =
            back && back->type == JSON_NUMBER ? fabs(back->value.real) : INFINITY;
    return job_ok(job);
}
