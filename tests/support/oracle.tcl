# A second opinion: Dijkstra's algorithm over the steps of pricing.tcl, which describes worlds and
# rules. It shares nothing with the C code, and prefers plain to quick.

source [file join [file dirname [info script]] pricing.tcl]

namespace eval oracle {
    proc standable {} {
        variable cells
        lmap point [dict keys $cells] {
            if {[price $point] == Inf} continue
            set point
        }
    }

    # A state is a point and a facing, and under `keys` those that are held.
    proc state_at {point facing keys} {
        variable rule
        if {$rule(keys) eq ""} {return [list $point $facing]}
        variable held $keys
        list $point $facing [take_keys $point]
    }

    # Pairs of state and cost.
    proc successors {state} {
        variable rule
        lassign $state point facing keys
        if {$rule(keys) ne ""} {variable held $keys}
        concat {*}[lmap {to heading cost} [steps $point] {
            if {$heading eq "" || $rule(turn_cost) == 0} {set heading $facing}
            list [state_at $to $heading $keys] [expr {$cost + [turn $facing $heading]}]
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
        set first [state_at $start $rule(facing) $rule(holding)]
        if {[price $start] == Inf} {return {}}
        arrivals [dijkstra $first successors]
    }

    # The least of the totals at some points.
    proc least {totals points} {
        tcl::mathfunc::min Inf {*}[lmap point $points {
            if {![dict exists $totals $point]} continue
            dict get $totals $point
        }]
    }

    # The cost of going from each point to the best goal that it can reach. `goals` has what each
    # charges on arriving.
    proc field {goals} {
        variable rule
        set facings [list $rule(facing)]
        if {$rule(turn_cost) > 0} {lappend facings {*}[headings $rule(moves)]}
        set before {arrived {}}
        foreach point [standable] {
            foreach facing [lsort -unique $facings] {
                set state [list $point $facing]
                foreach {to cost} [successors $state] {dict lappend before $to $state $cost}
                if {![dict exists $goals $point]} continue
                dict lappend before arrived $state \
                    [expr {[dict get $goals $point] + [turn $facing $rule(goal_facing)]}]
            }
        }
        set field {}
        dict for {state total} [dijkstra arrived [list oracle::listed $before]] {
            if {[llength $state] == 2 && [lindex $state 1] eq $rule(facing)} {
                dict set field [lindex $state 0] $total
            }
        }
        return $field
    }

    proc listed {lists key} {
        lookup $lists $key {}
    }

    # The points no steps, one step, two steps and so on from some goals, on an empty map. They end
    # after `count` steps, or with the first ring that has one of the keys of `sought`.
    proc rings {goals count {sought {}}} {
        variable rule
        set moves [expr {$rule(moves) == 16 ? 8 : $rule(moves)}]
        set rings [list $goals]
        foreach goal $goals {set seen($goal) 1}
        while {[llength $rings] <= $count && [least $sought [lindex $rings end]] == Inf} {
            set ring {}
            foreach point [lindex $rings end] {
                foreach {heading dx dy dz} [offsets $moves $point] {
                    set to [shifted $point $dx $dy $dz]
                    if {[incr seen($to)] == 1} {lappend ring $to}
                }
            }
            lappend rings $ring
        }
        return $rings
    }

    # The ring in which `partial` ends, given the totals of the points that it can reach. A mover
    # whose moves keep to a floor first looks for the floor nearest a goal's.
    proc closest {goals totals} {
        variable rule
        if {[llength [lindex $goals 0]] == 3 && $rule(moves) ni {6 26}} {
            foreach z [lsort -unique [lmap point [dict keys $totals] {lindex $point 2}]] {
                foreach goal $goals {
                    dict lappend apart [expr {abs($z - [lindex $goal 2])}] [lreplace $goal 2 2 $z]
                }
            }
            set goals [dict get $apart [tcl::mathfunc::min {*}[dict keys $apart]]]
        }
        lindex [rings $goals Inf $totals] end
    }

    # Where `snap` puts a point: where it is, if no open cell is near enough.
    proc snapped {point count} {
        foreach ring [rings [list $point] $count] {
            foreach near [in_order $ring] {
                if {[price $near] < Inf} {return $near}
            }
        }
        return $point
    }

    # By z, then y, then x.
    proc in_order {points} {
        for {set axis 0} {$axis < [llength [lindex $points 0]]} {incr axis} {
            set points [lsort -integer -index $axis $points]
        }
        return $points
    }

    # The cost of following points in order.
    proc walk {points} {
        variable rule
        set here [lindex $points 0]
        set states [dict create [state_at $here $rule(facing) $rule(holding)] 0]
        if {[price $here] == Inf} {return Inf}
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

    # Point and region number of every cell. A graph's nodes come in no special order.
    proc regions {} {
        variable is_graph
        set points [expr {$is_graph ? [standable] : [in_order [standable]]}]
        lassign {} forwards backwards
        foreach point $points {
            foreach {to heading cost} [steps $point] {
                dict lappend forwards $point $to 0
                dict lappend backwards $to $point 0
            }
        }
        set count 0
        foreach point $points {
            if {[info exists region($point)]} continue
            incr count
            set reaching [dijkstra $point [list oracle::listed $backwards]]
            foreach other [dict keys [dijkstra $point [list oracle::listed $forwards]]] {
                if {[dict exists $reaching $other]} {set region($other) $count}
            }
        }
        concat {*}[lmap point $points {list $point $region($point)}]
    }
}
