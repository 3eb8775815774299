#include "tilemap/formats/tiled.h"

/* The four bits above say how a tile is flipped or turned. */
#define TILED_ID_BITS 0x0fffffffU

enum { TILED_STAGGERED = 3, TILED_HEXAGONAL };

static const char *const tiled_orientations[] = {"orthogonal", "isometric", "oblique",
                                                 "staggered",  "hexagonal", NULL};

static const char *tiled_hex_moves(Job *job, const Fields *fields) {
    static const char *const axes[] = {"y", "x", NULL};
    static const char *const shifted[] = {"odd", "even", NULL};
    static const char *const moves[2][2] = {{"\"hex-odd-r\"", "\"hex-even-r\""},
                                            {"\"hex-odd-q\"", "\"hex-even-q\""}};
    int axis = field_choice(job, fields, "staggeraxis", axes);
    return moves[axis][field_choice(job, fields, "staggerindex", shifted)];
}

bool tiled_map(Tiled *tiled, const Fields *fields) {
    Job *job = tiled->job;
    Map *map = tiled->map;
    int orientation = field_choice(job, fields, "orientation", tiled_orientations);
    map->orientation = tiled_orientations[orientation];
    if (orientation == TILED_HEXAGONAL) map->moves = tiled_hex_moves(job, fields);
    /* Its diamonds touch four of a hex's six neighbours, which no "moves" describes. */
    if (orientation == TILED_STAGGERED) map->moves = "null";

    map->cell_size[0] = (double)field_whole(job, fields, "tilewidth", 0, 0);
    map->cell_size[1] = (double)field_whole(job, fields, "tileheight", 0, 0);
    map->infinite = field_whole(job, fields, "infinite", 0, 0) != 0;
    if (map->infinite) return job_ok(job);
    tiled->width = map->area.width = field_whole(job, fields, "width", 1, FIELD_REQUIRED);
    tiled->height = map->area.height = field_whole(job, fields, "height", 1, FIELD_REQUIRED);
    return job_ok(job);
}

static MapString tiled_name(Job *job, Map *map, const Fields *fields, const char *key) {
    const char *name = field_text(job, fields, key, "");
    return *name ? map_add_name(job, map, 0, name) : 0;
}

bool tiled_tileset(Tiled *tiled, const Fields *fields) {
    Job *job = tiled->job;
    MapTileset tileset = {.first_id = field_whole(job, fields, "firstgid", 1, FIELD_REQUIRED)};
    tileset.name = tiled_name(job, tiled->map, fields, "name");
    tileset.source = tiled_name(job, tiled->map, fields, "source");
    return job_ok(job) && VEC_PUSH(job, &tiled->map->tilesets, tileset);
}

bool tiled_enter_group(Tiled *tiled, const Fields *fields) {
    Job *job = tiled->job;
    if (tiled->depth == DEEPEST_GROUP)
        return job_fail(job, "groups are nested more than %d deep; flatten them", DEEPEST_GROUP);
    MapString parent = tiled->groups[tiled->depth++];
    tiled->groups[tiled->depth] =
        map_add_name(job, tiled->map, parent, field_text(job, fields, "name", ""));
    return job_ok(job);
}

bool tiled_layer(Tiled *tiled, const Fields *fields) {
    Job *job = tiled->job;
    Map *map = tiled->map;
    MapLayer layer = {.group = tiled->groups[tiled->depth],
                      .name = map_add_name(job, map, 0, field_text(job, fields, "name", ""))};
    if (!job_ok(job) || !VEC_PUSH(job, &map->layers, layer)) return false;

    Area *area = &tiled->layer;
    area->x = field_whole(job, fields, "x", INT32_MIN, 0);
    area->y = field_whole(job, fields, "y", INT32_MIN, 0);
    area->width = field_whole(job, fields, "width", 0, tiled->width);
    area->height = field_whole(job, fields, "height", 0, tiled->height);
    if (!map->infinite && (area->width != tiled->width || area->height != tiled->height)) {
        job_record(job, SQLITE_ERROR, "it is %lld by %lld, but the map is %lld by %lld; resize it",
                   (long long)area->width, (long long)area->height, (long long)tiled->width,
                   (long long)tiled->height);
    }
    return tiled_blame_layer(tiled);
}

bool tiled_encoding(Tiled *tiled, const Fields *fields) {
    static const char *const encodings[] = {"", "csv", "base64", NULL};
    static const char *const compressions[] = {"", "zlib", "gzip", "zstd", NULL};
    Job *job = tiled->job;
    tiled->encoding = (Encoding)field_choice(job, fields, "encoding", encodings);
    tiled->compression = (Compression)field_choice(job, fields, "compression", compressions);
    if (tiled->compression != COMPRESSION_NONE && tiled->encoding != ENCODING_BASE64)
        return job_fail(job, "only base64 can be compressed; correct the layer's encoding");
    return job_ok(job);
}

bool tiled_chunk(Tiled *tiled, const Fields *fields) {
    Job *job = tiled->job;
    if (!tiled->map->infinite)
        return job_fail(job, "it has chunks, but the map is not infinite; export the map again");
    Area area = tiled->layer;
    area.x += field_whole(job, fields, "x", INT32_MIN, FIELD_REQUIRED);
    area.y += field_whole(job, fields, "y", INT32_MIN, FIELD_REQUIRED);
    area.width = field_whole(job, fields, "width", 1, FIELD_REQUIRED);
    area.height = field_whole(job, fields, "height", 1, FIELD_REQUIRED);

    int64_t place[] = {(int64_t)tiled->map->layers.count, area.x, area.y};
    size_t known = tiled->chunks.records.count;
    if (keys_add(job, &tiled->chunks, (Key){place, sizeof place, 0}) < known) {
        return job_fail(job, "two chunks lie at (x=%lld, y=%lld); export the map again",
                        (long long)area.x, (long long)area.y);
    }
    return map_open_block(job, tiled->map, area);
}

bool tiled_blame_layer(const Tiled *tiled) {
    const Map *map = tiled->map;
    const MapLayer *layer = &map->layers.items[map->layers.count - 1];
    return blame(tiled->job, "layer %Q", map_string(map, layer->name));
}

bool tiled_finish(Tiled *tiled) {
    Map *map = tiled->map;
    keys_free(&tiled->chunks);
    for (size_t i = 0; i < map->cells.count; i++)
        map->cells.items[i] &= TILED_ID_BITS;
    return job_ok(tiled->job);
}

bool tiled_tile(Job *job, Map *map, const Fields *fields, int64_t first_id) {
    MapTile tile = {.id = first_id + field_whole(job, fields, "id", 0, FIELD_REQUIRED)};
    /* Tiled 1.9 alone wrote "class". */
    tile.class_name = tiled_name(job, map, fields, field_find(fields, "type") ? "type" : "class");
    return job_ok(job) && VEC_PUSH(job, &map->tiles, tile);
}

bool tiled_tile_properties(Job *job, Map *map, sqlite3_str *properties) {
    int code = sqlite3_str_errcode(properties);
    if (code != SQLITE_OK) job_record(job, code, NULL);
    map->tiles.items[map->tiles.count - 1].properties = map_add_string(
        job, map, sqlite3_str_value(properties), (size_t)sqlite3_str_length(properties));
    sqlite3_str_reset(properties);
    return job_ok(job);
}
