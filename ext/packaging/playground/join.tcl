# Usage: tclsh join.tcl PAGE NAME FILE...
# Prints the page with each file in the place of its @NAME@.

proc text_of {path} {
    set channel [open $path]
    fconfigure $channel -encoding utf-8
    try {read -nonewline $channel} finally {close $channel}
}

set parts {}
foreach {name path} [lassign $argv page] {
    lappend parts @$name@ [text_of $path]
}
fconfigure stdout -encoding utf-8
puts [string map $parts [text_of $page]]
