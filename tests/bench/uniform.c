/* The published problems of seven maps of one cost, beside libtcod. */
#include "duel.h"
#include "report.h"
#include "sections.h"

enum { PROBLEMS = 200 };

void bench_uniform(void) {
    static const char *const names[] = {"brc202d",       "den520d",     "Aftershock",
                                        "Berlin_0_1024", "maze512-8-0", "random512-20-0",
                                        "16room_000"};
    if (!have_shared_maps()) {
        report_skipped("uniform maps, 8-way and 4-way");
        return;
    }
    Duel eight[COUNT_OF(names)], four[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Map map = map_shared(names[i]);
        Trips trips = trips_published(&map, PROBLEMS);
        sqlite3 *db = db_of_map(&map);
        eight[i] = duel_run(db, &map, &trips, (DuelRules){.moves = 8});
        four[i] = duel_run(db, &map, &trips, (DuelRules){.moves = 4});
        db_delete(db);
        map_free(&map);
    }
    duel_report("mean of the maps, 8-way", eight, COUNT_OF(names), 170, 300);
    duel_report("mean of the maps, 4-way", four, COUNT_OF(names), 70, 120);
}
