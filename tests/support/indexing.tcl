# For tests of the stored index: maps of several tiles, and comparison with a table that has none.

source [file join [file dirname [info script]] caching.tcl]

set NOISE {CASE WHEN (x * 7 + y * y) % 11 != 5 THEN (x * x + y * 31) % 9 + 1 END}
set ENDS {0,0, 69,49}

# A new database whose `cells` has 70 by 50 of them, in 20 tiles.
proc field {{cost {}} {definition {}} {journal delete}} {
    new_database $journal
    make_map cells 70 50 [expr {$cost eq "" ? $::NOISE : $cost}] $definition
}

proc index {{options {}} {table cells}} {
    set options "{$options}"
    db onecolumn {SELECT astar_index(:table, :options)}
}

proc unindex {{table cells}} {
    db onecolumn {SELECT astar_unindex(:table)}
}

proc reconnect {args} {
    connect db $::FILE astar {*}$args
    db eval {PRAGMA synchronous = off}
}

# Searches, and requires the total that the table itself gives. Returns the rows that were read, and
# the landmarks used.
proc search {{options {}} {ends {}} {function astar_stats} {table cells}} {
    if {$ends eq ""} {set ends $::ENDS}
    set options "{$options}"
    set sql "SELECT status, round(total_cost, 6), rows_read, landmarks_used
        FROM ${function}(:table, $ends, :options)"
    set found [db eval $sql]
    set options [db onecolumn {SELECT json_set(:options, '$.cache', json('false'))}]
    must_equal "the total" [lrange $found 0 1] [lrange [db eval $sql] 0 1]
    lrange $found 2 3
}

# The same on a new connection.
proc first_search {args} {
    reconnect
    search {*}$args
}

proc stored_names {} {
    db eval {SELECT name FROM sqlite_schema WHERE name GLOB 'astar_stored_*' ORDER BY 1}
}

# A test of a script, which runs after `field`.
proc indexed {name script result} {
    uplevel 1 [list test $name {} -setup field -body $script -match glob -result $result]
}

# SQLite 3.37 refuses to drop an indexed column even under writable_schema, and some builds have no
# changesets.
sqlite3 trial :memory:
testConstraint changesets [trial onecolumn {SELECT sqlite_compileoption_used('ENABLE_SESSION')}]
testConstraint dropsIndexed [expr {![catch {trial eval {
    CREATE TABLE t(a, b); CREATE INDEX i ON t(b + 0); PRAGMA writable_schema = ON; ALTER TABLE t DROP b
}}]}]
trial close
