-- A warehouse: a picker's round, a timetable for its robots, and where to put fire doors.
.load build/astar
.mode box

-- Racks and walls are #, and D is a packing desk.
CREATE TABLE floor AS
    SELECT x, y, CASE WHEN value <> '#' THEN 1 END AS cost, value
    FROM astar_cells(readfile('data/fulfilment.txt'));
CREATE VIEW desks AS SELECT x, y FROM floor WHERE value = 'D';
-- The cells in front of the racks, numbered in a scattered order.
CREATE TABLE shelves AS
    SELECT row_number() OVER (ORDER BY (x * x * 31 + y * 57 + x * y) % 101, x, y) - 1 AS id, x, y
    FROM floor WHERE y % 3 = 0 AND x % 7 > 0 AND x < 21;

-- The stop with the least id comes first.
CREATE VIEW picks AS SELECT -1 AS id, 28 AS x, 3 AS y UNION ALL SELECT * FROM shelves WHERE id < 30;

.print How far does a picker walk for 30 shelves, as they are listed and in the best order?
SELECT how, (SELECT max(total_cost) FROM astar_tour('floor', 'picks',
                 json_object('order', how, 'finish', 'start'))) AS metres
FROM (SELECT 'given' AS how UNION ALL SELECT 'best');

-- Twelve robots take goods to the packing hall, and twelve come back for more.
CREATE TABLE bays AS
    SELECT row_number() OVER (ORDER BY y, x) - 1 AS id, x, y
    FROM floor WHERE x IN (26, 29) AND y <> 6;
CREATE TABLE robots AS
    SELECT id, s.x, s.y, b.x AS goal_x, b.y AS goal_y
    FROM shelves AS s JOIN bays AS b USING (id) WHERE b.x = 29
    UNION ALL
    SELECT id, b.x, b.y, s.x, s.y FROM shelves AS s JOIN bays AS b USING (id) WHERE b.x = 26;

.print How long do the robots take, and how long would they if each were alone?
SELECT count(*) AS robots, max(arrival) AS last_arrival, sum(arrival) AS ticks,
       sum(astar_cost('floor', x, y, goal_x, goal_y)) AS ticks_alone
FROM robots JOIN (SELECT unit AS id, max(time) AS arrival
                  FROM astar_fleet('floor', 'robots') GROUP BY unit) USING (id);

.print Which are the fewest cells that shut the desks off from the shelves?
SELECT * FROM astar_cut('floor', 'desks', 'shelves');

.print The pictures are in build/.
SELECT name, writefile('build/' || name, picture) > 0 AS written FROM (
    SELECT 'tour.svg' AS name,
           astar_draw_tour('floor', 'picks', '{"finish":"start","format":"svg"}') AS picture
    UNION ALL SELECT 'fleet.svg', astar_draw_fleet('floor', 'robots', '{"format":"svg"}')
    UNION ALL SELECT 'cut.svg', astar_draw_cut('floor', 'desks', 'shelves', '{"format":"svg"}'));
