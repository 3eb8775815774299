# A search after an edit, with tracking beside none, on tables that are hard for it.

proc hard_table {name definition fill {after {}}} {
    derive $name noise64 "
        DROP TABLE cells;
        CREATE TABLE cells $definition;
        $after;
        WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 1999)
        INSERT OR IGNORE INTO cells $fill"
}

proc levels_of {count side} {
    return "SELECT l.i, x.i, y.i, 1 + (x.i * 7 + y.i * 13 + l.i) % 9
        FROM (SELECT i FROM n LIMIT $count) AS l
        CROSS JOIN (SELECT i FROM n LIMIT $side) AS x CROSS JOIN (SELECT i FROM n LIMIT $side) AS y"
}

set KEYED {(level INTEGER, x INTEGER, y INTEGER, cost REAL, PRIMARY KEY (level, x, y))}
hard_table levels $KEYED [levels_of 2000 16]
hard_table levels-by-number {(level INTEGER, x INTEGER, y INTEGER, cost REAL)} [levels_of 2000 16] \
    {CREATE INDEX by_level ON cells(level)}
hard_table one-level $KEYED [levels_of 1 256]
hard_table stale $KEYED [levels_of 1 256] {
    CREATE INDEX by_cell ON cells(x, y); INSERT INTO cells VALUES (0, 0, 0, 1); ANALYZE cells
}
hard_table nocase {(level, x TEXT COLLATE NOCASE, y TEXT COLLATE NOCASE, cost)} [levels_of 1 256]

# Each trip edits the cells of one level that meet the condition, and then searches that level.
foreach {name world count levels condition} {
    {one cell in each of 2,000 levels} levels 2000 2000 {x = :turn % 16 AND y = :turn / 16 % 16}
    {one cell in each of 16 levels} levels 400 16 {x = :turn % 16 AND y = :turn / 16 % 16}
    {2,000 levels, indexed by level alone} levels-by-number 400 4 {+x = :turn % 16 AND +y = 3}
    {200 cells, analyzed at one row} stale 4 1 {rowid % 327 = 1}
    {200 cells, coordinates NOCASE} nocase 4 1 {rowid % 327 = 1}
    {2,000 cells, coordinates NOCASE} nocase 4 1 {rowid % 33 = 1}
    {every cell} one-level 2 1 1
} {
    set plain [sql $world {
        SELECT astar_cost('cells', 0,0, 9,9, json_object('where', json_object('level', :level)))
    } count $count before "UPDATE cells SET cost = 10 - cost WHERE level = :level AND $condition" \
        setup {PRAGMA journal_mode = WAL;} trips "
            WITH RECURSIVE n(turn) AS (SELECT 0 UNION ALL SELECT turn + 1 FROM n LIMIT $count)
            SELECT turn, turn % $levels AS level FROM n"]
    slower "after edits: $name" 2 \
        [dict replace $plain setup "[dict get $plain setup] SELECT astar_track('cells')"] untracked $plain
}
