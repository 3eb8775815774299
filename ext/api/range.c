/* astar_range: every cell within a budget, cheapest first. */
#include "api/cell_rows.h"
#include "api/functions.h"

enum { RANGE_TOTAL = 2 };

static bool range_read_budget(Call *call, sqlite3_value *argument) {
    Value budget;
    if (!value_read(call->job, argument, &budget) || budget.type == SQLITE_NULL)
        return job_ok(call->job);
    if (!budget.numeric || budget.real < 0) {
        return job_fail(call->job,
                        "the budget must be a number that is not negative, or NULL for no limit, "
                        "not %s",
                        value_shown(&budget).text);
    }
    call->style.method.max_cost = fmin(call->style.method.max_cost, budget.real);
    return true;
}

static void range_fill(Call *call, sqlite3_value **arguments, Reaches *reaches) {
    enum { SOURCE, START, BUDGET = 3 };
    Point start;
    if (!range_read_budget(call, arguments[BUDGET]) ||
        !call_pair(call, arguments + START, "start", &start) ||
        !call_open_map(call, arguments[SOURCE], false))
        return;
    start = call_point(call, start);
    Point blocked = start;
    call_judge(call, flood_cells(&call->scene, &start, 1, false, reaches, &blocked), start);
}

static void range_run(Job *job, void *state, TableCall *table) {
    cell_rows_run(job, state, table, USE_FLOOD, range_fill);
}

static void range_column(void *state, size_t row, int column, sqlite3_context *result) {
    const CellRows *rows = state;
    const Reach *reach = &rows->current->reaches.items[row];
    if (column == RANGE_TOTAL) {
        sqlite3_result_double(result, reach->total);
        return;
    }
    /* The other columns are pairs: the cell, the one before, and their aliases. */
    int coordinate = column < RANGE_TOTAL ? column : column - 1;
    cell_rows_give(rows, coordinate / 2 % 2 ? reach->link : reach->cell, coordinate % 2, result);
}

const TableFunction range_function = {
    .name = "astar_range",
    .usage = "source, x0, y0, budget [, options]",
    .required = 4,
    .optional = 1,
    .columns = PAIR("") ", total_cost REAL, " PAIR("prev_") ", " PAIR_ALIASES("") ", " PAIR_ALIASES(
        "prev_"),
    .state_size = sizeof(CellRows),
    .run = range_run,
    .column = range_column,
    .clear = cell_rows_clear,
};
