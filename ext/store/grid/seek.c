#include "store/grid/seek.h"

#include "host/sql.h"
#include "store/table/where.h"
#include "world/tile.h"

enum { KEY_NAME = 2, KEY_COLLATION = 4, KEY_IS_KEY };

void seek_free(Seek *seek) {
    mem_free(seek->index);
    for (int axis = 0; axis < MAX_AXES; axis++)
        mem_free(seek->collations[axis]);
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

static Seek seek_try_columns(Job *job, const Source *source, const Axes *axes, const Json *where,
                             const char *index) {
    Seek seek = {0};
    sqlite3_stmt *list =
        sql_prepare(job, "PRAGMA \"%w\".index_xinfo(%Q)", source->database->name, index);
    while (sql_row(job, list) && sqlite3_column_int(list, KEY_IS_KEY)) {
        if (sqlite3_column_type(list, KEY_NAME) == SQLITE_NULL) break;
        const Column *column = source_column(source, sql_text(job, list, KEY_NAME));
        const char *collation = sql_text(job, list, KEY_COLLATION);
        int axis = column == axes->x ? 0 : column == axes->y ? 1 : 2;
        if (column && column == axes_column(axes, axis) && column->numeric &&
            !seek.collations[axis]) {
            seek.collations[axis] = mem_copy_text(job, collation);
            if (seek.collations[axis]) seek.order[seek.axis_count++] = (uint8_t)axis;
        } else if (column && where_fixes(source, where, column) &&
                   seek_collates_as(job, source, column, collation)) {
            seek.fixed++;
        } else {
            break;
        }
    }
    sqlite3_finalize(list);
    if (seek.collations[0] && seek.collations[1]) seek.index = mem_copy_text(job, index);
    return seek;
}

/* No pragma shows the expressions of an index. One that names no collation has BINARY. */
static Seek seek_try_cast(Job *job, const Source *source, const Axes *axes, const char *index) {
    char *key = sqlite3_mprintf("\"(" CAST_COLUMN ", " CAST_COLUMN, axes->x->name, axes->y->name);
    if (!key) job_out_of_memory(job);
    sqlite3_stmt *query =
        sql_prepare(job,
                    "SELECT count(*) FROM \"%w\".sqlite_schema WHERE type = 'index' AND name = %Q "
                    "AND (instr(sql, %Q || ')') OR instr(sql, %Q || ','))",
                    source->database->name, index, key, key);
    sqlite3_free(key);
    if (sql_integer(job, query) == 0) return (Seek){0};
    return (Seek){mem_copy_text(job, index),
                  {mem_copy_text(job, "BINARY"), mem_copy_text(job, "BINARY")},
                  .cast = true};
}

static size_t seek_narrowness(const Seek *seek) {
    return seek->fixed + (size_t)seek->axis_count;
}

Seek seek_find(Job *job, const Source *source, const Axes *axes, const Json *where) {
    enum { NAME = 1, PARTIAL = 4 };
    Seek best = {0};
    if (!axes->x || !axes->y) return best;
    sqlite3_stmt *list =
        sql_prepare(job, "PRAGMA \"%w\".index_list(%Q)", source->database->name, source->name);
    while (sql_row(job, list)) {
        if (sqlite3_column_int(list, PARTIAL)) continue;
        const char *index = sql_text(job, list, NAME);
        /* Text compares as text: '100' lies between '1' and '2'. */
        Seek seek = seek_casts(axes, 0) ? seek_try_cast(job, source, axes, index)
                                        : seek_try_columns(job, source, axes, where, index);
        if (seek.index && (!best.index || seek_narrowness(&seek) > seek_narrowness(&best))) {
            seek_free(&best);
            best = seek;
        } else {
            seek_free(&seek);
        }
    }
    sqlite3_finalize(list);
    if (!job_ok(job)) seek_free(&best);
    return best;
}

char *seek_condition(Job *job, const Seek *seek, const Axes *axes, bool tile) {
    sqlite3_str *sql = sqlite3_str_new(NULL);
    int inner = seek->order[seek->order[0] == 2] == 0; /* the later of x and y in the index */
    for (int axis = 0; axis < 2; axis++) {
        sqlite3_str_appendf(sql, seek->cast ? "%sCAST(t.\"%w\" AS NUMERIC)" : "%st.\"%w\"",
                            axis ? " AND " : "", (axis ? axes->y : axes->x)->name);
        sqlite3_str_appendf(sql, " COLLATE \"%w\"", seek->collations[axis]);
        if (!tile) {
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
    if (axes->z) {
        sqlite3_str_appendf(
            sql, seek_casts(axes, 2) ? " AND CAST(t.\"%w\" AS NUMERIC)" : " AND t.\"%w\"",
            axes->z->name);
        sqlite3_str_appendf(sql, " COLLATE \"%w\" = ?3",
                            seek->collations[2] ? seek->collations[2] : "BINARY");
    }
    return sql_finish(job, sql);
}
