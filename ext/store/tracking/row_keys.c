#include "store/tracking/row_keys.h"

#include "host/sql.h"

const Column *rowid_column(Job *job, const Source *source) {
    static const Column aliases[] = {{.name = "rowid"}, {.name = "_rowid_"}, {.name = "oid"}};
    enum { WITHOUT_ROWID = 4 };
    sqlite3_stmt *list =
        sql_prepare(job, "PRAGMA \"%w\".table_list(%Q)", source->database->name, source->name);
    bool has_rowid = sql_row(job, list) && !sqlite3_column_int(list, WITHOUT_ROWID);
    sqlite3_finalize(list);
    for (size_t i = 0; has_rowid && i < COUNT_OF(aliases); i++) {
        if (!source_column(source, aliases[i].name)) return &aliases[i];
    }
    return NULL;
}

const Column *primary_key_column(Job *job, const Source *source) {
    enum { NAME = 1, PLACE_IN_KEY = 5 };
    const Column *key = NULL;
    int count = 0;
    sqlite3_stmt *list =
        sql_prepare(job, "PRAGMA \"%w\".table_info(%Q)", source->database->name, source->name);
    while (sql_row(job, list)) {
        if (sqlite3_column_int(list, PLACE_IN_KEY) == 0) continue;
        key = source_column(source, sql_text(job, list, NAME));
        count++;
    }
    sqlite3_finalize(list);
    return count == 1 ? key : NULL;
}

const Column *row_key_column(Job *job, const Source *source) {
    const Column *rowid = rowid_column(job, source);
    const Column *primary = rowid ? NULL : primary_key_column(job, source);
    return primary && primary->numeric ? primary : rowid;
}
