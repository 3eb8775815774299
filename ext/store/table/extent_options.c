/* The options that say where a map's cells are: "blocks", "window" and "missing". */
#include "store/table/read_options.h"

#include "store/coords/lattice.h"
#include "world/tile_parts.h"

static bool json_is_integer_from(const Json *json, int64_t least) {
    return json->type == JSON_NUMBER && json->value.is_integer && json->value.integer >= least &&
           json->value.integer <= INT32_MAX;
}

/* json_object() writes SQL's true as 1. */
static bool json_is_boolean(const Json *json) {
    return json->type == JSON_BOOLEAN ||
           (json_is_integer_from(json, 0) && json->value.integer <= 1);
}

static bool format_read_size(BlockFormat *format, const Json *size) {
    bool listed = size->type == JSON_ARRAY;
    if (listed && (size->count < 2 || size->count > 3)) return false;
    int64_t lengths[MAX_AXES] = {1, 1, 1};
    format->rank = listed ? (int)size->count : 2;
    for (int axis = 0; axis < format->rank; axis++) {
        const Json *length = listed ? size + 1 + axis : size;
        if (!json_is_integer_from(length, 1)) return false;
        lengths[axis] = length->value.integer;
    }
    format->size = (Point){lengths[0], lengths[1], lengths[2]};
    return true;
}

static bool format_read_key(Job *job, BlockFormat *format, const Json *pair) {
    const char *key = pair->key.bytes;
    const char *expects;
    if (strcmp(key, "size") == 0) {
        if (format_read_size(format, pair)) return true;
        expects = "a whole number of at least 1, or [width, height], or [width, height, depth]";
    } else if (strcmp(key, "type") == 0) {
        format->raw = pair->type == JSON_TEXT &&
                      npy_type_named(pair->value.bytes, pair->value.size, &format->type);
        if (format->raw) return true;
        expects = "\"u1\", \"i1\", \"u2\", \"i2\", \"u4\", \"i4\", \"f4\" or \"f8\", with \">\" "
                  "first for big-endian";
    } else if (strcmp(key, "skip") == 0) {
        format->skip = (size_t)pair->value.integer;
        if (json_is_integer_from(pair, 0)) return true;
        expects = "a number of bytes";
    } else if (strcmp(key, "transposed") == 0) {
        format->transposed = pair->value.integer == 1;
        if (json_is_boolean(pair)) return true;
        expects = "true or false";
    } else {
        return job_fail(job,
                        "option \"blocks\" has the unknown key \"%.60s\"; it takes \"size\", "
                        "\"type\", \"skip\" and \"transposed\"",
                        key);
    }
    return job_fail(job, "in option \"blocks\", \"%s\" must be %s, not %s", key, expects,
                    json_shown(pair).text);
}

static bool read_options_read_blocks(Job *job, ReadOptions *reading) {
    BlockFormat *format = &reading->format;
    if (reading->blocks->type != JSON_OBJECT) {
        if (!json_is_boolean(reading->blocks)) {
            return job_fail(
                job, "option \"blocks\" must be true, or an object like {\"size\":32}, not %s",
                json_shown(reading->blocks).text);
        }
        if (!reading->blocks->value.integer) reading->blocks = NULL;
        if (!reading->blocks) return true;
    }
    JSON_EACH (pair, reading->blocks) {
        if (pair->type != JSON_NULL && !format_read_key(job, format, pair)) return false;
    }
    if ((format->raw && !format->rank) || (format->skip && !format->raw)) {
        return job_fail(job, "in option \"blocks\", \"%s\" needs \"%s\"; add it",
                        format->raw ? "type" : "skip", format->raw ? "size" : "type");
    }
    if (format->size.z > 1 && reading->kind != KIND_FLOORS) {
        return job_fail(job,
                        "in option \"blocks\", \"size\" has a depth; call the twin that begins "
                        "with astar3d");
    }
    return !reading->spacing ||
           job_fail(job, "option \"spacing\" does not go with \"blocks\", whose cells are counted; "
                         "for real lengths use \"cell_size\"");
}

static int window_axis_named(const char *key) {
    static const char *const names[] = {"x", "y", "z", "col", "row", "z", "column"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(key, names[i]) == 0) return (int)(i % MAX_AXES);
    }
    return MAX_AXES;
}

static bool read_options_read_window(Job *job, ReadOptions *reading) {
    Box *box = &reading->bounds;
    int64_t *ends[MAX_AXES][2] = {
        {&box->low.x, &box->high.x}, {&box->low.y, &box->high.y}, {&box->low.z, &box->high.z}};
    JSON_EACH (range, reading->window) {
        int axis = window_axis_named(range->key.bytes);
        if (axis >= (int)reading->kind || reading->window_axes >> axis & 1) {
            return job_fail(
                job,
                "option \"window\" cannot have the key \"%.60s\" here; give it x and y, "
                "or row and col, once each, and in a call on floors z",
                range->key.bytes);
        }
        reading->window_axes |= 1U << axis;
        bool spaced = reading->spacing && axis < KIND_PLANE;
        bool sound = range->type == JSON_ARRAY && range->count == 2;
        for (int end = 0; end < 2 && sound; end++) {
            const Value *value = &range[1 + end].value;
            sound = range[1 + end].type == JSON_NUMBER &&
                    (spaced ? lattice_takes(reading->spacings[axis], value) : value->is_integer);
            if (spaced)
                reading->span[axis][end] = value->real;
            else
                *ends[axis][end] = value->integer;
        }
        if (sound && (spaced ? reading->span[axis][0] <= reading->span[axis][1]
                             : *ends[axis][0] <= *ends[axis][1]))
            continue;
        return job_fail(job,
                        "in option \"window\", \"%s\" must be the least and the greatest "
                        "coordinate, like [10,49]",
                        range->key.bytes);
    }
    return true;
}

static bool read_options_check_missing(Job *job, const ReadOptions *reading) {
    double cost = reading->missing->value.real;
    const char *fault =
        !(cost >= 0) ? "must be a number that is not negative"
        : reading->min_cost && cost < reading->min_cost->value.real
            ? "is below \"min_cost\"; lower that"
        : reading->heights ? "cannot go with heights, which a missing cell has none of; remove it"
        : reading->wrap    ? "cannot go with both \"spacing\" and \"wrap\"; remove one of the three"
                           : NULL;
    return !fault || job_fail(job, "option \"missing\" %s", fault);
}

bool read_options_read_extent(Job *job, ReadOptions *reading) {
    reading->bounds = EVERYWHERE;
    if (reading->kind != KIND_FLOORS) reading->bounds.low.z = reading->bounds.high.z = 0;
    for (int axis = 0; axis < KIND_PLANE; axis++) {
        reading->span[axis][0] = -INFINITY;
        reading->span[axis][1] = INFINITY;
    }
    return (!reading->blocks || read_options_read_blocks(job, reading)) &&
           (!reading->window || read_options_read_window(job, reading)) &&
           (!reading->missing || read_options_check_missing(job, reading));
}
