# Usage: tilemap.tcl [TEXT], for the lines whose names hold that text.
#
# Processor time and peak memory of tilemap, with every row fetched. Memory is all that came from
# SQLite's allocator during the statement, the file's bytes included.

set WANTED [lindex $argv 0]
set argv {}
set HERE [file dirname [file normalize [info script]]]
source [file join $HERE .. support harness.tcl]
source [file join $HERE .. support worlds.tcl]
source [file join $HERE .. support tilemap.tcl]
source [file join $HERE .. support images.tcl]
source [file join $HERE lines.tcl]

# Digits from 1 to 9. Each row is another window on one random sequence.
proc noise {side} {
    expr {srand(1)}
    set digits [lindex [random_matrix [expr {64 * $side}] 1 {1 2 3 4 5 6 7 8 9}] 0]
    lmap row [lrepeat $side {}] {
        set from [expr {int(rand() * 63 * $side)}]
        lrange $digits $from $from+[expr {$side - 1}]
    }
}

proc infinite {format matrix} {
    for {set y 0} {$y < [llength $matrix]} {incr y 16} {
        set band [lrange $matrix $y $y+15]
        for {set x 0} {$x < [width $matrix]} {incr x 16} {
            lappend chunks $x $y [lmap row $band {lrange $row $x $x+15}]
        }
    }
    ${format}::map {infinite 1} [${format}::chunked Ground $chunks zlib]
}

# A rectangle over each 8 by 8 cells.
proc rectangles {matrix} {
    set side [expr {16 * [llength $matrix]}]
    for {set y 0} {$y < $side} {incr y 128} {
        for {set x 0} {$x < $side} {incr x 128} {
            lappend shapes "<object id='[incr id]' x='$x' y='$y' width='128' height='128'/>"
        }
    }
    tmx::map {infinite 1 tilewidth 16 tileheight 16} [tmx::objects {} {*}$shapes]
}

# Leaves the file in geo.tif, too.
proc geotiff {matrix args} {
    set channel [open [scratch plain.tif] wb]
    puts -nonewline $channel [tif $matrix $::UTM_TAGS]
    close $channel
    exec gdal_translate -q -ot Float32 -scale 0 9 0 1234.5 {*}$args $::SCRATCH/plain.tif [scratch geo.tif]
    file_bytes $::SCRATCH/geo.tif
}

proc stored {name bytes} {
    sqlite3 db [scratch $name.db]
    db eval {PRAGMA synchronous = OFF; CREATE TABLE file(data); INSERT INTO file VALUES (@bytes)}
    db close
    file join $::SCRATCH $name.db
}

# The statement is run `count` times in a round, and the figures are for one of them.
proc round {database sql {count 1}} {
    exec [file join $::BUILD stopwatch] database $database extension [file join $::BUILD tilemap] \
        sql $sql cold 1 count $count \
        trips {WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n} << \n
}

# A short round sees less of the machine's other work than a long one, so this takes the mean of many.
proc mean_round {database sql processes} {
    set seconds [lmap _ [lrepeat $processes {}] {dict get [round $database $sql] seconds}]
    list seconds [expr {[tcl::mathop::+ {*}$seconds] / $processes}]
}

# The scripts take turns, three times. Gives the figures of the middle round of each.
proc measure {args} {
    foreach turn {1 2 3} {
        foreach script $args {lappend rounds($script) [uplevel 1 $script]}
    }
    lmap script $args {lindex [lsort -real -index 1 $rounds($script)] 1}
}

proc must_end_at {figures side} {
    if {[lindex [dict get $figures totals] end] != $side - 1} {error "the last row is missing"}
}

proc gdal_round {} {
    list seconds [exec $::PYTHON -c [join {
        "import sys, time" "from osgeo import gdal" "start = time.process_time()"
        "gdal.Open(sys.argv\[1\]).ReadRaster()" "print(time.process_time() - start)"
    } \n] $::SCRATCH/geo.tif]
}

proc reading {format {options NULL}} {
    return "SELECT value, x, y FROM file, tilemap_read(data, '$format', $options)"
}

set small [noise 1024]
set large [noise 4096]
set TILED {-co TILED=YES -co COMPRESS=DEFLATE}

print "\n\[tilemap\]" ours beside theirs "  ratio" target
foreach {name options} [list "plain strips" {} "deflated tiles" $TILED "LZW strips" {-co COMPRESS=LZW}] {
    line "a 4096 square GeoTIFF in $name" {
        set bytes [geotiff $large {*}$options]
        set database [stored large $bytes]
        lassign [measure {round $database [reading tif]} \
            {round $database {SELECT cost, x, y FROM idle} 839} gdal_round] ours idle gdal
        must_end_at $ours 4096
        set idle_time [expr {[dict get $idle seconds] * 4096 ** 2 / 20000}]
        print_ratio "a 4096 square GeoTIFF in $name" 1 "1.5 idle + GDAL" <= [dict get $ours seconds] \
            [expr {1.5 * $idle_time + [dict get $gdal seconds]}]
        # SQLite holds the file once, as the argument, and the cursor holds a copy.
        set beside [expr {([dict get $ours peak] - 2 * [string length $bytes]) / 1e6}]
        print "  its memory beside the file, of which SQLite's cache is 2" [format %.1f $beside] MB {} {} \
            [verdict $beside <= 7]
    }
}

proc cost_surface {args} {
    file mkdir $::SCRATCH
    exec $::PYTHON [file join $::HERE cost_surface.py] $::BUILD $::SCRATCH {*}$args
}

line "a 4096 square GeoTIFF to one of totals" {
    set job [cost_surface 4096 default peer]
    print_ratio "a 4096 square GeoTIFF to one of totals" 5 "skimage's search" >= \
        [dict get $job seconds] [dict get $job peer]
}
foreach {side limit words} {8192 default "the default max_memory" 10000 4000000000 "a max_memory of 4 GB"} {
    line "$side square to totals, in $words" {
        set job [cost_surface $side $limit]
        print "$side square to totals, in $words" [shown_time [dict get $job seconds]] "in a process of" \
            [format "%.1f GB" [expr {[dict get $job peak] / 1e9}]] {} {}
    }
}

# SQLite itself spends longer on json_object() than tilemap_raster does on a row.
foreach {name options target} {"the info" info 3 "json_object" {json_object('like', info)} 3} {
    line "tilemap_raster with $name from a joined row" {
        set database [stored small [geotiff $small -a_srs EPSG:32633]]
        connect db $database tilemap
        db eval {CREATE TABLE source AS SELECT tilemap_info(data, 'tif') AS info FROM file;
                 CREATE TABLE cells AS SELECT x, y, value FROM file, tilemap_read(data, 'tif')}
        db close
        set call "SELECT length(tilemap_raster(x, y, value, 'tif', %s)), max(y) FROM %s"
        lassign [measure {round $database [format $call $options "source, cells"]} \
            {round $database [format $call "(SELECT $options FROM source)" cells]}] ours theirs
        must_end_at $ours 1024
        print_ratio "tilemap_raster with $name from a joined row" $target "a subquery" <= \
            [dict get $ours seconds] [dict get $theirs seconds]
    }
}

set CELLS {FROM file, tilemap_read(data, 'pgm')}
foreach {name writer sql} [list \
    text {delimited $matrix {}} [reading text] \
    movingai {movingai $matrix} [reading movingai] \
    csv {delimited $matrix ,} [reading csv] \
    asc {asc $matrix} [reading asc] \
    "tmx, csv" {tiled tmx $matrix} [reading tmx] \
    "tmx, zlib" {tiled tmx $matrix zlib} [reading tmx] \
    "tmx, infinite" {infinite tmx $matrix} [reading tmx] \
    "tmx, objects" {rectangles $matrix} [reading tmx {'{"objects":true}'}] \
    "tmj, array" {tiled tmj $matrix} [reading tmj] \
    "tmj, infinite" {infinite tmj $matrix} [reading tmj] \
    ldtk {ldtk::project [ldtk::level Cave [ldtk::layer Ground $matrix]]} [reading ldtk] \
    png {png $matrix} [reading png] \
    pgm {pgm $matrix} [reading pgm] \
    tif {geotiff $matrix {*}$TILED} [reading tif] \
    tilemap_png {pgm $matrix} "SELECT length(tilemap_png(x, y, value)), max(y) $CELLS" \
    tilemap_raster {pgm $matrix} "SELECT length(tilemap_raster(x, y, value, 'tif')), max(y) $CELLS" \
    tilemap_outline {pgm $matrix} "SELECT length(tilemap_outline(x, y)), max(y) $CELLS WHERE value > 1"] {
    line "16 times the cells, $name" {
        foreach size {small large} {
            set matrix [set $size]
            set databases($size) [stored $size [eval $writer]]
        }
        lassign [measure {round $databases(large) $sql} {mean_round $databases(small) $sql 8}] \
            ours theirs
        must_end_at $ours 4096
        print_ratio "16 times the cells, $name ([format %.0f [expr {[dict get $ours peak] / 1e6}]] MB)" \
            18 "1024 square" <= [dict get $ours seconds] [dict get $theirs seconds]
    }
}
puts "\n$TALLY(met) targets met, $TALLY(MISSED) missed; $TALLY(FAILED) lines failed."
file delete -force $SCRATCH
exit [expr {$TALLY(FAILED) > 0}]
