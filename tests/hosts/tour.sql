-- Each kind of search, over maps that are the same everywhere. Hosts print reals in their own ways,
-- so totals are scaled to integers. A sum over the steps tells equally cheap paths apart.
CREATE TABLE tour_whole(x INTEGER, y INTEGER, cost REAL, PRIMARY KEY (x, y)) WITHOUT ROWID;
WITH RECURSIVE noise(i, r) AS (
    SELECT 0, 20 UNION ALL SELECT i + 1, r * 48271 % 2147483647 FROM noise WHERE i < 6399
)
INSERT INTO tour_whole
SELECT i % 80, i / 80, CASE WHEN r % 7 > 0 OR i % 81 = 0 THEN 1 + r % 9 END FROM noise;
CREATE VIEW tour_flat AS SELECT x, y, cost / cost AS cost FROM tour_whole;
CREATE VIEW tour_real AS SELECT x, y, cost / 7 AS cost FROM tour_whole;
CREATE VIEW tour_far AS SELECT x + 5000000000 AS x, y - 5000000000 AS y, cost FROM tour_whole;

WITH maps(name) AS (VALUES ('tour_whole'), ('tour_flat'), ('tour_real')),
     rules(options) AS (VALUES ('{}'), ('{"moves":8}'), ('{"moves":"hex"}'), ('{"turn_cost":0.3}'),
                               ('{"moves":8,"algorithm":"astar"}'), ('{"landmarks":4}'),
                               ('{"moves":16}'), ('{"moves":"any"}'),
                               ('{"moves":8,"step_cost":"mean","wrap":{"x":80}}'))
SELECT name, rules.options, count(*), sum(step * (x + 97 * y)), CAST(max(total_cost) * 1e9 AS INT)
FROM maps, rules, astar(name, 0, 0, 79, 79, rules.options)
GROUP BY 1, 2 ORDER BY 1, 2;

SELECT count(*), max(x), min(y)
FROM astar('tour_far', 5000000000, -5000000000, 5000000079, -4999999921);
SELECT count(*), sum(total_cost) FROM astar_field('tour_whole', '[[0,0],[40,40]]');
SELECT count(*), sum(x) FROM astar_range('tour_whole', 40, 40, 60);
SELECT count(*), max(region) FROM astar_regions('tour_whole');
SELECT count(*), max(total_cost)
FROM astar_search('SELECT :state + 1, 1 UNION ALL SELECT :state * 2, 1', 1, 100);

CREATE VIEW tour_floors AS SELECT x, y % 20 AS y, y / 20 AS z, cost FROM tour_whole;
SELECT count(*), sum(step * (x + 97 * y + z)), CAST(max(total_cost) * 1e9 AS INT)
FROM astar3d('tour_floors', 0, 0, 0, 79, 19, 3, '{"moves":26}');
CREATE VIEW tour_roads AS
    SELECT x + 80 * y AS source, (x + 80 * y + step.value) % 6400 AS target, cost,
           x + 80 * y + 6400 * step.key AS id
    FROM tour_whole, json_each('[1,83]') AS step;
SELECT count(*), sum(step * node), max(total_cost) FROM astar_graph('tour_roads', 0, 6399);

CREATE TABLE tour_stops AS
    SELECT x AS id, x, y FROM tour_whole WHERE x = y AND x % 4 = 0 AND x > 0 AND cost NOTNULL;
SELECT count(*), sum(step * stop), max(total_cost) FROM astar_tour('tour_whole', 'tour_stops');
SELECT count(*), sum(time * x) FROM astar_fleet('tour_flat', '[[4,4,20,20],[20,20,4,4],[8,8,12,12]]');
SELECT count(*), sum(x + 97 * y) FROM astar_cut('tour_whole', '[[20,20]]', '[[60,60]]');

-- Enough work for helper threads to start.
CREATE VIEW tour_spots AS SELECT x, y FROM tour_whole WHERE x % 8 = 0 AND y % 8 = 0 AND cost NOTNULL;
SELECT 'threads granted:';
PRAGMA threads = 2;
SELECT count(*), sum(CAST(total_cost * 1e6 AS INT))
FROM astar_matrix('tour_real', 'tour_spots', 'tour_spots', '{"moves":8}');

SELECT astar_cost('tour_whole', 0, 0, 79, 79);
UPDATE tour_whole SET cost = cost + 100 WHERE x = 40;
SELECT astar_cost('tour_whole', 0, 0, 79, 79);
SELECT 'end of the tour';
