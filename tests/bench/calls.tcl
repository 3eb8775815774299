# Short ways to write a side, and the worlds and lines that several sections share. Options are
# the inside of a JSON object, or else an expression `json_...` of the trip's columns.

# The published problems grow longer in order. Steps of the golden ratio spread any number of them
# evenly.
set SPREAD {
    SELECT trips.* FROM trips AS turn CROSS JOIN trips
    ON trips.rowid = 1 + turn.rowid * 40503 % 65536 * (SELECT count(*) FROM trips) / 65536
}

proc sql {world sql args} {
    set count [dict get [dict merge [list $world 40] {Map1 20 tower 200 Aurora 100} \
        [concat {*}[lmap name $::UNIFORM {list $name 100}]]] $world]
    if {![regexp {:[a-z]} $sql]} {set count 1}
    set side [dict create world $world sql $sql count $count]
    set base $world
    while {[info exists ::DERIVED($base)]} {set base [lindex $::DERIVED($base) 0]}
    if {$base in [list {*}$::UNIFORM Aurora]} {dict set side trips $::SPREAD}
    dict merge $side $args
}

# In the SQL, OPTIONS stands for the options.
proc ask {world sql options args} {
    if {![string match json_* $options]} {
        return [sql $world [string map [list OPTIONS '{$options}'] $sql] {*}$args]
    }
    set side [sql $world [string map {OPTIONS :options} $sql] {*}$args]
    set trips [dict get [dict merge {trips {SELECT * FROM trips}} $side] trips]
    dict set side trips "SELECT *, $options AS options FROM ($trips LIMIT [dict get $side count])"
}

proc path {world {options {}} args} {
    ask $world {SELECT * FROM astar('cells', :x0, :y0, :x1, :y1, OPTIONS)} $options {*}$args
}

proc cost {world {options {}} args} {
    ask $world {SELECT astar_cost('cells', :x0, :y0, :x1, :y1, OPTIONS)} $options {*}$args
}

# The search behind a whole field, with one row of it read. Trailing spaces make the goals differ
# each time, so that no field is kept.
proc field {world {options {}} args} {
    ask $world {
        SELECT total_cost FROM astar_field('cells',
            json_array(json_array(:x1, :y1)) || printf('%*s', random() & 4095, ''), OPTIONS)
        WHERE x = :x0 AND y = :y0
    } $options count 2 {*}$args
}

proc libtcod {world moves args} {
    dict merge [dict remove [path $world] sql] [list peer libtcod libtcod path moves $moves] $args
}

proc steps {steps} {
    list trips "SELECT x0, y0, x1, y1 FROM short_trips WHERE steps = $steps"
}

# A call that reads the map, and hardly searches.
set LOAD {SELECT astar_cost('cells', :x0, :y0, :x0, :y0)}
set SCAN {SELECT min(cost) FROM cells}

# Options that avoid two cells of the trip's own path.
proc avoiding {moves {more {}}} {
    string cat "json_patch('{\"moves\":$moves$more}', json_object('avoid', json((
        SELECT json_group_array(json_array(x, y)) FROM (
            SELECT x, y, step, max(step) OVER () AS last
            FROM astar('cells', x0, y0, x1, y1, '{\"moves\":$moves,\"algorithm\":\"astar\"}'))
        WHERE step IN (last / 3, 2 * last / 3) AND step NOT IN (0, last)))))"
}

# Rolling ground, with slopes of up to 1 in 3.
foreach base {noise real Berlin_0_1024} {
    derive $base-hills $base {
        ALTER TABLE cells ADD height REAL;
        UPDATE cells SET height = abs((x + y / 2) % 96 - 48) / 4 + abs(y % 160 - 80) / 8;
    }
}

set TWO_WAY {"columns":{"reverse_cost":"cost"}}

proc street_matrix {} {
    ask Seattle {SELECT sum(total_cost) FROM astar_graph_matrix('roads', :starts, :goals, OPTIONS)} \
        $::TWO_WAY count 1 trips {
            SELECT json_group_array(start) AS starts, json_group_array(goal) AS goals
            FROM trips WHERE rowid <= 40
        }
}
