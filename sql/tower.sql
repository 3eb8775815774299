-- A tower with stairs (S) and a lift (L).
.load build/astar
.mode box

-- The file has five lines for each floor, and an empty one between floors. A cell takes a second.
CREATE TABLE tower AS
    SELECT x, y % 6 AS y, y / 6 AS z, value AS symbol, iif(value = '#', NULL, 1) AS cost
    FROM astar_cells(readfile('data/tower.txt'));

-- A flight of stairs takes 9 seconds up and 6 down. The lift is 12 seconds away, and takes 2 a floor.
CREATE TABLE ways AS
    SELECT a.symbol, a.x, a.y, a.z, b.x AS to_x, b.y AS to_y, b.z AS to_z,
           iif(a.symbol = 'L', 12 + 2 * abs(b.z - a.z), iif(b.z > a.z, 9, 6)) AS cost
    FROM tower AS a JOIN tower AS b USING (symbol)
    WHERE (a.symbol = 'L' AND a.z <> b.z) OR (a.symbol = 'S' AND abs(b.z - a.z) = 1);
CREATE VIEW stairs AS SELECT * FROM ways WHERE symbol = 'S';

.print What is the quickest way from the hall to the top room?
SELECT x, y, z, total_cost AS seconds FROM astar3d('tower', 3,2,0, 3,2,3, '{"links":"ways"}');

.print In a fire the lift is out. How long does each floor take to clear?
SELECT z, max(total_cost) AS seconds
FROM astar3d_field('tower', '[[3,4,0]]', '{"links":"stairs"}') GROUP BY z;
