#include "api/questions/array.h"

#include "api/functions.h"

#define ARRAY_REMEDY "choose a part of it with the option \"window\", or a smaller \"type\""

/* Fails because the type cannot hold a number. */
static void array_refuse(const Array *array, double value, const char *what, const char *remedy) {
    job_fail(array->job, "the type %c%d cannot hold %s %.15g; %s", array->type.kind,
             array->type.size, what, value, remedy);
}

/* Takes the type and the fill from the options, or else from the form. */
static bool array_begin(Array *array, Job *job, const ArrayForm *form, const Options *options) {
    *array = (Array){.job = job, .column = form->column, .type = form->type, .fill = form->fill};
    if (options->select) {
        array->column = options->select;
        array->type = (NpyType){'f', 8, false};
        array->fill = NAN;
    }
    if (options->type && !npy_type_named(options->type, strlen(options->type), &array->type)) {
        return job_fail(job,
                        "option \"type\" must be b1, u1, i1, u2, i2, u4, i4, u8, i8, f4 or f8, "
                        "where the digit counts bytes, not \"%.20s\"",
                        options->type);
    }
    if (options->fill)
        array->fill = options->fill->type == JSON_NULL ? NAN : options->fill->value.real;
    double element;
    array->filled = npy_store(array->type, &array->fill, 1, &element) == 1;
    if (options->fill && !array->filled)
        array_refuse(array, array->fill, "the \"fill\"", "change one of those options");
    return job_ok(job);
}

/* Finds the column to hold among those that a twin declares, as in "x INTEGER, y INTEGER". */
static bool array_select(Array *array, const Twin *twin) {
    char names[320] = "";
    const char *name = twin->columns;
    for (const Part *part = twin->parts; *name; part++) {
        int size = (int)strcspn(name, " ");
        array->part = *part;
        if (sqlite3_strnicmp(name, array->column, size) == 0 && !array->column[size]) return true;
        TEXT_APPEND(names, "%s%.*s", *names ? ", " : "", size, name);
        name += strcspn(name, ",");
        name += strspn(name, ", ");
    }
    return job_fail(array->job, "option \"select\" names no column of %s; choose from %s",
                    twin->name, names);
}

bool array_open(Array *array, Call *call) {
    const ArrayForm *form = call->twin->question->array;
    if (!array_begin(array, call->job, form, call->options) || !array_select(array, call->twin))
        return false;
    for (int i = 0; i < form->list_count; i++) {
        if (sqlite3_value_type(call->arguments[i]) == SQLITE_NULL) return false;
    }
    Box box;
    return form->own_shape || (map_array_box(call->job, &call->map, &box) &&
                               array_allocate(array, box, (int)call->twin->kind, ARRAY_REMEDY));
}

/* Repeats the first `size` bytes until `total` are filled. */
static void array_repeat(Job *job, uint8_t *bytes, size_t size, size_t total) {
    enum { CACHED_BYTES = 1 << 14 };
    for (size_t done = size; done < total && job_work(job, TILE_SIDE); done += size) {
        size = min_size(done, CACHED_BYTES);
        memcpy(bytes + done, bytes, min_size(size, total - done));
    }
}

bool array_allocate(Array *array, Box box, int rank, const char *remedy) {
    size_t shape[MAX_AXES];
    for (int axis = 0; axis < MAX_AXES; axis++) {
        int64_t low = point_along(&box.low, axis), high = point_along(&box.high, axis);
        /* Any length that is cut here is refused below, unless the array is empty. */
        shape[MAX_AXES - 1 - axis] =
            low > high ? 0 : (size_t)fmin(coordinate_gap(low, high) + 1, UINT32_MAX);
    }
    array->box = box;
    array->width = shape[2];
    array->height = shape[1];
    array->count = (rank == MAX_AXES ? shape[0] : 1) * shape[1] * shape[2];
    array->blob = npy_new(array->job, array->type, rank, shape + MAX_AXES - rank, remedy);
    if (array->blob && array->count > 0 && array->filled) {
        uint8_t *elements = array->blob + NPY_HEADER_SIZE;
        npy_store(array->type, &array->fill, 1, elements);
        array_repeat(array->job, elements, array->type.size, array->count * array->type.size);
    }
    return job_ok(array->job);
}

/* The number of the element for a point in the box. */
static size_t array_index(const Array *array, Point point) {
    Point low = array->box.low;
    size_t line = (size_t)(point.z - low.z) * array->height + (size_t)(point.y - low.y);
    return line * array->width + (size_t)(point.x - low.x);
}

static uint8_t *array_element(const Array *array, Point point) {
    assert(box_has(array->box, point));
    return array->blob + NPY_HEADER_SIZE + array_index(array, point) * array->type.size;
}

static void array_store(Array *array, uint8_t *to, const double *values, size_t count) {
    size_t stored = npy_store(array->type, values, count, to);
    array->written += stored;
    /* If it is the fill that does not fit, array_give says so. */
    if (stored < count && values[stored] != array->fill && !isnan(values[stored]))
        array_refuse(array, values[stored], "the value", "choose another \"type\"");
}

void array_put(Array *array, Point point, const Value *value) {
    Value number = *value;
    if (!number.numeric && !value_is_blank(value) &&
        !(name_of_value(&number) && number.is_integer)) {
        job_fail(array->job, "an array holds only numbers, but %s is %s; choose a numeric column",
                 array->column, value_shown(value).text);
    }
    if (!number.numeric || !box_has(array->box, point)) return;
    uint8_t *element = array_element(array, point);
    /* A double would round an integer past 2^53. */
    bool is_wide = number.is_integer && array->type.size == 8 && array->type.kind != 'f';
    if (is_wide && (array->type.kind == 'i' || number.integer >= 0)) {
        for (int i = 0; i < 8; i++)
            element[array->type.big_endian ? 7 - i : i] =
                (uint8_t)((uint64_t)number.integer >> 8 * i);
        array->written++;
    } else {
        array_store(array, element, &number.real, 1);
    }
}

/* Writes `count` values to a line of elements, with the fill for those that are not finite. */
static void array_store_line(Array *array, uint8_t *to, const double *values, size_t count) {
    if (array->fill == INFINITY) {
        array_store(array, to, values, count);
        return;
    }
    double line[TILE_SIDE];
    for (size_t done = 0; done < count; done += TILE_SIDE) {
        size_t size = min_size(count - done, TILE_SIDE);
        for (size_t i = 0; i < size; i++)
            line[i] = values[done + i] < INFINITY ? values[done + i] : array->fill;
        array_store(array, to + done * array->type.size, line, size);
    }
}

void array_put_all(Array *array, const double *values) {
    array_store_line(array, array->blob + NPY_HEADER_SIZE, values, array->count);
}

/* Writes the lines of a tile that lie in the array's box: `values`, or if that is NULL `elements`,
 * which have the array's type. */
static void array_store_tile(Array *array, Point corner, const double *values,
                             const void *elements) {
    Box tile = {corner, {corner.x + (TILE_SIDE - 1), corner.y + (TILE_SIDE - 1), corner.z}};
    Box part = box_intersection(array->box, tile);
    if (box_is_empty(part)) return;
    size_t size = array->type.size, width = (size_t)(part.high.x - part.low.x) + 1;
    size_t last = tile_cell(part.high);
    uint8_t *to = array_element(array, part.low);
    for (size_t cell = tile_cell(part.low), line = 0; cell <= last;
         cell += TILE_SIDE, line += array->width * size) {
        if (values)
            array_store_line(array, to + line, values + cell, width);
        else
            memcpy(to + line, (const uint8_t *)elements + cell * size, width * size);
    }
}

void array_put_tile(Array *array, Point corner, const double values[TILE_CELLS]) {
    array_store_tile(array, corner, values, NULL);
}

void array_put_labels(Array *array, Point corner, const uint32_t labels[TILE_CELLS]) {
    /* The usual types need no conversion through doubles. */
    bool is_usual = array->type.kind != 'f' && npy_is_native(array->type) && array->fill == 0;
    uint16_t narrow[TILE_CELLS];
    uint32_t bits = 0;
    if (array->type.size == sizeof *narrow) {
        for (size_t cell = 0; cell < TILE_CELLS; cell++) {
            bits |= labels[cell];
            narrow[cell] = (uint16_t)labels[cell];
        }
    }
    if (is_usual && array->type.size == sizeof *labels) {
        array_store_tile(array, corner, NULL, labels);
    } else if (is_usual && array->type.size == sizeof *narrow && bits <= INT16_MAX) {
        array_store_tile(array, corner, NULL, narrow);
    } else {
        double values[TILE_CELLS];
        for (size_t cell = 0; cell < TILE_CELLS; cell++)
            values[cell] = labels[cell] ? (double)labels[cell] : INFINITY;
        array_put_tile(array, corner, values);
    }
}

void array_give(Array *array, sqlite3_context *result) {
    if (array->blob && !array->filled && array->written < array->count) {
        job_fail(array->job,
                 "the type %c%d cannot hold %s, which stands for no value; choose a number for "
                 "that with the option \"fill\"",
                 array->type.kind, array->type.size, isnan(array->fill) ? "NaN" : "infinity");
    }
    npy_result(array->job, result, array->blob);
}

/* astar_array and astar3d_array: any rows of x, y, perhaps z, and a value, as an array. */

typedef struct {
    AggregateRun run;
    Options *options; /* held */
    VEC(Point) points;
    Values values;
} ArrayRows;

static void array_rows_begin(Job *job, void *state, sqlite3_value **settings) {
    ArrayRows *rows = state;
    const CellAggregate *function = rows->run.function;
    rows->options = connection_options(job, settings[0], (Kind)function->axes, USE_AGGREGATE,
                                       function->step.name);
}

static void array_rows_add(Job *job, void *state, const int64_t at[MAX_COORDINATES], Value *value) {
    ArrayRows *rows = state;
    if (value->numeric) value->type = value->is_integer ? SQLITE_INTEGER : SQLITE_FLOAT;
    if (VEC_PUSH(job, &rows->points, (Point){at[0], at[1], at[2]}))
        values_add(job, &rows->values, value);
}

/* The window, and along an axis that it leaves out, from 0 to the greatest coordinate. */
static Box array_rows_box(Job *job, const ArrayRows *rows) {
    const ReadOptions *reading = &rows->options->reading;
    Box seen = EMPTY_BOX;
    VEC_EACH (point, &rows->points) {
        if (!reading->window || box_has(reading->bounds, *point))
            seen = box_union(seen, box_of(*point));
    }
    Box box = reading->bounds;
    for (int axis = 0; axis < MAX_AXES; axis++) {
        if (reading->window_axes >> axis & 1) continue;
        *point_axis(&box.low, axis) = 0;
        *point_axis(&box.high, axis) = point_along(&seen.high, axis);
        if (point_along(&seen.low, axis) >= 0) continue;
        job_fail(job,
                 "a row has a negative %c, and an array counts from 0; choose the cells that it "
                 "covers with the option \"window\"",
                 "xyz"[axis]);
    }
    return box;
}

static void array_rows_write(Array *array, const ArrayRows *rows) {
    Job *job = array->job;
    AUTO_FREE uint8_t *seen = mem_zeroed(job, array->count / 8 + 1, 1);
    for (size_t i = 0; i < rows->points.count && job_ok(job) && job_work(job, 1); i++) {
        Point point = rows->points.items[i];
        if (!box_has(array->box, point)) continue;
        size_t index = array_index(array, point);
        if (seen[index / 8] >> index % 8 & 1) {
            job_fail(job,
                     "more than one row is at x = %lld, y = %lld; sum or choose among them first, "
                     "with GROUP BY",
                     (long long)point.x, (long long)point.y);
        }
        seen[index / 8] |= (uint8_t)(1U << index % 8);
        Value value = values_get(&rows->values, i);
        array_put(array, point, &value);
    }
}

static void array_rows_finish(Job *job, void *state, sqlite3_context *result) {
    static const ArrayForm form = {.column = "a value", .type = {'f', 8, false}, .fill = NAN};
    const ArrayRows *rows = state;
    Array array;
    if (array_begin(&array, job, &form, rows->options) &&
        array_allocate(&array, array_rows_box(job, rows), rows->run.function->axes, ARRAY_REMEDY))
        array_rows_write(&array, rows);
    array_give(&array, result);
}

static void array_rows_clear(void *state) {
    ArrayRows *rows = state;
    shared_drop(rows->options);
    mem_free(rows->points.items);
    values_free(&rows->values);
}

#define ARRAY_AGGREGATE(name, axes)                                                                \
    {                                                                                              \
        CELL_AGGREGATE(name, (axes) + 1, 0), axes, true, "an array", sizeof(ArrayRows),            \
            array_rows_begin, array_rows_add, array_rows_finish, array_rows_clear                  \
    }

const CellAggregate array_function = ARRAY_AGGREGATE("astar_array", KIND_PLANE);
const CellAggregate floor_array_function = ARRAY_AGGREGATE("astar3d_array", KIND_FLOORS);
