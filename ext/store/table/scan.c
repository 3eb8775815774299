#include "store/table/scan.h"

#include "host/sql.h"
#include "store/table/where.h"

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

void scan_add_axes(Scan *scan, const Axes *axes) {
    for (int axis = 0; axis < (int)axes_kind(axes); axis++)
        scan_add(scan, axes_column(axes, axis));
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

static sqlite3_stmt *scan_finish_sql(Job *job, sqlite3_str *builder, const Json *where,
                                     KeptStatement *kept) {
    char *sql = sql_finish(job, builder);
    sqlite3_stmt *statement = sql && kept ? kept_statement(job, kept, "%s AND :kept IS NULL", sql)
                                          : sql_prepare(job, "%s", sql);
    mem_free(sql);
    where_bind(job, statement, where);
    return statement;
}

sqlite3_stmt *scan_prepare(Scan *scan, const Json *where, const char *index, const char *condition,
                           KeptStatement *kept) {
    sqlite3_str *sql = scan_begin_sql(scan, where, index);
    sqlite3_str_appendf(sql, " AND %s", condition);
    return scan_finish_sql(scan->job, sql, where, kept);
}

/* SQLite's count may wrap round, so it is unsigned, and the difference of two is still right. */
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
    return scan_once(scan,
                     scan_finish_sql(scan->job, scan_begin_sql(scan, where, NULL), where, NULL));
}

bool scan_links(Scan *scan, const Json *where, const Json *ends_where) {
    sqlite3_str *sql = scan_begin_sql(scan, where, NULL);
    where_append_link_ends(scan->job, sql, scan->source, ends_where);
    return scan_once(scan, scan_finish_sql(scan->job, sql, ends_where, NULL));
}

LocationText axes_shown_values(const Axes *axes, const Value *values) {
    LocationText shown = {"at ("};
    int count = (int)axes_kind(axes);
    for (int i = 0; i < count; i++) {
        int axis = axes->by_rows && i < KIND_PLANE ? 1 - i : i;
        size_t length = strlen(shown.text);
        sqlite3_snprintf((int)(sizeof shown.text - length), shown.text + length, "%.40s=%s%s",
                         axes_column(axes, axis)->name, value_shown(&values[axis]).text,
                         i + 1 < count ? ", " : ")");
    }
    return shown;
}

LocationText axes_shown(const Axes *axes, const PointCodec *codec, Point point) {
    Value values[MAX_AXES];
    Digits digits;
    for (int axis = 0; axis < (int)axes_kind(axes); axis++)
        values[axis] = codec_value(codec, point, axis, &digits);
    return axes_shown_values(axes, values);
}

PointResult scan_node(Scan *scan, sqlite3_value *stored, Value *name) {
    if (!value_peek(scan->job, stored, name)) return POINT_FAILED;
    if (name->is_integer) return POINT_READ;
    if (value_is_blank(name)) return POINT_BLANK;
    if (name_of_value(name)) return POINT_READ;
    job_record(scan->job, SQLITE_ERROR, "%s has the node %s; nodes must be integers or text",
               scan->source->name, value_shown(name).text);
    return POINT_FAILED;
}

static const char *scan_remedy(const Scan *scan, const ReadOptions *reading, const Axes *axes,
                               const Value *values) {
    const Value *x = &values[0];
    const Value *y = &values[1];
    if (x->type == SQLITE_TEXT && source_column(scan->source, x->bytes) == axes->x)
        return "It looks like a file's header: delete it, or use .import --skip 1";
    if (axes->z && x->numeric && y->numeric && value_is_blank(&values[2]))
        return "Give it a floor, or delete the row";
    if (!reading->spacing && x->numeric && y->numeric && !(x->is_integer && y->is_integer)) {
        return "Correct the row, leave it out with the option \"where\", or choose other "
               "\"columns\"; for coordinates in metres or degrees, pass \"spacing\"";
    }
    return "Correct the row, leave it out with the option \"where\", or choose other \"columns\"";
}

/* For the second point of a row, `near` is the axes of the first, whose values precede `values`. */
static PointResult scan_point(Scan *scan, const ReadOptions *reading, const Axes *axes,
                              sqlite3_value **stored, Value *values, const Axes *near) {
    if (reading->kind == KIND_GRAPH) return scan_node(scan, stored[0], values);
    bool taken = true;
    int blanks = 0;
    for (int axis = 0; axis < (int)reading->kind; axis++) {
        if (!value_read(scan->job, stored[axis], &values[axis])) return POINT_FAILED;
        taken &= read_options_takes(reading, axis, &values[axis]);
        blanks += value_is_blank(&values[axis]);
    }
    if (taken) return POINT_READ;
    if (blanks == (int)reading->kind) return POINT_BLANK;
    job_record(scan->job, SQLITE_ERROR, "%s has a row %s%s%s, but %s. %s", scan->source->name,
               near ? axes_shown_values(near, values - reading->kind).text : "",
               near ? " with its other end " : "", axes_shown_values(axes, values).text,
               read_options_demand(reading), scan_remedy(scan, reading, axes, values));
    return POINT_FAILED;
}

PointResult scan_coordinates(Scan *scan, const ReadOptions *reading, const Axes *axes,
                             sqlite3_value **stored, Value *values) {
    return scan_point(scan, reading, axes, stored, values, NULL);
}

PointResult scan_ends(Scan *scan, const ReadOptions *reading, const PointCodec *codec,
                      const Axes *axes, int count, sqlite3_value **stored, Value *values,
                      Point *ends, const char *noun) {
    PointResult results[2] = {POINT_BLANK, POINT_BLANK};
    size_t width = reading->kind;
    for (size_t end = 0; end < (size_t)count; end++) {
        Value *own = values + end * width;
        results[end] =
            scan_point(scan, reading, &axes[end], stored + end * width, own, end ? axes : NULL);
        if (results[end] == POINT_FAILED) return POINT_FAILED;
        if (results[end] == POINT_READ) codec_point(codec, own, &ends[end]);
    }
    if (count == 1 || results[0] == results[1]) return results[0];
    size_t end = results[1] == POINT_READ;
    job_record(scan->job, SQLITE_ERROR, "%s has a %s with only one end, %s; complete or delete it",
               scan->source->name, noun, axes_shown_values(&axes[end], values + end * width).text);
    return POINT_FAILED;
}
