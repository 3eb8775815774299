# What the tests on public data share.

source [file join [file dirname [info script]] .. support trials.tcl]
source [file join [file dirname [info script]] .. support worlds.tcl]

testConstraint sharedMaps [file exists $MAPS]
set STRIDE [environment STRIDE 1]

proc open_world {name} {
    connect db [world_file $name] astar -readonly 1
    db nullvalue NULL
}

# What a peer of peers.py answers to the rows of a query.
proc peer_totals {peer world trips} {
    dict get [exec -ignorestderr {*}[peer_command $peer $world $trips 1000] << \n \
        2> [scratch peer.log]] totals
}

proc must_match {ours theirs {tolerance 1e-9}} {
    must {[llength $ours] == [llength $theirs] && [llength $ours] > 0}
    foreach our $ours their $theirs {
        must_cost "total [incr number]" $our [expr {double($their)}] $tolerance
    }
}
