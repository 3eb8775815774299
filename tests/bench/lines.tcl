# The kinds of line. A target of `-` only informs. After its sides, a comparison may have:
#
#   totals     `same` (the default): the sides agree, trip by trip, as far as both go. Or a
#              tolerance, or `differ`
#   reference  a third side, whose totals ours must have
#   by         `clock`, in place of CPU time

array set TALLY {met 0 MISSED 0 FAILED 0}

proc print {name ours beside theirs ratio target} {
    set lead [expr {[string index $name 0] eq "\n" ? "\n" : ""}]
    puts $lead[string trimright [format "%-58s %9s  %-17s %9s %-16s %s" \
        [string trimleft $name \n] $ours $beside $theirs $ratio $target]]
}

proc shown_time {seconds} {
    foreach {unit scale} {s 1 ms 1e3 us 1e6 ns 1e9} {
        if {$seconds * $scale >= 1} break
    }
    format "%.*f %s" [expr {$seconds * $scale < 10 ? 2 : $seconds * $scale < 100}] \
        [expr {$seconds * $scale}] $unit
}

proc verdict {figure relation target} {
    if {$target eq "-"} {return ""}
    set mark [expr {[tcl::mathop::$relation $figure $target] ? "met" : "MISSED"}]
    incr ::TALLY($mark)
    format "%s %-5s %s" $relation $target $mark
}

# Runs the script if the line is wanted, and gives its result. A failure stops no other line.
proc line {name script} {
    if {![string match *$::WANTED* $name]} return
    try {
        return [uplevel 1 $script]
    } trap SKIPPED reason {
        puts [format "%-58s   skipped: %s" $name $reason]
    } on error message {
        incr ::TALLY(FAILED)
        puts [format "%-58s    FAILED: %.200s" $name [lindex [split $message \n] 0]]
    }
}

proc must_agree {ours theirs tolerance} {
    set trip 0
    foreach our [dict get $ours totals] their [dict get $theirs totals] {
        if {$our eq "" || $their eq ""} break
        incr trip
        if {$our != $their && !(abs($our - $their) <= $tolerance * min(abs($our), abs($their)))} {
            error "on trip $trip we give $our, and the other side gives $their"
        }
    }
}

# Gives the time of each side.
proc compare {ours theirs settings} {
    set settings [dict merge {totals same by seconds} $settings]
    dict with settings {}
    lassign [side::measure $ours $theirs] our their
    if {$totals ne "differ"} {must_agree $our $their [expr {$totals eq "same" ? 1e-9 : $totals}]}
    # A search that finds nothing may be quick for the wrong reason.
    if {![dict exists $ours unreachable] && [tcl::mathfunc::min {*}[dict get $our totals]] == Inf} {
        error "no trip has an answer"
    }
    if {[info exists reference] && !$::QUICK} {
        must_agree $our [side::round [dict replace $reference cold 1]] 1e-9
    }
    list [dict get $our $by] [dict get $their $by]
}

proc print_ratio {name target beside relation ours theirs} {
    set ratio [expr {$relation eq ">=" ? $theirs / $ours : $ours / $theirs}]
    print $name [shown_time $ours] $beside [shown_time $theirs] \
        [format "%7.*f as %s" [expr {$ratio < 0.1 ? 4 : $ratio < 100 ? 2 : 0}] $ratio \
            [expr {$relation eq ">=" ? "fast" : "long"}]] [verdict $ratio $relation $target]
    list $ours $theirs
}

# We should be at least `target` times as fast.
proc faster {name target ours beside theirs args} {
    line $name {print_ratio $name $target $beside >= {*}[compare $ours $theirs $args]}
}

# We should take at most `target` times as long.
proc slower {name target ours beside theirs args} {
    line $name {print_ratio $name $target $beside <= {*}[compare $ours $theirs $args]}
}

# Of our figures, and of theirs.
proc geometric_means {results} {
    lmap side {0 1} {
        tcl::mathop::* {*}[lmap result $results {
            expr {[lindex $result $side] ** (1.0 / [llength $results])}
        }]
    }
}

# The geometric mean of the results of some `faster` lines, if all of them ran.
proc mean {name target beside results} {
    if {{} in $results} return
    print_ratio $name $target $beside >= {*}[geometric_means $results]
}

# Something other than time, which should not exceed the limit. The expression has the side's
# first round: the `peak` and `kept` bytes, and the `total` of its last trip.
proc amount {name limit unit side expression} {
    line $name {
        side::stop_all
        set figures [side::round $side]
        dict with figures {}
        set total [lindex $totals end]
        set figure [expr $expression]
        print $name [format %.2f $figure] $unit {} {} [verdict $figure <= $limit]
    }
}
