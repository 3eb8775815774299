# One helper thread beside none, by the clock. It needs two idle cores.

set matrix {SELECT sum(total_cost) FROM astar_matrix('cells', :starts, :goals)}
set points {
    SELECT json_group_array(json_array(x0, y0)) AS starts, json_group_array(json_array(x1, y1)) AS goals
    FROM trips WHERE rowid <= 20
}
foreach {name side before} [list \
    "a matrix of 20 by 20, noise" [sql noise $matrix trips $points count 1] {} \
    "building 16 landmarks, noise" [cost noise {"landmarks":16} fresh 1 count 1] $::LOAD \
    "a matrix of 40 by 40, Seattle" [street_matrix] {}] {
    slower $name 0.6 [dict replace $side before "PRAGMA threads = 1; $before"] \
        "no helper" [dict replace $side before "PRAGMA threads = 0; $before"] by clock
}
