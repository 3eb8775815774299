# Usage: survey.tcl [TEXT...]
#
# Looks for slow corners. It crosses each question with each rule, kind of place and kind of source,
# on small and large maps, and lists the calls by how much longer they take than their nearest
# twins. With TEXT, only the lines whose names hold each such text are measured. A time is the best
# of a few on the clock, so confirm a suspect with a line in sections/.

set wanted $argv
set argv {}
source [file join [file dirname [info script]] .. support harness.tcl]
set SHOWN [environment SHOWN 60]

# Fences with gates keep paths from being direct. Blocks of 3 x 3 walls leave aisles open, so that a
# large mover can go everywhere too.
proc make_world {side cost} {
    connect db [set ::FILE [scratch survey.db]]
    db eval [string map [list SIDE $side COST $cost] {
        PRAGMA synchronous = OFF;
        CREATE TABLE cells(x INTEGER, y INTEGER, z INTEGER, cost, height, PRIMARY KEY (x, y, z));
        WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT SIDE * SIDE)
        INSERT INTO cells SELECT x, y, 0,
            iif(x % 6 < 3 AND y % 6 < 3 AND (block * block + 7) * 40503 / 256 % 5 < 3
                OR x % 24 = 12 AND (y + x / 24 * 18) % 48 > 5, NULL, COST),
            abs((x + y / 2) % 48 - 24) / 4.0
        FROM (SELECT i % SIDE AS x, i / SIDE AS y, i % SIDE / 6 * 131 + i / SIDE / 6 AS block,
                     (i * i + 3) % 1000003 * 40503 / 256 AS chance FROM n);
        CREATE TABLE spots AS SELECT x, y, z, x + SIDE * y AS node, 3 AS cost FROM cells
            WHERE x % 6 = 5 AND y % 6 = 5 AND (x * 7 + y * y) % 5 = 0;
        CREATE TABLE hops AS SELECT x, y, z, x - 1 AS to_x, y AS to_y, z AS to_z, 9 AS cost FROM spots;
        CREATE TABLE edges AS SELECT a.x + SIDE * a.y AS source, b.x + SIDE * b.y AS target,
            b.cost, a.cost AS reverse_cost FROM cells AS a, (VALUES (0), (1)) CROSS JOIN cells AS b
            WHERE b.x = a.x + column1 AND b.y = a.y + 1 - column1 AND a.cost + b.cost NOT NULL;
        CREATE TABLE prices AS SELECT DISTINCT cost AS value, cost FROM cells;
        CREATE TABLE fractions AS SELECT x, y, z, cost * 1.1 AS cost, height FROM cells;
        CREATE TABLE metres AS SELECT x * 30 AS x, y * 30 AS y, cost FROM cells;
        CREATE VIEW seen AS SELECT * FROM cells;
        CREATE TABLE tracked AS SELECT * FROM cells; SELECT astar_track('tracked');
        CREATE TABLE stored AS SELECT * FROM cells; SELECT astar_index('stored');
        CREATE TABLE chunks AS SELECT x / 24 AS x, y / 24 AS y,
            astar_array(x % 24, y % 24, cost, '{"type":"f4"}') AS cost FROM cells GROUP BY 1, 2;
    }]
    set ::BYTES [db onecolumn {SELECT astar_array(x, y, cost, '{"type":"u1","fill":0}') FROM cells}]
    set ::TEXT [db onecolumn {SELECT group_concat(line, char(10)) FROM (
        SELECT group_concat(coalesce(cost, '#'), '') AS line FROM (SELECT * FROM cells ORDER BY y, x)
        GROUP BY y)}]
}

# In the arguments, <x,y> is a point, in eighths of the map.
set QUESTIONS {
    {long cost}  {_cost <0,1>, <7,6>}
    {short cost} {_cost <3,3>, <3,3+6>}
    path         {{} <0,1>, <7,6>}
    nearest      {_nearest <0,1>, '[[<7,6>],[<6,2>],[<3,7>],[<5,5>]]'}
    range        {_range <3,3>, 40}
    field        {_field '[[<7,6>]]'}
    {field array} {_field_array '[[<7,6>]]'}
    matrix       {_matrix '[[<0,1>],[<2,5>],[<6,0>],[<4,4>]]', '[[<7,6>],[<6,2>],[<3,7>]]'}
    regions      {_regions}
    check        {_check '[[<3,3>],[<3,3+1>],[<3,3+2>]]'}
    tour         {_tour '[[<0,1>],[<2,5>],[<6,0>],[<4,4>],[<7,6>],[<3,7>]]'}
    fleet        {_fleet '[[<0,1>,<3,3>],[<3,3>,<0,1>],[<2,5>,<4,4>],[<6,0>,<6,2>]]'}
    cut          {_cut '[[<2,5>]]', '[[<6,2>]]'}
    draw         {_draw <3,3>, <3,3+6>}
    visible      {_visible '[[<3,3>]]', 12}
}

# A variant's name, its twin's, and how it differs from that twin.
set RULES {
    plain {} {}
    {8 moves} plain {options {"moves":8}}
    {16 moves} {8 moves} {options {"moves":16}}
    {any angle} {8 moves} {options {"moves":"any"}}
    hexes {8 moves} {options {"moves":"hex-odd-r"}}
    staggered plain {options {"moves":"staggered-odd-r"}}
    cut_corners {8 moves} {options {"moves":8,"cut_corners":2}}
    diagonal {8 moves} {options {"moves":8,"diagonal":1.5}}
    mean plain {options {"step_cost":"mean"}}
    cell_size plain {options {"cell_size":[2,3]}}
    degrees plain {options {"cell_size":{"degrees":[0.01,0.01],"latitude":50}}}
    wrap plain {options {"wrap":{"x":SIDE}}}
    size plain {options {"size":2}}
    turn_cost plain {options {"turn_cost":2}}
    slopes plain {options {"climb":2,"max_descend":1}}
    links plain {options {"links":"hops"}}
    crossings plain {options {"crossings":"hops"}}
    avoid plain {options {"avoid":"spots"}}
    extra_cost plain {options {"extra_cost":"spots"}}
    within plain {options {"within":2}}
    max_cost plain {options {"max_cost":1e6}}
    max_expanded plain {options {"max_expanded":99999999}}
    weight plain {options {"weight":1.2}}
    landmarks plain {options {"landmarks":4}}
    reverse plain {options {"reverse":true}}
}
set FORMS {
    floors {family astar3d}
    graph {family astar_graph source 'edges'}
    fractions {source 'fractions'}
    {costs table} {options {"costs":"prices"}}
    view {source 'seen' options {"cache":true}}
    tracked {source 'tracked'}
    indexed {source 'stored'}
    min_cost {options {"min_cost":1}}
    window {options {"window":{"x":[0,SIDE],"y":[0,SIDE]}}}
    spacing {source 'metres' options {"spacing":30} scale 30}
    array {source @::BYTES options {"walls":[0]}}
    text {source :::TEXT}
    blocks {source 'chunks' options {"blocks":{"size":24}}}
}

proc point_text {family scale side x y} {
    lassign [lmap along [list $x $y] {
        lassign [split $along+0 +] eighth more
        expr {($eighth * $side / 48 * 6 + 3 + $more) * $scale}
    }] x y
    dict get [list astar $x,$y astar3d $x,$y,0 astar_graph [expr {$x + $side * $y}]] $family
}

# A table-valued function has found all its rows by the time that it gives the first.
proc call_sql {question side args} {
    set settings {family astar source 'cells' scale 1}
    foreach variant $args {
        set settings [dict merge $settings $variant]
        if {[dict exists $variant options]} {lappend all [dict get $variant options]}
    }
    dict with settings {}
    regexp {^(?:\{\})?(\w*) ?(.*)} [dict get $::QUESTIONS $question] - suffix arguments
    while {[regexp {<(\d),([\d+]+)>} $arguments token x y]} {
        set arguments [string map [list $token [point_text $family $scale $side $x $y]] $arguments]
    }
    if {$family eq "astar_graph"} {regsub -all {\[(\d+)\](?=[],])} $arguments {\1} arguments}
    set options '{[string map [list SIDE $side] [join [lappend all] ,]]}'
    set call "$family${suffix}([join [list $source {*}[lsearch -all -inline [list $arguments] ?*] $options] {, }])"
    expr {[regexp {_(cost|check|draw|array)$} $suffix] ? "SELECT length($call)" : "SELECT 1 FROM $call LIMIT 1"}
}

# Microseconds for a call whose map is cached, or "" if the call is refused.
proc warm_time {sql} {
    if {[info exists ::TIMES($sql)]} {return $::TIMES($sql)}
    if {[catch {db eval $sql}]} {return [set ::TIMES($sql) ""]}
    set best Inf
    for {set spent 0; set turn 0} {$turn < 2 || $turn < 12 && $spent < 5000} {incr turn} {
        set taken [lindex [time {db eval $sql}] 0]
        set spent [expr {$spent + $taken}]
        set best [expr {min($best, $taken)}]
    }
    set ::TIMES($sql) $best
}

# The same for the first call of a connection.
proc cold_time {sql} {
    if {[warm_time $sql] eq ""} return
    tcl::mathfunc::min {*}[lmap turn {1 2} {
        connect fresh $::FILE
        lindex [time {fresh eval $sql}] 0
    }]
}

# `twins` has names and scripts that time them. The slowest counts as the nearest.
proc measure {name script twins} {
    foreach text $::wanted {
        if {[string first $text $name] < 0} return
    }
    set ours [uplevel 1 $script]
    if {$ours eq ""} {return [incr ::REFUSED]}
    lassign {none 0} twin_name theirs
    foreach {twin twin_script} $twins {
        set taken [uplevel 1 $twin_script]
        if {$taken > $theirs} {lassign [list $twin $taken] twin_name theirs}
    }
    # A call of a few microseconds is not slow, whatever its twin takes.
    lappend ::LINES [list [expr {double($ours) / max($theirs, 10)}] $name $ours $twin_name $theirs]
}

set LINES {}
set REFUSED 0
foreach side {48 384} {
    foreach {terrain cost} {noise {1 + chance % 9} flat 1} {
        make_world $side $cost
        array unset TIMES
        foreach {rule twin variant} $RULES {
            set variants($rule) $variant
            foreach question [dict keys $QUESTIONS] {
                set name "$question, $rule, $terrain $side"
                set sql [call_sql $question $side $variant]
                if {$twin ne ""} {
                    measure $name {warm_time $sql} \
                        [list $twin {warm_time [call_sql $question $side $variants($twin)]}]
                }
                # Every rule meets every form in a path, and every question does so plainly.
                if {$twin ne "" && ![string match *cost $question]} continue
                dict for {form setting} $FORMS {
                    set crossed [call_sql $question $side $variant $setting]
                    set twins {{a table} {warm_time $sql}}
                    if {$twin ne ""} {lappend twins plain {warm_time [call_sql $question $side $setting]}}
                    measure "$name, $form" {warm_time $crossed} $twins
                    if {$form ni {indexed min_cost array} || $question eq "long cost"} continue
                    set twins {{a short path} {cold_time [call_sql {short cost} $side $setting]}}
                    if {$question ni {{short cost} range check draw visible}} {
                        set twins {{a table} {cold_time $sql}}
                    }
                    measure "$name, $form, first call" {cold_time $crossed} $twins
                }
            }
        }
    }
}

puts [format "%7s  %-58s %10s  %-12s %10s" ratio call us twin us]
foreach line [lrange [lsort -real -decreasing -index 0 $LINES] 0 $SHOWN-1] {
    puts [format "%7.1f  %-58s %10.0f  %-12s %10.0f" {*}$line]
}
puts "\n[llength $LINES] calls measured, and $REFUSED refused; [llength [lmap line $LINES {
    if {[lindex $line 0] <= 3} continue
}]] took over 3 times as long as their twins."
db close
catch {fresh close}
file delete -force $SCRATCH
