/* The rows of a table of edges, as names and prices. */
#ifndef STORE_GRAPH_EDGE_SCAN_H
#define STORE_GRAPH_EDGE_SCAN_H

#include "store/map.h"

/* Its values last only until the next row. */
typedef struct {
    Value ends[2];   /* as names */
    double costs[2]; /* as a GraphEdge's */
    Value id;        /* NULL if the source has none */
    Value key;       /* NULL unless the caller has added that column */
} EdgeRow;

/* Where one direction's price comes from. */
typedef struct {
    int column;   /* its position in the scan, or 0 for none */
    double fixed; /* the price wherever the column leaves it open, or NAN to read it there */
} EdgePrice;

/* The first member of a struct with what `take` needs. */
typedef struct EdgeScan {
    Scan scan;
    const Map *map;
    bool (*take)(struct EdgeScan *edges, const EdgeRow *row);
    EdgePrice prices[2];
    int id, key; /* the positions of those columns, or 0 */
} EdgeScan;

/* Finds the columns. Set `take` first. */
bool edge_scan_begin(EdgeScan *edges, Job *job, const Map *map);

/* Whether SQL's `=` takes 'a' for 'A' in the column of either end. */
bool edge_scan_folds_case(const EdgeScan *edges);

#endif
