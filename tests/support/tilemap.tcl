# Writers of level files, and a reader of PNGs. A matrix is a list of rows.

proc width {matrix} {
    llength [lindex $matrix 0]
}

proc random_matrix {width height values} {
    lmap y [lrepeat $height {}] {
        lmap x [lrepeat $width {}] {lindex $values [expr {int(rand() * [llength $values])}]}
    }
}

proc delimited {matrix separator} {
    join [lmap row $matrix {join $row $separator}] \n
}

proc movingai {matrix} {
    return "type octile\nheight [llength $matrix]\nwidth [width $matrix]\nmap\n[delimited $matrix {}]\n"
}

proc asc {matrix {extra {}}} {
    string cat "ncols [width $matrix]\nnrows [llength $matrix]\n" \
        "xllcorner 100\nyllcorner -2.5\ncellsize 30\n$extra[delimited $matrix { }]\n"
}

# A zstd frame of stored blocks, which takes no compressor to write.
proc zstd_frame {bytes} {
    set frame [binary format ic2 0xfd2fb528 {0 0x38}]
    set size [string length $bytes]
    for {set at 0} {$at < $size} {incr at 65536} {
        set block [string range $bytes $at $at+65535]
        set header [expr {[string length $block] << 3 | ($at + 65536 >= $size)}]
        append frame [binary format sc $header [expr {$header >> 16}]] $block
    }
    return $frame
}

# An encoding is csv, xml, base64, or the name of a compression.
proc encoded {matrix encoding} {
    if {$encoding eq "csv"} {
        return [join [lmap row $matrix {join $row ,}] ,\n]
    }
    if {$encoding eq "xml"} {
        return [join [lmap id [concat {*}$matrix] {
            expr {$id ? "<tile gid='$id'/>" : "<tile/>"}
        }] \n]
    }
    set bytes [join [lmap row $matrix {binary format i* $row}] {}]
    binary encode base64 [switch $encoding {
        base64 {set bytes}
        zlib {zlib compress $bytes}
        gzip {zlib gzip $bytes}
        zstd {zstd_frame $bytes}
    }]
}

proc encoding_fields {encoding} {
    switch $encoding {
        xml {}
        csv - base64 {list encoding $encoding}
        default {list encoding base64 compression $encoding}
    }
}

proc element {name attributes {content {}}} {
    set tag [concat $name {*}[lmap {key value} $attributes {string cat $key=\" $value \"}]]
    return "<$tag>\n$content\n</$name>"
}

# Takes JSON values.
proc object {args} {
    return "{[join [lmap {key value} $args {string cat \"$key\": $value}] ,]}"
}

proc elements {args} {
    return "\[[join $args ,]\]"
}

proc quoted {dictionary} {
    dict map {key value} $dictionary {
        expr {[string is double -strict $value] ? [list $value] : "\"$value\""}
    }
}

proc size {matrix} {
    list width [width $matrix] height [llength $matrix]
}

# The parts of a Tiled map, in either format. `chunks` is a list of x, y and matrix.
namespace eval tmx {
    proc layer {name matrix {encoding csv}} {
        element layer [list name $name {*}[size $matrix]] \
            [element data [encoding_fields $encoding] [encoded $matrix $encoding]]
    }
    proc chunked {name chunks {encoding csv}} {
        element layer [list name $name] [element data [encoding_fields $encoding] \
            [join [lmap {x y matrix} $chunks {
                element chunk [list x $x y $y {*}[size $matrix]] [encoded $matrix $encoding]
            }] \n]]
    }
    proc group {name args} {
        element group [list name $name] [join $args \n]
    }
    # `kind` names the shape, if it is not a rectangle or a tile. `points` is a list of x and y.
    proc shape {attributes {kind {}} {points {}} {properties {}}} {
        set content [expr {$kind eq "" ? "" :
            [element $kind [list points [join [lmap {x y} $points {string cat $x , $y}]]]]}]
        element object $attributes $content[properties $properties]
    }
    proc properties {pairs} {
        element properties {} [join [lmap {name value} $pairs {
            element property [list name $name type int value $value]
        }]]
    }
    proc objects {attributes args} {
        element objectgroup $attributes [join $args \n]
    }
    proc tile {attributes properties args} {
        element tile $attributes [properties $properties][objects {} {*}$args]
    }
    proc tileset {attributes args} {
        element tileset $attributes [join $args \n]
    }
    proc offset_tileset {attributes offset args} {
        tileset $attributes [element tileoffset $offset] {*}$args
    }
    proc template {shape {tileset {}}} {
        element template {} $tileset$shape
    }
    proc tiled_map {attributes tilesets args} {
        map $attributes {*}$tilesets {*}$args
    }
    proc shifted {attributes args} {
        element group $attributes [join $args \n]
    }
    proc map {attributes args} {
        element map $attributes [join $args \n]
    }
}

namespace eval tmj {
    proc data {matrix encoding} {
        format [expr {$encoding eq "csv" ? {[%s]} : {"%s"}}] [encoded $matrix $encoding]
    }
    proc tile_layer {name encoding args} {
        object {*}$args {*}[quoted [list {*}[encoding_fields $encoding] name $name type tilelayer]]
    }
    proc layer {name matrix {encoding csv}} {
        tile_layer $name $encoding data [data $matrix $encoding] {*}[size $matrix]
    }
    proc chunked {name chunks {encoding csv}} {
        tile_layer $name $encoding chunks [elements {*}[lmap {x y matrix} $chunks {
            object data [data $matrix $encoding] {*}[size $matrix] x $x y $y
        }]]
    }
    proc group {name args} {
        object layers [elements {*}$args] name \"$name\" type {"group"}
    }
    proc shape {attributes {kind {}} {points {}} {properties {}}} {
        set mark [expr {[string match poly* $kind] ?
            [elements {*}[lmap {x y} $points {object x $x y $y}]] : $kind eq "text" ? "{}" : "true"}]
        object {*}[quoted $attributes] {*}[expr {$kind eq "" ? "" : [list $kind $mark]}] \
            properties [properties $properties]
    }
    proc properties {pairs} {
        elements {*}[lmap {name value} $pairs {object name \"$name\" type {"int"} value $value}]
    }
    proc objects {attributes args} {
        object objects [elements {*}$args] type {"objectgroup"} {*}[quoted $attributes]
    }
    proc tile {attributes properties args} {
        object {*}[quoted $attributes] properties [properties $properties] \
            objectgroup [objects {} {*}$args]
    }
    proc tileset {attributes args} {
        object {*}[quoted $attributes] tiles [elements {*}$args]
    }
    proc offset_tileset {attributes offset args} {
        object {*}[quoted $attributes] tileoffset [object {*}$offset] tiles [elements {*}$args]
    }
    proc template {shape {tileset null}} {
        object object $shape tileset $tileset
    }
    proc tiled_map {attributes tilesets args} {
        object layers [elements {*}$args] tilesets [elements {*}$tilesets] {*}[quoted $attributes]
    }
    proc shifted {attributes args} {
        object layers [elements {*}$args] type {"group"} {*}[quoted $attributes]
    }
    proc map {attributes args} {
        object layers [elements {*}$args] {*}[quoted $attributes]
    }
}

# A Tiled map of one layer.
proc tiled {format matrix {encoding csv}} {
    ${format}::map [size $matrix] [${format}::layer Ground $matrix $encoding]
}

namespace eval ldtk {
    proc layer {name matrix {grid 16}} {
        object __identifier \"$name\" __type {"IntGrid"} __cWid [width $matrix] \
            __cHei [llength $matrix] __gridSize $grid intGridCsv [tmj::data $matrix csv]
    }
    # A tile is a list of its position in pixels, its id and its flip bits.
    proc tiles {name width height args} {
        object __identifier \"$name\" __type {"Tiles"} __cWid $width __cHei $height __gridSize 16 \
            autoLayerTiles {[]} gridTiles [elements {*}[lmap tile $args {
                lassign $tile x y id flips
                object px \[$x,$y\] t $id f $flips
            }]]
    }
    proc entities {name args} {
        object __identifier \"$name\" __type {"Entities"} __gridSize 16 \
            entityInstances [elements {*}$args]
    }
    proc entity {class iid px pivot width height {fields {}}} {
        object __identifier \"$class\" iid \"$iid\" px \[$px\] __pivot \[$pivot\] width $width \
            height $height fieldInstances [elements {*}[lmap {name value} $fields {
                object __identifier \"$name\" __value $value
            }]]
    }
    # Adds members to any of these.
    proc with {object args} {
        return [string range [::object {*}$args] 0 end-1],[string range $object 1 end]
    }
    proc level {name args} {
        object identifier \"$name\" externalRelPath null layerInstances [elements {*}$args]
    }
    proc project {args} {
        object levels [elements {*}$args] worlds {[]}
    }
}

# The same matrix of digits from 1 to 9, as a list of format and file.
proc every_format {matrix} {
    list text [delimited $matrix {}]\n csv [delimited $matrix ,]\n movingai [movingai $matrix] \
        asc [asc $matrix] tmx [tiled tmx $matrix] tmj [tiled tmj $matrix] \
        ldtk [ldtk::project [ldtk::level Cave [ldtk::layer Ground $matrix]]]
}

# The x, y and value of each cell of a matrix, but for those that are `empty`.
proc matrix_cells {matrix {empty 0} {left 0} {top 0}} {
    set cells {}
    foreach row $matrix {
        set x $left
        foreach value $row {
            if {$value ne $empty} {lappend cells $x $top $value}
            incr x
        }
        incr top
    }
    return $cells
}

# These read through the connection `db`. They pass text as a file would hold it, in UTF-8.
proc cells {format text {options {}} {columns {x, y, value}}} {
    set data [encoding convertto utf-8 $text]
    db eval "SELECT $columns FROM tilemap_read(@data, :format, nullif(:options, ''))"
}

proc objects {format text columns {options {}}} {
    db eval "SELECT $columns FROM tilemap_objects(:text, :format, nullif(:options, ''))"
}

# Options that hold the named files, and the other members in `args`.
proc with_files {files args} {
    object {*}$args files [object {*}[dict map {name text} $files {
        db onecolumn {SELECT json_quote(CAST(:text AS TEXT))}
    }]]
}

proc file_bytes {path} {
    set channel [open $path rb]
    try {read $channel} finally {close $channel}
}

proc facts {format text args} {
    set data [encoding convertto utf-8 $text]
    lmap path $args {db onecolumn {SELECT json_extract(tilemap_info(@data, :format), '$.' || :path)}}
}

# A test that `script` fails with a message that matches `pattern`.
proc refuses {name script pattern} {
    tailcall test $name {} -body $script -returnCodes error -match glob -result "tilemap: $pattern"
}

# A matrix of rrggbb, with - for a transparent pixel. It knows RGBA and the filters None and Up.
proc png_pixels {png} {
    if {[string range $png 0 7] ne "\x89PNG\r\n\x1a\n"} {error "not a PNG"}
    for {set at 8} {$at < [string length $png]} {incr at [expr {$size + 12}]} {
        binary scan $png @${at}Ia4 size type
        binary scan $png @${at}x8a${size}Iu body check
        if {[zlib crc32 $type$body] != $check} {error "bad checksum in $type"}
        append chunks($type) $body
    }
    binary scan $chunks(IHDR) IIcc width height depth colour_type
    if {$depth != 8 || $colour_type != 6 || ![info exists chunks(IEND)]} {error "not whole RGBA"}
    set bytes [zlib decompress $chunks(IDAT)]
    set stride [expr {4 * $width}]
    set row [lrepeat $stride 0]
    set rows {}
    for {set y 0} {$y < $height} {incr y} {
        binary scan $bytes @[expr {$y * ($stride + 1)}]ccu$stride filter stored
        set above [dict get {0 0 2 1} $filter]
        set row [lmap byte $stored up $row {expr {($byte + $above * $up) & 255}}]
        lappend rows [lmap {r g b a} $row {
            dict get [list 0 - 255 [format %02x%02x%02x $r $g $b]] $a
        }]
    }
    return $rows
}
