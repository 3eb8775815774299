/* tilemap_info: what a level file says besides its cells, as JSON. */
#include "host/sql.h"
#include "tilemap/arguments.h"
#include "tilemap/emit.h"
#include "tilemap/functions.h"

static void info_string(sqlite3_str *out, const char *key, const Map *map, MapString string) {
    emit_key(out, key);
    emit_text(out, map_string(map, string));
}

static void info_pair(sqlite3_str *out, const char *key, bool known, double x, double y) {
    emit_key(out, key);
    sqlite3_str_appendall(out, known ? "[" : "null");
    if (!known) return;
    emit_number(out, x);
    sqlite3_str_appendall(out, ",");
    emit_number(out, y);
    sqlite3_str_appendall(out, "]");
}

static void info_size(sqlite3_str *out, Area area) {
    emit_key(out, NULL);
    sqlite3_str_appendf(out, "\"width\":%lld,\"height\":%lld", (long long)area.width,
                        (long long)area.height);
}

static void info_open_element(sqlite3_str *out) {
    emit_key(out, NULL);
    sqlite3_str_appendall(out, "{");
}

static void info_layers(sqlite3_str *out, const Map *map) {
    size_t block = 0;
    size_t cell = 0;
    for (size_t i = 0; i < map->layers.count; i++) {
        Area area = {0};
        size_t first = cell;
        for (; block < map->blocks.count && map->blocks.items[block].layer == i; block++) {
            area = area_cover(area, map->blocks.items[block].area);
            cell += area_cells(map->blocks.items[block].area);
        }
        const MapLayer *layer = &map->layers.items[i];
        info_open_element(out);
        info_string(out, "name", map, layer->name);
        if (layer->level) info_string(out, "level", map, layer->level);
        if (layer->group) info_string(out, "group", map, layer->group);
        info_size(out, area);
        if (map->infinite) info_pair(out, "origin", true, (double)area.x, (double)area.y);
        double size = (double)layer->cell_size;
        if (size > 0) info_pair(out, "cell_size", true, size, size);
        sqlite3_str_appendf(out, ",\"cells\":%lld}",
                            (long long)map_count_filled(map, first, cell - first));
    }
}

static void info_write(sqlite3_str *out, const Map *map) {
    info_open_element(out);
    info_size(out, map->area);
    sqlite3_str_appendf(out, ",\"orientation\":\"%s\",\"moves\":%s,\"infinite\":%s",
                        map->orientation, map->moves, map->infinite ? "true" : "false");
    info_pair(out, "origin", true, map->on_earth ? map->corner[0] : (double)map->area.x,
              map->on_earth ? map->corner[1] : (double)map->area.y);
    info_pair(out, "cell_size", map->cell_size[0] > 0, map->cell_size[0], map->cell_size[1]);

    sqlite3_str_appendall(out, ",\"layers\":[");
    info_layers(out, map);
    sqlite3_str_appendall(out, "],\"tilesets\":[");
    for (size_t i = 0; i < map->tilesets.count; i++) {
        const MapTileset *tileset = &map->tilesets.items[i];
        info_open_element(out);
        info_string(out, "name", map, tileset->name);
        info_string(out, "source", map, tileset->source);
        sqlite3_str_appendf(out, ",\"firstgid\":%lld}", (long long)tileset->first_id);
    }
    sqlite3_str_appendall(out, "],\"levels\":[");
    for (size_t i = 0; i < map->levels.count; i++) {
        info_open_element(out);
        info_string(out, "name", map, map->levels.items[i].name);
        info_string(out, "source", map, map->levels.items[i].source);
        sqlite3_str_appendall(out, "}");
    }
    sqlite3_str_appendall(out, "]}");
}

static void info_run(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    Loaded loaded = {0};
    if (arguments_load(job, &loaded, arguments, LOAD_CELLS)) {
        sqlite3_str *out = sqlite3_str_new(job->host->db);
        info_write(out, &loaded.map);
        char *text = sql_finish(job, out);
        sqlite3_result_text(result, text, -1, SQLITE_TRANSIENT);
        mem_free(text);
    }
    loaded_clear(&loaded);
}

const ScalarFunction tilemap_info_function = {
    .name = "tilemap_info",
    .required = 2,
    .flags = SQLITE_INNOCUOUS | SQLITE_DETERMINISTIC,
    .run = info_run,
};
