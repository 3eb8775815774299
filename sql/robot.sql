-- A robot's map, as ROS saves it, and robots of three widths.
.load build/astar
.load build/tilemap
.mode box

-- The .yaml beside such a map would say: resolution 0.1, origin [-1, -2, 0], free_thresh 0.196.
-- Dark is occupied and grey is unknown. A cell costs its length in metres.
CREATE TABLE lab AS
    SELECT x, y, iif((255 - grey) / 255.0 < 0.196, 0.1, NULL) AS cost
    FROM tilemap_read(readfile('data/lab.pgm'), 'pgm');

-- A robot covers a square of cells, so its width is rounded up. Its position is the top left one.
CREATE TABLE robots(name, width_cm, size AS ((width_cm + 9) / 10));
INSERT INTO robots VALUES ('sweeper', 28), ('courier', 45), ('lifter', 64);

.print How far must each robot go to cross the lab?
SELECT name, size,
       round(astar_cost('lab', 4,4, 45,4, json_object('size', size, 'moves', 8)), 2) AS metres
FROM robots;

-- A small price for turning keeps the route from zigzagging.
CREATE VIEW courier AS SELECT '{"size":5, "moves":8, "turn_cost":0.01}' AS rules;

-- The origin is the lower left corner of the 36 rows, and in metres y grows upwards.
.print Where does the courier's centre turn, in the map's own frame?
SELECT round(-1 + 0.1 * (x + 2.5), 2) AS east, round(-2 + 0.1 * (36 - y - 2.5), 2) AS north
FROM (SELECT step, x, y, facing IS NOT lead(facing) OVER (ORDER BY step) AS turns
      FROM courier, astar('lab', 4,4, 45,4, rules))
WHERE turns ORDER BY step;

.print Where is its picture?
SELECT 'build/robot.svg' AS file FROM courier
WHERE writefile('build/robot.svg', astar_draw('lab', 4,4, 45,4, json_set(rules, '$.format', 'svg')));
