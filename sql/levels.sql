-- A designer's check: which exits cannot be reached, over 200 levels in one table.
.load build/astar
.mode box

CREATE TABLE terrain(name TEXT PRIMARY KEY, cost REAL);
INSERT INTO terrain VALUES ('floor', 1), ('mud', 3), ('lava', NULL), ('rock', NULL);

-- The key begins with the level, so a search reads the rows of its own level and no others.
CREATE TABLE tiles(level INTEGER, x INTEGER, y INTEGER, terrain TEXT,
                   PRIMARY KEY (level, x, y)) WITHOUT ROWID;
CREATE TABLE levels(level INTEGER PRIMARY KEY, start_x INTEGER, start_y INTEGER);
CREATE TABLE exits(level INTEGER, name TEXT, x INTEGER, y INTEGER, PRIMARY KEY (level, name));

-- Levels of 12 by 12 cells, scattered with obstacles by a fixed sequence of numbers.
WITH RECURSIVE dice(n, roll) AS (
    SELECT 0, 2024 UNION ALL SELECT n + 1, roll * 48271 % 2147483647 FROM dice LIMIT 200 * 144)
INSERT INTO tiles
    SELECT n / 144 + 1, n % 12, n / 12 % 12,
           CASE WHEN roll % 100 < 9 THEN 'rock' WHEN roll % 100 < 14 THEN 'lava'
                WHEN roll % 100 < 30 THEN 'mud' ELSE 'floor' END
    FROM dice;
INSERT INTO levels SELECT DISTINCT level, 5, 5 FROM tiles;
INSERT INTO exits SELECT level, 'north', level % 12, 0 FROM levels
        UNION ALL SELECT level, 'east', 11, level * 5 % 12 FROM levels;
UPDATE tiles SET terrain = 'floor'
WHERE (level, x, y) IN (SELECT level, x, y FROM exits UNION SELECT * FROM levels);

.print Which exits cannot be reached?
SELECT level, name
FROM levels JOIN exits USING (level)
WHERE astar_cost('tiles', start_x, start_y, x, y,
                 json_object('where', json_object('level', level),
                             'columns', json_object('cost', 'terrain'),
                             'costs', 'terrain')) IS NULL
ORDER BY level, name;
