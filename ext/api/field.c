/* astar_field: from every cell, the cost to its cheapest goal and the next step. */
#include "api/cell_rows.h"
#include "api/functions.h"

enum { FIELD_X, FIELD_Y, FIELD_TOTAL, FIELD_COL = 7, FIELD_ROW };

static void field_fill(Call *call, sqlite3_value **arguments, Reaches *reaches) {
    enum { SOURCE, GOALS };
    if (!call_open_map(call, arguments[SOURCE], false)) return;
    const Points *goals = call_points(call, arguments[GOALS], "the goals", true);
    if (!goals) return;
    Point blocked = {0, 0};
    Status status =
        flood_cells(&call->scene, goals->list.items, goals->list.count, true, reaches, &blocked);
    call_judge(call, status, blocked);
}

static void field_run(Job *job, void *state, TableCall *table) {
    cell_rows_run(job, state, table, USE_FLOOD, field_fill);
}

static void field_column(void *state, size_t row, int column, sqlite3_context *result) {
    const CellRows *rows = state;
    const Reach *reach = &rows->current->reaches.items[row];
    if (column == FIELD_TOTAL) {
        sqlite3_result_double(result, reach->total);
        return;
    }
    /* The other columns are pairs: these three, and their aliases. */
    const Cell cells[] = {reach->cell, reach->link, reach->origin};
    int coordinate = column < FIELD_TOTAL ? column : column - 1;
    cell_rows_give(rows, cells[coordinate / 2 % 3], coordinate % 2, result);
}

const TableFunction field_function = {
    .name = "astar_field",
    .usage = "source, goals [, options]",
    .required = 2,
    .optional = 1,
    .columns = PAIR("") ", total_cost REAL, " PAIR("next_") ", " PAIR("goal_") ", " PAIR_ALIASES(
        "") ", " PAIR_ALIASES("next_") ", " PAIR_ALIASES("goal_"),
    .x_columns = 1U << FIELD_X | 1U << FIELD_COL,
    .y_columns = 1U << FIELD_Y | 1U << FIELD_ROW,
    .state_size = sizeof(CellRows),
    .run = field_run,
    .column = field_column,
    .clear = cell_rows_clear,
};
