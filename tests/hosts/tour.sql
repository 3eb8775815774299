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
                               ('{"moves":8,"algorithm":"astar"}'), ('{"landmarks":4}'))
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

SELECT astar_cost('tour_whole', 0, 0, 79, 79);
UPDATE tour_whole SET cost = cost + 100 WHERE x = 40;
SELECT astar_cost('tour_whole', 0, 0, 79, 79);
SELECT 'end of the tour';
