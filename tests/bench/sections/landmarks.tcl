# With 16 landmarks. The first call that asks for them builds them.

foreach {world moves target bytes cells} {
    Map1 4 200 12 2048**2  Map1 8 150 36 2048**2  noise 4 70 12 1024**2  real 4 80 36 1024**2
} {
    set name "$world, $moves moves"
    set options "\"moves\":$moves,\"landmarks\":16"
    faster "$name, astar_cost" $target [cost $world $options] libtcod [libtcod $world $moves] \
        totals differ reference [cost $world "\"moves\":$moves"]
    set build [cost $world $options fresh 1 count 1 before $::LOAD]
    faster "$name, building them" 5 $build "the release" [release $build]
    # After a field, the work space and the prices are there already.
    amount "$name, memory" $bytes "bytes a cell" \
        [dict replace $build before [dict get [field $world "\"moves\":$moves"] sql]] \
        "\$kept / double($cells)"
}

set marked [cost noise {"landmarks":16}]
slower "noise, with avoid" - [cost noise [avoiding 4 {,"landmarks":16}]] \
    without $marked totals differ reference [cost noise [avoiding 4] count 4]

# Each trip is 30 long paths. An edit gives a cell a random new cost, or makes or opens a wall.
set thirty [sql noise {
    SELECT sum(astar_cost('cells', x0, y0, x1, y1, '{"landmarks":16,"strict":false}'))
    FROM trips WHERE rowid <= 30
} count 4 trips {SELECT rowid AS turn FROM trips} setup {SELECT astar_track('cells')}]
slower "noise, 30 paths after every 5 edits" 2 [dict replace $thirty before {
    UPDATE cells SET cost = nullif((ifnull(cost, 0) + 1 + :turn % 8) % 10, 0)
    WHERE (x, y) IN (SELECT x0, y0 FROM trips LIMIT 5 OFFSET 30 + total_changes() % 960)
}] "no edits" $thirty totals differ
