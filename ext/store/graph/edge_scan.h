/* Reading the rows of a table of edges. */
#ifndef STORE_GRAPH_EDGE_SCAN_H
#define STORE_GRAPH_EDGE_SCAN_H

#include "store/map.h"

/* The columns of the scan, of which all but the first two may be NULL. The caller may add EDGE_KEY.
 */
enum { EDGE_SOURCE, EDGE_TARGET, EDGE_COST, EDGE_REVERSE_COST, EDGE_ID, EDGE_KEY };

/* The first member of a struct with what `take` needs. */
typedef struct EdgeScan {
    Scan scan;
    const Map *map;
    /* Is called for each row, once its ends have been added to the cached map's names. */
    bool (*take)(struct EdgeScan *edges);
    GraphEdge edge;        /* of that row */
    Value row_id, row_key; /* likewise; each is NULL if its column is */
    /* The price of each direction wherever its column leaves it open, or NAN to read it there. */
    double fixed_costs[2];
} EdgeScan;

/* Finds the columns. */
bool edge_scan_begin(EdgeScan *edges, Job *job, const Map *map);

/* The column of the edges' ids, or NULL. */
const Column *edge_id_column(Job *job, const ReadOptions *reading, const Source *source);

#endif
