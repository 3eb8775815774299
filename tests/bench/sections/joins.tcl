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

# A field that is looked up is kept. Each round spells its goal anew, so that it searches once.
proc look_ups {count writes} {
    sql noise "
        INSERT INTO diary SELECT :n = 1 WHERE :n = 1 OR $writes;
        SELECT total_cost FROM astar_field('cells', json_array(json_array(:x1, :y1))
            || printf('%*s', (SELECT max(rowid) FROM diary WHERE begins), ''))
        WHERE x = :x0 AND y = :y0
    " count $count per [expr {1.0 / $count}] trips {SELECT a.rowid AS n, a.x0, a.y0, b.x1, b.y1 FROM trips AS a, trips AS b WHERE b.rowid = 1} \
        setup {SELECT astar_track('cells'); CREATE TEMP TABLE diary(begins)}
}
slower "100 look-ups in a field, a statement each" 2 [look_ups 100 0] one [look_ups 1 0]
slower "100 look-ups in a field, among writes" 2 [look_ups 100 1] one [look_ups 1 1]
