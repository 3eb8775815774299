/* Reading a source's rows. They come through an aggregate function, at less than half the price of
 * stepping a query and fetching its columns. */
#ifndef STORE_SCAN_H
#define STORE_SCAN_H

#include "grid/point.h"
#include "store/store.h"

enum { MOST_SCAN_COLUMNS = 5 };

/* The first member of a struct with what `row` needs. */
typedef struct Scan {
    Job *job;
    Store *store;
    const Source *source;
    bool (*row)(struct Scan *scan, sqlite3_value **values);
    const Column *columns[MOST_SCAN_COLUMNS]; /* a NULL one reads as NULL */
    int column_count;
    int64_t rows;
} Scan;

int scan_register(Host *host, Store *store);

/* `where` is the option, or NULL. `condition` is SQL about the table `t`, and may use the
 * parameters from ?1 to ?SCAN_PARAMETERS. The index is named, since stale statistics can make
 * SQLite prefer to read the whole table. The caller finalizes the statement. */
enum { SCAN_PARAMETERS = 4 };
sqlite3_stmt *scan_prepare(Scan *scan, const Json *where, const char *index, const char *condition);
bool scan_run(Scan *scan, sqlite3_stmt *statement);

/* Prepares, runs and finalizes. */
bool scan_all(Scan *scan, const Json *where);
/* As scan_all, for the links that the option "where" leaves on the map. */
bool scan_links(Scan *scan, const Reading *reading);

/* The option, if a table beside the map has all its columns; otherwise NULL. */
const Json *scan_side_where(const Source *source, const Reading *reading);

typedef enum { POINT_READ, POINT_BLANK, POINT_FAILED } PointResult;
PointResult scan_point_slowly(Scan *scan, const Axes *axes, sqlite3_value **pair, Point *point);

/* Reads x and y from two values. */
static inline PointResult scan_point(Scan *scan, const Axes *axes, sqlite3_value **pair,
                                     Point *point) {
    if (sqlite3_value_type(pair[0]) != SQLITE_INTEGER ||
        sqlite3_value_type(pair[1]) != SQLITE_INTEGER)
        return scan_point_slowly(scan, axes, pair, point);
    *point = (Point){sqlite3_value_int64(pair[0]), sqlite3_value_int64(pair[1])};
    return POINT_READ;
}

/* "at (x=4, y=7)", as the table names and orders them. */
typedef struct {
    char text[320];
} Whereabouts;
Whereabouts axes_shown(const Axes *axes, Point point);

#endif
