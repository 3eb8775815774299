/* A raster as an ESRI ASCII grid. */
#include "host/host.h"
#include "host/sql.h"
#include "tilemap/emit.h"
#include "tilemap/formats/formats.h"

#include <math.h>

static void asc_write_line(sqlite3_str *out, const char *keyword, double number) {
    sqlite3_str_appendf(out, "%s ", keyword);
    emit_number(out, number);
    sqlite3_str_appendall(out, "\n");
}

static bool asc_write_cells(Job *job, sqlite3_str *out, const Raster *raster) {
    size_t width = raster->cells.shape[1];
    for (size_t y = 0; y < raster->cells.shape[0] && !sqlite3_str_errcode(out); y++) {
        if (!raster_read_row(job, raster, y) || !job_work(job, width)) return false;
        for (size_t x = 0; x < width; x++) {
            double value = raster->row[x];
            if (isinf(value))
                return job_fail(job, "asc cannot hold infinity; make it NULL, or write a tif");
            emit_number(out, value);
            /* GDAL reads a file that has no decimal point as 32-bit integers. */
            if (fabs(value) > INT32_MAX && fabs(value) < 1e15 && value == floor(value))
                sqlite3_str_appendall(out, ".0");
            sqlite3_str_appendall(out, x + 1 < width ? " " : "\n");
        }
    }
    return true;
}

bool asc_write(Job *job, const Raster *raster, sqlite3_context *result) {
    Area area = raster->frame.area;
    Affine to_map = frame_north_up(&raster->frame);
    double dx = to_map.across.x, dy = -to_map.down.y;
    if (to_map.across.y != 0 || to_map.down.x != 0 || dx < 0 || dy < 0)
        return job_fail(job, "asc cannot hold a raster that is turned or flipped; write a tif");
    sqlite3_str *out = sqlite3_str_new(job->host->db);
    asc_write_line(out, "ncols", (double)area.width);
    asc_write_line(out, "nrows", (double)area.height);
    asc_write_line(out, "xllcorner", to_map.origin.x);
    const Frame *frame = &raster->frame;
    asc_write_line(out, "yllcorner",
                   isnan(frame->south) ? to_map.origin.y - (double)area.height * dy : frame->south);
    asc_write_line(out, dx == dy ? "cellsize" : "dx", dx);
    if (dx != dy) asc_write_line(out, "dy", dy);
    asc_write_line(out, "NODATA_value", raster->nodata);
    asc_write_cells(job, out, raster);
    char *text = sql_finish(job, out);
    if (text) sqlite3_result_text(result, text, -1, mem_free);
    return job_ok(job);
}
