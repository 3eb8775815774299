/* The reader of geometries. The input is one, as a blob and as text. */
#include "fuzz.h"

static void lines_check(sqlite3 *db, const char *options) {
    fuzz_query(db, NULL, "DROP TABLE IF EXISTS roads");
    if (!fuzz_query(db, NULL,
                    "CREATE TABLE roads AS SELECT *, 1 AS cost FROM astar_graph_edges('lines', %Q)",
                    options))
        return;
    /* Edges are lines too, and splitting them again changes no length. */
    fuzz_query(db, NULL,
               "SELECT 'wrong lengths', * FROM (SELECT total(length) AS once FROM roads), "
               "  (SELECT total(length) AS twice FROM astar_graph_edges('roads', %Q)) "
               "WHERE once < 0 OR abs(once - twice) > 1e-9 * once",
               options);
    fuzz_query(db, NULL,
               "SELECT 'wrong snap', * FROM (SELECT astar_graph_snap('roads', 1, 2, %Q) AS point) "
               "WHERE NOT json_extract(point, '$.fraction') BETWEEN 0 AND 1",
               options);
    fuzz_query(db, NULL,
               "SELECT 'wrong route', * FROM (SELECT * FROM roads LIMIT 3) "
               "WHERE json_array_length(astar_graph_geojson('roads', source, target, %Q), "
               "                        '$.geometry.coordinates') < 2",
               options);
}

void fuzz_lines(sqlite3 *db, Input input) {
    fuzz_query(db, NULL, "CREATE TABLE IF NOT EXISTS lines(geometry)");
    for (int text = 0; text < 2; text++) {
        fuzz_query(db, NULL, "DELETE FROM lines");
        if (!fuzz_query(db, &input, "INSERT INTO lines VALUES (CAST(?1 AS %s))",
                        text ? "TEXT" : "BLOB"))
            return;
        lines_check(db, "{\"degrees\":false}");
        lines_check(db, "{\"degrees\":true}");
    }
}
