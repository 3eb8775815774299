# One odd cell, and goals that cannot be reached.

foreach {base short moves target} {noise noise 4 2 Map1 Map1 4 2 Berlin_0_1024 Berlin 8 8} {
    foreach {name kind change} {
        {a cost of 9999} costly {UPDATE cells SET cost = 9999 WHERE (x, y) = (MIDDLE)}
        {a cost of 0} zero {UPDATE cells SET cost = 0 WHERE (x, y) = (MIDDLE)}
        {a far-off row} far {INSERT INTO cells VALUES (1000000, 1000000, 1)}
    } {
        derive $base-$kind $base [string map {
            MIDDLE {SELECT x, y FROM cells WHERE x = 500 AND y >= 500 AND cost NOT NULL LIMIT 1}
        } $change]
        set plain [path $base "\"moves\":$moves"]
        set ours [dict replace $plain world $base-$kind]
        slower "$name, $short" $target $ours without $plain totals differ \
            reference [dict replace [cost $base "\"moves\":$moves,\"algorithm\":\"astar\""] \
                world $base-$kind count 1]
    }
}

foreach base {noise rooms} {
    derive $base-pocket $base {
        UPDATE cells SET cost = iif(max(abs(x - 700), abs(y - 700)) < 3, 1, NULL)
        WHERE x BETWEEN 697 AND 703 AND y BETWEEN 697 AND 703
    }
    set first [list fresh 1 before $::LOAD count 3]
    slower "a goal in a sealed pocket, first search, $base" 0.01 [sql $base-pocket {
        SELECT * FROM astar('cells', :x0, :y0, 700, 700)
    } {*}$first unreachable 1] "a sweep" [field $base-pocket {} {*}$first] totals differ

    derive $base-halves $base {UPDATE cells SET cost = NULL WHERE x = 512}
    slower "a goal behind a long wall, asked again, $base" 0.01 [cost $base-halves {} unreachable 1 \
        trips {SELECT * FROM trips WHERE (x0 - 512) * (x1 - 512) < 0}] \
        "a sweep" [field $base-halves {} unreachable 1] totals differ
}
