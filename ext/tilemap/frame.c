#include "tilemap/frame.h"

#include "host/option.h"

#include <math.h>
#include <string.h>

enum { MAX_NUMBERS = 4096 };

/* NULL if it is absent or null, or if `object` is. */
static const Json *frame_member(const Json *object, const char *name) {
    const Json *member = json_member(object, name);
    return member && member->type != JSON_NULL ? member : NULL;
}

static bool frame_refuse(Job *job, const char *name) {
    return job_fail(job, "option \"like\" has no proper \"%s\"; pass what tilemap_info gives",
                    name);
}

/* False if the member is absent, and on failure. */
static bool frame_numbers(Job *job, const Json *object, const char *name, double *numbers,
                          size_t count) {
    const Json *array = frame_member(object, name);
    if (!array) return false;
    if (array->type != JSON_ARRAY || array->count != count) return frame_refuse(job, name);
    JSON_EACH (element, array) {
        if (element->type != JSON_NUMBER) return frame_refuse(job, name);
        *numbers++ = element->value.real;
    }
    return true;
}

/* An array of any length, for mem_free. NULL if it is absent. */
static double *frame_list(Job *job, const Json *object, const char *name, size_t *count) {
    const Json *array = frame_member(object, name);
    if (array && array->count > MAX_NUMBERS) frame_refuse(job, name);
    double *numbers = array && job_ok(job) ? mem_alloc(job, array->count, sizeof *numbers) : NULL;
    if (numbers && frame_numbers(job, object, name, numbers, array->count)) *count = array->count;
    return numbers;
}

static bool frame_read_crs(Job *job, Crs *crs, const Json *object) {
    if (!object) return true;
    const Json *text = frame_member(object, "geo_text");
    if (text && text->type == JSON_TEXT) crs->text = mem_copy_text(job, text->value.bytes);
    crs->doubles = frame_list(job, object, "geo_doubles", &crs->double_count);
    size_t count = 0;
    double *numbers = frame_list(job, object, "geo_keys", &count);
    uint16_t *keys = mem_alloc(job, count, sizeof *keys);
    crs->keys = keys;
    for (size_t i = 0; keys && i < count && numbers[i] >= 0 && numbers[i] <= UINT16_MAX; i++)
        keys[crs->key_count++] = (uint16_t)numbers[i];
    mem_free(numbers);
    if (count == 0 || crs->key_count < count) return frame_refuse(job, "crs");
    /* The frame's origin is a corner, whatever that of the file it came from was. */
    if (crs_find(crs, KEY_RASTER_TYPE)) keys[crs_find(crs, KEY_RASTER_TYPE)] = PIXEL_IS_AREA;
    return job_ok(job);
}

static int64_t frame_side(Job *job, const Json *like, const char *name) {
    const Json *side = frame_member(like, name);
    if (side && side->value.is_integer && side->value.integer >= 1 &&
        side->value.integer <= INT32_MAX)
        return side->value.integer;
    return frame_refuse(job, name);
}

/* A GeoTIFF has a transform. A level, whose layers have names, counts its origin in cells. What is
 * left is like an asc file, with its origin at the lower left. */
static bool frame_place(Job *job, Frame *frame, const Json *like) {
    double t[6], origin[2] = {0, 0}, size[2] = {1, 1};
    if (frame_numbers(job, like, "transform", t, COUNT_OF(t))) {
        frame->to_map = (Affine){{t[0], t[3]}, {t[1], t[4]}, {t[2], t[5]}};
        frame->georeferenced = true;
        return affine_is_invertible(&frame->to_map) || frame_refuse(job, "transform");
    }
    frame_numbers(job, like, "origin", origin, 2);
    bool sized = frame_numbers(job, like, "cell_size", size, 2);
    const Json *layers = frame_member(like, "layers");
    frame->georeferenced =
        sized && !(layers && layers->count > 0 && frame_member(layers + 1, "name"));
    frame->to_map = affine_scale(size[0], frame->georeferenced ? -size[1] : size[1]);
    if (frame->georeferenced) {
        frame->south = origin[1];
        frame->to_map.origin = (Vec2){origin[0], origin[1] + (double)frame->area.height * size[1]};
    } else {
        if (fabs(origin[0]) > INT32_MAX || fabs(origin[1]) > INT32_MAX)
            return frame_refuse(job, "origin");
        frame->area.x = (int64_t)origin[0];
        frame->area.y = (int64_t)origin[1];
    }
    return (size[0] > 0 && size[1] > 0 && affine_is_invertible(&frame->to_map)) ||
           frame_refuse(job, "cell_size");
}

static bool frame_read_object(Job *job, Frame *frame, const Json *like) {
    const Json *orientation = frame_member(like, "orientation"),
               *nodata = frame_member(like, "nodata");
    if (orientation &&
        (orientation->type != JSON_TEXT || strcmp(orientation->value.bytes, "orthogonal") != 0))
        return job_fail(job, "option \"like\" needs an orthogonal map, not %s; remove it",
                        json_shown(orientation).text);
    if (nodata && nodata->type == JSON_NUMBER) frame->nodata = nodata->value.real;
    frame->area.width = frame_side(job, like, "width");
    frame->area.height = frame_side(job, like, "height");
    return frame_place(job, frame, like) &&
           frame_read_crs(job, &frame->crs, frame_member(like, "crs"));
}

bool frame_read(Job *job, Frame *frame, const Json *options) {
    static const Option option = {"like", OPTION_JSON, .expects = "what tilemap_info gives",
                                  .types = 1U << JSON_OBJECT | 1U << JSON_TEXT};
    const Json *like = NULL;
    *frame = (Frame){.to_map = affine_scale(1, 1), .south = NAN, .nodata = NAN};
    /* The info may stand alone, since json_object() takes SQLite longer than a row takes us. */
    if (json_member(options, "width")) return frame_read_object(job, frame, options);
    if (options && !option_read_all(job, (OptionTable){&option, 1}, options, &like, NULL))
        return false;
    if (!like) return true;
    if (like->type == JSON_OBJECT) return frame_read_object(job, frame, like);
    /* json_object() quotes an info that was stored in a table. */
    Json *parsed = json_parse(job, &like->value, "option \"like\"");
    if (parsed) frame_read_object(job, frame, parsed);
    json_free(parsed);
    return job_ok(job);
}

void frame_free(Frame *frame) {
    mem_free((void *)frame->crs.keys);
    mem_free((void *)frame->crs.doubles);
    mem_free((void *)frame->crs.text);
}

Affine frame_north_up(const Frame *frame) {
    Affine to_map = frame->to_map;
    to_map.origin = affine_apply(&to_map, (Vec2){(double)frame->area.x, (double)frame->area.y});
    if (!frame->georeferenced) {
        to_map.origin.y = 0 - to_map.origin.y;
        to_map.down.y = -to_map.down.y;
    }
    return to_map;
}
