# Runs the tests of every subject, each file in a process of its own and two at a time. Arguments
# choose some: a folder of tests/, a file by its name alone, or a file by its path. SKIP in the
# environment names folders to leave out.

set AT_ONCE 2
# These need a build or programs of their own, so each has its own make target.
set APART {browser faults hosts maps}
if {[info exists env(SKIP)]} {lappend APART {*}$env(SKIP)}

set here [file dirname [file normalize [info script]]]
set everyday [lmap file [lsort [glob -directory $here */*.test]] {
    if {[file tail [file dirname $file]] in $APART} continue
    set file
}]

proc chosen {name} {
    if {$name eq "all"} {
        return $::everyday
    }
    if {[string match */*.test $name] && [file exists $name]} {
        return [list $name]
    }
    set files [lsort [glob -nocomplain -directory $::here $name/*.test]]
    if {[llength $files] == 0} {
        set files [lsearch -all -inline $::everyday */[file rootname $name].test]
    }
    if {[llength $files] == 0} {
        puts stderr "no folder or file of tests is named $name"
        exit 1
    }
    return $files
}

set waiting [concat {*}[lmap name [expr {[llength $argv] ? $argv : "all"}] {chosen $name}]]
array set total {passed 0 failed 0 skipped 0}

proc report {file output died seconds} {
    # The last summary is the file's own: a failure may quote another run's.
    set summary {.*Total\s+\d+\s+Passed\s+(\d+)\s+Skipped\s+(\d+)\s+Failed\s+(\d+)}
    if {![regexp $summary $output -> passed skipped failed]} {
        lassign {0 0 1} passed skipped failed
    }
    if {$died && $failed == 0} {
        set failed 1
    }
    if {$failed || $skipped} {
        puts $output
    }
    set name [file join {*}[lrange [file split $file] end-1 end]]
    puts "$name: $passed passed[expr {$failed ? ", $failed FAILED" : ""}], $seconds s"
    foreach outcome {passed failed skipped} {
        incr ::total($outcome) [set $outcome]
    }
}

# A coroutine. A file's output is held until it ends, so that two files' lines do not mix.
proc run {file} {
    set begun [clock seconds]
    set pipe [open |[list [info nameofexecutable] $file 2>@1]]
    fconfigure $pipe -blocking 0
    fileevent $pipe readable [info coroutine]
    while {![eof $pipe]} {
        yield
        append output [read $pipe]
    }
    # Only a blocking close tells how the process ended.
    fconfigure $pipe -blocking 1
    set died [catch {close $pipe} cause]
    report $file [string trimright $output$cause] $died [expr {[clock seconds] - $begun}]
    incr ::running -1
}

# An error in a coroutine, such as a closed output, would otherwise leave the run waiting for ever.
proc bgerror {message} {
    catch {puts stderr $message}
    exit 1
}

set running 0
foreach file $waiting {
    while {$running == $AT_ONCE} {
        vwait running
    }
    incr running
    coroutine run[incr started] run $file
}
while {$running > 0} {
    vwait running
}

puts "$total(passed) passed, $total(failed) failed, $total(skipped) skipped"
exit [expr {$total(failed) > 0 || $total(passed) == 0}]
