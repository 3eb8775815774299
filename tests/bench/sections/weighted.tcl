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
