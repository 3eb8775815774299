/* The options that say where a map's cells are: "blocks", "window" and "missing". */
#ifndef STORE_TABLE_EXTENT_OPTIONS_H
#define STORE_TABLE_EXTENT_OPTIONS_H

#include "store/table/read_options.h"

/* For read_options_prepare, once "columns" has been read. */
bool read_options_read_extent(Job *job, ReadOptions *reading);

#endif
