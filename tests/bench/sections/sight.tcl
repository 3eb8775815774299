# Field of view, beside libtcod's symmetric shadow casting.

derive glades noise512 {UPDATE cells SET cost = 1 WHERE cost IS NULL AND (x * 31 + y * y) % 10 > 0}

set viewers {CREATE TABLE viewers AS SELECT x0 AS x, y0 AS y FROM trips LIMIT 500}

foreach {world radius target} {noise512 10 2 glades 10 2 glades 60 -} {
    faster "500 viewers with a radius of $radius, $world" $target [sql $world \
        "SELECT length(astar_visible_array('cells', 'viewers', $radius))" setup $viewers] \
        libtcod [sql $world "SELECT tcod_sight(500, $radius)"] totals differ
}

# The table `idle` has rows that cost nothing to find.
foreach world {noise512 glades} {
    line [set name "a row of 500 viewers, $world"] {
        set side [sql $world {SELECT count(*) FROM astar_visible('cells', 'viewers', 10)} setup $viewers]
        set rows [lindex [dict get [side::round $side] totals] 0]
        dict set side sql {SELECT * FROM astar_visible('cells', 'viewers', 10)}
        slower $name 1.3 [dict replace $side per $rows] "an idle row" \
            [sql $world {SELECT step, x, y, y FROM idle} per 20000] totals differ
    }
}
