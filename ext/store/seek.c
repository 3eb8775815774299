#include "store/seek.h"

#include "grid/grid.h"
#include "host/sql.h"
#include "store/where.h"

#include <string.h>

static Seek seek_try_index(Job *job, const Source *source, const Axes *axes, const Json *where,
                           const char *index) {
    enum { NAME = 2 };
    const Column *found[2] = {NULL, NULL};
    size_t count = 0;
    sqlite3_stmt *list =
        sql_prepare(job, "PRAGMA \"%w\".index_info(%Q)", source->database->name, index);
    while (count < 2 && sql_row(job, list)) {
        const Column *column = source_column(source, sql_text(job, list, NAME));
        if (column == axes->x || column == axes->y || !where_fixes(source, where, column))
            found[count++] = column;
    }
    sqlite3_finalize(list);
    bool y_first = found[0] == axes->y;
    return (Seek){found[y_first] == axes->x && found[!y_first] == axes->y, y_first, false};
}

static bool seek_is_own_index(const Source *source, const char *index) {
    size_t prefix = strlen(INDEX_PREFIX);
    return strncmp(index, INDEX_PREFIX, prefix) == 0 && strcmp(index + prefix, source->name) == 0;
}

Seek seek_find(Job *job, const Source *source, const Axes *axes, const Json *where) {
    enum { NAME = 1, PARTIAL = 4 };
    /* Text compares as text: '100' lies between '1' and '2'. */
    bool numeric = axes->x->numeric && axes->y->numeric;
    Seek seek = {0};
    sqlite3_stmt *list =
        sql_prepare(job, "PRAGMA \"%w\".index_list(%Q)", source->database->name, source->name);
    while (!seek.possible && sql_row(job, list)) {
        const char *index = sql_text(job, list, NAME);
        if (!numeric)
            seek.possible = seek.cast = seek_is_own_index(source, index);
        else if (!sqlite3_column_int(list, PARTIAL))
            seek = seek_try_index(job, source, axes, where, index);
    }
    sqlite3_finalize(list);
    return seek;
}

char *seek_condition(Job *job, const Seek *seek, const Axes *axes, bool block) {
    sqlite3_str *sql = sqlite3_str_new(NULL);
    for (int axis = 0; axis < 2; axis++) {
        sqlite3_str_appendf(sql, seek->cast ? "%sCAST(t.\"%w\" AS NUMERIC)" : "%st.\"%w\"",
                            axis ? " AND " : "", (axis ? axes->y : axes->x)->name);
        if (!block) {
            sqlite3_str_appendf(sql, " = ?%d", axis + 1);
        } else if (axis != seek->y_first) {
            sqlite3_str_appendf(sql, " BETWEEN ?%d AND ?%d", axis + 1, axis + 3);
        } else {
            /* A range here would read the whole width of the map. */
            for (int i = 0; i < BLOCK_SIDE; i++)
                sqlite3_str_appendf(sql, "%s?%d + %d", i ? ", " : " IN (", axis + 1, i);
            sqlite3_str_appendall(sql, ")");
        }
    }
    return sql_finish(job, sql);
}
