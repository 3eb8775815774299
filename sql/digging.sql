-- A world stored in chunks, which a miner digs as it walks. Later trips follow the tunnels.
.load build/astar
.mode box

-- 8 by 8 chunks of 16 by 16 cells, a character each: s is soil, r is rock, and . a tunnel.
CREATE TABLE chunks(cx INTEGER, cy INTEGER, tiles TEXT, PRIMARY KEY (cx, cy));
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT 256)
INSERT INTO chunks
    SELECT c.i % 8 - 4, c.i / 8 - 4,
           (SELECT group_concat(iif((i * i * 7 + i * c.i) % 11 < 4, 'r', 's'), '') FROM n)
    FROM n AS c WHERE c.i < 64;

CREATE VIEW settings AS SELECT '{"columns":{"x":"cx", "y":"cy", "cost":"tiles"},
    "blocks":{"size":16}, "costs":{".":1, "s":6, "r":20}}' AS options;

-- With tracking, a search after an edit reads only the chunks that changed.
SELECT astar_track('chunks', '{"columns":{"x":"cx", "y":"cy"}, "blocks":true}') AS tracked;

-- Each step digs its cell. >> and & round down, where / and % would go wrong below 0.
CREATE TABLE steps(trip TEXT, x INTEGER, y INTEGER, total_cost REAL);
CREATE TRIGGER dig AFTER INSERT ON steps BEGIN
    UPDATE chunks
    SET tiles = substr(tiles, 1, (new.y & 15) * 16 + (new.x & 15)) || '.' ||
                substr(tiles, (new.y & 15) * 16 + (new.x & 15) + 2)
    WHERE cx = new.x >> 4 AND cy = new.y >> 4;
END;

INSERT INTO steps SELECT 'out', x, y, total_cost FROM settings, astar('chunks', -30,-20, 25,18, options);
INSERT INTO steps SELECT 'back', x, y, total_cost FROM settings, astar('chunks', 25,18, -30,-20, options);
INSERT INTO steps SELECT 'aside', x, y, total_cost FROM settings, astar('chunks', -30,-20, 30,10, options);

.print What did each trip cost?
SELECT trip, count(*) - 1 AS steps, max(total_cost) AS cost FROM steps GROUP BY trip ORDER BY min(rowid);

.print How many cells have been dug?
SELECT count(*) AS dug
FROM astar_cells('chunks', '{"columns":{"x":"cx", "y":"cy", "cost":"tiles"}, "blocks":{"size":16}}')
WHERE value = '.';
