-- A road network: a table of edges, with no grid and no step to build it.
.load build/astar
.mode box

-- Positions are optional, and in any unit. They steer the search towards its goal.
CREATE TABLE places(id TEXT PRIMARY KEY, x REAL, y REAL);
INSERT INTO places VALUES
    ('Harbour', 0, 0), ('Market', 3, 1), ('Mill', 2, 5), ('Bridge', 6, 3),
    ('Ford', 6, 7), ('Abbey', 9, 1), ('Quarry', 10, 6), ('Summit', 13, 4);

-- Minutes there and back. A road with no reverse_cost is one-way.
CREATE TABLE roads(source TEXT, target TEXT, cost REAL, reverse_cost REAL);
INSERT INTO roads VALUES
    ('Harbour', 'Market', 4, NULL), ('Harbour', 'Mill',   8,  7), ('Market', 'Mill',    5, 5),
    ('Market',  'Bridge', 4, 4),    ('Mill',    'Ford',   6,  6), ('Bridge', 'Abbey',   5, 4),
    ('Bridge',  'Quarry', 7, 6),    ('Ford',    'Quarry', 7,  5), ('Abbey',  'Summit', 12, 6),
    ('Quarry',  'Summit', 8, 4);

.print What is the quickest way from the harbour to the summit?
SELECT node, total_cost AS minutes
FROM astar_graph('roads', 'Harbour', 'Summit', '{"nodes":"places"}');

.print And back?
SELECT node, total_cost AS minutes
FROM astar_graph('roads', 'Summit', 'Harbour', '{"nodes":"places"}');

CREATE VIEW detours AS SELECT * FROM roads WHERE 'Bridge' NOT IN (source, target);

.print And up again, with the bridge closed?
SELECT node, total_cost AS minutes
FROM astar_graph('detours', 'Harbour', 'Summit');
