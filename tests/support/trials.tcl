# Seeded random trials against the oracle. SEEDS=50 in the environment runs 50 times as many.

source [file join [file dirname [info script]] grids.tcl]
source [file join [file dirname [info script]] oracle.tcl]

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

# Runs the body once for each seed. A failure tells the seed, and `options` if the body set them.
proc each_seed {count body} {
    for {set seed 1} {$seed <= $count * [environment SEEDS 1]} {incr seed} {
        # Neighbouring seeds would start with nearly the same number.
        expr {srand([zlib crc32 $seed])}
        try {
            uplevel 1 $body
        } on continue {} {
        } on error message {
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
    if {$expected == Inf || abs($found - $expected) > $tolerance * $expected} {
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

proc random_wrap {moves width height} {
    set wrap [dict filter [list x $width y $height] key [pick {x y *}]]
    if {[string match *-r $moves] && $height % 2} {dict unset wrap y}
    if {[string match *-q $moves] && $width % 2} {dict unset wrap x}
    return $wrap
}

# Stores a small random world. Returns it with random rules, among which are those in `wanted`.
proc random_trial {{wanted {}}} {
    foreach rule {mean wrap size turns heights links avoid} {
        set has($rule) [expr {$rule in $wanted || ($wanted ne "plain" && [chance 0.25])}]
    }
    if {$has(size) && $wanted ni {heights links hex}} {
        array set has {heights 0 links 0}
    } else {
        set has(size) 0
    }
    set squares {4 4 8 8 8}
    set hexes {hex hex-odd-r hex-even-r hex-odd-q hex-even-q}
    if {$has(size) || $wanted eq "plain"} {set hexes {}}
    if {$wanted eq "hex"} {set squares {}}
    set moves [pick [concat $squares $hexes]]

    set width [between [expr {$has(size) ? 3 : 1}] 8]
    set height [between 3 6]
    set corner [expr {$has(wrap) ? {0 0} : [several 2 {0 0 -3 -64 61 1000000000000}]}]
    set world [random_world $width $height [pick [dict values $::COSTS]] \
        [expr {[pick {0 0.15 0.3}] / ($has(size) ? 4 : 1)}] {*}$corner]
    set points [dict get $world points]
    # One cell far away makes the map sparse, which is laid out differently.
    if {!$has(wrap) && [chance 0.2]} {dict set world cells {-70000 90000} 1}

    set rules [list moves $moves]
    if {$moves == 8 && [chance 0.7]} {lappend rules cut_corners [between 0 2]}
    if {$moves == 8 && [chance 0.6]} {lappend rules diagonal [pick {1 1.2 1.5 2 2.5 7}]}
    if {$has(mean)} {lappend rules step_cost mean}
    if {$has(wrap)} {lappend rules wrap [random_wrap $moves $width $height]}
    if {$has(size)} {lappend rules size [pick {2 2 3}]}
    if {$has(avoid)} {lappend rules avoid [several [between 0 3] $points]}
    if {$has(turns)} {
        lappend rules turn_cost [pick {0 0.3 1 5}]
        foreach option {facing goal_facing} {
            if {[chance 0.5]} {lappend rules $option [pick [oracle::headings $moves]]}
        }
    }
    if {$has(heights)} {
        foreach point $points {dict set world heights $point [pick {-1 0 0 0.5 2}]}
        foreach option [several 3 {climb descend max_climb max_descend}] {
            dict set rules $option [pick {0 0.5 1 2}]
        }
    }
    if {$has(links)} {
        lappend rules links links
        foreach cost [several [between 1 4] {0 0.25 1 6}] {
            dict lappend world links {*}[several 2 $points] $cost
        }
    }
    store_world $world
    list $world $rules
}

# Walks the rows of a call like astar(...) under the oracle's rules, and returns their points and
# total. It reads the caller's variables. `turns_last` is false for a path that stops short.
proc walked {call start {turns_last 1}} {
    set rows [uplevel 1 [list db eval "SELECT step, x, y, cost, total_cost, facing FROM $call"]]
    set points {}
    set sum 0
    set facing $oracle::rule(facing)
    foreach {step x y cost total shown} $rows {
        set point [list $x $y]
        must_equal "a step's number" $step [llength $points]
        set ways [expr {$step ? [oracle::steps [lindex $points end]] : [list $start {} 0]}]
        set last [expr {$turns_last && $step == [llength $rows] / 6 - 1}]
        set facing [facing_after $ways $point $facing $cost $shown $last]
        must_cost "the total at $point" $total [set sum [expr {$sum + $cost}]]
        lappend points $point
    }
    list $points [expr {[llength $rows] ? $sum : Inf}]
}

# Finds the way to the point that explains a row's cost and facing, and returns that facing.
proc facing_after {ways point facing cost shown last} {
    set end [expr {$last ? $oracle::rule(goal_facing) : ""}]
    foreach {to heading price} $ways {
        if {$to ne $point} continue
        if {$heading eq ""} {set heading $facing}
        if {$shown ne [lindex [concat $end $heading NULL] 0]} continue
        set price [expr {$price + [oracle::turn $facing $heading] + [oracle::turn $heading $end]}]
        if {abs($price - $cost) <= 1e-9 * $price} {return $heading}
    }
    error "no step to $point facing $shown costs $cost; the steps are {$ways}"
}
