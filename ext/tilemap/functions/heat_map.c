/* The aggregate tilemap_png, and the same picture of an array. */
#include "tilemap/functions/heat_map.h"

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
    if (options && !option_read_all(job, table, options, heat_map, NULL)) return false;
    return !(heat_map->min >= heat_map->max) ||
           job_fail(job, "option \"min\" must be less than \"max\"; lower it");
}

static bool heat_map_check_size(Job *job, const HeatMap *heat_map, double width, double height) {
    double scale = heat_map->scale ? (double)heat_map->scale : 1;
    if (scale * fmax(width, height) <= LONGEST_SIDE && scale * width * scale * height <= MAX_PIXELS)
        return true;
    return job_fail(job,
                    "the picture would have more than %d pixels, or %d along a side; lower "
                    "\"scale\", select fewer cells, or merge them, as in GROUP BY x / 4, y / 4",
                    MAX_PIXELS, LONGEST_SIDE);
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
    Gather *gather = &heat_map->gather;
    bool near = gather_place(gather, cell, LONGEST_SIDE, dot.at);
    if (!heat_map_check_size(job, heat_map, near ? (double)gather_side(gather, 0) : INFINITY,
                             gather_side(gather, 1)))
        return false;

    /* What is a wall to astar stays transparent. */
    if (value_is_blank(value) || value->real == INFINITY) return true;
    if (value->numeric) return VEC_PUSH(job, &heat_map->numbers, dot);
    if (heat_map_read_colour(value, &dot.colour)) return VEC_PUSH(job, &heat_map->colours, dot);
    return job_fail(job,
                    "the value at (x=%lld, y=%lld) is %s; turn it into a number, a colour such as "
                    "'#ff8800', or NULL",
                    (long long)cell.x, (long long)cell.y, value_shown(value).text);
}

/* The numbers at the ends of the ramp. */
typedef struct {
    double min, max;
} Ends;

static void ends_widen(Ends *ends, double number) {
    if (number < ends->min && isfinite(number)) ends->min = number;
    if (number > ends->max) ends->max = number;
}

/* With "max" alone, a number that reaches it is at the top, even if it is the least. */
static Ends heat_map_ends(const HeatMap *heat_map, Ends found) {
    return (Ends){isnan(heat_map->min) ? fmin(found.min, nextafter(heat_map->max, -INFINITY))
                                       : heat_map->min,
                  isnan(heat_map->max) ? found.max : heat_map->max};
}

static Colour heat_map_colour(Ends ends, double number) {
    if (number <= ends.min || number >= ends.max) return image_ramp(number > ends.min);
    /* Halves keep the differences finite. */
    return image_ramp(fmin(1, (number / 2 - ends.min / 2) / (ends.max / 2 - ends.min / 2)));
}

/* All transparent. Its cells are NULL on failure. */
static Image heat_map_image(Job *job, const HeatMap *heat_map, uint32_t width, uint32_t height) {
    uint32_t fit = USUAL_SIDE / (width > height ? width : height);
    uint32_t scale = fit < 1 ? 1 : fit > USUAL_SCALE ? USUAL_SCALE : fit;
    return (Image){mem_zeroed(job, (size_t)width * height, sizeof(Colour)), width, height,
                   heat_map->scale ? (uint32_t)heat_map->scale : scale};
}

static void heat_map_finish(Job *job, void *state, sqlite3_context *result) {
    const HeatMap *heat_map = state;
    const Gather *gather = &heat_map->gather;
    Image image = heat_map_image(job, heat_map, gather_side(gather, 0), gather_side(gather, 1));
    if (!image.cells) return;
    Ends ends = {INFINITY, -INFINITY};
    VEC_EACH (dot, &heat_map->numbers)
        ends_widen(&ends, dot->number);
    ends = heat_map_ends(heat_map, ends);
    for (size_t i = 0; i < heat_map->numbers.count && job_work(job, 1); i++) {
        const Dot *dot = &heat_map->numbers.items[i];
        image.cells[gather_index(gather, dot->at)] = heat_map_colour(ends, dot->number);
    }
    VEC_EACH (dot, &heat_map->colours)
        image.cells[gather_index(gather, dot->at)] = dot->colour;
    if (job_ok(job)) image_result(job, &image, result);
    mem_free(image.cells);
}

void heat_map_of_raster(Job *job, Raster *raster, const Json *options, sqlite3_context *result) {
    HeatMap heat_map = {0};
    size_t width = raster->cells.shape[1], height = raster->cells.shape[0];
    if (!heat_map_begin(job, &heat_map, options) ||
        !heat_map_check_size(job, &heat_map, (double)width, (double)height))
        return;
    raster->nodata = NAN;
    raster->row = mem_alloc(job, width, sizeof *raster->row);
    Image image = heat_map_image(job, &heat_map, (uint32_t)width, (uint32_t)height);
    Ends ends = {INFINITY, -INFINITY};
    for (size_t y = 0; y < height && job_ok(job) && raster_read_row(job, raster, y); y++) {
        for (size_t x = 0; x < width; x++)
            ends_widen(&ends, raster->row[x]);
    }
    ends = heat_map_ends(&heat_map, ends);
    for (size_t y = 0; y < height && job_ok(job) && raster_read_row(job, raster, y); y++) {
        for (size_t x = 0; x < width; x++) {
            if (!isnan(raster->row[x]))
                image.cells[y * width + x] = heat_map_colour(ends, raster->row[x]);
        }
    }
    if (job_ok(job)) image_result(job, &image, result);
    mem_free(image.cells);
}

static void heat_map_clear(void *state) {
    HeatMap *heat_map = state;
    mem_free(heat_map->numbers.items);
    mem_free(heat_map->colours.items);
}

const Aggregate tilemap_png_function = {
    .function = GATHER_FUNCTION("tilemap_png", 3, 0),
    .product = "a picture",
    .valued = true,
    .state_size = sizeof(HeatMap),
    .begin = heat_map_begin,
    .add = heat_map_add,
    .finish = heat_map_finish,
    .clear = heat_map_clear,
};
