-- A tactics game: where a unit can move this turn, and how it gets next to a target.
.load build/astar
.mode box

CREATE TABLE terrain(symbol TEXT PRIMARY KEY, cost INTEGER);
INSERT INTO terrain VALUES ('.', 1), ('f', 2), ('~', 3), ('#', NULL);

CREATE TABLE board AS
    SELECT x, y, cost
    FROM astar_cells(readfile('data/skirmish.txt')) JOIN terrain ON symbol = value;

CREATE TABLE units(name TEXT PRIMARY KEY, side TEXT, x INTEGER, y INTEGER, movement INTEGER);
INSERT INTO units VALUES
    ('knight', 'blue', 2, 3, 3),
    ('orc',    'red',  3, 2, 3),
    ('goblin', 'red',  7, 3, 4),
    ('shaman', 'red', 10, 4, 2);

-- "avoid" makes these cells walls for one call, so the board itself never changes.
CREATE VIEW enemies AS SELECT x, y FROM units WHERE side = 'red';

.print Where can the knight move this turn?
SELECT reach.x, reach.y, total_cost
FROM units, astar_range('board', units.x, units.y, movement, '{"avoid":"enemies"}') AS reach
WHERE name = 'knight';

.print How does the knight get next to the shaman?
SELECT path.x, path.y, total_cost
FROM units AS us, units AS them,
     astar('board', us.x, us.y, them.x, them.y, '{"avoid":"enemies","within":1}') AS path
WHERE us.name = 'knight' AND them.name = 'shaman';
