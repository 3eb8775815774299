# Reads astar_draw's pictures back. Text comes with ASCII in place of its arrows and blocks.

source [file join [file dirname [info script]] trials.tcl]

proc picture {ends {options {}} {source cells}} {
    set json [json_options $options]
    set picture [db onecolumn "SELECT astar_draw(\$source, [join $ends ,], \$json)"]
    string map {
        \u2192 > \u2190 < \u2191 ^ \u2193 v \u2197 / \u2199 / \u2198 \\ \u2196 \\ \u00bb =
        \u00b7 . \u2591 % \u2592 & \u2588 #
    } $picture
}

# The caption, the map or the legend of a text picture, as a list of lines.
proc text_part {part args} {
    regexp {^(.*?)\n\n(.*)\n\n(S start.*)$} [picture {*}$args] -> caption map legend
    split [set $part] \n
}

# Fails unless the picture is well-formed XML.
proc svg {ends {options {}} {source cells}} {
    set svg [picture $ends [list format svg {*}$options] $source]
    exec xmllint --noout --huge --nonet - << $svg
    return $svg
}

# The numbers of each subpath of the paths that begin with this attribute.
proc shapes {svg attribute} {
    concat {*}[lmap {- d} [regexp -all -inline "<path $attribute d='(\[^'\]*)'" $svg] {
        lmap shape [lrange [split $d M] 1 end] {regexp -all -inline -- {-?\d+} $shape}
    }]
}

proc marks {svg class} {
    shapes $svg "class='$class'"
}

# Replaces `cells` with a rectangle. The cost is an SQL expression of x and y.
proc rectangle {width height {cost 1}} {
    db eval "
        DROP TABLE IF EXISTS cells;
        CREATE TABLE cells(x INTEGER, y INTEGER, cost REAL, PRIMARY KEY (x, y)) WITHOUT ROWID;
        WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT $width * $height)
        INSERT INTO cells SELECT x, y, $cost FROM (SELECT i / $height AS x, i % $height AS y FROM n)
    "
}
