# Runs tests/*.test, or those named as arguments, each in a process of its own.

set here [file dirname [file normalize [info script]]]
set files [lmap name $argv {file join $here [file rootname [file tail $name]].test}]
if {[llength $files] == 0} {
    set files [lsort [glob -directory $here *.test]]
}

array set total {passed 0 failed 0 skipped 0}
foreach file $files {
    set died [catch {exec [info nameofexecutable] $file 2>@1} output]
    set summary {Total\s+\d+\s+Passed\s+(\d+)\s+Skipped\s+(\d+)\s+Failed\s+(\d+)}
    if {![regexp $summary $output -> passed skipped failed]} {
        lassign {0 0 1} passed skipped failed
    }
    if {$died && $failed == 0} {
        set failed 1
    }
    puts [expr {$died || $failed || $skipped ? $output : "[file tail $file]: $passed passed"}]
    foreach outcome {passed failed skipped} {
        incr total($outcome) [set $outcome]
    }
}

puts "$total(passed) passed, $total(failed) failed, $total(skipped) skipped"
exit [expr {$total(failed) > 0 || $total(passed) == 0}]
