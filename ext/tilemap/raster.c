#include "tilemap/raster.h"

#include <float.h>
#include <math.h>

bool raster_check_size(Job *job, double cells) {
    return cells <= MAX_PIXELS ||
           job_fail(job, "the raster would have more than %d cells; write it in parts", MAX_PIXELS);
}

bool raster_read_row(Job *job, const Raster *raster, size_t y) {
    const NpyArray *cells = &raster->cells;
    size_t width = cells->shape[1];
    double *row = raster->row, nodata = raster->nodata;
    double largest = raster->finite_only ? DBL_MAX : INFINITY;
    npy_load(cells->type, cells->data + y * cells->strides[0], cells->strides[1], width, row);
    for (size_t x = 0; x < width; x++)
        row[x] = fabs(row[x]) <= largest ? row[x] : nodata;
    return job_work(job, width / 16 + 1);
}

/* Widens the type to hold the number. NaN leaves it as it is. */
static void raster_hold(double number, bool *integers, bool *floats) {
    *integers &= !(fabs(number) > INT32_MAX) && (isnan(number) || (int32_t)number == number);
    *floats &= !isfinite(number) || (fabs(number) <= FLT_MAX && (float)number == number);
}

/* Chooses the type. False if a cell could be taken for `nodata`, since readers compare with some
 * tolerance or in single precision; and on failure. */
static bool raster_try_nodata(Job *job, Raster *raster, double nodata) {
    bool integers = true, floats = true, clash = !isfinite(nodata);
    double tolerance = 1e-5 * fabs(nodata);
    raster_hold(nodata, &integers, &floats);
    raster->nodata = NAN;
    for (size_t y = 0; y < raster->cells.shape[0] && !clash; y++) {
        if (!raster_read_row(job, raster, y)) return false;
        for (size_t x = 0; x < raster->cells.shape[1]; x++)
            clash |= fabs(raster->row[x] - nodata) <= tolerance;
        for (size_t x = 0; x < raster->cells.shape[1] && (integers || floats); x++)
            raster_hold(raster->row[x], &integers, &floats);
    }
    raster->nodata = nodata;
    raster->type = native_type(integers ? 'i' : 'f', integers || floats ? 4 : 8);
    return !clash;
}

/* Takes the nodata of "like" if no cell has that value, or else -9999, -99999 and so on. */
bool raster_prepare(Job *job, Raster *raster) {
    raster->row = mem_alloc(job, raster->cells.shape[1], sizeof *raster->row);
    for (int digits = 3; digits <= 15 && job_ok(job); digits++) {
        if (raster_try_nodata(job, raster,
                              digits == 3 ? raster->frame.nodata : 1 - pow(10, digits)))
            return true;
    }
    return job_fail(job,
                    "the values leave no number for nodata; make NULL of those that mean none");
}

void raster_free(Raster *raster) {
    frame_free(&raster->frame);
    mem_free(raster->row);
}
