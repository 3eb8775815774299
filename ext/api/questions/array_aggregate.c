/* astar_array and astar3d_array: any rows of x, y, perhaps z, and a value, as an array. */
#include "api/functions.h"
#include "api/questions/array.h"

/* SQLite's aggregate context, which starts as zeros. */
typedef struct {
    Options *options; /* held: those of the first row */
    Value text;       /* of the options; owns its bytes */
    VEC(Point) points;
    Values values;
    bool failed;
} Gathered;

static Kind gathered_kind(sqlite3_context *context) {
    return (Kind)(scalar_function(context)->required - 1);
}

static bool gathered_take_options(Job *job, Gathered *gathered, sqlite3_context *context,
                                  sqlite3_value *argument) {
    const char *function = scalar_function(context)->name;
    Value text = value_stored(job, argument);
    if (!gathered->options) {
        gathered->options =
            connection_options(job, argument, gathered_kind(context), USE_AGGREGATE, function);
        gathered->text = text;
        if (text.bytes) gathered->text.bytes = mem_copy(job, text.bytes, text.size);
    } else if (!value_identical(&text, &gathered->text)) {
        job_fail(job, "the options of %s differ between rows; give the same to all", function);
    }
    return job_ok(job);
}

static bool gathered_add(Job *job, Gathered *gathered, int axes, sqlite3_value **arguments) {
    int64_t at[MAX_AXES] = {0};
    int blanks = 0, wrong_axis = -1;
    Value value, wrong;
    for (int axis = axes - 1; axis >= 0; axis--) {
        if (!value_read(job, arguments[axis], &value)) return false;
        at[axis] = value.integer;
        if (value.is_integer) continue;
        blanks += value_is_blank(&value);
        wrong_axis = axis;
        wrong = value;
    }
    if (blanks == axes) return true; /* as from a LEFT JOIN that found nothing */
    if (wrong_axis >= 0) {
        return job_fail(job,
                        "a row has %c = %s, but an array's coordinates must be "
                        "integers; round them, or leave the row out",
                        "xyz"[wrong_axis], value_shown(&wrong).text);
    }
    if (!value_read(job, arguments[axes], &value)) return false;
    if (value.numeric) value.type = value.is_integer ? SQLITE_INTEGER : SQLITE_FLOAT;
    return VEC_PUSH(job, &gathered->points, (Point){at[0], at[1], at[2]}) &&
           values_add(job, &gathered->values, &value);
}

static void array_step(Job *job, sqlite3_context *context, sqlite3_value **arguments) {
    Gathered *gathered = sqlite3_aggregate_context(context, sizeof *gathered);
    int axes = (int)gathered_kind(context);
    if (!gathered)
        job_out_of_memory(job);
    else
        gathered->failed = !gathered_take_options(job, gathered, context, arguments[axes + 1]) ||
                           !gathered_add(job, gathered, axes, arguments);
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

static void array_finish(Job *job, sqlite3_context *context) {
    static const ArrayForm form = {.column = "a value", .type = {'f', 8, false}, .fill = NAN};
    Gathered *gathered = sqlite3_aggregate_context(context, 0);
    if (!gathered) return;
    Array array;
    if (job_ok(job) && !gathered->failed && array_begin(&array, job, &form, gathered->options)) {
        Box box = gathered_box(job, gathered);
        if (array_allocate(&array, box, (int)gathered_kind(context), ARRAY_REMEDY))
            gathered_write(&array, gathered);
        array_give(&array, context);
    }
    shared_drop(gathered->options);
    mem_free((void *)gathered->text.bytes);
    mem_free(gathered->points.items);
    values_free(&gathered->values);
}

const AggregateFunction array_function = {{"astar_array", 3, 1, SQLITE_INNOCUOUS, array_step},
                                          array_finish};
const AggregateFunction floor_array_function = {
    {"astar3d_array", 4, 1, SQLITE_INNOCUOUS, array_step}, array_finish};
