/* The functions that write a raster file: the aggregate tilemap_raster, from rows, and
 * tilemap_write, from an array. */
#include "tilemap/functions/functions.h"

typedef struct {
    AggregateRun run;
    Bounds bounds;
    const Format *format;
    Raster raster;
    double *cells;      /* row after row */
    VEC(KeptCell) kept; /* without "like", the rows wait here until their extent is known */
} RasterRows;

static bool rows_allocate(Job *job, RasterRows *rows) {
    Area area = rows->raster.frame.area;
    if (!raster_check_size(job, (double)area_cells(area))) return false;
    size_t width = (size_t)area.width, height = (size_t)area.height, size = sizeof(double);
    rows->cells = mem_filled(job, width * height, size, 0xff); /* which makes NaNs */
    NpyArray cells = {native_type('f', 8),
                      2,
                      {height, width},
                      {width * size, size},
                      .data = (const uint8_t *)rows->cells};
    return rows->cells && raster_begin(job, &rows->raster, cells);
}

static void rows_begin(Job *job, void *state, sqlite3_value **settings) {
    RasterRows *rows = state;
    Value name = value_stored(job, settings[0]);
    AUTO_FREE Json *options = load_options(job, value_stored(job, settings[1]));
    rows->format = format_find(job, &name, NULL, WRITE_ROWS);
    if (job_ok(job) && frame_read(job, &rows->raster.frame, options) &&
        rows->raster.frame.area.width)
        rows_allocate(job, rows);
}

static void rows_add(Job *job, void *state, const int64_t at[MAX_COORDINATES], Value *value) {
    RasterRows *rows = state;
    Cell cell = {at[0], at[1]};
    Area area = rows->raster.frame.area;
    double number = value->numeric ? value->real : NAN;
    bool exact = value->type != SQLITE_INTEGER ||
                 (value->real < 0x1p63 && (int64_t)value->real == value->integer);
    bounds_widen(&rows->bounds, cell);
    if (!(value->numeric && exact) && !value_is_blank(value)) {
        job_fail(job, "the value at (x=%lld, y=%lld) is %s; turn it into a REAL, or NULL",
                 (long long)cell.x, (long long)cell.y, value_shown(value).text);
    } else if (!rows->cells) {
        if (raster_check_size(job, rows->bounds.size.x * rows->bounds.size.y))
            (void)VEC_PUSH(job, &rows->kept,
                           (KeptCell){(uint32_t)cell.x, (uint32_t)cell.y, number});
    } else if (area_holds(area, cell)) {
        rows->cells[(cell.y - area.y) * area.width + cell.x - area.x] = number;
    } else {
        job_fail(job,
                 "(x=%lld, y=%lld) is outside the %lld by %lld cells of \"like\"; pass x "
                 "and y as tilemap_read gives them, and no others",
                 (long long)cell.x, (long long)cell.y, (long long)area.width,
                 (long long)area.height);
    }
}

static void rows_finish(Job *job, void *state, sqlite3_context *result) {
    RasterRows *rows = state;
    const Bounds *bounds = &rows->bounds;
    if (bounds->size.x == 0) return;
    if (!rows->cells) {
        rows->raster.frame.area = (Area){bounds->least.x, bounds->least.y, (int64_t)bounds->size.x,
                                         (int64_t)bounds->size.y};
        if (!rows_allocate(job, rows)) return;
        VEC_EACH (cell, &rows->kept)
            rows->cells[bounds_index(bounds, cell)] = cell->number;
    }
    if (raster_choose_nodata(job, &rows->raster)) rows->format->write(job, &rows->raster, result);
}

static void rows_clear(void *state) {
    RasterRows *rows = state;
    raster_free(&rows->raster);
    mem_free(rows->cells);
    mem_free(rows->kept.items);
}

const CellAggregate tilemap_raster_function = {
    .step = CELL_AGGREGATE("tilemap_raster", 4, 0),
    .axes = 2,
    .product = "a raster",
    .valued = true,
    .state_size = sizeof(RasterRows),
    .begin = rows_begin,
    .add = rows_add,
    .finish = rows_finish,
    .clear = rows_clear,
};

static bool write_take_array(Job *job, const Value *blob, Raster *raster) {
    if (blob->type != SQLITE_BLOB || !npy_has_magic(blob->bytes, blob->size)) {
        return job_fail(
            job, "the array is %s; pass a blob in NumPy's .npy format, as astar_field_array gives",
            value_shown(blob).text);
    }
    NpyArray array;
    if (!npy_parse(job, blob->bytes, blob->size, "the array", &array)) return false;
    if (array.rank != 2 || array.count == 0)
        return job_fail(job,
                        "the array has %d dimensions and %lld cells; pass one of rows and columns",
                        array.rank, (long long)array.count);
    return raster_check_size(job, (double)array.count) && raster_begin(job, raster, array);
}

/* A double holds integers exactly up to 2^53. */
static bool write_check_exact(Job *job, const Raster *raster) {
    if (raster->cells.type.kind == 'f' || raster->cells.type.size < 8) return true;
    for (size_t y = 0; y < raster->height && raster_read_row(job, raster, y); y++) {
        for (size_t x = 0; x < raster->width; x++) {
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
    int64_t width = (int64_t)raster->width, height = (int64_t)raster->height;
    if (!area->width) *area = (Area){0, 0, width, height};
    return (area->width == width && area->height == height) ||
           job_fail(job,
                    "the array is %lld by %lld cells, but \"like\" is %lld by %lld; make the array "
                    "with a \"window\" of that size",
                    (long long)width, (long long)height, (long long)area->width,
                    (long long)area->height);
}

void tilemap_write_run(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    Value blob = value_stored(job, arguments[0]), name = value_stored(job, arguments[1]);
    const Format *format = format_find(job, &name, NULL, WRITE_ARRAY);
    if (!format || blob.type == SQLITE_NULL) return;
    ON_EXIT(raster_free) Raster raster = {.finite_only = true};
    AUTO_FREE Json *options = load_options(job, value_stored(job, arguments[2]));
    if (!job_ok(job) || !write_take_array(job, &blob, &raster)) return;
    if (!format->write)
        heat_map_of_raster(job, &raster, options, result);
    else if (frame_read(job, &raster.frame, options) && write_fit_frame(job, &raster) &&
             write_check_exact(job, &raster) && raster_choose_nodata(job, &raster))
        format->write(job, &raster, result);
}
