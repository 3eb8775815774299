/* The aggregate tilemap_png, and the same picture of an array. */
#include "tilemap/functions/functions.h"

#include <float.h>

enum { LONGEST_SIDE = 1 << 16, LARGEST_SCALE = 1024 };
/* Without "scale", cells grow up to USUAL_SCALE while the picture stays within USUAL_SIDE. */
enum { USUAL_SIDE = 800, USUAL_SCALE = 32 };

typedef struct {
    AggregateRun run;
    Bounds bounds;
    int64_t scale;      /* 0 if not given */
    double min, max;    /* the numbers at the ends of the ramp; NaN until they are known */
    double least, most; /* of the finite numbers so far */
    VEC(KeptCell) numbers, colours; /* a colour's number is 0xrrggbb */
    const Raster *raster;           /* in place of those, for tilemap_write */
} HeatMap;

static const Option heat_map_options[] = {
    {"scale", OPTION_INTEGER, offsetof(HeatMap, scale), .expects = "a whole number from 1 to 1024",
     .least = 1, .most = LARGEST_SCALE},
    {"min", OPTION_NUMBER, offsetof(HeatMap, min), .expects = "a finite number", .least = -DBL_MAX,
     .most = DBL_MAX},
    {"max", OPTION_NUMBER, offsetof(HeatMap, max), .expects = "a finite number", .least = -DBL_MAX,
     .most = DBL_MAX},
};

static bool heat_map_read_options(Job *job, HeatMap *heat_map, const Json *options) {
    heat_map->min = heat_map->max = NAN;
    heat_map->least = INFINITY;
    heat_map->most = -INFINITY;
    OptionTable table = {heat_map_options, COUNT_OF(heat_map_options)};
    if (!option_read_object(job, table, options, ~(Uses)0, heat_map)) return false;
    return !(heat_map->min >= heat_map->max) ||
           job_fail(job, "option \"min\" must be less than \"max\"; lower it");
}

static void heat_map_begin(Job *job, void *state, sqlite3_value **settings) {
    AUTO_FREE Json *options = load_options(job, value_stored(job, settings[0]));
    heat_map_read_options(job, state, options);
}

static bool heat_map_check_size(Job *job, const HeatMap *heat_map) {
    double width = heat_map->bounds.size.x, height = heat_map->bounds.size.y;
    double scale = heat_map->scale ? (double)heat_map->scale : 1;
    if (scale * fmax(width, height) <= LONGEST_SIDE && scale * width * scale * height <= MAX_PIXELS)
        return true;
    return job_fail(job,
                    "the picture would have more than %d pixels, or %d along a side; lower "
                    "\"scale\", select fewer cells, or merge them, as in GROUP BY x / 4, y / 4",
                    MAX_PIXELS, LONGEST_SIDE);
}

static void heat_map_widen_range(HeatMap *heat_map, double number) {
    if (number < heat_map->least && isfinite(number)) heat_map->least = number;
    if (number > heat_map->most) heat_map->most = number;
}

static void heat_map_add(Job *job, void *state, const int64_t at[MAX_COORDINATES], Value *value) {
    HeatMap *heat_map = state;
    KeptCell cell = {(uint32_t)at[0], (uint32_t)at[1], value->real};
    bounds_widen(&heat_map->bounds, (Cell){at[0], at[1]});
    /* What is a wall to astar stays transparent. */
    if (!heat_map_check_size(job, heat_map) || value_is_blank(value) || value->real == INFINITY)
        return;
    if (value->numeric) {
        heat_map_widen_range(heat_map, cell.number);
        (void)VEC_PUSH(job, &heat_map->numbers, cell);
    } else if (value->type == SQLITE_TEXT && value->size == 7 && value->bytes[0] == '#' &&
               strspn(value->bytes + 1, "0123456789abcdefABCDEF") == 6) {
        cell.number = (double)strtoul(value->bytes + 1, NULL, 16);
        (void)VEC_PUSH(job, &heat_map->colours, cell);
    } else {
        job_fail(job,
                 "the value at (x=%lld, y=%lld) is %s; turn it into a number, a colour such as "
                 "'#ff8800', or NULL",
                 (long long)at[0], (long long)at[1], value_shown(value).text);
    }
}

/* Lightness rises all the way, and the hue goes from blue to yellow, so that the order of values
 * survives every kind of colour blindness, and printing in grey. */
static const uint8_t ramp_stops[][3] = {
    {26, 22, 86}, {34, 82, 148}, {44, 142, 150}, {134, 194, 112}, {252, 240, 140}};

static Colour heat_map_colour(const HeatMap *heat_map, double number) {
    double min = heat_map->min, max = heat_map->max, along = number > min;
    /* Halves keep the differences finite. */
    if (number > min && number < max) along = fmin(1, (number / 2 - min / 2) / (max / 2 - min / 2));
    size_t last = COUNT_OF(ramp_stops) - 1;
    along *= (double)last;
    size_t stop = along < (double)last ? (size_t)along : last - 1;
    uint8_t mixed[3];
    for (int i = 0; i < 3; i++) {
        int from = ramp_stops[stop][i], to = ramp_stops[stop + 1][i];
        mixed[i] = (uint8_t)(from + (to - from) * (along - (double)stop) + 0.5);
    }
    return (Colour){mixed[0], mixed[1], mixed[2], 255};
}

/* Paints the raster, if there is one, then the numbers and then the colours. */
static void heat_map_finish(Job *job, void *state, sqlite3_context *result) {
    HeatMap *heat_map = state;
    const Raster *raster = heat_map->raster;
    const Bounds *bounds = &heat_map->bounds;
    uint32_t width = (uint32_t)bounds->size.x, height = (uint32_t)bounds->size.y;
    AUTO_FREE Colour *cells = mem_zeroed(job, (size_t)width * height, sizeof *cells);
    if (!cells || width == 0) return;
    /* With "max" alone, a number that reaches it is at the top, even if it is the least. */
    if (isnan(heat_map->min))
        heat_map->min = fmin(heat_map->least, nextafter(heat_map->max, -INFINITY));
    if (isnan(heat_map->max)) heat_map->max = heat_map->most;
    for (size_t y = 0; raster && y < height && raster_read_row(job, raster, y); y++) {
        for (size_t x = 0; x < width; x++) {
            if (!isnan(raster->row[x]))
                cells[y * width + x] = heat_map_colour(heat_map, raster->row[x]);
        }
    }
    for (size_t i = 0; i < heat_map->numbers.count && job_work(job, 1); i++) {
        const KeptCell *cell = &heat_map->numbers.items[i];
        cells[bounds_index(bounds, cell)] = heat_map_colour(heat_map, cell->number);
    }
    VEC_EACH (cell, &heat_map->colours) {
        uint32_t rgb = (uint32_t)cell->number;
        cells[bounds_index(bounds, cell)] =
            (Colour){rgb >> 16 & 255, rgb >> 8 & 255, rgb & 255, 255};
    }
    double fit = fmax(1, fmin(USUAL_SCALE, USUAL_SIDE / fmax(width, height)));
    uint32_t scale = heat_map->scale ? (uint32_t)heat_map->scale : (uint32_t)fit;
    if (job_ok(job)) png_file_write(job, &(Image){cells, width, height, scale}, result);
}

void heat_map_of_raster(Job *job, const Raster *raster, const Json *options,
                        sqlite3_context *result) {
    HeatMap heat_map = {.bounds.size = {(double)raster->width, (double)raster->height},
                        .raster = raster};
    if (!heat_map_read_options(job, &heat_map, options) || !heat_map_check_size(job, &heat_map))
        return;
    for (size_t y = 0; y < raster->height; y++) {
        if (!raster_read_row(job, raster, y)) return;
        for (size_t x = 0; x < raster->width; x++)
            heat_map_widen_range(&heat_map, raster->row[x]);
    }
    heat_map_finish(job, &heat_map, result);
}

static void heat_map_clear(void *state) {
    HeatMap *heat_map = state;
    mem_free(heat_map->numbers.items);
    mem_free(heat_map->colours.items);
}

const CellAggregate tilemap_png_function = {
    .step = CELL_AGGREGATE("tilemap_png", 3, 0),
    .axes = 2,
    .product = "a picture",
    .valued = true,
    .state_size = sizeof(HeatMap),
    .begin = heat_map_begin,
    .add = heat_map_add,
    .finish = heat_map_finish,
    .clear = heat_map_clear,
};
