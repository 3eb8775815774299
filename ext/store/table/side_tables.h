/* The tables that a call names beside the map: points, costs, links and the like. */
#ifndef STORE_TABLE_SIDE_TABLES_H
#define STORE_TABLE_SIDE_TABLES_H

#include "store/table/scan.h"

/* As store_fetch. `table` is a name, or {"table":name,"where":{...}}, which may come as text. */
void *side_fetch(Job *job, Scope *scope, const Json *table, const Fetch *fetch);

/* For the `load` of a side_fetch, once the scan has its columns: the filter to scan with, or NULL.
 * That is the table's own "where", or else the map's if the table has all its columns. The map's is
 * an error if it tests a column of the scan, or `unread`, which may be NULL. */
const Json *side_where(const Scan *scan, const Fetch *fetch, const Column *unread);

/* What the option "costs" gives, held for the caller; or NULL if there is none. */
Costs *side_costs(Job *job, Scope *scope, const ReadOptions *reading);

#endif
