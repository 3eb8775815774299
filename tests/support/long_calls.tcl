# A call of each function of astar that can run long, with its arguments at the limits that the
# manual states. Needs harness.tcl.

# `cells` is noise with a side of `side`, and `lawn` has one cost. In each, a wall shuts in the last
# cell, so a search for it visits all the others.
proc make_long_call_tables {db side} {
    $db eval [string map [list SIDE $side] {
        CREATE TABLE cells(x INTEGER, y INTEGER, cost, PRIMARY KEY (x, y)) WITHOUT ROWID;
        WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < SIDE * SIDE)
        INSERT INTO cells SELECT i / SIDE, i % SIDE,
            iif(i / SIDE + i % SIDE = 2 * SIDE - 3, NULL, 1 + i * i % 1009 % 9) FROM n;
        CREATE TABLE lawn AS SELECT x, y, iif(x % 4 = 2 AND y % 64 <> x / 4 % 2 * 32, NULL, cost > 0) AS cost
            FROM cells;
        CREATE TABLE edges AS SELECT x * SIDE + y AS source, (x + dx) * SIDE + y + 1 - dx AS target,
            cost, cost AS reverse_cost FROM cells, (SELECT 0 AS dx UNION SELECT 1)
            WHERE x + dx < SIDE AND y + 1 - dx < SIDE;
        CREATE TABLE crowd AS SELECT x, y, SIDE - 5 - x AS goal_x, SIDE - 5 - y AS goal_y FROM cells
            WHERE max(x, y) <= SIDE - 5 ORDER BY (x * SIDE + y) * 40503 % 65521 LIMIT 20000;
        CREATE TABLE stops AS SELECT x, y FROM crowd LIMIT 5000;
        CREATE TABLE few_stops AS SELECT x, y FROM cells WHERE x < 20 AND y < 20 AND x * y % 7 = 1;
        CREATE TABLE squad AS SELECT x, y, 9 - x AS goal_x, 9 - y AS goal_y FROM cells
            WHERE x < 10 AND y < 6;
        CREATE TABLE depots AS SELECT x * SIDE + y AS node FROM stops;
        CREATE TABLE west AS SELECT x, y FROM cells WHERE x = 0;
        CREATE TABLE east AS SELECT x, y FROM cells WHERE x = SIDE - 5;
        CREATE TABLE zigzag AS SELECT y % 2 * (SIDE - 5) AS x, y FROM stops WHERE y < SIDE - 5;
        CREATE TABLE tower AS SELECT x, y / 8 AS y, y % 8 AS z, cost FROM cells;
    }]
}

# :far is the side less 70, which leaves room for the largest mover, and :last is the side less 1.
set LONG_CALLS {
    {a path} {astar('cells', 0,0, :far,:far, '{"size":64,"moves":16,"turn_cost":1}')}
    {a path at any angle} {astar('cells', 0,0, :far,:far, '{"moves":"any"}')}
    {a path at one cost} {astar('lawn', 0,0, :far | 1,:far, '{"moves":8}')}
    {a path with landmarks} {astar('cells', 0,0, :far,:far, '{"landmarks":64,"moves":8}')}
    {a path on floors} {astar3d('tower', 0,0,0, :far,:far / 8,7, '{"moves":26}')}
    {a partial path} {astar('cells', 0,0, :last,:last, '{"partial":true,"algorithm":"dijkstra"}')}
    {a cost} {(SELECT astar_cost('cells', 0,0, :far,:far, '{"algorithm":"random"}'))}
    {statistics} {astar_stats('cells', 0,0, :far,:far, '{"algorithm":"dijkstra"}')}
    {a trace} {astar_trace('cells', 0,0, :far,:far, '{"moves":8}')}
    {the nearest} {astar_nearest('cells', 0,0, 'east', '{"within":3,"turn_cost":1}')}
    {a range} {astar_range('cells', 0,0, 1e300, '{"moves":16,"turn_cost":1}')}
    {a field} {astar_field('cells', 'stops', '{"within":64,"turn_cost":1}')}
    {a matrix} {astar_matrix('cells', 'stops', 'stops')}
    {regions} {astar_regions('cells', '{"size":64,"moves":16}')}
    {a field of view} {astar_visible('cells', 'crowd', NULL)}
    {many short views} {(SELECT astar_visible_array('cells', 'crowd', 15))}
    {a check} {(SELECT astar_check('cells', json_group_array(json_array(x, y)), '{"moves":"any"}')
        FROM zigzag)}
    {a tour} {astar_tour('cells', 'stops')}
    {a tour's effort} {astar_tour('cells', 'few_stops', '{"effort":10000}')}
    {a tour in the given order} {astar_tour('cells', 'crowd', '{"order":"given"}')}
    {a fleet} {astar_fleet('cells', 'crowd')}
    {a fleet's effort} {astar_fleet('cells', 'squad', '{"effort":10000}')}
    {a fleet's horizon} {astar_fleet('cells', '[[0,0,9,9],[20,20,9,9]]', '{"horizon":1000000}')}
    {a crowd's horizon} {astar_fleet('cells', 'crowd', '{"horizon":1000000}')}
    {a cut} {astar_cut('cells', 'west', 'east')}
    {a drawing} {(SELECT astar_draw('cells', 0,0, :far,:far, '{"format":"svg","explored":true}'))}
    {a drawn fleet} {(SELECT astar_draw_fleet('cells', '[[0,0,9,9],[20,20,9,9]]',
        '{"horizon":490000,"format":"svg"}'))}
    {a path on a graph} {astar_graph('edges', 0, :far * :last, '{"landmarks":64}')}
    {a field of a graph} {astar_graph_field('edges', '[0]')}
    {a matrix on a graph} {astar_graph_matrix('edges', 'depots', 'depots')}
    {alternatives} {astar_graph_alternatives('edges', 0, :far * :last, 100000)}
    {the cheapest paths} {astar_graph_alternatives('edges', 0, :far * :last, 100000, '{"overlap":1}')}
    {regions of a graph} {astar_graph_regions('edges')}
    {a cut of a graph} {astar_graph_cut('edges', '[0]', json_array(:far * :last))}
    {a search of states} {astar_search('SELECT :state + 1, 1', 0, -1)}
}
