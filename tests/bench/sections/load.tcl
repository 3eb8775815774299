# The first call of a connection, which reads the table: its time, its growth and its memory.

derive noise-by-rows noise {
    CREATE TABLE plain AS SELECT * FROM cells ORDER BY y, x;
    DROP TABLE cells;
    ALTER TABLE plain RENAME TO cells;
}
foreach {world moves bytes} {
    noise 4 24  noise 8 24  real 4 32  real 8 32  rooms 4 24  rooms 8 24  noise-by-rows 4 {}
} {
    set first [path $world "\"moves\":$moves" fresh 1 count 3]
    slower "a first call, $world, $moves moves" - $first min(cost) [sql $world $::SCAN fresh 1] \
        totals differ
    if {$bytes eq ""} continue
    # A scan fills the page cache first, which is not ours.
    amount "the peak over a load and 20 paths, $world, $moves moves" $bytes "bytes a cell" \
        [ask $world {
            SELECT count(*) FROM (SELECT * FROM trips LIMIT 20), astar('cells', x0, y0, x1, y1, OPTIONS)
        } "\"moves\":$moves" fresh 1 before $::SCAN] {$peak / 1024.0 ** 2}
}

slower "loading 16 times the cells" 19 [sql noise4096 $::LOAD fresh 1 count 1] \
    "1024 square" [sql noise $::LOAD fresh 1 count 1]

set short [path noise4096 {"min_cost":1} {*}[steps 50] fresh 1 count 9]
faster "a first call of 50 steps with min_cost, 4096 square" 100 $short \
    min(cost) [sql noise4096 $::SCAN fresh 1] totals differ

set across {trips {SELECT * FROM trips ORDER BY abs(x1 - x0) + abs(y1 - y0) DESC} count 1 fresh 1}
foreach world {noise Map1 rooms} {
    slower "a long first call with min_cost, $world" 1.5 [path $world {"min_cost":1} {*}$across] \
        "a full load" [path $world {} {*}$across]
}

# With a stored index, a short first call reads only the tiles near it, whatever it asks.
set near [list {*}[steps 10] fresh 1 count 9 setup {SELECT astar_index('cells')}]
set plain [path noise2001 {} {*}$near]
foreach {name side} [list \
    wrap [path noise2001 {"wrap":{"x":2001}} {*}$near] \
    "any angle" [path noise2001 {"moves":"any"} {*}$near] \
    weight [path noise2001 {"weight":2} {*}$near] \
    max_expanded [path noise2001 {"max_expanded":100000} {*}$near] \
    "a fleet" [sql noise2001 {
        SELECT count(*) FROM astar_fleet('cells', json_array(json_array(:x0, :y0, :x1, :y1)))} {*}$near] \
    "a drawing" [sql noise2001 {SELECT length(astar_draw('cells', :x0, :y0, :x1, :y1))} {*}$near]] {
    slower "a short first call, indexed, 2001 square: $name" 3 $side "the plain call" $plain totals differ
}
