-- A designer's checks over levels that are stored as text, one to a row.
.load build/astar
.mode box

-- @ is the start, > the exit, $ a treasure and ~ water.
CREATE TABLE levels(name TEXT PRIMARY KEY, grid TEXT);
INSERT INTO levels VALUES ('cellar', '
@..#....
.#.#.##$
.#...#..
$#~~~#.>'), ('vault', '
@....#$#
.##..###
.#$~....
.####.#>'), ('moat', '
@..~#...
...~#.$.
...~##..
...~~#.>');

CREATE TABLE legend(tile TEXT PRIMARY KEY, cost REAL);
INSERT INTO legend VALUES ('#', NULL), ('~', 4), ('*', 1);

CREATE TEMP VIEW marks AS
    SELECT name, x, y, value AS mark FROM levels, astar_cells(grid) WHERE value IN ('@', '>', '$');

.print What cannot be reached from the start?
SELECT name, goal.mark, goal.x, goal.y
FROM levels JOIN marks AS start USING (name) JOIN marks AS goal USING (name)
WHERE start.mark = '@'
  AND astar_cost(grid, start.x, start.y, goal.x, goal.y, '{"costs":"legend"}') IS NULL
ORDER BY name;

.print How long is the way to each exit, and into how many parts does each level fall?
SELECT name, astar_cost(grid, start.x, start.y, exit.x, exit.y, '{"costs":"legend"}') AS cost,
       (SELECT max(region) FROM astar_regions(grid, '{"costs":"legend"}')) AS parts
FROM levels JOIN marks AS start USING (name) JOIN marks AS exit USING (name)
WHERE start.mark = '@' AND exit.mark = '>'
ORDER BY name;
