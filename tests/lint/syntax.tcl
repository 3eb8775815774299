# Usage: tclsh syntax.tcl FILE...
# Has Tcl compile each file, and the bodies of its procedures and tests, without running them. Tcl
# itself finds a syntax error only when it comes to that line.

# The word in braces that starts at `start`.
proc braced {text start} {
    set end $start
    while {[set end [string first \} $text $end+1]] >= 0} {
        set word [string range $text $start $end]
        if {[info complete $word]} {
            return [lindex $word 0]
        }
    }
}

proc bodies {command} {
    if {[regexp {^proc\s} $command] && [string is list $command]} {
        return [lrange $command end end]
    }
    if {![regexp {^test\s} $command]} {
        return {}
    }
    lmap match [regexp -all -inline -indices {\s-(?:setup|body|cleanup)\s+\{} $command] {
        braced $command [lindex $match 1]
    }
}

# The compiler puts the instruction `syntax` in place of what it cannot parse, after the message.
proc faults {script} {
    set code [tcl::unsupported::getbytecode lambda [list {} $script]]
    set faults {}
    set pushed {}
    foreach instruction [dict values [dict get $code instructions]] {
        if {[regexp {^push\d @(\d+)} $instruction -> literal]} {
            lappend pushed [lindex [dict get $code literals] $literal]
        } elseif {[lindex $instruction 0] eq "syntax"} {
            lappend faults [dict get [lindex $pushed end] -errorinfo]
        }
    }
    foreach command [dict get $code commands] {
        foreach body [bodies [dict get $command script]] {
            lappend faults {*}[faults $body]
        }
    }
    return $faults
}

set failed 0
foreach file $argv {
    set channel [open $file]
    fconfigure $channel -encoding utf-8
    foreach fault [faults [read $channel]] {
        puts "$file: $fault"
        set failed 1
    }
    close $channel
}
exit $failed
