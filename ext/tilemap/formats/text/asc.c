/* An ESRI ASCII raster: keywords with a number each, then the cells from the top left. Line breaks
 * mean no more than spaces. */
#include "host/sql.h"
#include "tilemap/formats/formats.h"

#include <float.h>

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

/* Reads *word. Cells are kept as text, so it also respells *word for number_of_text. */
static bool asc_number(Asc *asc, Value *word, Value *number) {
    *number = commas_number(&asc->commas, asc->lexer, word);
    if (number->numeric) return true;
    if (text_as_nonfinite(*word, &number->real)) {
        *word = value_of_text(number->real < 0 ? "-9e999" : "+9e999", 6);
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

static bool asc_read_cells(Asc *asc, Scene *scene, Area area) {
    Job *job = asc->job;
    uint32_t *cells = scene_new_block(job, scene, area);
    size_t count = 0;
    for (Value word, number; job_ok(job) && (word = lexer_word(asc->lexer)).size > 0; count++) {
        if (!asc_number(asc, &word, &number) || !job_work(job, 1)) return false;
        if (count == area_cells(area)) return area_check_filled(job, area, count + 1);
        asc->has_reals |= number.type == SQLITE_FLOAT;
        bool empty = asc_is_empty(asc, number.real);
        cells[count] = empty ? 0 : scene_add_string(job, scene, word.bytes, word.size);
    }
    return area_check_filled(job, area, count) && commas_check(job, &asc->commas, asc->lexer);
}

bool asc_read(Job *job, Scene *scene, Lexer *lexer) {
    Asc asc = {job, lexer, .numbers[ASC_NODATA] = -9999};
    if (!asc_read_header(&asc)) return false;
    scene->georeferenced = true;
    scene->has_nodata = asc.given_by[ASC_NODATA];
    Vec2 size = {asc.numbers[ASC_DX], asc.numbers[ASC_DY]};
    Vec2 corner = {asc.numbers[ASC_X], asc.numbers[ASC_Y]};
    if (asc.given_by[ASC_X]->kind == ASC_CENTRE) corner.x -= size.x / 2;
    if (asc.given_by[ASC_Y]->kind == ASC_CENTRE) corner.y -= size.y / 2;
    Area area = {0, 0, (int64_t)asc.numbers[ASC_COLUMNS], (int64_t)asc.numbers[ASC_ROWS]};
    scene->cell_size = size;
    scene->corner = corner;
    scene->tiling = tiling_of_squares(size.x, -size.y);
    scene->tiling.to_map.origin = (Vec2){corner.x, corner.y + (double)area.height * size.y};
    return scene_add_layer(job, scene, CELL_FIELD) && asc_read_cells(&asc, scene, area);
}

static bool asc_write_cells(Job *job, sqlite3_str *out, const Raster *raster) {
    size_t width = raster->width;
    for (size_t y = 0; y < raster->height && !sqlite3_str_errcode(out); y++) {
        if (!raster_read_row(job, raster, y) || !job_work(job, width)) return false;
        for (size_t x = 0; x < width; x++) {
            double value = raster->row[x];
            if (isinf(value))
                return job_fail(job, "asc cannot hold infinity; make it NULL, or write a tif");
            emit_number(out, value);
            /* GDAL reads a file that has no decimal point as 32-bit integers. */
            if (fabs(value) > INT32_MAX && fabs(value) < 1e15 && value == floor(value))
                sqlite3_str_appendall(out, ".0");
            sqlite3_str_appendall(out, x + 1 < width ? " " : "\n");
        }
    }
    return true;
}

bool asc_write(Job *job, const Raster *raster, sqlite3_context *result) {
    Affine to_map = frame_north_up(&raster->frame);
    double dx = to_map.across.x, dy = -to_map.down.y, south = raster->frame.south;
    if (to_map.across.y != 0 || to_map.down.x != 0 || dx < 0 || dy < 0)
        return job_fail(job, "asc cannot hold a raster that is turned or flipped; write a tif");
    if (isnan(south)) south = to_map.origin.y - (double)raster->height * dy;
    sqlite3_str *out = sqlite3_str_new(job->host->db);
    emit(out, "ncols %n\nnrows %n\n", (double)raster->width, (double)raster->height);
    emit(out, "xllcorner %n\nyllcorner %n\n", to_map.origin.x, south);
    emit(out, dx == dy ? "cellsize %n\n" : "dx %n\ndy %n\n", dx, dy);
    emit(out, "NODATA_value %n\n", raster->nodata);
    asc_write_cells(job, out, raster);
    sql_result_built(result, out);
    return job_ok(job);
}
