#include "edges.h"

sqlite3 *db_of_edges(const Map *map) {
    sqlite3 *db = db_of_map(map);
    db_execute(db, "CREATE TABLE nodes(id INTEGER PRIMARY KEY, x INTEGER, y INTEGER);"
                   "INSERT INTO nodes SELECT x + y * 65536, x, y FROM cells WHERE cost NOT NULL;"
                   "CREATE TABLE edges(source INTEGER, target INTEGER, cost REAL, "
                   "PRIMARY KEY (source, target)) WITHOUT ROWID;"
                   "WITH steps(dx, dy) AS (VALUES (0, -1), (-1, 0), (1, 0), (0, 1)) "
                   "INSERT INTO edges SELECT id, c.x + c.y * 65536, cost "
                   "FROM nodes AS n CROSS JOIN steps CROSS JOIN cells AS c "
                   "WHERE c.x = n.x + dx AND c.y = n.y + dy AND cost NOT NULL");
    return db;
}
