#include "store/tracking/schema.h"

#include "host/sql.h"

#include <string.h>

/* Columns of the pragmas index_list and index_xinfo. */
enum { INDEX_NAME = 1, INDEX_UNIQUE, INDEX_PARTIAL = 4 };
enum { PART_NAME = 2, PART_COLLATION = 4, PART_IS_KEY };

typedef struct {
    Job *job;
    const Source *source;
    const Axes *axes;
    TrackSchema *schema;
    bool needs_generated; /* a coordinate or a key is a generated column */
    bool updates;         /* the trigger being written is for UPDATE */
    sqlite3_str *victims; /* its statements that log the rows in a write's way */
} Planner;

static void planner_add(Planner *planner, const char *type, const char *suffix, sqlite3_str *body) {
    Job *job = planner->job;
    sqlite3_str *name = sqlite3_str_new(NULL);
    sqlite3_str_appendf(name, LOG_PREFIX "%s%s", planner->source->name, suffix);
    TrackObject object = {type, sql_finish(job, name), sql_finish(job, body)};
    if (job_ok(job) && VEC_PUSH(job, planner->schema, object)) return;
    mem_free(object.name);
    mem_free(object.body);
}

/* Appends the coordinates of a row, or with NULL the log's columns for them. */
static void axes_append(sqlite3_str *sql, const Axes *axes, const char *row) {
    for (int axis = 0; axis < (int)axes_kind(axes); axis++) {
        if (axis > 0) sqlite3_str_appendall(sql, ", ");
        if (row)
            sqlite3_str_appendf(sql, "%s.\"%w\"", row, axes_column(axes, axis)->name);
        else
            sqlite3_str_appendchar(sql, 1, "xyz"[axis]);
    }
}

/* A bit for the axis that a column is, or 0. */
static unsigned axes_bit(const Axes *axes, const Column *column) {
    for (int axis = 0; axis < (int)axes_kind(axes); axis++) {
        if (axes_column(axes, axis) == column) return 1U << axis;
    }
    return 0;
}

/* Begins a statement that logs the cell of `row`. The log has no constraint that could fail, so the
 * conflict clause of the user's statement makes no difference to it. */
static void planner_log(const Planner *planner, sqlite3_str *sql, const char *row, bool done) {
    sqlite3_str_appendf(sql, "\n  INSERT INTO \"" LOG_PREFIX "%w\"(token, ", planner->source->name);
    axes_append(sql, planner->axes, NULL);
    sqlite3_str_appendall(sql, ", done) SELECT random(), ");
    axes_append(sql, planner->axes, row);
    sqlite3_str_appendf(sql, ", %d", done);
}

/* Steps over a quoted name, a string or a comment, or else one character. */
static const char *sql_next_token(const char *sql) {
    static const char *const pairs[][2] = {{"'", "'"}, {"\"", "\""}, {"`", "`"},
                                           {"[", "]"}, {"--", "\n"}, {"/*", "*/"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (strncmp(sql, pairs[i][0], strlen(pairs[i][0])) != 0) continue;
        const char *end = strstr(sql + strlen(pairs[i][0]), pairs[i][1]);
        return end ? end + strlen(pairs[i][1]) : sql + strlen(sql);
    }
    return sql + 1;
}

/* Appends the rows that a partial index covers. Without its condition SQLite would not use it. */
static void planner_add_covered_rows(const Planner *planner, const char *index) {
    Job *job = planner->job;
    sqlite3_stmt *query =
        sql_prepare(job, "SELECT sql FROM \"%w\".sqlite_schema WHERE type = 'index' AND name = %Q",
                    planner->source->database->name, index);
    const char *sql = sql_row(job, query) ? sql_text(job, query, 0) : "";
    while (*sql && *sql != ')')
        sql = sql_next_token(sql);
    while (*sql && sqlite3_strnicmp(sql, "WHERE", 5) != 0)
        sql = sql_next_token(sql);
    sqlite3_str_appendf(planner->victims, "(SELECT * FROM \"%w\" %s\n  )", planner->source->name,
                        sql);
    sqlite3_finalize(query);
}

/* Begins a statement that logs other rows, `t`. The caller adds the test that finds them. */
static sqlite3_str *planner_victims_where(const Planner *planner, const char *partial_index) {
    sqlite3_str *sql = planner->victims;
    planner_log(planner, sql, "t", false);
    sqlite3_str_appendall(sql, " FROM ");
    if (partial_index)
        planner_add_covered_rows(planner, partial_index);
    else
        sqlite3_str_appendf(sql, "\"%w\"", planner->source->name);
    sqlite3_str_appendall(sql, " AS t WHERE ");
    if (planner->updates) {
        sqlite3_str_appendall(sql, "(");
        axes_append(sql, planner->axes, "t");
        sqlite3_str_appendall(sql, ") IS NOT (");
        axes_append(sql, planner->axes, "old");
        sqlite3_str_appendall(sql, ") AND ");
    }
    return sql;
}

/* Under REPLACE, a NULL for a NOT NULL column becomes its default after our trigger has run, so
 * the rows in its way are unknown. A row of the log that names no cell says so. */
static void planner_add_late_default(const Planner *planner, const Column *column) {
    if (!column->defaults_null) return;
    sqlite3_str_appendf(planner->victims,
                        "\n  INSERT INTO \"" LOG_PREFIX "%w\"(token, done) "
                        "SELECT random(), 0 WHERE new.\"%w\" IS NULL;",
                        planner->source->name, column->name);
}

/* A generated column may depend on any other. Before an UPDATE, SQLite computes it from those that
 * a trigger names, and takes the rest for NULL. */
static void planner_add_generated(const Planner *planner) {
    const Column *columns = planner->source->columns.items;
    for (const Column *at = columns; at < columns + planner->source->columns.count; at++) {
        if (planner->updates)
            sqlite3_str_appendf(planner->victims, "\n  SELECT new.\"%w\" WHERE 0;", at->name);
        planner_add_late_default(planner, at);
    }
}

/* REPLACE deletes the rows in its way without firing a trigger, so they are logged beforehand. */
static void planner_add_key(Planner *planner, const char *index, bool partial) {
    Job *job = planner->job;
    sqlite3_str *test = sqlite3_str_new(NULL);
    unsigned lacking = (1U << axes_kind(planner->axes)) - 1;
    bool has_expression = false;
    sqlite3_stmt *list =
        sql_prepare(job, "PRAGMA \"%w\".index_xinfo(%Q)", planner->source->database->name, index);
    while (sql_row(job, list) && sqlite3_column_int(list, PART_IS_KEY)) {
        const Column *column = source_column(planner->source, sql_text(job, list, PART_NAME));
        if (!column || sqlite3_column_type(list, PART_NAME) == SQLITE_NULL) {
            has_expression = true;
            continue;
        }
        lacking &= ~axes_bit(planner->axes, column);
        planner->needs_generated |= column->generated;
        planner_add_late_default(planner, column);
        sqlite3_str_appendf(test, "%st.\"%w\" = new.\"%w\" COLLATE \"%w\"",
                            sqlite3_str_length(test) ? " AND " : "", column->name, column->name,
                            sql_text(job, list, PART_COLLATION));
    }
    sqlite3_finalize(list);
    char *text = sql_finish(job, test);
    /* With all coordinates in the key, the row in the way is the cell that is logged anyway. */
    if (text && lacking) {
        if (has_expression) {
            job_record(job, SQLITE_ERROR,
                       "%s cannot be tracked, since REPLACE could remove rows unseen through %s, a "
                       "unique index on an expression; index a generated column instead",
                       planner->source->name, index);
        }
        sqlite3_str_appendf(planner_victims_where(planner, partial ? index : NULL), "%s;", text);
    }
    mem_free(text);
}

static void planner_add_rowid(const Planner *planner) {
    static const char *const aliases[] = {"rowid", "_rowid_", "oid"};
    enum { WITHOUT_ROWID = 4 };
    const Source *source = planner->source;
    sqlite3_stmt *list = sql_prepare(planner->job, "PRAGMA \"%w\".table_list(%Q)",
                                     source->database->name, source->name);
    bool has_rowid = sql_row(planner->job, list) && !sqlite3_column_int(list, WITHOUT_ROWID);
    sqlite3_finalize(list);
    for (size_t i = 0; has_rowid && i < COUNT_OF(aliases); i++) {
        if (source_column(source, aliases[i])) continue;
        sqlite3_str_appendf(planner_victims_where(planner, NULL), "t.%s = new.%s;", aliases[i],
                            aliases[i]);
        return;
    }
}

/* The order of an index list changes with VACUUM and .dump, so the keys are taken by name. */
static void planner_add_keys(Planner *planner) {
    Job *job = planner->job;
    char *last = mem_copy_text(job, "");
    sqlite3_stmt *list = sql_prepare(job, "PRAGMA \"%w\".index_list(%Q)",
                                     planner->source->database->name, planner->source->name);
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
        if (next) planner_add_key(planner, next, partial);
        mem_free(last);
        last = next;
    }
    sqlite3_finalize(list);
}

static void planner_add_victims(Planner *planner, sqlite3_str *sql) {
    planner->victims = sql;
    planner_add_rowid(planner);
    planner_add_keys(planner);
    if (planner->needs_generated) planner_add_generated(planner);
}

/* A cell is logged before it changes, since a user's trigger can stop ours from running after; and
 * after, since a user's trigger can search in between. */
static void planner_add_write_trigger(Planner *planner, const char *event, const char *suffix,
                                      bool after) {
    bool inserts = strcmp(event, "INSERT") == 0;
    bool deletes = strcmp(event, "DELETE") == 0;
    planner->updates = !inserts && !deletes;
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql, " %s %s ON \"%w\" BEGIN", after ? "AFTER" : "BEFORE", event,
                        planner->source->name);
    if (!after && !deletes) planner_add_victims(planner, sql);
    planner_log(planner, sql, inserts ? "new" : "old", after);
    if (planner->updates) {
        sqlite3_str_appendall(sql, ";");
        planner_log(planner, sql, "new", after);
        for (int axis = 0; axis < (int)axes_kind(planner->axes); axis++) {
            const char *name = axes_column(planner->axes, axis)->name;
            sqlite3_str_appendf(sql, " %s new.\"%w\" IS NOT old.\"%w\"", axis ? "OR" : "WHERE",
                                name, name);
        }
    }
    sqlite3_str_appendall(sql, ";\nEND");
    planner_add(planner, "TRIGGER", suffix, sql);
}

/* The log prunes itself. Any other change to its rows deletes the header, and so ends its use. */
static void planner_add_log_triggers(Planner *planner) {
    const char *table = planner->source->name;
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql,
                        " AFTER INSERT ON \"" LOG_PREFIX "%w\" WHEN new.seq %% %d = 0 BEGIN\n"
                        "  DELETE FROM \"" LOG_PREFIX
                        "%w\" WHERE seq BETWEEN 1 AND new.seq - %d;\nEND",
                        table, LOG_PRUNED_EVERY, table, LOG_ROWS_KEPT);
    planner_add(planner, "TRIGGER", "_prune", sql);
    sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql,
                        " AFTER UPDATE ON \"" LOG_PREFIX "%w\" WHEN old.seq > 0 BEGIN\n"
                        "  DELETE FROM \"" LOG_PREFIX "%w\" WHERE seq = 0;\nEND",
                        table, table);
    planner_add(planner, "TRIGGER", "_altered", sql);
    sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql,
                        " AFTER DELETE ON \"" LOG_PREFIX "%w\"\n"
                        "WHEN old.seq > (SELECT max(seq) FROM \"" LOG_PREFIX "%w\") - %d BEGIN\n"
                        "  DELETE FROM \"" LOG_PREFIX "%w\" WHERE seq = 0;\nEND",
                        table, table, LOG_ROWS_KEPT, table);
    planner_add(planner, "TRIGGER", "_cut", sql);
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
            held |= axes_bit(axes, source_column(source, sql_text(job, parts, PART_NAME)));
        sqlite3_finalize(parts);
        flat = held == (1U << KIND_PLANE) - 1;
    }
    sqlite3_finalize(list);
    return flat;
}

bool track_schema_plan(Job *job, const Source *source, const Axes *axes, TrackSchema *schema) {
    static const char *const events[][3] = {{"INSERT", "_before_insert", "_after_insert"},
                                            {"UPDATE", "_before_update", "_after_update"},
                                            {"DELETE", "_before_delete", "_after_delete"}};
    Planner planner = {.job = job,
                       .source = source,
                       .axes = axes,
                       .schema = schema,
                       .needs_generated = axes->x->generated || axes->y->generated ||
                                          (axes->z && axes->z->generated)};
    sqlite3_str *columns = sqlite3_str_new(NULL);
    sqlite3_str_appendall(columns, "(seq INTEGER PRIMARY KEY, token, ");
    axes_append(columns, axes, NULL);
    sqlite3_str_appendall(columns, ", done)");
    planner_add(&planner, "TABLE", "", columns);
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        planner_add_write_trigger(&planner, events[i][0], events[i][1], false);
        planner_add_write_trigger(&planner, events[i][0], events[i][2], true);
    }
    planner_add_log_triggers(&planner);
    return job_ok(job);
}

void track_schema_free(TrackSchema *schema) {
    for (size_t i = 0; i < schema->count; i++) {
        mem_free(schema->items[i].name);
        mem_free(schema->items[i].body);
    }
    mem_free(schema->items);
}

bool track_schema_stands(Job *job, const Source *source, const TrackSchema *schema) {
    VEC_EACH (at, schema) {
        sqlite3_stmt *query =
            sql_prepare(job,
                        "SELECT count(*) FROM \"%w\".sqlite_schema WHERE name = %Q AND sql = "
                        "'CREATE %s \"' || replace(name, '\"', '\"\"') || '\"' || %Q",
                        source->database->name, at->name, at->type, at->body);
        if (sql_integer(job, query) == 0) return false;
    }
    return job_ok(job);
}

int64_t track_schema_header(Job *job, const Source *source, Axes *axes) {
    enum { TOKEN, X, Y, Z };
    const char *schema = source->database->name;
    *axes = (Axes){0};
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
        Axes named = {.x = source_column(source, sql_text(job, query, X)),
                      .y = source_column(source, sql_text(job, query, Y)),
                      .z = has_z ? source_column(source, sql_text(job, query, Z)) : NULL};
        if (named.x && named.y && format == track_format(&named)) *axes = named;
    }
    sqlite3_finalize(query);
    return format;
}
