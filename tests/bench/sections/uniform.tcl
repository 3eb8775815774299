# The published problems of seven maps of one cost.

foreach moves {8 4} {
    set options "\"moves\":$moves"
    lassign {} rows corners costs marked
    foreach world $::UNIFORM {
        set steps [path $world $options]
        lappend rows [faster "  $world, $moves moves" - $steps libtcod [libtcod $world $moves] totals 1e-5]
        lappend corners [faster "  $world, $moves moves, corners" - \
            [path $world $options,\"rows\":\"corners\"] "every step" $steps]
        lappend costs [faster "  $world, $moves moves, astar_cost" - [cost $world $options] "every step" $steps]
        lappend marked [faster "  $world, $moves moves, landmarks" - \
            [cost $world $options,\"landmarks\":16] without [cost $world $options]]
    }
    mean "mean of the maps, $moves moves" 20 libtcod $rows
    mean "mean of the maps, $moves moves, corners" 2 "every step" $corners
    mean "mean of the maps, $moves moves, astar_cost" 3 "every step" $costs
    mean "mean of the maps, $moves moves, landmarks" 1 without $marked
}

# Among thinly scattered walls, jumps are long and each diagonal one finds many more.
foreach cells {1000 100 20} {
    derive scatter$cells rooms "
        UPDATE cells SET cost = iif((x * 1024 + y) * (x * 31 + y * 57 + 7) % 1000003 % $cells, 1, NULL)
        WHERE (x, y) NOT IN (SELECT x0, y0 FROM trips UNION SELECT x1, y1 FROM trips)"
    foreach moves {8 4} {
        faster "a wall in $cells cells, $moves moves" 2 [path scatter$cells "\"moves\":$moves" count 20] \
            libtcod [libtcod scatter$cells $moves count 20] totals 1e-5
    }
}
