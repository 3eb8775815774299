# Whole questions about a map: fields, ranges, matrices and the nearest of many goals.

proc points {end count} {
    return "(SELECT json_group_array(json_array(x$end, y$end))
             FROM ($::SPREAD LIMIT $count))"
}

proc matrix {world options starts goals} {
    ask $world {SELECT sum(total_cost) FROM astar_matrix('cells', :starts, :goals, OPTIONS)} \
        $options count 1 \
        trips "SELECT [points 0 $starts] AS starts, [points 1 $goals] AS goals"
}

# The same question by single calls.
proc joined {side aggregate} {
    regexp {'\{.*\}'} [dict get $side sql] options
    dict set side sql "
        WITH s(x, y) AS MATERIALIZED (SELECT value ->> 0, value ->> 1 FROM json_each(:starts)),
             g(x, y) AS MATERIALIZED (SELECT value ->> 0, value ->> 1 FROM json_each(:goals))
        SELECT ${aggregate}(astar_cost('cells', s.x, s.y, g.x, g.y, $options)) FROM s, g"
}

foreach {world short moves} {
    Map1 Map1 4  noise noise 4  real real 4  Map1 Map1 8  noise noise 8  Berlin_0_1024 Berlin 4
} {
    set options "\"moves\":$moves"
    set field [field $world $options]
    faster "the search of a field, $short, $moves moves" 10 $field \
        libtcod [libtcod $world $moves libtcod field count 1] totals differ
    slower "a range, sorted, $short, $moves moves" 5 [ask $world {
        SELECT total_cost FROM astar_range('cells', :x0, :y0, NULL, OPTIONS) LIMIT 1 OFFSET 1000
    } $options count 1] "a field" $field totals differ
}

foreach {world short moves} {noise noise 4 Map1 Map1 4 Berlin_0_1024 Berlin 8 Aftershock Aftershock 8 rooms rooms 4} {
    foreach {starts goals} {1 1  2 2  12 3  8 8  1 30  30 1} {
        set side [matrix $world "\"moves\":$moves" $starts $goals]
        slower "a matrix of $starts by $goals, $short" 1.3 $side "the join" [joined $side sum]
    }
    foreach goals {2 30} {
        set side [dict replace [matrix $world {} 1 $goals] sql "
            SELECT max(total_cost) FROM astar_nearest('cells', :starts ->> '\$\[0\]\[0\]',
                :starts ->> '\$\[0\]\[1\]', :goals, '{\"moves\":$moves}')"]
        slower "the nearest of $goals, $short" 1.3 $side "the join" [joined $side min]
    }
}

set summed [sql noise {
    SELECT sum(total_cost) FROM astar_field('cells', json_array(json_array(:x1, :y1)))
} count 1]
faster "a whole field of noise, summed" 3 $summed scikit-image {world noise peer skimage-field}
faster "a whole field of noise, summed" - $summed libtcod [libtcod noise 4 libtcod field count 1]
# The goals' text differs each time, so that no field is kept.
set units {
    WITH f AS HOW (SELECT * FROM astar_field('cells',
        (SELECT json_array(json_array(:x1, :y1)) || printf('%*s', random() & 4095, ''))))
    SELECT sum(total_cost) FROM trips JOIN f ON f.x = x0 AND f.y = y0
}
slower "1,000 units joined to a field" 1.5 [dict replace $summed sql [string map {HOW {}} $units]] \
    "one field" $summed totals differ \
    reference [dict replace $summed sql [string map {HOW MATERIALIZED} $units]]

# The levels are squares cut from the map, with each cost as a kind of terrain.
derive levels noise {
    CREATE TABLE tiles(level, x, y, terrain, PRIMARY KEY (level, x, y)) WITHOUT ROWID;
    CREATE TABLE terrains AS SELECT DISTINCT 'kind ' || cost AS terrain, cost
        FROM cells WHERE cost NOT NULL;
    INSERT INTO tiles SELECT x / 64 * 16 + y / 64 AS level, x % 64, y % 64, 'kind ' || cost
        FROM cells WHERE level < 200;
    CREATE TABLE exits AS SELECT level, x, y FROM tiles WHERE x = 63 AND y < 4 ORDER BY level;
}
amount "the exits of 200 levels" 1 "reads of a row" [sql levels {
    SELECT sum(rows_read) * 1.0 / (SELECT count(*) FROM tiles)
    FROM exits AS e, astar_stats('tiles', 0, 0, e.x, e.y, json_object(
        'columns', json_object('cost', 'terrain'), 'costs', 'terrains',
        'where', json_object('level', e.level)))
} cold 1] {$total}
