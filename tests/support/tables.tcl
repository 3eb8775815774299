# The short forms of a test of one query, on tables that some SQL makes in a new database.

source [file join [file dirname [info script]] harness.tcl]

proc tables {sql} {
    catch {db close}
    connect db
    db nullvalue NULL
    db eval $sql
}

proc answers {name setup sql values} {
    tailcall test $name {} -setup [list tables $setup] -body [list db eval $sql] \
        -result [list {*}$values]
}

# The pattern is for glob matching, but that square brackets stand for themselves.
proc refuses {name setup sql pattern} {
    tailcall test $name {} -setup [list tables $setup] -body [list db eval $sql] \
        -returnCodes error -match glob -result "astar: [string map {[ \\[ ] \\]} $pattern]"
}

# A query for the whole numbers below `count`, as `i`.
proc counting {count} {
    return "(WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT $count)
        SELECT i FROM n)"
}
