/* Converts between points and SQL values: integer coordinates, spaced ones, or names of nodes. */
#ifndef STORE_COORDS_POINT_CODEC_H
#define STORE_COORDS_POINT_CODEC_H

#include "host/sql.h"
#include "store/coords/lattice.h"
#include "store/coords/node_names.h"
#include "store/table/read_options.h"
#include "store/table/values.h"
#include "world/graph.h"

/* Once a place has been read, its values never change, so a cursor may hold the codec alone. */
typedef struct {
    Shared shared;
    Kind kind;
    bool by_rows; /* its users give (row, col), so y comes first */
    bool plain;   /* a grid without "spacing": the coordinates are the point's own */
    /* Two codecs with one stamp read every point alike. It is less than 2^56. */
    uint64_t stamp;
    Lattice lattice;
    Names names;
    Values edges; /* their ids, by their numbers; empty if the source has none */
    /* From an id to its edge's number plus 1. It is a cache, which even a const codec fills. */
    Keys edge_numbers;
    uint32_t indexed_edges; /* so many are in it */
    const Graph *graph;     /* borrowed, so only for use during a call */
} PointCodec;

/* `serial` is a number that no other codec has had. */
PointCodec *codec_new(Job *job, const ReadOptions *reading, bool by_rows, uint64_t serial);
/* For a graph whose nodes, or whose edges' ends or ids, have changed. */
void codec_restamp(PointCodec *codec, uint64_t serial);
size_t codec_size(const PointCodec *codec);
/* Sets up empty axes for the option "spacing". */
void codec_begin_axes(LatticeAxis axes[2], const ReadOptions *reading);

/* Reads a coordinate or a node. Text may stand for a number, but a node keeps its spelling. */
static inline bool codec_read(Job *job, Kind kind, sqlite3_value *from, Value *value) {
    return kind == KIND_GRAPH ? value_peek(job, from, value) : value_read(job, from, value);
}

/* Whether a value can be a node, which it then makes a name, or a coordinate. */
bool read_options_takes(const ReadOptions *reading, int axis, Value *value);
/* What an error says of coordinates that read_options_takes refuses: "coordinates must be ...". */
const char *read_options_demand(const ReadOptions *reading);

/* The functions that end in _slowly serve the inline ones, for codecs that are not plain. */
bool codec_point_slowly(const PointCodec *codec, const Value *values, Point *point);

/* The point that a node, or x, y and perhaps z, stand for. False if a value is of no use as such.
 * A node that the graph lacks has NO_PLACE for x. */
static inline bool codec_point(const PointCodec *codec, const Value *values, Point *point) {
    if (!codec->plain) return codec_point_slowly(codec, values, point);
    bool floors = codec->kind == KIND_FLOORS;
    assert(floors || codec->kind == KIND_PLANE);
    *point = (Point){values[0].integer, values[1].integer, floors ? values[2].integer : 0};
    return values[0].is_integer && values[1].is_integer && (!floors || values[2].is_integer);
}

/* As codec_point, for values in the order in which a user gives them. It puts x first. */
static inline bool codec_given_point(const PointCodec *codec, Value *values, Point *point) {
    if (codec->by_rows) {
        Value row = values[0];
        values[0] = values[1];
        values[1] = row;
    }
    return codec_point(codec, values, point);
}

/* A point's node, or its x, y or z. */
Value codec_value(const PointCodec *codec, Point point, int axis, Digits *digits);
void codec_give_slowly(const PointCodec *codec, const Point *point, int axis,
                       sqlite3_context *result);

static inline void codec_give(const PointCodec *codec, const Point *point, int axis,
                              sqlite3_context *result) {
    if (codec->plain)
        sqlite3_result_int64(result, point_along(point, axis));
    else
        codec_give_slowly(codec, point, axis, result);
}

/* A path's nodes lie far apart in memory. Call this for each before any of them is given. */
static inline void codec_prefetch(const PointCodec *codec, const Point *point) {
    if (codec->kind == KIND_GRAPH) __builtin_prefetch(&codec->names.list.items[point->x - 1]);
}

/* The id of the edge that a Step or a Waypoint has as `via`, or NULL. */
void codec_give_edge(const PointCodec *codec, uint32_t via, sqlite3_context *result);

/* The rest is in edge_points.c, for points as users give them: {"edge":7,"fraction":0.4}. The graph
 * must be fully loaded. A point's x is NO_PLACE if there is no such edge. */

/* The number of the edge with an id, or NO_EDGE. It fails the job if several edges have the id. */
uint32_t codec_find_edge(Job *job, const PointCodec *codec, const Value *id);

/* The fractions 0 and 1 give the edge's nodes. With no fraction, it is the whole edge. */
bool codec_edge_point(Job *job, const PointCodec *codec, const Value *id, const Value *fraction,
                      Point *point);

/* The same from a JSON object, which must have a fraction unless the edge is meant `whole`. */
bool codec_json_edge_point(Job *job, const PointCodec *codec, const Json *object, bool whole,
                           Point *point);

/* Whether text that names no node is meant as such an object; and if so, its point. */
bool text_is_edge_point(const Value *text);
bool codec_text_edge_point(Job *job, const PointCodec *codec, const Value *text, Point *point);

#endif
