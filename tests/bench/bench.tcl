# Usage: bench.tcl [SECTION[:TEXT]...]
#
# Measures the targets of speed and memory, in the named files of sections/ or in all, and of those
# the lines whose names hold TEXT. A wrong answer fails the run. A missed target does not, because
# times depend on the machine. rules.mk lists the settings.
#
# A line compares two sides. Each is a process, and they take turns to run a round of trips. A side
# is a dictionary:
#
#   world    a name in support/worlds.py, or one given to `derive`
#   sql      is timed for each trip, with every row fetched; :x0 is the trip's column x0, and the
#            last value fetched is its total
#   trips    a query; by default the world's `trips`
#   count    how many of them; by default 1
#   setup    is run first, on a copy of the world
#   before   is run before each trip, and not timed
#   fresh    1: each trip has a new connection
#   cold     1: the first round is the only one, and nothing fills the caches for it
#   per      how many pieces of work a trip is
#   peer     a name in support/peers.py, or `libtcod`, answers
#   program  a command answers, as stopwatch.c does. It gets the world's file, `trips` and `count`
#   vectors  the value of ASTAR_VECTORS

set chosen $argv
set argv {}
set HERE [file dirname [file normalize [info script]]]
source [file join $HERE .. support harness.tcl]
source [file join $HERE .. support worlds.tcl]
source [file join $HERE sides.tcl]
source [file join $HERE lines.tcl]
source [file join $HERE calls.tcl]

set sections [lmap path [lsort [glob -directory [file join $HERE sections] *.tcl]] {
    file rootname [file tail $path]
}]
if {[llength $chosen] == 0} {set chosen $sections}
puts "CPU time on SQLite [sqlite3 -version], of $EXTENSION[expr {$QUICK ? ", in brief" : ""}]."
foreach choice $chosen {
    regexp {^([^:]*):?(.*)} $choice -> section WANTED
    if {$section ni $sections} {
        puts stderr "There is no section $section; choose from: $sections tilemap"
        exit 1
    }
    print "\n\[$section\]" ours beside theirs "  ratio" target
    apply [list {} [list source [file join $HERE sections $section.tcl]]]
    side::stop_all
}
puts "\n$TALLY(met) targets met, $TALLY(MISSED) missed; $TALLY(FAILED) lines failed."
file delete -force $SCRATCH
exit [expr {$TALLY(FAILED) > 0}]
