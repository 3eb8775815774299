# Second opinions on tours, timetables and cuts. They know a world only as the oracle has it.

source [file join [file dirname [info script]] trials.tcl]

set PLACES {plane floors graph}

# As begin_trial, under no rule that plans refuse, and with `open` shuffled.
proc begin_plan_trial {place {unwanted {}}} {
    upvar world world rules rules open open
    try {begin_trial $place small [list size turns {*}$unwanted]} on continue {} {}
    set open [shuffled [lsearch -all -inline -not $open {-70000 90000*}]]
    if {[llength $open] < 2} {return -code continue}
}

proc shuffled {items} {
    lmap pair [lsort -real -index 0 [lmap item $items {list [expr {rand()}] $item}]] {
        lindex $pair 1
    }
}

# Keeps a few open places that lie close together, and makes walls of the rest.
proc shrink_trial {count} {
    upvar rules rules world world open open
    set kept [lrange $open 0 0]
    for {set n 0} {$n < [llength $kept]} {incr n} {
        foreach to [shuffled [lmap {to - -} [oracle::steps [lindex $kept $n]] {set to}]] {
            if {$to ni $kept && [llength $kept] < $count} {lappend kept $to}
        }
    }
    dict set rules avoid [lmap point [concat [oracle::lookup $rules avoid {}] [oracle::standable]] {
        expr {$point in $kept ? [continue] : $point}
    }]
    oracle::consider $world $rules
    set open [shuffled $kept]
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
proc replay_tour {rows stops finish {begin first}} {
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
    must {[lindex $rows 4] == 0 || $begin eq "anywhere" && [lindex $rows 4] ne "NULL"}
    must_equal "the number of stops" [llength $made] [llength $stops]
    must_equal "the number of distinct stops" [llength [lsort -unique $made]] [llength $stops]
    switch $finish {
        anywhere {must {$stop ne "NULL"}}
        start {must_equal "the end" $here [lindex $stops 0]}
        last {must_equal "the last stop" $stop [expr {[llength $stops] - 1}]}
    }
    return $sum
}

# The corners of the box that a diagonal step spans; two steps that span one box cross. Nothing for
# other steps, or where a link serves as well.
proc box_spanned {from to} {
    if {$oracle::is_graph || $oracle::rule(moves) ni {8 16 26}} return
    foreach {end - cost} [oracle::lookup $oracle::jumps $from {}] {
        if {$end ne $to} continue
        if {$cost + [oracle::lookup $oracle::extra $to 0] <= [step_cost $from $to]} return
    }
    foreach {- dx dy dz} [oracle::offsets $oracle::rule(moves) $from] {
        if {!!$dx + !!$dy + !!$dz < 2 || [oracle::shifted $from $dx $dy $dz] ne $to} continue
        return [lsort -unique [lmap x {0 1 0 1 0 1 0 1} y {0 0 1 1 0 0 1 1} z {0 0 0 0 1 1 1 1} {
            oracle::shifted $from [expr {$x * $dx}] [expr {$y * $dy}] [expr {$z * $dz}]
        }]]
    }
}

# Why the units cannot all go from these points to those in one tick, or nothing if they can.
proc collision {before after} {
    foreach from $before to $after {
        if {[incr held($to)] > 1} {return "two units share $to"}
        if {$from eq $to} continue
        if {[incr used([lsort [list $from $to]])] > 1} {return "two units swap $from and $to"}
        set box [box_spanned $from $to]
        if {$box ne "" && [incr spanned($box)] > 1} {return "two units cross from $from to $to"}
    }
}

# On a graph, the cheapest edge into the node.
proc wait_cost {point} {
    if {!$oracle::is_graph} {return [oracle::price $point]}
    set least Inf
    foreach {to - cost} [concat {*}[dict values $oracle::jumps]] {
        if {$to eq $point} {set least [expr {min($least, $cost)}]}
    }
    expr {$least < Inf ? $least : 0}
}

# Replays rows of unit, time, point, cost and total. Gives the sum of the units' totals.
proc replay_timetable {rows starts goals {horizon Inf} {on_arrival stay}} {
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
            set price [expr {$here eq $point ? [wait_cost $point] : [step_cost $here $point]}]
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
        if {$on_arrival eq "leave"} {must {$goal ni [lrange $track 0 end-1]}}
        if {[lindex $track end] eq $goal} {
            must {[lindex $track end-1] ne $goal}
        } else {
            must_equal "the last tick of unit $unit, which has not arrived," $ticks $horizon
        }
        set last [expr {max($last, $ticks)}]
        set sum [expr {$sum + $sums($unit)}]
    }
    for {set tick 1} {$tick <= $last} {incr tick} {
        lassign {} before after
        foreach track [dict values $tracks] {
            set end [expr {[llength $track] - 1}]
            if {$on_arrival eq "leave" && $tick > $end} continue
            lappend before [lindex $track [expr {min($tick - 1, $end)}]]
            lappend after [lindex $track [expr {min($tick, $end)}]]
        }
        must_equal "tick $tick" [collision $before $after] ""
    }
    return $sum
}

# Whether any timetable exists, by a visit to every configuration.
proc can_arrive {starts goals {on_arrival stay}} {
    set queue [list $starts]
    set seen($starts) 1
    for {set n 0} {$n < [llength $queue]} {incr n} {
        set before [lindex $queue $n]
        if {$before eq $goals} {return 1}
        set afters {{}}
        set present {}
        foreach from $before goal $goals {
            set ends [lsort -unique [list $from {*}[lmap {to - -} [oracle::steps $from] {set to}]]]
            lappend present [expr {$on_arrival eq "stay" || $from ne $goal}]
            if {![lindex $present end]} {set ends [list $goal]}
            set afters [concat {*}[lmap after $afters {lmap end $ends {list {*}$after $end}}]]
        }
        foreach after $afters {
            if {[info exists seen($after)]} continue
            if {[collision {*}[lmap points [list $before $after] {
                lmap point $points here $present {expr {$here ? $point : [continue]}}
            }]] ne ""} continue
            set seen($after) 1
            lappend queue $after
        }
    }
    return 0
}

# The points that can be reached from the starts once `walls` are walls.
proc reached_despite {world rules starts walls} {
    oracle::consider $world [dict lappend rules avoid {*}$walls]
    set reached $starts
    for {set n 0} {$n < [llength $reached]} {incr n} {
        foreach {to heading cost} [oracle::steps [lindex $reached $n]] {
            if {$to ni $reached} {lappend reached $to}
        }
    }
    return $reached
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
