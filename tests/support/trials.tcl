# Seeded random trials against the oracle. SEEDS=50 in the environment runs 50 times as many.

source [file join [file dirname [info script]] grids.tcl]
source [file join [file dirname [info script]] oracle.tcl]
source [file join [file dirname [info script]] mixtures.tcl]

proc between {low high} {
    expr {$low + int(rand() * ($high - $low + 1))}
}

proc chance {probability} {
    expr {rand() < $probability}
}

proc pick {choices} {
    lindex $choices [expr {int(rand() * [llength $choices])}]
}

proc several {count choices} {
    lmap _ [lrepeat $count {}] {pick $choices}
}

# Runs the body once for each seed. A failure tells the seed, and the SQL that repeats it if the
# body began a trial, or else `options` if it set them.
proc each_seed {count body} {
    for {set seed 1} {$seed <= $count * [environment SEEDS 1]} {incr seed} {
        set ::JOURNAL {}
        # Neighbouring seeds would start with nearly the same number.
        expr {srand([zlib crc32 $seed])}
        try {
            uplevel 1 $body
        } on continue {} {
        } on error message {
            if {[llength $::JOURNAL]} {error "seed $seed: $message\n[journal_script]"}
            upvar options options
            error "seed $seed: $message [expr {[info exists options] ? $options : {}}]"
        }
    }
}

proc must {condition} {
    if {![uplevel 1 [list expr $condition]]} {error "false: [uplevel 1 [list subst $condition]]"}
}

proc must_equal {what found expected} {
    if {$found ne $expected} {error "$what is {$found}, not {$expected}"}
}

# NULL and no row stand for Inf.
proc must_cost {what found expected {tolerance 1e-9}} {
    if {$found in {NULL {}}} {set found Inf}
    if {$found == $expected} return
    if {$expected == Inf || abs($found - $expected) > $tolerance * abs($expected)} {
        error "$what is $found, not $expected"
    }
}

# Expressions for the cost of a cell.
set COSTS {
    one {1}
    whole {[between 1 9]}
    fractional {0.05 + 3 * rand()}
    free {[pick {0 0 1 2.5}]}
}

# `points` has every point of the rectangle, walls too.
proc random_world {width height cost walls {left 0} {top 0}} {
    set world {cells {} walls {} points {}}
    for {set y $top} {$y < $top + $height} {incr y} {
        for {set x $left} {$x < $left + $width} {incr x} {
            dict lappend world points [list $x $y]
            if {![chance $walls]} {
                dict set world cells [list $x $y] [expr $cost]
            } elseif {[chance 0.5]} {
                dict lappend world walls [list $x $y]
            }
        }
    }
    return $world
}

# Starts a trial in a new database, in the kind of place that the world is. JOURNAL has the world,
# and then each statement that `ask` runs.
proc enter_world {world} {
    connect db
    db nullvalue NULL
    store_world $world
    set ::JOURNAL [list $world]
    lassign [expr {[dict exists $world edges] ? {astar_graph edges node} :
                   [dict exists $world floors] ? {astar3d cells {x y z}} : {astar cells {x y}}}] \
        ::FUNCTION ::SOURCE ::AXES
}

proc ask {sql} {
    lappend ::JOURNAL $sql
    db eval $sql
}

# The trial so far, as a script for the shell.
proc journal_script {} {
    set asked [lassign $::JOURNAL world]
    enter_world $world
    foreach {table definition} [db eval {SELECT name, sql FROM sqlite_schema WHERE type = 'table'}] {
        set columns [db eval {SELECT 'quote(' || name || ')' FROM pragma_table_info($table)}]
        set rows [db eval "SELECT '(' || [join $columns { || ',' || }] || ')' FROM $table"]
        lappend script $definition
        if {[llength $rows]} {lappend script "INSERT INTO $table VALUES [join $rows ,]"}
    }
    return ".load build/astar\n[join [concat $script $asked] ";\n"];"
}

# SQL for a call, such as `call _range $start 5 $rules`. The arguments are points, numbers or JSON.
proc call {question args} {
    set arguments [lmap argument [lrange $args 0 end-1] {
        if {[string index $argument 0] eq "\["} {
            string cat '$argument'
        } else {
            join [lmap value $argument {
                if {$value eq "Inf"} {string cat NULL} else {string map {\" '} [json_scalar $value]}
            }] ,
        }
    }]
    set options '[json_options [lindex $args end]]'
    return "$::FUNCTION${question}([join [list '$::SOURCE' {*}$arguments $options] {, }])"
}

# SQL for the point in some columns, such as next_x and next_y.
proc point {{prefix {}}} {
    join [lmap axis $::AXES {string cat $prefix $axis}] { || ' ' || }
}

# Walks the rows of a call like astar(...) under the oracle's rules, and returns their points and
# total. `turns_last` is false for a path that stops short. `charges` is as for oracle::field.
proc walked {call start {turns_last 1} {charges {}}} {
    set rows [ask "SELECT step, [point], cost, total_cost,\
                   [expr {$oracle::is_graph ? "via_edge" : "facing"}] FROM $call"]
    set points {}
    lassign {0 0} sum magnitude
    set facing $oracle::rule(facing)
    set oracle::held $oracle::rule(holding)
    foreach {step point cost total shown} $rows {
        must_equal "a step's number" $step [llength $points]
        set ways [expr {$step ? [oracle::steps [lindex $points end]] : [list $start {} 0]}]
        set last [expr {$turns_last && $step == [llength $rows] / 5 - 1}]
        set charge [expr {$last ? [oracle::lookup $charges $point 0] : 0}]
        set facing [facing_after $ways $point $facing $cost $shown $last $charge]
        set sum [expr {$sum + $cost}]
        set magnitude [expr {$magnitude + abs($cost) + abs($charge)}]
        must {abs($total - $sum) <= 1e-9 * $magnitude}
        lappend points $point
        oracle::take_keys $point
    }
    list $points [expr {[llength $rows] ? $sum : Inf}]
}

# Finds the way to the point that explains a row's cost and facing, and returns that facing.
proc facing_after {ways point facing cost shown last charge} {
    set end [expr {$last ? $oracle::rule(goal_facing) : ""}]
    foreach {to heading price} $ways {
        if {$to ne $point} continue
        if {$heading eq ""} {set heading $facing}
        if {$shown ne [lindex [concat $end $heading NULL] 0] && $oracle::rule(moves) != 26} continue
        set price [expr {$price + [oracle::turn $facing $heading] + [oracle::turn $heading $end]}]
        if {abs($price + $charge - $cost) <= 1e-9 * ($price + abs($charge))} {return $heading}
    }
    error "no step to $point by $shown costs $cost; the steps are {$ways}"
}
