-- A monster that flees without cornering itself.
.load build/astar
.mode box

CREATE TABLE cellar AS
    SELECT x, y, iif(value = '#', NULL, 1) AS cost
    FROM astar_cells(readfile('data/cellar.txt'));

-- Every cell is a goal, and the further it is from the hero at (4, 6), the more it pays. As it pays
-- more than the walk costs, a distant hall is worth more than the end of a short blind alley.
CREATE TABLE refuges AS
    SELECT x, y, -2 * total_cost AS cost FROM astar_range('cellar', 4,6, NULL);

.print Where does the monster at (5, 3), in the mouth of the alley, run?
SELECT x, y FROM astar_nearest('cellar', 5,3, 'refuges',
                               '{"goal_cost":true, "avoid":[[4,6]], "strict":false}');

.print One field serves a whole pack. Where does each of them step?
SELECT x, y, next_x, next_y FROM astar_field('cellar', 'refuges',
                                             '{"goal_cost":true, "avoid":[[4,6]], "strict":false}')
WHERE (x, y) IN (VALUES (5, 3), (7, 4), (6, 6)) ORDER BY x;
