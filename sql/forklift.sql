-- A forklift that pays to turn, in aisles that are one-way.
.load build/astar
.mode box

CREATE TABLE plan AS SELECT x, y, value FROM astar_cells(readfile('data/depot.txt'));
CREATE TABLE depot AS SELECT x, y, 1 AS cost FROM plan WHERE value = '.';

-- An arrow is a wall with a link over it, which leads one way only. A link keeps the facing, so
-- the arrows stand inside the aisles, where the forklift has already turned.
CREATE TABLE gates AS
    SELECT x, y - dy AS y, x AS to_x, y + dy AS to_y, 2 AS cost
    FROM plan JOIN (SELECT 'v' AS value, 1 AS dy UNION SELECT '^', -1) USING (value);

.print How does it get from the door to the bay at (3, 4), to stop facing the rack?
SELECT x, y, facing, cost, total_cost AS seconds
FROM astar('depot', 0,0, 3,4, '{"links":"gates","turn_cost":3,"facing":"E","goal_facing":"W"}');

.print How long does it take from each bay to each other?
SELECT start_x, goal_x, total_cost AS seconds
FROM astar_matrix('depot', '[[0,4],[3,4],[6,4]]', '[[0,4],[3,4],[6,4]]',
                  '{"links":"gates","turn_cost":3}')
WHERE start_x <> goal_x ORDER BY start_x, goal_x;
