# Maps as values, written from a list of floors, each a list of rows. A wall is {}.

source [file join [file dirname [info script]] trials.tcl]

set BINARY_CODES {b1 c u1 c i1 c u2 s i2 s u4 i i4 i u8 w i8 w f4 r f8 q}

# A type is as NumPy names it, such as u1 or >f4.
proc packed {type numbers} {
    set code [dict get $::BINARY_CODES [string trimleft $type <>|]]
    if {[string index $type 0] eq ">" && $code ne "c"} {set code [string toupper $code]}
    if {$code ni {r R}} {return [binary format $code* $numbers]}
    # Tcl would write the greatest float for Inf.
    join [lmap number $numbers {
        if {![string match *Inf $number]} {
            binary format $code $number
        } else {
            binary format [string map {r i R I} $code] [expr {$number > 0 ? 0x7f800000 : 0xff800000}]
        }
    }] ""
}

proc npy_blob {type shape elements {fortran False} {version 1}} {
    set header "{'descr': '$type', 'fortran_order': $fortran, 'shape': ([join $shape {, }],), }\n"
    binary format a6cc[expr {$version == 1 ? "s" : "i"}]a*a* \x93NUMPY $version 0 \
        [string length $header] $header [packed $type $elements]
}

proc shape_of {floors} {
    list [llength $floors] [llength [lindex $floors 0]] [llength [lindex $floors 0 0]]
}

# Swaps x with y, or with z.
proc transposed {floors rank} {
    lassign [shape_of $floors] depth height width
    if {$rank == 2} {
        return [list [lmap x [upto $width] {lmap row [lindex $floors 0] {lindex $row $x}}]]
    }
    lmap x [upto $width] {lmap y [upto $height] {lmap z [upto $depth] {lindex $floors $z $y $x}}}
}

proc upto {count} {
    for {set numbers {}} {[llength $numbers] < $count} {} {lappend numbers [llength $numbers]}
    return $numbers
}

proc flattened {floors wall} {
    lmap cell [concat {*}[concat {*}$floors]] {if {$cell eq ""} {set wall} {set cell}}
}

proc json_nested {cells rank} {
    if {$rank == 0} {return [expr {$cells eq "" ? "null" : $cells}]}
    return "\[[join [lmap item $cells {json_nested $item [expr {$rank - 1}]}] [pick {, {, }}]]\]"
}

proc text_lines {floors} {
    lmap row [lindex $floors 0] {join [lmap cell $row {expr {$cell eq "" ? "#" : $cell}}] ""}
}

# The forms of a value, and then those that only a block with a size can have. Costs are digits.
set VALUE_FORMS {npy fortran json text strings}
set SIZED_FORMS {raw flat}

# Gives an SQL literal. Where the type has no NaN, a wall is 99.
proc encoded {form floors rank {type <i2}} {
    set wall 99
    if {[string match *f? $type]} {set wall [pick {NaN Inf}]}
    set shape [lrange [shape_of $floors] end-[expr {$rank - 1}] end]
    switch $form {
        npy {set bytes [npy_blob $type $shape [flattened $floors $wall] False [between 1 3]]}
        fortran {set bytes [npy_blob $type $shape [flattened [transposed $floors $rank] $wall] True]}
        raw {set bytes [packed $type [flattened $floors $wall]]}
        json {return '[json_nested [expr {$rank == 2 ? [lindex $floors 0] : $floors}] $rank]'}
        flat {return '[json_nested [concat {*}[concat {*}$floors]] 1]'}
        text {return "'[pick [list {} \n]][join [text_lines $floors] [pick [list \n \r\n]]]\n'"}
        strings {return "'\[\"[join [text_lines $floors] {","}]\"\]'"}
    }
    return x'[binary encode hex $bytes]'
}

proc random_type {} {
    return [pick {< >}][pick {u1 i1 u2 i2 u4 i4 u8 i8 f4 f8}]
}

proc random_floors {width height depth {costs {1 1 2 3 5 9 {}}}} {
    lmap z [upto $depth] {lmap y [upto $height] {several $width $costs}}
}

# Adds the cells to the table cells(x, y, z, cost), with the first at a corner.
proc insert_floors {floors {corner {0 0 0}}} {
    lassign $corner left top z
    foreach floor $floors {
        set y $top
        foreach row $floor {
            set json [json_nested $row 1]
            db eval {INSERT INTO cells SELECT $left + key, $y, $z, value FROM json_each($json)}
            incr y
        }
        incr z
    }
}

proc new_cells {} {
    db eval {DROP TABLE IF EXISTS cells; CREATE TABLE cells(x INTEGER, y INTEGER, z INTEGER, cost)}
}
