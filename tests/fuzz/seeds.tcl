# Usage: seeds.tcl TARGET FOLDER. Writes the inputs that a target starts from.

set here [file dirname [info script]]
source $here/../support/tilemap.tcl
source $here/../support/images.tcl
source $here/../support/lines.tcl
expr {srand(1)}

set SMALL {{1 0 2} {3 2147483652 0}}
set HEXES {width 3 height 2 orientation hexagonal staggeraxis y staggerindex odd tilewidth 8
    tileheight 8 infinite 0}
set TSX {<tileset firstgid="3" name="t"><tile id="1" class="a"><properties>
<property name="cost" type="float" value="1.5"/><property name="n" type="int" value="-2"/>
<property name="ok" type="bool" value="true"/><property name="s">two &amp; lines</property>
<property name="c" type="class"><properties><property name="o" type="object" value="4"/>
</properties></property></properties></tile><tile id="2" type="b"/></tileset>}
set TSJ {{"firstgid":3,"name":"t","tilewidth":8,"tiles":[{"id":1,"class":"a","properties":[
{"name":"cost","type":"float","value":1.5},{"name":"ok","type":"bool","value":true},
{"name":"c","type":"class","value":{"s":"\u00e9"}}]},{"id":2,"type":"b"}]}}

proc tiled_seeds {format encodings} {
    foreach encoding $encodings {
        lappend seeds [${format}::map $::HEXES \
            [${format}::group G [${format}::layer A $::SMALL $encoding]]]
        lappend seeds [${format}::map {width 3 height 2 infinite 1} \
            [${format}::chunked B [list -3 0 $::SMALL 0 2 $::SMALL] $encoding]]
    }
    return $seeds
}

proc object_seeds {format} {
    set shapes [list [${format}::shape {id 1 x 3 y 4 width 20 height 9 rotation 30} {} {} {a 1}] \
        [${format}::shape {id 2 gid 2 x 8 y 8}] \
        [${format}::shape {x 1 y 2} polygon {0 0 20 3 -9 17}] \
        [${format}::shape {rotation 90} polyline {0 0 30 9}] \
        [${format}::shape {width 30 height 12} capsule]]
    set tileset [${format}::tileset {firstgid 1 tilewidth 8 objectalignment top} \
        [${format}::tile {id 1 type a} {b 2} [lindex $shapes 2]]]
    lmap map [list "$::HEXES hexsidelength 4" [dict replace $::HEXES orientation isometric] \
        [dict replace $::HEXES orientation oblique skewx 2]] {
        ${format}::tiled_map $map [list $tileset] [${format}::shifted {offsetx 5 offsety -9} \
            [${format}::layer A $::SMALL] [${format}::objects {name O} {*}$shapes]]
    }
}

proc noise {count size} {
    lmap bytes [random_matrix $size $count [lsearch -all [lrepeat 256 x] x]] {
        binary format c* $bytes
    }
}

proc seeds {target} {
    switch $target {
        text {list "#.#\n..\n" "\xef\xbb\xbf\xc3\xa9\xe2\x96\x88\r\n\xf0\x9f\x8c\xb2\r"}
        csv {list "1,2.5\n,-3e2\n" "\"a\"\"b\";#\r\n\"1\";\r\n" "x\ty\n1\t2\n"}
        lines {
            set line {{0 0} {3 0} {3 4} {0 0} {9 4}}
            list [wkb $line] [wkb {{1 2 3} {4 5 6}} big 1002] [geojson $line] \
                [geopackage_blob [wkb_multi [list [wkb $line] [wkb {{3 0} {179.5 80}} big]]] 4326]
        }
        movingai {list [movingai {{. @ T} {G S W}}]}
        asc {
            list [asc $::SMALL] [asc {{1.5 -1} {nan 2e3}} "NODATA_value -1\n"] \
                "ncols 1\nnrows 1\nxllcenter 1\nyllcenter 2\ndx 3\ndy 4\n5\n"
        }
        tmx {
            list {*}[tiled_seeds tmx {csv xml base64 zlib gzip zstd}] {*}[object_seeds tmx] \
                [tmx::map $::HEXES $::TSX {<tileset firstgid="9" source="a.tsx"/>}]
        }
        tmj {
            list {*}[tiled_seeds tmj {csv base64 zlib gzip zstd}] {*}[object_seeds tmj] \
                [object width 1 height 1 layers {[]} \
                    tilesets [elements $::TSJ {{"firstgid":9,"source":"a.tsj"}}]]
        }
        tsx {list $::TSX "<?xml version='1.0' encoding='ISO-8859-1'?>$::TSX"}
        tsj {list $::TSJ}
        ldtk {
            set level [ldtk::level L [ldtk::layer A {{1 0} {2 3}}] [ldtk::layer B {{4}} 32]]
            set things [ldtk::entities E [ldtk::entity Door d 8,8 0.5,1 32 16 {a 1 b {[null]}}]]
            list $level [ldtk::project $level] \
                [ldtk::with [ldtk::level M $things [ldtk::tiles T 2 2 {0 0 1 0} {-3 9 0 2}]] \
                    worldX 24 worldY -16 worldDepth 1] \
                [ldtk::project {{"identifier":"M","externalRelPath":"m","layerInstances":null}}] \
                [object levels {[]} worlds [elements [object identifier {"W"} levels \[$level\]]]]
        }
        files {
            concat [list $::TSX $::TSJ] {*}[lmap format {tmx tmj} {
                list [${format}::template [${format}::shape {name a} polygon {0 0 9 0 0 9} {b 1}]] \
                    [${format}::template [${format}::shape {gid 3 width 8}] \
                        [${format}::tileset {firstgid 2 source ../s}]]
            }]
        }
        png {
            list [png {{1 2} {3 0}} 2 0 [list tRNS \0\3] 1] [png {{{1 2 3 4}}} 16 6] \
                [png {{0 1}} 1 3 [list PLTE abcdef tRNS \0]]
        }
        pgm {list [pgm {{1 2} {3 4}}] [pgm {{1 300}} 999] "P2 #a\n2 1 9\n1 2\n"}
        tif {
            list [tif {{1 0} {2 3}} $::UTM_TAGS] [tif {{1 2}} {258 s 4 34737 a name| 34736 q 1}] \
                [tif_of 2 1 abcdefgh {277 s 4 258 s {8 8 8 8} 262 s 2 338 s 2}] \
                [tif_of 2 1 [zlib compress abcdefgh] {258 s 32 339 s 3 259 s 8 42113 a nan}] \
                [tif_of 17 1 [string repeat a 32] {258 s 1 322 i 16 323 i 16 324 i {8 0} 325 i {32 0}}]
        }
        results {
            list \1\0\0\1\1\2\14 "\2\0\0\1\1\2\3\2\1\6{\"scale\":2,\"min\":0,\"max\":9}" \
                {*}[lmap like {
                    {"origin":[1,2],"cell_size":[3,4]}
                    {"transform":[0,1,0,0,0,-1],"nodata":1,
                     "crs":{"epsg":1,"geo_keys":[1,1,0,1,1025,0,1,2],"geo_doubles":[1],"geo_text":"a"}}
                } {string cat \1\0\0\1\1\2\3 "{\"like\":{\"width\":3,\"height\":3,$like}}"}]
        }
        options {
            list {{}} {{"moves":8,"diagonal":1.5,"cut_corners":1,"step_cost":"mean"}} \
                {{"moves":"hex-odd-r","wrap":{"x":6,"y":6},"avoid":[[1,1],[2,3]]}} \
                {{"size":2,"turn_cost":0.5,"facing":"N","goal_facing":"E"}} \
                {{"climb":1,"descend":0.5,"max_climb":2,"max_descend":3,"links":"portals"}} \
                {{"columns":{"x":"y","y":"x","cost":"kind"},"costs":{"k0":1,"k1":null,"*":2}}} \
                {{"columns":{"cost":"kind"},"costs":"prices","walls":["k2",-1],"cache":false}} \
                {{"where":{"level":1},"min_cost":0.5,"avoid":"spots","landmarks":2}} \
                {{"strict":false,"within":2,"partial":true,"max_cost":9,"max_expanded":7}} \
                {{"moves":16,"crossings":"fences","extra_cost":[[1,0,2.5]],"snap":2}} \
                {{"moves":"any","cell_size":[10,30],"walls":[{"below":0},{"above":2}]}} \
                {{"moves":"staggered-odd-r","slope_cost":[[-2,1],[0,0],[3,9]],"spacing":[1,1]}} \
                {{"moves":26,"slope_cost":"tobler","cell_size":[1,2,3]}} {{"goal_cost":true}} \
                {{"doors":[[2,0,"a"],[2,1,7]],"keys":[[0,3,"a"]],"holding":[7],"rows":"corners"}} \
                {{"window":{"x":[-1,7],"y":[0,4]},"missing":2,"size":[2,1]}} \
                {{"blocks":{"size":1},"columns":{"cost":"kind"},"costs":{"*":1}}} \
                {{"select":"next_x","type":"i2","fill":-1,"reverse":true}} \
                {{"cell_size":{"degrees":[1,-2],"latitude":70}}} {{"on_arrival":"leave"}} \
                {{"nodes":"places","degrees":false}} {{"overlap":1}} \
                {{"order":"given","finish":"start"}} {{"horizon":3,"effort":0.1}} \
                {{"algorithm":"astar","weight":1.5,"nodes":"places","stats":true}} \
                {{"estimate":"SELECT 5 - :state","goal_sql":"SELECT :state = 4"}} \
                {{"format":"svg","explored":true,"animate":true,"algorithm":"random"}}
        }
        values {
            set npy "\x93NUMPY\1\0\100\0[format %-64s \
                {{'descr':'<i2','fortran_order':False,'shape':(2,1,2)}}]\1\0\2\0\7\0\3\0"
            list \0\0\0\0..#\n.9.\r\n \0\1\1\0\xc2\xb7#\n1\xcc\x81 \0\3\0\0$npy \2\0\0\1$npy \
                "\0\2\1\0\[\[1,2.5e0,null\],\[\"1\",\"\\u0041\",NaN\]\]" "\3\0\1\0\[true,false,null,true\]" \
                "\4\0\0\1\[\".#\",\"2\"\]" "\7\0\1\1\[\[\[1,300\]\],\[\[2\]\]\]" \5\1\0\0h\0\1\0\2\0\3\xff\xff \
                \6\0\0\0\0\0\x80\x3f\0\0\x80\x7f
        }
        arguments {noise 40 40}
        index {noise 40 60}
        routes {noise 40 150}
    }
}

lassign $argv target folder
file mkdir $folder
foreach seed [seeds $target] {
    set file [open $folder/seed-[incr count] wb]
    puts -nonewline $file $seed
    close $file
}
