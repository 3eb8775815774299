#include "store/table/scan.h"

/* The values of "where" are the parameters from this number on. */
enum { WHERE_FIRST_PARAMETER = 4 };

/* A column of text, or of no type, holds a number as its writer spelled it: .import leaves '7', and
 * a host that has only doubles '7.0'. A list of the spellings can still use an index. */
static void where_append_test(sqlite3_str *sql, const Column *column, const Value *value,
                              int parameter) {
    bool is_text = value->type == SQLITE_TEXT;
    sqlite3_str_appendf(sql, "t.\"%w\"", column->name);
    if (column->numeric || !value_of_spelling(*value).numeric) {
        sqlite3_str_appendf(sql, " IS ?%d", parameter);
        return;
    }
    sqlite3_str_appendf(sql, " IN (?%d, ?%d || ''", parameter, parameter);
    if (value->is_integer && !is_text) sqlite3_str_appendf(sql, ", ?%d || '.0'", parameter);
    sqlite3_str_appendall(sql, ")");
}

bool where_check(Job *job, const Source *source, const Json *where) {
    JSON_EACH (test, where) {
        if (!source_column(source, test->key.bytes))
            return source_lacks(job, source, test->key.bytes, "Correct the option \"where\"");
    }
    return true;
}

void where_append(Job *job, sqlite3_str *sql, const Source *source, const Json *where) {
    if (!where_check(job, source, where)) return;
    int parameter = WHERE_FIRST_PARAMETER;
    JSON_EACH (test, where) {
        const Column *column = source_column(source, test->key.bytes);
        sqlite3_str_appendall(sql, " AND ");
        where_append_test(sql, column, &test->value, parameter++);
    }
}

void where_append_link_ends(Job *job, sqlite3_str *sql, const Source *source, const Json *where) {
    int parameter = WHERE_FIRST_PARAMETER - 1;
    JSON_EACH (test, where) {
        parameter++;
        const Column *far = source_prefixed_column(job, source, "to_", test->key.bytes);
        if (!far) continue;
        /* A link that leaves its far end blank stays where it began. */
        sqlite3_str_appendf(sql, " AND (trim(coalesce(t.\"%w\", '')) = '' OR ", far->name);
        where_append_test(sql, far, &test->value, parameter);
        sqlite3_str_appendall(sql, ")");
        const Column *near = source_column(source, test->key.bytes);
        if (!near) continue;
        sqlite3_str_appendall(sql, " AND ");
        where_append_test(sql, near, &test->value, parameter);
    }
}

void where_bind(Job *job, sqlite3_stmt *statement, const Json *where) {
    int parameter = WHERE_FIRST_PARAMETER;
    JSON_EACH (test, where) {
        if (parameter > sqlite3_bind_parameter_count(statement)) return;
        Value value = value_of_spelling(test->value);
        if (value.is_integer) value.type = SQLITE_INTEGER;
        value_bind(job, statement, parameter++, &value);
    }
}

bool where_fixes(const Source *source, const Json *where, const Column *column) {
    if (!column) return false;
    JSON_EACH (test, where) {
        if (source_column(source, test->key.bytes) == column) return true;
    }
    return false;
}

static void scan_step(sqlite3_context *result, int count, sqlite3_value **values) {
    Scan *scan = ((Host *)sqlite3_user_data(result))->scan;
    if (!scan || count != scan->column_count) {
        sqlite3_result_error(result, "astar: astar_internal_scan is not for use in queries", -1);
        return;
    }
    scan->rows++;
    /* The job has the real error. */
    if (!scan->take_row(scan, values)) sqlite3_result_error(result, "", 0);
}

static void scan_final(sqlite3_context *result) {
    (void)result;
}

int scan_register(Host *host) {
    return sqlite3_create_function_v2(host->db, "astar_internal_scan", -1,
                                      SQLITE_UTF8 | SQLITE_DIRECTONLY, host, NULL, scan_step,
                                      scan_final, NULL);
}

/* Every name is qualified: one in quotes that is no column would otherwise be taken for text. */
sqlite3_stmt *scan_prepare(Scan *scan, const Json *where, const char *index, const char *condition,
                           KeptStatement *kept) {
    Job *job = scan->job;
    const Source *source = scan->source;
    sqlite3_str *builder = sqlite3_str_new(NULL);
    for (int i = 0; i < scan->column_count; i++) {
        const Column *column = scan->columns[i];
        sqlite3_str_appendall(builder, i ? ", " : "SELECT astar_internal_scan(");
        sqlite3_str_appendf(builder, column ? "t.\"%w\"" : "NULL", column ? column->name : "");
    }
    sqlite3_str_appendf(builder, ") FROM \"%w\".\"%w\" AS t", source->database->name, source->name);
    if (index) sqlite3_str_appendf(builder, " INDEXED BY \"%w\"", index);
    sqlite3_str_appendf(builder, " WHERE %s", condition);
    where_append(job, builder, source, where);
    AUTO_FREE char *sql = sql_finish(job, builder);
    if (!sql) return NULL;
    sqlite3_stmt *statement =
        kept ? kept_statement(job, kept, "%s AND :kept IS NULL", sql) : sql_prepare(job, "%s", sql);
    where_bind(job, statement, where);
    return statement;
}

/* A view's calls share our level, but only between its rows: see sql_user_row. */
static bool scan_take_views_row(Scan *scan, sqlite3_value **values) {
    scan->job->host->level++;
    bool taken = scan->row(scan, values);
    scan->job->host->level--;
    return taken;
}

bool scan_run(Scan *scan, sqlite3_stmt *statement) {
    if (!job_ok(scan->job)) return false;
    scan->take_row = scan->source->ordinary ? scan->row : scan_take_views_row;
    Scan *outer = scan->job->host->scan;
    scan->job->host->scan = scan;
    /* Unsigned, since SQLite's count may wrap round. */
    uint32_t before = (uint32_t)sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_VM_STEP, 0);
    (scan->source->ordinary ? sql_row : sql_user_row)(scan->job, statement);
    scan->steps = (uint32_t)sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_VM_STEP, 0) - before;
    sqlite3_reset(statement);
    scan->job->host->scan = outer;
    return job_ok(scan->job);
}

bool scan_all(Scan *scan, const Json *where) {
    AUTO_FINALIZE sqlite3_stmt *query = scan_prepare(scan, where, NULL, "1", NULL);
    return scan_run(scan, query);
}

LocationText axes_shown_values(const Axes *axes, const Value *values) {
    LocationText shown = {""};
    for (int i = 0; i < MAX_AXES; i++) {
        int axis = axes->by_rows && i < KIND_PLANE ? 1 - i : i;
        const Column *column = axes_column(axes, axis);
        if (!column) continue;
        TEXT_APPEND(shown.text, "%s%.40s=%s", *shown.text ? ", " : "at (", column->name,
                    value_shown(&values[axis]).text);
    }
    if (*shown.text) TEXT_APPEND(shown.text, ")");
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
    scan_fail(scan, "%s has the node %s; nodes must be integers or text", value_shown(name).text);
    return POINT_FAILED;
}

static const char *scan_remedy(const Scan *scan, const Axes *axes, const Value *values) {
    const Value *x = &values[0];
    const Value *y = &values[1];
    bool numbers = x->numeric && y->numeric;
    if (x->type == SQLITE_TEXT && source_column(scan->source, x->bytes) == axes->x)
        return "It looks like a file's header: delete it, or use .import --skip 1";
    if (axes->z && numbers && value_is_blank(&values[2]))
        return "Give it a floor, or delete the row";
    if (numbers && !(x->is_integer && y->is_integer) && !scan->reading->spacing &&
        !scan->reading->blocks) {
        return "Correct the row, leave it out with the option \"where\", or choose other "
               "\"columns\"; for coordinates in metres or degrees, pass \"spacing\"";
    }
    return "Correct the row, leave it out with the option \"where\", or choose other \"columns\"";
}

PointResult scan_coordinates(Scan *scan, const Axes *axes, int end, sqlite3_value **stored,
                             Value *values) {
    const ReadOptions *reading = scan->reading;
    Value *own = values + (size_t)end * reading->kind;
    stored += (size_t)end * reading->kind;
    if (reading->kind == KIND_GRAPH) return scan_node(scan, stored[0], own);
    bool taken = true;
    bool blank = true;
    for (int axis = 0; axis < (int)reading->kind; axis++) {
        if (!value_read(scan->job, stored[axis], &own[axis])) return POINT_FAILED;
        if (!axes_column(axes, axis)) continue;
        taken &= read_options_takes(reading, axis, &own[axis]);
        blank &= value_is_blank(&own[axis]);
    }
    if (taken || blank) return taken ? POINT_READ : POINT_BLANK;
    scan_fail(scan, "%s has a row %s%s%s, but %s. %s", axes_shown_values(axes, values).text,
              end ? " with its other end " : "", end ? axes_shown_values(&axes[end], own).text : "",
              read_options_demand(reading), scan_remedy(scan, &axes[end], own));
    return POINT_FAILED;
}
