/* Numbers, painted as a PNG. */
#ifndef TILEMAP_HEAT_MAP_H
#define TILEMAP_HEAT_MAP_H

#include "tilemap/raster.h"

/* Makes the PNG the function's result. `options` are those of tilemap_png, or NULL. */
void heat_map_of_raster(Job *job, Raster *raster, const Json *options, sqlite3_context *result);

#endif
