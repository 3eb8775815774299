# Searching a table that is being edited, with and without tracking.

set TRACK {SELECT astar_track('cells')}

# Opens the first doors if they are shut, and shuts them if they are open.
proc toggle {count} {
    return "UPDATE cells SET cost = iif(cells.cost IS NULL, doors.cost, NULL) FROM doors
            WHERE doors.rowid <= $count AND cells.x = doors.x AND cells.y = doors.y"
}

foreach {world moves} {noise 4 rooms 4 rooms 8} {
    set name "$world, $moves moves"
    set options "\"moves\":$moves,\"strict\":false"
    # Each door lies halfway along a unit's path, so that a stale map shows in the totals.
    set doors "
        PRAGMA journal_mode = WAL;
        DELETE FROM short_trips WHERE steps <> 50;
        CREATE TABLE doors AS SELECT p.x, p.y, c.cost FROM (SELECT * FROM short_trips LIMIT 20) AS t
        CROSS JOIN astar('cells', t.x0, t.y0, t.x1, t.y1,
                         '{$options,\"algorithm\":\"astar\"}') AS p
        CROSS JOIN cells AS c USING (x, y) WHERE step = 24;"
    set plain [path $world $options count 4 before [toggle 1] setup $doors trips {
        SELECT x0, y0, x1, y1 FROM (SELECT * FROM short_trips LIMIT 1), doors
    }]
    set tracked [dict replace $plain setup $doors$TRACK]
    faster "a path after one edit, $name" 200 $tracked untracked $plain

    # A tick includes its writes and their commit.
    set route "SELECT sum(astar_cost('cells', x0, y0, x1, y1, '{$options}')) FROM short_trips"
    set tick [sql $world "[toggle 20]; $route" setup $doors$TRACK count 2]
    slower "a tick of 20 doors and 1,000 units, $name" 2 $tick \
        "no edits" [dict replace $tick sql $route] totals differ
}

set short [cost noise {} {*}[steps 50] setup $TRACK]
foreach {name sql} {
    {a temporary view} {CREATE TEMP VIEW v AS SELECT 1; DROP VIEW IF EXISTS temp.v}
    {a pragma} {PRAGMA foreign_keys = ON}
} {
    slower "a short path after $name" 3 [dict replace $short before $sql] "after an edit" \
        [dict replace $short before {UPDATE cells SET cost = cost WHERE x = :x0 AND y = :y0}]
}

foreach {name count per write} {
    {a one-row commit} 100 1 {UPDATE cells SET cost = 11 - cost WHERE x = :x0 AND y = :y0}
    {a row of a bulk insert} 1 20480 {
        BEGIN; INSERT INTO cells SELECT x + 1024, y, cost FROM cells WHERE x < 20; ROLLBACK
    }
} {
    set plain [sql rooms "$write; SELECT 0" count $count per $per setup {PRAGMA journal_mode = WAL;}]
    slower "$name, tracked" - [dict replace $plain setup [dict get $plain setup]$TRACK] \
        untracked $plain
}
