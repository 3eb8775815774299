/* What Tiled's XML and JSON have in common. Each function takes the fields of the thing it names.
 */
#ifndef TILEMAP_TILED_H
#define TILEMAP_TILED_H

#include "tilemap/formats/fields.h"
#include "tilemap/formats/ids.h"

enum { DEEPEST_GROUP = 32 };

/* Without an encoding, ids are <tile> elements in XML and an array in JSON. */
typedef enum { ENCODING_NONE, ENCODING_CSV, ENCODING_BASE64 } Encoding;

/* Starts as zeros but for the first two, and ends in tiled_finish. */
typedef struct {
    Job *job;
    Map *map;
    int64_t width, height;               /* of a finite map */
    MapString groups[DEEPEST_GROUP + 1]; /* the path at each depth */
    int depth;
    Area layer; /* these three describe the layer at hand */
    Encoding encoding;
    Compression compression;
    Keys chunks; /* by layer and position */
} Tiled;

bool tiled_map(Tiled *tiled, const Fields *fields);
bool tiled_tileset(Tiled *tiled, const Fields *fields);
/* The caller leaves the group by lowering `depth`. */
bool tiled_enter_group(Tiled *tiled, const Fields *fields);
bool tiled_layer(Tiled *tiled, const Fields *fields);
bool tiled_encoding(Tiled *tiled, const Fields *fields);
/* Opens the chunk's block. */
bool tiled_chunk(Tiled *tiled, const Fields *fields);
/* Names the layer at hand in the job's error, if there is one. Returns job_ok(). */
bool tiled_blame_layer(const Tiled *tiled);
bool tiled_finish(Tiled *tiled);

/* Adds a tile, whose id counts from `first_id`. */
bool tiled_tile(Job *job, Map *map, const Fields *fields, int64_t first_id);
/* Gives the last tile the JSON in `properties`, and empties that. */
bool tiled_tile_properties(Job *job, Map *map, sqlite3_str *properties);

#endif
