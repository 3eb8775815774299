/* Lines as tables hold them: WKB (OGC 06-103r4, or PostGIS's extended kind), a GeoPackage's blob
 * (OGC 12-128), or GeoJSON (RFC 7946). And the shapes of a graph's edges, which are such lines, or
 * else run straight between their nodes. */
#ifndef STORE_GEOMETRY_SHAPES_H
#define STORE_GEOMETRY_SHAPES_H

#include "store/map.h"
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
bool lines_load(Job *job, const Source *source, const Column *id, const Json *where, Lines *lines);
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

typedef VEC(Position) Polyline;

typedef struct {
    uint32_t first, count; /* of vertices; none for an edge that is straight */
} VertexRange;

typedef struct {
    Shared shared;
    Lines lines;
    VertexRange *ranges;      /* by edge; NULL if the table has no geometry */
    CoordinateSystem system;  /* of the lines, and of the nodes if their positions are needed */
    uint32_t straight;        /* some edge that has no geometry, or NO_EDGE */
    void *positions;          /* held, or NULL: the table of nodes that was last used */
    struct SegmentTree *tree; /* held, or NULL: for shapes_snap */
} Shapes;

/* Held for the caller. `nodes` is that option, or NULL. The graph must be fully loaded. */
Shapes *shapes_of_map(Job *job, const Map *map, const Json *nodes);

/* The vertices of an edge that is not deleted, from its source. They may be in `spare`. */
static inline const Position *shapes_line(const Shapes *shapes, const Graph *graph, uint32_t edge,
                                          Position spare[2], size_t *count) {
    *count = shapes->ranges ? shapes->ranges[edge].count : 0;
    if (*count > 0) return shapes->lines.vertices.items + shapes->ranges[edge].first;
    for (; *count < 2; ++*count)
        spare[*count] = graph->positions[graph->edges.items[edge].ends[*count]];
    return spare;
}

/* Appends the piece of an edge between two fractions of its length, in that order, leaving out a
 * vertex that repeats the last. */
bool shapes_append(Job *job, const Shapes *shapes, const Graph *graph, uint32_t edge, double from,
                   double to, bool degrees, Polyline *line);

typedef struct {
    uint32_t edge;
    double fraction, distance;
    Position position;
} Snap;

/* The nearest point of an open edge; of edges that are equally near, that with the least id. False
 * if no edge is open, or the job failed. */
bool shapes_snap(Job *job, Shapes *shapes, const Map *map, Position position, bool degrees,
                 Snap *snap);

#endif
