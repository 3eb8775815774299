# Random maps with units on them, as scripts of SQL. The caller seeds rand().

proc fleet_noise {side} {
    for {set n 0} {$n < $side * $side} {incr n} {
        if {rand() >= 0.2} {dict set open [list [expr {$n % $side}] [expr {$n / $side}]] {}}
    }
    return $open
}

# Corridors one cell wide, by a depth-first walk. A share `loops` of the inner walls is then opened.
proc fleet_maze {side {loops 0}} {
    set open {{0 0} {}}
    for {set stack {{0 0}}} {[llength $stack]} {} {
        lassign [lindex $stack end] x y
        set ways [lmap {dx dy} {1 0 -1 0 0 1 0 -1} {
            lassign [list [expr {$x + 2 * $dx}] [expr {$y + 2 * $dy}]] nx ny
            if {min($nx, $ny) < 0 || max($nx, $ny) >= $side || [dict exists $open "$nx $ny"]} continue
            list "[expr {$x + $dx}] [expr {$y + $dy}]" "$nx $ny"
        }]
        if {$ways eq ""} {
            set stack [lrange $stack 0 end-1]
            continue
        }
        foreach cell [lindex $ways [expr {int(rand() * [llength $ways])}]] {dict set open $cell {}}
        lappend stack $cell
    }
    for {set n 1} {$n < $side * $side} {incr n 2} {
        if {rand() < $loops} {dict set open "[expr {$n % $side}] [expr {$n / $side}]" {}}
    }
    return $open
}

proc fleet_braid {side} {
    fleet_maze $side 0.1
}

proc largest_region {open} {
    set largest {}
    foreach first [dict keys $open] {
        if {![dict exists $open $first]} continue
        dict unset open $first
        set region [list $first]
        for {set n 0} {$n < [llength $region]} {incr n} {
            lassign [lindex $region $n] x y
            foreach {dx dy} {1 0 -1 0 0 1 0 -1} {
                set cell "[expr {$x + $dx}] [expr {$y + $dy}]"
                if {![dict exists $open $cell]} continue
                dict unset open $cell
                lappend region $cell
            }
        }
        if {[llength $region] > [llength $largest]} {set largest $region}
    }
    return $largest
}

# Replaces `cells`, whose costs are 1 to 9, and `units`. The kind is noise, maze or braid.
proc fleet_script {kind side count} {
    set region [largest_region [fleet_$kind $side]]
    lassign [lmap end {start goal} {
        lrange [lsort -real -index 1 [lmap cell $region {list [join $cell ,] [expr {rand()}]}]] 0 $count-1
    }] starts goals
    return "DROP TABLE IF EXISTS cells; DROP TABLE IF EXISTS units;
        CREATE TABLE cells(x, y, cost); CREATE TABLE units(x, y, goal_x, goal_y);
        INSERT INTO cells VALUES [join [lmap cell $region {
            string cat ( [join $cell ,] , [expr {1 + int(9 * rand())}] )
        }] ,];
        INSERT INTO units VALUES [join [lmap start $starts goal $goals {
            string cat ( [lindex $start 0] , [lindex $goal 0] )
        }] ,]"
}
