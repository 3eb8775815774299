#include "tilemap/scene.h"

const char *const shape_names[] = {NULL,      "rectangle", "ellipse", "capsule", "point",
                                   "polygon", "polyline",  "text",    "tile"};

void scene_free(void *object) {
    Scene *scene = object;
    mem_free(scene->request.options);
    sqlite3_free(sqlite3_str_finish(scene->json));
    if (scene->stream) scene->stream->free(scene->stream);
    mem_free(scene->objects.items);
    mem_free(scene->colliders.items);
    mem_free(scene->points.items);
    mem_free(scene->files.items);
    keys_free(&scene->files_by_name);
    keys_free(&scene->value_names);
    keys_free(&scene->tileset_names);
    mem_free(scene->cells.items);
    mem_free(scene->blocks.items);
    mem_free(scene->layers.items);
    mem_free(scene->levels.items);
    mem_free(scene->tilesets.items);
    mem_free(scene->tiles.items);
    mem_free(scene->pixels.palette.items);
    mem_free(scene->strings.items);
    *scene = (Scene){0};
}

Area area_cover(Area a, Area b) {
    if (a.width == 0 || b.width == 0) return a.width ? a : b;
    int64_t x = min_int64(a.x, b.x), right = max_int64(a.x + a.width, b.x + b.width);
    int64_t y = min_int64(a.y, b.y), bottom = max_int64(a.y + a.height, b.y + b.height);
    return (Area){x, y, right - x, bottom - y};
}

bool area_check_filled(Job *job, Area area, size_t count) {
    if (count == area_cells(area)) return job_ok(job);
    if (count > area_cells(area)) {
        return job_fail(job,
                        "there are more cells than fit %lld by %lld; correct the size, or export "
                        "the map again",
                        (long long)area.width, (long long)area.height);
    }
    return job_fail(
        job, "there are only %lld cells for %lld by %lld; get the whole file, or correct the size",
        (long long)count, (long long)area.width, (long long)area.height);
}

bool scene_check_cells(Job *job, uint64_t count) {
    if (count <= MAX_CELLS) return job_ok(job);
    return job_fail(job,
                    "the map has more than %d cells, counting every layer; check its size, or "
                    "split it into parts",
                    MAX_CELLS);
}

bool scene_add_layer(Job *job, Scene *scene, CellKind kind) {
    return VEC_PUSH(job, &scene->layers, (Layer){.kind = kind});
}

bool scene_push_block(Job *job, Scene *scene, Block block) {
    if (!job_ok(job)) return false;
    assert(block.layer < scene->layers.count && block.area.width > 0 && block.area.height > 0);
    Layer *layer = &scene->layers.items[block.layer];
    layer->area = area_cover(layer->area, block.area);
    scene->area = area_cover(scene->area, block.area);
    return VEC_PUSH(job, &scene->blocks, block);
}

bool scene_add_block(Job *job, Scene *scene, Area area) {
    Block block = {area, (uint32_t)scene->layers.count - 1,
                   .first_cell = (uint32_t)(scene->cells.count - area_cells(area))};
    return scene_push_block(job, scene, block);
}

uint32_t *scene_new_block(Job *job, Scene *scene, Area area) {
    if (!scene_check_cells(job, scene->cells.count + area_cells(area)) ||
        !VEC_RESERVE(job, &scene->cells, area_cells(area)))
        return NULL;
    uint32_t *cells = scene->cells.items + scene->cells.count;
    scene->cells.count += area_cells(area);
    return scene_add_block(job, scene, area) ? cells : NULL;
}

const uint32_t *scene_row(Job *job, const Scene *scene, const Block *block, int64_t y) {
    Stream *stream = scene->stream;
    if (stream) return stream->read_row(job, stream, (uint32_t)y) ? stream->cells : NULL;
    if (scene->layers.items[block->layer].kind == CELL_OBJECT) return NULL;
    return scene->cells.items + block->first_cell + y * block->area.width;
}

size_t row_count_filled(const uint32_t *row, const Block *block) {
    size_t filled = (size_t)block->area.width;
    if (!row) return filled;
    UNROLLED(4)
    for (int64_t x = 0; x < block->area.width; x++)
        filled -= row[x] == 0;
    return filled;
}

Value scene_value(const Scene *scene, CellKind kind, uint32_t cell, size_t x, char text[8]) {
    if (kind == CELL_NUMBER || kind == CELL_GID)
        return value_of_integer(kind == CELL_GID ? cell & ID_BITS : cell);
    if (cell == 0) return (Value){.type = SQLITE_NULL};
    if (kind == CELL_REAL)
        return (Value){SQLITE_FLOAT, true, .real = scene->stream->samples[x].real};
    if (kind == CELL_INTEGER) return value_of_integer(scene->stream->samples[x].integer);
    if (kind == CELL_TILE || kind == CELL_PIXEL) return value_of_integer((cell & ID_BITS) - 1);
    if (kind == CELL_FIELD) return number_of_text(text_of_string(scene_string(scene, cell)));
    if (kind == CELL_COLOUR) {
        text[0] = '#';
        for (int i = 1; i <= 6; i++)
            text[i] = "0123456789abcdef"[cell >> (24 - 4 * i) & 15];
        return value_of_text(text, 7);
    }
    assert(kind == CELL_CHARACTER);
    for (int i = 0; i < 4; i++)
        text[i] = (char)(cell >> 8 * i);
    return value_of_text(text, (size_t)utf8_size(*text));
}

static uint64_t scene_sample(const Scene *scene, uint32_t cell, size_t x) {
    return scene->stream ? (uint64_t)scene->stream->samples[x].integer : cell - 1;
}

const uint32_t *scene_palette_colour(const Scene *scene, uint32_t cell, size_t x) {
    uint64_t index = cell ? scene_sample(scene, cell, x) : UINT64_MAX;
    return index < scene->pixels.palette.count ? &scene->pixels.palette.items[index] : NULL;
}

int scene_grey(const Scene *scene, uint32_t cell, size_t x) {
    const PixelFormat *pixels = &scene->pixels;
    if (cell == 0 || pixels->white == 0) return -1;
    const uint32_t *rgb = pixels->colour ? &cell : scene_palette_colour(scene, cell, x);
    if (rgb) return (int)((*rgb >> 16 & 255) + (*rgb >> 8 & 255) + (*rgb & 255) + 1) / 3;
    int grey = (int)((255 * scene_sample(scene, cell, x) + pixels->white / 2) / pixels->white);
    return pixels->inverted ? 255 - grey : grey;
}

StringId scene_add_string(Job *job, Scene *scene, const char *bytes, size_t size) {
    if (!bytes || !job_ok(job) || !VEC_RESERVE(job, &scene->strings, size + 2)) return 0;
    size_t offset = max_size(scene->strings.count, 1); /* 0 means no string */
    memcpy(scene->strings.items + offset, bytes, size);
    scene->strings.items[offset + size] = '\0';
    scene->strings.count = offset + size + 1;
    return (StringId)offset;
}

StringId scene_add_name(Job *job, Scene *scene, StringId parent, const char *name) {
    if (!name) return 0;
    char path[LONGEST_NAME + 2];
    sqlite3_snprintf(sizeof path, path, "%s%s%s", scene_string(scene, parent), parent ? "/" : "",
                     name);
    size_t size = strlen(path);
    if (size > LONGEST_NAME)
        job_fail(job, "the name '%!.30s...' is over %d bytes long; shorten it", path, LONGEST_NAME);
    return scene_add_string(job, scene, path, size);
}

StringId scene_take_json(Job *job, Scene *scene) {
    int code = sqlite3_str_errcode(scene->json);
    if (code != SQLITE_OK) job_record(job, code, NULL);
    StringId string = scene_add_string(job, scene, sqlite3_str_value(scene->json),
                                       (size_t)sqlite3_str_length(scene->json));
    sqlite3_str_reset(scene->json);
    return string;
}

bool blame_object(Job *job, const Scene *scene, const Object *object) {
    if (job_ok(job)) return true;
    const Layer *layer = &scene->layers.items[object->layer];
    if (layer->level)
        blame(job, "entity %Q",
              scene_string(scene, object->iid ? object->iid : object->class_name));
    else
        blame(job, "object %lld", (long long)object->id);
    blame(job, "layer %Q", scene_string(scene, layer->name));
    return layer->level && blame(job, "level %Q", scene_string(scene, layer->level));
}
