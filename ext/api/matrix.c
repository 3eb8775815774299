/* astar_matrix: the cost from each start to each goal, by one search for each start. */
#include "api/call.h"
#include "api/functions.h"
#include "search/flood.h"

enum { MATRIX_TOTAL = 4 };

typedef struct {
    Scope scope;
    Points *starts, *goals;
    double *totals;
} MatrixRows;

static void matrix_forget(MatrixRows *rows) {
    shared_drop(rows->starts);
    shared_drop(rows->goals);
    mem_free(rows->totals);
    rows->starts = rows->goals = NULL;
    rows->totals = NULL;
}

static size_t matrix_fill(Call *call, MatrixRows *rows) {
    size_t starts = rows->starts->list.count;
    size_t goals = rows->goals->list.count;
    rows->totals = mem_alloc(call->job, starts, goals * sizeof *rows->totals);
    for (size_t i = 0; i < starts && job_ok(call->job) && job_work(call->job, goals); i++) {
        Point blocked;
        Status status =
            flood_to_goals(&call->scene, rows->starts->list.items[i], rows->goals->list.items,
                           goals, rows->totals + i * goals, &blocked);
        call_judge(call, status, blocked);
    }
    return starts * goals;
}

static void matrix_run(Job *job, void *state, TableCall *table) {
    enum { SOURCE, STARTS, GOALS, OPTIONS };
    MatrixRows *rows = state;
    sqlite3_value **arguments = table->arguments;
    matrix_forget(rows);
    Call call;
    if (call_begin(&call, job, &rows->scope, arguments[OPTIONS], USE_FLOOD, "astar_matrix") &&
        call_open_map(&call, arguments[SOURCE], false)) {
        rows->starts = shared_hold(call_points(&call, arguments[STARTS], "the starts", true));
        rows->goals = shared_hold(call_points(&call, arguments[GOALS], "the goals", true));
        if (rows->starts && rows->goals) table->end = matrix_fill(&call, rows);
    }
    call_end(&call);
}

static void matrix_column(void *state, size_t row, int column, sqlite3_context *result) {
    const MatrixRows *rows = state;
    if (column == MATRIX_TOTAL) {
        if (!isnan(rows->totals[row])) sqlite3_result_double(result, rows->totals[row]);
        return;
    }
    /* The other columns are pairs: the start, the goal, and their aliases. */
    int coordinate = column < MATRIX_TOTAL ? column : column - 1;
    size_t goals = rows->goals->list.count;
    Point point = coordinate / 2 % 2 ? rows->goals->list.items[row % goals]
                                     : rows->starts->list.items[row / goals];
    sqlite3_result_int64(result, coordinate % 2 ? point.y : point.x);
}

static void matrix_clear(void *state) {
    MatrixRows *rows = state;
    matrix_forget(rows);
    scope_end(&rows->scope);
}

const TableFunction matrix_function = {
    .name = "astar_matrix",
    .usage = "source, starts, goals [, options]",
    .required = 3,
    .optional = 1,
    .columns = PAIR("start_") ", " PAIR("goal_") ", total_cost REAL, " PAIR_ALIASES(
        "start_") ", " PAIR_ALIASES("goal_"),
    .state_size = sizeof(MatrixRows),
    .run = matrix_run,
    .column = matrix_column,
    .clear = matrix_clear,
};
