/* astar_regions: a number for each set of cells that can reach each other. A row's number is kept
 * in its Reach's `origin`. */
#include "api/cell_rows.h"
#include "api/functions.h"

#include <stdlib.h>

enum { REGIONS_X, REGIONS_Y, REGIONS_NUMBER, REGIONS_COL, REGIONS_ROW };

/* A packed grid's cells are in the order of row and column already. */
static bool regions_sort(Job *job, const Grid *grid, Reaches *reaches) {
    if (grid->stride) return true;
    Point *points = mem_alloc(job, reaches->count, sizeof *points);
    if (!points) return false;
    for (size_t i = 0; i < reaches->count; i++)
        points[i] = grid_point(grid, reaches->items[i].cell);
    qsort(points, reaches->count, sizeof *points, point_order);
    for (size_t i = 0; i < reaches->count; i++)
        reaches->items[i].cell = grid_find(grid, points[i]);
    mem_free(points);
    return true;
}

static void regions_list(Job *job, const Grid *grid, const Regions *regions, Reaches *reaches) {
    for (Cell cell = 0; cell < grid->cell_count; cell++) {
        if (regions->labels[cell] && !VEC_PUSH(job, reaches, (Reach){.cell = cell})) return;
    }
    if (!regions_sort(job, grid, reaches)) return;
    uint32_t *numbers = mem_zeroed(job, (size_t)regions->count + 1, sizeof *numbers);
    uint32_t last = 0;
    for (size_t i = 0; numbers && i < reaches->count; i++) {
        uint32_t *number = &numbers[regions->labels[reaches->items[i].cell]];
        if (*number == 0) *number = ++last;
        reaches->items[i].origin = *number;
    }
    mem_free(numbers);
}

static void regions_fill(Call *call, sqlite3_value **arguments, Reaches *reaches) {
    if (!call_open_map(call, arguments[0], true)) return;
    Grid *grid = &call->map.terrain->grid;
    Regions *regions = regions_build(call->job, grid, &call->style.rules, call->style.avoid);
    if (regions) regions_list(call->job, grid, regions, reaches);
    shared_drop(regions);
}

static void regions_run(Job *job, void *state, TableCall *table) {
    cell_rows_run(job, state, table, USE_REGIONS, regions_fill);
}

static void regions_column(void *state, size_t row, int column, sqlite3_context *result) {
    const CellRows *rows = state;
    const Reach *reach = &rows->current->reaches.items[row];
    if (column == REGIONS_NUMBER)
        sqlite3_result_int64(result, reach->origin);
    else
        cell_rows_give(rows, reach->cell, column == REGIONS_Y || column == REGIONS_ROW, result);
}

const TableFunction regions_function = {
    .name = "astar_regions",
    .usage = "source [, options]",
    .required = 1,
    .optional = 1,
    .columns = PAIR("") ", region INTEGER, " PAIR_ALIASES(""),
    .x_columns = 1U << REGIONS_X | 1U << REGIONS_COL,
    .y_columns = 1U << REGIONS_Y | 1U << REGIONS_ROW,
    .state_size = sizeof(CellRows),
    .run = regions_run,
    .column = regions_column,
    .clear = cell_rows_clear,
};
