# What every test file starts with: tcltest, connections that have an extension loaded, the shell.

package require tcltest 2.5
package require sqlite3
namespace import tcltest::*

proc environment {name default} {
    expr {[info exists ::env($name)] ? $::env($name) : $default}
}

set ROOT [file normalize [file join [file dirname [info script]] .. ..]]
set BUILD [file join $ROOT [environment BUILD build]]
set SHARED [file join [file dirname $ROOT] shared]
set SCRATCH [file join $BUILD scratch [pid]]
file mkdir $SCRATCH
configure -tmpdir $SCRATCH {*}$argv
set CONNECTED {}

# Opens the command `name` on a database, with the extensions loaded.
proc connect {name {path :memory:} {extensions astar} args} {
    sqlite3 $name $path {*}$args
    dict set ::CONNECTED $name {}
    $name enable_load_extension 1
    foreach extension $extensions {
        set library [file join $::BUILD $extension]
        $name eval {SELECT load_extension($library)}
    }
}

# A path for a file that lasts until the test file ends. Whatever was there is removed.
proc scratch {name} {
    set path [file join $::SCRATCH $name]
    file delete -force $path $path-journal $path-wal $path-shm
    return $path
}

# Runs a script in the sqlite3 shell, from the project's root, and returns all that it prints.
# `.load build/...` loads from the build under test.
proc shell {script {database :memory:}} {
    set script [string map [list ".load build/" ".load $::BUILD/"] $script]
    set before [pwd]
    cd $::ROOT
    set pipe [open |[list [environment SQLITE3 sqlite3] -init /dev/null -batch $database \
        << [encoding convertto utf-8 $script\n] 2>@1]]
    cd $before
    fconfigure $pipe -encoding utf-8
    set output [read -nonewline $pipe]
    # An SQL error is output like any other. A crash is not.
    if {[catch {close $pipe} message details]} {
        lassign [dict get $details -errorcode] kind - status
        if {$kind ne "CHILDSTATUS" || $status != 1} {
            error "the shell died: $message\n$output"
        }
    }
    return $output
}

# Ends a test file. The connections are closed, so that the sanitizer sees what outlives them. In an
# open one it would take an empty array for a leak, as its pointer is past the end of its block.
proc finish {} {
    foreach name [dict keys $::CONNECTED] {
        if {[info commands $name] ne ""} {$name close}
    }
    file delete -force $::SCRATCH
    cleanupTests
}
