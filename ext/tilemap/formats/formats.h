/* The readers, one for each format. */
#ifndef TILEMAP_FORMATS_H
#define TILEMAP_FORMATS_H

#include "tilemap/map.h"
#include "tilemap/request.h"
#include "tilemap/scan.h"

/* Fills an empty map from a file's contents, which have been through scan_begin_file unless they
 * are XML. The caller frees the map, on failure too. */
typedef bool FormatReader(Job *job, Map *map, Scan *scan, const Request *request);

/* These read cells. */
FormatReader text_read, csv_read, movingai_read, asc_read, tmx_read, tmj_read, ldtk_read;

/* These read tiles, from a tileset's own file or from a map's. */
FormatReader tsx_read, tsx_read_embedded, tsj_read, tsj_read_embedded;

/* Adds a cell for each character up to the end of the line, and stays there. */
bool text_read_row(Job *job, Map *map, Scan *scan, int64_t *width);

#endif
