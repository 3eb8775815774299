/* astar_graph beside the A* of SpatiaLite's VirtualRouting, on the middle of the terrain map. */
#include "edges.h"
#include "report.h"
#include "sections.h"
#include "timer.h"

enum { SIDE = 512, TRIPS = 40 };

static const char OURS[] =
    "SELECT * FROM astar_graph('edges', " START_NODE ", " GOAL_NODE ", '{\"nodes\":\"nodes\"}')";

/* Returns the time of the build step. With `Simple`, a route is one row and has no geometry: the
 * fastest that SpatiaLite offers. It ignores such settings on a network without names. */
static double spatialite_build(sqlite3 *db) {
    db_load(db, "mod_spatialite");
    db_execute(db, "SELECT InitSpatialMetadata(1, 'NONE');"
                   "CREATE TABLE roads(id INTEGER PRIMARY KEY, source INTEGER, target INTEGER, "
                   "cost DOUBLE, name TEXT);"
                   "SELECT AddGeometryColumn('roads', 'line', -1, 'LINESTRING', 'XY');"
                   "INSERT INTO roads SELECT NULL, source, target, cost, '', "
                   "MakeLine(MakePoint(a.x, a.y, -1), MakePoint(b.x, b.y, -1)) "
                   "FROM edges JOIN nodes AS a ON a.id = source JOIN nodes AS b ON b.id = target");
    Timer once = {0};
    timer_start(&once);
    db_execute(db, "SELECT CreateRouting('network', 'routes', 'roads', 'source', 'target', "
                   "'line', 'cost', 'name', /* A* */ 1, /* both ways */ 0)");
    timer_stop(&once);
    db_execute(db, "UPDATE routes SET Algorithm = 'A*', Options = 'Simple'");
    if (db_value(db, "SELECT Algorithm = 'A*' AND Options = 'Simple' FROM routes") != 1)
        fail("SpatiaLite did not take its settings");
    return timer_median(&once);
}

static double time_first_call(sqlite3 *db, Trip trip) {
    sqlite3_stmt *statement = db_prepare(db, OURS);
    Timer once = {0};
    timer_start(&once);
    db_run_trip(statement, trip);
    timer_stop(&once);
    sqlite3_finalize(statement);
    return timer_median(&once);
}

void bench_graph(void) {
    if (!have_shared_maps()) {
        report_skipped("astar_graph on Map1");
        return;
    }
    Map terrain = map_terrain(), map = map_centre(&terrain, SIDE);
    Trips trips = trips_random(&map, TRIPS);
    sqlite3 *db = db_of_edges(&map);
    double first = time_first_call(db, trips.items[0]);
    Result ours = db_time_trips(db, OURS, &trips);

    double build = spatialite_build(db);
    Result theirs = db_time_trips(
        db, "SELECT Cost FROM routes WHERE NodeFrom = " START_NODE " AND NodeTo = " GOAL_NODE,
        &trips);
    expect_same_totals("astar_graph beside SpatiaLite", &trips, &ours, &theirs);
    report_speed("astar_graph, cached", ours.seconds, "SpatiaLite", theirs.seconds, 3);
    report_speed("astar_graph, first call", first, "its build step", build, NO_TARGET);
    db_delete(db);
    map_free(&map);
    map_free(&terrain);
}
