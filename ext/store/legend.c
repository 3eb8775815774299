#include "store/legend.h"

#include "base/step.h"

/* Plain legends differ only in their kind, and in which coordinate comes first. */
enum { PLAIN_STAMPS = 2 * (MOST_AXES + 1) };

static void legend_clear(void *object) {
    Legend *legend = object;
    lattice_free(&legend->lattice);
    names_free(&legend->names);
    values_free(&legend->edges);
}

void legend_begin_axes(LatticeAxis axes[2], const Reading *reading) {
    axes[0] = (LatticeAxis){.spacing = reading->spacings[0], .period = reading->periods.x};
    axes[1] = (LatticeAxis){.spacing = reading->spacings[1], .period = reading->periods.y};
}

Legend *legend_new(Job *job, const Reading *reading, bool by_rows, uint64_t serial) {
    Legend *legend = shared_new(job, sizeof *legend, legend_clear);
    if (!legend) return NULL;
    legend->kind = reading->kind;
    legend->by_rows = by_rows;
    legend->plain = reading->kind != KIND_GRAPH && !reading->spacing;
    legend->stamp = legend->plain ? 2 * (uint64_t)reading->kind + by_rows : PLAIN_STAMPS + serial;
    legend_begin_axes(legend->lattice.axes, reading);
    return legend;
}

size_t legend_size(const Legend *legend) {
    return lattice_size(&legend->lattice) + names_size(&legend->names) +
           values_size(&legend->edges);
}

/* `spacing` is 0 for none, and otherwise the lesser, since x and y may come in either order. */
static bool legend_takes(Kind kind, double spacing, int axis, Value *value) {
    if (kind == KIND_GRAPH) return name_of_value(value);
    return spacing > 0 && axis < KIND_PLANE ? lattice_takes(spacing, value) : value->whole;
}

bool reading_takes(const Reading *reading, int axis, Value *value) {
    return legend_takes(reading->kind, lesser(reading->spacings[0], reading->spacings[1]), axis,
                        value);
}

const char *reading_demand(const Reading *reading) {
    if (!reading->spacing) return "coordinates must be whole numbers of 64 bits";
    return reading->kind == KIND_PLANE
               ? "coordinates must be numbers, within the limit of 1e12 cells and 9e15 from 0"
               : "z must be a whole number, and x and y numbers within the limit of 1e12 cells and "
                 "9e15 from 0";
}

bool legend_point_slowly(const Legend *legend, const Value *values, Point *point) {
    const LatticeAxis *axes = legend->lattice.axes;
    int64_t numbers[MOST_AXES] = {0};
    for (int axis = 0; axis < (int)legend->kind; axis++) {
        Value value = values[axis];
        if (!legend_takes(legend->kind, lesser(axes[0].spacing, axes[1].spacing), axis, &value))
            return false;
        if (legend->kind == KIND_GRAPH)
            numbers[axis] = names_find(&legend->names, &value);
        else
            numbers[axis] =
                axis < KIND_PLANE ? lattice_nearest(&axes[axis], value.real) : value.integer;
    }
    *point = (Point){numbers[0], numbers[1], numbers[2]};
    return true;
}

Value legend_value(const Legend *legend, Point point, int axis, Digits *digits) {
    if (legend->kind == KIND_GRAPH) return names_get(&legend->names, (Place)point.x, digits);
    if (!legend->plain && axis < KIND_PLANE) return lattice_value(&legend->lattice, point, axis);
    return value_of_integer(point_along(&point, axis));
}

void legend_give_slowly(const Legend *legend, const Point *point, int axis,
                        sqlite3_context *result) {
    Digits digits;
    Value value = legend_value(legend, *point, axis, &digits);
    value_result(result, &value);
}

void legend_give_edge(const Legend *legend, uint32_t via, sqlite3_context *result) {
    Value id = values_get(&legend->edges, via);
    value_result(result, &id);
}
