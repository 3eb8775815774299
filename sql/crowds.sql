-- A heat map of where paths crowd.
.load build/astar
.load build/tilemap
.mode box

CREATE TABLE town AS
    SELECT x, y, CASE value WHEN '=' THEN 4 WHEN '#' THEN NULL ELSE 10 END AS cost
    FROM tilemap_read(readfile('data/town.txt'), 'text');

-- Someone walks from each open cell on the west side to each on the east side.
CREATE TABLE footsteps AS
    SELECT p.x, p.y, count(*) AS walkers
    FROM town AS a, town AS b, astar('town', a.x,a.y, b.x,b.y) AS p
    WHERE a.x = 0 AND b.x = 19 AND a.cost NOT NULL AND b.cost NOT NULL
    GROUP BY p.x, p.y;

.print Which cells are busiest?
SELECT * FROM footsteps ORDER BY walkers DESC, x, y LIMIT 3;

-- numpy.load reads the first file. Walls stay empty in the picture, since NULL becomes NaN.
CREATE TABLE heat AS
    SELECT astar_array(x, y, iif(cost NOT NULL, coalesce(walkers, 0), NULL)) AS array
    FROM town LEFT JOIN footsteps USING (x, y);

.print Were the array and its picture written?
SELECT writefile('build/crowds.npy', array) > 0 AS array,
       writefile('build/crowds.png', tilemap_write(array, 'png', '{"scale":16}')) > 0 AS picture
FROM heat;
