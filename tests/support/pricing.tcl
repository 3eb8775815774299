# The oracle's rules of movement: which steps there are, and what each costs, as the manual words it.
#
# A world is a dictionary. A grid has `cells` (point to cost; walls are absent), and may have
# `heights` (point to height), `links` (a list of from, to and cost), `thin_walls` (a list of pairs of
# points) or `crossings` (like links, with Inf for NULL). A graph has `edges`: a list of id, source,
# target, cost and reverse cost. A point is {x y}, {x y z} or a node.
#
# Rules are a dictionary of options. Inf is the cost of what cannot be done.

namespace eval oracle {
    variable DEFAULTS {
        moves 4 diagonal {} cut_corners 0 step_cost enter wrap {} size 1
        turn_cost 0 facing {} goal_facing {} climb 0 descend 0 max_climb Inf max_descend Inf
        avoid {} extra_cost {} cell_size 1 slope_cost {} doors {} keys {} holding {}
    }
    variable COMPASS {
        N 0 -1  NNE 1 -2  NE 1 -1  ENE 2 -1  E 1 0  ESE 2 1  SE 1 1  SSE 1 2
        S 0 1  SSW -1 2  SW -1 1  WSW -2 1  W -1 0  WNW -2 -1  NW -1 -1  NNW -1 -2
    }

    # Sets the world and the rules that the other commands answer for.
    proc consider {world rules {start {}}} {
        variable DEFAULTS
        variable rule
        variable known_steps {}
        variable heights
        variable cells
        variable jumps {}
        variable crossed {}
        variable extra {}
        variable is_graph [dict exists $world edges]
        array set rule [dict merge $DEFAULTS $rules]
        set world [dict merge {cells {} heights {} links {} thin_walls {} crossings {} edges {}} $world]
        set cells [dict get $world cells]
        set heights [dict get $world heights]
        foreach {from to cost} [dict get $world links] {dict lappend jumps $from $to {} $cost}
        foreach {id source target cost reverse} [dict get $world edges] {
            dict lappend jumps $source $target $id $cost
            dict lappend jumps $target $source $id $reverse
            dict set cells $source 0
            dict set cells $target 0
        }
        foreach {from to cost} [dict get $world crossings] {dict set crossed $from,$to $cost}
        foreach {from to} [dict get $world thin_walls] {
            dict set crossed $from,$to Inf
            dict set crossed $to,$from Inf
        }
        foreach entry $rule(extra_cost) {
            set point [lrange $entry 0 end-1]
            dict set extra $point [expr {[lookup $extra $point 0] + [lindex $entry end]}]
        }
        variable locked {}
        variable held $rule(holding)
        foreach door $rule(doors) {dict lappend locked [lrange $door 0 end-1] [lindex $door end]}
        set spared [expr {$start eq "" ? "" : [footprint $start]}]
        foreach point $rule(avoid) {
            if {$point ni $spared} {dict unset cells $point}
        }
    }

    proc lookup {dictionary key otherwise} {
        if {[dict exists $dictionary $key]} {return [dict get $dictionary $key]}
        return $otherwise
    }

    proc shifted {point dx dy {dz 0}} {
        variable rule
        lassign $point x y z
        incr x $dx
        incr y $dy
        foreach {axis length} $rule(wrap) {set $axis [expr {[set $axis] % $length}]}
        if {$z eq ""} {list $x $y} else {list $x $y [incr z $dz]}
    }

    proc footprint {point} {
        variable rule
        if {$rule(size) == 1} {return [list $point]}
        for {set dy 0} {$dy < [lindex $rule(size) end]} {incr dy} {
            for {set dx 0} {$dx < [lindex $rule(size) 0]} {incr dx} {
                lappend points [shifted $point $dx $dy]
            }
        }
        return $points
    }

    # Adds the keys under the mover to those that are `held`, by which `price` opens doors.
    proc take_keys {point} {
        variable rule
        variable held
        foreach key $rule(keys) {
            if {[lrange $key 0 end-1] in [footprint $point]} {lappend held [lindex $key end]}
        }
        set held [lsort -unique $held]
    }

    proc price {point} {
        variable cells
        variable locked
        variable held
        set highest 0
        foreach cell [footprint $point] {
            if {![dict exists $cells $cell]} {return Inf}
            if {[dict exists $locked $cell]} {
                foreach name [dict get $locked $cell] {if {$name ni $held} {return Inf}}
            }
            if {[dict get $cells $cell] > $highest} {set highest [dict get $cells $cell]}
        }
        return $highest
    }

    # Heading, dx and dy of each move in the plane from a point, clockwise.
    proc directions {moves point} {
        variable COMPASS
        lassign $point x y
        switch $moves {
            4 - 6 {return {N 0 -1 E 1 0 S 0 1 W -1 0}}
            8 - 26 - any {return {N 0 -1 NE 1 -1 E 1 0 SE 1 1 S 0 1 SW -1 1 W -1 0 NW -1 -1}}
            16 {return $COMPASS}
            hex {return {NE 1 -1 E 1 0 SE 0 1 SW -1 1 W -1 0 NW 0 -1}}
        }
        # Every other line is pushed half a cell towards higher coordinates.
        lassign [split $moves -] shape parity lines
        set high [expr {($lines eq "r" ? $y : $x) % 2 == ($parity eq "odd")}]
        set low [expr {$high - 1}]
        switch $shape-$lines {
            hex-r {list NE $high -1 E 1 0 SE $high 1 SW $low 1 W -1 0 NW $low -1}
            hex-q {list N 0 -1 NE 1 $low SE 1 $high S 0 1 SW -1 $high NW -1 $low}
            staggered-r {list NE $high -1 SE $high 1 SW $low 1 NW $low -1}
            staggered-q {list NE 1 $low SE 1 $high SW -1 $high NW -1 $low}
        }
    }

    # Heading, dx, dy and dz of each move. One that leaves the floor has no heading.
    proc offsets {moves point} {
        foreach {heading dx dy} [directions $moves $point] {
            lappend offsets $heading $dx $dy 0
            if {$moves == 26} {lappend offsets {} $dx $dy 1 {} $dx $dy -1}
        }
        if {$moves in {6 26}} {lappend offsets {} 0 0 1 {} 0 0 -1}
        return $offsets
    }

    proc headings {moves} {
        lmap {heading dx dy} [directions $moves {0 0}] {set heading}
    }

    # In right angles.
    proc bearing {heading} {
        variable COMPASS
        variable rule
        if {[string match hex* $rule(moves)]} {
            return [expr {[lsearch [headings $rule(moves)] $heading] * 2 / 3.0}]
        }
        set at [lsearch $COMPASS $heading]
        expr {atan2([lindex $COMPASS $at+2], [lindex $COMPASS $at+1]) / atan2(1, 0)}
    }

    proc turn {from to} {
        variable rule
        if {$from eq "" || $to eq "" || $rule(turn_cost) == 0} {return 0}
        set angle [expr {abs([bearing $from] - [bearing $to])}]
        expr {$rule(turn_cost) * min($angle, 4 - $angle)}
    }

    # In degrees, it is the length that a line has in the row of a point.
    proc length {dx dy dz point} {
        variable rule
        if {[lindex $rule(cell_size) 0] eq "degrees"} {
            lassign [dict get $rule(cell_size) degrees] across down
            set latitude [expr {[dict get $rule(cell_size) latitude] - [lindex $point 1] * $down}]
            set narrowing [expr {max(cos($latitude * atan(1) / 45), 1e-6)}]
            return [expr {111195.08 * hypot($dx * $across * $narrowing, $dy * $down)}]
        }
        set width [lindex $rule(cell_size) 0]
        if {![string is digit $rule(moves)] && $rule(moves) ne "any"} {return $width}
        expr {sqrt(($dx * $width) ** 2 + ($dy * [lindex $rule(cell_size) end]) ** 2 +
                   ($dz * $width) ** 2)}
    }

    proc slope_factor {slope} {
        variable rule
        if {$rule(slope_cost) eq ""} {return 1}
        if {$rule(slope_cost) eq "tobler"} {return [expr {exp(3.5 * abs($slope + 0.05) - 0.175)}]}
        foreach low [lrange $rule(slope_cost) 0 end-1] high [lrange $rule(slope_cost) 1 end] {
            lassign [concat $low $high] s0 f0 s1 f1
            if {$s0 <= $slope && $slope <= $s1} {
                return [expr {$f0 + ($f1 - $f0) * ($slope - $s0) / double($s1 - $s0)}]
            }
        }
        return Inf
    }

    # What a step costs that would cost `level` on the flat.
    proc sloped {from to level length} {
        variable rule
        variable heights
        if {[dict size $heights] == 0} {return $level}
        set gain [expr {[dict get $heights $to] - [dict get $heights $from]}]
        set factor [slope_factor [expr {$gain / double($length)}]]
        if {$gain > $rule(max_climb) || -$gain > $rule(max_descend) || $factor == Inf} {return Inf}
        expr {$level * $factor + ($gain > 0 ? $gain * $rule(climb) : -$gain * $rule(descend))}
    }

    # Whether no wall and no crossing closes the step to a neighbour.
    proc passable {from to} {
        variable crossed
        expr {[price $to] < Inf && [lookup $crossed $from,$to 0] < Inf}
    }

    # Whether a step to a neighbour has the open cells beside it that it needs.
    proc clears_corners {from dx dy dz} {
        variable rule
        if {$rule(moves) ni {8 16 26 any} || abs($dx) + abs($dy) + abs($dz) < 2} {return 1}
        set to [shifted $from $dx $dy $dz]
        if {$rule(moves) == 26} {
            if {$rule(cut_corners) == 2} {return 1}
            # Each way through the box that the step spans, one axis at a time.
            foreach {ax ay az} [list $dx 0 0 0 $dy 0 0 0 $dz] {
                if {$ax + $ay + $az == 0} continue
                set side [shifted $from $ax $ay $az]
                set rest [list [expr {$dx - $ax}] [expr {$dy - $ay}] [expr {$dz - $az}]]
                if {![passable $from $side] || ![clears_corners $side {*}$rest]} {return 0}
                if {abs($dx) + abs($dy) + abs($dz) == 2 && ![passable $side $to]} {return 0}
            }
            return 1
        }
        set walls 0
        foreach side [list [shifted $from $dx 0] [shifted $from 0 $dy]] {
            incr walls [expr {![passable $from $side] || ![passable $side $to]}]
        }
        expr {$walls <= $rule(cut_corners)}
    }

    # The cells of a straight line between two centres, each with its share of the length. Nothing
    # if the line is not clear.
    proc crossed_cells {from dx dy} {
        # The line is `whole` long, so that it meets each border at a whole number.
        set whole [expr {2 * max(abs($dx), 1) * max(abs($dy), 1)}]
        set borders {}
        foreach axis {x y} change [list $dx $dy] {
            for {set i 0} {$i < abs($change)} {incr i} {
                dict set borders [expr {(2 * $i + 1) * $whole / (2 * abs($change))}] \
                    $axis [expr {$change > 0 ? 1 : -1}]
            }
        }
        set entered 0
        set here $from
        foreach {at over} [lsort -integer -stride 2 $borders] {
            lappend shares $here [expr {($at - $entered) / double($whole)}]
            set step [list [lookup $over x 0] [lookup $over y 0] 0]
            set next [shifted $here {*}$step]
            if {![passable $here $next] || ![clears_corners $here {*}$step]} return
            lassign [list $next $at] here entered
        }
        lappend shares $here [expr {($whole - $entered) / double($whole)}]
    }

    # What a straight line costs, under `"moves":16` or "any". A crossing's price stands for half
    # of the way through the cell at each side, or all of it where the line ends.
    proc line_cost {from dx dy} {
        variable rule
        variable crossed
        variable extra
        set shares [crossed_cells $from $dx $dy]
        if {[llength $shares] == 0} {return Inf}
        set end [lindex $shares end-1]
        set cost 0
        foreach {here out} [lrange $shares 0 end-2] {next in} [lrange $shares 2 end] {
            set toll [lookup $crossed $here,$next {}]
            if {$toll ne "" && $rule(moves) == 16} {return Inf}
            set cost [expr {$cost + ($toll ne "" ? $toll :
                [price $here] * [length $dx $dy 0 $here] * $out / ($here eq $from ? 1 : 2) +
                [price $next] * [length $dx $dy 0 $next] * $in / ($next eq $end ? 1 : 2))}]
        }
        set length [expr {([length $dx $dy 0 $from] + [length $dx $dy 0 $end]) / 2.0}]
        tcl::mathop::+ [sloped $from $end $cost $length] \
            {*}[lmap {cell share} [lrange $shares 2 end] {lookup $extra $cell 0}]
    }

    proc step_cost {from to dx dy dz} {
        variable rule
        variable crossed
        variable extra
        if {abs($dx) > 1 || abs($dy) > 1} {return [line_cost $from $dx $dy]}
        set cost [price $to]
        if {$cost == Inf || ![clears_corners $from $dx $dy $dz]} {return Inf}
        lassign [list [length $dx $dy $dz $from] [length $dx $dy $dz $to]] out in
        set length [expr {($out + $in) / 2.0}]
        if {$rule(diagonal) ne "" && $dx && $dy} {set out [set in $rule(diagonal)]}
        set mean [expr {$rule(step_cost) eq "mean" || $rule(moves) in {16 any}}]
        set cost [expr {(($mean ? [price $from] : $cost) * $out + $cost * $in) / 2.0}]
        set cost [lookup $crossed $from,$to [sloped $from $to $cost $length]]
        expr {$cost + [lookup $extra $to 0]}
    }

    # Point, heading and cost before any turn, of each step from a point. A link has no heading, and
    # an edge has its id for one.
    proc steps {from} {
        variable rule
        variable is_graph
        variable jumps
        variable extra
        variable known_steps
        variable held
        if {[dict exists $known_steps $from,$held]} {return [dict get $known_steps $from,$held]}
        set steps {}
        if {!$is_graph} {
            foreach {heading dx dy dz} [offsets $rule(moves) $from] {
                set to [shifted $from $dx $dy $dz]
                set cost [step_cost $from $to $dx $dy $dz]
                if {$cost < Inf} {lappend steps $to $heading $cost}
            }
        }
        foreach {to heading cost} [lookup $jumps $from {}] {
            if {$cost == Inf || [price $to] == Inf} continue
            lappend steps $to $heading [expr {$cost + [lookup $extra $to 0]}]
        }
        dict set known_steps $from,$held $steps
        return $steps
    }
}
