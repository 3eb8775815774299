/* The SQL functions of tilemap. They read no table and no file, so any schema may use them. */
#ifndef TILEMAP_FUNCTIONS_H
#define TILEMAP_FUNCTIONS_H

#include "host/table.h"
#include "tilemap/functions/gather.h"

extern const TableFunction tilemap_read_function;
extern const TableFunction tilemap_objects_function;
extern const TableFunction tilemap_tiles_function;
extern const ScalarFunction tilemap_info_function, tilemap_array_function, tilemap_write_function;
extern const Aggregate tilemap_png_function, tilemap_raster_function, tilemap_outline_function;

#endif
