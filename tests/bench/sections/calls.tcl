# The fixed cost of a row and of a call, and small questions about a very large table.

set rows [path corridor {} per 20000]
slower "a row of astar, with its share of the search" 1.3 $rows \
    "an idle table" [sql corridor {SELECT * FROM idle} per 20000]

# No way to a neighbour is cheaper than the step, so the look-up gives the same sum. It is to find
# its pages in memory, as the calls find their map.
foreach base {noise rooms} {
    derive $base-neighbours $base {DELETE FROM short_trips WHERE steps > 1}
    set lookup [sql $base-neighbours {
        SELECT sum((SELECT cost FROM cells WHERE x = x1 AND y = y1)) FROM short_trips
    } per 1000 setup {PRAGMA cache_size = -100000}]
    foreach {name query} {
        astar_cost {SELECT sum(astar_cost('cells', x0, y0, x1, y1)) FROM short_trips}
        astar {SELECT sum(cost) FROM short_trips AS t, astar('cells', t.x0, t.y0, t.x1, t.y1)}
    } {
        set side [sql $base-neighbours $query per 1000]
        slower "$name between neighbours, $base" 3 $side "a key look-up" $lookup
    }
}

# The small map is a corner of the large one, and the answers stay clear of its edge.
proc among_small_trips {world query} {
    sql $world $query count 200 trips "SELECT x0, y0, x1, y1 FROM small_trips"
}
foreach base {noise64 noise4096} {
    derive $base-short $base {
        CREATE TABLE small_trips AS SELECT a.x AS x0, a.y AS y0, b.x AS x1, b.y AS y1
        FROM cells AS a JOIN cells AS b ON b.x = a.x + a.y % 11 AND b.y = a.y + 10 - a.y % 11
        WHERE a.x BETWEEN 20 AND 35 AND a.y BETWEEN 16 AND 35 AND a.cost + b.cost NOT NULL
    }
}
set extra [join [lmap i {0 1 2 3 4 5 6 7 8 9} {string cat "json_array(:x0 + $i, :y0 + $i % 3, 5)"}] ,]
foreach {name target query} [list {*}{
    {a ten-step path} 2 {SELECT * FROM astar('cells', :x0, :y0, :x1, :y1)}
    {a small range} 2 {SELECT sum(total_cost) FROM astar_range('cells', :x0, :y0, 15)}
    {a ten-step path with avoid} 2 {
        SELECT * FROM astar('cells', :x0, :y0, :x1, :y1, json_object('max_cost', 100,
            'avoid', json_array(json_array((:x0 + :x1) / 2, (:y0 + :y1) / 2))))
    }
} {a ten-step path with 10 of extra_cost} 1.1 "
    SELECT * FROM astar('cells', :x0, :y0, :x1, :y1, json_object('extra_cost', json_array($extra)))
"] {
    set large [among_small_trips noise4096-short $query]
    slower "$name, 4096 square" $target $large "64 square" [among_small_trips noise64-short $query]
}
