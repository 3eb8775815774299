/* An ESRI ASCII raster: keywords with a number each, then the cells from the top left. Line breaks
 * mean no more than spaces. */
#include "tilemap/formats/formats.h"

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
    const struct AscKeyword *given_by[ASC_KEYS];
    double numbers[ASC_KEYS];
} AscHeader;

static bool asc_number(Job *job, Value word, double *real) {
    Value number = text_as_number(word);
    *real = number.numeric ? number.real : NAN;
    if (number.numeric || text_is(word, "nan") || text_is(word, "-nan")) return true;
    return job_fail(job,
                    "expected a number, but found %s; write numbers as in 1234.5, with spaces "
                    "between them",
                    value_shown(&word).text);
}

/* What the number should have been, or NULL if it will do. */
static const char *asc_expected(AscKind kind, double number) {
    if (kind == ASC_COUNT && !(number >= 1 && number <= INT32_MAX && number == floor(number)))
        return "a whole number from 1 to 2147483647";
    if (kind == ASC_LENGTH && !(number > 0)) return "above 0";
    return kind == ASC_MARKER || isfinite(number) ? NULL : "finite";
}

static const struct AscKeyword *asc_take_keyword(Scan *scan) {
    Value word = scan_word(scan);
    for (size_t i = 0; i < COUNT_OF(asc_keywords); i++) {
        if (text_is(word, asc_keywords[i].name)) return &asc_keywords[i];
    }
    scan->at = word.bytes;
    return NULL;
}

static bool asc_read_header(Job *job, Scan *scan, AscHeader *header) {
    for (const struct AscKeyword *keyword; (keyword = asc_take_keyword(scan));) {
        double number;
        if (!asc_number(job, scan_word(scan), &number)) return false;
        const char *expected = asc_expected(keyword->kind, number);
        if (expected) return job_fail(job, "%s must be %s; correct it", keyword->name, expected);
        for (AscKey key = keyword->first; key <= keyword->last; key++) {
            if (header->given_by[key]) {
                return job_fail(job, "%s repeats what %s said; keep one", keyword->name,
                                header->given_by[key]->name);
            }
            header->given_by[key] = keyword;
            header->numbers[key] = number;
        }
    }
    for (size_t i = 0; i < COUNT_OF(asc_keywords); i++) {
        const struct AscKeyword *keyword = &asc_keywords[i];
        bool given = header->given_by[keyword->first] && header->given_by[keyword->last];
        if (given || keyword->kind == ASC_MARKER) continue;
        Value word = scan_word(scan);
        return job_fail(job,
                        "found %s before the header gave %s; an ESRI ASCII raster begins with "
                        "ncols, nrows, xllcorner, yllcorner and cellsize",
                        value_shown(&word).text, keyword->name);
    }
    return true;
}

/* The usual marker of a float raster is the largest float, 3.4e38, and a writer may round it one
 * way in the header and another in the cells. */
static bool asc_is_empty(double number, double marker) {
    return isnan(number) || number == marker ||
           (fabs(marker) > 3e38 && fabs(number / marker - 1) < 1e-5);
}

static bool asc_read_cells(Job *job, Map *map, Scan *scan, double marker) {
    for (Value word; (word = scan_word(scan)).size > 0;) {
        double number;
        if (!asc_number(job, word, &number)) return false;
        bool empty = asc_is_empty(number, marker);
        if (!map_put(job, map, empty ? 0 : map_add_string(job, map, word.bytes, word.size)))
            return false;
    }
    return true;
}

bool asc_read(Job *job, Map *map, Scan *scan) {
    AscHeader header = {.numbers[ASC_NODATA] = -9999};
    if (!asc_read_header(job, scan, &header)) return false;
    map->on_earth = true;
    for (int axis = 0; axis < 2; axis++) {
        map->cell_size[axis] = header.numbers[ASC_DX + axis];
        map->corner[axis] = header.numbers[ASC_X + axis];
        if (header.given_by[ASC_X + axis]->kind == ASC_CENTRE)
            map->corner[axis] -= map->cell_size[axis] / 2;
    }
    Area area = {0, 0, (int64_t)header.numbers[ASC_COLUMNS], (int64_t)header.numbers[ASC_ROWS]};
    return map_add_sole_layer(job, map, CELL_FIELD) && map_open_block(job, map, area) &&
           asc_read_cells(job, map, scan, header.numbers[ASC_NODATA]) && map_close_block(job, map);
}
