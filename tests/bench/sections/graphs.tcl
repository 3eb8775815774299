# Seattle's streets, a map as edges, and a search over a query.

set matrix [street_matrix]
faster "a matrix of 40 by 40, Seattle" 2 $matrix SciPy [dict replace $matrix peer scipy-roads-summed]

proc drive {options} {
    ask Seattle {SELECT * FROM astar_graph('roads', :start, :goal, OPTIONS)} $::TWO_WAY$options
}
faster "a path with 16 landmarks, Seattle" 8 [drive {,"landmarks":16}] without [drive {}]
slower "a path, Seattle" 0.5 [drive {}] "best-first search" [drive {,"algorithm":"dijkstra"}]

foreach {name edges} {one {id = 1} many {id * 2654435761 % 1000 < 600}} {
    foreach cost {0 0.001} {
        derive Seattle-$name-$cost Seattle "UPDATE roads SET cost = iif($edges, $cost, max(cost, 1))"
    }
    slower "a path, Seattle with $name of cost 0" 2 [dict replace [drive {}] world Seattle-$name-0] \
        "of cost 0.001" [dict replace [drive {}] world Seattle-$name-0.001] totals differ
}

foreach base {Map1-centre noise256} {
    derive $base-edges $base {
        CREATE TABLE nodes(id INTEGER PRIMARY KEY, x INTEGER, y INTEGER);
        INSERT INTO nodes SELECT x + y * 65536, x, y FROM cells WHERE cost NOT NULL;
        CREATE TABLE edges(source INTEGER, target INTEGER, cost REAL, PRIMARY KEY (source, target))
            WITHOUT ROWID;
        WITH steps(dx, dy) AS (VALUES (0, -1), (-1, 0), (1, 0), (0, 1))
        INSERT INTO edges SELECT id, c.x + c.y * 65536, cost
        FROM nodes AS n CROSS JOIN steps CROSS JOIN cells AS c
        WHERE c.x = n.x + dx AND c.y = n.y + dy AND cost NOT NULL;
    }
}
set ends {trips {SELECT x0 + y0 * 65536 AS start, x1 + y1 * 65536 AS goal FROM trips}}
set ours [sql Map1-centre-edges {
    SELECT * FROM astar_graph('edges', :start, :goal, '{"nodes":"nodes"}')
} {*}$ends]

# With `Simple`, a route is one row and has no geometry: the fastest that SpatiaLite offers. It
# ignores such settings on a network without names.
faster "astar_graph, the middle of Map1" 3 $ours SpatiaLite [dict replace $ours sql {
    SELECT Cost FROM routes WHERE NodeFrom = :start AND NodeTo = :goal
} setup {
    SELECT load_extension('mod_spatialite');
    SELECT InitSpatialMetadata(1, 'NONE');
    CREATE TABLE roads(id INTEGER PRIMARY KEY, source INTEGER, target INTEGER, cost DOUBLE,
                       name TEXT);
    SELECT AddGeometryColumn('roads', 'line', -1, 'LINESTRING', 'XY');
    INSERT INTO roads
    SELECT NULL, source, target, cost, '', MakeLine(MakePoint(a.x, a.y, -1), MakePoint(b.x, b.y, -1))
    FROM edges JOIN nodes AS a ON a.id = source JOIN nodes AS b ON b.id = target;
    SELECT CreateRouting('network', 'routes', 'roads', 'source', 'target', 'line', 'cost', 'name',
                         /* A* */ 1, /* both ways */ 0);
    UPDATE routes SET Algorithm = 'A*', Options = 'Simple';
}]

# The query is one look-up in an index, so it hides as little of the search as a query can. Alone,
# it is run for the states that cost less than the goal, in that order, under one lock.
set search [sql noise256-edges {
    SELECT * FROM astar_search('SELECT target, cost FROM edges WHERE source = :state', :start, :goal)
} count 1 per 20000 setup {PRAGMA cache_size = -100000} trips {
    SELECT x0 + y0 * 65536 AS start, x + y * 65536 AS goal
    FROM (SELECT * FROM trips LIMIT 1), astar_range('cells', x0, y0, NULL) LIMIT 1 OFFSET 20000
}]
slower "a state of astar_search" 2 $search "its query alone" [sql noise256-edges {
    SELECT target, cost FROM edges WHERE source = :state
} count 20000 setup {PRAGMA cache_size = -100000; BEGIN} trips {
    SELECT x + y * 65536 AS state FROM (SELECT * FROM trips LIMIT 1), astar_range('cells', x0, y0, NULL)
}] totals differ
