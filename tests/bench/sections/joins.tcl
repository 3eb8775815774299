# A function with constant arguments on the inner side of a join. Twenty outer rows should cost one
# search, and only the rows twenty times. The sides give the mean, so their totals are the same.

set CORNER {(SELECT json_group_array(json_array(x0, y0)) FROM (SELECT * FROM trips LIMIT 4))}
set FIRST {(SELECT x0 FROM trips), (SELECT y0 FROM trips)}
set LAST {(SELECT x1 FROM trips), (SELECT y1 FROM trips)}

proc joined {rows call} {
    sql noise "SELECT avg(total_cost) FROM (SELECT 1 FROM trips LIMIT $rows) LEFT JOIN $call"
}

foreach {name call} [list \
    astar_matrix "astar_matrix('cells', $CORNER, $CORNER)" \
    astar_stats "astar_stats('cells', $FIRST, $LAST)" \
] {
    slower "$name under 20 outer rows" 1.5 [joined 20 $call] "under one" [joined 1 $call]
}

# A range has a row for each cell that it searched, so it is set beside twenty searches.
set range "astar_range('cells', $FIRST, 300)"
faster "astar_range under 20 outer rows" - [joined 20 $range] "20 budgets" \
    [sql noise "SELECT avg(total_cost) FROM (SELECT rowid AS n FROM trips LIMIT 20)
        LEFT JOIN astar_range('cells', $FIRST, 300 + n / 100.0)"]
