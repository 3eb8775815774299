/* The targets that give every function of astar odd options and odd arguments. */
#include "fuzz.h"

static const char world[] =
    "CREATE TABLE cells(x INTEGER, y INTEGER, cost, height, kind, level, PRIMARY KEY (x, y));"
    "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 35) "
    "INSERT INTO cells SELECT i % 6, i / 6, iif(i % 11 = 9, NULL, 1 + i % 4 / 2.0), i % 5, "
    "  'k' || (i % 3), 1 FROM n;"
    "CREATE VIEW seen AS SELECT y AS row, x AS col, cost FROM cells;"
    "CREATE TABLE prices AS VALUES ('k0', 1), ('k1', 2.5), ('k2', NULL);"
    "CREATE TABLE spots AS SELECT 2 AS x, 2 AS y;"
    "CREATE TABLE portals AS SELECT 0 AS x, 1 AS y, 4 AS to_x, 4 AS to_y, 1 AS cost;"
    "CREATE TABLE fences AS SELECT 1 AS x, 1 AS y, 2 AS to_x, 1 AS to_y;"
    "CREATE TABLE tower AS SELECT x, y % 3 AS y, y / 3 AS z, cost, height, kind, level FROM cells;"
    "CREATE TABLE edges AS SELECT x AS source, y AS target, cost, kind, level FROM cells;"
    "CREATE TABLE places AS SELECT x AS id, x, x % 2 AS y FROM cells WHERE y = 0;";

/* Each argument but the options is a letter, for what it usually is. */
static const struct {
    const char *call, *arguments;
} functions[] = {
    {"* FROM astar", "m0044"},
    {"astar_cost", "m0044"},
    {"* FROM astar_stats", "m0044"},
    {"* FROM astar_trace", "m0044"},
    {"* FROM astar_nearest", "m00p"},
    {"* FROM astar_range", "m004"},
    {"* FROM astar_field", "mp"},
    {"* FROM astar_matrix", "mpp"},
    {"* FROM astar_regions", "m"},
    {"astar_check", "mp"},
    {"astar_draw", "m0044"},
    {"* FROM astar_tour", "mp"},
    {"* FROM astar_fleet", "mu"},
    {"* FROM astar_cut", "mpf"},
    {"* FROM astar_visible", "mp4"},
    {"astar_visible_array", "mp4"},
    {"astar_field_array", "mp"},
    {"astar_range_array", "m004"},
    {"astar_regions_array", "m"},
    {"astar_matrix_array", "mpp"},
    {"* FROM astar_cells", "m"},
    {"astar_array", "004"},
    {"* FROM astar3d", "t000401"},
    {"* FROM astar3d_range", "t0004"},
    {"astar3d_draw", "t000401"},
    {"* FROM astar_graph", "e04"},
    {"* FROM astar_graph_field", "eN"},
    {"* FROM astar_graph_matrix", "eNN"},
    {"* FROM astar_graph_range", "e04"},
    {"* FROM astar_graph_tour", "eN"},
    {"* FROM astar_graph_alternatives", "e044"},
    {"astar_graph_draw", "e04"},
    {"astar_graph_geojson", "e04"},
    {"astar_graph_snap", "e04"},
    {"astar_index", "e"},
    {"* FROM astar_graph", "e04"},
    {"* FROM astar_search", "q04"},
    {"* FROM astar_search", "q0n"},
    {"astar_track", "m"},
    {"astar_index", "m"},
    {"astar_index", "m"},
    {"astar_cost", "m0044"},
};

static const char *usual_argument(char letter) {
    switch (letter) {
    case 'm':
        return "'cells'";
    case 'e':
        return "'edges'";
    case 'p':
        return "'[[0,0],[1,0],[1,1]]'";
    case 'f':
        return "'[[4,4]]'";
    case 'u':
        return "'[[0,0,4,4],[4,4,1,0]]'";
    case 't':
        return "'tower'";
    case 'N':
        return "'[0,4]'";
    case '1':
        return "1";
    case 'q':
        return "'SELECT target, cost FROM edges WHERE source = :state'";
    case 'n':
        return "NULL";
    default:
        return letter == '0' ? "0" : "4";
    }
}

/* An option may hold a query that never ends. */
static int stop_in_time(void *ticks) {
    return ++*(int *)ticks > 1000;
}

static sqlite3 *world_open(int *ticks) {
    sqlite3 *db = driver_open(":memory:", "astar");
    driver_run(db, "%s", world);
    sqlite3_progress_handler(db, 1000, stop_in_time, ticks);
    return db;
}

/* With `choices`, they replace some arguments. Whatever is left of the input is ?1. */
static void world_call(sqlite3 *db, size_t function, Input *choices, const Input *rest) {
    static const char *const odd[] = {"CAST(?1 AS TEXT)",
                                      "?1",
                                      "NULL",
                                      "''",
                                      "x''",
                                      "-1",
                                      "1",
                                      "5",
                                      "2.0",
                                      "0.5",
                                      "' 3 '",
                                      "9e999",
                                      "-9e999",
                                      "1e19",
                                      "9223372036854775807",
                                      "-9223372036854775808",
                                      "'seen'",
                                      "'main.cells'",
                                      "'spots'",
                                      "'edges'",
                                      "'portals'",
                                      "'tower'",
                                      "'[[0,0,-1e200],[4,4,1e200]]'",
                                      "'sqlite_schema'",
                                      "'astar_cache'",
                                      "'astar'",
                                      "'[]'",
                                      "'[[1,2],[3,null]]'",
                                      "'..' || char(10) || '#.'",
                                      "'{\"table\":\"spots\",\"where\":{}}'",
                                      "'{\"edge\":1,\"fraction\":0.5}'",
                                      "'[[9223372036854775807,-9223372036854775808],[5,5]]'",
                                      "'cells' || char(0)",
                                      "'{\"strict\":false}'",
                                      "'{\"partial\":true}'",
                                      "'{\"within\":3,\"moves\":8}'"};
    sqlite3_str *list = sqlite3_str_new(NULL);
    for (const char *letter = functions[function].arguments; *letter; letter++) {
        bool replaced = choices && input_below(choices, 4) == 1;
        sqlite3_str_appendf(list, "%s, ",
                            replaced ? INPUT_PICK(choices, odd) : usual_argument(*letter));
    }
    const char *options = "?1";
    if (choices) options = input_below(choices, 2) ? INPUT_PICK(choices, odd) : "NULL";
    fuzz_query(db, rest, "SELECT %s(%z%s)", functions[function].call, sqlite3_str_finish(list),
               options);
}

/* The input is the options. */
void fuzz_options(Input input) {
    int ticks = 0;
    sqlite3 *db = world_open(&ticks);
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        world_call(db, i, NULL, &input);
    driver_close(db);
}

void fuzz_arguments(Input input) {
    int ticks = 0;
    sqlite3 *db = world_open(&ticks);
    for (size_t calls = input_below(&input, 4) + 1; calls > 0; calls--)
        world_call(db, input_below(&input, COUNT_OF(functions)), &input, &input);
    driver_close(db);
}
