/* What hosts do to a connection through the C interface. Runs the scenario that is named. */
#include "../support/driver.h"

#define SQLITE_CORE /* for the table of routines, without its macros */
#include <dlfcn.h>
#include <sqlite3ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WALK "SELECT astar_cost('cells', 0,0, 2,0, '{\"moves\":8}')"

static void expect(sqlite3 *db, const char *sql, const char *start) {
    Answer answer = driver_ask(db, sql);
    require(strncmp(answer.text, start, strlen(start)) == 0, "%s gave %s", sql, answer.text);
    free(answer.text);
}

/* Leaves statements of each kind kept, by scalars alone. */
static sqlite3 *open_and_walk(void) {
    sqlite3 *db = driver_open(":memory:", "astar");
    driver_run(db, "CREATE TABLE cells(x INTEGER, y INTEGER, cost);"
                   "INSERT INTO cells VALUES (0, 0, 1), (1, 0, 1), (2, 0, 1);"
                   "SELECT astar_track('cells')");
    expect(db, WALK, "2\n");
    require(sqlite3_next_stmt(db, NULL) != NULL, "no statement is kept");
    return db;
}

static void edit_and_walk(sqlite3 *db) {
    driver_run(db, "UPDATE cells SET cost = 2");
    expect(db, WALK, "4\n");
    expect(db, "SELECT count(*) FROM astar('cells', 0,0, 2,0, '{}')", "3");
}

static sqlite3_stmt *pause_query(sqlite3 *db) {
    sqlite3_stmt *query;
    sqlite3_prepare_v2(db, "SELECT step FROM cells c, astar('cells', 0,0, c.x,c.y)", -1, &query,
                       NULL);
    require(sqlite3_step(query) == SQLITE_ROW, "%s", sqlite3_errmsg(db));
    return query;
}

static void close_after_scalar(void) {
    driver_close(open_and_walk());
}

static void close_after_view(void) {
    sqlite3 *db = open_and_walk();
    driver_run(db, "CREATE VIEW v AS SELECT x, y, cost FROM astar('cells', 0,0, 2,0)");
    expect(db, "SELECT astar_cost('v', 0,0, 2,0, '{\"cache\":true}')", "2\n");
    driver_close(db);
}

static void close_after_error(void) {
    sqlite3 *db = open_and_walk();
    expect(db, "SELECT * FROM astar('cells', 0,0, 9,9)", "astar: the goal");
    driver_close(db);
}

static void finalize_everything(void) {
    sqlite3 *db = open_and_walk();
    for (int round = 0; round < 2; round++) {
        pause_query(db);
        for (sqlite3_stmt *statement; (statement = sqlite3_next_stmt(db, NULL));)
            sqlite3_finalize(statement);
        if (round == 0) edit_and_walk(db);
    }
    driver_close(db);
}

static void reset_everything(void) {
    sqlite3 *db = open_and_walk();
    sqlite3_stmt *query = pause_query(db);
    for (sqlite3_stmt *at = NULL; (at = sqlite3_next_stmt(db, at));)
        sqlite3_reset(at);
    edit_and_walk(db);
    sqlite3_finalize(query);
    driver_close(db);
}

static void refused_close(void) {
    sqlite3 *db = open_and_walk();
    sqlite3_stmt *query = pause_query(db);
    require(sqlite3_close(db) == SQLITE_BUSY, "closed under a running query");
    int rows = 1;
    while (sqlite3_step(query) == SQLITE_ROW)
        rows++;
    require(sqlite3_finalize(query) == SQLITE_OK && rows == 6, "the query gave %d rows", rows);
    edit_and_walk(db);
    driver_close(db);
}

/* The connection must really go with its last statement, even if that runs on meanwhile. */
static void deferred_close(void) {
    for (int steps = 0; steps < 4; steps++) {
        sqlite3 *db = open_and_walk();
        sqlite3_stmt *query = pause_query(db);
        sqlite3_close_v2(db);
        for (int i = 0; i < steps && sqlite3_step(query) == SQLITE_ROW; i++) {
        }
        sqlite3_finalize(query);
        require(sqlite3_memory_used() == 0, "%lld bytes are left", sqlite3_memory_used());
    }
}

static sqlite3_api_routines routines;

static int copy_routines(sqlite3 *db, char **error, const sqlite3_api_routines *api) {
    (void)db, (void)error;
    routines = *api;
    return SQLITE_OK;
}

static int old_version_number(void) {
    return 3036000;
}

static const char *old_version(void) {
    return "3.36.0";
}

static void old_sqlite(void) {
    sqlite3_auto_extension((void (*)(void))copy_routines);
    sqlite3 *db = driver_open(":memory:", NULL);
    routines.libversion_number = old_version_number;
    routines.libversion = old_version;

    char *path = sqlite3_mprintf("%s", getenv("LIBRARY"));
    void *library = dlopen(path, RTLD_NOW);
    require(library != NULL, "cannot open %s", path);
    void *symbol = dlsym(library, "sqlite3_astar_init");
    sqlite3_loadext_entry entry;
    memcpy(&entry, &symbol, sizeof entry);
    char *error = NULL;
    require(entry(db, &error, &routines) == SQLITE_ERROR, "it loaded");
    require(!strcmp(error, "astar needs SQLite 3.37 or later, and this is 3.36.0; upgrade SQLite"),
            "%s", error);
    expect(db, "SELECT astar_version()", "no such function");
    sqlite3_free(error);
    sqlite3_free(path);
    driver_close(db);
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        {"close-after-scalar", close_after_scalar}, {"close-after-view", close_after_view},
        {"close-after-error", close_after_error},   {"finalize-everything", finalize_everything},
        {"reset-everything", reset_everything},     {"refused-close", refused_close},
        {"deferred-close", deferred_close},         {"old-sqlite", old_sqlite},
    };
    for (size_t i = 0; count == 2 && i < COUNT_OF(scenarios); i++) {
        if (strcmp(arguments[1], scenarios[i].name) != 0) continue;
        scenarios[i].run();
        puts("ok");
        return 0;
    }
    require(false, "usage: connection SCENARIO");
    return 1;
}
