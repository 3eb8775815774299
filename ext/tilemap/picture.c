/* tilemap_png: an aggregate that gathers cells and paints them. */
#include "tilemap/functions.h"
#include "tilemap/image.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SIDE = 1 << 16, LARGEST_SCALE = 1024 };
/* Without "scale", cells grow up to USUAL_SCALE while the picture stays within USUAL_SIDE. */
enum { USUAL_SIDE = 800, USUAL_SCALE = 32 };

typedef struct {
    int32_t at[2];
    union {
        double number;
        Colour colour;
    };
} Dot;

typedef struct {
    Gather gather;
    int64_t scale;   /* 0 if not given */
    double min, max; /* NaN if not given */
    VEC(Dot) numbers, colours;
} Picture;

static const Option picture_options[] = {
    {"scale", OPTION_INTEGER, offsetof(Picture, scale), .expects = "a whole number from 1 to 1024",
     .least = 1, .most = LARGEST_SCALE},
    {"min", OPTION_NUMBER, offsetof(Picture, min), .expects = "a finite number", .least = -DBL_MAX,
     .most = DBL_MAX},
    {"max", OPTION_NUMBER, offsetof(Picture, max), .expects = "a finite number", .least = -DBL_MAX,
     .most = DBL_MAX},
};

static bool picture_begin(Job *job, void *state, const Json *options) {
    Picture *picture = state;
    picture->min = picture->max = NAN;
    OptionTable table = {picture_options, COUNT_OF(picture_options)};
    if (!gather_options(job, table, options, picture)) return false;
    return !(picture->min >= picture->max) ||
           job_fail(job, "option \"min\" must be less than \"max\"; lower it");
}

static bool picture_too_large(Job *job) {
    return job_fail(job,
                    "the picture would have more than %d pixels, or %d along a side; lower "
                    "\"scale\", select fewer cells, or merge them, as in GROUP BY x / 4, y / 4",
                    MAX_PIXELS, LONGEST_SIDE);
}

static bool picture_place(Job *job, Picture *picture, Cell cell, Dot *dot) {
    Gather *gather = &picture->gather;
    int64_t scale = picture->scale ? picture->scale : 1;
    return (gather_place(gather, cell, (int32_t)(LONGEST_SIDE / scale), dot->at) &&
            scale * gather_side(gather, 0) * scale * gather_side(gather, 1) <= MAX_PIXELS) ||
           picture_too_large(job);
}

static bool picture_read_colour(const Value *text, Colour *colour) {
    if (text->type != SQLITE_TEXT || text->size != 7 || text->bytes[0] != '#') return false;
    if (strspn(text->bytes + 1, "0123456789abcdefABCDEF") != 6) return false;
    unsigned long rgb = strtoul(text->bytes + 1, NULL, 16);
    *colour = (Colour){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, 255};
    return true;
}

static bool picture_add(Job *job, void *state, Cell cell, const Value *value) {
    Picture *picture = state;
    Dot dot = {.number = value->real};
    if (!picture_place(job, picture, cell, &dot)) return false;

    /* What is a wall to astar stays transparent. */
    if (value_is_blank(value) || value->real == INFINITY) return true;
    if (value->numeric) return VEC_PUSH(job, &picture->numbers, dot);
    if (picture_read_colour(value, &dot.colour)) return VEC_PUSH(job, &picture->colours, dot);
    return job_fail(job,
                    "the value at (x=%lld, y=%lld) is %s; turn it into a number, a colour such as "
                    "'#ff8800', or NULL",
                    (long long)cell.x, (long long)cell.y, value_shown(value).text);
}

/* Where `number` lies between the ends of the ramp. Halves keep the differences finite. */
static double picture_position(double number, double min, double max) {
    if (number <= min) return 0;
    if (number >= max) return 1;
    return fmin(1, (number / 2 - min / 2) / (max / 2 - min / 2));
}

static bool picture_paint(Job *job, const Picture *picture, const Image *image) {
    double min = INFINITY;
    double max = -INFINITY;
    for (size_t i = 0; i < picture->numbers.count; i++) {
        double number = picture->numbers.items[i].number;
        if (number < min && isfinite(number)) min = number;
        if (number > max) max = number;
    }
    if (!isnan(picture->max)) max = picture->max;
    /* With "max" alone, a number that reaches it is at the top, even if it is the least. */
    min = isnan(picture->min) ? fmin(min, nextafter(picture->max, -INFINITY)) : picture->min;

    for (size_t i = 0; i < picture->numbers.count && job_work(job, 1); i++) {
        const Dot *dot = &picture->numbers.items[i];
        image->cells[gather_index(&picture->gather, dot->at)] =
            image_ramp(picture_position(dot->number, min, max));
    }
    for (size_t i = 0; i < picture->colours.count; i++) {
        const Dot *dot = &picture->colours.items[i];
        image->cells[gather_index(&picture->gather, dot->at)] = dot->colour;
    }
    return job_ok(job);
}

static void picture_finish(Job *job, void *state, sqlite3_context *result) {
    const Picture *picture = state;
    Image image = {.width = gather_side(&picture->gather, 0),
                   .height = gather_side(&picture->gather, 1)};
    uint32_t fit = USUAL_SIDE / (image.width > image.height ? image.width : image.height);
    image.scale = fit < 1 ? 1 : fit > USUAL_SCALE ? USUAL_SCALE : fit;
    if (picture->scale) image.scale = (uint32_t)picture->scale;

    image.cells = mem_zeroed(job, (size_t)image.width * image.height, sizeof *image.cells);
    if (image.cells && picture_paint(job, picture, &image)) image_result(job, &image, result);
    mem_free(image.cells);
}

static void picture_clear(void *state) {
    Picture *picture = state;
    mem_free(picture->numbers.items);
    mem_free(picture->colours.items);
}

const Aggregate tilemap_png_function = {
    .name = "tilemap_png",
    .product = "a picture",
    .valued = true,
    .settings = 1,
    .state_size = sizeof(Picture),
    .begin = picture_begin,
    .add = picture_add,
    .finish = picture_finish,
    .clear = picture_clear,
};
