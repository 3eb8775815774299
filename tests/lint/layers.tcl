# Usage: layers.tcl FILE...
# Fails if a file of ext/ includes one of a higher layer, if modules include each other in a circle,
# or if a folder is crowded. A module is a header and the C file of the same name.

set LAYERS {base host world metric search index plan draw store api}
set MAX_C_FILES 15

proc layer {path} {
    lsearch -exact $::LAYERS [lindex [file split $path] 0]
}

set faults {}
foreach path [lmap path $argv {regsub {^ext/} $path {}}] {
    if {[file extension $path] eq ".c" && [incr sizes([file dirname $path])] == $MAX_C_FILES + 1} {
        lappend faults "[file dirname $path] has more than $MAX_C_FILES C files"
    }
    set channel [open ext/$path]
    set includes [regexp -all -inline -line {^#include "(.+)"} [read $channel]]
    close $channel
    foreach {- header} $includes {
        if {[layer $path] >= 0 && [layer $header] > [layer $path]} {
            lappend faults "$path includes $header, of a higher layer"
        }
        if {[file rootname $header] ne [file rootname $path]} {
            lappend uses([file rootname $path]) [file rootname $header]
        }
    }
}

proc visit {module trail} {
    if {$module in $trail} {
        lappend ::faults "a circle: [join [lrange $trail [lsearch -exact $trail $module] end] { > }]"
    } elseif {[incr ::visits($module)] == 1 && [info exists ::uses($module)]} {
        foreach used [lsort -unique $::uses($module)] {visit $used [list {*}$trail $module]}
    }
}
foreach module [lsort [array names uses]] {visit $module {}}

foreach fault $faults {puts stderr $fault}
exit [expr {[llength $faults] > 0}]
