# How long an interrupt can wait: the longest time between two calls of the progress handler, in the
# first seconds of each long call.

source [file join $::HERE .. support long_calls.tcl]

proc note_poll {} {
    set now [clock microseconds]
    set ::longest_wait [expr {max($::longest_wait, $now - $::last_poll)}]
    set ::last_poll $now
    expr {$now > $::poll_deadline}
}

set side 1024
set last [expr {$side - 1}]
set far [expr {$side - 70}]
foreach {name call} $LONG_CALLS {
    line "the longest wait, $name" {
        if {[info commands waits] eq ""} {
            connect waits
            make_long_call_tables waits $side
            waits progress 100 note_poll
        }
        set ::longest_wait 0
        set ::last_poll [clock microseconds]
        set ::poll_deadline [expr {$::last_poll + ($::QUICK ? 1e6 : 3e6)}]
        try {
            waits eval "SELECT 1 FROM $call LIMIT 1"
        } on error message {
            if {![regexp {interrupted|max_memory|max_expanded} $message]} {error $message}
        }
        note_poll
        print "the longest wait, $name" [shown_time [expr {$::longest_wait / 1e6}]] {} {} {} \
            [verdict [expr {$::longest_wait / 1e6}] <= 0.2]
    }
}
if {[info commands waits] ne ""} {waits close}
