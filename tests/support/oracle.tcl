# A second opinion: Dijkstra's algorithm over the rules of movement as the manual words them.
# It shares nothing with the C code, and prefers plain to quick.
#
# A world is a dictionary of `cells` (point to cost; walls are absent) and, if it has them,
# `heights` (point to height) and `links` (a list of from, to and cost). A point is {x y}.
# Rules are a dictionary of options. Inf is the cost of what cannot be done.

namespace eval oracle {
    variable DEFAULTS [list moves 4 diagonal [expr {sqrt(2)}] cut_corners 0 step_cost enter \
        wrap {} size 1 turn_cost 0 facing {} goal_facing {} climb 0 descend 0 \
        max_climb Inf max_descend Inf avoid {} within 0]

    # Sets the world and the rules that the other commands answer for.
    proc consider {world rules {start {}}} {
        variable DEFAULTS
        variable rule
        variable cells [dict get $world cells]
        variable extras [dict merge {heights {} links {}} $world]
        variable known_steps {}
        array set rule [dict merge $DEFAULTS $rules]
        set spared [expr {$start eq "" ? "" : [footprint $start]}]
        foreach point $rule(avoid) {
            if {$point ni $spared} {dict unset cells $point}
        }
    }

    proc shifted {point dx dy} {
        variable rule
        lmap axis {x y} value $point change [list $dx $dy] {
            incr value $change
            expr {[dict exists $rule(wrap) $axis] ? $value % [dict get $rule(wrap) $axis] : $value}
        }
    }

    proc footprint {point} {
        variable rule
        for {set dy 0} {$dy < $rule(size)} {incr dy} {
            for {set dx 0} {$dx < $rule(size)} {incr dx} {
                lappend points [shifted $point $dx $dy]
            }
        }
        return $points
    }

    proc price {point} {
        variable cells
        tcl::mathfunc::max {*}[lmap cell [footprint $point] {
            expr {[dict exists $cells $cell] ? [dict get $cells $cell] : Inf}
        }]
    }

    proc standable {} {
        variable cells
        lmap point [dict keys $cells] {
            if {[price $point] == Inf} continue
            set point
        }
    }

    # Heading, dx and dy of each move from a point, clockwise.
    proc directions {moves point} {
        lassign $point x y
        switch $moves {
            4 {return {N 0 -1 E 1 0 S 0 1 W -1 0}}
            8 {return {N 0 -1 NE 1 -1 E 1 0 SE 1 1 S 0 1 SW -1 1 W -1 0 NW -1 -1}}
            hex {return {NE 1 -1 E 1 0 SE 0 1 SW -1 1 W -1 0 NW 0 -1}}
        }
        # Every other line is pushed half a cell towards higher coordinates.
        lassign [split $moves -] - parity lines
        set high [expr {($lines eq "r" ? $y : $x) % 2 == ($parity eq "odd")}]
        set low [expr {$high - 1}]
        if {$lines eq "r"} {
            return [list NE $high -1 E 1 0 SE $high 1 SW $low 1 W -1 0 NW $low -1]
        }
        list N 0 -1 NE 1 $low SE 1 $high S 0 1 SW -1 $high NW -1 $low
    }

    proc headings {moves} {
        lmap {heading dx dy} [directions $moves {0 0}] {set heading}
    }

    proc turn {from to} {
        variable rule
        if {$from eq "" || $to eq ""} {return 0}
        set compass [headings [expr {$rule(moves) eq "4" ? 8 : $rule(moves)}]]
        set degrees [expr {
            abs([lsearch $compass $from] - [lsearch $compass $to]) * 360 / [llength $compass]
        }]
        expr {$rule(turn_cost) * min($degrees, 360 - $degrees) / 90.0}
    }

    proc slope {from to} {
        variable rule
        variable extras
        if {[dict size [dict get $extras heights]] == 0} {return 0}
        set gain [expr {[dict get $extras heights $to] - [dict get $extras heights $from]}]
        if {$gain > $rule(max_climb) || -$gain > $rule(max_descend)} {return Inf}
        expr {$gain > 0 ? $gain * $rule(climb) : -$gain * $rule(descend)}
    }

    # Point, heading and cost before any turn, of each step from a point. A link has no heading.
    proc steps {from} {
        variable rule
        variable extras
        variable known_steps
        if {[dict exists $known_steps $from]} {return [dict get $known_steps $from]}
        set steps {}
        foreach {heading dx dy} [directions $rule(moves) $from] {
            set to [shifted $from $dx $dy]
            set cost [price $to]
            if {$cost == Inf || [slope $from $to] == Inf} continue
            if {$rule(step_cost) eq "mean"} {set cost [expr {($cost + [price $from]) / 2.0}]}
            if {$rule(moves) eq "8" && $dx && $dy} {
                set walls [expr {
                    ([price [shifted $from $dx 0]] == Inf) + ([price [shifted $from 0 $dy]] == Inf)
                }]
                if {$walls > $rule(cut_corners)} continue
                set cost [expr {$cost * $rule(diagonal)}]
            }
            lappend steps $to $heading [expr {$cost + [slope $from $to]}]
        }
        foreach {source target cost} [dict get $extras links] {
            if {$source eq $from && [price $target] < Inf} {lappend steps $target {} $cost}
        }
        dict set known_steps $from $steps
        return $steps
    }

    # Pairs of state and cost. A state is a point and a facing.
    proc successors {state} {
        variable rule
        lassign $state point facing
        concat {*}[lmap {to heading cost} [steps $point] {
            if {$heading eq "" || $rule(turn_cost) == 0} {set heading $facing}
            list [list $to $heading] [expr {$cost + [turn $facing $heading]}]
        }]
    }

    # The least cost of every state that can be reached. `next` is a command like `successors`.
    proc dijkstra {start next} {
        set settled {}
        set queue [list [list 0 $start]]
        while {[llength $queue]} {
            set queue [lassign $queue first]
            lassign $first total state
            if {[dict exists $settled $state]} continue
            dict set settled $state $total
            foreach {to cost} [{*}$next $state] {
                if {[dict exists $settled $to]} continue
                set sum [expr {$total + $cost}]
                set before [lsearch -bisect -real -index 0 $queue $sum]
                set queue [linsert $queue $before+1 [list $sum $to]]
            }
        }
        return $settled
    }

    # From states to points: the cheapest facing, after the turn to `goal_facing`.
    proc arrivals {states} {
        variable rule
        set totals {}
        dict for {state total} $states {
            lassign $state point facing
            keep_least totals $point [expr {$total + [turn $facing $rule(goal_facing)]}]
        }
        return $totals
    }

    proc keep_least {name key value} {
        upvar $name least
        if {![dict exists $least $key] || $value < [dict get $least $key]} {
            dict set least $key $value
        }
    }

    # The cost of going from a point to each that it can reach.
    proc totals {start} {
        variable rule
        if {[price $start] == Inf} {return {}}
        arrivals [dijkstra [list $start $rule(facing)] successors]
    }

    # The least of the totals at some points.
    proc least {totals points} {
        tcl::mathfunc::min Inf {*}[lmap point $points {
            if {![dict exists $totals $point]} continue
            dict get $totals $point
        }]
    }

    # The points no steps, one step, two steps and so on from some goals, on an empty map.
    proc rings {goals count} {
        variable rule
        set rings [list $goals]
        foreach goal $goals {set seen($goal) 1}
        while {[llength $rings] <= $count} {
            set ring {}
            foreach point [lindex $rings end] {
                foreach {heading dx dy} [directions $rule(moves) $point] {
                    set to [shifted $point $dx $dy]
                    if {[incr seen($to)] == 1} {lappend ring $to}
                }
            }
            lappend rings $ring
        }
        return $rings
    }

    # The cost of following points in order.
    proc walk {points} {
        variable rule
        set here [lindex $points 0]
        if {[price $here] == Inf} {return Inf}
        set states [dict create [list $here $rule(facing)] 0]
        foreach point [lrange $points 1 end] {
            if {$point eq $here} continue
            set after {}
            dict for {state total} $states {
                foreach {to cost} [successors $state] {
                    if {[lindex $to 0] eq $point} {keep_least after $to [expr {$total + $cost}]}
                }
            }
            set states $after
            set here $point
        }
        least [arrivals $states] [list $here]
    }

    # Point and region number of every cell, in the order of (y, x).
    proc regions {} {
        set points [lsort -integer -index 1 [lsort -integer -index 0 [standable]]]
        foreach point $points {
            set reach($point) [dijkstra $point {apply {point {
                concat {*}[lmap {to heading cost} [oracle::steps $point] {list $to 0}]
            }}}]
        }
        set count 0
        foreach point $points {
            if {[info exists region($point)]} continue
            incr count
            foreach other [dict keys $reach($point)] {
                if {[dict exists $reach($other) $point]} {set region($other) $count}
            }
        }
        concat {*}[lmap point $points {list $point $region($point)}]
    }
}
