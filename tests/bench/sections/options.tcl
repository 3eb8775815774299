# What each option costs on long paths, with every row fetched.

set links {
    CREATE TABLE links AS
    SELECT x0 AS x, y0 AS y, x1 AS to_x, y1 AS to_y, 3 * (abs(x1 - x0) + abs(y1 - y0)) AS cost
    FROM trips WHERE rowid % 50 = 0
}
foreach base {noise Map1 Berlin_0_1024} {derive $base-links $base $links}
derive noise-all noise-hills $links

# The side, and the same by the textbook search.
proc checked {world options args} {
    set named [expr {[string match json_* $options]
        ? "json_set($options, '\$.algorithm', 'astar')" : "$options,\"algorithm\":\"astar\""}]
    list [path $world $options {*}$args] [cost $world $named {*}$args count 1]
}

# The name, the plain call's moves, the options and the suffix of the world. `alone` is whether the
# option leaves a map of one cost in reach of jumps.
set rules [list avoid 4 [avoiding 4] {} alone {avoid, 8 moves} 8 [avoiding 8] {} alone {*}{
    within 4 {"within":3} {} alone
    partial 4 {"partial":true} {} alone
    max_cost 4 {"max_cost":1e6} {} alone
    mean 4 {"step_cost":"mean"} {} alone
    {mean, 8 moves} 8 {"moves":8,"step_cost":"mean"} {} alone
    cut_corners 8 {"moves":8,"cut_corners":1} {} alone
    diagonal 8 {"moves":8,"diagonal":1.5} {} alone
    links 4 {"links":"links"} -links -
    hexes 8 {"moves":"hex-odd-r"} {} -
    wrap 4 {"wrap":{"x":SIDE}} {} -
    slopes 4 {"climb":2,"max_descend":1} -hills -
    {min_cost, loaded} 4 {"min_cost":1} {} -
}]
foreach {base side count} {noise 1024 20 Map1 2048 8 Berlin_0_1024 1024 20} {
    set short [lindex [split $base _] 0]
    foreach {name moves options suffix alone} $rules {
        if {"$base$suffix" eq "Map1-hills"} continue
        lassign [checked $base$suffix [string map [list SIDE $side] $options] count $count] \
            ours reference
        set plain [path $base "\"moves\":$moves" count $count]
        if {$short eq "Berlin" && $alone ne "alone"} {
            faster "$name, $short" 8 $ours {"astar"} [dict replace $reference count 4]
        } else {
            slower "$name, $short" [expr {$short eq "Berlin" ? 5 : 3}] $ours \
                "the plain call" $plain totals differ reference $reference
        }
    }
}

lassign [checked noise-all [avoiding 8 {,"within":3,"partial":true,"max_cost":1e6,"links":"links",
    "step_cost":"mean","cut_corners":1,"diagonal":1.5,"wrap":{"x":1024},"climb":2}] count 20] \
    ours reference
slower "all together, noise" 3 $ours "the plain call" [path noise {"moves":8} count 20] \
    totals differ reference $reference

# Noise has no room for a large mover. Both sides take the trips that it can make.
foreach {world target count} {Map1 3 8 Berlin_0_1024 5 20} {
    set trips "SELECT * FROM ($::SPREAD LIMIT 60) WHERE astar_cost('cells', x0, y0, x1, y1,
        '{\"size\":2,\"strict\":false}') NOT NULL"
    lassign [checked $world {"size":2} trips $trips count $count] ours reference
    slower "size 2, [lindex [split $world _] 0]" $target $ours \
        "the plain call" [path $world {} trips $trips count $count] \
        totals differ reference $reference
}
set inland {trips {SELECT * FROM trips WHERE max(x0, y0, x1, y1) < 2048 - 64} count 8}
slower "size 64, Map1" 1 [path Map1 {"size":64} {*}$inland] \
    "size 2" [path Map1 {"size":2} {*}$inland] totals differ

foreach {world moves} {noise 4 Map1 4 Berlin_0_1024 8} {
    foreach weight {1.05 2} {
        slower "weight $weight, [lindex [split $world _] 0]" 1 \
            [path $world "\"moves\":$moves,\"weight\":$weight" count 20] \
            "no weight" [path $world "\"moves\":$moves" count 20] totals [expr {$weight - 1}]
    }
}

# What stays with the best-first search.
foreach world {noise Berlin_0_1024} {
    foreach {name target options totals} {
        {algorithm astar} 2 {"algorithm":"astar"} 1e-5
        {algorithm dijkstra} 1 {"algorithm":"dijkstra"} 1e-5
        {a max_expanded that binds} 2 {"max_expanded":20000,"partial":true} differ
    } {
        faster "$name, [lindex [split $world _] 0]" $target [path $world $options count 6] \
            libtcod [libtcod $world 4 count 6] totals $totals
    }
}

# One cell in 100 or in 10 has a link that jumps 3 cells, and others have portals across the map.
foreach {name script} {
    {10,000 short links} {WHERE (x * 7 + y * 13) % 100 = 0}
    {100,000 short links} {WHERE (x * 7 + y * 13) % 10 = 0}
} {
    set world noise-links[string length $name]
    derive $world noise "CREATE TABLE links AS
        SELECT x, y, x + 3 * (y % 3 - 1) AS to_x, y + 3 * (y % 3 = 1) AS to_y, 2 + x % 9 AS cost FROM cells $script"
    foreach {length trips} [list long {count 20} short [steps 10]] {
        lassign [checked $world {"links":"links"} {*}$trips] ours reference
        slower "$name, a $length path" 4 $ours "the plain call" [path noise {} {*}$trips] \
            totals differ reference $reference
    }
}

