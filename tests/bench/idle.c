/* A virtual table that does nothing. */
#include "stopwatch.h"

enum { IDLE_STEP, IDLE_X, IDLE_Y, IDLE_COST, IDLE_TOTAL };
enum { ROWS = 20000 };

typedef struct {
    sqlite3_vtab_cursor base;
    int step;
} Cursor;

static int idle_connect(sqlite3 *db, void *unused, int argc, const char *const *argv,
                        sqlite3_vtab **table, char **error) {
    (void)unused, (void)argc, (void)argv, (void)error;
    *table = allocate(1, sizeof **table);
    return sqlite3_declare_vtab(db, "CREATE TABLE idle(step, x, y, cost, total_cost)");
}

static int idle_disconnect(sqlite3_vtab *table) {
    free(table);
    return SQLITE_OK;
}

static int idle_plan(sqlite3_vtab *table, sqlite3_index_info *plan) {
    (void)table, (void)plan;
    return SQLITE_OK;
}

static int idle_open(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor) {
    (void)table;
    *cursor = allocate(1, sizeof(Cursor));
    return SQLITE_OK;
}

static int idle_close(sqlite3_vtab_cursor *cursor) {
    free(cursor);
    return SQLITE_OK;
}

static int idle_filter(sqlite3_vtab_cursor *cursor, int plan, const char *name, int count,
                       sqlite3_value **values) {
    (void)plan, (void)name, (void)count, (void)values;
    ((Cursor *)cursor)->step = 0;
    return SQLITE_OK;
}

static int idle_next(sqlite3_vtab_cursor *cursor) {
    ((Cursor *)cursor)->step++;
    return SQLITE_OK;
}

static int idle_at_end(sqlite3_vtab_cursor *cursor) {
    return ((Cursor *)cursor)->step >= ROWS;
}

static int idle_column(sqlite3_vtab_cursor *cursor, sqlite3_context *result, int column) {
    int step = ((Cursor *)cursor)->step;
    if (column < IDLE_COST)
        sqlite3_result_int64(result, column == IDLE_Y ? 0 : step);
    else
        sqlite3_result_double(result, column == IDLE_COST ? step > 0 : step);
    return SQLITE_OK;
}

static int idle_rowid(sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid) {
    *rowid = ((Cursor *)cursor)->step;
    return SQLITE_OK;
}

void idle_register(sqlite3 *db) {
    static const sqlite3_module module = {.xConnect = idle_connect,
                                          .xDisconnect = idle_disconnect,
                                          .xBestIndex = idle_plan,
                                          .xOpen = idle_open,
                                          .xClose = idle_close,
                                          .xFilter = idle_filter,
                                          .xNext = idle_next,
                                          .xEof = idle_at_end,
                                          .xColumn = idle_column,
                                          .xRowid = idle_rowid};
    if (sqlite3_create_module(db, "idle", &module, NULL) != SQLITE_OK) fail("cannot add", "idle");
}
