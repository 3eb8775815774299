/* Reading again the rows of a table of edges that the log has named by their keys. */
#ifndef STORE_TRACKING_ROW_KEYS_H
#define STORE_TRACKING_ROW_KEYS_H

#include "store/table/scan.h"
#include "store/tracking/log_cursor.h"
#include "store/tracking/sql_schema.h"

/* Calls scan->row for each row that passes `where` and whose `key` is the x of one of `keys`. */
bool row_keys_scan(Scan *scan, const Json *where, const Column *key, const Changes *keys);

#endif
