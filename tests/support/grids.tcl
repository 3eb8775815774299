# Maps as tables, and the short forms of a test of one query. All use the connection `db`.
# Worlds and rules are as pricing.tcl describes them; `walls` lists the rows with a NULL cost.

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

# Replaces a table. Inf is stored as NULL.
proc store_table {name columns key rows} {
    db eval "DROP TABLE IF EXISTS $name; CREATE TABLE ${name}([join [concat $columns $key] ,])"
    set names [lmap column $columns {string cat row_ [lindex $column 0]}]
    set values [lmap variable $names {string cat "nullif(nullif($" $variable ", 'Inf'), 9e999)"}]
    set insert "INSERT INTO $name VALUES ([join $values ,])"
    foreach $names $rows {db eval $insert}
}

# Replaces the table `edges`, or the tables `cells` and `links`, and `crossings` if there are any.
proc store_world {world} {
    if {[dict exists $world edges]} {
        tailcall store_table edges {id source target cost reverse_cost} {} [dict get $world edges]
    }
    set world [dict merge {walls {} heights {} links {}} $world]
    set axes [expr {[dict exists $world floors] ? "x y z" : "x y"}]
    set from [lmap axis $axes {list $axis INTEGER}]
    set step [concat $from [lmap axis $axes {list to_$axis INTEGER}]]
    set heights [dict get $world heights]
    set rows {}
    dict for {point cost} [dict get $world cells] {
        lappend rows {*}$point $cost \
            [expr {[dict exists $heights $point] ? [dict get $heights $point] : 0}]
    }
    foreach point [dict get $world walls] {lappend rows {*}$point Inf Inf}
    db transaction {
        store_table cells [concat $from {{cost REAL} {height REAL}}] \
            [list "PRIMARY KEY ([join $axes ,])"] $rows
        store_table links [concat $step {{cost REAL}}] {} [concat {*}[dict get $world links]]
        foreach {key price} {thin_walls {} crossings {{cost REAL}}} {
            if {![dict exists $world $key]} continue
            store_table crossings [concat $step $price] {} [concat {*}[dict get $world $key]]
        }
    }
}

proc draw {picture} {
    store_world [drawn_world $picture]
}

proc json_scalar {value} {
    if {[string is double -strict $value] || $value in {true false}} {return $value}
    return \"$value\"
}

proc json_array {values} {
    return "\[[join [lmap value $values {json_scalar $value}] ,]\]"
}

# A node stands alone, and any other point is an array.
proc json_points {points} {
    return "\[[join [lmap point $points {
        if {[llength $point] == 1} {json_scalar $point} else {json_array $point}
    }] ,]\]"
}

proc json_options {options} {
    set members [lmap {name value} $options {
        if {$name in {avoid extra_cost doors keys holding} || ($name eq "slope_cost" && $value ne "tobler")} {
            set value [json_points $value]
        } elseif {$name eq "cell_size" && [llength $value] == 4} {
            set value [json_options $value]
        } elseif {$name in {cell_size spacing degrees size} && [llength $value] > 1} {
            set value [json_array $value]
        } elseif {$name in {wrap columns where}} {
            set value [json_options $value]
        } else {
            set value [json_scalar $value]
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
