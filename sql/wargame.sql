-- A wargame on hexes: each kind of unit has its own costs for the same map.
.load build/astar
.mode box

-- Odd rows lie half a hex to the right. The symbols are plain (.), road, bridge, forest, hill,
-- Mountain and river (~).
CREATE TABLE valley AS
    SELECT x, y, value AS cost FROM astar_cells(readfile('data/valley.txt'));

CREATE TABLE arms(name TEXT PRIMARY KEY, movement INTEGER, costs TEXT);
INSERT INTO arms VALUES
    ('infantry', 6, '{".":2, "r":1, "b":1, "f":3, "h":3, "M":6,    "~":5}'),
    ('cavalry', 10, '{".":2, "r":1, "b":1, "f":6, "h":4, "M":null, "~":8}'),
    ('cannon',   4, '{".":3, "r":1, "b":1, "*":null}');

CREATE VIEW forces AS
    SELECT name, movement, json_object('moves', 'hex-odd-r', 'costs', json(costs)) AS rules
    FROM arms;

.print What does the march from (1, 6) to (13, 6) cost?
SELECT name, astar_cost('valley', 1,6, 13,6, rules) AS points FROM forces ORDER BY name;

.print How many hexes are within one turn of the north bridge?
SELECT name, count(*) AS hexes
FROM forces, astar_range('valley', 7,2, movement, rules) GROUP BY name;

.print Which way does the cannon go?
.mode list
.headers off
SELECT astar_draw('valley', 1,6, 13,6, rules) FROM forces WHERE name = 'cannon';
