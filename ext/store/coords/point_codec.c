#include "store/coords/point_codec.h"

/* Plain codecs differ only in their kind, and in which coordinate comes first. */
enum { PLAIN_STAMPS = 2 * (MAX_AXES + 1) };

static void codec_clear(void *object) {
    PointCodec *codec = object;
    lattice_free(&codec->lattice);
    names_free(&codec->names);
    values_free(&codec->edges);
    keys_free(&codec->edge_numbers);
}

void codec_begin_axes(LatticeAxis axes[2], const ReadOptions *reading) {
    axes[0] = (LatticeAxis){.spacing = reading->spacings[0], .period = reading->periods.x};
    axes[1] = (LatticeAxis){.spacing = reading->spacings[1], .period = reading->periods.y};
}

PointCodec *codec_new(Job *job, const ReadOptions *reading, bool by_rows, uint64_t serial) {
    PointCodec *codec = shared_new(job, sizeof *codec, codec_clear);
    if (!codec) return NULL;
    codec->kind = reading->kind;
    codec->by_rows = by_rows;
    codec->plain = reading->kind != KIND_GRAPH && !reading->spacing;
    codec->stamp = codec->plain ? 2 * (uint64_t)reading->kind + by_rows : PLAIN_STAMPS + serial;
    codec_begin_axes(codec->lattice.axes, reading);
    return codec;
}

void codec_restamp(PointCodec *codec, uint64_t serial) {
    codec->stamp = PLAIN_STAMPS + serial;
    keys_free(&codec->edge_numbers);
    codec->indexed_edges = 0;
}

size_t codec_size(const PointCodec *codec) {
    return keys_size(&codec->edge_numbers) + lattice_size(&codec->lattice) +
           names_size(&codec->names) + values_size(&codec->edges);
}

/* `spacing` is 0 for none, and otherwise the lesser, since x and y may come in either order. */
static bool codec_takes(Kind kind, double spacing, int axis, Value *value) {
    if (kind == KIND_GRAPH) return name_of_value(value);
    return spacing > 0 && axis < KIND_PLANE ? lattice_takes(spacing, value) : value->is_integer;
}

bool read_options_takes(const ReadOptions *reading, int axis, Value *value) {
    return codec_takes(reading->kind, min_double(reading->spacings[0], reading->spacings[1]), axis,
                       value);
}

const char *read_options_demand(const ReadOptions *reading) {
    if (!reading->spacing) return "coordinates must be whole numbers of 64 bits";
    return reading->kind == KIND_PLANE
               ? "coordinates must be numbers, within the limit of 1e12 cells and 9e15 from 0"
               : "z must be a whole number, and x and y numbers within the limit of 1e12 cells and "
                 "9e15 from 0";
}

bool codec_point_slowly(const PointCodec *codec, const Value *values, Point *point) {
    const LatticeAxis *axes = codec->lattice.axes;
    int64_t numbers[MAX_AXES] = {0};
    for (int axis = 0; axis < (int)codec->kind; axis++) {
        Value value = values[axis];
        if (!codec_takes(codec->kind, min_double(axes[0].spacing, axes[1].spacing), axis, &value))
            return false;
        if (codec->kind == KIND_GRAPH)
            numbers[axis] = names_find(&codec->names, &value);
        else
            numbers[axis] =
                axis < KIND_PLANE ? lattice_nearest(&axes[axis], value.real) : value.integer;
    }
    *point = (Point){numbers[0], numbers[1], numbers[2]};
    return true;
}

Value codec_value(const PointCodec *codec, Point point, int axis, Digits *digits) {
    if (codec->kind == KIND_GRAPH)
        return point_is_on_edge(point) ? (Value){.type = SQLITE_NULL}
                                       : names_get(&codec->names, (Place)point.x, digits);
    if (!codec->plain && axis < KIND_PLANE) return lattice_value(&codec->lattice, point, axis);
    return value_of_integer(point_along(&point, axis));
}

void codec_give_slowly(const PointCodec *codec, const Point *point, int axis,
                       sqlite3_context *result) {
    Digits digits;
    Value value = codec_value(codec, *point, axis, &digits);
    value_result(result, &value);
}

void codec_give_edge(const PointCodec *codec, uint32_t via, sqlite3_context *result) {
    Value id = values_get(&codec->edges, via);
    value_result(result, &id);
}
