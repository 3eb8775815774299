# Writers of images, which use no image library. A matrix is a list of rows, and a pixel is a list
# of samples.

proc packed_row {row bits} {
    set samples [concat {*}$row]
    switch $bits {
        8 {binary format c* $samples}
        16 {binary format S* $samples}
        default {binary format B* [join [lmap sample $samples {format %0*b $bits $sample}] {}]}
    }
}

proc png_chunk {type body} {
    binary format Ia*a*I [string length $body] $type $body [zlib crc32 $type$body]
}

# `chunks` is a list of types and bodies.
proc png_of {width height bits colour_type interlaced chunks} {
    string cat \x89PNG\r\n\x1a\n \
        [png_chunk IHDR [binary format IIccccc $width $height $bits $colour_type 0 0 $interlaced]] \
        {*}[lmap {type body} $chunks {png_chunk $type $body}] [png_chunk IEND {}]
}

proc png {matrix {bits 8} {colour_type 0} {chunks {}} {interlaced 0}} {
    set width [llength [lindex $matrix 0]]
    set passes [expr {$interlaced ? {0 0 8 8 4 0 8 8 0 4 4 8 2 0 4 4 0 2 2 4 1 0 2 2 0 1 1 2} : {0 0 1 1}}]
    foreach {left top across down} $passes {
        for {set y $top} {$y < [llength $matrix] && $left < $width} {incr y $down} {
            set row [lindex $matrix $y]
            if {$across > 1} {
                set row {}
                for {set x $left} {$x < $width} {incr x $across} {lappend row [lindex $matrix $y $x]}
            }
            append rows \0 [packed_row $row $bits]
        }
    }
    png_of $width [llength $matrix] $bits $colour_type $interlaced \
        [list {*}$chunks IDAT [zlib compress $rows]]
}

proc pgm {matrix {white 255}} {
    string cat "P5\n[llength [lindex $matrix 0]] [llength $matrix]\n$white\n" \
        {*}[lmap row $matrix {packed_row $row [expr {$white > 255 ? 16 : 8}]}]
}

# A TIFF of one strip, which follows the header. `tags` has a number, a type and values for each,
# and replaces those of an image of bytes. The types are s, i and q, as for `binary`, and a.
proc tif_of {width height strip {tags {}}} {
    set all [dict create 256 [list i $width] 257 [list i $height] 258 {s 8} 259 {s 1} 262 {s 1} \
        273 {i 8} 277 {s 1} 278 [list i $height] 279 [list i [string length $strip]]]
    foreach {tag type values} $tags {dict set all $tag [list $type $values]}
    append strip [string repeat \0 [expr {[string length $strip] % 2}]]
    set directory [expr {8 + [string length $strip]}]
    set apart ""
    foreach {tag entry} [lsort -integer -stride 2 $all] {
        lassign $entry type values
        set bytes [expr {$type eq "a" ? "$values\0" : [binary format $type* $values]}]
        set count [expr {$type eq "a" ? [string length $bytes] : [llength $values]}]
        if {[string length $bytes] > 4} {
            set at [expr {$directory + 6 + 12 * [dict size $all] + [string length $apart]}]
            append apart $bytes
            set bytes [binary format i $at]
        }
        append entries [binary format ssia4 $tag [dict get {a 2 s 3 i 4 q 12} $type] $count $bytes]
    }
    binary format a2sia*sa*ia* II 42 $directory $strip [dict size $all] $entries 0 $apart
}

proc tif {matrix {tags {}}} {
    tif_of [llength [lindex $matrix 0]] [llength $matrix] \
        [join [lmap row $matrix {packed_row $row 8}] {}] $tags
}

# The tags of cells of 30 m in UTM zone 33 north, with nodata 0.
set UTM_TAGS {33550 q {30 30 0} 33922 q {0 0 0 500000 5200000 0} 42113 a 0
    34735 s {1 1 0 3 1024 0 1 1 1025 0 1 1 3072 0 1 32633}}

proc every_image {matrix} {
    list png [png $matrix] pgm [pgm $matrix] tif [tif $matrix $::UTM_TAGS]
}

# These read through the connection `db`.
proc pixels {format bytes {options {}} {columns {x, y, value}}} {
    db eval "SELECT $columns FROM tilemap_read(@bytes, :format, nullif(:options, ''))"
}

proc image_facts {format bytes args} {
    set info [db onecolumn {SELECT tilemap_info(@bytes, :format)}]
    lmap path $args {db onecolumn {SELECT json_extract(:info, '$.' || :path)}}
}
