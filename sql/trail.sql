-- A least-cost trail over an elevation raster.
.load build/astar
.load build/tilemap
.mode box

-- Cells are 100 metres across, which takes 72 seconds on the flat.
CREATE TABLE hills AS
    SELECT x, y, 72 AS cost, value AS height FROM tilemap_read(readfile('data/hills.asc'), 'asc');

-- A metre of ascent adds 6 seconds. A cart can take no step that rises or falls by over 10 metres.
CREATE TABLE travellers(name TEXT PRIMARY KEY, rules TEXT);
INSERT INTO travellers VALUES
    ('crow',   '{"moves":8}'),
    ('walker', '{"moves":8, "climb":6}'),
    ('cart',   '{"moves":8, "climb":6, "max_climb":10, "max_descend":10}');

.print How long is the crossing from (1, 7) to (22, 6), and how high does it go?
SELECT name, round(max(total_cost)) AS seconds, max(height) AS highest
FROM travellers, astar('hills', 1,7, 22,6, rules) JOIN hills USING (x, y)
GROUP BY name ORDER BY seconds;

.print Where does the walker go?
SELECT x, y, height, round(total_cost) AS seconds
FROM travellers, astar('hills', 1,7, 22,6, rules) JOIN hills USING (x, y)
WHERE name = 'walker' ORDER BY step;
