/* A raster's coordinate reference system, as GeoTIFF's keys (OGC 19-008r4). The keys are passed on
 * unchanged, so any system survives from a file that is read to one that is written. */
#ifndef TILEMAP_CRS_H
#define TILEMAP_CRS_H

#include "tilemap/tiling.h"

enum { KEY_RASTER_TYPE = 1025, PIXEL_IS_AREA = 1, PIXEL_IS_POINT = 2 };

/* It borrows its arrays. All zeros is no system. */
typedef struct {
    const uint16_t *keys;
    const double *doubles;
    const char *text;
    size_t key_count, double_count;
} Crs;

/* Where in `keys` the value of a key is, or 0 if it has none there. */
size_t crs_find(const Crs *crs, uint16_t key);
/* That value, or 0. */
uint16_t crs_key(const Crs *crs, uint16_t key);

/* The "crs" of tilemap_info. */
void crs_emit(sqlite3_str *out, const Crs *crs);

/* The "ground_size" of tilemap_info, for a raster of `size` cells that `to_map` places. */
void crs_emit_ground_size(sqlite3_str *out, const Crs *crs, const Affine *to_map, Cell size);

/* GeoJSON's member "crs" and a comma, unless the system is GeoJSON's own or there is none. Fails if
 * no name would give a reader this system. */
bool crs_emit_geojson(Job *job, sqlite3_str *out, const Crs *crs);

#endif
