/* REPLACE deletes the rows in its way without firing a trigger. Those rows are its "victims" here,
 * and the triggers before an INSERT and an UPDATE log them. */
#include "store/tracking/schema.h"

#include "host/tokens.h"

enum { LOG_ROWS_KEPT = 65536, LOG_PRUNED_EVERY = 1024 };

/* Each write looks for an unknown unique index among this many of the schema's newest objects. To
 * look at all of them would make writes slower as the schema grows. */
enum { NEWEST_OBJECTS = 8 };

typedef enum { ON_INSERT, ON_UPDATE, ON_DELETE } WriteEvent;

/* What the SQL of the six triggers on the table is made from. */
typedef struct {
    Job *job;
    const Source *source;
    const Axes *axes;
    bool current;         /* the format is LOG_FORMAT */
    const Column *rowid;  /* or NULL */
    bool needs_generated; /* a coordinate or a unique key is a generated column */
    /* The start of a statement that adds to the log. The log has no constraint that could fail, so
     * the conflict clause of the user's statement makes no difference to it. */
    const char *insert;
    const char *old_cell, *new_cell, *victim_cell; /* the coordinates of `old`, `new` and `t` */

    /* Of the trigger that is being written. */
    WriteEvent event;
    sqlite3_str *victims;    /* its statements that log them */
    sqlite3_str *known_keys; /* a test that excludes each unique index that those cover */
} TriggerPlan;

/* The coordinates of a row, or with NULL the log's columns for them. For mem_free. */
static char *layout_cell(Job *job, const LogLayout *layout, const char *row) {
    sqlite3_str *list = sqlite3_str_new(NULL);
    for (int axis = 0; axis < (layout->format == LOG_FORMAT_PLANE ? 2 : MAX_AXES); axis++) {
        const Column *column = axes_column(&layout->axes, axis);
        if (row && column)
            sql_append_item(list, ", ", "%s.\"%w\"", row, column->name);
        else
            sql_append_item(list, ", ", "%c", row ? '0' : "xyz"[axis]);
    }
    return sql_finish(job, list);
}

/* A bit for the axis that a column is, or 0. With NULL, the bits of the axes that have none. */
static unsigned axes_bits(const Axes *axes, const Column *column) {
    return (axes->x == column ? 1U : 0) | (axes->y == column ? 2U : 0) |
           (axes->z == column ? 4U : 0);
}

/* Logs the rows `t` that pass a test. `rows` is the table, or a subquery. */
static void plan_log_victims(const TriggerPlan *plan, const char *rows, const char *test) {
    sqlite3_str *sql = plan->victims;
    sqlite3_str_appendf(sql, "%sSELECT random(), %s, 0 FROM %s AS t WHERE ", plan->insert,
                        plan->victim_cell, rows);
    if (plan->event == ON_UPDATE)
        sqlite3_str_appendf(sql, "(%s) IS NOT (%s) AND ", plan->victim_cell, plan->old_cell);
    sqlite3_str_appendf(sql, "%s;", test);
}

/* A subquery for the rows that a partial index covers, for mem_free. Without its condition SQLite
 * would not use the index. `keys` lists its columns. They are named, since those that `*` gives
 * have other names under PRAGMA full_column_names. */
static char *plan_covered_rows(const TriggerPlan *plan, const char *index, const char *keys) {
    AUTO_FREE char *definition = schema_sql(plan->job, plan->source, index);
    const char *rest = definition ? definition : "";
    Token token = token_next(&rest);
    while (token.size > 0 && !token_is(token, "WHERE"))
        token = token_next(&rest);
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql, "(SELECT %s", plan->current ? keys : "*");
    for (int axis = 0; plan->current && axis < MAX_AXES; axis++) {
        const Column *column = axes_column(plan->axes, axis);
        if (column) sqlite3_str_appendf(sql, ", \"%w\" AS \"%w\"", column->name, column->name);
    }
    sqlite3_str_appendf(sql, " FROM \"%w\" %s\n  )", plan->source->name, token.text);
    return sql_finish(plan->job, sql);
}

/* Under REPLACE, a NULL for a NOT NULL column becomes its default after our trigger has run, so
 * the victims are unknown. A row of the log that names no cell says so. */
static void plan_log_late_default(const TriggerPlan *plan, const Column *column) {
    if (!column->defaults_null) return;
    sqlite3_str_appendf(plan->victims,
                        "\n  INSERT INTO \"" LOG_PREFIX "%w\"(token, done) "
                        "SELECT random(), 0 WHERE new.\"%w\" IS NULL;",
                        plan->source->name, column->name);
}

/* Logs the victims of one unique index. `table` is the table's quoted name. */
static void plan_log_key(TriggerPlan *plan, const char *table, const char *index, bool partial) {
    Job *job = plan->job;
    sqlite3_str *tests = sqlite3_str_new(NULL);
    sqlite3_str *names = sqlite3_str_new(NULL);
    unsigned covered = axes_bits(plan->axes, NULL);
    bool has_expression = false;
    AUTO_FINALIZE sqlite3_stmt *parts =
        table_prepare(job, plan->source, "PRAGMA {db}.index_xinfo(%Q)", index);
    while (sql_row(job, parts) && sqlite3_column_int(parts, INDEX_INFO_IS_KEY)) {
        const Column *column = source_column(plan->source, sql_text(job, parts, INDEX_INFO_NAME));
        if (!column || sqlite3_column_type(parts, INDEX_INFO_NAME) == SQLITE_NULL) {
            has_expression = true;
            continue;
        }
        covered |= axes_bits(plan->axes, column);
        plan->needs_generated |= column->generated;
        plan_log_late_default(plan, column);
        sql_append_item(tests, " AND ", "t.\"%w\" = new.\"%w\" COLLATE \"%w\"", column->name,
                        column->name, sql_text(job, parts, INDEX_INFO_COLLATION));
        sql_append_item(names, ", ", "\"%w\" AS \"%w\"", column->name, column->name);
    }
    AUTO_FREE char *test = sql_finish(job, tests);
    AUTO_FREE char *keys = sql_finish(job, names);
    if (strncmp(index, "sqlite_", strlen("sqlite_")) != 0)
        sqlite3_str_appendf(plan->known_keys, " AND name <> %Q", index);
    /* With all coordinates in the key, the victim is the cell that is logged anyway. */
    if (covered == (1U << MAX_AXES) - 1) return;
    if (has_expression) {
        job_fail(job,
                 "%s cannot be tracked, since REPLACE could remove rows unseen through %s, a "
                 "unique index on an expression; index a generated column instead",
                 plan->source->name, index);
    }
    AUTO_FREE char *rows = partial ? plan_covered_rows(plan, index, keys) : NULL;
    plan_log_victims(plan, partial ? rows : table, test);
}

/* Logs the victims of the rowid, and of each unique index. The order of an index list changes with
 * VACUUM and .dump, so they are taken by name. */
static void plan_log_keys(TriggerPlan *plan) {
    Job *job = plan->job;
    const Column *rowid = plan->rowid;
    AUTO_FREE char *table = sql_format(job, "\"%w\"", plan->source->name);
    if (rowid && (plan->event == ON_UPDATE || plan->axes->x != rowid)) {
        AUTO_FREE char *test = sql_format(job, "t.%s = new.%s", rowid->name, rowid->name);
        plan_log_victims(plan, table, test);
    }
    AUTO_FINALIZE sqlite3_stmt *list =
        table_prepare(job, plan->source, "PRAGMA {db}.index_list({name})");
    /* Each pass over the list finds the least name above the last. */
    for (char *next = mem_copy_text(job, ""); next; sqlite3_reset(list)) {
        AUTO_FREE char *last = next;
        bool partial = false;
        for (next = NULL; sql_row(job, list);) {
            const char *name = sql_text(job, list, INDEX_LIST_NAME);
            if (!sqlite3_column_int(list, INDEX_LIST_UNIQUE) || strcmp(name, last) <= 0 ||
                (next && strcmp(name, next) > 0))
                continue;
            mem_free(next);
            next = mem_copy_text(job, name);
            partial = sqlite3_column_int(list, INDEX_LIST_PARTIAL);
        }
        if (next) plan_log_key(plan, table, next, partial);
    }
    /* A generated column may depend on any other. Before an UPDATE, SQLite computes it from those
     * that a trigger names, and takes the rest for NULL. */
    if (!plan->needs_generated) return;
    VEC_EACH (column, &plan->source->columns) {
        if (plan->event == ON_UPDATE)
            sqlite3_str_appendf(plan->victims, "\n  SELECT new.\"%w\" WHERE 0;", column->name);
        plan_log_late_default(plan, column);
    }
}

/* Appends the values that are logged before an INSERT or UPDATE. `done` is -1 if the write may have
 * a victim that is not logged: through a unique index that is newer than the trigger, or through a
 * key that depends on an INTEGER PRIMARY KEY which SQLite has yet to choose, and shows as -1. */
static void plan_append_replacing(const TriggerPlan *plan, sqlite3_str *sql, const char *cell,
                                  const char *known_keys) {
    const Source *source = plan->source;
    const Column *new_rowid = plan->event == ON_INSERT ? plan->rowid : NULL;
    const char *schema =
        strcmp(source->database->name, "temp") == 0 ? "sqlite_temp_master" : "sqlite_master";
    if (new_rowid && plan->axes->x == new_rowid) {
        /* A rowid that SQLite has yet to choose will be the next one, or else above it. */
        sqlite3_str_appendf(
            sql, "coalesce(nullif(new.%s, -1), (SELECT max(t.%s) + 1 FROM \"%w\" AS t), 1), 0, 0",
            new_rowid->name, new_rowid->name, source->name);
    } else {
        sqlite3_str_appendf(sql, "%s", cell);
    }
    sqlite3_str_appendf(
        sql,
        ", -(EXISTS (SELECT 1 FROM %s WHERE rowid > (SELECT max(rowid) FROM %s) - %d"
        "\n    AND type = 'index' AND tbl_name = %Q AND sql GLOB 'CREATE UNIQUE*'%s)",
        schema, schema, NEWEST_OBJECTS, source->name, known_keys);
    const Column *id = new_rowid ? source_primary_key(source) : NULL;
    if (id && (plan->needs_generated || axes_bits(plan->axes, id)))
        sqlite3_str_appendf(sql, " OR new.\"%w\" IS -1", id->name);
    sqlite3_str_appendall(sql, "))");
}

/* A cell is logged before it changes, since a user's trigger can stop ours from running after; and
 * after, since a user's trigger can search in between. In the current format the victims follow the
 * written row, so a reader that remembers that row as pending remembers them too. */
static void plan_add_trigger(TriggerPlan *plan, Script *script, bool after) {
    static const char *const events[][2] = {
        {"insert", "INSERT"}, {"update", "UPDATE"}, {"delete", "DELETE"}};
    Job *job = plan->job;
    bool replaces = !after && plan->event != ON_DELETE;
    plan->victims = sqlite3_str_new(NULL);
    plan->known_keys = sqlite3_str_new(NULL);
    if (replaces) plan_log_keys(plan);
    AUTO_FREE char *victims = sql_finish(job, plan->victims);
    AUTO_FREE char *known_keys = sql_finish(job, plan->known_keys);

    /* VALUES is quicker than SELECT, for which SQLite opens a temporary table. */
    const char *cell = plan->event == ON_INSERT ? plan->new_cell : plan->old_cell;
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql, "%s%s%srandom(), ", plan->current ? "" : victims, plan->insert,
                        plan->current ? "VALUES (" : "SELECT ");
    if (plan->current && replaces)
        plan_append_replacing(plan, sql, cell, known_keys);
    else
        sqlite3_str_appendf(sql, "%s, %d%s", cell, after, plan->current ? ")" : "");
    /* An UPDATE that moves its row changes a second cell. */
    for (int axis = 0, tests = 0; plan->event == ON_UPDATE && axis < MAX_AXES; axis++) {
        const Column *column = axes_column(plan->axes, axis);
        if (!column) continue;
        if (tests == 0)
            sqlite3_str_appendf(sql, ";%sSELECT random(), %s, %d", plan->insert, plan->new_cell,
                                after);
        sqlite3_str_appendf(sql, " %s new.\"%w\" IS NOT old.\"%w\"", tests++ ? "OR" : "WHERE",
                            column->name, column->name);
    }
    AUTO_FREE char *body = sql_finish(job, sql);
    script_add(job, script, plan->source,
               "CREATE TRIGGER \"" LOG_PREFIX "%w_%s_%s\" %s %s ON {table} BEGIN%s;%s\nEND",
               plan->source->name, after ? "after" : "before", events[plan->event][0],
               after ? "AFTER" : "BEFORE", events[plan->event][1], body,
               plan->current ? victims : "");
}

/* The log prunes itself. Any other change to its rows deletes the header, and so ends its use. In
 * the current format pruning spares rowid 1, which the header has after a restore from a dump. */
static void script_add_log_triggers(Job *job, Script *script, const Source *source, bool current) {
    const char *number = current ? "rowid" : "seq";
    script_add(job, script, source,
               "CREATE TRIGGER \"" LOG_PREFIX "%w_prune\" AFTER INSERT ON {log} "
               "WHEN new.%s %% %d = 0 BEGIN\n"
               "  DELETE FROM {log} WHERE %s BETWEEN %d AND new.%s - %d;\nEND",
               source->name, number, LOG_PRUNED_EVERY, number, current ? 2 : 1, number,
               LOG_ROWS_KEPT);
    script_add(job, script, source,
               "CREATE TRIGGER \"" LOG_PREFIX "%w_altered\" AFTER UPDATE ON {log} "
               "WHEN old.%s > 0 BEGIN\n  DELETE FROM {log} WHERE seq = 0;\nEND",
               source->name, number);
    script_add(job, script, source,
               "CREATE TRIGGER \"" LOG_PREFIX "%w_cut\" AFTER DELETE ON {log}\n"
               "WHEN old.%s > (SELECT max(%s) FROM {log}) - %d BEGIN\n"
               "  DELETE FROM {log} WHERE seq = 0;\nEND",
               source->name, number, number, LOG_ROWS_KEPT);
}

Script tracking_script(Job *job, const Source *source, const LogLayout *layout) {
    AUTO_FREE char *columns = layout_cell(job, layout, NULL);
    AUTO_FREE char *old_cell = layout_cell(job, layout, "old");
    AUTO_FREE char *new_cell = layout_cell(job, layout, "new");
    AUTO_FREE char *victim_cell = layout_cell(job, layout, "t");
    AUTO_FREE char *insert = sql_format(
        job, "\n  INSERT INTO \"" LOG_PREFIX "%w\"(token, %s, done) ", source->name, columns);
    bool current = layout->format == LOG_FORMAT;
    TriggerPlan plan = {
        job,      source,   &layout->axes, current, source_rowid(source), .insert = insert,
        old_cell, new_cell, victim_cell};
    VEC_EACH (column, &source->columns)
        plan.needs_generated |= column->generated && axes_bits(plan.axes, column);

    /* The session extension ignores a row whose primary key is NULL, as `seq` is in every row but
     * the header. So changesets leave the log out, and each copy's triggers write its own. */
    Script script = {0};
    script_add(job, &script, source, "CREATE TABLE {log}(seq %sPRIMARY KEY, token, %s, done)",
               current ? "" : "INTEGER ", columns);
    for (plan.event = ON_INSERT; plan.event <= ON_DELETE; plan.event++) {
        plan_add_trigger(&plan, &script, false);
        plan_add_trigger(&plan, &script, true);
    }
    script_add_log_triggers(job, &script, source, current);
    /* sqlite3_blob_write fires no trigger, but is refused on a table that has an index on an
     * expression. This one is always empty. It also makes VACUUM keep the table's rowids. */
    if (current) {
        script_add(job, &script, source,
                   "CREATE INDEX \"" LOG_PREFIX "%w_no_blob_writes\" ON {table}(0 + 0) WHERE 0",
                   source->name);
    }
    return script;
}

bool tracking_exists(Job *job, const Source *source, const LogLayout *layout) {
    if (layout->format == 0 || layout->format > LOG_FORMAT) return false;
    AUTO_SCRIPT Script script = tracking_script(job, source, layout);
    bool exists = script_exists(job, &script, source);
    if (job->code == SQLITE_ERROR) job_clear_error(job);
    return exists;
}

LogLayout tracking_header(Job *job, const Source *source) {
    enum { TOKEN, X };
    int known = 0;
    bool has_z = false;
    AUTO_FINALIZE sqlite3_stmt *list = table_prepare(job, source, "PRAGMA {db}.table_info({log})");
    while (sql_row(job, list)) {
        const char *column = sql_text(job, list, 1);
        known += !strcmp(column, "seq") || !strcmp(column, "token") || !strcmp(column, "x") ||
                 !strcmp(column, "y");
        has_z |= !strcmp(column, "z");
    }
    if (known < 4) return (LogLayout){0};

    AUTO_FINALIZE sqlite3_stmt *header = table_prepare(
        job, source, "SELECT token, x, y, %s FROM {db}.{log} WHERE seq = 0", has_z ? "z" : "NULL");
    if (!sql_row(job, header) || sqlite3_column_type(header, TOKEN) != SQLITE_INTEGER)
        return (LogLayout){0};
    LogLayout layout = {.format = sqlite3_column_int64(header, TOKEN)};
    const Column **columns[] = {&layout.axes.x, &layout.axes.y, &layout.axes.z};
    for (int axis = 0; axis < MAX_AXES && layout.format <= LOG_FORMAT; axis++) {
        if (sqlite3_column_type(header, X + axis) == SQLITE_NULL) continue;
        const char *name = sql_text(job, header, X + axis);
        const Column *column = source_column(source, name);
        if (!column) column = source_rowid(source);
        if (!column || sqlite3_stricmp(column->name, name) != 0) return (LogLayout){0};
        *columns[axis] = column;
    }
    bool old_format = layout.axes.x && layout.axes.y &&
                      layout.format == (layout.axes.z ? LOG_FORMAT_FLOORS : LOG_FORMAT_PLANE);
    return layout.format >= LOG_FORMAT || old_format ? layout : (LogLayout){0};
}

bool table_is_flat(Job *job, const Source *source, const Axes *axes) {
    AUTO_FINALIZE sqlite3_stmt *list = table_prepare(job, source, "PRAGMA {db}.index_list({name})");
    while (sql_row(job, list)) {
        if (!sqlite3_column_int(list, INDEX_LIST_UNIQUE)) continue;
        AUTO_FINALIZE sqlite3_stmt *parts = table_prepare(
            job, source, "PRAGMA {db}.index_xinfo(%Q)", sql_text(job, list, INDEX_LIST_NAME));
        unsigned covered = 0;
        while (sql_row(job, parts) && sqlite3_column_int(parts, INDEX_INFO_IS_KEY))
            covered |=
                axes_bits(axes, source_column(source, sql_text(job, parts, INDEX_INFO_NAME)));
        if (covered == (1U << KIND_PLANE) - 1) return true;
    }
    return false;
}
