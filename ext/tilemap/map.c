#include "tilemap/map.h"

#include <assert.h>
#include <string.h>

const char *const shape_names[] = {NULL,      "rectangle", "ellipse", "capsule", "point",
                                   "polygon", "polyline",  "text",    "tile"};

void map_free(Map *map) {
    if (map->stream) map->stream->free(map->stream);
    mem_free(map->objects.items);
    mem_free(map->points.items);
    lookup_free(&map->value_names);
    mem_free(map->cells.items);
    mem_free(map->blocks.items);
    mem_free(map->layers.items);
    mem_free(map->levels.items);
    mem_free(map->tilesets.items);
    mem_free(map->tiles.items);
    mem_free(map->strings.items);
    *map = (Map){0};
}

static void area_cover_axis(int64_t *start, int64_t *length, int64_t other, int64_t other_length) {
    int64_t end = *start + *length;
    if (other + other_length > end) end = other + other_length;
    if (other < *start) *start = other;
    *length = end - *start;
}

Area area_cover(Area a, Area b) {
    if (a.width == 0 || b.width == 0) return a.width ? a : b;
    area_cover_axis(&a.x, &a.width, b.x, b.width);
    area_cover_axis(&a.y, &a.height, b.y, b.height);
    return a;
}

bool map_check_cells(Job *job, int64_t count) {
    if (count <= MAX_CELLS) return job_ok(job);
    return job_fail(job,
                    "the map has more than %d cells, counting every layer; check its size, or "
                    "split it into parts",
                    MAX_CELLS);
}

bool map_reserve(Job *job, Map *map, int64_t count) {
    return map_check_cells(job, count + (int64_t)map->cells.count) &&
           VEC_RESERVE(job, &map->cells, count);
}

bool map_push_block(Job *job, Map *map, MapBlock block) {
    if (!job_ok(job)) return false;
    MapLayer *layer = &map->layers.items[block.layer];
    layer->area = area_cover(layer->area, block.area);
    map->area = area_cover(map->area, block.area);
    return VEC_PUSH(job, &map->blocks, block);
}

bool map_add_block(Job *job, Map *map, Area area) {
    return map_push_block(job, map, (MapBlock){area, .layer = (uint32_t)map->layers.count - 1});
}

bool map_open_block(Job *job, Map *map, Area area) {
    if (!map_reserve(job, map, area.width * area.height)) return false;
    map->block_end = map->cells.count + area_cells(area);
    return map_add_block(job, map, area);
}

bool map_block_overflows(Job *job, const Map *map) {
    Area area = map->blocks.items[map->blocks.count - 1].area;
    return job_fail(job,
                    "there are more cells than fit %lld by %lld; correct the size, or export the "
                    "map again",
                    (long long)area.width, (long long)area.height);
}

bool map_close_block(Job *job, Map *map) {
    if (!job_ok(job) || map->cells.count == map->block_end) return job_ok(job);
    Area area = map->blocks.items[map->blocks.count - 1].area;
    return job_fail(job,
                    "there are only %lld cells for %lld by %lld; get the whole file, or correct "
                    "the size",
                    (long long)(area_cells(area) - (map->block_end - map->cells.count)),
                    (long long)area.width, (long long)area.height);
}

bool map_add_sole_layer(Job *job, Map *map, CellKind kind) {
    return VEC_PUSH(job, &map->layers, (MapLayer){.kind = kind});
}

size_t map_count_filled(const uint32_t *cells, size_t count) {
    size_t filled = 0;
    for (size_t i = 0; i < count; i++)
        filled += cells[i] != 0;
    return filled;
}

bool map_count(Job *job, const Map *map, bool empty, size_t *counts) {
    Stream *stream = map->stream;
    if (stream) {
        assert(!empty);
        for (int64_t y = 0; y < map->area.height && stream->read_row(job, stream, y); y++)
            *counts += map_count_filled(stream->cells, (size_t)map->area.width);
        return job_ok(job);
    }
    size_t first = 0;
    for (size_t i = 0; i < map->blocks.count; i++) {
        const MapBlock *block = &map->blocks.items[i];
        size_t size = area_cells(block->area);
        bool stored = map->layers.items[block->layer].kind != CELL_OBJECT;
        counts[block->layer] +=
            stored && !empty ? map_count_filled(map->cells.items + first, size) : size;
        if (stored) first += size;
    }
    return true;
}

bool map_name_value(Job *job, Map *map, int64_t legend, int64_t cell, const char *name) {
    int64_t key[] = {legend, cell};
    return lookup_put(job, &map->value_names, key, sizeof key, map_add_name(job, map, 0, name));
}

MapString map_value_name(const Map *map, const MapLayer *layer, int64_t cell) {
    int64_t key[] = {layer->legend, cell};
    return lookup_get(&map->value_names, key, sizeof key);
}

MapString map_add_string(Job *job, Map *map, const char *bytes, size_t size) {
    if (!bytes || !job_ok(job) || !VEC_RESERVE(job, &map->strings, size + 2)) return 0;
    size_t offset = map->strings.count ? map->strings.count : 1;
    memcpy(map->strings.items + offset, bytes, size);
    map->strings.items[offset + size] = '\0';
    map->strings.count = offset + size + 1;
    return (MapString)offset;
}

MapString map_add_name(Job *job, Map *map, MapString parent, const char *name) {
    if (!name) return 0;
    char path[LONGEST_NAME + 2];
    sqlite3_snprintf(sizeof path, path, "%s%s%s", map_string(map, parent), parent ? "/" : "", name);
    size_t size = strlen(path);
    if (size > LONGEST_NAME) {
        job_record(job, SQLITE_ERROR, "the name '%!.30s...' is over %d bytes long; shorten it",
                   path, LONGEST_NAME);
    }
    return map_add_string(job, map, path, size);
}

MapString map_add_built(Job *job, Map *map, sqlite3_str *builder) {
    int code = sqlite3_str_errcode(builder);
    if (code != SQLITE_OK) job_record(job, code, NULL);
    MapString string =
        map_add_string(job, map, sqlite3_str_value(builder), (size_t)sqlite3_str_length(builder));
    sqlite3_str_reset(builder);
    return string;
}
