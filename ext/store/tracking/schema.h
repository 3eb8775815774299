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

typedef struct {
    int64_t format; /* 0 if there is no usable log. Above LOG_FORMAT, the axes are not known */
    Axes axes;      /* the columns that are logged as x, y and z; a NULL one is logged as 0 */
} LogLayout;

/* What the header of the table's log states, if it has one and the table has those columns. */
LogLayout tracking_header(Job *job, const Source *source);

/* The objects that track the table as it is now. It fails the job if that cannot be done. */
Script tracking_script(Job *job, const Source *source, const LogLayout *layout);

/* Whether those objects exist. A table that cannot be tracked is no error here. */
bool tracking_exists(Job *job, const Source *source, const LogLayout *layout);

/* Whether some unique key has x and y but not z, which then cannot be the floor. */
bool table_is_flat(Job *job, const Source *source, const Axes *axes);

#endif
