#include "store/stored/graph.h"

#include "store/graph/edge_scan.h"

/* Lists the columns that the graph is read from, with NULL for those that it lacks. */
static bool graph_columns(Job *job, const Map *map, Scan *scan) {
    EdgeScan edges = {0};
    if (!edge_scan_begin(&edges, job, map)) return false;
    *scan = edges.scan;
    scan->column_count = 2; /* source and target */
    const int places[] = {edges.prices[0].column, edges.prices[1].column, edges.id};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        scan_add(scan, places[i] ? edges.scan.columns[places[i]] : NULL);
    return true;
}

bool map_key_of_graph(Job *job, MapKey *map_key, const Map *map) {
    Scan scan;
    return graph_columns(job, map, &scan) &&
           map_key_begin(map_key, &scan, map->reading, map->costs);
}

StoredMap *stored_graph_open(Job *job, const Map *map) {
    Scan scan;
    return graph_columns(job, map, &scan) ? stored_map_open_scan(&scan, map->reading, map->costs)
                                          : NULL;
}
