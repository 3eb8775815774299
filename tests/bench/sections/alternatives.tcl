# Alternative routes on Seattle's streets.

set index [list setup "SELECT astar_index('roads', '{$::TWO_WAY}')"]
set three "astar_graph_alternatives('roads', :start, :goal, 3, '{$::TWO_WAY}')"
set one "SELECT * FROM astar_graph('roads', :start, :goal, '{$::TWO_WAY}')"
foreach {name setup} [list "with an index" $index "with none" {}] {
    slower "three alternatives, Seattle $name" 50 [sql Seattle "SELECT * FROM $three" count 40 {*}$setup] \
        "one path" [sql Seattle $one count 40 {*}$setup] totals differ
}
slower "the ten cheapest paths, Seattle with an index" - \
    [sql Seattle "SELECT * FROM [string map {3, 10, '\{ '\{\"overlap\":1,} $three]" count 40 {*}$index] \
    "one path" [sql Seattle $one count 40 {*}$index] totals differ

amount "trips without three routes within 1.5 of the best" 10 "per cent" [sql Seattle "
    SELECT sum((SELECT count(*) < 3 OR max(total) > 1.5 * min(total) FROM (
        SELECT max(total_cost) AS total FROM [string map {:start trips.start :goal trips.goal} $three] GROUP BY path)))
    FROM trips WHERE rowid <= 100" {*}$index] {$total}
