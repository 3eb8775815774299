/* tcod_sight(viewers, radius): libtcod's symmetric shadow casting from the first trips' starts,
 * summed into an array of counts. Gives the sum of the counts. libtcod clears its whole map for
 * each viewer, so it is quickest on a window that just holds the radius. */
#include "stopwatch.h"

#include <libtcod/fov.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { SIDE = 512, MARGIN = 128, STRIDE = SIDE + 2 * MARGIN, MAX_VIEWERS = 1000 };

static struct TCOD_MapCell *cells; /* with a margin of walls */
static ptrdiff_t viewers[MAX_VIEWERS];

/* Lists the cells that a query gives as x and y, in `list` if there is one, and opens them. */
static void open_cells(sqlite3 *db, const char *sql, ptrdiff_t *list) {
    sqlite3_stmt *rows;
    if (sqlite3_prepare_v2(db, sql, -1, &rows, NULL) != SQLITE_OK) fail(sqlite3_errmsg(db), sql);
    while (sqlite3_step(rows) == SQLITE_ROW) {
        ptrdiff_t at = (sqlite3_column_int64(rows, 1) + MARGIN) * STRIDE +
                       sqlite3_column_int64(rows, 0) + MARGIN;
        cells[at].transparent = true;
        if (list) *list++ = at;
    }
    sqlite3_finalize(rows);
}

static void tcod_sight(sqlite3_context *context, int count, sqlite3_value **arguments) {
    (void)count;
    if (!cells) {
        sqlite3 *db = sqlite3_context_db_handle(context);
        cells = allocate((size_t)STRIDE * STRIDE, sizeof *cells);
        open_cells(db, "SELECT x, y FROM cells WHERE cost NOT NULL AND max(x, y) < 512", NULL);
        open_cells(db, "SELECT x0, y0 FROM trips LIMIT 1000", viewers);
    }
    int viewer_count = sqlite3_value_int(arguments[0]), radius = sqlite3_value_int(arguments[1]);
    if (viewer_count > MAX_VIEWERS || radius > MARGIN) fail("too large", "tcod_sight");
    ptrdiff_t side = 2 * radius + 1;
    TCOD_Map *window = TCOD_map_new((int)side, (int)side);
    uint16_t *seen_by = allocate((size_t)STRIDE * STRIDE, sizeof *seen_by);
    sqlite3_int64 sum = 0;
    for (int n = 0; n < viewer_count; n++) {
        ptrdiff_t corner = viewers[n] - (ptrdiff_t)radius * (STRIDE + 1);
        for (ptrdiff_t y = 0; y < side; y++)
            memcpy(window->cells + y * side, cells + corner + y * STRIDE,
                   (size_t)side * sizeof *cells);
        TCOD_map_compute_fov(window, radius, radius, radius, true, FOV_SYMMETRIC_SHADOWCAST);
        for (ptrdiff_t y = 0; y < side; y++) {
            for (ptrdiff_t x = 0; x < side; x++) {
                seen_by[corner + y * STRIDE + x] += window->cells[y * side + x].fov;
                sum += window->cells[y * side + x].fov;
            }
        }
    }
    sqlite3_result_int64(context, seen_by[viewers[0]] ? sum : 0);
    TCOD_map_delete(window);
    free(seen_by);
}

void tcod_sight_register(sqlite3 *db) {
    sqlite3_create_function(db, "tcod_sight", 2, SQLITE_UTF8, NULL, tcod_sight, NULL, NULL);
}
