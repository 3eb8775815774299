/* The tags that place a TIFF on the earth, as in the OGC GeoTIFF standard, 19-008r4. */
#ifndef TILEMAP_TIF_GEO_H
#define TILEMAP_TIF_GEO_H

#include "tilemap/formats/tif/file.h"
#include "tilemap/frame.h"

/* Places the map, and adds the members "transform" and "crs" to `info`, for frame_read. */
bool geotiff_read(TifFile *file, Scene *scene, Cell size, sqlite3_str *info);
/* Of one band, counted from 0. */
bool geotiff_read_scaling(TifFile *file, int band, int bands, Scaling *scaling);
bool geotiff_write(TifFile *file, const Frame *frame, const char *nodata);

#endif
