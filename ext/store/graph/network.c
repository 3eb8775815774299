#include "store/graph/network.h"

#include "store/graph/edge_scan.h"

static bool network_take_row(EdgeScan *edges, const EdgeRow *row, sqlite3_value **values) {
    Job *job = edges->scan.job;
    const CachedMap *cached = edges->map->cached;
    Names *names = &cached->codec->names;
    (void)values;
    GraphEdge edge = {{names_add(job, names, &row->ends[0]), names_add(job, names, &row->ends[1])},
                      {row->costs[0], row->costs[1]}};
    return job_ok(job) && (!edges->id || values_add(job, &cached->codec->edges, &row->id)) &&
           VEC_PUSH(job, &cached->indexed->world.graph.edges, edge);
}

/* Of parallel edges that cost the same, a path takes the one with the least id. */
static bool network_precedes(const void *codec, uint32_t a, uint32_t b) {
    return values_compare(&((const PointCodec *)codec)->edges, a, b) < 0;
}

/* Numbers the nodes in the order of their names, so that no answer depends on the order of rows. */
static bool network_sort(Job *job, CachedMap *cached) {
    Graph *graph = &cached->indexed->world.graph;
    Names *names = &cached->codec->names;
    Place *sorted = names_sorted(job, names);
    Place *renamed = sorted ? mem_zeroed(job, graph->node_count + 1, sizeof *renamed) : NULL;
    for (Place place = 1; renamed && place <= graph->node_count; place++)
        renamed[sorted[place - 1]] = place;
    if (renamed && names_renumber(job, names, renamed)) graph_renumber(graph, renamed);
    mem_free(sorted);
    mem_free(renamed);
    return job_ok(job);
}

bool network_load(Job *job, Map *map, CachedMap *cached) {
    EdgeScan edges = {.take = network_take_row};
    cached->codec = codec_new(job, map->reading, false, cached->serial);
    cached->indexed = indexed_world_of_graph(job);
    if (!edge_scan_begin(&edges, job, map)) return false;
    Graph *graph = &cached->indexed->world.graph;
    graph->ids = shared_hold(cached->codec);
    graph->precedes = network_precedes;
    cached->codec->names.folds_case = edge_scan_folds_case(&edges);
    scan_all(&edges.scan, map->reading->where);
    map->edge_rows = cached->edge_rows = edges.scan.rows;
    graph->node_count = cached->codec->names.list.count;
    return job_ok(job) && network_sort(job, cached) && graph_link(job, graph);
}
