# Starts the processes that measure sides, and has them take turns.

set QUICK [expr {[environment QUICK 0] ne "0"}]
set EXTENSION [file normalize [environment EXTENSION [file join $BUILD astar]]]

namespace eval side {
    # Seconds of rounds for each side of a line. A side whose round takes longer runs only once.
    variable BUDGET [expr {$::QUICK ? 0.15 : 0.3}]
    variable MOST_ROUNDS 15
    variable pipes {}
    variable slow {}

    # A quick run is for tuning, and takes the slow peers' figures from the one before.
    variable MEMORY [file join $::BUILD worlds peers.tcl]
    if {$::QUICK && [file exists $MEMORY]} {source $MEMORY}

    proc remember {side rounds} {
        variable MEMORY
        variable slow
        dict set slow $side $rounds
        if {$::QUICK && [dict size [dict filter $side key peer]]} {
            set channel [open $MEMORY a]
            puts $channel [list dict set slow $side $rounds]
            close $channel
        }
    }

    proc count {side} {
        set count [dict get [dict merge {count 1} $side] count]
        expr {$::QUICK && $count > 4 ? max(4, $count / 4) : $count}
    }

    proc command {side} {
        set side [dict merge {trips {SELECT * FROM trips} peer {} extension {}} $side]
        dict set side count [count $side]
        dict with side {}
        if {$peer ni {{} libtcod}} {return [peer_command $peer $world $trips $count]}
        if {[info exists program]} {return [list {*}$program [world_file $world] $trips $count]}
        set database [world_file $world]
        if {[info exists setup]} {
            variable copies
            file copy $database [set database [scratch copy[incr copies].db]]
        }
        dict set side extension $::EXTENSION
        set vectors [expr {[info exists vectors] ? $vectors : [environment ASTAR_VECTORS {}]}]
        list env ASTAR_VECTORS=$vectors [file join $::BUILD stopwatch] database $database {*}$side
    }

    proc stop {side} {
        variable pipes
        lassign [dict get $pipes $side] pipe command
        dict unset pipes $side
        try {
            close $pipe
        } trap NONE {} {
            # GRASS talks on its standard error.
        } finally {
            if {[dict exists $side setup]} {scratch [file tail [lindex $command 4]]}
        }
    }

    proc stop_all {{kept {}}} {
        variable pipes
        foreach side [dict keys $pipes] {
            if {$side ni $kept} {stop $side}
        }
    }

    proc round {side} {
        variable pipes
        if {![dict exists $pipes $side]} {
            set command [command $side]
            dict set pipes $side [list [open |$command r+] $command]
        }
        set pipe [lindex [dict get $pipes $side] 0]
        if {[catch {puts $pipe {}; flush $pipe}] || [gets $pipe figures] < 0} {
            stop $side
            error "no answer"
        }
        return $figures
    }

    # The best round would flatter the faster side, which has time for more of them.
    proc median {rounds key} {
        set values [lsort -real [lmap round $rounds {dict get $round $key}]]
        set count [llength $values]
        expr {([lindex $values [expr {($count - 1) / 2}]] +
               [lindex $values [expr {$count / 2}]]) / 2.0}
    }

    proc spent {rounds} {
        tcl::mathop::+ 0 {*}[lmap round $rounds {
            expr {[dict get $round seconds] * [llength [dict get $round totals]]}
        }]
    }

    # The figures of each side: its first round's, with the median times. A side that the line
    # before had too is still running, and has its map.
    proc measure {args} {
        variable BUDGET
        variable MOST_ROUNDS
        variable slow
        stop_all $args
        foreach side $args {
            set rounds($side) [expr {[dict exists $slow $side] ? [dict get $slow $side] : ""}]
        }
        for {set turn 0} {$turn < $MOST_ROUNDS} {incr turn} {
            foreach side $args {
                if {[spent $rounds($side)] > $BUDGET} continue
                if {$turn > 0 && [dict exists $side cold]} continue
                lappend rounds($side) [round $side]
                if {$turn == 0 && [spent $rounds($side)] > 3 * $BUDGET} {
                    remember $side $rounds($side)
                }
            }
        }
        lmap side $args {
            set figures [lindex $rounds($side) 0]
            foreach key [dict keys [dict filter $figures key seconds clock]] {
                dict set figures $key [expr {
                    [median $rounds($side) $key] / [dict get [dict merge {per 1} $side] per]
                }]
            }
            set figures
        }
    }
}
