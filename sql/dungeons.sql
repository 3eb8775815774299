-- A report on every level in a table. In a level's text S is the start and E the exit, and each of the
-- keys a, b and c opens the doors of its capital letter.
.load build/astar
.mode box

CREATE TABLE levels AS
    SELECT key AS name, value AS grid FROM json_each(CAST(readfile('data/dungeons.json') AS TEXT));
CREATE TABLE things AS
    SELECT name, x, y, value FROM levels, astar_cells(grid) WHERE value NOT IN ('.', '#');

CREATE TABLE quests AS
    SELECT name, grid, s.x AS x0, s.y AS y0, e.x AS x1, e.y AS y1, (
        SELECT json_object('costs', json('{"#":null, "*":1}'),
            'keys', json_group_array(json_array(x, y, value)) FILTER (WHERE value GLOB '[abc]'),
            'doors', json_group_array(json_array(x, y, lower(value))) FILTER (WHERE value GLOB '[ABC]'))
        FROM things WHERE things.name = levels.name) AS options
    FROM levels JOIN things AS s USING (name) JOIN things AS e USING (name)
    WHERE s.value = 'S' AND e.value = 'E';

.print Can each level be finished, and how long is its shortest run?
SELECT name, ifnull(astar_cost(grid, x0, y0, x1, y1, options), 'cannot be finished') AS shortest_run
FROM quests;

-- A room is a region of the level when every door is shut.
.print Which rooms are never reached?
SELECT name, count(*) AS cells, min(x) AS left, min(y) AS top
FROM quests, astar_regions(grid, json_remove(options, '$.keys'))
WHERE (x, y) NOT IN (SELECT r.x, r.y FROM astar_range(quests.grid, quests.x0, quests.y0, NULL, quests.options) AS r)
GROUP BY name, region;

.print Draw each level in build/.
SELECT count(writefile('build/' || name || '.svg',
             astar_draw(grid, x0, y0, x1, y1, json_set(options, '$.format', 'svg')))) AS pictures
FROM quests;
