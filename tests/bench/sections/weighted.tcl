# Random trips over maps of many costs, with every row fetched.

# libtcod orders its heap in single precision, so it may pass over a slightly cheaper path. It also
# stops on first seeing the goal, which a diagonal may reach dearly.
foreach {world moves target} {Map1 4 100 Map1 8 70 noise 4 22 real 4 11 noise 8 -} {
    set options "\"moves\":$moves"
    faster "$world, $moves moves" $target [path $world $options] libtcod [libtcod $world $moves] \
        {*}[expr {$moves == 4 ? "totals 1e-5" : [list totals differ \
            reference [cost $world "$options,\"algorithm\":\"astar\""]]}]
}

# The goal is a lone cell off the map, so that the search never arrives.
derive lone-goal noise256 {INSERT INTO cells VALUES (258, 128, 1)}
foreach {name goal options} {
    arrives {:x1, :y1} {"weight":1.5}
    {is partial} {258, 128} {"weight":5,"partial":true}
    {runs out of max_cost} {:x1, :y1} {"weight":5,"max_cost":300}
} {
    amount "a weighted search that $name" 2 "expansions a cell" [ask lone-goal "
        SELECT max(expanded * 1.0 / (SELECT count(cost) FROM cells))
        FROM (SELECT * FROM trips LIMIT 5), astar_stats('cells', x0, y0, [string map {: {}} $goal], OPTIONS)
    " $options] {$total}
}

foreach world {Map1 noise real} {
    foreach {moves target} {4 6 8 10} {
        set plain "\"moves\":$moves"
        set turning "$plain,\"turn_cost\":3"
        slower "turn_cost, $world, $moves moves" $target [path $world $turning count 10] \
            "without it" [path $world $plain count 10] totals differ \
            reference [cost $world "$turning,\"algorithm\":\"astar\"" count 1]
        slower "turn_cost in a field, $world, $moves moves" $target [field $world $turning count 1] \
            "without it" [field $world $plain count 1] totals differ
    }
}

# Some cells cost 0, or in the twin a thousandth. Three in five join up across the map.
foreach {base share} {noise 10 noise 60 real 10} {
    foreach cost {0 0.001} {
        derive $base-$share-$cost $base "UPDATE cells SET cost = $cost
            WHERE cost AND (x * 7919 + y * 104729 + x * y * 31) * 2654435761 / 256 % 100 < $share"
    }
    foreach {name question settings} [list "a path" path {count 10} \
        "ten steps" path [steps 10] "a field" field {}] {
        foreach moves {4 8} {
            lassign [lmap cost {0 0.001} {
                $question $base-$share-$cost "\"moves\":$moves" {*}$settings
            }] free cheap
            slower "$name, $base with $share% of cost 0, $moves moves" 2 $free "of cost 0.001" $cheap \
                totals differ
        }
    }
}
