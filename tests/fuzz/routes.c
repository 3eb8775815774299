/* The target that builds a map, edits it, and holds the fast searches to the reference search. */
#include "fuzz.h"

enum { LONGEST_SIDE = 12, MOST_CALLS = 6 };

typedef struct {
    sqlite3 *db;
    Input input;
    long long low[2];
    size_t sides[2];
    size_t palette; /* how many of `costs` the map uses */
} Trial;

static const char *const costs[] = {"1", "NULL", "1", "2", "7", "0", "0.1", "300", "1e-9", "1e15"};

/* "x, y" of a cell, from sqlite3_malloc. */
static char *trial_point(Trial *trial) {
    long long x = trial->low[0] + (long long)input_below(&trial->input, trial->sides[0]);
    long long y = trial->low[1] + (long long)input_below(&trial->input, trial->sides[1]);
    return sqlite3_mprintf("%lld, %lld", x, y);
}

static void trial_build(Trial *trial) {
    static const long long origins[] = {0, 0, 0, -5, 60, INT32_MAX - 3, INT64_MIN, INT64_MAX};
    static const char *const upkeeps[] = {"0", "astar_track('cells')", "0", "astar_index('cells')"};
    Input *input = &trial->input;
    for (int axis = 0; axis < 2; axis++) {
        trial->sides[axis] = input_below(input, LONGEST_SIDE) + 1;
        trial->low[axis] = INPUT_PICK(input, origins);
        if (trial->low[axis] == INT64_MAX) trial->low[axis] -= (long long)trial->sides[axis] - 1;
    }
    trial->palette = input_below(input, COUNT_OF(costs)) + 1;
    const char *upkeep = INPUT_PICK(input, upkeeps);
    Input cells = {input->bytes + input->size / 2, input->size - input->size / 2};
    input->size /= 2;
    sqlite3_str *rows = sqlite3_str_new(NULL);
    for (size_t i = 0; i < trial->sides[0] * trial->sides[1]; i++) {
        size_t byte = input_below(&cells, 256);
        sqlite3_str_appendf(rows, "%s(%lld, %lld, %s, %d)", i ? ", " : "",
                            trial->low[0] + (long long)(i % trial->sides[0]),
                            trial->low[1] + (long long)(i / trial->sides[0]),
                            costs[byte % trial->palette], (int)(byte / 64));
    }
    driver_run(trial->db,
               "CREATE TABLE cells(x INTEGER, y INTEGER, cost, height, PRIMARY KEY (x, y));"
               "INSERT INTO cells VALUES %z; CREATE TABLE portals(x, y, to_x, to_y, cost);",
               sqlite3_str_finish(rows));
    for (int i = 0; i < 2; i++) {
        char *from = trial_point(trial);
        driver_run(trial->db, "INSERT INTO portals VALUES (%z, %z, %d)", from, trial_point(trial),
                   i);
    }
    driver_run(trial->db,
               "CREATE TABLE gates AS SELECT x, y, x + 1 AS to_x, y AS to_y, nullif(height - 2, 1) "
               "+ 2 AS cost "
               "FROM cells WHERE height > 1 AND x < %lld; SELECT %s",
               (long long)INT64_MAX, upkeep);
}

/* The members of a JSON object, from sqlite3_malloc. */
static char *trial_rules(Trial *trial) {
    static const char *const moves[] = {"4",
                                        "8",
                                        "8,\"cut_corners\":1",
                                        "8,\"cut_corners\":2",
                                        "8,\"diagonal\":1",
                                        "8,\"diagonal\":3",
                                        "16",
                                        "16,\"cut_corners\":1",
                                        "\"staggered-odd-r\"",
                                        "\"staggered-even-q\"",
                                        "\"hex\"",
                                        "\"hex-odd-r\"",
                                        "\"hex-even-r\"",
                                        "\"hex-odd-q\"",
                                        "\"hex-even-q\""};
    static const char *const rules[] = {"\"step_cost\":\"mean\"",
                                        "\"size\":2",
                                        "\"turn_cost\":0.5",
                                        "\"turn_cost\":2,\"facing\":\"E\",\"goal_facing\":\"W\"",
                                        "\"climb\":1,\"max_descend\":1",
                                        "\"links\":\"portals\"",
                                        "\"wrap\":{\"x\":12}",
                                        "\"wrap\":{\"x\":12,\"y\":12}",
                                        "\"crossings\":\"gates\"",
                                        "\"cell_size\":[2,3]",
                                        "\"slope_cost\":[[-2,0.5],[0,1],[2,4]]",
                                        "\"extra_cost\":\"portals\"",
                                        "\"min_cost\":0",
                                        "\"cache\":false"};
    sqlite3_str *out = sqlite3_str_new(NULL);
    sqlite3_str_appendf(out, "\"moves\":%s", INPUT_PICK(&trial->input, moves));
    size_t rule = input_below(&trial->input, COUNT_OF(rules));
    for (size_t left = input_below(&trial->input, 3); left > 0; left--) {
        rule += 1 + input_below(&trial->input, COUNT_OF(rules) - 1); /* never the same twice */
        sqlite3_str_appendf(out, ",%s", rules[rule % COUNT_OF(rules)]);
    }
    return sqlite3_str_finish(out);
}

static void trial_compare(Trial *trial) {
    static const char *const searching[] = {"",
                                            "",
                                            "",
                                            ",\"landmarks\":2",
                                            ",\"within\":2",
                                            ",\"partial\":true",
                                            ",\"max_cost\":6",
                                            ",\"max_cost\":2.5,\"partial\":true",
                                            ",\"snap\":2"};
    char *start = trial_point(trial);
    char *goal = trial_point(trial);
    char *rules = trial_rules(trial);
    const char *extra = INPUT_PICK(&trial->input, searching);
    bool avoids = input_below(&trial->input, 4) == 1;
    if (avoids) rules = sqlite3_mprintf("%z,\"avoid\":[[%z]]", rules, trial_point(trial));
    char *ends = sqlite3_mprintf("'cells', %s, %s", start, goal);
    char *options = sqlite3_mprintf("\"strict\":false,%s%s", rules, extra);

    /* Each query gives a total, which must be that of Dijkstra's search of a fresh copy. */
    char *totals[] = {
        sqlite3_mprintf("astar_cost(%s, '{%s}')", ends, options),
        sqlite3_mprintf("astar_cost(%s, '{%s,\"algorithm\":\"astar\"}')", ends, options),
        sqlite3_mprintf("SELECT astar_check('cells', json_group_array(json_array(x, y)), '{%s}') "
                        "FROM astar(%s, '{%s}')",
                        rules, ends, options),
        sqlite3_mprintf("SELECT total_cost FROM astar_matrix('cells', '[[%s]]', '[[%s]]', '{%s}')",
                        start, goal, options),
        sqlite3_mprintf("SELECT total_cost FROM astar_range('cells', %s, NULL, '{%s}') "
                        "WHERE (x, y) = (%s)",
                        start, options, goal),
        sqlite3_mprintf("SELECT total_cost FROM astar_field('cells', '[[%s]]', '{%s}') "
                        "WHERE (x, y) = (%s)",
                        goal, options, start)};
    size_t comparable = *extra || avoids ? 2 : COUNT_OF(totals);
    bool valid =
        fuzz_query(trial->db, NULL,
                   "REPLACE INTO reference VALUES (1, astar_cost('fresh', %s, %s, json_remove("
                   "'{%s,\"algorithm\":\"dijkstra\"}', '$.landmarks', '$.min_cost')))",
                   start, goal, options);
    for (size_t i = 0; valid && i < comparable; i++) {
        bool answered =
            fuzz_query(trial->db, NULL,
                       "SELECT 'wrong total', a, b FROM (SELECT (%s) AS a LIMIT 1), reference "
                       "WHERE (a IS NULL) != (b IS NULL) OR abs(a - b) > 1e-9 * b",
                       totals[i]);
        require(answered, "%s\nis refused, but the reference is not", totals[i]);
    }
    for (size_t i = 0; i < COUNT_OF(totals); i++)
        sqlite3_free(totals[i]);
    char *texts[] = {start, goal, rules, ends, options};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        sqlite3_free(texts[i]);
}

void fuzz_routes(Input input) {
    Trial trial = {.db = driver_open(":memory:", "astar"), .input = input};
    trial_build(&trial);
    driver_run(trial.db, "CREATE VIEW fresh AS SELECT * FROM cells;"
                         "CREATE TABLE reference(id INTEGER PRIMARY KEY, b)");
    for (int call = 0; call < MOST_CALLS && trial.input.size > 0; call++) {
        trial_compare(&trial);
        if (input_below(&trial.input, 2)) continue;
        const char *cost = INPUT_PICK(&trial.input, costs);
        driver_run(trial.db, "UPDATE cells SET cost = %s WHERE (x, y) = (%z)", cost,
                   trial_point(&trial));
    }
    driver_close(trial.db);
}
