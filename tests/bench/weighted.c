/* Random trips over maps of many costs, beside libtcod. */
#include "duel.h"
#include "report.h"
#include "sections.h"

enum { NOISE_SIDE = 1024, NOISE_TRIPS = 40, TERRAIN_TRIPS = 20 };

static Duel duel_four_way(sqlite3 *db, const Map *map, const Trips *trips, double path_target) {
    Duel duel = duel_run(db, map, trips, (DuelRules){.moves = 4, .fetch_paths = true});
    report_speed(format("%s, 4-way, every row fetched", map->name).text, duel.path, "libtcod",
                 duel.tcod, path_target);
    return duel;
}

/* Frees the map. */
static Duel duel_on_noise(Map map, double path_target) {
    Trips trips = trips_random(&map, NOISE_TRIPS);
    sqlite3 *db = db_of_map(&map);
    Duel duel = duel_four_way(db, &map, &trips, path_target);
    db_delete(db);
    map_free(&map);
    return duel;
}

static void bench_terrain(Duel noise) {
    Map map = map_terrain();
    Trips trips = trips_random(&map, TERRAIN_TRIPS);
    sqlite3 *db = db_of_map(&map);
    Duel four[] = {noise, duel_four_way(db, &map, &trips, 5)};
    duel_report("mean of Map1 and noise, 4-way", four, COUNT_OF(four), 8, 35);
    Duel eight = duel_run(db, &map, &trips, (DuelRules){.moves = 8, .tcod_may_lose = true});
    duel_report("Map1, 8-way", &eight, 1, 5, 20);
    db_delete(db);
    map_free(&map);
}

void bench_weighted(void) {
    Duel real = duel_on_noise(map_real_noise(NOISE_SIDE), 2);
    duel_report("real noise, 4-way", &real, 1, 3, 12);
    Duel noise = duel_on_noise(map_noise(NOISE_SIDE), 5);
    if (have_shared_maps())
        bench_terrain(noise);
    else
        report_skipped("Map1, 4-way and 8-way, and its mean with noise");
}
