-- A platformer. A cell is a place to stand, so a step is a walk; jumps, falls and ladders are links.
.load build/astar
.load build/tilemap
.mode box

CREATE TABLE level AS SELECT x, y, value FROM tilemap_read(readfile('data/ledges.txt'), 'text');
CREATE VIEW solid AS SELECT x, y FROM level WHERE value = '#';

-- The air has no rows. A ladder, H, can be left at its top.
CREATE TABLE footing AS
    SELECT x, y, iif(here.value = '#', NULL, 1) AS cost FROM level AS here
    WHERE here.value = '#' OR (x, y + 1) IN solid
       OR here.value = 'H' AND (x, y - 1) NOT IN (SELECT x, y FROM level WHERE value = 'H');

-- A jump goes 3 across and 2 up, and a fall goes further. Each leaves the edge of a ledge, rises to
-- the row above its higher end, crosses, and drops. Nothing solid may be in its way.
CREATE TABLE moves AS
    WITH pairs AS (
        SELECT a.x, a.y, b.x AS to_x, b.y AS to_y, min(a.y, b.y) - 1 AS top
        FROM footing AS a, footing AS b
        WHERE a.cost AND b.cost AND abs(a.x - b.x) <= 3 AND abs(a.x - b.x) + abs(a.y - b.y) > 1
          AND (a.x = b.x OR (a.x + sign(b.x - a.x), a.y) NOT IN (SELECT x, y FROM footing WHERE cost)))
    SELECT x, y, to_x, to_y, 1 + abs(x - to_x) + abs(y - to_y) AS cost,
           CASE WHEN x = to_x THEN 'ladder' WHEN to_y > y THEN 'fall' ELSE 'jump' END AS kind
    FROM pairs
    WHERE iif(x = to_x,
        NOT EXISTS (SELECT 1 FROM level WHERE level.x = pairs.x AND value <> 'H'
                        AND level.y BETWEEN top + 1 AND max(pairs.y, to_y)),
        y - to_y <= 2 AND NOT EXISTS (SELECT 1 FROM solid
            WHERE solid.y = top AND solid.x BETWEEN min(pairs.x, to_x) AND max(pairs.x, to_x)
               OR solid.x = pairs.x AND solid.y BETWEEN top AND pairs.y
               OR solid.x = to_x AND solid.y BETWEEN top AND to_y));

.print How does the player get from (0, 6) to the ledge at (22, 1)?
WITH path AS (SELECT x, y, total_cost, lag(x) OVER () AS from_x, lag(y) OVER () AS from_y
              FROM astar('footing', 0,6, 22,1, '{"links":"moves"}'))
SELECT path.x, path.y, coalesce(kind, 'walk') AS by, total_cost FROM path
LEFT JOIN moves ON (moves.x, moves.y, to_x, to_y) = (from_x, from_y, path.x, path.y);

.print Which places to stand can never be reached?
SELECT x, y FROM footing WHERE cost
EXCEPT SELECT x, y FROM astar_range('footing', 0,6, NULL, '{"links":"moves"}');

.print Draw the route in build/platformer.svg.
SELECT writefile('build/platformer.svg',
                 astar_draw('footing', 0,6, 22,1, '{"links":"moves","format":"svg"}')) > 0 AS written;
