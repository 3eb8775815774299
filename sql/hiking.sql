-- Hiking time over an elevation raster in metres.
.load build/astar
.load build/tilemap
.mode box

-- The cells are 100 metres apart. On the flat a metre takes 0.72 seconds, which is 5 km/h.
CREATE TABLE hills AS
    SELECT 100 * x + 50 AS x, 100 * y + 50 AS y, 0.72 AS cost, value AS height
    FROM tilemap_read(readfile('data/hills.asc'), 'asc');

-- Tobler's function slows a walker by the slope. 16 moves follow the contours better than 8.
CREATE VIEW walker AS
    SELECT '{"spacing":100, "cell_size":100, "moves":16, "slope_cost":"tobler"}' AS rules;

.print Where does the walk from (130, 760) to (2240, 660) go, and how long does it take?
SELECT x, y, height, round(total_cost / 60, 1) AS minutes
FROM walker, astar('hills', 130,760, 2240,660, rules) JOIN hills USING (x, y) ORDER BY step;

.print How many hectares are within 10, 20 and 30 minutes of the start?
SELECT value AS minutes, count(*) AS hectares
FROM walker, generate_series(10, 30, 10), astar_range('hills', 130,760, 60 * value, rules)
GROUP BY minutes;
