/* tilemap_info: what a level file says besides its cells, as JSON. */
#include "tilemap/emit.h"
#include "tilemap/functions/arguments.h"
#include "tilemap/functions/functions.h"

static void info_string(sqlite3_str *out, const char *key, const Scene *scene, StringId string) {
    emit_key(out, key);
    emit_text(out, scene_string(scene, string));
}

static void info_pair(sqlite3_str *out, const char *key, bool known, double x, double y) {
    emit_key(out, key);
    if (known)
        emit_point(out, (Vec2){x, y});
    else
        emit_text(out, NULL);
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

/* With its offset. In a staggered map a cell's parity bears on where that takes it. */
static Area info_layer_area(const Scene *scene, const Layer *layer) {
    Area area = layer->area, moved = {0};
    if (layer->kind == CELL_OBJECT || (layer->offset.x == 0 && layer->offset.y == 0)) return area;
    Tiling tiling = scene_tiling(scene, layer);
    for (int i = 0; i < 16; i++) {
        int64_t x = i & 1 ? area.width - 1 - (i >> 1 & 1) : i >> 1 & 1;
        int64_t y = i & 4 ? area.height - 1 - (i >> 3) : i >> 3;
        if (x < 0 || x >= area.width || y < 0 || y >= area.height) continue;
        Cell cell = tiling_moved(&tiling, (Cell){area.x + x, area.y + y}, layer->offset);
        moved = area_cover(moved, (Area){cell.x, cell.y, 1, 1});
    }
    return moved;
}

static void info_layers(sqlite3_str *out, const Scene *scene, bool world, const size_t *counts) {
    for (size_t i = 0; i < scene->layers.count; i++) {
        const Layer *layer = &scene->layers.items[i];
        Area area = info_layer_area(scene, layer);
        info_open_element(out);
        info_string(out, "name", scene, layer->name);
        if (layer->level) info_string(out, "level", scene, layer->level);
        if (layer->group) info_string(out, "group", scene, layer->group);
        info_size(out, area);
        if (scene->infinite || world || layer->kind == CELL_OBJECT)
            info_pair(out, "origin", true, (double)area.x, (double)area.y);
        double size = (double)layer->cell_size;
        if (size > 0) info_pair(out, "cell_size", true, size, size);
        sqlite3_str_appendf(out, ",\"cells\":%lld}", (long long)counts[i]);
    }
}

static void info_write(sqlite3_str *out, const Scene *scene, bool world, const size_t *counts) {
    Area area = world && scene->layers.count > 0 ? (Area){0} : scene->area;
    for (size_t i = 0; i < scene->layers.count; i++)
        area = area_cover(area, info_layer_area(scene, &scene->layers.items[i]));
    info_open_element(out);
    info_size(out, area);
    sqlite3_str_appendf(out, ",\"orientation\":\"%s\",\"moves\":%s,\"infinite\":%s",
                        scene->orientation, scene->moves, scene->infinite ? "true" : "false");
    info_pair(out, "origin", true, scene->georeferenced ? scene->corner[0] : (double)area.x,
              scene->georeferenced ? scene->corner[1] : (double)area.y);
    info_pair(out, "cell_size", scene->cell_size[0] > 0, scene->cell_size[0], scene->cell_size[1]);
    if (scene->ground_size)
        sqlite3_str_appendf(out, ",\"ground_size\":%s", scene_string(scene, scene->ground_size));
    else
        info_pair(out, "ground_size", scene->cell_size[0] > 0, scene->cell_size[0],
                  scene->cell_size[1]);
    sqlite3_str_appendall(out, scene_json(scene, scene->more_info, ""));

    sqlite3_str_appendall(out, ",\"layers\":[");
    info_layers(out, scene, world, counts);
    sqlite3_str_appendall(out, "],\"tilesets\":[");
    for (size_t i = 0; i < scene->tilesets.count; i++) {
        const Tileset *tileset = &scene->tilesets.items[i];
        info_open_element(out);
        info_string(out, "name", scene, tileset->name);
        info_string(out, "source", scene, tileset->source);
        sqlite3_str_appendf(out, ",\"firstgid\":%lld}", (long long)tileset->first_id);
    }
    sqlite3_str_appendall(out, "],\"levels\":[");
    for (size_t i = 0; i < scene->levels.count; i++) {
        info_open_element(out);
        info_string(out, "name", scene, scene->levels.items[i].name);
        info_string(out, "source", scene, scene->levels.items[i].source);
        sqlite3_str_appendall(out, "}");
    }
    sqlite3_str_appendall(out, "]}");
}

static void info_run(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    Loaded loaded = {0};
    const Scene *scene = &loaded.scene;
    size_t *counts = arguments_load_scalar(job, &loaded, arguments, LOAD_CELLS)
                         ? mem_zeroed(job, scene->layers.count, sizeof *counts)
                         : NULL;
    if (counts && scene_count(job, scene, false, counts)) {
        sqlite3_str *out = sqlite3_str_new(job->host->db);
        info_write(out, scene, loaded.request.world, counts);
        json_give(result, out);
    }
    mem_free(counts);
    loaded_clear(&loaded);
}

const ScalarFunction tilemap_info_function = {
    .name = "tilemap_info",
    .required = 2,
    .optional = 1,
    .flags = SQLITE_INNOCUOUS | SQLITE_DETERMINISTIC | GIVES_JSON,
    .run = info_run,
};
