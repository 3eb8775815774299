-- A warehouse: the walking distance of each order, and the aisles with the most traffic.
.load build/astar
.mode box

-- Racks have no row, which makes them walls. A cell is a metre across.
CREATE TABLE floor AS
    SELECT x, y, 1 AS cost, CASE WHEN y BETWEEN 1 AND 7 THEN char(unicode('A') + x / 3) END AS aisle
    FROM astar_cells(readfile('data/warehouse.txt')) WHERE value = '.';

CREATE TABLE picks(order_id INTEGER, seq INTEGER, x INTEGER, y INTEGER,
                   PRIMARY KEY (order_id, seq));
INSERT INTO picks VALUES
    (101, 1, 3, 2), (101, 2, 3, 7), (101, 3, 9, 6),
    (102, 1, 12, 4),
    (103, 1, 0, 5), (103, 2, 6, 6), (103, 3, 9, 1), (103, 4, 12, 2),
    (104, 1, 3, 6), (104, 2, 6, 3);

-- Each order starts at the packing desk, (0, 0), and ends there.
CREATE VIEW legs AS
    SELECT order_id, lag(x, 1, 0) OVER picking AS x0, lag(y, 1, 0) OVER picking AS y0,
           x AS x1, y AS y1
    FROM (SELECT * FROM picks UNION ALL SELECT order_id, max(seq) + 1, 0, 0 FROM picks GROUP BY 1)
    WINDOW picking AS (PARTITION BY order_id ORDER BY seq);

.print How far is the walk for each order?
SELECT order_id, sum(astar_cost('floor', x0, y0, x1, y1)) AS metres
FROM legs GROUP BY order_id;

.print Which aisles carry the most traffic?
SELECT aisle, count(*) AS footsteps
FROM legs, astar('floor', x0, y0, x1, y1) JOIN floor USING (x, y)
WHERE step > 0 AND aisle IS NOT NULL
GROUP BY aisle ORDER BY footsteps DESC, aisle;
