/* What astar_track stores in a database. sql/docs/large-maps.md describes the format.
 *
 * A table counts as tracked only while its stored SQL equals what is made here, to the byte. So any
 * change to that SQL is a new format version, and the old one must still be read. */
#ifndef STORE_TRACKING_SCHEMA_H
#define STORE_TRACKING_SCHEMA_H

#include "store/grid/seek.h"

/* The second is the first with a third coordinate. */
enum { TRACK_PLANE = 1, TRACK_FLOORS };

static inline int track_format(const Axes *axes) {
    return axes->z ? TRACK_FLOORS : TRACK_PLANE;
}

enum { LOG_ROWS_KEPT = 65536, LOG_PRUNED_EVERY = 1024 };

/* Before a table's name, that of its log. */
#define LOG_PREFIX "astar_log_"

/* Before a table's name, that of the index that is added where there is none. */
#define INDEX_PREFIX "astar_index_"

typedef struct {
    const char *type; /* TABLE or TRIGGER */
    char *name, *body;
} TrackObject;

typedef VEC(TrackObject) TrackSchema;

/* Whether some unique key has x and y but not z, which then cannot be the floor. */
bool track_schema_is_flat(Job *job, const Source *source, const Axes *axes);

/* The objects that the table needs now; the log is the first. track_schema_free is always due. */
bool track_schema_plan(Job *job, const Source *source, const Axes *axes, TrackSchema *schema);
void track_schema_free(TrackSchema *schema);

bool track_schema_stands(Job *job, const Source *source, const TrackSchema *schema);

/* Reads the first row of the table's log. Returns its format version, or 0 if there is no log or no
 * such row. *axes has the columns that it names, or is zeros unless the format is known and the
 * table has them all. */
int64_t track_schema_header(Job *job, const Source *source, Axes *axes);

#endif
