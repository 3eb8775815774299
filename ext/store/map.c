#include "store/map.h"

#include <assert.h>

Loader *map_loader(Job *job, Map *map) {
    Loader *loader = &map->loader;
    if (!map->loading) loader_begin(loader, job, map->store, map->source, map->reading, map->costs);
    map->loading = true;
    loader->codec = map->cached->codec;
    loader->seek = &map->cached->seek;
    return job_ok(job) ? loader : NULL;
}

static bool map_read_tile(Job *job, void *reader, Grid *grid, Point corner) {
    Map *map = reader;
    assert(map && grid == map_grid(map));
    (void)grid;
    return map->cached->from->read_tile(job, map, corner);
}

bool map_begin_grid(Job *job, Map *map, bool lazy) {
    CachedMap *cached = map->cached;
    Loader *loader = map_loader(job, map);
    if (!loader) return false;
    loader->codec = cached->codec =
        codec_new(job, map->reading, loader->axes.by_rows, cached->serial);
    cached->indexed = indexed_world_of_grid(job, map->reading->heights);
    if (lazy && cached->indexed) {
        map_grid(map)->read_tile = map_read_tile;
        map_grid(map)->min_cost = loader->least;
    }
    return job_ok(job);
}

bool map_complete(Job *job, Map *map) {
    const TileSource *from = map->cached->from;
    return world_is_loaded(&map->indexed->world) || !from->read_rest || from->read_rest(job, map);
}

bool map_array_box(Job *job, Map *map, Box *box) {
    if (!map_complete(job, map)) return false;
    *box = map_grid(map)->stats.box;
    if (box_is_empty(*box)) return true;
    if (!map->codec->plain) return true;
    if (box->low.x < 0 || box->low.y < 0 || box->low.z < 0) {
        return job_fail(job,
                        "%s has negative coordinates, and an array counts from 0; choose the "
                        "cells that it covers with the option \"window\"",
                        map->source->name);
    }
    box->low = (Point){0, 0, 0};
    return true;
}

LocationText map_shown(Job *job, const Map *map, Point point) {
    LocationText shown = {""};
    Axes axes;
    if (map->codec->kind != KIND_GRAPH) {
        return read_options_axes(job, map->reading, map->source, &axes)
                   ? axes_shown(&axes, map->codec, point)
                   : shown;
    }
    Digits digits;
    Value name = codec_value(map->codec, point, 0, &digits);
    sqlite3_snprintf(sizeof shown.text, shown.text, "%s", value_shown(&name).text);
    return shown;
}
