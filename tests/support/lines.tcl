# Lines as geometries. A line is a list of vertices, and a vertex a list of two to four numbers.

# `type` is the word of the type for a LineString, such as 1002 for one with Z.
proc wkb {line {order little} {type 2}} {
    lassign [expr {$order eq "little" ? {1 i q} : {0 I Q}}] mark word number
    binary format c${word}2$number* $mark [list $type [llength $line]] [concat {*}$line]
}

proc wkb_multi {parts} {
    string cat [binary format cii 1 5 [llength $parts]] {*}$parts
}

# With an envelope, whose numbers a reader has no use for.
proc geopackage_blob {wkb srs_id} {
    binary format a2cciq4a* GP 0 3 $srs_id {0 0 0 0} $wkb
}

proc geojson {line} {
    set positions [lmap vertex $line {string cat \[ [join $vertex ,] \]}]
    return "{\"type\":\"LineString\",\"coordinates\":\[[join $positions ,]\]}"
}

# Replaces the table `lines`. What has no NUL is stored as text.
proc store_lines {args} {
    db eval {DROP TABLE IF EXISTS lines; CREATE TABLE lines(geometry)}
    foreach geometry $args {
        if {[string first \0 $geometry] < 0} {
            db eval {INSERT INTO lines VALUES (CAST(:geometry AS TEXT))}
        } else {
            db eval {INSERT INTO lines VALUES (@geometry)}
        }
    }
}
