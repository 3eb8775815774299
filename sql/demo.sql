-- From a Tiled level to a route and a picture of it. `make demo` runs this.
.load build/astar
.load build/tilemap

CREATE TABLE placed AS SELECT * FROM tilemap_read(readfile('data/river.tmx'), 'tmx');
CREATE TABLE tiles AS SELECT * FROM tilemap_tiles(readfile('data/river.tmx'), 'tmx');

-- The topmost tile of each cell decides. Water and walls have no cost, so they cannot be entered.
CREATE TABLE river AS
    SELECT x, y, class, json_extract(properties, '$.cost') AS cost
    FROM placed JOIN tiles ON id = value
    WHERE layer = 'Walls' OR (x, y) NOT IN (SELECT x, y FROM placed WHERE layer = 'Walls');

.mode box
.print The cheapest way from the west road into the keep, a row for each step:
SELECT step, x, y, class, round(path.cost, 2) AS cost, round(total_cost, 2) AS total_cost
FROM astar('river', 1,2, 33,2, '{"moves":8}') AS path JOIN river USING (x, y)
ORDER BY step;

.mode list
.headers off
.print
SELECT astar_draw('river', 1,2, 33,2, '{"moves":8}');
.print
SELECT 'The same as a picture: build/route.svg'
WHERE writefile('build/route.svg', astar_draw('river', 1,2, 33,2, '{"moves":8,"format":"svg"}'));
