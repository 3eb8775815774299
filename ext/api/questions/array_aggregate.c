/* astar_array and astar3d_array: any rows of x, y, perhaps z, and a value, as an array. */
#include "api/functions.h"
#include "api/questions/array.h"

typedef struct {
    AggregateRun run;
    Options *options; /* held */
    VEC(Point) points;
    Values values;
} Gathered;

static void gathered_begin(Job *job, void *state, sqlite3_value **settings) {
    Gathered *gathered = state;
    const CellAggregate *function = gathered->run.function;
    gathered->options = connection_options(job, settings[0], (Kind)function->axes, USE_AGGREGATE,
                                           function->step.name);
}

static void gathered_add(Job *job, void *state, const int64_t at[MAX_COORDINATES], Value *value) {
    Gathered *gathered = state;
    if (value->numeric) value->type = value->is_integer ? SQLITE_INTEGER : SQLITE_FLOAT;
    if (VEC_PUSH(job, &gathered->points, (Point){at[0], at[1], at[2]}))
        values_add(job, &gathered->values, value);
}

/* The window, and along an axis that it leaves out, from 0 to the greatest coordinate. */
static Box gathered_box(Job *job, const Gathered *gathered) {
    const ReadOptions *reading = &gathered->options->reading;
    Box seen = EMPTY_BOX;
    VEC_EACH (point, &gathered->points) {
        if (!reading->window || box_has(reading->bounds, *point))
            seen = box_union(seen, box_of(*point));
    }
    int64_t low[MAX_AXES], high[MAX_AXES];
    for (int axis = 0; axis < MAX_AXES; axis++) {
        low[axis] = point_along(&reading->bounds.low, axis);
        high[axis] = point_along(&reading->bounds.high, axis);
        if (reading->window_axes >> axis & 1) continue;
        low[axis] = 0;
        high[axis] = point_along(&seen.high, axis);
        if (point_along(&seen.low, axis) >= 0) continue;
        job_fail(job,
                 "a row has a negative %c, and an array counts from 0; choose the cells that it "
                 "covers with the option \"window\"",
                 "xyz"[axis]);
    }
    return (Box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

static void gathered_write(Array *array, const Gathered *gathered) {
    Job *job = array->job;
    AUTO_FREE uint8_t *seen = mem_zeroed(job, array->count / 8 + 1, 1);
    for (size_t i = 0; i < gathered->points.count && job_ok(job) && job_work(job, 1); i++) {
        Point point = gathered->points.items[i];
        if (!box_has(array->box, point)) continue;
        size_t index = array_index(array, point);
        if (seen[index / 8] >> index % 8 & 1) {
            job_fail(job,
                     "more than one row is at x = %lld, y = %lld; sum or choose among them first, "
                     "with GROUP BY",
                     (long long)point.x, (long long)point.y);
        }
        seen[index / 8] |= (uint8_t)(1U << index % 8);
        Value value = values_get(&gathered->values, i);
        array_put(array, point, &value);
    }
}

static void gathered_finish(Job *job, void *state, sqlite3_context *result) {
    static const ArrayForm form = {.column = "a value", .type = {'f', 8, false}, .fill = NAN};
    const Gathered *gathered = state;
    Array array;
    if (array_begin(&array, job, &form, gathered->options) &&
        array_allocate(&array, gathered_box(job, gathered), gathered->run.function->axes,
                       ARRAY_REMEDY))
        gathered_write(&array, gathered);
    array_give(&array, result);
}

static void gathered_clear(void *state) {
    Gathered *gathered = state;
    shared_drop(gathered->options);
    mem_free(gathered->points.items);
    values_free(&gathered->values);
}

#define ARRAY_AGGREGATE(name, axes)                                                                \
    {                                                                                              \
        CELL_AGGREGATE(name, (axes) + 1, 0), axes, true, "an array", sizeof(Gathered),             \
            gathered_begin, gathered_add, gathered_finish, gathered_clear                          \
    }

const CellAggregate array_function = ARRAY_AGGREGATE("astar_array", KIND_PLANE);
const CellAggregate floor_array_function = ARRAY_AGGREGATE("astar3d_array", KIND_FLOORS);
