-- An endless world. No cell is stored: a formula gives the ground wherever the search goes.
.load build/astar
.mode box

CREATE TABLE directions(dx INTEGER, dy INTEGER);
INSERT INTO directions VALUES (1, 0), (0, 1), (-1, 0), (0, -1);

-- A state is '[x,y]'. The noise runs from 0 to 9: under 2 is rock, and over 6 is swamp.
-- No step costs less than 1, so the distance to the goal is a safe estimate.
.print What is the cheapest way from [-4,-3] to [9,5]?
SELECT state, cost, total_cost
FROM astar_search(
    'SELECT json_array(x, y), iif(noise > 6, 4, 1)
     FROM (SELECT x, y, abs(x * x * 7919 + y * y * 104729 + x * y * 31 + x) % 1009 % 10 AS noise
           FROM (SELECT (:state ->> 0) + dx AS x, (:state ->> 1) + dy AS y FROM directions))
     WHERE noise >= 2',
    json_array(-4, -3), json_array(9, 5),
    json_object('estimate',
        'SELECT abs((:state ->> 0) - (:goal ->> 0)) + abs((:state ->> 1) - (:goal ->> 1))'));
