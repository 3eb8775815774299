# The published problems of seven maps of one cost.

# The first release's astar_cost was 1.7 times as fast as Warthog's JPS2+ with 8 moves, and the aim
# is 2.5 times.
foreach {moves target} {8 1.47 4 0.91} {
    set options "\"moves\":$moves"
    lassign {} rows costs marked
    foreach world $::UNIFORM {
        lappend rows [faster "  $world, $moves moves" - [path $world $options] \
            libtcod [libtcod $world $moves] totals 1e-5]
        foreach {results label more} {costs astar_cost {} marked landmarks {,"landmarks":16}} {
            set side [cost $world $options$more]
            lappend $results [faster "  $world, $moves moves, $label" - $side \
                "the release" [release $side]]
        }
    }
    mean "mean of the maps, $moves moves" - libtcod $rows
    mean "mean of the maps, $moves moves, astar_cost" $target "the release" $costs
    mean "mean of the maps, $moves moves, landmarks" 0.91 "the release" $marked
}

# Among thinly scattered walls, jumps are long and each sweep finds many.
foreach cells {1000 100 20} {
    derive scatter$cells rooms "
        UPDATE cells SET cost = iif((x * 1024 + y) * (x * 31 + y * 57 + 7) % 1000003 % $cells, 1, NULL)
        WHERE (x, y) NOT IN (SELECT x0, y0 FROM trips UNION SELECT x1, y1 FROM trips)"
    foreach moves {8 4} {
        no_worse "a wall in $cells cells, $moves moves" [cost scatter$cells "\"moves\":$moves" count 100]
    }
}
