/* A grid of numbers that is to be written as a file, and where its cells lie. */
#ifndef TILEMAP_RASTER_H
#define TILEMAP_RASTER_H

#include "tilemap/scene.h"

enum { MAX_PIXELS = 1 << 27 };

enum { KEY_RASTER_TYPE = 1025, PIXEL_IS_AREA = 1, PIXEL_IS_POINT = 2 };

/* A coordinate reference system, as GeoTIFF's keys. It borrows its arrays. All zeros is none. */
typedef struct {
    const uint16_t *keys;
    const double *doubles;
    const char *text;
    size_t key_count, double_count;
} Crs;

/* Where in `keys` a key's value is, or with a `tag` its position in that tag; or 0 if it is not. */
size_t crs_find(const Crs *crs, uint16_t key, uint16_t tag);
/* The value of a key that is held in `keys`, or 0. */
uint16_t crs_key(const Crs *crs, uint16_t key);

/* The "crs" of tilemap_info. */
void crs_emit(sqlite3_str *out, const Crs *crs);

/* The "ground_size" of tilemap_info, for a raster of `size` cells that `to_map` places. */
void crs_emit_ground_size(sqlite3_str *out, const Crs *crs, const Affine *to_map, Cell size);

/* GeoJSON's member "crs" and a comma, unless the system is GeoJSON's own or there is none. Fails if
 * no name would give a reader this system. */
bool crs_emit_geojson(Job *job, sqlite3_str *out, const Crs *crs);

/* Where a raster lies. It comes from the option "like", which is what tilemap_info says of a file.
 */
typedef struct {
    Area area;          /* has no width without "like" */
    Affine to_map;      /* takes a cell's x and y to its first corner */
    bool georeferenced; /* if not, it is in pixels, which count downwards */
    double south;       /* the lower edge, if that is what was stated; or NaN */
    double nodata;      /* NaN for none */
    Crs crs;            /* whose arrays the frame owns */
} Frame;

/* `options` are NULL, or {"like":INFO}, or INFO itself. The caller frees the frame, on failure too.
 */
bool frame_read(Job *job, Frame *frame, const Json *options);
void frame_free(Frame *frame);

/* From a raster's own columns and rows, to coordinates whose y grows northwards. */
Affine frame_north_up(const Frame *frame);

typedef struct {
    Frame frame;
    NpyArray cells; /* borrowed; NaN where there is none */
    size_t width, height;
    bool finite_only; /* infinity is no cell either */
    double *row;      /* the last that raster_read_row read */
    double nodata;
    NpyType type; /* i4, f4 or f8, whichever first holds every cell and nodata exactly */
} Raster;

static inline NpyType native_type(char kind, int size) {
    return (NpyType){kind, (uint8_t)size, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__};
}

/* Fails if there are more than MAX_PIXELS. */
bool raster_check_size(Job *job, double cells);

/* Gives the raster its cells, with NaN as `nodata`. */
bool raster_begin(Job *job, Raster *raster, NpyArray cells);
void raster_free(Raster *raster);

/* Takes the frame's nodata if no cell has that value, or else -9999, -99999 and so on. It also sets
 * `type`. */
bool raster_choose_nodata(Job *job, Raster *raster);

/* Fills `row` with the cells of row `y`, and `nodata` where there is none. */
bool raster_read_row(Job *job, const Raster *raster, size_t y);

#endif
