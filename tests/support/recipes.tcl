# Runs the scripts of sql/, and turns the tables that they leave into worlds for the oracle.

source [file join [file dirname [info script]] trials.tcl]
source [file join [file dirname [info script]] markdown.tcl]

proc recipe_text {name} {
    page_text [file join $::ROOT sql $name.sql]
}

# Returns, for each question that the script prints, its rows as lists. `db` is then its database.
# The files that it writes are in the scratch folder.
proc recipe {name} {
    set database [scratch $name.db]
    set script [string map [list ".mode box" "" .print ".print ?" 'build/ '$::SCRATCH/] \
        [recipe_text $name]]
    set output [shell "PRAGMA synchronous = OFF;\n$script" $database]
    if {[regexp -nocase {error.*} $output message]} {error $message}
    connect db $database
    db nullvalue NULL
    lmap answer [lrange [split [regsub -all -line {^\?.*\n?} $output \0] \0] 1 end] {
        lmap row [split [string trimright $answer \n] \n] {split $row |}
    }
}

# Sets the oracle to the x, y and cost that a query gives.
proc consider_query {query rules {extras {}}} {
    db eval "SELECT * FROM ($query) WHERE cost IS NOT NULL" row {
        dict set extras cells [list $row(x) $row(y)] $row(cost)
    }
    oracle::consider $extras $rules
}

proc heights_of {table} {
    db eval "SELECT x, y, height FROM $table" {dict set heights [list $x $y] $height}
    list heights $heights
}

proc cheapest {start args} {
    oracle::least [oracle::totals $start] $args
}

proc points_of {rows} {
    lmap row $rows {lrange $row 0 1}
}

# What the oracle charges for visiting the states in order. `next` is as for oracle::dijkstra.
proc charge {states next} {
    set total 0
    foreach from [lrange $states 0 end-1] to [lrange $states 1 end] {
        set steps [{*}$next $from]
        set total [expr {$total + ([dict exists $steps $to] ? [dict get $steps $to] : Inf)}]
    }
    return $total
}

proc charge_points {points} {
    charge [lmap point $points {list $point {}}] oracle::successors
}

# The rows, of x, y ... total, are a cheapest path from the start to one of the goals.
proc must_be_cheapest {rows start goals {tolerance 1e-9}} {
    set points [points_of $rows]
    set least [cheapest $start {*}$goals]
    must {[lindex $points 0] eq $start && [lindex $points end] in $goals}
    must_cost "the walk" [charge_points $points] $least
    must_cost "the total" [lindex $rows end end] $least $tolerance
}
