/* tilemap_raster: an aggregate that gathers cells and writes them as a raster file. */
#include "tilemap/formats/formats.h"
#include "tilemap/functions/functions.h"

#include <float.h>
#include <math.h>

typedef struct {
    int32_t at[2];
    double number;
} RasterDot;

typedef struct {
    Gather gather;
    const Format *format;
    const Json *like; /* only while the options are read */
    Raster raster;
    VEC(RasterDot) dots; /* without "like", the rows wait here until their extent is known */
} RasterState;

static bool raster_too_large(Job *job) {
    return job_fail(job, "the raster would have more than %d cells; write it in parts", MAX_PIXELS);
}

static bool raster_allocate(Job *job, Raster *raster) {
    if (raster->frame.area.width * raster->frame.area.height > MAX_PIXELS)
        return raster_too_large(job);
    size_t count = area_cells(raster->frame.area);
    raster->cells = mem_alloc(job, count, sizeof *raster->cells);
    for (size_t i = 0; raster->cells && i < count; i++)
        raster->cells[i] = NAN;
    return job_ok(job);
}

static bool raster_begin(Job *job, void *object, const Json *options) {
    static const Option table[] = {FRAME_OPTION(RasterState)};
    RasterState *state = object;
    state->format = format_find(job, &state->gather.settings[0], NULL, FORMAT_WRITTEN);
    return state->format &&
           gather_options(job, (OptionTable){table, COUNT_OF(table)}, options, state) &&
           frame_read(job, &state->raster.frame, state->like) &&
           (!state->like || raster_allocate(job, &state->raster));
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
    bool near = gather_place(&state->gather, cell, MAX_PIXELS, dot.at);
    if (!state->raster.cells) {
        uint64_t cells = (uint64_t)gather_side(&state->gather, 0) * gather_side(&state->gather, 1);
        return near && cells <= MAX_PIXELS ? VEC_PUSH(job, &state->dots, dot)
                                           : raster_too_large(job);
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
    state->raster.cells[(cell.y - area.y) * area.width + cell.x - area.x] = dot.number;
    return true;
}

/* Readers compare with some tolerance, or in single precision. */
static bool raster_lacks(const Raster *raster, double nodata) {
    for (size_t i = 0, count = area_cells(raster->frame.area); i < count; i++) {
        if (fabs(raster->cells[i] - nodata) <= 1e-5 * fabs(nodata)) return false;
    }
    return isfinite(nodata);
}

/* Takes the nodata of "like" if no cell has that value, or else -9999, -99999 and so on. */
static bool raster_choose_type(Job *job, Raster *raster) {
    raster->nodata = raster->frame.nodata;
    for (int digits = 4; !raster_lacks(raster, raster->nodata); digits++) {
        if (digits > 15)
            return job_fail(
                job, "the values leave no number for nodata; make NULL of those that mean none");
        raster->nodata = 1 - pow(10, digits);
    }
    bool integers = true, single = true;
    for (size_t i = 0, count = area_cells(raster->frame.area); i <= count && (integers || single);
         i++) {
        double value = i < count ? raster->cells[i] : raster->nodata;
        if (isnan(value)) continue;
        integers &= fabs(value) <= INT32_MAX && value == floor(value);
        single &= isinf(value) || (fabs(value) <= FLT_MAX && (float)value == value);
    }
    raster->type = integers ? RASTER_INT32 : single ? RASTER_FLOAT32 : RASTER_FLOAT64;
    return true;
}

static void raster_finish(Job *job, void *object, sqlite3_context *result) {
    RasterState *state = object;
    const Gather *gather = &state->gather;
    Raster *raster = &state->raster;
    if (!raster->cells) {
        raster->frame.area =
            (Area){gather->first[0] + gather->least[0], gather->first[1] + gather->least[1],
                   gather_side(gather, 0), gather_side(gather, 1)};
        if (!raster_allocate(job, raster) || !raster->cells) return;
        for (size_t i = 0; i < state->dots.count; i++)
            raster->cells[gather_index(gather, state->dots.items[i].at)] =
                state->dots.items[i].number;
    }
    if (raster_choose_type(job, raster)) state->format->write(job, raster, result);
}

static void raster_clear(void *object) {
    RasterState *state = object;
    frame_free(&state->raster.frame);
    mem_free(state->raster.cells);
    mem_free(state->dots.items);
}

const Aggregate tilemap_raster_function = {
    .name = "tilemap_raster",
    .product = "a raster",
    .valued = true,
    .settings = 2,
    .state_size = sizeof(RasterState),
    .begin = raster_begin,
    .add = raster_add,
    .finish = raster_finish,
    .clear = raster_clear,
};
