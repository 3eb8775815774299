/* Whole questions about a map: a field, a matrix, and a check of many levels. */
#include "child.h"
#include "db.h"
#include "report.h"
#include "sections.h"
#include "tcod.h"

enum { SIDE = 1024, MATRIX_POINTS = 10, LEVELS = 200, LEVEL_SIDE = 64, EXITS = 4 };

/* Debian's packages are for its own Python, which need not be the first on the PATH. */
static void report_skimage(sqlite3 *db, Trip to, const Result *field) {
    Text x = format("%d", to.x1), y = format("%d", to.y1);
    const char *command[] = {"/usr/bin/python3",
                             "tests/bench/field.py",
                             sqlite3_db_filename(db, "main"),
                             x.text,
                             y.text,
                             NULL};
    double numbers[2];
    child_run(command, numbers, COUNT_OF(numbers));
    expect_same("a field beside scikit-image's", field->totals[0], numbers[1]);
    report_speed("a whole field, summed", field->seconds, "scikit-image", numbers[0], 3);
}

static void bench_field(sqlite3 *db, const Map *map) {
    Trips units = trips_random(map, MOST_TRIPS);
    db_add_trips(db, &units);
    Trip to = units.items[0];
    Text call = format("astar_field('cells', '[[%d,%d]]')", to.x1, to.y1);
    Result field = db_time(db, format("SELECT sum(total_cost) FROM %s", call.text).text);
    report_skimage(db, to, &field);

    Result tcod = tcod_time_field(map, to.x1, to.y1);
    expect_same("a field beside libtcod's", field.totals[0], tcod.totals[0]);
    report_speed("a whole field, summed", field.seconds, "libtcod", tcod.seconds, NO_TARGET);

    const char *join = "SELECT sum(total_cost) FROM trips JOIN f ON f.x = x0 AND f.y = y0";
    Result joined = db_time(db, format("WITH f AS (SELECT * FROM %s) %s", call.text, join).text);
    Text copied = format("WITH f AS MATERIALIZED (SELECT * FROM %s) %s", call.text, join);
    expect_same("units joined to a field", joined.totals[0], db_value(db, copied.text));
    report_time("1,000 units joined to a field", joined.seconds, "one field", field.seconds, 1.5);
    db_execute(db, "DROP TABLE trips");
}

/* A search that ends at a start's last goal is a range with that goal's total as its budget. The
 * points lie near the middle, so that a search which ran on would cost several times as much. */
static void bench_matrix(sqlite3 *db, const Map *map) {
    Map middle = map_centre(map, SIDE / 4);
    Trips trips = trips_random(&middle, MATRIX_POINTS);
    int shift = (map->width - middle.width) / 2;
    for (Trip *trip = trips.items; trip < trips.items + trips.count; trip++)
        *trip = (Trip){trip->x0 + shift, trip->y0 + shift, trip->x1 + shift, trip->y1 + shift};
    db_add_trips(db, &trips);
    db_execute(db, "CREATE TABLE starts AS SELECT x0 AS x, y0 AS y FROM trips;"
                   "CREATE TABLE goals AS SELECT x1 AS x, y1 AS y FROM trips");
    db_execute(db, "CREATE TABLE reach AS SELECT x, y, max(total) AS budget, sum(total) AS totals "
                   "FROM (SELECT s.x, s.y, astar_cost('cells', s.x, s.y, g.x, g.y) AS total "
                   "FROM starts AS s, goals AS g) GROUP BY x, y");
    Result matrix =
        db_time(db, "SELECT sum(total_cost) FROM astar_matrix('cells', 'starts', 'goals')");
    expect_same("a matrix", matrix.totals[0], db_value(db, "SELECT sum(totals) FROM reach"));
    Result ranges =
        db_time(db, "SELECT count(*) FROM reach AS r, astar_range('cells', r.x, r.y, r.budget)");
    report_time("a matrix of 10 starts and 10 goals", matrix.seconds, "10 searches", ranges.seconds,
                1);
    map_free(&middle);
}

/* The levels are squares cut from the map, with each cost as a kind of terrain. */
static void bench_levels(sqlite3 *db) {
    db_execute(db, "CREATE TABLE tiles(level, x, y, terrain, PRIMARY KEY (level, x, y)) "
                   "WITHOUT ROWID;"
                   "CREATE TABLE terrains AS SELECT DISTINCT 'kind ' || cost AS terrain, cost "
                   "FROM cells WHERE cost NOT NULL");
    db_execute(db, format("WITH size(side, across) AS (VALUES (%d, %d)) INSERT INTO tiles "
                          "SELECT x / side * across + y / side AS level, x %% side, y %% side, "
                          "'kind ' || cost FROM cells, size WHERE level < %d;"
                          "CREATE TABLE exits AS SELECT level, x, y FROM tiles "
                          "WHERE x = %d AND y < %d ORDER BY level",
                          LEVEL_SIDE, SIDE / LEVEL_SIDE, LEVELS, LEVEL_SIDE - 1, EXITS)
                       .text);
    double read =
        db_value(db, "SELECT sum(rows_read) FROM exits AS e, astar_stats('tiles', 0, 0, e.x, e.y, "
                     "json_object('columns', json_object('cost', 'terrain'), 'costs', 'terrains', "
                     "'where', json_object('level', e.level)))");
    double rows = db_value(db, "SELECT count(*) FROM tiles");
    if (read < rows) fail("the levels have %.0f rows, but only %.0f were read", rows, read);
    report_amount("the exits of 200 levels, reads of each row", read / rows, "x", 1);
}

void bench_questions(void) {
    Map map = map_noise(SIDE);
    sqlite3 *db = db_of_map(&map);
    bench_field(db, &map);
    bench_matrix(db, &map);
    bench_levels(db);
    db_delete(db);
    map_free(&map);
}
