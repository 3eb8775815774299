-- An LDtk world of two levels side by side, and a third beneath them.
.load build/astar
.load build/tilemap
.mode box

-- "world" puts the levels in their places, and "empty" gives the floor, where nothing was painted.
CREATE TABLE castle AS
    SELECT level, x, y, world_depth AS z,
           CASE value_name WHEN 'rock' THEN NULL WHEN 'water' THEN 4 ELSE 1 END AS cost
    FROM tilemap_read(readfile('data/castle.ldtk'), 'ldtk', '{"world":true, "empty":true}');
CREATE TABLE entities AS
    SELECT id, class, x, y, world_depth AS z, properties
    FROM tilemap_objects(readfile('data/castle.ldtk'), 'ldtk', '{"world":true}');

-- Each ladder has a field that refers to its other end.
CREATE TABLE ladders AS
    SELECT a.x, a.y, a.z, b.x AS to_x, b.y AS to_y, b.z AS to_z, 5 AS cost
    FROM entities AS a JOIN entities AS b ON b.id = json_extract(a.properties, '$.leads_to.entityIid');

CREATE VIEW trip AS
    SELECT a.x AS x0, a.y AS y0, a.z AS z0, b.x AS x1, b.y AS y1, b.z AS z1
    FROM entities AS a, entities AS b WHERE a.class = 'Start' AND b.class = 'Treasure';

.print What does the way from the start to the treasure pass, and when?
SELECT class, level, x, y, z, total_cost
FROM trip, astar3d('castle', x0,y0,z0, x1,y1,z1, '{"links":"ladders"}')
JOIN entities USING (x, y, z) JOIN castle USING (x, y, z) ORDER BY step;

.print Where is its picture?
SELECT 'build/castle.svg' AS file FROM trip
WHERE writefile('build/castle.svg',
    astar3d_draw('castle', x0,y0,z0, x1,y1,z1, '{"links":"ladders", "format":"svg"}'));
