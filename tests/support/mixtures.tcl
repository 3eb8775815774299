# Random worlds of each kind of place, under random mixtures of the rules. To narrow a failure
# down, name features to leave out in the environment, as in WITHOUT='crossings 16 edits'.

set SIMPLE_FEATURES {8 hex mean wrap size turns heights links avoid}
set FEATURES [concat $SIMPLE_FEATURES {
    16 staggered 6 26 crossings extra_cost cell_size degrees slope_cost edits index
}]

# Features that do not go together. Some pairs only lack a meaning that the manual fixes.
set CLASHES {
    size {hex staggered heights slope_cost links crossings extra_cost}
    26 {turns}
    16 {mean}
    degrees {hex staggered 6 26 cell_size}
}

proc allowed {feature} {
    expr {$feature ni [environment WITHOUT {}]}
}

# Beyond COSTS: one cost that is a fraction, totals that overflow 16 and 32 bits, and costs that
# differ very little or very much.
set HARD_COSTS {
    {0.3} {[chance 0.03] ? 4 : 1} {[between 1 9] * 1000} {[between 1 3000]} {255 + [between -1 1]}
    {[between 1 9] * 250000000} {65535 + [between -1 1]} {1 + 1e-7 * rand()}
    {[pick {1 1 1000 1000000000000}]} {10 ** (8 * rand() - 4)} {[between 1 40] / 4.0} {0}
}

proc random_cost {} {
    pick [expr {[chance 0.65] ? [list 1 {*}[dict values $::COSTS]] : $::HARD_COSTS}]
}

# Expressions for whether there is a wall at x and y: on the edges of the tiles of 16 by 16, in
# lines that make the way wind, and in blocks.
set LAYOUTS {
    0 0 0
    {($x % 16 == 15 || $y % 16 == 0) && [chance 0.85]}
    {($x % 16 == 0 || $y % 16 == 15) && [chance 0.85]}
    {$y % 2 && $x != ($y % 4 == 1 ? $left : $left + $width - 1)}
    {$x % 2 && $y != ($x % 4 == 1 ? $top : $top + $height - 1)}
    {($x + $y) % 7 == 0 && [chance 0.9]}
    {[zlib crc32 [list $salt [expr {$x / 3}] [expr {$y / 3}]]] % 5 == 0}
}

proc random_grid {width height floors corner clutter} {
    lassign $corner left top bottom
    set cost [random_cost]
    set layout [pick $::LAYOUTS]
    set salt [between 0 9999]
    set world {cells {} walls {} points {}}
    if {$floors} {dict set world floors $floors}
    for {set floor 0} {$floor < max($floors, 1)} {incr floor} {
        set z [expr {$floors ? $bottom + $floor : ""}]
        for {set y $top} {$y < $top + $height} {incr y} {
            for {set x $left} {$x < $left + $width} {incr x} {
                set point [list $x $y {*}$z]
                dict lappend world points $point
                if {![expr $layout] && ![chance $clutter]} {
                    dict set world cells $point [expr $cost]
                } elseif {[chance 0.5]} {
                    dict lappend world walls $point
                }
            }
        }
    }
    if {[chance 0.25] && [dict size [dict get $world cells]]} {
        dict set world cells [pick [dict keys [dict get $world cells]]] [pick {0 0.001 9999 1e10}]
    }
    return $world
}

proc random_graph {count} {
    set cost [random_cost]
    set named [pick {0 0 0.5 1}]
    for {set i 0} {$i < $count} {incr i} {
        lappend nodes [expr {[chance $named] ? "n$i" : 7 * $i - 20}]
    }
    set two_way [pick {0 0.5 1 same}]
    foreach source [concat $nodes [several [between 0 [expr {2 * $count}]] $nodes]] {
        set at [expr {[lsearch $nodes $source] + [between -3 3]}]
        set target [expr {[chance 0.1] ? [pick $nodes] : [lindex $nodes [expr {$at % $count}]]}]
        set there [expr {[chance 0.05] ? Inf : [expr $cost]}]
        lappend edges [incr id [between 1 3]] $source $target $there \
            [expr {$two_way eq "same" ? $there : [chance $two_way] ? [expr $cost] : Inf}]
    }
    list edges $edges points $nodes
}

proc random_moves {place features} {
    set kinds [list 4 4 8 8 8 hex staggered 16 {*}[expr {$place eq "floors" ? {6 6 26 26} : ""}]]
    while {[set kind [pick $kinds]] != 4 && $kind ni $features} {}
    switch $kind {
        hex {list $kind [pick {hex hex-odd-r hex-even-r hex-odd-q hex-even-q}]}
        staggered {list $kind staggered-[pick {odd even}]-[pick {r q}]}
        default {list $kind $kind}
    }
}

proc random_features {kind features} {
    set share [pick {0 0.1 0.25 0.25 0.5}]
    set chosen [list $kind]
    foreach feature [lmap keyed [lsort -real -index 0 [lmap feature $features {
        list [expr {rand()}] $feature
    }]] {lindex $keyed 1}] {
        if {[string is digit $feature] || $feature in {hex staggered} || ![chance $share]} continue
        set fits 1
        foreach other $chosen {
            if {$other in [oracle::lookup $::CLASHES $feature {}] ||
                $feature in [oracle::lookup $::CLASHES $other {}]} {set fits 0}
        }
        if {$fits} {lappend chosen $feature}
    }
    return $chosen
}

proc random_wrap {moves width height} {
    set wrap [dict filter [list x $width y $height] key [pick {x y *}]]
    if {[string match *-r $moves] && $height % 2} {dict unset wrap y}
    if {[string match *-q $moves] && $width % 2} {dict unset wrap x}
    return $wrap
}

proc random_crossings {world rules} {
    oracle::consider {} $rules
    set moves [expr {[dict get $rules moves] == 16 ? 8 : [dict get $rules moves]}]
    set points [dict get $world points]
    set crossings {}
    foreach from [several [expr {1 + int([llength $points] * [pick {0 0.1 0.5}])}] $points] {
        set to [pick [lmap {- dx dy dz} [oracle::offsets $moves $from] {
            oracle::shifted $from $dx $dy $dz
        }]]
        dict set crossings [list $from $to] [pick {Inf Inf 0 0.5 1 7}]
    }
    if {[chance 0.5]} {return [list thin_walls [concat {*}[dict keys $crossings]]]}
    list crossings [concat {*}[lmap {step cost} $crossings {list {*}$step $cost}]]
}

# Width and height. A small map gets across the edges of tiles by where it is put.
proc random_shape {scale} {
    set shape [switch $scale {
        small {list [between 1 8] [between 3 6]}
        medium {pick {{35 4} {18 9} {16 8} {32 3} {13 13} {20 6}}}
        large {pick {{64 32} {70 40} {130 18} {48 48} {33 65} {260 5}}}
    }]
    expr {[chance 0.4] ? [lreverse $shape] : $shape}
}

# A random world in the `plane`, on `floors` or in a `graph`, and rules with some of the features.
proc random_mixture {place features scale} {
    if {$place eq "graph"} {
        set has [random_features 4 $features]
        set world [random_graph [between 2 [dict get {small 12 medium 80 large 900} $scale]]]
        set rules {}
    } else {
        lassign [random_moves $place $features] kind moves
        set has [random_features $kind $features]
        lassign [random_shape $scale] width height
        if {"size" in $has || ("wrap" in $has && ("crossings" in $has || $kind == 16))} {
            lassign [list [expr {max($width, 5)}] [expr {max($height, 5)}]] width height
        }
        set corner [expr {"wrap" in $has ? {0 0} : [several 2 {0 -3 -3 13 -18 -64 61 1000000000000}]}]
        set world [random_grid $width $height [expr {$place eq "floors" ? [between 2 3] : 0}] \
            [list {*}$corner [pick {0 -1 15}]] [expr {[pick {0 0.1 0.3}] / ("size" in $has ? 4 : 1)}]]
        set rules [list moves $moves]
        if {$place eq "floors" && $kind ni {6 26} && "size" ni $has} {lappend has links}
        add_grid_rules $has $width $height
    }
    set points [dict get $world points]
    if {"avoid" in $has} {lappend rules avoid [several [pick {0 1 2 3 9}] $points]}
    if {"extra_cost" in $has} {
        lappend rules extra_cost [lmap point [several [pick {1 3 20}] $points] {
            list {*}$point [pick {0 0.3 1 5 70000}]
        }]
    }
    list $world $rules
}

# Adds to the caller's world and rules.
proc add_grid_rules {has width height} {
    upvar world world rules rules
    set kind [lindex $has 0]
    set moves [dict get $rules moves]
    set points [dict get $world points]
    if {"degrees" in $has} {
        # The map has up to 260 rows, and may begin on a pole.
        set down [pick {0.25 -0.25 0.0009765625}]
        set first [expr {[pick {90 60 1 -20}] * ($down > 0 ? 1 : -1)}]
        lappend rules cell_size [list degrees [list [pick {0.25 1 0.0005}] $down] \
            latitude [expr {$first + [lindex $points 0 1] * $down}]]
    }
    if {"wrap" in $has} {
        lappend rules wrap [expr {"degrees" in $has ? "x $width" : [random_wrap $moves $width $height]}]
    } elseif {"degrees" ni $has && [chance 0.15]} {
        dict set world cells [lreplace [lindex $points 0] 0 1 -70000 90000] 1
    }
    if {$kind in {8 16} && [chance 0.6]} {lappend rules cut_corners [between 0 2]}
    if {$kind == 26 && [chance 0.4]} {lappend rules cut_corners 2}
    if {$kind == 8 && "cell_size" ni $has && "degrees" ni $has && "slope_cost" ni $has && [chance 0.5]} {
        lappend rules diagonal [pick {1 1.2 1.5 2 2.5 7}]
    }
    if {"mean" in $has} {lappend rules step_cost mean}
    if {"size" in $has} {lappend rules size [pick {2 2 3 {2 1} {1 3}}]}
    if {"cell_size" in $has} {
        lappend rules cell_size [pick [list 30 0.5 {*}[expr {$kind in {4 8 16} ? {{2 3} {1 0.1}} : ""}]]]
    }
    if {"turns" in $has} {
        lappend rules turn_cost [pick {0 0.3 1 5}]
        foreach option {facing goal_facing} {
            if {[chance 0.5]} {
                lappend rules $option [pick [oracle::headings [expr {$kind == 16 ? 8 : $moves}]]]
            }
        }
    }
    if {"heights" in $has || "slope_cost" in $has} {
        foreach point [dict keys [dict get $world cells]] {
            dict set world heights $point [pick {-1 0 0 0 0.5 0.5 2}]
        }
    }
    if {"heights" in $has} {
        foreach option [several 3 {climb descend max_climb max_descend}] {
            dict set rules $option [pick {0 0.5 1 2}]
        }
    }
    if {"slope_cost" in $has} {
        lappend rules slope_cost [pick {{{-1.1 0.5} {0 1} {0.3 1.25} {1.1 6}} {{-99 3} {99 0.2}}}]
        # On small cells these heights would be cliffs, with factors beyond any double.
        if {![dict exists $rules cell_size] && [chance 0.5]} {dict set rules slope_cost tobler}
    }
    if {"links" in $has} {
        lappend rules links links
        foreach cost [several [between 1 [expr {[dict exists $world floors] ? 9 : 4}]] {0 0.25 1 6 Inf}] {
            lassign [several 2 $points] from to
            dict lappend world links $from $to $cost
            if {[chance 0.4]} {dict lappend world links $to $from $cost}
        }
    }
    if {"crossings" in $has} {
        set world [dict merge $world [random_crossings $world $rules]]
        lappend rules crossings crossings
    }
}

# Stores a small world in the plane, and returns it with its rules.
proc random_trial {} {
    set trial [random_mixture plane $::SIMPLE_FEATURES small]
    store_world [lindex $trial 0]
    return $trial
}

# Has the connection learn a slightly different world, and then edits that into the true one.
proc reach_by_edits {world rules} {
    set points [dict get $world points]
    if {[dict exists $world edges]} {
        set wrong [list "UPDATE edges SET cost = reverse_cost, reverse_cost = cost WHERE id % 3 = 0"]
        set right $wrong
    } else {
        set costs [list 1 {*}[dict values [dict get $world cells]]]
        foreach point [lsort -unique [several [pick {1 3 12}] $points]] {
            set height [oracle::lookup [oracle::lookup $world heights {}] $point 0]
            set cost [oracle::lookup [dict get $world cells] $point NULL]
            set other [pick [expr {[chance 0.4] ? {0.5 NULL NULL} : $costs}]]
            lappend wrong "REPLACE INTO cells VALUES ([join $point ,], $other, [pick {0 1}])"
            lappend right [expr {$cost eq "NULL" && [chance 0.5]
                ? "DELETE FROM cells WHERE ([join $::AXES ,]) = ([join $point ,])"
                : "REPLACE INTO cells VALUES ([join $point ,], $cost, $height)"}]
        }
        set columns [json_options [list columns [concat {*}[lmap axis $::AXES {list $axis $axis}]]]]
        lappend wrong "SELECT astar_[expr {
            [allowed index] && [chance 0.3] ? "index" : "track"}]('cells', '$columns')"
    }
    ask [join $wrong {; }]
    foreach aid {{} {landmarks 3}} {
        ask "SELECT [call _cost {*}[several 2 $points] [list {*}$rules {*}$aid strict false]]"
    }
    ask "SELECT count(*) FROM [call _regions $rules]"
    ask [join $right {; }]
}

# Sets the caller's world, rules and points, and its `open` points, and skips a seed that has none.
proc begin_trial {place {scale {}} {unwanted {}}} {
    upvar world world rules rules points points open open
    set features [lmap feature $::FEATURES {
        if {![allowed $feature] || $feature in $unwanted} continue
        set feature
    }]
    if {$scale eq ""} {set scale [pick {small small small medium}]}
    lassign [random_mixture $place $features $scale] world rules
    set points [dict get $world points]
    enter_world $world
    if {"edits" in $features && [chance 0.25]} {reach_by_edits $world $rules}
    oracle::consider $world $rules
    set open [oracle::standable]
    if {[llength $open] == 0} {return -code continue}
}
