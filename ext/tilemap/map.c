#include "tilemap/map.h"

#include <string.h>

void map_free(Map *map) {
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

bool map_reserve(Job *job, Map *map, int64_t count) {
    if (count <= MOST_CELLS - (int64_t)map->cells.count)
        return job_ok(job) && VEC_RESERVE(job, &map->cells, count);
    return job_fail(job,
                    "the map has more than %d cells, counting every layer; check its size, or "
                    "split it into parts",
                    MOST_CELLS);
}

bool map_add_block(Job *job, Map *map, Area area) {
    map->area = area_cover(map->area, area);
    return job_ok(job) && VEC_PUSH(job, &map->blocks, (MapBlock){area, map->layers.count - 1});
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
    map->kind = kind;
    return VEC_PUSH(job, &map->layers, (MapLayer){0});
}

size_t map_count_filled(const Map *map, size_t first, size_t count) {
    size_t filled = 0;
    for (size_t i = first; i < first + count; i++)
        filled += map->cells.items[i] != 0;
    return filled;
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
