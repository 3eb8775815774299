# A tower of 20 floors, and the published voxel map.

derive tower-flat tower {
    CREATE TABLE flat(x INTEGER, y INTEGER, cost REAL, PRIMARY KEY (x, y)) WITHOUT ROWID;
    INSERT INTO flat SELECT x + 257 * z, y, cost FROM cells;
    CREATE TABLE links AS
        SELECT x + 257 * z AS x, y, to_x + 257 * to_z AS to_x, to_y, cost FROM stairs;
}
set climb {SELECT * FROM astar3d('cells', :x0, :y0, :z0, :x1, :y1, :z1, '{"links":"stairs"}')}
slower "random trips through 20 floors" 1.5 [sql tower $climb] "side by side" [sql tower-flat {
    SELECT * FROM astar('flat', :x0 + 257 * :z0, :y0, :x1 + 257 * :z1, :y1, '{"links":"links"}')
} count 200]

# The stairs may give a cheaper way than the floor alone has.
set level {trips {SELECT * FROM trips WHERE z0 = z1} count 40}
slower "trips within one floor" 1.5 [sql tower $climb {*}$level] \
    "that floor alone" [path tower {json_object('where', json_object('z', z0))} {*}$level] totals 0.5

set flight {SELECT * FROM astar3d('cells', :x0, :y0, :z0, :x1, :y1, :z1, '{"moves":26}')}
faster "voxels, 26 moves" 100 [sql voxels $flight count 200] \
    SciPy {world voxels peer scipy-voxels count 2}
amount "voxels, the peak over a load and 200 paths" 16 "bytes a cell" [sql voxels {
    SELECT count(*) FROM (SELECT * FROM trips LIMIT 200),
        astar3d('cells', x0, y0, z0, x1, y1, z1, '{"moves":26}')
} fresh 1 before $::SCAN] {$peak / (105.0 * 132 * 105)}
