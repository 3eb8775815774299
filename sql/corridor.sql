-- A least-cost corridor between two areas: every cell of a route that is nearly the cheapest.
.load build/astar
.load build/tilemap
.mode box

-- High ground is harder for the animals to cross.
CREATE TABLE land AS
    SELECT x, y, 1 + (value - 200) / 20.0 AS cost FROM tilemap_read(readfile('data/hills.asc'), 'asc');
CREATE VIEW west_wood AS SELECT x, y FROM land WHERE x < 2 AND y BETWEEN 5 AND 8;
CREATE VIEW east_wood AS SELECT x, y FROM land WHERE x > 21 AND y BETWEEN 4 AND 7;

-- With the mean of two cells a step costs the same both ways, so the two fields add up to the cost
-- of the best route through each cell.
CREATE TABLE through AS
    SELECT x, y, w.total_cost + e.total_cost AS cost
    FROM astar_field('land', 'west_wood', '{"moves":8, "step_cost":"mean"}') AS w
    JOIN astar_field('land', 'east_wood', '{"moves":8, "step_cost":"mean"}') AS e USING (x, y);

.print Which cells lie on a route within 3% of the cheapest?
SELECT x, y FROM through WHERE cost <= 1.03 * (SELECT min(cost) FROM through) ORDER BY y, x;
