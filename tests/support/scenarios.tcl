# The Moving AI benchmark problems, where ../shared/maps has them, under each way of searching.

source [file join [file dirname [info script]] grids.tcl]

set SCENARIOS {16room_000 Aftershock Berlin_0_1024 brc202d den520d maze512-8-0 random512-20-0}

# The name of a way, its options, and the values of astar_stats.algorithm that show that it was
# taken. A seam beyond the map rules out jumps; avoided cells there make them look again.
set WAYS {
    default {} {beeline jumps sweeps}
    landmarks {landmarks 16} {beeline jumps sweeps}
    overlay {avoid {{-800 -900} {-600 -700}}} {beeline jumps sweeps}
    sweeps {wrap {x 4096}} {beeline sweeps}
    sweeps-landmarks {wrap {x 4096} landmarks 16} {beeline sweeps}
    reference {algorithm astar} {astar}
}

proc file_lines {path} {
    set channel [open $path]
    set lines [split [string trim [read $channel]] \n]
    close $channel
    return $lines
}

proc load_scenario {path} {
    db eval {
        DROP TABLE IF EXISTS cells;
        DROP TABLE IF EXISTS problems;
        CREATE TABLE cells(x INTEGER, y INTEGER, cost REAL, PRIMARY KEY (y, x)) WITHOUT ROWID;
        CREATE TABLE problems(x0 INTEGER, y0 INTEGER, x1 INTEGER, y1 INTEGER, length REAL);
    }
    db transaction {
        set y 0
        foreach line [lrange [file_lines $path] 4 end] {
            set open \[[join [split [string map {. 1 G 1 @ 0 O 0 T 0} $line] {}] ,]\]
            db eval {INSERT INTO cells SELECT key, $y, 1 FROM json_each($open) WHERE value}
            incr y
        }
        foreach line [lrange [file_lines $path.scen] 1 end] {
            lassign [lrange $line 4 end] x0 y0 x1 y1 length
            db eval {INSERT INTO problems VALUES ($x0, $y0, $x1, $y1, $length)}
        }
    }
}

# Tests every `stride`th problem of each scenario in each of the named ways.
proc test_scenarios {stride ways} {
    foreach name $::SCENARIOS {
        set path [file join $::SHARED maps $name.map]
        testConstraint sharedMaps [file exists $path.scen]
        if {[testConstraint sharedMaps]} {load_scenario $path}
        foreach {way options algorithms} $::WAYS {
            if {$way ni $ways} continue
            test $name-$way {} -constraints sharedMaps \
                -body [list wrong_answers $stride $options $algorithms] -result {}
        }
    }
}

# The lengths are published to six significant digits.
proc wrong_answers {stride options algorithms} {
    set options [json_options [list moves 8 {*}$options]]
    set wrong {}
    set solved 0
    db eval {
        SELECT problems.rowid AS number, length, total_cost, algorithm
        FROM problems, astar_stats('cells', x0, y0, x1, y1, $options)
        WHERE problems.rowid % $stride = 0
    } {
        incr solved
        if {$algorithm ni $algorithms || $total_cost eq "NULL" ||
            abs($total_cost - $length) > 6e-6 * $length} {
            lappend wrong "problem $number: $algorithm gives $total_cost, not $length"
        }
    }
    if {$solved != [db onecolumn {SELECT count(*) / $stride FROM problems}] || $solved == 0} {
        lappend wrong "only $solved answers"
    }
    return $wrong
}
