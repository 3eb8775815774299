# With 16 landmarks. The first call that asks for them builds them.

foreach {world moves target bytes cells} {
    Map1 4 200 12 2048**2  Map1 8 150 36 2048**2  noise 4 70 12 1024**2  real 4 80 36 1024**2
} {
    set name "$world, $moves moves"
    set options "\"moves\":$moves,\"landmarks\":16"
    faster "$name, astar_cost" $target [cost $world $options] libtcod [libtcod $world $moves] \
        totals differ reference [cost $world "\"moves\":$moves"]
    set build [cost $world $options fresh 1 count 1 before $::LOAD]
    slower "$name, building them" - $build "one field" \
        [field $world "\"moves\":$moves"] totals differ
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

# Each trip follows one more change to a table of 100 links, or of 100 crossings.
set sides {
    CREATE TABLE doors AS SELECT x0 AS x, y0 AS y, x1 AS to_x, y1 AS to_y, 9999 AS cost FROM trips LIMIT 100;
    CREATE TABLE fences AS SELECT x, y, x + 1 AS to_x, y AS to_y, NULL AS cost FROM doors;
    SELECT astar_track('cells');
}
foreach {name option change} {
    {a link is closed} {"links":"doors"} {DELETE FROM doors WHERE rowid = (SELECT max(rowid) FROM doors)}
    {a crossing is closed} {"crossings":"fences"}
        {INSERT INTO fences SELECT 5, count(*), 6, count(*), NULL FROM fences}
    {a cheap crossing is added} {"crossings":"fences"}
        {INSERT INTO fences SELECT 5, count(*), 6, count(*), 2 FROM fences}
} {
    set options "$option,\"landmarks\":16,\"strict\":false"
    set side [cost noise $options count 20 cold 1 \
        setup "$sides SELECT astar_cost('cells', 0,0, 0,0, '{$options}')"]
    slower "noise, after $name" 3 [dict replace $side before $change] "after a cell is" \
        [dict replace $side before {UPDATE cells SET cost = NULL WHERE x = 5 AND y = :y0}] totals differ
}

proc rules_in_turn {sets} {
    cost noise256 "json_object('landmarks', 16, 'cell_size', 1 + turn % $sets)" count 72 \
        trips {SELECT *, rowid AS turn FROM trips}
}
slower "nine sets of rules in turn" 1.5 [rules_in_turn 9] eight [rules_in_turn 8] totals differ
