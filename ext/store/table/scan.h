/* Reading a source's rows. They come through an aggregate function, at less than half the price of
 * stepping a query and fetching its columns. */
#ifndef STORE_TABLE_SCAN_H
#define STORE_TABLE_SCAN_H

#include "store/store.h"

enum { MAX_SCAN_COLUMNS = 2 * MAX_AXES + 2 };

/* The first member of a struct with what `row` needs. */
typedef struct Scan {
    Job *job;
    const Source *source;
    bool (*row)(struct Scan *scan, sqlite3_value **values);
    const Column *columns[MAX_SCAN_COLUMNS]; /* a NULL one reads as NULL */
    int column_count;
    int64_t rows;
    const ReadOptions *reading; /* for scan_coordinates */
    uint32_t steps;             /* SQLite's instructions in its last run */
    bool (*take_row)(struct Scan *scan, sqlite3_value **values); /* scan_run's way to call `row` */
} Scan;

/* As job_fail, with the source's name for the format's first %s. */
#define scan_fail(scan, format, ...)                                                               \
    job_fail((scan)->job, format, (scan)->source->name, __VA_ARGS__)

int scan_register(Host *host);

/* Returns its place among the values of a row. */
static inline int scan_add(Scan *scan, const Column *column) {
    assert(scan->column_count < MAX_SCAN_COLUMNS);
    scan->columns[scan->column_count] = column;
    return scan->column_count++;
}

/* `where` is the option, or NULL. `condition` is SQL about the table `t`, and may use the
 * parameters ?1 to ?3. The index is named, since stale statistics can make SQLite prefer to read
 * the whole table. The statement goes in `kept`, or if that is NULL is the caller's to finalize. */
sqlite3_stmt *scan_prepare(Scan *scan, const Json *where, const char *index, const char *condition,
                           KeptStatement *kept);
bool scan_run(Scan *scan, sqlite3_stmt *statement);

/* Prepares, runs and finalizes. */
bool scan_all(Scan *scan, const Json *where);

/* These take the option "where", or NULL. where_append appends " AND ..." for each of its keys, and
 * where_bind binds their values. */
void where_append(Job *job, sqlite3_str *sql, const Source *source, const Json *where);
void where_bind(Job *job, sqlite3_stmt *statement, const Json *where);
/* For a table of links: if it has a column to_KEY, appends tests that both ends are on the map. */
void where_append_link_ends(Job *job, sqlite3_str *sql, const Source *source, const Json *where);
/* Whether some key names the column. */
bool where_fixes(const Source *source, const Json *where, const Column *column);
/* Fails unless each key names a column. */
bool where_check(Job *job, const Source *source, const Json *where);

/* A row whose coordinates are all blank is skipped. */
typedef enum { POINT_READ, POINT_BLANK, POINT_FAILED } PointResult;

/* Reads the name of a node. */
PointResult scan_node(Scan *scan, sqlite3_value *stored, Value *name);

/* Reads the node or the coordinates of a row's first point, or with `end` 1 its second, and fails
 * unless the options take them. A coordinate that has no column is NULL, whose `integer` is 0.
 * `axes`, `stored` and `values` all begin with the first point's. */
PointResult scan_coordinates(Scan *scan, const Axes *axes, int end, sqlite3_value **stored,
                             Value *values);

/* "at (x=4, y=7)", as the table names and orders them. */
typedef struct {
    char text[448];
} LocationText;
LocationText axes_shown_values(const Axes *axes, const Value *values);
LocationText axes_shown(const Axes *axes, const PointCodec *codec, Point point);

#endif
