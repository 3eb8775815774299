-- What a guard can see, and how to slip past.
.load build/astar
.load build/tilemap
.mode box

CREATE TABLE cellar AS
    SELECT x, y, iif(value = '#', NULL, 1) AS cost
    FROM tilemap_read(readfile('data/cellar.txt'), 'text');

-- With "moves":"any", the check of two points is a test of the line between them. On ground that
-- costs 1 it gives the distance. The guard stands at (9, 4), and sees 6 cells far.
CREATE TABLE watched AS
    SELECT x, y, 20 AS cost FROM cellar
    WHERE astar_check('cellar', json_array(json_array(9, 4), json_array(x, y)),
                      '{"moves":"any", "cut_corners":1}') <= 6;

.print Which cells does the guard see?
SELECT x, y FROM watched ORDER BY y, x;

.print Which way from (7, 0) to (14, 0) is the least in sight?
SELECT x, y, total_cost FROM astar('cellar', 7,0, 14,0, '{"extra_cost":"watched"}');
