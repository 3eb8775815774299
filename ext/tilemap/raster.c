#include "tilemap/raster.h"

#include "host/option.h"

#include <float.h>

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

/* An array of any length, for mem_free. NULL if it is absent, and on failure. */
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
    AUTO_FREE double *numbers = frame_list(job, object, "geo_keys", &count);
    uint16_t *keys = mem_alloc(job, count, sizeof *keys);
    crs->keys = keys;
    for (size_t i = 0; keys && i < count && numbers[i] >= 0 && numbers[i] <= UINT16_MAX; i++)
        keys[crs->key_count++] = (uint16_t)numbers[i];
    if (count == 0 || crs->key_count < count) return frame_refuse(job, "crs");
    /* The frame's origin is a corner, whatever that of the file it came from was. */
    size_t raster_type = crs_find(crs, KEY_RASTER_TYPE, 0);
    if (raster_type) keys[raster_type] = PIXEL_IS_AREA;
    return job_ok(job);
}

static int64_t frame_side(Job *job, const Json *like, const char *name) {
    const Json *side = json_member(like, name);
    return json_is_integer(side, 1, INT32_MAX) ? side->value.integer : frame_refuse(job, name);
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
    const Json *orientation = frame_member(like, "orientation");
    const Json *nodata = frame_member(like, "nodata");
    if (orientation && !json_is_word(orientation, "orthogonal"))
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
    if (!option_read_object(job, (OptionTable){&option, 1}, options, ~(Uses)0, &like)) return false;
    if (!like) return true;
    if (like->type == JSON_OBJECT) return frame_read_object(job, frame, like);
    /* json_object() quotes an info that was stored in a table. */
    AUTO_FREE Json *parsed = json_parse(job, &like->value, "option \"like\"");
    return parsed && frame_read_object(job, frame, parsed);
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

bool raster_check_size(Job *job, double cells) {
    return cells <= MAX_PIXELS ||
           job_fail(job, "the raster would have more than %d cells; write it in parts", MAX_PIXELS);
}

bool raster_begin(Job *job, Raster *raster, NpyArray cells) {
    raster->cells = cells;
    raster->width = cells.shape[1];
    raster->height = cells.shape[0];
    raster->nodata = NAN;
    raster->row = mem_alloc(job, raster->width, sizeof *raster->row);
    return job_ok(job);
}

bool raster_read_row(Job *job, const Raster *raster, size_t y) {
    const NpyArray *cells = &raster->cells;
    size_t width = raster->width;
    double *row = raster->row, nodata = raster->nodata;
    double largest = raster->finite_only ? DBL_MAX : INFINITY;
    npy_load(cells->type, cells->data + y * cells->strides[0], cells->strides[1], width, row);
    for (size_t x = 0; x < width; x++)
        row[x] = fabs(row[x]) <= largest ? row[x] : nodata;
    return job_work(job, width / 16 + 1);
}

/* Clears *integers unless an int32 holds the number, and *floats unless a float does. NaN fits. */
static void raster_note_fit(double number, bool *integers, bool *floats) {
    *integers &= !(fabs(number) > INT32_MAX) && (isnan(number) || (int32_t)number == number);
    *floats &= !isfinite(number) || (fabs(number) <= FLT_MAX && (float)number == number);
}

/* Chooses the type. False if a cell could be taken for `nodata`, since readers compare with some
 * tolerance or in single precision; and on failure. */
static bool raster_try_nodata(Job *job, Raster *raster, double nodata) {
    bool integers = true, floats = true, clash = !isfinite(nodata);
    double tolerance = 1e-5 * fabs(nodata);
    raster_note_fit(nodata, &integers, &floats);
    raster->nodata = NAN;
    for (size_t y = 0; y < raster->height && !clash; y++) {
        if (!raster_read_row(job, raster, y)) return false;
        for (size_t x = 0; x < raster->width; x++)
            clash |= fabs(raster->row[x] - nodata) <= tolerance;
        for (size_t x = 0; x < raster->width && (integers || floats); x++)
            raster_note_fit(raster->row[x], &integers, &floats);
    }
    raster->nodata = nodata;
    raster->type = native_type(integers ? 'i' : 'f', integers || floats ? 4 : 8);
    return !clash;
}

bool raster_choose_nodata(Job *job, Raster *raster) {
    for (int nines = 3; nines <= 15 && job_ok(job); nines++) {
        double nodata = nines < 4 ? raster->frame.nodata : 1 - pow(10, nines);
        if (raster_try_nodata(job, raster, nodata)) return true;
    }
    return job_fail(job,
                    "the values leave no number for nodata; make NULL of those that mean none");
}

void raster_free(Raster *raster) {
    frame_free(&raster->frame);
    mem_free(raster->row);
}
