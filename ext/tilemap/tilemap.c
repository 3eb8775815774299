/* The entry point of tilemap: level files and rasters in; pictures, rasters and outlines out. */
#include "tilemap/functions/functions.h"

SQLITE_EXTENSION_INIT1

enum { PURE = SQLITE_INNOCUOUS | SQLITE_DETERMINISTIC };

/* Each takes data, a format and perhaps options. */
static const ScalarFunction scalars[] = {
    {"tilemap_info", 2, 1, PURE | GIVES_JSON, tilemap_info_run},
    {"tilemap_array", 2, 1, PURE, tilemap_array_run},
    {"tilemap_write", 2, 1, PURE, tilemap_write_run},
};

ENTRY_POINT int sqlite3_tilemap_init(sqlite3 *db, char **error, const sqlite3_api_routines *api) {
    ADOPT_API(api);
    Host *host;
    int code = host_new(db, "tilemap", &host, error);
    if (code != SQLITE_OK) return code;
    host->memory.limit_name = "tilemap allows a connection";
    host->memory.remedy = "split the map into parts";
    table_register(host, &tilemap_read_function);
    table_register(host, &tilemap_objects_function);
    table_register(host, &tilemap_tiles_function);
    for (size_t i = 0; i < COUNT_OF(scalars); i++)
        scalar_register(host, &scalars[i]);
    aggregate_register(host, &tilemap_png_function);
    aggregate_register(host, &tilemap_raster_function);
    aggregate_register(host, &tilemap_outline_function);
    return host_loaded(host);
}
