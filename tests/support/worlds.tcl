# The large worlds of worlds.py as database files, and the peers of peers.py. A file is made on
# first use, and kept for as long as its recipe is the same. Needs harness.tcl.

# Debian's packages are for its own Python, which need not be the first on the PATH.
set PYTHON /usr/bin/python3
set MAPS [file join $SHARED maps]
set UNIFORM {brc202d den520d Aftershock Berlin_0_1024 maze512-8-0 random512-20-0 16room_000}

# Names a world that is another one after a script. The script has no extension to call.
proc derive {name base script} {
    set ::DERIVED($name) [list $base $script]
}

proc world_file {name} {
    set generator [file join $::ROOT tests support worlds.py]
    if {[info exists ::DERIVED($name)]} {
        lassign $::DERIVED($name) base script
        set recipe [list [world_file $base] $script]
    } else {
        if {![regexp {^(noise\d*|real|rooms|corridor|tower)$} $name] && ![file exists $::MAPS]} {
            throw SKIPPED "needs ../shared/maps"
        }
        set channel [open $generator]
        set recipe [read $channel]
        close $channel
    }
    set folder [file join $::BUILD worlds]
    set path [file join $folder $name.[format %08x [zlib crc32 $recipe]].db]
    if {[file exists $path]} {return $path}
    file mkdir $folder
    set draft [scratch draft.db]
    if {[info exists script]} {
        file copy [world_file $base] $draft
        sqlite3 draft $draft
        try {draft eval "PRAGMA synchronous = OFF; $script"} finally {draft close}
    } else {
        exec $::PYTHON $generator $name $draft $::MAPS
    }
    # Another process may have made the same file meanwhile, and be using it.
    foreach older [glob -nocomplain -directory $folder $name.*.db] {
        if {$older ne $path} {file delete $older}
    }
    file rename -force $draft $path
    return $path
}

proc peer_command {peer world trips count} {
    set command [list $::PYTHON [file join $::ROOT tests support peers.py] \
        $peer [world_file $world] $trips $count]
    expr {[string match grass* $peer] ? [list grass --tmp-location XY --exec {*}$command] : $command}
}
