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

/* All zeros is empty. */
typedef struct {
    VEC(Position) vertices;
    VEC(double) extras;
    VEC(LinePart) parts;
} Lines;

/* The column `geometry` or `geom`, or NULL. */
const Column *lines_column(const Source *source);

/* Appends the parts of one row's geometry: none if it is NULL or empty. `id` is for errors. */
bool lines_read(Scan *scan, Lines *lines, sqlite3_value *geometry, const Value *id);

/* Gives some vertices of a part as a LineString, in the part's encoding. */
void lines_give(const Lines *lines, const LinePart *part, size_t first, size_t count,
                sqlite3_context *result);

/* Appends [x,y] without its closing bracket, after a comma unless it is the first. */
void position_begin_json(sqlite3_str *out, Position position, bool is_first);

void lines_free(Lines *lines);

/* What the data tell of their coordinates. */
typedef struct {
    bool declared, degrees;   /* by a GeoPackage */
    bool in_grads;            /* it is geographic, in another unit */
    bool fractional, outside; /* some coordinate is no integer; some is no longitude or latitude */
} CoordinateSystem;

/* If the system is declared and is not WGS 84, *name gets its EPSG code as a URN, or else its WKT,
 * for mem_free. `name` may be NULL. */
CoordinateSystem lines_system(Scan *scan, const Lines *lines, char **name);
void system_observe(CoordinateSystem *system, const Position *positions, size_t count);

/* Decides whether lengths are measured in degrees. `option` is "degrees", or NULL. */
bool system_in_degrees(Job *job, CoordinateSystem system, const Json *option, const char *table,
                       bool *degrees);

#endif
