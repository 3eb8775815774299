# The maps on which astar meets faults, and a call of each of its functions and searches.

source [file join [file dirname [info script]] inject.tcl]

# A square with a wall down the middle, open at the top, and one cell shut in, at (3, 3).
proc world {side} {
    database world$side.db [string map [list SIDE $side] {
        CREATE TABLE cells(x INTEGER, y INTEGER, cost, height, kind, PRIMARY KEY (x, y))
            WITHOUT ROWID;
        WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < SIDE * SIDE - 1)
        INSERT INTO cells SELECT i % SIDE, i / SIDE, 1 + i % 3, i % 2, 'k' || (i % 3) FROM n;
        UPDATE cells SET cost = NULL, kind = NULL
            WHERE x = 6 AND y > 0 OR max(abs(x - 3), abs(y - 3)) = 1;
        CREATE VIEW level AS SELECT y AS row, x AS col, cost > 0 OR NULL AS cost FROM cells;
        CREATE VIEW apart AS SELECT x * 1000000 AS x, y, cost / 7.0 AS cost FROM cells WHERE x < 3;
        CREATE VIEW edges AS SELECT 'n' || x AS source, 'n' || (y + x) AS target, cost FROM cells
            WHERE y < 3;
        CREATE VIEW places AS SELECT 'n' || (x + y * SIDE) AS id, x, y FROM cells WHERE y < 2;
        CREATE TABLE prices AS VALUES ('k0', 1), ('k1', 2.5), ('k2', 900);
        CREATE TABLE spots AS SELECT x, y FROM cells WHERE x = 9 AND y < 2;
        CREATE TABLE beat AS SELECT x, y FROM cells WHERE x IN (7, 9) AND y < 9;
        CREATE TABLE portals AS SELECT 0 AS x, 1 AS y, 8 AS to_x, 8 AS to_y, 1 AS cost;
        CREATE TABLE fences AS SELECT x, y, x + 1 AS to_x, y AS to_y FROM cells WHERE x = 7 AND y > 6;
        CREATE TABLE chunks(x INTEGER, y INTEGER, cost, height, PRIMARY KEY (x, y));
        INSERT INTO chunks VALUES (0, 0, '[1,2,1,1]', '[0,1,2,3]'), (1, 0, '[1,1,1,1]', '[0,0,0,0]');
        CREATE TABLE streets AS SELECT x + 4 * y AS id, x + 4 * y AS source, (x + 4 * y + 1 + y % 2 * 2) % 10 AS target,
            1 + x AS cost, 2 AS reverse_cost,
            json_object('type', 'LineString', 'coordinates', json_array(json_array(x, y), json_array(1, 1), json_array(y, 7)))
                AS geometry FROM cells WHERE x < 4 AND y < 2;
        CREATE TABLE bans AS SELECT 0 AS from_edge, 1 AS to_edge, NULL AS cost, NULL AS via_edges
            UNION ALL VALUES (1, 3, 2, '[2]');
        CREATE VIEW metres AS SELECT x * 30 + 15 + y % 2 / 10.0 AS x, y * 30 AS y, cost FROM cells;
        CREATE VIEW tower AS SELECT x, y / 2 AS y, y % 2 AS z, cost FROM cells WHERE y < 8;
        CREATE VIEW rough AS SELECT x, y, 1 + (x * y * 7 + x + y * y) % 11 AS cost FROM cells;
        CREATE VIEW rubble AS SELECT x, y, iif((x * y * 7 + x + y * y) % 11 = 3 OR
            x % 12 = 6 AND abs(y - x / 12 % 2 * SIDE) > 5, NULL, 1) AS cost FROM cells;
    }]
}
set SMALL [world 10]
set LARGE [world 34]
set ANOTHER_MAP {SELECT astar_check('portals', '[]');}

# Where the cache may choose among equal paths, a call shows only the total.
set CALLS {
    path {SELECT * FROM astar('cells', 0,9, 9,9)}
    jumps {SELECT * FROM astar('level', 9,0, 9,9, '{"moves":8}')}
    {scattered cells} {SELECT astar_cost('apart', 0,0, 0,9)}
    {no path, until regions are labelled} {
        SELECT astar_cost('cells', x, 0, 3,3) FROM (SELECT 0 AS x UNION SELECT 1 UNION SELECT 2)}
    {reading options} {SELECT astar_cost('cells', 0,9, 9,9,
        '{"columns":{"cost":"kind"},"costs":{"k0":1,"*":2},"walls":["k9"],"where":{"height":0},
          "strict":false}')}
    {tables in options} {SELECT astar_cost('main.cells', 0,9, 9,9,
        '{"columns":{"cost":"kind"},"costs":"prices","links":"portals","avoid":"spots"}')}
    min_cost {SELECT astar_cost('cells', 0,9, 9,9, '{"min_cost":1}')}
    landmarks {SELECT astar_cost('cells', 0,9, 9,9, '{"landmarks":2}')}
    stats {SELECT status, total_cost, expanded FROM astar_stats('cells', 0,9, 9,9,
        '{"algorithm":"astar","turn_cost":1,"climb":1,"wrap":{"y":40}}')}
    trace {SELECT count(*), sum(g) FROM astar_trace('cells', 0,9, 9,9)}
    nearest {SELECT * FROM astar_nearest('cells', 0,8, '[[3,3],[8,8]]',
        '{"partial":true,"size":2,"within":1}')}
    range {SELECT count(*), sum(total_cost) FROM astar_range('cells', 0,0, 90, '{"avoid":[[1,1]]}')}
    field {SELECT f.* FROM spots JOIN astar_field('cells', '[[0,0],[0,9]]') AS f USING (x, y)}
    matrix {SELECT * FROM astar_matrix('cells', '[[0,0],[0,9]]', 'spots')}
    regions {SELECT region, count(*) FROM astar_regions('cells') GROUP BY 1}
    check {SELECT astar_check('cells', '[[0,0],[1,0],[1,1]]')}
    {finer rules} {SELECT astar_cost('cells', 6,9, 9,9, '{"moves":16,"snap":1,"crossings":"fences",
        "extra_cost":[[8,8,2]],"cell_size":[2,3],"slope_cost":[[-1,2],[1,3]]}')}
    {any angle} {SELECT * FROM astar('cells', 0,9, 9,9, '{"moves":"any"}')}
    spacing {SELECT * FROM astar_matrix('metres', '[[20,0]]', '[[280,270]]', '{"spacing":30}')}
    {goals with costs} {SELECT sum(total_cost), sum(next_x), sum(goal_point_id)
        FROM astar_field('cells', '[[0,0,-3],[9,9,1]]', '{"goal_cost":true,"within":1}')}
    floors {SELECT * FROM astar3d('tower', 0,0,0, 9,3,1, '{"moves":26}')}
    {a field of a graph} {SELECT *
        FROM astar_graph_field('edges', '["n9"]', '{"avoid":["n3"],"landmarks":2}')}
    {exact tour} {SELECT * FROM astar_tour('cells', '[[0,0],[9,1],[0,5],[1,9]]', '{"avoid":[[0,0]]}')}
    {long tour} {SELECT max(total_cost) FROM astar_tour('cells', 'beat', '{"effort":0.05}')}
    fleet {SELECT * FROM astar_fleet('cells', '[[5,0,7,0],[7,0,5,0],[5,1,7,1]]', '{"moves":8}')}
    {fleet with a horizon} {SELECT * FROM astar_fleet('cells', '[[0,9,9,9],[1,9,0,8]]', '{"horizon":3}')}
    cut {SELECT * FROM astar_cut('cells', '[[0,9],[5,9]]', 'spots')}
    {fleet that snaps and leaves} {SELECT * FROM astar_fleet('cells', '[[6,5,9,9],[6,5,9,9],[5,5,9,8]]',
        '{"snap":2,"on_arrival":"leave"}')}
    {a table with its own filter} {SELECT * FROM astar_nearest('cells', 0,0, '{"table":"spots","where":{"y":1}}')}
    degrees {SELECT astar_cost('cells', 0,0, 9,9, '{"moves":8,"cell_size":{"degrees":[0.5,0.5],"latitude":80}}')}
    {JSON as a map} {SELECT astar_cost('[[1,2.5,null],["3",1,300]]', 0,0, 2,1)}
    {text as a map} {SELECT * FROM astar_cells('["ab","c"]'), astar(char(10, 46, 233, 10, 46, 46), 0,0, 1,1,
        '{"costs":{"*":2}}')}
    {an array as a map} {SELECT astar_cost(astar_array(x, y, cost, '{"type":"f4"}'), 0,9, 9,9) FROM cells}
    blocks {SELECT astar_cost('chunks', 0,0, 3,1, '{"blocks":{"size":2},"climb":1}'),
        astar_cost('chunks', 0,0, 3,1, '{"blocks":{"size":2},"min_cost":1}')}
    missing {SELECT astar_cost('cells', 0,0, 9,9, '{"window":{"x":[-2,20],"y":[0,9]},"missing":1.5}')}
    {arrays out} {SELECT hex(astar_field_array('cells', '[[0,0]]', '{"reverse":true,"window":{"x":[0,3],"y":[0,1]}}')),
        length(astar_range_array('cells', 0,0, 9, '{"select":"prev_x","type":"i2","fill":-1}')),
        length(astar_regions_array('cells', '{"moves":8,"cut_corners":2}')),
        hex(astar_matrix_array('cells', '[[0,0]]', 'spots'))}
    sight {SELECT count(*), sum(seen_by), length(astar_visible_array('cells', 'beat', 5))
        FROM astar_visible('cells', '[[0,0],[9,9]]', NULL, '{"crossings":"fences"}')}
    keys {SELECT * FROM astar('cells', 0,0, 9,9, '{"moves":"any","rows":"cells","holding":["a"],
        "doors":[[5,5,"a"],[9,8,"b"],[8,9,"b"],[8,8,"b"]],"keys":[[0,9,"b"]]}')}
    {a range with keys} {SELECT count(*), sum(total_cost) FROM astar_range('cells', 0,0, 60,
        '{"turn_cost":1,"size":[2,1],"doors":[[3,0,1]],"keys":[[0,3,1]]}')}
    {text drawing} {SELECT astar_draw('cells', 0,9, 9,9, '{"explored":true}')}
    {SVG drawing} {SELECT astar_draw('cells', 0,9, 9,9, '{"format":"svg","animate":true}')}
    graph {SELECT *, json_extract(stats, '$.status')
        FROM astar_graph('edges', 'n0', 'n9', '{"nodes":"places","cache":true,"stats":true}')}
    turns {SELECT * FROM astar_graph('streets', '{"edge":1,"fraction":0.5}', 7,
        '{"turns":"bans","u_turn_cost":2,"avoid":[{"edge":6},5]}')}
    {lists of points on edges} {SELECT * FROM astar_graph_matrix('streets', '[1,{"edge":2,"fraction":0.5}]', '[7]',
        '{"turns":"bans"}'), astar_graph_tour('streets', '[1,{"edge":2,"fraction":0.5},7]', '{"u_turn_cost":"never"}')}
    {part edges} {SELECT * FROM astar_graph_range('streets', 1, 3, '{"part_edges":true,"directed":false}')}
    alternatives {SELECT path, max(total_cost) FROM astar_graph_alternatives('edges', 'n0', 'n9', 3) GROUP BY 1
        UNION ALL SELECT path, max(total_cost) FROM astar_graph_alternatives('edges', 'n0', 'n9', 3, '{"overlap":1}') GROUP BY 1}
    shapes {SELECT astar_graph_snap('streets', 1, 2), astar_graph_geojson('streets', 0, 3), astar_graph_draw('streets', 0, 3),
        (SELECT sum(length) FROM astar_graph_edges('streets', '{"degrees":true}'))}
    search {SELECT * FROM astar_search('SELECT :state + y + 1, y * y + 1 FROM spots', 0, NULL,
        '{"estimate":"SELECT 9 - :state","goal_sql":"SELECT :state = 9"}')}
}
