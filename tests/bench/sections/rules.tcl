# Thin walls, danger, real units, slopes and lines, on a map of real costs.

# One cell in 50 has a thin wall on its east side.
derive real-walls real {
    CREATE TABLE sides AS SELECT x, y, x + 1 AS to_x, y AS to_y FROM cells
    WHERE (x * 7 + y * 13) % 50 = 0 AND x < 1023
}
derive real-metres real {
    CREATE TABLE metres(x REAL, y REAL, cost REAL, PRIMARY KEY (x, y)) WITHOUT ROWID;
    INSERT INTO metres SELECT 500015 + 30 * x, 4100015 + 30 * y, cost FROM cells;
    DROP TABLE cells;
    ALTER TABLE metres RENAME TO cells;
    UPDATE trips SET x0 = 500015 + 30 * x0, y0 = 4100015 + 30 * y0,
                     x1 = 500015 + 30 * x1, y1 = 4100015 + 30 * y1;
}
# 1,000 points, which each trip moves.
set danger {json_object('extra_cost', json((
    SELECT json_group_array(json_array((t.x0 + x) % 1024, (t.y0 + y) % 1024, 5))
    FROM trips AS t, (SELECT x1 AS x, y1 AS y))))}
foreach {name moves world options totals} [list extra_cost 4 real $danger differ {*}{
    crossings 4 real-walls {"crossings":"sides"} differ
    {crossings, 8 moves} 8 real-walls {"moves":8,"crossings":"sides"} differ
    cell_size 8 real {"moves":8,"cell_size":[10,30]} differ
    slope_cost 4 real-hills {"cell_size":10,"slope_cost":"tobler"} differ
    {slope_cost, 8 moves} 8 real-hills
        {"moves":8,"cell_size":10,"slope_cost":[[-1,2],[0,1],[1,4]]} differ
    degrees 8 real {"moves":8,"cell_size":{"degrees":[0.001,0.001],"latitude":47}} differ
    snap 4 real {"snap":3} same
    spacing 4 real-metres {"spacing":30} same
}] {
    slower $name 3 [path $world $options count 20] \
        "the plain call" [path real "\"moves\":$moves" count 20] totals $totals
}

amount "extra_cost of 1,000 points, different in each call" 0 "rows read" [sql real "
    SELECT sum(rows_read) FROM (SELECT *, $danger AS options FROM (SELECT * FROM trips LIMIT 5)),
        astar_stats('cells', x0, y0, x1, y1, options)"] {$total}

foreach {world count} {Aurora 100 Map1 8} {
    slower "any angle, $world" 3 [path $world {"moves":"any"} count $count] \
        "8 moves" [path $world {"moves":8} count $count] totals 0.2
}

# GRASS passes between walls that touch at a corner.
faster "a whole field with 16 moves, summed" 3 [sql real {
    SELECT sum(total_cost)
    FROM astar_field('cells', json_array(json_array(:x1, :y1)), '{"moves":16,"cut_corners":2}')
} count 1] "r.cost -k" {
    world real peer grass-summed trips {SELECT x1, y1, 1, 'r.cost -k input=cost' FROM trips}
} totals 1e-6
