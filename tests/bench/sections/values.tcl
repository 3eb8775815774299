# Maps that are not a row for each cell: arrays from Python, levels of text, and chunks.
# PYASTAR2D names a folder that holds a built copy of the package pyastar2d.

proc from_python {side world {count 20}} {
    if {$side eq "pyastar2d" && [environment PYASTAR2D {}] eq ""} {throw SKIPPED "needs PYASTAR2D"}
    list world $world count $count \
        program [list $::PYTHON [file join $::HERE arrays_in.py] $::EXTENSION $side]
}

foreach {what side world target} {
    "bytes and a new connection" new-connection noise 4
    "bytes and a new connection" new-connection Map1 8
    "floats and a new connection" new-connection-f4 noise -
    "new bytes" new-array noise64 1
} {
    set name "from $what to a path, $world"
    line $name {faster $name $target [from_python $side $world] pyastar2d [from_python pyastar2d $world]}
    faster $name $target [from_python $side $world] libtcod [libtcod $world 4 count 4]
}
foreach world {noise Map1} {
    slower "the same bytes again, $world" 1.3 [from_python same-array $world] \
        "a cached table" [from_python table $world]
}

# 1,000 different levels, cut from the noise. A trip goes nowhere, so that it times only the reading.
derive small-levels noise {
    CREATE TABLE levels AS SELECT group_concat(line, char(10)) AS text,
        '[' || group_concat(list) || ']' AS json
    FROM (SELECT x / 30 AS across, y, group_concat(coalesce(CAST(cost AS INTEGER), '#'), '') AS line,
                 json_group_array(CAST(cost AS INTEGER)) AS list
          FROM (SELECT x, y, iif(x % 30 + y % 30 = 0, 1, cost) AS cost FROM cells
                WHERE x < 1020 AND y < 1020 ORDER BY y, x)
          GROUP BY y, across ORDER BY across, y)
    GROUP BY across, y / 30 LIMIT 1000;
    DROP TABLE cells;
    VACUUM;
}
foreach form {text json} {
    amount "a level of 30 x 30 in a column, as $form" 20 microseconds \
        [sql small-levels "SELECT sum(astar_cost($form, 0,0, 0,0)) FROM levels" count 5 \
            trips {SELECT 1 FROM levels}] {$seconds * 1e3}
}

# The noise 4 by 4 times over, in chunks of 32 raw bytes a side. 10 is a wall.
derive chunks4096 noise {
    CREATE TABLE chunks(cx INTEGER, cy INTEGER, data BLOB, PRIMARY KEY (cx, cy));
    WITH n(i) AS (VALUES (0), (32), (64), (96)), one AS MATERIALIZED (
        SELECT x / 32 AS cx, y / 32 AS cy, CAST(group_concat(char(coalesce(cost, 10)), '') AS BLOB) AS data
        FROM (SELECT * FROM cells ORDER BY x / 32, y / 32, y, x) GROUP BY 1, 2)
    INSERT INTO chunks SELECT cx + a.i, cy + b.i, data FROM one, n AS a, n AS b ORDER BY 1, 2;
    DROP TABLE cells;
    VACUUM;
}
set CHUNKS {"columns":{"x":"cx","y":"cy","cost":"data"},"blocks":{"size":32,"type":"u1"},"walls":[10]}
set walk {SELECT astar_cost('chunks', :x0, :y0, :x1, :y1, OPTIONS)}
slower "reading 4096 square of chunks" 3 [ask chunks4096 $walk $CHUNKS {*}[steps 1] fresh 1 count 1] \
    "length(hex())" [sql chunks4096 {SELECT sum(length(hex(data))) FROM chunks} fresh 1] totals differ

# The edit changes the cost of the start, which the path does not pay.
set dig {
    UPDATE chunks SET data = CAST(substr(data, 1, :y0 % 32 * 32 + :x0 % 32)
        || char(1 + unicode(substr(data, :y0 % 32 * 32 + :x0 % 32 + 1, 1)) % 9)
        || substr(data, :y0 % 32 * 32 + :x0 % 32 + 2) AS BLOB)
    WHERE cx = :x0 / 32 AND cy = :y0 / 32}
set tracked [list {*}[steps 50] count 200 setup {
    PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
    SELECT astar_track('chunks', '{"columns":{"x":"cx","y":"cy"},"blocks":true}')}]
set name "an edit to a chunk and then 50 steps, 4096 square"
line $name {
    lassign [side::measure [ask chunks4096 "$dig; $walk" $CHUNKS {*}$tracked] \
        [sql chunks4096 $dig {*}$tracked] [ask chunks4096 $walk $CHUNKS {*}$tracked]] both edit path
    print_ratio $name 2 "the two apart" <= [dict get $both seconds] \
        [expr {[dict get $edit seconds] + [dict get $path seconds]}]
}
