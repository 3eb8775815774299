/* What astar_track stores in a database. README.md in this folder describes the formats.
 *
 * A table counts as tracked only while its stored SQL equals what is made here, to the byte. So any
 * change to that SQL is a new format, and the old ones must still be recognised. */
#ifndef STORE_TRACKING_SCHEMA_H
#define STORE_TRACKING_SCHEMA_H

#include "store/table/read_options.h"
#include "store/tracking/sql_schema.h"

/* Formats 1 and 2 are only read. They log two coordinates and three. */
enum { LOG_FORMAT_PLANE = 1, LOG_FORMAT_FLOORS, LOG_FORMAT };

enum { LOG_ROWS_KEPT = 65536, LOG_PRUNED_EVERY = 1024 };

/* The names of a table's log, and of the SQL index that finds its cells, begin with these. */
#define LOG_PREFIX "astar_log_"
#define INDEX_PREFIX "astar_index_"

typedef struct {
    int format; /* 0 if there is no usable log */
    Axes axes;  /* the columns that are logged as x, y and z; a NULL one is logged as 0 */
} LogLayout;

/* Lists the objects that track the table as it is now. False if it cannot be tracked. */
bool track_schema_plan(Job *job, const Source *source, const LogLayout *layout,
                       SchemaObjects *objects);

/* Whether those objects exist. A table that cannot be tracked is no error here. */
bool track_schema_exists(Job *job, const Source *source, const LogLayout *layout);

/* Reads the header of the table's log, and returns the format that it states, or 0 if there is
 * none. `layout` is zeros unless that format is known and the table has the logged columns. */
int64_t track_schema_header(Job *job, const Source *source, LogLayout *layout);

/* Whether some unique key has x and y but not z, which then cannot be the floor. */
bool track_schema_is_flat(Job *job, const Source *source, const Axes *axes);

#endif
