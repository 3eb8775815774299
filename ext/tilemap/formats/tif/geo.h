/* The tags that place a TIFF on the earth, as in the OGC GeoTIFF standard, 19-008r4. */
#ifndef TILEMAP_TIF_GEO_H
#define TILEMAP_TIF_GEO_H

#include "tilemap/formats/tif/file.h"
#include "tilemap/frame.h"

/* Places the map, and adds the members "transform" and "crs" to `info`, for frame_read. */
bool geotiff_read(TifFile *file, Scene *scene, sqlite3_str *info);
bool geotiff_write(TifFile *file, const Frame *frame, const char *nodata);

#endif
