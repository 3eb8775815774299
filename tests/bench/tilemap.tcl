# Processor time and peak memory of tilemap, for each format at two sizes. The larger map has 16
# times the cells, so a ratio near 16 is linear.
#
# Each run is a process of its own. Its memory is all that came from SQLite's allocator, the file's
# bytes included.

set argv {}
source [file join [file dirname [info script]] .. support harness.tcl]
source [file join $ROOT tests support tilemap.tcl]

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

# Returns seconds and megabytes.
proc run {format path aggregate check} {
    set output [shell [join [list ".load build/tilemap" ".timer on" ".stats on" \
        "SELECT 'right', $aggregate AND count(*) = $check" \
        "FROM tilemap_read(readfile('$path'), '$format');"] \n]]
    if {![regexp {right\|1.*Memory Used: +\d+ \(max (\d+)\).*user (\S+) sys (\S+)} $output \
            -> bytes user system]} {
        error "$format was misread: $output"
    }
    list [expr {$user + $system}] [expr {$bytes / 1e6}]
}

# The middle one of three runs.
proc measure {format text aggregate check} {
    set path [scratch level]
    set channel [open $path wb]
    puts -nonewline $channel $text
    close $channel
    lindex [lsort -real -index 0 [lmap _ {1 2 3} {run $format $path $aggregate $check}]] 1
}

set cases {
    text text {delimited $matrix {}}
    movingai movingai {movingai $matrix}
    csv csv {delimited $matrix ,}
    asc asc {asc $matrix}
    {tmx, csv} tmx {tiled tmx $matrix}
    {tmx, zlib} tmx {tiled tmx $matrix zlib}
    {tmx, infinite} tmx {infinite tmx $matrix}
    {tmj, array} tmj {tiled tmj $matrix}
    {tmj, infinite} tmj {infinite tmj $matrix}
    ldtk ldtk {ldtk::project [ldtk::level Cave [ldtk::layer Ground $matrix]]}
    {text to PNG} text {delimited $matrix {}}
}

set matrices [list [noise 1024] [noise 4096]]
set layout "%-14s %9s %9s %6s %10s %10s %6s"
puts [format $layout tilemap "1024, s" "4096, s" ratio "1024, MB" "4096, MB" ratio]
foreach {name format writer} $cases {
    set aggregate [expr {[string match *PNG $name] ? "length(tilemap_png(x, y, value))"
                                                   : "max(x) = max(y) AND count(value)"}]
    lassign [concat {*}[lmap matrix $matrices {
        measure $format [eval $writer] $aggregate [expr {[llength $matrix] ** 2}]
    }]] small_time small_memory time memory
    puts [format $layout $name {*}[format "%.3f %.2f %.1f %.1f %.0f %.1f" \
        $small_time $time [expr {$time / $small_time}] \
        $small_memory $memory [expr {$memory / $small_memory}]]]
}
file delete -force $SCRATCH
