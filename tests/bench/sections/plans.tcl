# Tours, fleets and cuts: how good they are, and how soon they come.

proc total_of {side} {
    side::stop_all
    lindex [dict get [side::round [dict replace $side cold 1]] totals] end
}

# Our total should be at most `target` times theirs. Gives both.
proc print_totals {name target ours beside theirs} {
    set ratio [expr {double($ours) / $theirs}]
    print $name [format %.0f $ours] $beside [format %.0f $theirs] [format "%7.4f as much" $ratio] \
        [verdict $ratio <= $target]
    list $ours $theirs
}

proc scattered {count} {
    return "SELECT json_group_array(json_array(x0, y0)) AS stops
            FROM (SELECT x0, y0 FROM trips GROUP BY 1, 2 ORDER BY min(rowid) LIMIT $count)"
}

proc round_trip {world stops {options {}}} {
    sql $world "SELECT step, x, y, stop, total_cost
                FROM astar_tour('cells', :stops, '{\"finish\":\"start\"$options}')" \
        count 1 trips $stops
}

foreach {world count} {noise64 50 noise128 100} {
    line [set name "a tour of $count stops, $world"] {
        print_totals $name 1.01 [total_of [round_trip $world [scattered $count]]] "the optimum" \
            [total_of [list world $world peer scipy-tour trips [scattered $count]]]
    }
}

# No two stops of a lattice are nearer than its pitch, and some round trip takes no longer leg.
derive lawn noise256 {UPDATE cells SET cost = 1}
foreach {columns rows} {20 15 40 25} {
    line [set name "a tour of [expr {$columns * $rows}] stops, on a lattice"] {
        print_totals $name [expr {$columns * $rows > 300 ? "-" : 1.01}] [total_of [round_trip lawn "
            SELECT json_group_array(json_array(x, y)) AS stops FROM (
                SELECT x, y FROM cells
                WHERE x % 6 = 0 AND y % 6 = 0 AND x < 6 * $columns AND y < 6 * $rows
                ORDER BY (x * 256 + y) * 40503 % 65536)"]] "the optimum" [expr {6 * $columns * $rows}]
    }
}

# What is not the matrix is the ordering, and the legs.
foreach {world count target} {noise 200 2 noise256 200 - noise256 900 -} {
    slower "a tour of $count stops, with its matrix, $world" $target \
        [dict replace [round_trip $world [scattered $count]] cold 1] "the matrix" [sql $world {
            SELECT sum(total_cost) FROM astar_matrix('cells', :stops, :stops)
        } count 1 cold 1 trips [scattered $count]] totals differ
}

# With every cost 1, the sum of the arrival times is the number of rows past tick 0.
proc fleet {map count options} {
    sql fleet-$map "SELECT sum(time > 0) FROM astar_fleet('cells', :units, '{$options}')" count 1 \
        trips "SELECT json_group_array(json_array(x0, y0, x1, y1)) AS units
               FROM trips WHERE rowid <= $count"
}

# The first answers of LaCAM3 (Okumura, 2024), on one thread with no refiner, and its CPU seconds on
# a machine like that of the speed page.
set sums {}
foreach {map count first seconds} {
    random-32-32-20 200 6571 0.14
    random-32-32-20 400 25461 0.41
    room-64-64-8 500 74510 1.1
    warehouse-20-40-10-2-2 1000 178230 7.8
    den520d 1000 175943 9.8
} {
    lappend sums [line [set name "a fleet of $count, $map"] {
        side::stop_all
        set figures [side::round [dict replace [fleet $map $count {}] cold 1]]
        set sum [print_totals $name - [dict get $figures totals] "LaCAM3's first" $first]
        print_ratio "  its time" 2 "LaCAM3, recorded" >= [dict get $figures seconds] $seconds
        set peak [expr {[dict get $figures peak] / 1e6}]
        print "  its peak" [format %.2f $peak] MB {} {} [verdict $peak <= 500]
        set sum
    }]
    if {$count == 1000} continue
    line [set name "a fleet of $count, $map, effort 10"] {
        print_totals $name 1 [total_of [fleet $map $count {"effort":10}]] "LaCAM3's first" $first
    }
}
if {{} ni $sums} {
    print_totals "the five fleets, geometric mean" 1 {*}[linsert [geometric_means $sums] 1 "LaCAM3's first"]
}

source [file join $::HERE .. support fleets.tcl]
foreach {kind side count} {
    noise 64 30 noise 64 200 noise 64 800 noise 256 30 noise 256 800
    braid 65 200 braid 129 800 maze 33 30 maze 65 100
} {
    line [set name "many costs, $count units, $kind $side"] {
        expr {srand($side + $count)}
        derive [set world costs-$kind-$side-$count] noise64 [fleet_script $kind $side $count]
        slower $name 5 {*}[linsert [lmap options {{} {"columns":{"cost":1}}} {
            sql $world "SELECT count(*) FROM astar_fleet('cells', 'units', '{$options}')"
        }] 1 "one cost"] totals differ
    }
}

derive lawn40 noise64 {UPDATE cells SET cost = 1; DELETE FROM cells WHERE max(x, y) >= 40}
slower "one goal for two, with a horizon of 1,000,000" 12 {*}[linsert [lmap horizon {1000000 100000} {
    sql lawn40 "SELECT count(*)
                FROM astar_fleet('cells', '\[\[0,0,20,20],\[39,39,20,20]]', '{\"horizon\":$horizon}')"
}] 1 "of 100,000"] totals differ

foreach map {random-32-32-20 room-64-64-8 warehouse-20-40-10-2-2 den520d} {
    slower "200 units with a horizon of 10, $map" 3 [dict replace [fleet $map 200 {}] sql {
        SELECT * FROM astar_fleet('cells', :units, '{"horizon":10}')
    }] "their paths" [sql fleet-$map {
        SELECT path.* FROM trips, astar('cells', x0, y0, x1, y1) AS path WHERE trips.rowid <= 200
    }] totals differ
}

proc cut_beside_scipy {name target world starts goals} {
    set trips "SELECT [join [lmap end {starts goals} condition [list $starts $goals] {
        string cat "(SELECT json_group_array(json_array(x, y)) FROM cells
                     WHERE cost NOT NULL AND $condition) AS $end"
    }] ,]"
    faster "a cut $name" $target \
        [sql $world {SELECT count(*) FROM astar_cut('cells', :starts, :goals)} count 1 trips $trips] \
        SciPy [list world $world peer scipy-cut trips $trips]
}

# Within so many cells of an end of the longest trip.
proc around {end reach} {
    return "(SELECT max(abs(x - x$end), abs(y - y$end)) FROM trips
             WHERE rowid = (SELECT max(rowid) FROM trips)) <= $reach"
}

cut_beside_scipy "between two cells, Berlin" 5 Berlin_0_1024 [around 0 0] [around 1 0]
cut_beside_scipy "between two squares, Berlin" 5 Berlin_0_1024 [around 0 6] [around 1 6]
cut_beside_scipy "between two districts, Berlin" 5 Berlin_0_1024 [around 0 60] [around 1 60]
cut_beside_scipy "from side to side, Berlin" 5 Berlin_0_1024 {x = 0} {x = 1023}
cut_beside_scipy "from side to side, noise256" - noise256 {x = 0} {x = 255}

# Ten times the cells or the edges.
proc cut_across {side} {
    set ends [lmap x [list 0 [expr {$side - 1}]] name {starts goals} {
        string cat "(SELECT json_group_array(json_array(x, y)) FROM cells
                     WHERE cost NOT NULL AND x = $x) AS $name"
    }]
    sql noise$side {SELECT count(*) FROM astar_cut('cells', :starts, :goals)} count 1 \
        trips "SELECT [join $ends ,]"
}

proc cut_between_hubs {count} {
    derive hubs$count noise64 "
        CREATE TABLE edges AS WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n LIMIT $count)
        SELECT 0 AS source, i AS target, 1 AS cost FROM n UNION ALL SELECT i, 1, 1 FROM n"
    sql hubs$count {SELECT count(*) FROM astar_graph_cut('edges', '[0]', '[1]')}
}

foreach {side smaller} {641 201 2001 641} {
    slower "a cut across noise$side" 20 [cut_across $side] noise$smaller [cut_across $smaller] totals differ
}
slower "a cut between hubs of 30,000 edges" 20 [cut_between_hubs 30000] "of 3,000" \
    [cut_between_hubs 3000] totals differ

# A new connection's first call reads only the tiles near it.
set first [list fresh 1 setup {SELECT astar_index('cells')} {*}[steps 10] count 20]
foreach {name call} {
    fleet {* FROM astar_fleet('cells', json_array(json_array(:x0, :y0, :x1, :y1), json_array(:x1, :y1, :x0, :y0)))}
    drawing {length(astar_draw('cells', :x0, :y0, :x1, :y1))}
} {
    slower "a short $name, indexed noise" 3 [sql noise "SELECT $call" {*}$first] "a short path" \
        [path noise {} {*}$first] totals differ
}
