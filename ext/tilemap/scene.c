#include "tilemap/scene.h"

#include "tilemap/lexer.h"

#include <assert.h>
#include <string.h>

const char *const shape_names[] = {NULL,      "rectangle", "ellipse", "capsule", "point",
                                   "polygon", "polyline",  "text",    "tile"};

void scene_free(Scene *scene) {
    if (scene->stream) scene->stream->free(scene->stream);
    mem_free(scene->objects.items);
    mem_free(scene->colliders.items);
    mem_free(scene->points.items);
    lookup_free(&scene->value_names);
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

static void area_cover_axis(int64_t *start, int64_t *length, int64_t other, int64_t other_length) {
    int64_t end = *start + *length;
    if (other + other_length > end) end = other + other_length;
    if (other < *start) *start = other;
    *length = end - *start;
}

Area area_cover(Area a, Area b) {
    if (a.width == 0 || b.width == 0) return a.width ? a : b;
    area_cover_axis(&a.x, &a.width, b.x, b.width);
    area_cover_axis(&a.y, &a.height, b.y, b.height);
    return a;
}

bool scene_check_cells(Job *job, int64_t count) {
    if (count <= MAX_CELLS) return job_ok(job);
    return job_fail(job,
                    "the map has more than %d cells, counting every layer; check its size, or "
                    "split it into parts",
                    MAX_CELLS);
}

bool scene_reserve(Job *job, Scene *scene, int64_t count) {
    return scene_check_cells(job, count + (int64_t)scene->cells.count) &&
           VEC_RESERVE(job, &scene->cells, count);
}

bool scene_push_block(Job *job, Scene *scene, Block block) {
    if (!job_ok(job)) return false;
    Layer *layer = &scene->layers.items[block.layer];
    layer->area = area_cover(layer->area, block.area);
    scene->area = area_cover(scene->area, block.area);
    return VEC_PUSH(job, &scene->blocks, block);
}

static bool scene_place_block(Job *job, Scene *scene, Area area, size_t first_cell) {
    return scene_push_block(
        job, scene,
        (Block){area, (uint32_t)scene->layers.count - 1, .first_cell = (uint32_t)first_cell});
}

bool scene_add_block(Job *job, Scene *scene, Area area) {
    return scene_place_block(job, scene, area,
                             scene->stream ? 0 : scene->cells.count - area_cells(area));
}

bool scene_open_block(Job *job, Scene *scene, Area area) {
    if (!scene_reserve(job, scene, area.width * area.height)) return false;
    scene->block_end = scene->cells.count + area_cells(area);
    return scene_place_block(job, scene, area, scene->cells.count);
}

bool scene_block_overflows(Job *job, const Scene *scene) {
    Area area = scene->blocks.items[scene->blocks.count - 1].area;
    return job_fail(job,
                    "there are more cells than fit %lld by %lld; correct the size, or export the "
                    "map again",
                    (long long)area.width, (long long)area.height);
}

bool scene_close_block(Job *job, Scene *scene) {
    if (!job_ok(job) || scene->cells.count == scene->block_end) return job_ok(job);
    Area area = scene->blocks.items[scene->blocks.count - 1].area;
    return job_fail(job,
                    "there are only %lld cells for %lld by %lld; get the whole file, or correct "
                    "the size",
                    (long long)(area_cells(area) - (scene->block_end - scene->cells.count)),
                    (long long)area.width, (long long)area.height);
}

bool scene_add_sole_layer(Job *job, Scene *scene, CellKind kind) {
    return VEC_PUSH(job, &scene->layers, (Layer){.kind = kind});
}

size_t scene_count_filled(const uint32_t *cells, size_t count) {
    size_t filled = 0;
    for (size_t i = 0; i < count; i++)
        filled += cells[i] != 0;
    return filled;
}

bool scene_count(Job *job, const Scene *scene, bool empty, size_t *counts) {
    VEC_EACH (block, &scene->blocks) {
        bool all = empty || scene->layers.items[block->layer].kind == CELL_OBJECT;
        if (all) counts[block->layer] += area_cells(block->area);
        for (int64_t y = 0; !all && y < block->area.height; y++) {
            const uint32_t *cells = scene_row(job, scene, block, y);
            if (!cells) return false;
            counts[block->layer] += scene_count_filled(cells, (size_t)block->area.width);
        }
    }
    return true;
}

Value scene_value(const Scene *scene, CellKind kind, uint32_t cell, size_t x, char text[8]) {
    if (kind == CELL_NUMBER || kind == CELL_GID)
        return value_of_integer(kind == CELL_GID ? cell & ID_BITS : cell);
    if (cell == 0) return (Value){.type = SQLITE_NULL};
    if (kind == CELL_REAL)
        return (Value){SQLITE_FLOAT, true, .real = scene->stream->samples[x].real};
    if (kind == CELL_INTEGER) return value_of_integer(scene->stream->samples[x].integer);
    if (kind == CELL_TILE || kind == CELL_PIXEL) return value_of_integer((cell & ID_BITS) - 1);
    if (kind == CELL_FIELD) {
        const char *field = scene_string(scene, cell);
        return number_of_text(text_of(field, strlen(field)));
    }
    if (kind == CELL_COLOUR) {
        text[0] = '#';
        for (int i = 1; i <= 6; i++)
            text[i] = "0123456789abcdef"[cell >> (24 - 4 * i) & 15];
        return text_of(text, 7);
    }
    assert(kind == CELL_CHARACTER);
    for (int i = 0; i < 4; i++)
        text[i] = (char)(cell >> 8 * i);
    return text_of(text, (size_t)utf8_size(*text));
}

int scene_grey(const Scene *scene, uint32_t cell, size_t x) {
    const PixelFormat *pixels = &scene->pixels;
    if (cell == 0 || pixels->white == 0) return -1;
    if (!pixels->colour) {
        uint64_t sample = scene->stream ? (uint64_t)scene->stream->samples[x].integer : cell - 1;
        if (sample >= pixels->palette.count) {
            int grey = (int)((255 * sample + pixels->white / 2) / pixels->white);
            return pixels->inverted ? 255 - grey : grey;
        }
        cell = pixels->palette.items[sample];
    }
    return (int)((cell >> 16 & 255) + (cell >> 8 & 255) + (cell & 255) + 1) / 3;
}

bool scene_name_value(Job *job, Scene *scene, int64_t layer_type, int64_t cell, const char *name) {
    int64_t key[] = {layer_type, cell};
    return lookup_put(job, &scene->value_names, key, sizeof key,
                      scene_add_name(job, scene, 0, name));
}

StringId scene_value_name(const Scene *scene, const Layer *layer, int64_t cell) {
    int64_t key[] = {layer->layer_type, cell};
    return lookup_get(&scene->value_names, key, sizeof key);
}

StringId scene_add_string(Job *job, Scene *scene, const char *bytes, size_t size) {
    if (!bytes || !job_ok(job) || !VEC_RESERVE(job, &scene->strings, size + 2)) return 0;
    size_t offset = scene->strings.count ? scene->strings.count : 1;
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
    if (size > LONGEST_NAME) {
        job_record(job, SQLITE_ERROR, "the name '%!.30s...' is over %d bytes long; shorten it",
                   path, LONGEST_NAME);
    }
    return scene_add_string(job, scene, path, size);
}

StringId scene_add_built(Job *job, Scene *scene, sqlite3_str *builder) {
    int code = sqlite3_str_errcode(builder);
    if (code != SQLITE_OK) job_record(job, code, NULL);
    StringId string = scene_add_string(job, scene, sqlite3_str_value(builder),
                                       (size_t)sqlite3_str_length(builder));
    sqlite3_str_reset(builder);
    return string;
}
