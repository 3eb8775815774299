-- A car goes to the nearest of many fuel stations, in one search.
.load build/astar
.mode box

-- Seconds to cross a cell: avenues (=) are quicker than streets, and buildings are walls.
CREATE TABLE town AS
    SELECT x, y, value AS symbol, CASE value WHEN '=' THEN 4 WHEN '#' THEN NULL ELSE 10 END AS cost
    FROM astar_cells(readfile('data/town.txt'));

CREATE TABLE stations AS SELECT x, y, TRUE AS is_open FROM town WHERE symbol = 'F';
UPDATE stations SET is_open = FALSE WHERE x = 13 AND y = 8;
CREATE VIEW open_stations AS SELECT x, y FROM stations WHERE is_open;

.print Which way to the nearest open station, from (16, 6)?
SELECT x, y, total_cost AS seconds FROM astar_nearest('town', 16,6, 'open_stations');

.print Where in town is fuel furthest away?
SELECT x, y, total_cost AS seconds, goal_x AS station_x, goal_y AS station_y
FROM astar_field('town', 'open_stations')
ORDER BY seconds DESC, y, x LIMIT 3;
