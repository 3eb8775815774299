# Tests that let a fault strike a call at each moment in turn. inject.c says what must hold.

source [file join [file dirname [info script]] .. support harness.tcl]

# Makes the file that the trials start from.
proc database {name sql} {
    set path [scratch $name]
    sqlite3 maker $path
    maker eval "PRAGMA page_size = 512; $sql"
    maker close
    return $path
}

proc inject {fault database extension before call after} {
    exec [file join $::BUILD inject] $fault $database $extension $before $call $after 2>@1
}

# Passes if the fault made the call fail at least once, and all was well each time. The options are
# -before and -after, for SQL; and -error, for a call that is refused even when undisturbed.
proc survives {fault name database extension call args} {
    set options [dict merge {-before {} -after {} -error ok} $args]
    set command [list inject $fault $database $extension \
        [dict get $options -before] $call [dict get $options -after]]
    test "$fault: $name" {} -body $command -match regexp \
        -result "^\[1-9\]\\d* failed, \\d+ came through; undisturbed: [dict get $options -error]"
}
