#include "db.h"

#include "timer.h"

#include <unistd.h>

const char *extension_path, *scratch_directory;

static void db_check(sqlite3 *db, int code, const char *sql) {
    if (code != SQLITE_OK) fail("%s\n  in: %s", sqlite3_errmsg(db), sql);
}

void db_load(sqlite3 *db, const char *extension) {
    char *error = NULL;
    sqlite3_enable_load_extension(db, true);
    if (sqlite3_load_extension(db, extension, NULL, &error) != SQLITE_OK)
        fail("cannot load %s: %s", extension, error);
}

static sqlite3 *db_connect(const char *path) {
    sqlite3 *db;
    if (sqlite3_open(path, &db) != SQLITE_OK) fail("cannot open %s: %s", path, sqlite3_errmsg(db));
    db_load(db, extension_path);
    /* Waiting for the disk is no CPU time, and would only make the run longer. */
    db_execute(db, "PRAGMA synchronous = OFF");
    return db;
}

sqlite3 *db_new(void) {
    static int made;
    return db_connect(format("%s/%ld-%d.db", scratch_directory, (long)getpid(), made++).text);
}

sqlite3 *db_connect_again(sqlite3 *db) {
    return db_connect(sqlite3_db_filename(db, "main"));
}

sqlite3 *db_of_map(const Map *map) {
    sqlite3 *db = db_new();
    db_execute(db, "BEGIN; CREATE TABLE cells(x INTEGER, y INTEGER, cost REAL, "
                   "PRIMARY KEY (x, y)) WITHOUT ROWID");
    sqlite3_stmt *insert = db_prepare(db, "INSERT INTO cells VALUES (?, ?, nullif(?, 0))");
    for (int x = 0; x < map->width; x++) {
        sqlite3_bind_int(insert, 1, x);
        for (int y = 0; y < map->height; y++) {
            sqlite3_bind_int(insert, 2, y);
            sqlite3_bind_double(insert, 3, map_cost(map, x, y));
            db_run(insert);
        }
    }
    sqlite3_finalize(insert);
    db_execute(db, "COMMIT");
    return db;
}

void db_add_trips(sqlite3 *db, const Trips *trips) {
    db_execute(db, "BEGIN; CREATE TABLE trips(x0 INTEGER, y0 INTEGER, x1 INTEGER, y1 INTEGER)");
    sqlite3_stmt *insert = db_prepare(db, "INSERT INTO trips VALUES (?, ?, ?, ?)");
    for (size_t i = 0; i < trips->count; i++)
        db_run_trip(insert, trips->items[i]);
    sqlite3_finalize(insert);
    db_execute(db, "COMMIT");
}

void db_close(sqlite3 *db) {
    db_check(db, sqlite3_close(db), "sqlite3_close");
}

void db_delete(sqlite3 *db) {
    Text path = format("%s", sqlite3_db_filename(db, "main"));
    db_close(db);
    remove(path.text);
}

void db_execute(sqlite3 *db, const char *script) {
    db_check(db, sqlite3_exec(db, script, NULL, NULL, NULL), script);
}

sqlite3_stmt *db_prepare(sqlite3 *db, const char *sql) {
    sqlite3_stmt *statement;
    db_check(db, sqlite3_prepare_v2(db, sql, -1, &statement, NULL), sql);
    return statement;
}

double db_run(sqlite3_stmt *statement) {
    int columns = sqlite3_column_count(statement);
    double last = INFINITY;
    while (sqlite3_step(statement) == SQLITE_ROW) {
        for (int i = 0; i < columns; i++)
            last = sqlite3_column_double(statement, i);
        if (last == 0 && sqlite3_column_type(statement, columns - 1) == SQLITE_NULL)
            last = INFINITY;
    }
    db_check(sqlite3_db_handle(statement), sqlite3_reset(statement), sqlite3_sql(statement));
    return last;
}

double db_value(sqlite3 *db, const char *sql) {
    sqlite3_stmt *statement = db_prepare(db, sql);
    double value = db_run(statement);
    sqlite3_finalize(statement);
    return value;
}

double db_run_trip(sqlite3_stmt *statement, Trip trip) {
    const int values[] = {trip.x0, trip.y0, trip.x1, trip.y1};
    int parameters = sqlite3_bind_parameter_count(statement);
    for (int i = 0; i < parameters && i < (int)COUNT_OF(values); i++)
        sqlite3_bind_int(statement, i + 1, values[i]);
    return db_run(statement);
}

static void db_run_trips(sqlite3_stmt *statement, const Trips *trips, Result *result) {
    for (size_t i = 0; i < trips->count; i++)
        result->totals[i] = db_run_trip(statement, trips->items[i]);
}

Result db_time_trips(sqlite3 *db, const char *sql, const Trips *trips) {
    sqlite3_stmt *statement = db_prepare(db, sql);
    Result first = {0}, result = {0};
    db_run_trips(statement, trips, &first);
    Timer timer = {0};
    while (timer_wants_more(&timer)) {
        timer_start(&timer);
        db_run_trips(statement, trips, &result);
        timer_stop(&timer);
    }
    sqlite3_finalize(statement);
    expect_same_totals("the last round beside the first", trips, &result, &first);
    result.seconds = timer_median(&timer) / (double)trips->count;
    return result;
}

Result db_time(sqlite3 *db, const char *sql) {
    static const Trips once = {.count = 1};
    return db_time_trips(db, sql, &once);
}

Text sql_cost(const char *options) {
    return format("SELECT astar_cost('cells', ?1, ?2, ?3, ?4, '{%s}')", options);
}

Text sql_path(const char *options) {
    return format("SELECT * FROM astar('cells', ?1, ?2, ?3, ?4, '{%s}')", options);
}
