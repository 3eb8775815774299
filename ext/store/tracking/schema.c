#include "store/tracking/schema.h"

#include "host/sql.h"
#include "host/tokens.h"

#include <string.h>

/* Columns of the pragmas index_list and index_xinfo. */
enum { INDEX_NAME = 1, INDEX_UNIQUE, INDEX_PARTIAL = 4 };
enum { PART_NAME = 2, PART_COLLATION = 4, PART_IS_KEY };

/* Each write looks for an unknown unique index among this many of the schema's newest objects. To
 * look at all of them would make writes slower as the schema grows. */
enum { NEWEST_OBJECTS = 8 };

typedef struct {
    Job *job;
    const Source *source;
    const Axes *axes;
    SchemaObjects *objects;
    bool current;         /* the format is LOG_FORMAT */
    int axis_count;       /* of the log's columns x, y and z */
    const Column *rowid;  /* or NULL */
    bool needs_generated; /* a coordinate or a unique key is a generated column */

    /* Of the trigger that is being written. */
    bool updates;            /* it is for UPDATE */
    sqlite3_str *victims;    /* its statements that log the rows which REPLACE would delete */
    sqlite3_str *known_keys; /* a test that excludes each unique index that those cover */
} TriggerPlan;

static void plan_add(TriggerPlan *plan, const char *type, const char *suffix, sqlite3_str *body) {
    schema_objects_add(plan->job, plan->objects, type, body, LOG_PREFIX "%s%s", plan->source->name,
                       suffix);
}

/* Appends the coordinates of a row, or with NULL the log's columns for them. */
static void plan_append_axes(const TriggerPlan *plan, sqlite3_str *sql, const char *row) {
    for (int axis = 0; axis < plan->axis_count; axis++) {
        const Column *column = axes_column(plan->axes, axis);
        if (axis > 0) sqlite3_str_appendall(sql, ", ");
        if (row && column)
            sqlite3_str_appendf(sql, "%s.\"%w\"", row, column->name);
        else
            sqlite3_str_appendchar(sql, 1, (row ? "000" : "xyz")[axis]);
    }
}

/* A bit for the axis that a column is, or 0. With NULL, the bits of the axes that have none. */
static unsigned axes_bits(const Axes *axes, const Column *column) {
    unsigned bits = 0;
    for (int axis = 0; axis < MAX_AXES; axis++)
        bits |= (unsigned)(axes_column(axes, axis) == column) << axis;
    return bits;
}

/* Begins a statement that adds to the log. The log has no constraint that could fail, so the
 * conflict clause of the user's statement makes no difference to it. */
static void plan_begin_insert(const TriggerPlan *plan, sqlite3_str *sql) {
    sqlite3_str_appendf(sql, "\n  INSERT INTO \"" LOG_PREFIX "%w\"(token, ", plan->source->name);
    plan_append_axes(plan, sql, NULL);
    sqlite3_str_appendall(sql, ", done) ");
}

/* Appends a statement that logs the cell of `row`, for the caller to add clauses to and end. */
static void plan_log_select(const TriggerPlan *plan, sqlite3_str *sql, const char *row, bool done) {
    plan_begin_insert(plan, sql);
    sqlite3_str_appendall(sql, "SELECT random(), ");
    plan_append_axes(plan, sql, row);
    sqlite3_str_appendf(sql, ", %d", done);
}

/* Appends the rows that a partial index covers. Without its condition SQLite would not use it.
 * The columns that `*` gives have other names under PRAGMA full_column_names. */
static void plan_append_covered_rows(const TriggerPlan *plan, const char *index, const char *keys) {
    Job *job = plan->job;
    sqlite3_stmt *query =
        sql_prepare(job, "SELECT sql FROM \"%w\".sqlite_schema WHERE type = 'index' AND name = %Q",
                    plan->source->database->name, index);
    const char *sql = sql_row(job, query) ? sql_text(job, query, 0) : "";
    Token token = token_next(&sql);
    while (token.size > 0 && !token_is(token, "WHERE"))
        token = token_next(&sql);
    sqlite3_str_appendf(plan->victims, "(SELECT %s", plan->current ? keys : "*");
    for (int axis = 0; plan->current && axis < MAX_AXES; axis++) {
        const Column *column = axes_column(plan->axes, axis);
        if (column)
            sqlite3_str_appendf(plan->victims, ", \"%w\" AS \"%w\"", column->name, column->name);
    }
    sqlite3_str_appendf(plan->victims, " FROM \"%w\" %s\n  )", plan->source->name, token.text);
    sqlite3_finalize(query);
}

/* Begins a statement that logs other rows, `t`. The caller adds the test that finds them. `keys`
 * lists the columns of the partial index, if there is one. */
static sqlite3_str *plan_victims_where(const TriggerPlan *plan, const char *partial_index,
                                       const char *keys) {
    sqlite3_str *sql = plan->victims;
    plan_log_select(plan, sql, "t", false);
    sqlite3_str_appendall(sql, " FROM ");
    if (partial_index)
        plan_append_covered_rows(plan, partial_index, keys);
    else
        sqlite3_str_appendf(sql, "\"%w\"", plan->source->name);
    sqlite3_str_appendall(sql, " AS t WHERE ");
    if (plan->updates) {
        sqlite3_str_appendall(sql, "(");
        plan_append_axes(plan, sql, "t");
        sqlite3_str_appendall(sql, ") IS NOT (");
        plan_append_axes(plan, sql, "old");
        sqlite3_str_appendall(sql, ") AND ");
    }
    return sql;
}

/* Under REPLACE, a NULL for a NOT NULL column becomes its default after our trigger has run, so
 * the rows in its way are unknown. A row of the log that names no cell says so. */
static void plan_add_late_default(const TriggerPlan *plan, const Column *column) {
    if (!column->defaults_null) return;
    sqlite3_str_appendf(plan->victims,
                        "\n  INSERT INTO \"" LOG_PREFIX "%w\"(token, done) "
                        "SELECT random(), 0 WHERE new.\"%w\" IS NULL;",
                        plan->source->name, column->name);
}

/* A generated column may depend on any other. Before an UPDATE, SQLite computes it from those that
 * a trigger names, and takes the rest for NULL. */
static void plan_add_generated(const TriggerPlan *plan) {
    const Column *columns = plan->source->columns.items;
    for (const Column *at = columns; at < columns + plan->source->columns.count; at++) {
        if (plan->updates)
            sqlite3_str_appendf(plan->victims, "\n  SELECT new.\"%w\" WHERE 0;", at->name);
        plan_add_late_default(plan, at);
    }
}

/* REPLACE deletes the rows in its way without firing a trigger, so they are logged beforehand. */
static void plan_add_key(TriggerPlan *plan, const char *index, bool partial) {
    Job *job = plan->job;
    sqlite3_str *tests = sqlite3_str_new(NULL);
    sqlite3_str *names = sqlite3_str_new(NULL);
    unsigned covered = axes_bits(plan->axes, NULL);
    bool has_expression = false;
    sqlite3_stmt *list =
        sql_prepare(job, "PRAGMA \"%w\".index_xinfo(%Q)", plan->source->database->name, index);
    while (sql_row(job, list) && sqlite3_column_int(list, PART_IS_KEY)) {
        const Column *column = source_column(plan->source, sql_text(job, list, PART_NAME));
        if (!column || sqlite3_column_type(list, PART_NAME) == SQLITE_NULL) {
            has_expression = true;
            continue;
        }
        covered |= axes_bits(plan->axes, column);
        plan->needs_generated |= column->generated;
        plan_add_late_default(plan, column);
        bool first = sqlite3_str_length(tests) == 0;
        sqlite3_str_appendf(tests, "%st.\"%w\" = new.\"%w\" COLLATE \"%w\"", first ? "" : " AND ",
                            column->name, column->name, sql_text(job, list, PART_COLLATION));
        sqlite3_str_appendf(names, "%s\"%w\" AS \"%w\"", first ? "" : ", ", column->name,
                            column->name);
    }
    sqlite3_finalize(list);
    char *test = sql_finish(job, tests);
    char *keys = sql_finish(job, names);
    /* With all coordinates in the key, the row in the way is the cell that is logged anyway. */
    if (keys && covered != (1U << MAX_AXES) - 1) {
        if (has_expression) {
            job_record(job, SQLITE_ERROR,
                       "%s cannot be tracked, since REPLACE could remove rows unseen through %s, a "
                       "unique index on an expression; index a generated column instead",
                       plan->source->name, index);
        }
        sqlite3_str_appendf(plan_victims_where(plan, partial ? index : NULL, keys), "%s;", test);
    }
    if (strncmp(index, "sqlite_", strlen("sqlite_")) != 0)
        sqlite3_str_appendf(plan->known_keys, " AND name <> %Q", index);
    mem_free(test);
    mem_free(keys);
}

/* The order of an index list changes with VACUUM and .dump, so the keys are taken by name. */
static void plan_add_keys(TriggerPlan *plan) {
    Job *job = plan->job;
    char *last = mem_copy_text(job, "");
    sqlite3_stmt *list = sql_prepare(job, "PRAGMA \"%w\".index_list(%Q)",
                                     plan->source->database->name, plan->source->name);
    while (last) {
        char *next = NULL;
        bool partial = false;
        while (sql_row(job, list)) {
            const char *name = sql_text(job, list, INDEX_NAME);
            if (!sqlite3_column_int(list, INDEX_UNIQUE) || strcmp(name, last) <= 0 ||
                (next && strcmp(name, next) > 0))
                continue;
            mem_free(next);
            next = mem_copy_text(job, name);
            partial = sqlite3_column_int(list, INDEX_PARTIAL);
        }
        sqlite3_reset(list);
        if (next) plan_add_key(plan, next, partial);
        mem_free(last);
        last = next;
    }
    sqlite3_finalize(list);
}

static void plan_add_victims(TriggerPlan *plan) {
    const Column *rowid = plan->rowid;
    if (rowid && (plan->updates || plan->axes->x != rowid)) {
        sqlite3_str_appendf(plan_victims_where(plan, NULL, NULL), "t.%s = new.%s;", rowid->name,
                            rowid->name);
    }
    plan_add_keys(plan);
    if (plan->needs_generated) plan_add_generated(plan);
}

/* Appends `done` for the row before an INSERT or UPDATE. It is -1 if the write may remove a row
 * that is not logged: through a unique index that is newer than the trigger, or through a key that
 * depends on an INTEGER PRIMARY KEY which SQLite has yet to choose, and shows as -1 until then. */
static void plan_append_doubt(const TriggerPlan *plan, sqlite3_str *sql, const char *known_keys) {
    const Source *source = plan->source;
    const char *schema =
        strcmp(source->database->name, "temp") == 0 ? "sqlite_temp_master" : "sqlite_master";
    sqlite3_str_appendf(
        sql,
        "-(EXISTS (SELECT 1 FROM %s WHERE rowid > (SELECT max(rowid) FROM %s) - %d"
        "\n    AND type = 'index' AND tbl_name = %Q AND sql GLOB 'CREATE UNIQUE*'%s)",
        schema, schema, NEWEST_OBJECTS, source->name, known_keys);
    const Column *id = plan->rowid && !plan->updates ? primary_key_column(plan->job, source) : NULL;
    if (id && (plan->needs_generated || axes_bits(plan->axes, id)))
        sqlite3_str_appendf(sql, " OR new.\"%w\" IS -1", id->name);
    sqlite3_str_appendall(sql, ")");
}

/* Appends the statement that logs the written row itself. VALUES is quicker than SELECT, for which
 * SQLite opens a temporary table. `known_keys` is NULL unless the write may replace other rows. */
static void plan_log_values(const TriggerPlan *plan, sqlite3_str *sql, const char *row, bool done,
                            const char *known_keys) {
    plan_begin_insert(plan, sql);
    sqlite3_str_appendall(sql, "VALUES (random(), ");
    const Column *rowid = plan->rowid;
    if (known_keys && !plan->updates && rowid && plan->axes->x == rowid) {
        /* A rowid that SQLite has yet to choose will be the next one, or else above it. */
        sqlite3_str_appendf(sql,
                            "coalesce(nullif(new.%s, -1), (SELECT max(t.%s) + 1 FROM \"%w\" AS t), "
                            "1), 0, 0",
                            rowid->name, rowid->name, plan->source->name);
    } else {
        plan_append_axes(plan, sql, row);
    }
    sqlite3_str_appendall(sql, ", ");
    if (known_keys)
        plan_append_doubt(plan, sql, known_keys);
    else
        sqlite3_str_appendf(sql, "%d", done);
    sqlite3_str_appendall(sql, ")");
}

/* Appends the statement that logs where an UPDATE has moved its row. */
static void plan_log_move(const TriggerPlan *plan, sqlite3_str *sql, bool done) {
    const char *word = "WHERE";
    for (int axis = 0; axis < MAX_AXES; axis++) {
        const Column *column = axes_column(plan->axes, axis);
        if (!column) continue;
        if (*word == 'W') {
            sqlite3_str_appendall(sql, ";");
            plan_log_select(plan, sql, "new", done);
        }
        sqlite3_str_appendf(sql, " %s new.\"%w\" IS NOT old.\"%w\"", word, column->name,
                            column->name);
        word = "OR";
    }
}

/* A cell is logged before it changes, since a user's trigger can stop ours from running after; and
 * after, since a user's trigger can search in between. In the current format the victims follow the
 * written row, so a reader that remembers that row as pending remembers them too. */
static void plan_add_write_trigger(TriggerPlan *plan, const char *event, const char *suffix,
                                   bool after) {
    bool inserts = strcmp(event, "INSERT") == 0;
    bool deletes = strcmp(event, "DELETE") == 0;
    bool replaces = !after && !deletes;
    plan->updates = !inserts && !deletes;
    plan->victims = sqlite3_str_new(NULL);
    plan->known_keys = sqlite3_str_new(NULL);
    if (replaces) plan_add_victims(plan);
    char *victims = sql_finish(plan->job, plan->victims);
    char *known_keys = sql_finish(plan->job, plan->known_keys);

    const char *row = inserts ? "new" : "old";
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql, " %s %s ON \"%w\" BEGIN%s", after ? "AFTER" : "BEFORE", event,
                        plan->source->name, plan->current ? "" : victims);
    if (plan->current)
        plan_log_values(plan, sql, row, after, replaces ? known_keys : NULL);
    else
        plan_log_select(plan, sql, row, after);
    if (plan->updates) plan_log_move(plan, sql, after);
    sqlite3_str_appendf(sql, ";%s\nEND", plan->current ? victims : "");
    plan_add(plan, "TRIGGER", suffix, sql);
    mem_free(victims);
    mem_free(known_keys);
}

/* The log prunes itself. Any other change to its rows deletes the header, and so ends its use. In
 * the current format pruning spares rowid 1, which the header has after a restore from a dump. */
static void plan_add_log_triggers(TriggerPlan *plan) {
    const char *table = plan->source->name;
    const char *number = plan->current ? "rowid" : "seq";
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql,
                        " AFTER INSERT ON \"" LOG_PREFIX "%w\" WHEN new.%s %% %d = 0 BEGIN\n"
                        "  DELETE FROM \"" LOG_PREFIX
                        "%w\" WHERE %s BETWEEN %d AND new.%s - %d;\nEND",
                        table, number, LOG_PRUNED_EVERY, table, number, plan->current ? 2 : 1,
                        number, LOG_ROWS_KEPT);
    plan_add(plan, "TRIGGER", "_prune", sql);
    sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql,
                        " AFTER UPDATE ON \"" LOG_PREFIX "%w\" WHEN old.%s > 0 BEGIN\n"
                        "  DELETE FROM \"" LOG_PREFIX "%w\" WHERE seq = 0;\nEND",
                        table, number, table);
    plan_add(plan, "TRIGGER", "_altered", sql);
    sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql,
                        " AFTER DELETE ON \"" LOG_PREFIX "%w\"\n"
                        "WHEN old.%s > (SELECT max(%s) FROM \"" LOG_PREFIX "%w\") - %d BEGIN\n"
                        "  DELETE FROM \"" LOG_PREFIX "%w\" WHERE seq = 0;\nEND",
                        table, number, number, table, LOG_ROWS_KEPT, table);
    plan_add(plan, "TRIGGER", "_cut", sql);
}

bool track_schema_is_flat(Job *job, const Source *source, const Axes *axes) {
    const char *schema = source->database->name;
    bool flat = false;
    sqlite3_stmt *list = sql_prepare(job, "PRAGMA \"%w\".index_list(%Q)", schema, source->name);
    while (!flat && sql_row(job, list)) {
        if (!sqlite3_column_int(list, INDEX_UNIQUE)) continue;
        sqlite3_stmt *parts = sql_prepare(job, "PRAGMA \"%w\".index_xinfo(%Q)", schema,
                                          sql_text(job, list, INDEX_NAME));
        unsigned held = 0;
        while (sql_row(job, parts) && sqlite3_column_int(parts, PART_IS_KEY))
            held |= axes_bits(axes, source_column(source, sql_text(job, parts, PART_NAME)));
        sqlite3_finalize(parts);
        flat = held == (1U << KIND_PLANE) - 1;
    }
    sqlite3_finalize(list);
    return flat;
}

bool track_schema_plan(Job *job, const Source *source, const LogLayout *layout,
                       SchemaObjects *objects) {
    static const char *const events[][3] = {{"INSERT", "_before_insert", "_after_insert"},
                                            {"UPDATE", "_before_update", "_after_update"},
                                            {"DELETE", "_before_delete", "_after_delete"}};
    TriggerPlan plan = {.job = job,
                        .source = source,
                        .axes = &layout->axes,
                        .objects = objects,
                        .current = layout->format == LOG_FORMAT,
                        .axis_count = layout->format == LOG_FORMAT_PLANE ? KIND_PLANE : MAX_AXES,
                        .rowid = rowid_column(job, source)};
    for (int axis = 0; axis < MAX_AXES; axis++) {
        const Column *column = axes_column(plan.axes, axis);
        plan.needs_generated |= column && column->generated;
    }
    /* The session extension ignores a row whose primary key is NULL, as `seq` is in every row but
     * the header. So changesets leave the log out, and each copy's triggers write its own. */
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql, "(seq %sPRIMARY KEY, token, ", plan.current ? "" : "INTEGER ");
    plan_append_axes(&plan, sql, NULL);
    sqlite3_str_appendall(sql, ", done)");
    plan_add(&plan, "TABLE", "", sql);
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        plan_add_write_trigger(&plan, events[i][0], events[i][1], false);
        plan_add_write_trigger(&plan, events[i][0], events[i][2], true);
    }
    plan_add_log_triggers(&plan);
    if (!plan.current) return job_ok(job);
    /* sqlite3_blob_write fires no trigger, but is refused on a table that has an index on an
     * expression. This one is always empty. It also makes VACUUM keep the table's rowids. */
    sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql, " ON \"%w\"(0 + 0) WHERE 0", source->name);
    plan_add(&plan, "INDEX", "_no_blob_writes", sql);
    return job_ok(job);
}

bool track_schema_exists(Job *job, const Source *source, const LogLayout *layout) {
    if (layout->format == 0) return false;
    SchemaObjects objects = {0};
    bool exists = track_schema_plan(job, source, layout, &objects) &&
                  schema_objects_exist(job, source, &objects);
    schema_objects_free(&objects);
    if (job->code == SQLITE_ERROR) job_clear_error(job);
    return exists;
}

/* The layout that a header states in its columns from `first` on, or zeros if it makes no sense. */
static LogLayout header_layout(Job *job, const Source *source, int64_t format, sqlite3_stmt *header,
                               int first) {
    const Column *columns[MAX_AXES] = {0};
    for (int axis = 0; axis < MAX_AXES; axis++) {
        if (sqlite3_column_type(header, first + axis) == SQLITE_NULL) continue;
        const char *name = sql_text(job, header, first + axis);
        const Column *column = source_column(source, name);
        if (!column) column = rowid_column(job, source);
        if (!column || sqlite3_stricmp(column->name, name) != 0) return (LogLayout){0};
        columns[axis] = column;
    }
    Axes axes = {.x = columns[0], .y = columns[1], .z = columns[2]};
    bool known = format == LOG_FORMAT ||
                 (axes.x && axes.y && format == (axes.z ? LOG_FORMAT_FLOORS : LOG_FORMAT_PLANE));
    return known ? (LogLayout){(int)format, axes} : (LogLayout){0};
}

int64_t track_schema_header(Job *job, const Source *source, LogLayout *layout) {
    enum { TOKEN, X };
    const char *schema = source->database->name;
    *layout = (LogLayout){0};
    sqlite3_stmt *query =
        sql_prepare(job, "PRAGMA \"%w\".table_info('" LOG_PREFIX "%q')", schema, source->name);
    int known = 0;
    bool has_z = false;
    while (sql_row(job, query)) {
        const char *column = sql_text(job, query, 1);
        known += !strcmp(column, "seq") || !strcmp(column, "token") || !strcmp(column, "x") ||
                 !strcmp(column, "y");
        has_z |= !strcmp(column, "z");
    }
    sqlite3_finalize(query);
    if (known < 4) return 0;

    int64_t format = 0;
    query =
        sql_prepare(job, "SELECT token, x, y, %s FROM \"%w\".\"" LOG_PREFIX "%w\" WHERE seq = 0",
                    has_z ? "z" : "NULL", schema, source->name);
    if (sql_row(job, query) && sqlite3_column_type(query, TOKEN) == SQLITE_INTEGER) {
        format = sqlite3_column_int64(query, TOKEN);
        *layout = header_layout(job, source, format, query, X);
    }
    sqlite3_finalize(query);
    return format;
}
