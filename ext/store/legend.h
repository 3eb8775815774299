/* What the core's points are called in SQL: whole coordinates, spaced ones, or names of nodes. */
#ifndef STORE_LEGEND_H
#define STORE_LEGEND_H

#include "store/lattice.h"
#include "store/names.h"
#include "store/reading.h"
#include "store/values.h"

#include <assert.h>

/* What it says of a cell does not change once that has been read. */
typedef struct {
    Shared shared;
    Kind kind;
    bool by_rows; /* its users give (row, col), so y comes first */
    bool plain;   /* a grid without "spacing": the coordinates are the point's own */
    /* Two legends with one stamp read every point alike. It is less than 2^56. */
    uint64_t stamp;
    Lattice lattice;
    Names names;
    Values edges; /* their ids, by Edge.via; empty if the source has none */
} Legend;

/* `serial` is a number that no other legend has had. */
Legend *legend_new(Job *job, const Reading *reading, bool by_rows, uint64_t serial);
size_t legend_size(const Legend *legend);
/* As a new legend's lattice has them. */
void legend_begin_axes(LatticeAxis axes[2], const Reading *reading);

/* Reads a coordinate or a node. Text may stand for a number, but a node keeps its spelling. */
static inline bool legend_read(Job *job, Kind kind, sqlite3_value *from, Value *value) {
    return kind == KIND_GRAPH ? value_peek(job, from, value) : value_read(job, from, value);
}

/* Whether a value can be a node, which it then makes a name, or a coordinate. */
bool reading_takes(const Reading *reading, int axis, Value *value);
/* "coordinates must be ..." */
const char *reading_demand(const Reading *reading);

bool legend_point_slowly(const Legend *legend, const Value *values, Point *point);

/* The point that a node, or x, y and perhaps z, stand for. False if a value is of no use as such.
 * A node that the graph lacks has NO_PLACE for x. */
static inline bool legend_point(const Legend *legend, const Value *values, Point *point) {
    if (!legend->plain) return legend_point_slowly(legend, values, point);
    bool floors = legend->kind == KIND_FLOORS;
    assert(floors || legend->kind == KIND_PLANE);
    *point = (Point){values[0].integer, values[1].integer, floors ? values[2].integer : 0};
    return values[0].whole && values[1].whole && (!floors || values[2].whole);
}

/* As legend_point, for values in the order in which a user gives them. It puts x first. */
static inline bool legend_given_point(const Legend *legend, Value *values, Point *point) {
    if (legend->by_rows) {
        Value row = values[0];
        values[0] = values[1];
        values[1] = row;
    }
    return legend_point(legend, values, point);
}

/* A point's node, or its x, y or z. */
Value legend_value(const Legend *legend, Point point, int axis, Digits *digits);
void legend_give_slowly(const Legend *legend, const Point *point, int axis,
                        sqlite3_context *result);

static inline void legend_give(const Legend *legend, const Point *point, int axis,
                               sqlite3_context *result) {
    if (legend->plain)
        sqlite3_result_int64(result, point_along(point, axis));
    else
        legend_give_slowly(legend, point, axis, result);
}

/* The id of the edge that a Step or a Waypoint has as `via`, or NULL. */
void legend_give_edge(const Legend *legend, uint32_t via, sqlite3_context *result);

#endif
