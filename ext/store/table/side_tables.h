/* The tables that a call names beside the map: points, costs, links and the like. */
#ifndef STORE_TABLE_SIDE_TABLES_H
#define STORE_TABLE_SIDE_TABLES_H

#include "metric/rules.h"
#include "store/table/scan.h"

/* As store_fetch, and notes the result in Catalog.fetched. `table` is a name, or
 * {"table":name,"where":{...}}, which may come as text. */
void *side_fetch(Job *job, Scope *scope, const Json *table, const Fetch *fetch);

/* For the `load` of a side_fetch, once the scan has its columns: the filter to scan with, or NULL.
 * That is the table's own "where", or else the map's if the table has all its columns. The map's is
 * an error if it tests a column of the scan, or `unread`, which may be NULL. */
const Json *side_where(const Scan *scan, const Fetch *fetch, const Column *unread);

/* A scan of a table whose rows have one point or two. */
typedef struct {
    Scan scan;
    const PointCodec *codec;
    int count;
    Axes axes[2];
    /* Of the row in hand: its points, and their values as it has them, x first. */
    Point ends[2];
    Value values[2 * MAX_AXES];
} PointScan;

/* Adds the columns of one more point, whose names begin with `prefix`. */
bool point_scan_add(PointScan *side, const char *prefix);
/* `stored` begins with the first point's columns. `noun` is what errors call the row. */
PointResult point_scan_read(PointScan *side, sqlite3_value **stored, const char *noun);

/* The option "links", or with `rules` "crossings", which must be between neighbours under those.
 * The result is held for the caller. While the table's rows stay the same, so does its address, so
 * that what was compiled from it is used again. */
Links *links_of_table(Job *job, Scope *scope, const Json *table, const ReadOptions *reading,
                      const PointCodec *codec, const Rules *rules);

/* What the option "costs" gives, held for the caller; or NULL if there is none. */
Costs *side_costs(Job *job, Scope *scope, const ReadOptions *reading);

#endif
