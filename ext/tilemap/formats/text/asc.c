/* An ESRI ASCII raster: keywords with a number each, then the cells from the top left. Line breaks
 * mean no more than spaces. */
#include "tilemap/formats/formats.h"
#include "tilemap/formats/text/commas.h"

#include <float.h>
#include <math.h>

typedef enum { ASC_COLUMNS, ASC_ROWS, ASC_X, ASC_Y, ASC_DX, ASC_DY, ASC_NODATA, ASC_KEYS } AscKey;
typedef enum { ASC_COUNT, ASC_LENGTH, ASC_CORNER, ASC_CENTRE, ASC_MARKER } AscKind;

/* A keyword sets the keys from `first` to `last`. dx and dy are GDAL's, for oblong cells. */
static const struct AscKeyword {
    const char *name;
    AscKey first, last;
    AscKind kind;
} asc_keywords[] = {
    {"ncols", ASC_COLUMNS, ASC_COLUMNS, ASC_COUNT},
    {"nrows", ASC_ROWS, ASC_ROWS, ASC_COUNT},
    {"xllcorner", ASC_X, ASC_X, ASC_CORNER},
    {"yllcorner", ASC_Y, ASC_Y, ASC_CORNER},
    {"xllcenter", ASC_X, ASC_X, ASC_CENTRE},
    {"yllcenter", ASC_Y, ASC_Y, ASC_CENTRE},
    {"cellsize", ASC_DX, ASC_DY, ASC_LENGTH},
    {"dx", ASC_DX, ASC_DX, ASC_LENGTH},
    {"dy", ASC_DY, ASC_DY, ASC_LENGTH},
    {"nodata_value", ASC_NODATA, ASC_NODATA, ASC_MARKER},
};

typedef struct {
    Job *job;
    Lexer *lexer;
    const struct AscKeyword *given_by[ASC_KEYS];
    double numbers[ASC_KEYS];
    Commas commas;
    bool has_reals; /* among the cells so far */
} Asc;

/* Reads *word, and respells it so that number_of_text gives the same. */
static bool asc_number(Asc *asc, Value *word, Value *number) {
    *number = commas_number(&asc->commas, asc->lexer, word);
    if (number->numeric) return true;
    if (text_as_nonfinite(*word, &number->real)) {
        *word = text_of(number->real < 0 ? "-9e999" : "+9e999", 6);
        number->type = SQLITE_FLOAT;
        return true;
    }
    return job_fail(asc->job,
                    "expected a number, but found %s; write numbers as in 1234.5, with spaces "
                    "between them",
                    value_shown(word).text);
}

/* What the number should have been, or NULL if it will do. */
static const char *asc_expected(AscKind kind, double number) {
    if (kind == ASC_COUNT && !(number >= 1 && number <= INT32_MAX && number == floor(number)))
        return "a whole number from 1 to 2147483647";
    if (kind == ASC_LENGTH && !(number > 0)) return "above 0";
    return kind == ASC_MARKER || isfinite(number) ? NULL : "finite";
}

static const struct AscKeyword *asc_take_keyword(Lexer *lexer) {
    Value word = lexer_word(lexer);
    for (size_t i = 0; i < COUNT_OF(asc_keywords); i++) {
        if (text_is(word, asc_keywords[i].name)) return &asc_keywords[i];
    }
    lexer->at = word.bytes;
    return NULL;
}

static bool asc_read_header(Asc *asc) {
    Job *job = asc->job;
    Lexer *lexer = asc->lexer;
    for (const struct AscKeyword *keyword; (keyword = asc_take_keyword(lexer));) {
        Value word = lexer_word(lexer), number;
        if (!asc_number(asc, &word, &number)) return false;
        const char *expected = asc_expected(keyword->kind, number.real);
        if (expected) return job_fail(job, "%s must be %s; correct it", keyword->name, expected);
        for (AscKey key = keyword->first; key <= keyword->last; key++) {
            if (asc->given_by[key]) {
                return job_fail(job, "%s repeats what %s said; keep one", keyword->name,
                                asc->given_by[key]->name);
            }
            asc->given_by[key] = keyword;
            asc->numbers[key] = number.real;
        }
    }
    for (size_t i = 0; i < COUNT_OF(asc_keywords); i++) {
        const struct AscKeyword *keyword = &asc_keywords[i];
        bool given = asc->given_by[keyword->first] && asc->given_by[keyword->last];
        if (given || keyword->kind == ASC_MARKER) continue;
        Value word = lexer_word(lexer);
        return job_fail(job,
                        "found %s before the header gave %s; an ESRI ASCII raster begins with "
                        "ncols, nrows, xllcorner, yllcorner and cellsize",
                        value_shown(&word).text, keyword->name);
    }
    return true;
}

/* A raster of 32-bit floats may have its marker as it was given and its cells as they were stored,
 * or the other way round. The usual marker is the largest float, which writers round at will. */
static bool asc_is_empty(const Asc *asc, double number) {
    double marker = asc->numbers[ASC_NODATA];
    if (isnan(number) || number == marker) return true;
    if (fabs(marker) > 3e38) {
        bool overflowed = fabs(marker) > FLT_MAX && number / copysign(FLT_MAX, marker) > 1 - 1e-5;
        return overflowed || fabs(number / marker - 1) < 1e-5;
    }
    /* A float holds a small integer marker exactly, and a raster of integers holds any. */
    bool exact = marker == floor(marker) && fabs(marker) <= (asc->has_reals ? 0x1p24 : 0x1p32);
    return !exact && fabs(number) < FLT_MAX && fabs(marker) >= FLT_TRUE_MIN &&
           (float)number == (float)marker;
}

static bool asc_read_cells(Asc *asc, Scene *scene) {
    Job *job = asc->job;
    for (Value word, number; (word = lexer_word(asc->lexer)).size > 0;) {
        if (!asc_number(asc, &word, &number)) return false;
        asc->has_reals |= number.type == SQLITE_FLOAT;
        bool empty = asc_is_empty(asc, number.real);
        if (!scene_put(job, scene, empty ? 0 : scene_add_string(job, scene, word.bytes, word.size)))
            return false;
    }
    return scene_close_block(job, scene) && commas_check(job, &asc->commas, asc->lexer);
}

bool asc_read(Job *job, Scene *scene, Lexer *lexer, const Request *request) {
    (void)request;
    Asc asc = {job, lexer, .numbers[ASC_NODATA] = -9999};
    if (!asc_read_header(&asc)) return false;
    scene->georeferenced = true;
    scene->has_nodata = asc.given_by[ASC_NODATA];
    for (int axis = 0; axis < 2; axis++) {
        scene->cell_size[axis] = asc.numbers[ASC_DX + axis];
        scene->corner[axis] = asc.numbers[ASC_X + axis];
        if (asc.given_by[ASC_X + axis]->kind == ASC_CENTRE)
            scene->corner[axis] -= scene->cell_size[axis] / 2;
    }
    Area area = {0, 0, (int64_t)asc.numbers[ASC_COLUMNS], (int64_t)asc.numbers[ASC_ROWS]};
    scene->tiling = tiling_of_squares(scene->cell_size[0], -scene->cell_size[1]);
    scene->tiling.to_map.origin =
        (Vec2){scene->corner[0], scene->corner[1] + (double)area.height * scene->cell_size[1]};
    return scene_add_sole_layer(job, scene, CELL_FIELD) && scene_open_block(job, scene, area) &&
           asc_read_cells(&asc, scene);
}
