# Seattle's streets with an index. Most lines are a share of one whole search by SciPy, and their
# targets are what RoutingKit's share would allow.

set ::ROADS_INDEX "SELECT astar_index('roads', '{$::TWO_WAY}')"

proc on_index {sql {options {}} args} {
    ask Seattle $sql $::TWO_WAY$options setup $::ROADS_INDEX count 400 {*}$args
}

proc matrix_ends {count} {
    list count 1 trips "SELECT json_group_array(start) AS starts, json_group_array(goal) AS goals
                        FROM trips WHERE rowid <= $count"
}

set scipy [dict create world Seattle peer scipy-roads count 10 \
    trips {SELECT json_array(start), json_array(goal) FROM trips}]
set TOTAL {SELECT astar_graph_cost('roads', :start, :goal, OPTIONS)}
set PATH {SELECT * FROM astar_graph('roads', :start, :goal, OPTIONS)}
set JOINED {SELECT sum(astar_graph_cost('roads', start, goal, OPTIONS)) FROM trips WHERE rowid <= 1000}
set MATRIX {SELECT * FROM astar_graph_matrix('roads', :starts, :goals, OPTIONS)}

set joined [on_index $JOINED {} count 1 per 1000]
slower "totals in one statement" 0.0002 $joined SciPy $scipy totals differ
slower "a path" 0.0016 [on_index $PATH] SciPy $scipy
slower "a matrix of 100 by 100" 0.068 [on_index $MATRIX {} {*}[matrix_ends 100]] SciPy $scipy totals differ
slower "an array of 1,000 by 1,000" 0.83 [on_index {
    SELECT length(astar_graph_matrix_array('roads', :starts, :goals, OPTIONS))
} {} {*}[matrix_ends 1000]] SciPy $scipy totals differ

set build [sql Seattle $::ROADS_INDEX setup {SELECT 1} before {SELECT astar_unindex('roads')}]
slower astar_index 29 $build SciPy $scipy totals differ
amount "astar_index, the file's growth" 14 MB [on_index {
    SELECT total(pgsize) FROM dbstat WHERE name GLOB 'astar_*'
} {} count 1] {$total / 1e6}
slower "a new connection's first total" 0.036 [on_index $TOTAL {} fresh 1 count 20] SciPy $scipy
slower "a new connection's first path" 0.07 [on_index $PATH {} fresh 1 count 20] SciPy $scipy

slower "a total after ten prices change" 0.0105 [on_index $TOTAL {} count 100 before {
    UPDATE roads SET cost = cost * (0.7 + abs(random() % 70) / 100.0)
    WHERE id IN (SELECT abs(random() % 190000) FROM trips LIMIT 10)
}] SciPy $scipy totals differ
slower "totals with ten new edges and nodes" 20 [dict replace $joined setup "$::ROADS_INDEX;
    INSERT INTO roads SELECT NULL, start, goal, 9000 FROM trips LIMIT 10;
    INSERT INTO roads SELECT NULL, start, -rowid, 90 FROM trips LIMIT 10"] without $joined totals differ

# Beside the best-first search, on the table with no index.
proc beside_dijkstra {name target sql args} {
    set search [expr {[string match *astar_graph(* $sql] ? {,"algorithm":"dijkstra"} : {,"max_cost":1e300}}]
    faster $name $target [on_index $sql {} {*}$args] "Dijkstra" \
        [ask Seattle $sql $::TWO_WAY$search count 6 {*}$args] totals 1e-9
}
beside_dijkstra "a path that avoids two of its nodes" 30 {
    SELECT * FROM astar_graph('roads', :start, :goal, json_set(OPTIONS, '$.avoid', json(:avoid), '$.strict', 0))
} trips "SELECT *, (SELECT json_group_array(node) FROM (
             SELECT node, step, max(step) OVER () AS last FROM astar_graph('roads', start, goal, '{$::TWO_WAY}'))
             WHERE step IN (last / 3, 2 * last / 3)) AS avoid FROM trips LIMIT 100" count 40
beside_dijkstra "a field" 5 {
    SELECT total_cost FROM astar_graph_field('roads', json_array(:goal), OPTIONS) WHERE node = :start
} count 40
beside_dijkstra "a range of all the city, summed" 5 {
    SELECT sum(total_cost) FROM astar_graph_range('roads', :start, NULL, OPTIONS)
} count 8
beside_dijkstra "a small range" 0.5 {SELECT count(*) FROM astar_graph_range('roads', :start, 5000, OPTIONS)}

set unindexed [ask Seattle $MATRIX $::TWO_WAY {*}[matrix_ends 100] fresh 1]
faster "a matrix of 100 by 100, with no index" 3 $unindexed "100 searches" \
    [ask Seattle $MATRIX "$::TWO_WAY,\"extra_cost\":\[\[1,0\]\]" {*}[matrix_ends 100] cold 1]

derive Seattle-tenfold Seattle {
    WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 9)
    INSERT INTO roads SELECT NULL, source + n * 1000000, target + n * 1000000, cost FROM copies, roads
    UNION ALL SELECT NULL, id + n * 1000000, id + n * 1000000 - 1000000, 1000 FROM copies,
        (SELECT id FROM nodes WHERE id IN (SELECT start FROM trips) ORDER BY x LIMIT 30);
}
set tenfold [dict replace $build world Seattle-tenfold cold 1]
slower "astar_index, ten cities joined" 15 $tenfold one $build
amount "astar_index, memory" 100 MB [dict replace $build cold 1] {$peak / 1e6}
amount "astar_index, ten cities joined, memory" 1000 MB $tenfold {$peak / 1e6}

derive Seattle-shuffled Seattle {UPDATE roads SET target = 1 + id * id % 1000003 * id % 50021, source = 1 + id % 50021}
slower "astar_index, a graph with no small separator" 10 [dict replace $build world Seattle-shuffled] \
    "its reading" [ask Seattle-shuffled {SELECT astar_graph_cost('roads', 1, 1, OPTIONS)} $::TWO_WAY fresh 1] totals differ

# At one junction in twenty, the turn from its first edge into its last is banned.
derive Seattle-turns Seattle {
    CREATE TABLE turns AS SELECT min(id) AS from_edge, max(id) AS to_edge, node
    FROM (SELECT id, source AS node FROM roads UNION ALL SELECT id, target FROM roads)
    WHERE node % 20 = 0 GROUP BY node HAVING count(*) > 1
}
foreach {name options most_for_path most_for_matrix} {
    "banned turns" {,"turns":"turns"} 10 5
    "banned turns and U-turns" {,"turns":"turns","u_turn_cost":"never"} 30 30
} {
    slower "a path with $name" $most_for_path [on_index $PATH $options world Seattle-turns] \
        without [on_index $PATH] totals differ
    slower "a matrix of 100 by 100 with $name" $most_for_matrix \
        [on_index $MATRIX $options world Seattle-turns {*}[matrix_ends 100]] \
        without [on_index $MATRIX {} {*}[matrix_ends 100]] totals differ
}
set on_edges {trips {
    SELECT json_object('edge', start, 'fraction', 0.3) AS start, json_object('edge', goal, 'fraction', 0.6) AS goal FROM trips
}}
set at_sources {trips {
    SELECT a.source AS start, b.source AS goal FROM trips, roads AS a ON a.id = start, roads AS b ON b.id = goal
}}
foreach {name sql} [list path $PATH total $TOTAL] {
    slower "a $name between points on edges" 2 [on_index $sql {} {*}$on_edges] "between nodes" \
        [on_index $sql {} {*}$at_sources] totals differ
}
