/* tilemap_array: one layer, as an array in NumPy's format. */
#include "tilemap/functions/functions.h"

#include <float.h>

typedef struct {
    Job *job;
    const Scene *scene;
    const Layer *layer;
    Area area;
    NpyType stored, type; /* of the file's numbers, and of the array's */
    double *row;
    uint8_t *cells; /* NULL in the pass that only chooses the type */
} LayerArray;

static bool array_is_chosen(const Scene *scene, const Layer *layer) {
    const char *level = scene->request.level;
    const Json *wanted = scene->request.layer;
    if (level && strcmp(level, scene_string(scene, layer->level)) != 0) return false;
    if (wanted && wanted->type == JSON_NUMBER)
        return wanted->value.real == (double)(layer - scene->layers.items);
    return !wanted || strcmp(wanted->value.bytes, scene_string(scene, layer->name)) == 0;
}

/* Fails unless the options "level" and "layer" leave just one. */
static bool array_choose_layer(Job *job, const Scene *scene, const Layer **chosen) {
    const Request *request = &scene->request;
    VEC_EACH (layer, &scene->layers) {
        if (!array_is_chosen(scene, layer)) continue;
        const Layer *rival = *chosen;
        *chosen = layer;
        if (!rival) continue;
        bool levels = layer->level != rival->level;
        const char *option = levels ? "level" : "layer";
        return job_fail(
            job, "the file has several %ss, such as %Q and %Q; choose one with the option \"%s\"%s",
            option, scene_string(scene, levels ? rival->level : rival->name),
            scene_string(scene, levels ? layer->level : layer->name), option,
            !levels && request->layer ? ", by its layer_index" : "");
    }
    bool tiles = scene->skipped_option && strcmp(scene->skipped_option, "tiles") == 0;
    return *chosen ||
           job_fail(job, "the file has no %slayer of cells; tilemap_info lists its layers%s",
                    request->layer || request->level ? "such " : "",
                    tiles ? ", and {\"tiles\":true} adds those of tiles" : "");
}

/* A Tiled layer covers its whole map, so that the layers line up. One of LDtk has a size of its
 * own, which is that of its first block. */
static Area array_area(const Scene *scene, const Layer *layer) {
    VEC_EACH (block, &scene->blocks) {
        if (layer->level && &scene->layers.items[block->layer] == layer) return block->area;
    }
    return scene->area;
}

/* Sets `row` to the numbers of a row of cells, with NaN for an empty one. */
static bool array_load(const LayerArray *array, const uint32_t *cells, size_t width, int64_t y) {
    const Scene *scene = array->scene;
    CellKind kind = array->layer->kind;
    double *row = array->row;
    const Sample *samples = scene->stream ? scene->stream->samples : NULL;
    bool sampled = samples && !scene->pixels.colour;
    for (size_t x = 0; sampled && kind == CELL_REAL && x < width; x++)
        row[x] = cells[x] ? samples[x].real : NAN;
    for (size_t x = 0; sampled && kind != CELL_REAL && x < width; x++)
        row[x] = cells[x] ? (double)samples[x].integer : NAN;
    for (size_t x = 0; !sampled && x < width; x++) {
        char text[8];
        Value value = cells[x] && scene->pixels.colour
                          ? value_of_integer(scene_grey(scene, cells[x], x))
                          : scene_value(scene, kind, cells[x], x, text);
        row[x] = value.numeric ? value.real : NAN;
        if (value.type == SQLITE_TEXT && !text_as_nonfinite(value, &row[x])) {
            return job_fail(array->job,
                            "the cell at (x=%lld, y=%lld) is %s, but an array holds only numbers; "
                            "use tilemap_read",
                            (long long)x, (long long)y, value_shown(&value).text);
        }
    }
    return job_work(array->job, width / 16 + 1);
}

/* The least type of floats that holds every number of `type` exactly. */
static NpyType array_floats(NpyType type) {
    return type.kind == 'f' ? type : (NpyType){'f', .size = type.size <= 2 ? 4 : 8};
}

/* Widens the type if it cannot hold the row. */
static void array_widen_type(LayerArray *array, size_t width) {
    for (size_t x = 0; x < width; x++) {
        double number = array->row[x];
        bool too_large = array->layer->kind == CELL_FIELD && fabs(number) > INT32_MAX;
        if (number != floor(number) || too_large) array->type = array_floats(array->type);
    }
}

/* Applies the options to `row`, and stores it from element `first` on. */
static void array_store(const LayerArray *array, size_t width, size_t first) {
    const Request *request = &array->scene->request;
    double *row = array->row, nodata = request->nodata;
    /* Floats are compared with the nearest float. The usual marker is the largest, rounded. */
    if (array->stored.kind == 'f' && array->stored.size == 4 && fabs(nodata) < FLT_MAX * (1 + 1e-5))
        nodata = fabs(nodata) > FLT_MAX * (1 - 1e-5) ? copysign(FLT_MAX, nodata) : (float)nodata;
    bool converts = !isnan(nodata) || request->scale != 1 || request->offset != 0;
    for (size_t x = 0; converts && x < width; x++)
        row[x] = row[x] == nodata ? NAN : row[x] * request->scale + request->offset;
    uint8_t *to = array->cells + first * array->type.size;
    if (array->type.kind == 'f' || array->type.size < 8) {
        npy_store(array->type, row, width, to);
        return;
    }
    /* A double would round a TIFF's integers of 64 bits. */
    for (size_t i = 0; i < 8 * width; i++)
        to[i] = (uint8_t)((uint64_t)array->scene->stream->samples[i / 8].integer >> i % 8 * 8);
}

/* Goes over the rows of the layer's blocks. It skips LDtk's tiles that lie beyond the layer. */
static bool array_pass(LayerArray *array) {
    const Scene *scene = array->scene;
    VEC_EACH (block, &scene->blocks) {
        Area part = block->area, all = array->area;
        if (&scene->layers.items[block->layer] != array->layer) continue;
        if (!area_holds(all, (Cell){part.x, part.y})) continue;
        size_t width = (size_t)part.width;
        for (int64_t y = 0; y < part.height; y++) {
            const uint32_t *cells = scene_row(array->job, scene, block, y);
            if (!cells || !array_load(array, cells, width, y)) return false;
            int64_t first = (part.y + y - all.y) * all.width + part.x - all.x;
            if (array->cells)
                array_store(array, width, (size_t)first);
            else
                array_widen_type(array, width);
        }
    }
    return true;
}

static bool array_choose_type(LayerArray *array) {
    const Scene *scene = array->scene;
    const Request *request = &scene->request;
    CellKind kind = array->layer->kind;
    NpyType type = scene->number_type;
    if (!type.size) type = (NpyType){kind == CELL_FIELD ? 'i' : 'u', .size = 4};
    if (scene->pixels.colour) type = (NpyType){'u', .size = 1};
    array->stored = array->type = type;
    if (request->scale != 1 || request->offset != 0)
        array->type = (NpyType){'f', .size = 8};
    else if (scene->has_nodata || !isnan(request->nodata) || kind == CELL_TILE)
        array->type = array_floats(type);
    /* Only the cells can tell whether one is transparent or blank, or has a fraction. */
    bool certain = array->type.kind == 'f' || kind == CELL_GID || kind == CELL_NUMBER ||
                   (scene->stream && !scene->stream->masked);
    return certain || array_pass(array);
}

void tilemap_array_run(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    ON_EXIT(scene_free) Scene scene = {0};
    const Layer *layer = NULL;
    if (!load_scene_of_scalar(job, &scene, arguments, READ_ARRAY) ||
        !load_check_levels(job, &scene) || !array_choose_layer(job, &scene, &layer))
        return;
    size_t widest = 1;
    VEC_EACH (block, &scene.blocks)
        widest = max_size(widest, (size_t)block->area.width);
    AUTO_FREE double *row = mem_zeroed(job, widest, sizeof *row);
    LayerArray array = {job, &scene, layer, array_area(&scene, layer), .row = row};
    if (!row || !array_choose_type(&array)) return;
    const size_t shape[] = {(size_t)array.area.height, (size_t)array.area.width};
    uint8_t *blob = npy_new(job, array.type, 2, shape, "split the map into parts");
    if (!blob) return;
    array.cells = blob + NPY_HEADER_SIZE;
    /* The chunks of a Tiled layer leave gaps, whose id is 0, as `row` still is. */
    if (layer->kind == CELL_GID && area_cells(array.area) > 0) {
        array_store(&array, 1, 0);
        for (size_t i = 1; i < shape[0] * shape[1]; i++)
            memcpy(array.cells + i * array.type.size, array.cells, array.type.size);
    }
    array_pass(&array);
    npy_result(job, result, blob);
}
