/* The entry point of tilemap: level files and rasters in; pictures, rasters and outlines out. */
#include "tilemap/functions/functions.h"

SQLITE_EXTENSION_INIT1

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
    scalar_register(host, &tilemap_info_function);
    scalar_register(host, &tilemap_array_function);
    scalar_register(host, &tilemap_write_function);
    aggregate_register(host, &tilemap_png_function);
    aggregate_register(host, &tilemap_raster_function);
    aggregate_register(host, &tilemap_outline_function);
    return host_loaded(host);
}
