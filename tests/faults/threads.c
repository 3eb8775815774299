/* Usage: threads DATABASE TRACKED
 *
 * Eight readers with their own connections ask for a path while a writer changes the cost of the
 * one gap in a wall. Each answer must fit the cost that its own statement sees. Prints the number
 * of answers, and the fewest different costs that a reader saw. */
#include "../support/driver.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { READERS = 8, ROUNDS = 10, WAIT_MS = 600000 };

static const char *path;
/* Relaxed, or they would order the threads and so hide races from the sanitizer. */
static atomic_int round_written, rounds_read;

/* Each gives the cost of crossing the map, which is 38 and the gap. */
static const char *const questions[] = {
    "astar_cost('cells', 0,20, 39,20)",
    "astar_cost('cells', 0,20, 39,20, '{\"min_cost\":1}')",
    "astar_cost('cells', 0,20, 39,20, '{\"landmarks\":2,\"moves\":8}')",
    "SELECT max(total_cost) FROM astar('cells', 0,20, 39,20, '{\"turn_cost\":1}')",
    "SELECT total_cost FROM astar_field('cells', '[[39,20]]') WHERE x = 0 AND y = 20",
    "SELECT total_cost FROM astar_matrix('cells', '[[0,20]]', '[[39,20]]')",
    "SELECT max(total_cost) FROM astar_graph('lane', 0, 39)",
    ("SELECT max(total_cost) FROM astar_search("
     "  'SELECT target, cost FROM lane WHERE source = :state', 0, 39)"),
    "SELECT sum(value) FROM tilemap_read((SELECT group_concat(cost) FROM lane), 'csv')",
};

static int peek(atomic_int *counter) {
    return atomic_load_explicit(counter, memory_order_relaxed);
}

static sqlite3 *connect(void) {
    sqlite3 *db = driver_open(path, "astar");
    require(driver_load(db, "tilemap") == SQLITE_OK, "cannot load tilemap");
    sqlite3_busy_timeout(db, WAIT_MS);
    return db;
}

/* Returns the cost of the gap. */
static int ask(sqlite3 *db, const char *question) {
    char sql[512];
    snprintf(sql, sizeof sql, "SELECT cost, (%s) - 38 FROM cells WHERE x = 20 AND y = 20",
             question);
    Answer answer = driver_ask(db, sql);
    char *bar;
    long gap = strtol(answer.text, &bar, 10);
    require(answer.code == SQLITE_OK && *bar == '|' && strtod(bar + 1, NULL) == (double)gap,
            "%s\ngave %s", sql, answer.text);
    free(answer.text);
    return (int)gap;
}

static void *reader(void *costs_seen) {
    sqlite3 *db = connect();
    for (int round = 0, last = 0; round < ROUNDS; round++) {
        while (peek(&round_written) < round)
            sqlite3_sleep(1);
        for (size_t i = 0; i < COUNT_OF(questions); i++) {
            int gap = ask(db, questions[i]);
            *(int *)costs_seen += gap != last;
            last = gap;
        }
        atomic_fetch_add_explicit(&rounds_read, 1, memory_order_relaxed);
    }
    driver_close(db);
    return NULL;
}

int main(int count, char **arguments) {
    require(count == 3, "usage: threads DATABASE TRACKED");
    path = arguments[1];
    sqlite3 *db = connect();
    driver_run(db, "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL;"
                   "CREATE TABLE cells(x INTEGER, y INTEGER, cost, PRIMARY KEY (x, y));"
                   "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 1599) "
                   "INSERT INTO cells SELECT i %% 40, i / 40, 1 FROM n;"
                   "DELETE FROM cells WHERE x = 20 AND y != 20;"
                   "CREATE VIEW lane AS SELECT x - 1 AS source, x AS target, cost FROM cells "
                   "WHERE y = 20 AND x > 0");
    if (strcmp(arguments[2], "1") == 0) driver_run(db, "SELECT astar_track('cells')");

    pthread_t threads[READERS];
    int costs_seen[READERS] = {0};
    for (int i = 0; i < READERS; i++)
        require(pthread_create(&threads[i], NULL, reader, &costs_seen[i]) == 0, "no thread");
    for (int round = 0; round < ROUNDS;) {
        round = peek(&rounds_read) / READERS;
        driver_run(db, "UPDATE cells SET cost = cost + 1 WHERE x = 20 AND y = 20");
        atomic_store_explicit(&round_written, round, memory_order_relaxed);
        ask(db, questions[0]);
        sqlite3_sleep(2);
    }
    int fewest = INT32_MAX;
    for (int i = 0; i < READERS; i++) {
        pthread_join(threads[i], NULL);
        if (costs_seen[i] < fewest) fewest = costs_seen[i];
    }
    driver_close(db);
    printf("%zu %d\n", COUNT_OF(questions) * READERS * ROUNDS, fewest);
    return 0;
}
