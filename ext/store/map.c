#include "store/map.h"

#include "store/blocks/rows.h"

Loader *map_loader(Job *job, Map *map) {
    Loader *loader = &map->loader;
    if (!map->loading) loader_begin(loader, job, map->source, map->reading, map->costs);
    map->loading = true;
    loader->codec = map->cached->codec;
    loader->largest_block = &map->cached->block_shape;
    if (map->reading->blocks) loader->scan.row = block_row_put;
    return job_ok(job) ? loader : NULL;
}

bool map_begin_grid(Job *job, Map *map, bool lazy) {
    CachedMap *cached = map->cached;
    Loader *loader = map_loader(job, map);
    if (!loader) return false;
    loader->codec = cached->codec =
        codec_new(job, map->reading, loader->axes.by_rows, cached->serial);
    cached->indexed = indexed_world_of_grid(job, map->reading->heights);
    if (lazy && cached->indexed) {
        map_grid(map)->read_tile = cached->from->read_tile;
        map_grid(map)->read_rest = cached->from->read_rest;
        map_grid(map)->min_cost = map->reading->least;
    }
    return job_ok(job);
}

bool map_array_box(Job *job, Map *map, Box *box) {
    const ReadOptions *reading = map->reading;
    const Grid *grid = map_grid(map);
    bool all_given = read_options_bound_every_axis(reading) && !reading->spacing;
    if (!all_given && !grid->counted && !map_complete(job, map)) return false;
    assert(all_given || grid->counted);
    Box window = window_cells(reading, map->codec);
    *box = (Box){0};
    for (int axis = 0; axis < (int)reading->kind; axis++) {
        bool spaced = reading->spacing && axis < KIND_PLANE;
        bool given =
            reading->window_axes >> axis & 1 && !(spaced && point_along(&reading->periods, axis));
        int64_t low = point_along(given ? &window.low : &grid->stats.box.low, axis);
        int64_t high = point_along(given ? &window.high : &grid->stats.box.high, axis);
        if (!given && !spaced && low < 0) {
            return job_fail(job,
                            "%s has a cell at %c=%lld, but an array counts from 0; choose the "
                            "cells that it covers with the option \"window\"",
                            map->source->name, "xyz"[axis], (long long)low);
        }
        *point_axis(&box->low, axis) = high < low || (!given && !spaced) ? 0 : low;
        *point_axis(&box->high, axis) = high < low ? -1 : high;
    }
    return true;
}

LocationText map_shown(Job *job, const Map *map, Point point) {
    LocationText shown = {""};
    Axes axes = axes_of_cells(map->codec->kind, map->codec->by_rows);
    if (map->codec->kind != KIND_GRAPH) {
        return map->reading->blocks || read_options_axes(job, map->reading, map->source, &axes)
                   ? axes_shown(&axes, map->codec, point)
                   : shown;
    }
    Digits digits;
    bool on_edge = point_is_on_edge(point);
    Value name = on_edge ? values_get(&map->codec->edges, point_edge(point))
                         : codec_value(map->codec, point, 0, &digits);
    sqlite3_snprintf(sizeof shown.text, shown.text, on_edge ? "on edge %s" : "%s",
                     value_shown(&name).text);
    return shown;
}
