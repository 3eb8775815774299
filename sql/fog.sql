-- Fog of war: what a party sees now, what it remembers, and how to slip past a guard.
.load build/astar
.load build/tilemap
.mode box

CREATE TABLE cellar AS
    SELECT x, y, iif(value = '#', NULL, 1) AS cost
    FROM tilemap_read(readfile('data/cellar.txt'), 'text');

-- A scout walks to (14, 6). All that it sees on the way, within 4 cells, stays on the player's map.
CREATE TABLE walk AS SELECT x, y FROM astar('cellar', 0,6, 14,6);
CREATE TABLE explored AS SELECT x, y, wall FROM astar_visible('cellar', 'walk', 4);

.print What does the player see? @ is the scout, . is in sight, and : is remembered.
SELECT group_concat(mark, '') AS map FROM (
    SELECT y, CASE WHEN (x, y) = (14, 6) THEN '@' WHEN explored.wall THEN '#' WHEN seen_by THEN '.'
                   WHEN explored.wall = 0 THEN ':' ELSE ' ' END AS mark
    FROM cellar LEFT JOIN explored USING (x, y)
    LEFT JOIN (SELECT x, y, seen_by FROM astar_visible('cellar', '[[14,6]]', 4)) USING (x, y)
    ORDER BY y, x)
GROUP BY y;

-- Each guard who sees a cell adds 20 to its cost.
CREATE TABLE watched AS
    SELECT x, y, 20 * seen_by AS cost FROM astar_visible('cellar', '[[9,4], [14,3]]', 6) WHERE NOT wall;

.print Which way from (7, 0) to (14, 0) is the least in sight?
SELECT x, y, total_cost FROM astar('cellar', 7,0, 14,0, '{"extra_cost":"watched"}');
