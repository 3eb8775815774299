/* The SQL functions of tilemap, and what they share. They read no table and no file, so any schema
 * may use them. */
#ifndef TILEMAP_FUNCTIONS_H
#define TILEMAP_FUNCTIONS_H

#include "host/aggregate.h"
#include "host/option.h"
#include "host/table.h"
#include "tilemap/formats/formats.h"

/* Replaces the scene by what `data`, `format` and the options make. It may borrow from them. */
bool load_scene(Job *job, Scene *scene, const Value arguments[3], Task task);
bool load_scene_of_scalar(Job *job, Scene *scene, sqlite3_value **arguments, Task task);
/* Fails if a level that is wanted is saved in a file that was not given. */
bool load_check_levels(Job *job, const Scene *scene);
/* The options, parsed, for mem_free. NULL for SQL's NULL, and on failure. */
Json *load_options(Job *job, Value text);

/* The box around the cells that an aggregate has been given. All zeros is none. */
typedef struct {
    Cell least, most;
    Vec2 size; /* in doubles, since it may not fit an integer */
} Bounds;

static inline void bounds_widen(Bounds *bounds, Cell cell) {
    Cell *least = &bounds->least, *most = &bounds->most;
    if (bounds->size.x == 0) *least = *most = cell;
    *least = (Cell){min_int64(least->x, cell.x), min_int64(least->y, cell.y)};
    *most = (Cell){max_int64(most->x, cell.x), max_int64(most->y, cell.y)};
    bounds->size = (Vec2){(double)((uint64_t)most->x - (uint64_t)least->x) + 1,
                          (double)((uint64_t)most->y - (uint64_t)least->y) + 1};
}

/* A row of an aggregate, kept until the box is known. The box has at most MAX_PIXELS cells, so the
 * low 32 bits of x and y tell them apart. */
typedef struct {
    uint32_t x, y;
    double number;
} KeptCell;

/* The number of a row's cell within the box, row after row. */
static inline size_t bounds_index(const Bounds *bounds, const KeptCell *cell) {
    assert(bounds->size.x * bounds->size.y <= MAX_PIXELS);
    return (cell->y - (uint32_t)bounds->least.y) * (size_t)bounds->size.x +
           (cell->x - (uint32_t)bounds->least.x);
}

/* Makes a PNG of the raster the function's result. `options` are those of tilemap_png, or NULL. */
void heat_map_of_raster(Job *job, const Raster *raster, const Json *options,
                        sqlite3_context *result);

extern const TableFunction tilemap_read_function, tilemap_objects_function, tilemap_tiles_function;
extern const CellAggregate tilemap_png_function, tilemap_raster_function, tilemap_outline_function;
void tilemap_info_run(Job *job, sqlite3_context *result, sqlite3_value **arguments);
void tilemap_array_run(Job *job, sqlite3_context *result, sqlite3_value **arguments);
void tilemap_write_run(Job *job, sqlite3_context *result, sqlite3_value **arguments);

#endif
