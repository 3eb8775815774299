-- A state of position, heading and ammunition. Turning on the spot is a step of its own.
.load build/astar
.mode box

CREATE TABLE bunker(x INTEGER, y INTEGER, tile TEXT, PRIMARY KEY (x, y));
INSERT INTO bunker SELECT x, y, value FROM astar_cells(readfile('data/bunker.txt'));

CREATE TABLE headings(heading TEXT PRIMARY KEY, dx INTEGER, dy INTEGER);
INSERT INTO headings VALUES ('N', 0, -1), ('E', 1, 0), ('S', 0, 1), ('W', -1, 0);

-- A state is '[x,y,heading,shells]'. The tank may turn a quarter, for 1; or drive ahead, for 1; or
-- spend a shell to drive through a crate (c), for 2. It has arrived whichever way it faces.
CREATE TABLE rules AS SELECT
    'WITH tank AS (SELECT :state ->> 0 AS x, :state ->> 1 AS y, :state ->> 3 AS shells, *
                   FROM headings WHERE heading = :state ->> 2)
     SELECT json_array(x, y, turned.heading, shells), 1
     FROM tank JOIN headings AS turned ON turned.dx * tank.dx + turned.dy * tank.dy = 0
     UNION ALL
     SELECT json_array(ahead.x, ahead.y, heading, shells - (tile = ''c'')), 1 + (tile = ''c'')
     FROM tank JOIN bunker AS ahead ON (ahead.x, ahead.y) = (tank.x + dx, tank.y + dy)
     WHERE tile = ''.'' OR (tile = ''c'' AND shells > 0)' AS next_sql,
    json_object('goal_sql', 'SELECT :state ->> 0 = 8 AND :state ->> 1 = 0') AS arrival;

.print How does a tank with one shell get from (0, 0) to (8, 0)?
SELECT state, total_cost
FROM rules, astar_search(next_sql, json_array(0, 0, 'S', 1), NULL, arrival);

.print What is each shell worth?
SELECT value AS shells, max(total_cost) AS total_cost
FROM rules, generate_series(0, 2),
     astar_search(next_sql, json_array(0, 0, 'S', value), NULL, arrival)
GROUP BY shells;
