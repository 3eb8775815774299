#include "store/scan.h"

#include "host/sql.h"
#include "store/where.h"

#include <string.h>

static void scan_step(sqlite3_context *result, int count, sqlite3_value **values) {
    Scan *scan = ((Store *)sqlite3_user_data(result))->scan;
    if (!scan || count != scan->column_count) {
        sqlite3_result_error(result, "astar: astar_internal_scan is not for use in queries", -1);
        return;
    }
    scan->rows++;
    /* The job has the real error. */
    if (!scan->row(scan, values)) sqlite3_result_error(result, "", 0);
}

static void scan_final(sqlite3_context *result) {
    (void)result;
}

int scan_register(Host *host, Store *store) {
    return sqlite3_create_function_v2(host->db, "astar_internal_scan", -1,
                                      SQLITE_UTF8 | SQLITE_DIRECTONLY, store, NULL, scan_step,
                                      scan_final, NULL);
}

/* Every name is qualified: one in quotes that is no column would otherwise be taken for text. */
static sqlite3_str *scan_begin_sql(const Scan *scan, const Json *where, const char *index) {
    const Source *source = scan->source;
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendall(sql, "SELECT astar_internal_scan(");
    for (int i = 0; i < scan->column_count; i++) {
        if (i > 0) sqlite3_str_appendall(sql, ", ");
        if (scan->columns[i])
            sqlite3_str_appendf(sql, "t.\"%w\"", scan->columns[i]->name);
        else
            sqlite3_str_appendall(sql, "NULL");
    }
    sqlite3_str_appendf(sql, ") FROM \"%w\".\"%w\" AS t", source->database->name, source->name);
    if (index) sqlite3_str_appendf(sql, " INDEXED BY \"%w\"", index);
    sqlite3_str_appendall(sql, " WHERE 1");
    where_append(scan->job, sql, source, where);
    return sql;
}

static sqlite3_stmt *scan_finish_sql(Job *job, sqlite3_str *builder, const Json *where) {
    char *sql = sql_finish(job, builder);
    sqlite3_stmt *statement = sql_prepare(job, "%s", sql);
    mem_free(sql);
    where_bind(job, statement, where);
    return statement;
}

sqlite3_stmt *scan_prepare(Scan *scan, const Json *where, const char *index,
                           const char *condition) {
    sqlite3_str *sql = scan_begin_sql(scan, where, index);
    sqlite3_str_appendf(sql, " AND %s", condition);
    return scan_finish_sql(scan->job, sql, where);
}

/* SQLite's count wraps round, as the difference of two does. */
static uint32_t scan_steps(sqlite3_stmt *statement) {
    return (uint32_t)sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_VM_STEP, 0);
}

bool scan_run(Scan *scan, sqlite3_stmt *statement) {
    if (!job_ok(scan->job)) return false;
    Scan *outer = scan->store->scan;
    scan->store->scan = scan;
    uint32_t before = scan_steps(statement);
    sql_row(scan->job, statement);
    scan->store->scan_steps = scan_steps(statement) - before;
    sqlite3_reset(statement);
    scan->store->scan = outer;
    return job_ok(scan->job);
}

static bool scan_once(Scan *scan, sqlite3_stmt *statement) {
    scan_run(scan, statement);
    sqlite3_finalize(statement);
    return job_ok(scan->job);
}

bool scan_all(Scan *scan, const Json *where) {
    return scan_once(scan, scan_finish_sql(scan->job, scan_begin_sql(scan, where, NULL), where));
}

bool scan_links(Scan *scan, const Reading *reading) {
    sqlite3_str *sql = scan_begin_sql(scan, scan_side_where(scan->source, reading), NULL);
    where_append_link_ends(scan->job, sql, scan->source, reading->where);
    return scan_once(scan, scan_finish_sql(scan->job, sql, reading->where));
}

const Json *scan_side_where(const Source *source, const Reading *reading) {
    if (!reading->where) return NULL;
    JSON_EACH (test, reading->where) {
        if (!source_column(source, test->key.bytes)) return NULL;
    }
    return reading->where;
}

static Whereabouts axes_shown_values(const Axes *axes, const Value *x, const Value *y) {
    Whereabouts shown;
    bool swap = axes->by_rows;
    sqlite3_snprintf(sizeof shown.text, shown.text, "at (%.40s=%s, %.40s=%s)",
                     (swap ? axes->y : axes->x)->name, value_shown(swap ? y : x).text,
                     (swap ? axes->x : axes->y)->name, value_shown(swap ? x : y).text);
    return shown;
}

Whereabouts axes_shown(const Axes *axes, Point point) {
    return axes_shown_values(axes, &(Value){.type = SQLITE_INTEGER, .integer = point.x},
                             &(Value){.type = SQLITE_INTEGER, .integer = point.y});
}

PointResult scan_point_slowly(Scan *scan, const Axes *axes, sqlite3_value **pair, Point *point) {
    Value x;
    Value y;
    if (!value_read(scan->job, pair[0], &x) || !value_read(scan->job, pair[1], &y))
        return POINT_FAILED;
    *point = (Point){x.integer, y.integer};
    if (x.whole && y.whole) return POINT_READ;
    if (value_is_blank(&x) && value_is_blank(&y)) return POINT_BLANK;

    bool header = x.type == SQLITE_TEXT && source_column(scan->source, x.bytes) == axes->x;
    job_record(scan->job, SQLITE_ERROR,
               "%s has a row %s, but coordinates must be whole numbers of 64 bits. %s",
               scan->source->name, axes_shown_values(axes, &x, &y).text,
               header ? "It looks like a file's header: delete it, or use .import --skip 1"
                      : "Correct the row, leave it out with the option \"where\", or choose other "
                        "\"columns\"");
    return POINT_FAILED;
}
