# Second opinions on tours, timetables and cuts. They know a world only as the oracle has it.

source [file join [file dirname [info script]] trials.tcl]

# A random trial with no rule that plans refuse, and `count` or fewer distinct open points in it.
proc plan_trial {count} {
    lassign [random_trial] world rules
    set rules [dict remove $rules size turn_cost facing goal_facing]
    oracle::consider $world $rules
    set open [lsearch -all -inline -not [oracle::standable] {-70000 90000}]
    list $world $rules [lrange [shuffled $open] 0 $count-1]
}

proc shuffled {items} {
    lmap pair [lsort -real -index 0 [lmap item $items {list [expr {rand()}] $item}]] {
        lindex $pair 1
    }
}

# Replaces the table `edges` with the oracle's steps, between nodes named like its points.
proc store_as_graph {} {
    db transaction {
        db eval {DROP TABLE IF EXISTS edges; CREATE TABLE edges(source TEXT, target TEXT, cost)}
        foreach from [oracle::standable] {
            # So that a cell with no neighbour is a node too.
            db eval {INSERT INTO edges VALUES ($from, $from, 1000)}
            foreach {to heading cost} [oracle::steps $from] {
                db eval {INSERT INTO edges VALUES ($from, $to, $cost)}
            }
        }
    }
}

proc json_nodes {points} {
    return "\[[join [lmap point $points {string cat \" $point \"}] ,]\]"
}

proc step_cost {from to} {
    tcl::mathfunc::min Inf {*}[lmap {end heading cost} [oracle::steps $from] {
        if {$end ne $to} continue
        set cost
    }]
}

# The cheapest walk through the stops, by a trial of every order.
proc cheapest_tour {stops finish} {
    foreach stop $stops {dict set totals $stop [oracle::totals $stop]}
    set rest [lassign $stops first]
    switch $finish {
        anywhere {cheapest_order $totals $first $rest {}}
        start {cheapest_order $totals $first $rest $first}
        last {cheapest_order $totals $first [lrange $rest 0 end-1] [lindex $stops end]}
    }
}

proc cheapest_order {totals here rest end} {
    if {$rest eq ""} {
        return [expr {$end eq "" ? 0 : [oracle::least [dict get $totals $here] [list $end]]}]
    }
    set least Inf
    for {set n 0} {$n < [llength $rest]} {incr n} {
        set next [lindex $rest $n]
        set least [expr {min($least, [oracle::least [dict get $totals $here] [list $next]]
            + [cheapest_order $totals $next [lreplace $rest $n $n] $end])}]
    }
    return $least
}

# Replays rows of step, point, cost, total and stop. Gives the total, which is Inf without rows.
proc replay_tour {rows stops finish} {
    if {$rows eq ""} {return Inf}
    lassign {0 0} count sum
    foreach {step point cost total stop} $rows {
        must_equal "a step's number" $step [expr {[incr count] - 1}]
        set stays [expr {$step == 0 || $point eq $here}]
        must {!$stays || $stop ne "NULL"}
        must_cost "the step to $point" $cost [expr {$stays ? 0 : [step_cost $here $point]}]
        must_cost "the total at $point" $total [set sum [expr {$sum + $cost}]]
        set here $point
        if {$stop eq "NULL"} continue
        must_equal "the place of stop $stop" $point [lindex $stops $stop]
        lappend made $stop
    }
    must_equal "the first stop" [lindex $rows 4] 0
    must_equal "the number of stops" [llength $made] [llength $stops]
    must_equal "the number of distinct stops" [llength [lsort -unique $made]] [llength $stops]
    switch $finish {
        anywhere {must {$stop ne "NULL"}}
        start {must_equal "the end" $here [lindex $stops 0]}
        last {must_equal "the last stop" $stop [expr {[llength $stops] - 1}]}
    }
    return $sum
}

# The two other corners of a diagonal step on a square grid, or nothing.
proc corners_passed {from to} {
    if {$oracle::rule(moves) ne "8"} return
    foreach {end heading cost} [oracle::steps $from] {
        if {$end eq $to && $heading eq ""} return
    }
    foreach {heading dx dy} [oracle::directions 8 $from] {
        if {$dx && $dy && [oracle::shifted $from $dx $dy] eq $to} {
            return [lsort [list [oracle::shifted $from $dx 0] [oracle::shifted $from 0 $dy]]]
        }
    }
}

# Why the units cannot all go from these points to those in one tick, or nothing if they can.
proc collision {before after {crossing 1}} {
    foreach from $before to $after {
        if {[incr held($to)] > 1} {return "two units share $to"}
        if {$from eq $to} continue
        if {[incr used([lsort [list $from $to]])] > 1} {return "two units swap $from and $to"}
    }
    if {!$crossing} return
    foreach from $before to $after {
        set corners [corners_passed $from $to]
        if {$corners eq "" || ![info exists used($corners)]} continue
        foreach other $before end $after {
            if {[lsort [list $other $end]] eq $corners && [corners_passed $other $end] ne ""} {
                return "two units cross between $from and $to"
            }
        }
    }
}

# On a graph, the cheapest edge into the node.
proc wait_cost {point kind} {
    if {$kind eq "grid"} {return [oracle::price $point]}
    db onecolumn {SELECT min(cost) FROM edges WHERE target = $point}
}

# Replays rows of unit, time, point, cost and total. Gives the sum of the units' totals.
proc replay_timetable {rows starts goals {horizon Inf} {kind grid}} {
    set tracks {}
    foreach {unit time point cost total} $rows {
        if {![dict exists $tracks $unit]} {
            must_equal "the first row of unit $unit" [list $time $point] \
                [list 0 [lindex $starts $unit]]
            set price [set sums($unit) 0]
        } else {
            set track [dict get $tracks $unit]
            must_equal "a time of unit $unit" $time [llength $track]
            set here [lindex $track end]
            set price [expr {$here eq $point ? [wait_cost $point $kind] : [step_cost $here $point]}]
        }
        must_cost "unit $unit at tick $time" $cost $price
        must_cost "the total of unit $unit" $total [set sums($unit) [expr {$sums($unit) + $cost}]]
        dict lappend tracks $unit $point
    }
    must_equal "the number of units" [dict size $tracks] [llength $starts]
    lassign {0 0} last sum
    dict for {unit track} $tracks {
        set ticks [expr {[llength $track] - 1}]
        set goal [lindex $goals $unit]
        must {$ticks <= $horizon}
        if {[lindex $track end] eq $goal} {
            must {[lindex $track end-1] ne $goal}
        } else {
            must_equal "the last tick of unit $unit, which has not arrived," $ticks $horizon
        }
        set last [expr {max($last, $ticks)}]
        set sum [expr {$sum + $sums($unit)}]
    }
    set before $starts
    for {set tick 1} {$tick <= $last} {incr tick} {
        set after [lmap track [dict values $tracks] {
            lindex $track [expr {min($tick, [llength $track] - 1)}]
        }]
        must_equal "tick $tick" [collision $before $after [expr {$kind eq "grid"}]] ""
        set before $after
    }
    return $sum
}

# Whether any timetable exists, by a visit to every configuration.
proc can_arrive {starts goals} {
    set queue [list $starts]
    set seen($starts) 1
    for {set n 0} {$n < [llength $queue]} {incr n} {
        set before [lindex $queue $n]
        if {$before eq $goals} {return 1}
        set afters {{}}
        foreach from $before {
            set ends [lsort -unique [list $from {*}[lmap {to - -} [oracle::steps $from] {set to}]]]
            set afters [concat {*}[lmap after $afters {lmap end $ends {list {*}$after $end}}]]
        }
        foreach after $afters {
            if {[info exists seen($after)] || [collision $before $after] ne ""} continue
            set seen($after) 1
            lappend queue $after
        }
    }
    return 0
}

# The points that can be reached from the starts once `walls` are walls.
proc reached_despite {world rules starts walls} {
    dict set world cells [dict remove [dict get $world cells] {*}$walls]
    oracle::consider $world $rules
    set reached $starts
    for {set n 0} {$n < [llength $reached]} {incr n} {
        foreach {to heading cost} [oracle::steps [lindex $reached $n]] {
            if {$to ni $reached} {lappend reached $to}
        }
    }
    return $reached
}

proc separates {world rules starts goals walls} {
    foreach point [reached_despite $world $rules $starts $walls] {
        if {$point in $goals} {return 0}
    }
    return 1
}

proc subsets {items size} {
    if {$size == 0} {return {{}}}
    set found {}
    while {[llength $items] >= $size} {
        set items [lassign $items first]
        foreach rest [subsets $items [expr {$size - 1}]] {lappend found [list $first {*}$rest]}
    }
    return $found
}
