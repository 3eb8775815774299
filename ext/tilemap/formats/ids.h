/* The cells of a Tiled or LDtk layer: unsigned 32-bit ids, in one of several encodings. Each of
 * these functions fills the map's open block, and closes it. */
#ifndef TILEMAP_IDS_H
#define TILEMAP_IDS_H

#include "tilemap/map.h"
#include "tilemap/scan.h"

typedef enum { COMPRESSION_NONE, COMPRESSION_ZLIB, COMPRESSION_GZIP, COMPRESSION_ZSTD } Compression;

/* Decimal numbers with commas between them. */
bool ids_read_list(Job *job, Map *map, Scan *scan);
/* The same in brackets: the text of a JSON array. */
bool ids_read_array(Job *job, Map *map, const Value *array);
/* Four bytes an id, the lowest first, perhaps compressed, and then in base64. */
bool ids_read_base64(Job *job, Map *map, Scan *scan, Compression compression);

/* Puts the one id that `text` spells, and leaves the block open. */
bool ids_put(Job *job, Map *map, Value text);

#endif
