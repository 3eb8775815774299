#include "store/grid/seek.h"

#include "store/tracking/sql_schema.h"

void seek_free(Seek *seek) {
    mem_free(seek->index);
    for (int axis = 0; axis < MAX_AXES; axis++)
        mem_free(seek->terms[axis]);
    *seek = (Seek){0};
}

/* "where" compares by the column's own collation, so an index by another is no help to it. */
static bool seek_collates_as(Job *job, const Source *source, const Column *column,
                             const char *collation) {
    const char *own = NULL;
    int code = sqlite3_table_column_metadata(job->host->db, source->database->name, source->name,
                                             column->name, NULL, &own, NULL, NULL, NULL);
    return sql_check(job, code) && sqlite3_stricmp(own, collation) == 0;
}

static char *seek_term(Job *job, const Axes *axes, int axis, const char *collation) {
    return sql_format(job,
                      seek_casts(axes, axis) ? "CAST(t.\"%w\" AS NUMERIC) COLLATE \"%w\""
                                             : "t.\"%w\" COLLATE \"%w\"",
                      axes_column(axes, axis)->name, collation);
}

/* Takes the index's columns for as long as each is a coordinate or is fixed. False unless x and y
 * are among them. */
static bool seek_take_columns(Job *job, Seek *seek, const Source *source, const Axes *axes,
                              const Json *where) {
    AUTO_FINALIZE sqlite3_stmt *list =
        table_prepare(job, source, "PRAGMA {db}.index_xinfo(%Q)", seek->index);
    while (sql_row(job, list) && sqlite3_column_int(list, INDEX_INFO_IS_KEY) &&
           sqlite3_column_type(list, INDEX_INFO_NAME) != SQLITE_NULL) {
        const Column *column = source_column(source, sql_text(job, list, INDEX_INFO_NAME));
        const char *collation = sql_text(job, list, INDEX_INFO_COLLATION);
        int axis = column == axes->x ? 0 : column == axes->y ? 1 : 2;
        if (column && column == axes_column(axes, axis) && column->numeric && !seek->terms[axis]) {
            seek->terms[axis] = seek_term(job, axes, axis, collation);
            seek->order[seek->axis_count++] = (uint8_t)axis;
        } else if (column && where_fixes(source, where, column) &&
                   seek_collates_as(job, source, column, collation)) {
            seek->fixed++;
        } else {
            break;
        }
    }
    return seek->terms[0] && seek->terms[1];
}

/* No pragma shows the expressions of an index, so this looks in its SQL. */
static bool index_begins_with_casts(Job *job, const Source *source, const Axes *axes,
                                    const char *index) {
    AUTO_FREE char *key =
        sql_format(job, "\"(" CAST_COLUMN ", " CAST_COLUMN, axes->x->name, axes->y->name);
    AUTO_FREE char *sql = schema_sql(job, source, index);
    const char *found = sql && key ? strstr(sql, key) : NULL;
    return found && (found[strlen(key)] == ')' || found[strlen(key)] == ',');
}

Seek seek_find(Job *job, const Source *source, const Axes *axes, const Json *where) {
    Seek best = {0};
    if (!axes->x || !axes->y) return best;
    AUTO_FINALIZE sqlite3_stmt *list = table_prepare(job, source, "PRAGMA {db}.index_list({name})");
    while (sql_row(job, list)) {
        if (sqlite3_column_int(list, INDEX_LIST_PARTIAL)) continue;
        Seek seek = {.index = mem_copy_text(job, sql_text(job, list, INDEX_LIST_NAME))};
        /* Text compares as text: '100' lies between '1' and '2'. */
        bool serves = seek_casts(axes, 0) ? index_begins_with_casts(job, source, axes, seek.index)
                                          : seek_take_columns(job, &seek, source, axes, where);
        bool better =
            serves && (!best.index || seek.fixed + seek.axis_count > best.fixed + best.axis_count);
        seek_free(better ? &best : &seek);
        if (better) best = seek;
    }
    /* An expression that names no collation has BINARY. */
    for (int axis = 0; best.index && axis < (int)axes_kind(axes); axis++) {
        if (!best.terms[axis]) best.terms[axis] = seek_term(job, axes, axis, "BINARY");
    }
    if (!job_ok(job)) seek_free(&best);
    return best;
}

char *seek_condition(Job *job, const Seek *seek, bool tile) {
    sqlite3_str *sql = sqlite3_str_new(NULL);
    int inner = seek->order[seek->order[0] == 2] == 0; /* the later of x and y in the index */
    for (int axis = 0; axis < MAX_AXES && seek->terms[axis]; axis++) {
        sql_append_item(sql, " AND ", "%s", seek->terms[axis]);
        if (!tile || axis == 2) {
            sqlite3_str_appendf(sql, " = ?%d", axis + 1);
        } else if (axis == inner) {
            sqlite3_str_appendf(sql, " BETWEEN ?%d AND ?%d + %d", axis + 1, axis + 1,
                                TILE_SIDE - 1);
        } else {
            /* A range here would read the whole width of the map. */
            for (int i = 0; i < TILE_SIDE; i++)
                sqlite3_str_appendf(sql, "%s?%d + %d", i ? ", " : " IN (", axis + 1, i);
            sqlite3_str_appendall(sql, ")");
        }
    }
    return sql_finish(job, sql);
}

double seek_estimate_rows(Job *job, const Seek *seek, const Source *source, const Json *where,
                          Point row) {
    /* A condition that the index cannot serve might be tried on every row. */
    if (!seek->fixed) where = NULL;
    double rows = 1;
    for (int n = 0; n < seek->axis_count; n++) {
        const char *term = seek->terms[seek->order[n]];
        sqlite3_str *builder = sqlite3_str_new(NULL);
        /* The bound leaves out blank coordinates, since text sorts after numbers. */
        sqlite3_str_appendf(builder, "FROM \"%w\".\"%w\" AS t INDEXED BY \"%w\" WHERE %s < 1e19",
                            source->database->name, source->name, seek->index, term);
        for (const uint8_t *axis = seek->order; axis < seek->order + n; axis++)
            sqlite3_str_appendf(builder, " AND %s = %lld", seek->terms[*axis],
                                (long long)point_along(&row, *axis));
        where_append(job, builder, source, where);
        AUTO_FREE char *line = sql_finish(job, builder);
        AUTO_FINALIZE sqlite3_stmt *span = sql_prepare(
            job, "SELECT 1.0 + (SELECT max(%s) %s) - (SELECT min(%s) %s)", term, line, term, line);
        where_bind(job, span, where);
        rows *= sql_row(job, span) ? sqlite3_column_double(span, 0) : 0;
    }
    return rows;
}
