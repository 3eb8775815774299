-- A roof that can be jumped from but not climbed. Each digit of the map is a height.
.load build/astar
.mode box

CREATE TABLE street AS
    SELECT x, y, 1 AS cost, CAST(value AS INTEGER) AS height
    FROM astar_cells(readfile('data/rooftops.txt'));

CREATE TABLE ladders(x INTEGER, y INTEGER, to_x INTEGER, to_y INTEGER, cost REAL);
INSERT INTO ladders VALUES (0, 1, 1, 1, 4);

.print What does it cost from the roof to the street, back, and back by the ladder?
SELECT astar_cost('street', 3,2, 6,2, '{"max_climb":1}') AS down,
       ifnull(astar_cost('street', 6,2, 3,2, '{"max_climb":1}'), 'no way') AS up,
       astar_cost('street', 6,2, 3,2, '{"max_climb":1,"links":"ladders"}') AS by_ladder;

-- Cells share a region if each can reach the other. The shed has a step, so it joins the street.
.print Which places are cut off from each other?
SELECT region, count(*) AS cells, min(height) AS lowest, max(height) AS highest
FROM astar_regions('street', '{"max_climb":1}') JOIN street USING (x, y)
GROUP BY region;
