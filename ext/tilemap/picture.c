/* tilemap_png: an aggregate that gathers cells and paints them. */
#include "host/option.h"
#include "tilemap/functions.h"
#include "tilemap/image.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PIXELS = 1 << 26, LONGEST_SIDE = 1 << 16, LARGEST_SCALE = 1024 };
/* Without "scale", cells grow up to USUAL_SCALE while the picture stays within USUAL_SIDE. */
enum { USUAL_SIDE = 800, USUAL_SCALE = 32 };

/* Its position counts from the first row's, so that it is small wherever the map lies. */
typedef struct {
    int32_t at[2];
    union {
        double number;
        Colour colour;
    };
} Dot;

/* All zeros before the first row. */
typedef struct {
    bool started, placed, failed;
    char *options;   /* the first row's; NULL for none */
    int64_t scale;   /* 0 if not given */
    double min, max; /* NaN if not given */

    int64_t first[2];
    int32_t least[2], most[2];
    VEC(Dot) numbers, colours;
} Picture;

static const Option picture_options[] = {
    {"scale", OPTION_WHOLE, offsetof(Picture, scale), .expects = "a whole number from 1 to 1024",
     .least = 1, .most = LARGEST_SCALE},
    {"min", OPTION_NUMBER, offsetof(Picture, min), .expects = "a finite number", .least = -DBL_MAX,
     .most = DBL_MAX},
    {"max", OPTION_NUMBER, offsetof(Picture, max), .expects = "a finite number", .least = -DBL_MAX,
     .most = DBL_MAX},
};

static bool picture_read_options(Job *job, Picture *picture, sqlite3_value *argument) {
    Value text;
    if (!value_peek(job, argument, &text)) return false;
    if (picture->started) {
        bool same = picture->options ? text.bytes && text.size == strlen(picture->options) &&
                                           memcmp(text.bytes, picture->options, text.size) == 0
                                     : text.type == SQLITE_NULL;
        return same || job_fail(job, "the options differ from row to row; pass the same for all");
    }
    picture->started = true;
    picture->min = picture->max = NAN;
    OptionTable table = {picture_options, COUNT_OF(picture_options)};
    Json *object = text.type == SQLITE_NULL ? NULL : json_parse(job, &text, "the options");
    uint64_t given;
    if (object) option_read_all(job, table, object, picture, &given);
    json_free(object);
    if (!job_ok(job)) return false;
    if (picture->min >= picture->max)
        return job_fail(job, "option \"min\" must be less than \"max\"; lower it");
    if (text.bytes) picture->options = mem_copy(job, text.bytes, text.size);
    return job_ok(job);
}

static uint32_t picture_side(const Picture *picture, int axis) {
    return (uint32_t)(picture->most[axis] - picture->least[axis] + 1);
}

static bool picture_too_large(Job *job) {
    return job_fail(job,
                    "the picture would have more than %d pixels, or %d along a side; lower "
                    "\"scale\", select fewer cells, or merge them, as in GROUP BY x / 4, y / 4",
                    MOST_PIXELS, LONGEST_SIDE);
}

/* Sets the dot's position, and widens the picture to hold it. */
static bool picture_place(Job *job, Picture *picture, const Value position[2], Dot *dot) {
    int64_t pixels = 1;
    for (int axis = 0; axis < 2; axis++) {
        if (!position[axis].whole) {
            return job_fail(job, "%c is %s; the coordinates of a picture must be whole numbers",
                            "xy"[axis], value_shown(&position[axis]).text);
        }
        int64_t at = position[axis].integer;
        if (!picture->placed) picture->first[axis] = at;
        int64_t first = picture->first[axis];
        uint64_t apart =
            at < first ? (uint64_t)first - (uint64_t)at : (uint64_t)at - (uint64_t)first;
        if (apart >= LONGEST_SIDE) return picture_too_large(job);
        dot->at[axis] = (int32_t)(at - first);
        if (dot->at[axis] < picture->least[axis]) picture->least[axis] = dot->at[axis];
        if (dot->at[axis] > picture->most[axis]) picture->most[axis] = dot->at[axis];

        int64_t side = picture_side(picture, axis) * (picture->scale ? picture->scale : 1);
        pixels *= side;
        if (side > LONGEST_SIDE || pixels > MOST_PIXELS) return picture_too_large(job);
    }
    picture->placed = true;
    return true;
}

static bool picture_read_colour(const Value *text, Colour *colour) {
    if (text->type != SQLITE_TEXT || text->size != 7 || text->bytes[0] != '#') return false;
    if (strspn(text->bytes + 1, "0123456789abcdefABCDEF") != 6) return false;
    unsigned long rgb = strtoul(text->bytes + 1, NULL, 16);
    *colour = (Colour){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, 255};
    return true;
}

static bool picture_add(Job *job, Picture *picture, sqlite3_value **arguments) {
    Value position[2], value;
    if (!value_read(job, arguments[0], &position[0]) ||
        !value_read(job, arguments[1], &position[1]) || !value_read(job, arguments[2], &value))
        return false;
    if (value_is_blank(&position[0]) && value_is_blank(&position[1])) return true;
    Dot dot = {.number = value.real};
    if (!picture_place(job, picture, position, &dot)) return false;

    /* What is a wall to astar stays transparent. */
    if (value_is_blank(&value) || value.real == INFINITY) return true;
    if (value.numeric) return VEC_PUSH(job, &picture->numbers, dot);
    if (picture_read_colour(&value, &dot.colour)) return VEC_PUSH(job, &picture->colours, dot);
    return job_fail(job,
                    "the value at (x=%lld, y=%lld) is %s; turn it into a number, a colour such as "
                    "'#ff8800', or NULL",
                    (long long)position[0].integer, (long long)position[1].integer,
                    value_shown(&value).text);
}

static void picture_step(sqlite3_context *result, int count, sqlite3_value **arguments) {
    Job job;
    bool begun = host_begin(sqlite3_user_data(result), &job);
    Picture *picture = sqlite3_aggregate_context(result, sizeof *picture);
    if (!picture) {
        job_out_of_memory(&job);
    } else {
        picture->failed = !begun ||
                          !picture_read_options(&job, picture, count > 3 ? arguments[3] : NULL) ||
                          !picture_add(&job, picture, arguments);
    }
    scalar_end(&job, result);
}

static Colour *picture_cell(const Picture *picture, const Image *image, const Dot *dot) {
    size_t row = (size_t)(dot->at[1] - picture->least[1]);
    return &image->cells[row * image->width + (size_t)(dot->at[0] - picture->least[0])];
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
        *picture_cell(picture, image, dot) = image_ramp(picture_position(dot->number, min, max));
    }
    for (size_t i = 0; i < picture->colours.count; i++) {
        const Dot *dot = &picture->colours.items[i];
        *picture_cell(picture, image, dot) = dot->colour;
    }
    return job_ok(job);
}

static void picture_result(Job *job, const Picture *picture, sqlite3_context *result) {
    Image image = {.width = picture_side(picture, 0), .height = picture_side(picture, 1)};
    uint32_t fit = USUAL_SIDE / (image.width > image.height ? image.width : image.height);
    image.scale = fit < 1 ? 1 : fit > USUAL_SCALE ? USUAL_SCALE : fit;
    if (picture->scale) image.scale = (uint32_t)picture->scale;

    image.cells = mem_zeroed(job, (size_t)image.width * image.height, sizeof *image.cells);
    if (image.cells && picture_paint(job, picture, &image)) image_result(job, &image, result);
    mem_free(image.cells);
}

/* SQLite also calls this to clean up after an error. */
static void picture_final(sqlite3_context *result) {
    Picture *picture = sqlite3_aggregate_context(result, 0);
    if (!picture) return;
    Job job;
    if (host_begin(sqlite3_user_data(result), &job) && picture->placed && !picture->failed)
        picture_result(&job, picture, result);
    scalar_end(&job, result);
    mem_free(picture->options);
    mem_free(picture->numbers.items);
    mem_free(picture->colours.items);
}

int tilemap_png_register(Host *host) {
    int code = SQLITE_OK;
    for (int count = 3; count <= 4 && code == SQLITE_OK; count++) {
        host->holders++;
        code = sqlite3_create_function_v2(host->db, "tilemap_png", count,
                                          SQLITE_UTF8 | SQLITE_INNOCUOUS, host, NULL, picture_step,
                                          picture_final, host_drop);
    }
    return code;
}
