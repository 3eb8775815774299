-- Traffic that spreads over parallel routes.
.load build/astar
.mode box

-- Seconds to cross a cell: avenues (=) are quicker than streets, and buildings are walls.
CREATE TABLE town AS
    SELECT x, y, CASE value WHEN '=' THEN 4 WHEN '#' THEN NULL ELSE 10 END AS cost
    FROM astar_cells(readfile('data/town.txt'));

-- Each car makes the cells of its route 2 seconds slower for those that follow. Repeated points of
-- extra_cost add up, and the town is not read again.
CREATE TABLE routes(car INTEGER, step INTEGER, x INTEGER, y INTEGER, seconds REAL);
CREATE VIEW queues AS SELECT x, y, 2 AS cost FROM routes;
CREATE TABLE cars(id INTEGER PRIMARY KEY);
CREATE TEMP TRIGGER set_off AFTER INSERT ON cars BEGIN
    INSERT INTO routes
    SELECT new.id, step, x, y, total_cost FROM astar('town', 0,5, 19,5, '{"extra_cost":"queues"}');
END;
INSERT INTO cars SELECT value FROM generate_series(1, 10);

.print How long does each car take across town, and on which row does it pass x = 10?
SELECT car, max(seconds) AS seconds, max(iif(x = 10, y, NULL)) AS row FROM routes GROUP BY car;
