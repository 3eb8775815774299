/* Lines as tables hold them: WKB (OGC 06-103r4, or PostGIS's extended kind), a GeoPackage's blob
 * (OGC 12-128), or GeoJSON (RFC 7946). */
#ifndef STORE_GEOMETRY_LINES_H
#define STORE_GEOMETRY_LINES_H

#include "store/table/scan.h"
#include "world/earth.h"

typedef enum { LINE_WKB, LINE_GEOPACKAGE, LINE_GEOJSON } LineEncoding;

/* A LineString, or one part of a MultiLineString. No vertex is the same as the one before it. */
typedef struct {
    uint32_t first, count; /* of Lines.vertices */
    uint32_t extras;       /* where its Z and M values begin in Lines.extras */
    int32_t srs_id;        /* of a GeoPackage */
    uint8_t encoding;
    bool has_z, has_m;
} LinePart;

/* What the data tell of their coordinates. */
typedef struct {
    bool declared, degrees; /* by a GeoPackage */
    bool in_grads;          /* it is geographic, in another unit */
    bool fractional;        /* some coordinate is no integer */
    bool outside;           /* some position is no longitude and latitude */
} CoordinateSystem;

/* All zeros is empty. */
typedef struct {
    VEC(Position) vertices;
    VEC(double) extras;
    VEC(LinePart) parts;
    Values ids; /* of each part's row */
    CoordinateSystem system;
    char *crs; /* of a declared system other than WGS 84: its EPSG code as a URN, or else its WKT */
} Lines;

/* The column `geometry` or `geom`, or NULL. */
const Column *lines_column(const Source *source);

/* Reads that column, passing over geometries that are NULL or empty. `id` may be NULL. */
bool lines_load(Job *job, Store *store, const Source *source, const Column *id, const Json *where,
                Lines *lines);
void lines_free(Lines *lines);

/* Gives some vertices of a part as a LineString, in the part's encoding. */
void lines_give(const Lines *lines, const LinePart *part, size_t first, size_t count,
                sqlite3_context *result);

/* Appends a GeoJSON LineString. `heights` may be NULL. */
void line_write_json(sqlite3_str *out, const Position *vertices, const double *heights,
                     size_t count);

/* Updates `fractional` and `outside`. */
void system_observe(CoordinateSystem *system, Position position);

/* Decides whether lengths are measured in degrees. `option` is "degrees", or NULL. */
bool system_in_degrees(Job *job, CoordinateSystem system, const Json *option, const char *table,
                       bool *degrees);

#endif
