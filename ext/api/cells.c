/* astar_cells and astar3d_cells: the cells of a map as they are stored, with no pricing. */
#include "api/call.h"
#include "api/functions.h"
#include "store/blocks/rows.h"

/* The part of a block's piece that lies in the window. Its cells are consecutive result rows. */
typedef struct {
    Piece piece;
    size_t block, first_row;
} CellRun;

typedef struct {
    Scope scope;
    Kind kind;
    VEC(Block) blocks;
    VEC(CellRun) runs;
    size_t count;    /* of rows */
    size_t run, row; /* the last that were asked for */
    Point cell;      /* of that row */
} CellRows;

typedef struct {
    Loader loader;
    CellRows *rows;
    Grid seen; /* the cells so far, to refuse a repeat */
} CellScan;

static void cell_rows_empty(CellRows *rows) {
    for (size_t i = 0; i < rows->blocks.count; i++)
        block_free(&rows->blocks.items[i]);
    rows->blocks.count = rows->runs.count = rows->count = 0;
    rows->row = SIZE_MAX;
}

static void cell_rows_clear(void *state) {
    CellRows *rows = state;
    cell_rows_empty(rows);
    mem_free(rows->blocks.items);
    mem_free(rows->runs.items);
    scope_end(&rows->scope);
}

/* Adds the cells of a piece of the last block that lie in the window. */
static bool cell_scan_add_run(CellScan *scan, const Piece *piece) {
    Job *job = scan->loader.scan.job;
    CellRows *rows = scan->rows;
    Box box = box_intersection(piece->box, scan->loader.clip);
    if (box_is_empty(box)) return true;
    BOX_EACH_PART(part, box) {
        const Tile *tile = grid_tile(&scan->seen, grid_find(&scan->seen, part.low));
        if (!loader_check_absent(&scan->loader, tile, part)) return false;
    }
    CellRun run = {
        {box, piece_offset(piece, box.low), piece->stride}, rows->blocks.count - 1, rows->count};
    rows->count += (size_t)((box.high.x - box.low.x + 1) * (box.high.y - box.low.y + 1) *
                            (box.high.z - box.low.z + 1));
    return grid_fill(job, &scan->seen, box, COST_WALL) && VEC_PUSH(job, &rows->runs, run);
}

/* Takes the block over, with a copy of the bytes that it borrows. */
static bool cell_scan_take_block(Loader *loader, Block *block, const Value *from) {
    Job *job = loader->scan.job;
    CellScan *scan = (CellScan *)loader;
    const char *data = (const char *)block->data;
    if (data && !block->owned)
        block->data = block->owned = mem_copy(job, data, (size_t)(from->bytes + from->size - data));
    if (!job_ok(job) || !VEC_PUSH(job, &scan->rows->blocks, *block)) return false;
    *block = (Block){0};
    VEC_EACH (piece, &VEC_LAST(&scan->rows->blocks).pieces) {
        if (!cell_scan_add_run(scan, piece)) return false;
    }
    return true;
}

/* The rows of a plain table are the elements of the first block. */
static bool cell_scan_plain_row(Scan *rows_scan, sqlite3_value **row) {
    CellScan *scan = (CellScan *)rows_scan;
    Loader *loader = &scan->loader;
    Values *values = &scan->rows->blocks.items[0].values;
    Value at[MAX_AXES] = {0};
    Value value;
    PointResult result = scan_coordinates(rows_scan, &loader->axes, 0, row, at);
    if (result != POINT_READ) return result == POINT_BLANK;
    Piece piece = {
        box_of((Point){at[0].integer, at[1].integer, at[2].integer}), values->list.count, {0}};
    return value_peek(rows_scan->job, row[loader->reading->kind], &value) &&
           values_add(rows_scan->job, values, &value) && cell_scan_add_run(scan, &piece);
}

static void cell_rows_read(Job *job, CellRows *rows, sqlite3_value *argument,
                           const ReadOptions *reading) {
    Value source;
    if (reading->every_cost || reading->heights) {
        job_fail(job, "this function lists one column; in option \"columns\", name it "
                      "as the \"cost\", and give no \"height\"");
    }
    if (!job_ok(job) || !value_peek(job, argument, &source) || !scope_enter(job, &rows->scope))
        return;
    bool is_value = source_is_value(job, &rows->scope, &source);
    const char *name = is_value ? NULL : argument_name(job, argument, "the source");
    const Binding *binding = name ? scope_bind(job, &rows->scope, name) : NULL;
    if (!job_ok(job)) return;
    CellScan scan = {.rows = rows};
    Loader *loader = &scan.loader;
    loader_begin(loader, job, binding ? binding->source : &value_source, reading, NULL);
    AUTO_DROP PointCodec *codec = loader->codec = codec_new(job, reading, loader->axes.by_rows, 0);
    loader->take_block = cell_scan_take_block;
    loader->scan.row = reading->blocks ? block_row_put : cell_scan_plain_row;
    if (job_ok(job) && grid_init(job, &scan.seen, false) &&
        VEC_PUSH(job, &rows->blocks, (Block){0})) {
        if (is_value)
            block_value_put(loader, &source);
        else
            loader_scan_all(loader);
    }
    grid_free(&scan.seen);
    loader_end(loader);
}

static void cell_rows_run(Job *job, void *state, TableCall *call) {
    CellRows *rows = state;
    cell_rows_empty(rows);
    rows->kind = call->function == &cells_function ? KIND_PLANE : KIND_FLOORS;
    AUTO_DROP Options *options =
        connection_options(job, call->arguments[1], rows->kind, USE_CELLS, call->function->name);
    if (options) cell_rows_read(job, rows, call->arguments[0], &options->reading);
    call->end = rows->count;
}

/* Rows are asked for in order, so this mostly takes one step. */
static const CellRun *cell_rows_seek(CellRows *rows, size_t row) {
    const CellRun *runs = rows->runs.items;
    if (row < rows->row) rows->run = 0;
    while (rows->run + 1 < rows->runs.count && runs[rows->run + 1].first_row <= row)
        rows->run++;
    const CellRun *run = &runs[rows->run];
    if (row < rows->row || rows->row < run->first_row) {
        rows->row = run->first_row;
        rows->cell = run->piece.box.low;
    }
    for (; rows->row < row; rows->row++)
        rows->cell = box_next(run->piece.box, rows->cell);
    return run;
}

/* The columns are the axes, the value, and then col and row. */
static void cell_rows_column(void *state, size_t row, int column, sqlite3_context *result) {
    CellRows *rows = state;
    const CellRun *run = cell_rows_seek(rows, row);
    int axes = (int)rows->kind;
    if (column != axes) {
        sqlite3_result_int64(result,
                             point_along(&rows->cell, column < axes ? column : column - axes - 1));
        return;
    }
    Value value =
        block_value(&rows->blocks.items[run->block], piece_offset(&run->piece, rows->cell));
    value_result(result, &value);
}

#define CELLS_FUNCTION(function_name, axes)                                                        \
    {                                                                                              \
        .name = (function_name), .usage = "source [, options]", .required = 1, .optional = 1,      \
        .columns = axes ", value, col INTEGER HIDDEN, row INTEGER HIDDEN", .many_rows = true,      \
        .state_size = sizeof(CellRows), .run = cell_rows_run, .column = cell_rows_column,          \
        .clear = cell_rows_clear                                                                   \
    }

const TableFunction cells_function = CELLS_FUNCTION("astar_cells", "x INTEGER, y INTEGER");
const TableFunction floor_cells_function =
    CELLS_FUNCTION("astar3d_cells", "x INTEGER, y INTEGER, z INTEGER");
