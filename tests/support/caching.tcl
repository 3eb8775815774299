# For tests of what is cached: maps made by SQL, other connections, and checks of freshness.

source [file join [file dirname [info script]] trials.tcl]

set KEYED {(x INTEGER, y INTEGER, cost REAL, PRIMARY KEY (x, y))}

# Opens `db` on a new file, FILE, and `other` on it too, without the extension.
proc new_database {{journal delete}} {
    catch {db close}
    catch {other close}
    connect db [set ::FILE [scratch test.db]] astar -uri 1
    sqlite3 other $::FILE
    db eval "PRAGMA synchronous = off; PRAGMA journal_mode = $journal"
    other eval {PRAGMA synchronous = off}
}

# A query for x, y and cost over a rectangle. The cost is SQL about x and y.
proc rectangle {width height {cost 1}} {
    return "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT $width * $height)
        SELECT x, y, $cost AS cost FROM (SELECT i % $width AS x, i / $width AS y FROM n)"
}

proc make_map {table width height {cost 1} {definition {}}} {
    if {$definition eq ""} {set definition $::KEYED}
    db eval "CREATE TABLE $table $definition;
        INSERT INTO ${table}(x, y, cost) [rectangle $width $height $cost]"
}

# A new database whose `cells` is a corridor of five cells, which costs 4 to walk.
proc corridor {{definition {}} {journal delete}} {
    new_database $journal
    make_map cells 5 1 1 $definition
}

proc walk {{source cells} {options {{}}}} {
    db onecolumn {SELECT coalesce(astar_cost(:source, 0,0, 4,0, :options), 'none')}
}

# The rows that a search along the corridor reads.
proc reads {{source cells} {options {{}}}} {
    db onecolumn {SELECT rows_read FROM astar_stats(:source, 0,0, 4,0, :options)}
}

# What the corridor costs at first, and after each piece of SQL.
proc walks {args} {
    concat [walk] [lmap sql $args {
        db eval $sql
        walk
    }]
}

proc track {{table cells}} {
    db onecolumn {SELECT astar_track(:table)}
}

proc untrack {{table cells}} {
    db onecolumn {SELECT astar_untrack(:table)}
}

proc schema {{connection db}} {
    $connection eval {SELECT type, name, tbl_name, sql FROM sqlite_schema ORDER BY type, name}
}

# The error that a script raises.
proc failure {script} {
    if {![catch {uplevel 1 $script} message]} {error "no error, but: $message"}
    return $message
}

# The SQL's rows, or else its error.
proc outcome {connection sql} {
    catch {$connection eval $sql} result
    return $result
}

# Makes the SQL function seen(value), which gives its argument and counts its calls in SEEN.
proc count_seen {} {
    set ::SEEN 0
    db function seen -deterministic -returntype real {apply {{value} {
        incr ::SEEN
        return $value
    }}}
}

# Requires each query to give the same on `connection` as on a new one that has a copy of the tables
# as `connection` sees them, with no index and no tracking.
proc must_be_fresh {connection tables queries} {
    connect fresh
    foreach {table columns} $tables {
        set names [split [string map {" " ""} $columns] ,]
        set rows [$connection onecolumn \
            "SELECT json_group_array(json_array($columns)) FROM $table"]
        set i -1
        set values [lmap name $names {string cat "json_extract(value, '$\[[incr i]\]') AS $name"}]
        fresh eval "CREATE TABLE $table AS SELECT [join $values ,] FROM json_each(:rows)"
    }
    foreach sql $queries {
        must_equal $sql [outcome $connection $sql] [outcome fresh $sql]
    }
    fresh close
}

# Starts another process, a shell without the extension, and waits until it has run the SQL.
proc start_writer {sql} {
    set pipe [open |[list [environment SQLITE3 sqlite3] -init /dev/null -batch $::FILE] r+]
    puts $pipe "$sql;\nSELECT 'ready';"
    flush $pipe
    while {[gets $pipe line] >= 0 && $line ne "ready"} {}
    return $pipe
}

# A test of a script, which runs after `corridor`.
proc scenario {name script result} {
    uplevel 1 [list test $name {} -setup corridor -body $script -match glob -result $result]
}

# Runs the SQL with some objects of the schema dropped, and then makes them again, as a bulk load does.
proc without_objects {connection condition sql} {
    set objects [$connection eval "SELECT type, name, sql FROM sqlite_schema
        WHERE sql NOT NULL AND ($condition) ORDER BY rowid"]
    $connection transaction {
        foreach {type name -} $objects {$connection eval "DROP $type \"$name\""}
        $connection eval $sql
        foreach {- - create} $objects {$connection eval $create}
    }
}

# Overwrites the start of a cell's value through sqlite3_blob_write.
proc write_blob {connection column x y text} {
    set channel [$connection incrblob cells $column \
        [$connection onecolumn {SELECT rowid FROM cells WHERE x = :x AND y = :y}]]
    puts -nonewline $channel $text
    close $channel
}
