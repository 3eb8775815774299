-- The catchment areas of depots on a street network.
.load build/astar
.mode box

-- Minutes there and back. A street with no reverse_cost is one-way.
CREATE TABLE streets(id TEXT PRIMARY KEY, source TEXT, target TEXT, cost REAL, reverse_cost REAL);
INSERT INTO streets VALUES
    ('Quay',        'Docks',   'Market',  4, 4),    ('Rope Walk',  'Docks',   'Chapel', 7, 7),
    ('High Street', 'Market',  'Square',  3, NULL), ('Back Lane',  'Square',  'Market', 6, NULL),
    ('Hill Road',   'Chapel',  'Square',  5, 3),    ('Avenue',     'Square',  'Park',   4, 4),
    ('Mill Lane',   'Chapel',  'Mill',    6, 6),    ('Towpath',    'Mill',    'Station', 9, 9),
    ('Park Side',   'Park',    'Station', 2, 2),    ('North Road', 'Station', 'School', 5, 5);

CREATE TABLE depots(id TEXT PRIMARY KEY, node TEXT);
INSERT INTO depots VALUES ('west', 'Docks'), ('east', 'Station');

.print Which depot is nearest to each junction, and by which street does one leave?
SELECT node, goal_point_id AS depot, total_cost AS minutes, via_edge AS street
FROM astar_graph_field('streets', 'depots') ORDER BY depot, minutes;

.print Which junctions does each depot's van reach in 8 minutes?
SELECT d.id AS depot, r.node, r.total_cost AS minutes
FROM depots AS d, astar_graph_range('streets', d.node, 8) AS r ORDER BY depot, minutes, r.node;
