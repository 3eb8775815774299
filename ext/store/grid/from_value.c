#include "store/blocks/rows.h"
#include "store/grid/tile_sources.h"

static Attempt value_open(Job *job, Map *map) {
    if (!map_begin_grid(job, map, false)) return ATTEMPT_FAILED;
    const ReadOptions *reading = map->reading;
    Loader *loader = &map->loader;
    Grid *grid = loader->grid = map_grid(map);
    Block block;
    Box clip;
    if (block_of_value(loader, map->value, &block, &clip) &&
        (block_check_text(job, reading, &block, map->value) ||
         block_blame(job, map->source->name)) &&
        block_put(loader, &block, reading->heights ? &block : NULL, clip) &&
        loader_finish(loader, grid))
        block_check_mask(job, reading, grid, map->source->name);
    block_free(&block);
    loader->scan.rows = 1;
    return job_attempt(job, true);
}

const TileSource from_value = {.open = value_open};
