/* tilemap_png: an aggregate that gathers cells and paints them. */
#include "tilemap/formats/image/png_write.h"
#include "tilemap/functions/functions.h"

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
} HeatMap;

static const Option heat_map_options[] = {
    {"scale", OPTION_INTEGER, offsetof(HeatMap, scale), .expects = "a whole number from 1 to 1024",
     .least = 1, .most = LARGEST_SCALE},
    {"min", OPTION_NUMBER, offsetof(HeatMap, min), .expects = "a finite number", .least = -DBL_MAX,
     .most = DBL_MAX},
    {"max", OPTION_NUMBER, offsetof(HeatMap, max), .expects = "a finite number", .least = -DBL_MAX,
     .most = DBL_MAX},
};

static bool heat_map_begin(Job *job, void *state, const Json *options) {
    HeatMap *heat_map = state;
    heat_map->min = heat_map->max = NAN;
    OptionTable table = {heat_map_options, COUNT_OF(heat_map_options)};
    if (!gather_options(job, table, options, heat_map)) return false;
    return !(heat_map->min >= heat_map->max) ||
           job_fail(job, "option \"min\" must be less than \"max\"; lower it");
}

static bool heat_map_too_large(Job *job) {
    return job_fail(job,
                    "the picture would have more than %d pixels, or %d along a side; lower "
                    "\"scale\", select fewer cells, or merge them, as in GROUP BY x / 4, y / 4",
                    MAX_PIXELS, LONGEST_SIDE);
}

static bool heat_map_place(Job *job, HeatMap *heat_map, Cell cell, Dot *dot) {
    Gather *gather = &heat_map->gather;
    int64_t scale = heat_map->scale ? heat_map->scale : 1;
    return (gather_place(gather, cell, (int32_t)(LONGEST_SIDE / scale), dot->at) &&
            scale * gather_side(gather, 0) * scale * gather_side(gather, 1) <= MAX_PIXELS) ||
           heat_map_too_large(job);
}

static bool heat_map_read_colour(const Value *text, Colour *colour) {
    if (text->type != SQLITE_TEXT || text->size != 7 || text->bytes[0] != '#') return false;
    if (strspn(text->bytes + 1, "0123456789abcdefABCDEF") != 6) return false;
    unsigned long rgb = strtoul(text->bytes + 1, NULL, 16);
    *colour = (Colour){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, 255};
    return true;
}

static bool heat_map_add(Job *job, void *state, Cell cell, const Value *value) {
    HeatMap *heat_map = state;
    Dot dot = {.number = value->real};
    if (!heat_map_place(job, heat_map, cell, &dot)) return false;

    /* What is a wall to astar stays transparent. */
    if (value_is_blank(value) || value->real == INFINITY) return true;
    if (value->numeric) return VEC_PUSH(job, &heat_map->numbers, dot);
    if (heat_map_read_colour(value, &dot.colour)) return VEC_PUSH(job, &heat_map->colours, dot);
    return job_fail(job,
                    "the value at (x=%lld, y=%lld) is %s; turn it into a number, a colour such as "
                    "'#ff8800', or NULL",
                    (long long)cell.x, (long long)cell.y, value_shown(value).text);
}

/* Where `number` lies between the ends of the ramp. Halves keep the differences finite. */
static double heat_map_position(double number, double min, double max) {
    if (number <= min) return 0;
    if (number >= max) return 1;
    return fmin(1, (number / 2 - min / 2) / (max / 2 - min / 2));
}

static bool heat_map_paint(Job *job, const HeatMap *heat_map, const Image *image) {
    double min = INFINITY;
    double max = -INFINITY;
    for (size_t i = 0; i < heat_map->numbers.count; i++) {
        double number = heat_map->numbers.items[i].number;
        if (number < min && isfinite(number)) min = number;
        if (number > max) max = number;
    }
    if (!isnan(heat_map->max)) max = heat_map->max;
    /* With "max" alone, a number that reaches it is at the top, even if it is the least. */
    min = isnan(heat_map->min) ? fmin(min, nextafter(heat_map->max, -INFINITY)) : heat_map->min;

    for (size_t i = 0; i < heat_map->numbers.count && job_work(job, 1); i++) {
        const Dot *dot = &heat_map->numbers.items[i];
        image->cells[gather_index(&heat_map->gather, dot->at)] =
            image_ramp(heat_map_position(dot->number, min, max));
    }
    for (size_t i = 0; i < heat_map->colours.count; i++) {
        const Dot *dot = &heat_map->colours.items[i];
        image->cells[gather_index(&heat_map->gather, dot->at)] = dot->colour;
    }
    return job_ok(job);
}

static void heat_map_finish(Job *job, void *state, sqlite3_context *result) {
    const HeatMap *heat_map = state;
    Image image = {.width = gather_side(&heat_map->gather, 0),
                   .height = gather_side(&heat_map->gather, 1)};
    uint32_t fit = USUAL_SIDE / (image.width > image.height ? image.width : image.height);
    image.scale = fit < 1 ? 1 : fit > USUAL_SCALE ? USUAL_SCALE : fit;
    if (heat_map->scale) image.scale = (uint32_t)heat_map->scale;

    image.cells = mem_zeroed(job, (size_t)image.width * image.height, sizeof *image.cells);
    if (image.cells && heat_map_paint(job, heat_map, &image)) image_result(job, &image, result);
    mem_free(image.cells);
}

static void heat_map_clear(void *state) {
    HeatMap *heat_map = state;
    mem_free(heat_map->numbers.items);
    mem_free(heat_map->colours.items);
}

const Aggregate tilemap_png_function = {
    .name = "tilemap_png",
    .product = "a picture",
    .valued = true,
    .settings = 1,
    .state_size = sizeof(HeatMap),
    .begin = heat_map_begin,
    .add = heat_map_add,
    .finish = heat_map_finish,
    .clear = heat_map_clear,
};
