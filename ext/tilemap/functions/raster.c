/* The functions that write a raster file: the aggregate tilemap_raster, from rows, and
 * tilemap_write, from an array. */
#include "tilemap/formats/formats.h"
#include "tilemap/functions/functions.h"
#include "tilemap/functions/heat_map.h"

#include <math.h>

typedef struct {
    int32_t at[2];
    double number;
} RasterDot;

typedef struct {
    Gather gather;
    const Format *format;

    Raster raster;
    double *cells;       /* row after row */
    VEC(RasterDot) dots; /* without "like", the rows wait here until their extent is known */
} RasterState;

static bool raster_allocate(Job *job, RasterState *state) {
    size_t width = (size_t)state->raster.frame.area.width,
           height = (size_t)state->raster.frame.area.height;
    if (!raster_check_size(job, (double)width * (double)height)) return false;
    state->cells = mem_alloc(job, width * height, sizeof(double));
    if (!state->cells) return false;
    for (size_t i = 0; i < width * height; i++)
        state->cells[i] = NAN;
    state->raster.cells = (NpyArray){native_type('f', 8), 2,
                                     {height, width},     {width * sizeof(double), sizeof(double)},
                                     width * height,      (const uint8_t *)state->cells};
    return true;
}

static bool raster_begin(Job *job, void *object, const Json *options) {
    RasterState *state = object;
    state->format = format_find(job, &state->gather.settings[0], NULL, FORMAT_FROM_ROWS);
    return state->format && frame_read(job, &state->raster.frame, options) &&
           (!state->raster.frame.area.width || raster_allocate(job, state));
}

static bool raster_add(Job *job, void *object, Cell cell, const Value *value) {
    RasterState *state = object;
    bool exact = value->type != SQLITE_INTEGER ||
                 (value->real < 0x1p63 && (int64_t)value->real == value->integer);
    if (!value_is_blank(value) && (!value->numeric || !exact)) {
        return job_fail(job, "the value at (x=%lld, y=%lld) is %s; turn it into a REAL, or NULL",
                        (long long)cell.x, (long long)cell.y, value_shown(value).text);
    }
    RasterDot dot = {.number = value->numeric ? value->real : NAN};
    if (!state->cells) {
        Gather *gather = &state->gather;
        bool near = gather_place(gather, cell, MAX_PIXELS, dot.at);
        return raster_check_size(job, near ? (double)gather_side(gather, 0) * gather_side(gather, 1)
                                           : INFINITY) &&
               VEC_PUSH(job, &state->dots, dot);
    }
    Area area = state->raster.frame.area;
    if (cell.x < area.x || cell.x >= area.x + area.width || cell.y < area.y ||
        cell.y >= area.y + area.height) {
        return job_fail(job,
                        "(x=%lld, y=%lld) is outside the %lld by %lld cells of \"like\"; pass x "
                        "and y as tilemap_read gives them, and no others",
                        (long long)cell.x, (long long)cell.y, (long long)area.width,
                        (long long)area.height);
    }
    state->cells[(cell.y - area.y) * area.width + cell.x - area.x] = dot.number;
    return state->gather.placed = true;
}

static void raster_finish(Job *job, void *object, sqlite3_context *result) {
    RasterState *state = object;
    const Gather *gather = &state->gather;
    if (!state->cells) {
        state->raster.frame.area =
            (Area){gather->first[0] + gather->least[0], gather->first[1] + gather->least[1],
                   gather_side(gather, 0), gather_side(gather, 1)};
        if (!raster_allocate(job, state)) return;
        VEC_EACH (dot, &state->dots)
            state->cells[gather_index(gather, dot->at)] = dot->number;
    }
    if (raster_prepare(job, &state->raster)) state->format->write(job, &state->raster, result);
}

static void raster_clear(void *object) {
    RasterState *state = object;
    raster_free(&state->raster);
    mem_free(state->cells);
    mem_free(state->dots.items);
}

const Aggregate tilemap_raster_function = {
    .function = GATHER_FUNCTION("tilemap_raster", 4, 0),
    .product = "a raster",
    .valued = true,
    .state_size = sizeof(RasterState),
    .begin = raster_begin,
    .add = raster_add,
    .finish = raster_finish,
    .clear = raster_clear,
};

static bool write_take_array(Job *job, const Value *blob, NpyArray *array) {
    if (blob->type != SQLITE_BLOB || !npy_has_magic(blob->bytes, blob->size)) {
        return job_fail(
            job, "the array is %s; pass a blob in NumPy's .npy format, as astar_field_array gives",
            value_shown(blob).text);
    }
    if (!npy_parse(job, blob->bytes, blob->size, "the array", array)) return false;
    if (array->rank != 2 || array->count == 0)
        return job_fail(job,
                        "the array has %d dimensions and %lld cells; pass one of rows and columns",
                        array->rank, (long long)array->count);
    return raster_check_size(job, (double)array->count);
}

/* A double holds integers exactly up to 2^53. */
static bool write_check_exact(Job *job, const Raster *raster) {
    const NpyArray *cells = &raster->cells;
    if (cells->type.kind == 'f' || cells->type.size < 8) return true;
    for (size_t y = 0; y < cells->shape[0] && raster_read_row(job, raster, y); y++) {
        for (size_t x = 0; x < cells->shape[1]; x++) {
            if (fabs(raster->row[x]) >= 0x1p53)
                return job_fail(job,
                                "the integer at (x=%lld, y=%lld) is too large to write exactly; "
                                "convert the array to floats",
                                (long long)x, (long long)y);
        }
    }
    return job_ok(job);
}

static bool write_fit_frame(Job *job, Raster *raster) {
    Area *area = &raster->frame.area;
    int64_t width = (int64_t)raster->cells.shape[1], height = (int64_t)raster->cells.shape[0];
    if (!area->width) *area = (Area){0, 0, width, height};
    return (area->width == width && area->height == height) ||
           job_fail(job,
                    "the array is %lld by %lld cells, but \"like\" is %lld by %lld; make the array "
                    "with a \"window\" of that size",
                    (long long)width, (long long)height, (long long)area->width,
                    (long long)area->height);
}

static void write_run(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    Value values[3];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        value_peek(job, arguments[i], &values[i]);
    const Format *format = format_find(job, &values[1], NULL, FORMAT_FROM_ARRAY);
    if (!job_ok(job) || values[0].type == SQLITE_NULL) return;
    Raster raster = {.finite_only = true};
    Json *options =
        values[2].type == SQLITE_NULL ? NULL : json_parse(job, &values[2], "the options");
    if (job_ok(job) && write_take_array(job, &values[0], &raster.cells)) {
        if (!format->write)
            heat_map_of_raster(job, &raster, options, result);
        else if (frame_read(job, &raster.frame, options) && write_fit_frame(job, &raster) &&
                 raster_prepare(job, &raster) && write_check_exact(job, &raster))
            format->write(job, &raster, result);
    }
    json_free(options);
    raster_free(&raster);
}

const ScalarFunction tilemap_write_function = {
    .name = "tilemap_write",
    .required = 2,
    .optional = 1,
    .flags = SQLITE_INNOCUOUS | SQLITE_DETERMINISTIC,
    .run = write_run,
};
