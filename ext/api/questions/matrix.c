/* The cost from each start to each goal. */
#include "api/questions/array.h"
#include "plan/graph/routing.h"

enum { MATRIX_START, MATRIX_GOAL, MATRIX_START_ID, MATRIX_GOAL_ID, MATRIX_TOTAL };

static const Output matrix_outputs[] = {{"start_", NULL, 0},
                                        {"goal_", NULL, 0},
                                        {"start_point_id", "", OUTPUT_HIDDEN},
                                        {"goal_point_id", "", OUTPUT_HIDDEN},
                                        {"total_cost", "REAL", 0}};

typedef struct {
    Rows rows;
    double *totals;
} MatrixRows;

static void matrix_clear(void *rows) {
    mem_free(((MatrixRows *)rows)->totals);
}

static size_t matrix_list(Call *call, void *rows) {
    MatrixRows *kept = rows;
    const Sites *starts = (Sites *)call_points(call, 0, 0);
    const Sites *goals = (Sites *)call_points(call, 1, 0);
    if (!starts || !goals) return 0;
    Matrix matrix = {starts->list.items, goals->list.items, .start_count = starts->list.count,
                     .goal_count = goals->list.count};
    mem_free(kept->totals);
    matrix.totals = kept->totals =
        mem_alloc(call->job, matrix.start_count, matrix.goal_count * sizeof *matrix.totals);
    if (!matrix.totals) return 0;
    Status status = planner_matrix(&call->planner, &matrix);
    if (!call_judge(call, status, matrix.blocked)) return 0;
    size_t count = matrix.start_count * matrix.goal_count;
    size_t found = 0;
    while (found < count && matrix.totals[found] < INFINITY)
        found++;
    return found == count || call_check_spacing(call) ? count : 0;
}

static Value matrix_value(const MatrixRows *kept, size_t row, Part part) {
    bool of_goal = part.output == MATRIX_GOAL || part.output == MATRIX_GOAL_ID;
    const Points *points = kept->rows.lists[of_goal];
    size_t goal_count = kept->rows.lists[1]->sites.list.count;
    size_t index = of_goal ? row % goal_count : row / goal_count;
    return part.output <= MATRIX_GOAL ? points_value(points, index, part.axis)
                                      : points_id(points, index);
}

static void matrix_column(void *rows, size_t row, int column, sqlite3_context *result) {
    const MatrixRows *kept = rows;
    Part part = rows_part(rows, column);
    if (part.output != MATRIX_TOTAL) {
        Value value = matrix_value(kept, row, part);
        value_result(result, &value);
    } else if (kept->totals[row] < INFINITY) {
        sqlite3_result_double(result, kept->totals[row]);
    }
}

static void matrix_write(Array *array, void *rows, size_t count) {
    const MatrixRows *kept = rows;
    size_t width = kept->rows.lists[1]->sites.list.count;
    Point last = {(int64_t)width - 1, (int64_t)kept->rows.lists[0]->sites.list.count - 1, 0};
    if (!array_allocate(array, (Box){{0}, last}, 2, "ask for some of the starts at a time")) return;
    if (array->part.output == MATRIX_TOTAL) {
        array_put_all(array, kept->totals);
        return;
    }
    for (size_t row = 0; row < count && job_ok(array->job) && job_work(array->job, 1); row++) {
        Value value = matrix_value(kept, row, array->part);
        array_put(array, (Point){(int64_t)(row % width), (int64_t)(row / width), 0}, &value);
    }
}

static const ArrayForm matrix_array = {"total_cost",    {'f', 8, false},   INFINITY,
                                       .list_count = 2, .own_shape = true, .write = matrix_write};

const Question matrix_question = {
    .name = "_matrix",
    .parameters = {"starts", "goals"},
    .use = USE_MATRIX,
    OUTPUTS(matrix_outputs),
    .rows_size = sizeof(MatrixRows),
    .list = matrix_list,
    .column = matrix_column,
    .clear = matrix_clear,
    .array = &matrix_array,
};
