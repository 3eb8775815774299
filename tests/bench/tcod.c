#include "stopwatch.h"

#include <libtcod/path.h>
#include <stddef.h>

static int width, height;
static double *costs;   /* row by row; 0 is a wall */
static float *narrowed; /* what libtcod asks for, in half the cache */
static TCOD_path_t path;
static TCOD_dijkstra_t field;

static float straight_step(int from_x, int from_y, int x, int y, void *unused) {
    (void)from_x, (void)from_y, (void)unused;
    return narrowed[y * width + x];
}

/* libtcod's own map type is no faster than a callback, and would cut corners. */
static float any_step(int from_x, int from_y, int x, int y, void *unused) {
    (void)unused;
    const float *row = &narrowed[(ptrdiff_t)y * width];
    if (x == from_x || y == from_y) return row[x];
    return row[from_x] > 0 && narrowed[from_y * width + x] > 0 ? row[x] : 0;
}

static sqlite3_stmt *query(sqlite3 *db, const char *sql) {
    sqlite3_stmt *rows;
    if (sqlite3_prepare_v2(db, sql, -1, &rows, NULL) != SQLITE_OK) fail(sqlite3_errmsg(db), sql);
    return rows;
}

/* Its heuristic is the straight-line distance: admissible, and as strong as it can be, because the
 * lowest cost of every map here is 1. */
void tcod_open(sqlite3 *db, int moves) {
    sqlite3_stmt *rows = query(db, "SELECT x, y, cost FROM cells ORDER BY x DESC, y DESC");
    while (sqlite3_step(rows) == SQLITE_ROW) {
        int x = sqlite3_column_int(rows, 0), y = sqlite3_column_int(rows, 1);
        if (!costs) {
            width = x + 1, height = y + 1;
            costs = allocate((size_t)width * (size_t)height, sizeof *costs);
            narrowed = allocate((size_t)width * (size_t)height, sizeof *narrowed);
        }
        costs[y * width + x] = sqlite3_column_double(rows, 2);
        narrowed[y * width + x] = (float)costs[y * width + x];
    }
    sqlite3_finalize(rows);
    path = TCOD_path_new_using_function(width, height, moves == 4 ? straight_step : any_step, NULL,
                                        moves == 4 ? 0 : sqrtf(2));
    field = TCOD_dijkstra_new_using_function(width, height, straight_step, NULL, 0);
    if (!path || !field) fail("out of memory", "libtcod");
}

/* libtcod gives no total, and keeps its own in single precision. */
double tcod_path(int x0, int y0, int x1, int y1) {
    if (!TCOD_path_compute(path, x0, y0, x1, y1)) return INFINITY;
    double total = 0;
    for (int x, y; TCOD_path_walk(path, &x, &y, false); x0 = x, y0 = y)
        total += costs[y * width + x] * (x == x0 || y == y0 ? 1 : sqrt(2));
    return total;
}

double tcod_field(int goal_x, int goal_y) {
    TCOD_dijkstra_compute(field, goal_x, goal_y);
    double sum = 0;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            /* The way back pays for the goal, and not for the cell. */
            double away = roundf(TCOD_dijkstra_get_distance(field, x, y));
            if (away >= 0) sum += away + costs[goal_y * width + goal_x] - costs[y * width + x];
        }
    }
    return sum;
}
