# Maps as tables, and the short forms of a test of one query. All use the connection `db`.
# Worlds and rules are as oracle.tcl describes them; `walls` lists the rows with a NULL cost.

source [file join [file dirname [info script]] harness.tcl]
connect db
db nullvalue NULL

# From a picture like {1 2 / # 4}: `/` ends a row, and `#` is a wall.
proc drawn_world {picture} {
    set world {cells {} walls {}}
    set y 0
    foreach row [split $picture /] {
        set x 0
        foreach cost $row {
            if {$cost eq "#"} {
                dict lappend world walls [list $x $y]
            } else {
                dict set world cells [list $x $y] $cost
            }
            incr x
        }
        incr y
    }
    return $world
}

proc flat {width height {cost 1}} {
    join [lrepeat $height [lrepeat $width $cost]] " / "
}

# Replaces the tables `cells` and `links`.
proc store_world {world} {
    set world [dict merge {walls {} heights {} links {}} $world]
    db transaction {
        db eval {
            DROP TABLE IF EXISTS cells;
            DROP TABLE IF EXISTS links;
            CREATE TABLE cells(x INTEGER, y INTEGER, cost REAL, height REAL, PRIMARY KEY (x, y));
            CREATE TABLE links(x INTEGER, y INTEGER, to_x INTEGER, to_y INTEGER, cost REAL);
        }
        dict for {point cost} [dict get $world cells] {
            lassign $point x y
            db eval {INSERT INTO cells VALUES ($x, $y, $cost, 0)}
        }
        foreach {x y} [concat {*}[dict get $world walls]] {
            db eval {INSERT INTO cells(x, y) VALUES ($x, $y)}
        }
        dict for {point height} [dict get $world heights] {
            lassign $point x y
            db eval {UPDATE cells SET height = $height WHERE x = $x AND y = $y}
        }
        foreach {x y to_x to_y cost} [concat {*}[dict get $world links]] {
            db eval {INSERT INTO links VALUES ($x, $y, $to_x, $to_y, $cost)}
        }
    }
}

proc draw {picture} {
    store_world [drawn_world $picture]
}

proc json_points {points} {
    return "\[[join [lmap point $points {string cat \[ [join $point ,] \]}] ,]\]"
}

proc json_options {options} {
    set members [lmap {name value} $options {
        if {$name eq "avoid"} {
            set value [json_points $value]
        } elseif {$name in {wrap columns where}} {
            set value [json_options $value]
        } elseif {![string is double -strict $value] && $value ni {true false}} {
            set value \"$value\"
        }
        string cat \"$name\": $value
    }]
    return "{[join $members ,]}"
}

# A test that the SQL gives these values, on the map in the picture.
proc gives {name picture sql values} {
    tailcall test $name {} -setup [list draw $picture] -body [list db eval $sql] \
        -result [list {*}$values]
}

# A test that the SQL fails with a message that matches the pattern.
proc fails {name picture sql pattern} {
    tailcall test $name {} -setup [list draw $picture] -body [list db eval $sql] \
        -returnCodes error -match glob -result $pattern
}
