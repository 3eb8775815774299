/* tilemap_info: what a level file says besides its cells, as JSON. */
#include "tilemap/functions/functions.h"

/* The area that a layer covers once its offset is applied. In a staggered map a cell's parity bears
 * on where it lands, so the two by two cells at each corner are tried. */
static Area info_layer_area(const Scene *scene, const Layer *layer) {
    Area area = layer->area, moved = {0};
    if (!layer_is_moved(layer)) return area;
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

/* `filled` counts the layer's cells that are not empty. */
static void info_layer(sqlite3_str *out, const Scene *scene, const Layer *layer, size_t filled) {
    Area area = info_layer_area(scene, layer);
    double size = (double)layer->cell_size;
    emit(out, "%,{\"name\":%t", scene_string(scene, layer->name));
    if (layer->level) emit(out, ",\"level\":%t", scene_string(scene, layer->level));
    if (layer->group) emit(out, ",\"group\":%t", scene_string(scene, layer->group));
    emit(out, ",\"width\":%n,\"height\":%n", (double)area.width, (double)area.height);
    if (scene->infinite || scene->request.world || layer->kind == CELL_OBJECT)
        emit(out, ",\"origin\":%p", (Vec2){(double)area.x, (double)area.y});
    if (size > 0) emit(out, ",\"cell_size\":%p", (Vec2){size, size});
    emit(out, ",\"cells\":%n}", (double)filled);
}

static void info_write(sqlite3_str *out, const Scene *scene, const size_t *filled) {
    Area area = scene->request.world && scene->layers.count > 0 ? (Area){0} : scene->area;
    VEC_EACH (layer, &scene->layers)
        area = area_cover(area, info_layer_area(scene, layer));
    Vec2 origin = scene->georeferenced ? scene->corner : (Vec2){(double)area.x, (double)area.y};
    emit(out, "{\"width\":%n,\"height\":%n", (double)area.width, (double)area.height);
    emit(out, ",\"orientation\":%t,\"moves\":%s", scene->orientation, scene->moves);
    emit(out, ",\"infinite\":%s,\"origin\":%p", scene->infinite ? "true" : "false", origin);
    const char *size_format = scene->cell_size.x > 0 ? ",%t:%p" : ",%t:null";
    emit(out, size_format, "cell_size", scene->cell_size);
    if (scene->ground_size)
        emit(out, ",\"ground_size\":%s", scene_string(scene, scene->ground_size));
    else
        emit(out, size_format, "ground_size", scene->cell_size);

    emit(out, "%s,\"layers\":[", scene_json(scene, scene->more_info, ""));
    for (size_t i = 0; i < scene->layers.count; i++)
        info_layer(out, scene, &scene->layers.items[i], filled[i]);
    emit(out, "],\"tilesets\":[");
    VEC_EACH (set, &scene->tilesets) {
        emit(out, "%,{\"name\":%t,\"source\":%t,\"firstgid\":%n}", scene_string(scene, set->name),
             scene_string(scene, set->source), (double)set->first_id);
    }
    emit(out, "],\"levels\":[");
    VEC_EACH (level, &scene->levels) {
        emit(out, "%,{\"name\":%t,\"source\":%t}", scene_string(scene, level->name),
             scene_string(scene, level->source));
    }
    emit(out, "]}");
}

void tilemap_info_run(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    ON_EXIT(scene_free) Scene scene = {0};
    if (!load_scene_of_scalar(job, &scene, arguments, READ_CELLS)) return;
    AUTO_FREE size_t *filled = mem_zeroed(job, scene.layers.count, sizeof *filled);
    VEC_EACH (block, &scene.blocks) {
        for (int64_t y = 0; y < block->area.height && job_ok(job); y++)
            filled[block->layer] += row_count_filled(scene_row(job, &scene, block, y), block);
    }
    if (!job_ok(job)) return;
    sqlite3_str *out = sqlite3_str_new(job->host->db);
    info_write(out, &scene, filled);
    json_give(result, out);
}
