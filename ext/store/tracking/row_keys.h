/* The integer that identifies a row. The log of a table of edges holds these keys, where that of a
 * grid holds coordinates. */
#ifndef STORE_TRACKING_ROW_KEYS_H
#define STORE_TRACKING_ROW_KEYS_H

#include "store/table/source.h"

/* The rowid, under a name that no column has taken. NULL if the table has none. */
const Column *rowid_column(Job *job, const Source *source);

/* The table's primary key, or NULL unless that is a single column. */
const Column *primary_key_column(Job *job, const Source *source);

/* The rowid, or else a numeric primary key. NULL if the table has neither. */
const Column *row_key_column(Job *job, const Source *source);

#endif
