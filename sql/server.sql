-- A game server: the next step of 1,000 units, and the stored routes that an edit has broken.
.load build/astar
.mode box

-- A world of 48 by 48 cells, with a wall down the middle that has three gates.
CREATE TABLE world(x INTEGER, y INTEGER, cost REAL, PRIMARY KEY (x, y)) WITHOUT ROWID;
INSERT INTO world
    SELECT x, y, iif(x = 24 AND y % 16 <> 8, NULL, 1 + (x * x + 3 * y * y + x * y) % 5)
    FROM (SELECT value % 48 AS x, value / 48 AS y FROM generate_series(0, 48 * 48 - 1));

-- With tracking, an edit refreshes only the cells that it touched.
SELECT astar_track('world') AS tracking_added;

CREATE TABLE teams(team TEXT PRIMARY KEY, goals TEXT);
INSERT INTO teams VALUES ('red', '[[2,2],[2,45]]'), ('blue', '[[45,24]]');

CREATE TABLE units(id INTEGER PRIMARY KEY, team TEXT, x INTEGER, y INTEGER);
INSERT INTO units(team, x, y)
    SELECT iif((x + y) % 2, 'red', 'blue'), x, y FROM world WHERE cost IS NOT NULL
    ORDER BY (x * 48 + y) * 1103 % 2309 LIMIT 1000;

-- A team's field is computed once, and each of its units looks up its own cell.
CREATE TABLE moves AS
    SELECT id, next_x, next_y, total_cost
    FROM units JOIN teams USING (team) JOIN astar_field('world', goals) USING (x, y);

.print Where do the first few units step next?
SELECT id, team, x, y, next_x, next_y, total_cost FROM units JOIN moves USING (id) WHERE id <= 5;

CREATE TABLE patrols(name TEXT PRIMARY KEY, x0, y0, x1, y1, route TEXT, cost REAL);
INSERT INTO patrols(name, x0, y0, x1, y1) VALUES
    ('north', 18, 6, 30, 9), ('middle', 18, 22, 30, 26), ('south', 18, 41, 30, 38),
    ('west', 5, 5, 9, 30);
UPDATE patrols SET (route, cost) = (SELECT json_group_array(json_array(x, y)), max(total_cost)
                                    FROM astar('world', x0, y0, x1, y1));

-- The middle gate is shut, and the south one is flooded.
UPDATE world SET cost = NULL WHERE x = 24 AND y = 24;
UPDATE world SET cost = 20 WHERE x = 24 AND y = 40;

.print Which stored routes are now broken, or have another cost?
SELECT name, cost, ifnull(astar_check('world', route), 'broken') AS now
FROM patrols WHERE now IS NOT cost ORDER BY name;
