-- A Tiled level whose walls and doors are objects, from its spawn point to its exit.
.load build/astar
.load build/tilemap
.mode box

CREATE TABLE objects AS SELECT * FROM tilemap_objects(readfile('data/manor.tmx'), 'tmx');
CREATE TABLE placed AS
    SELECT * FROM tilemap_read(readfile('data/manor.tmx'), 'tmx', '{"objects":true}');

-- A door lies over its wall. One that is not locked takes 3 seconds, and any other cell takes 1.
CREATE TABLE manor AS
    SELECT placed.x, placed.y,
           CASE WHEN max(class = 'door' AND NOT json_extract(properties, '$.locked')) THEN 3
                WHEN max(placed.layer = 'Walls') THEN NULL ELSE 1 END AS cost
    FROM placed LEFT JOIN objects ON objects.layer = placed.layer AND id = placed.value
    GROUP BY placed.x, placed.y;

CREATE VIEW trip AS
    SELECT spawn.x AS x0, spawn.y AS y0, exit.x AS x1, exit.y AS y1
    FROM objects AS spawn, objects AS exit WHERE spawn.name = 'spawn' AND exit.name = 'exit';

.print What does the way from the spawn point to the exit pass, and when?
SELECT name, x, y, total_cost AS seconds
FROM trip, astar('manor', x0,y0, x1,y1) JOIN objects USING (x, y) ORDER BY step;

.print Where is its picture?
SELECT 'build/manor.svg' AS file FROM trip
WHERE writefile('build/manor.svg', astar_draw('manor', x0,y0, x1,y1, '{"format":"svg"}'));
