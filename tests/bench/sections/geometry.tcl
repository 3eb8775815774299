# Seattle's streets as lines in WKB, in degrees: splitting them, snapping to them and writing a path.

# A blob of doubles comes from an array without its header.
proc as_lines {copies} {
    string map [list COPIES $copies] {
        CREATE TABLE streets(id INTEGER PRIMARY KEY, source, target, cost, geometry);
        INSERT INTO streets
        SELECT NULL, source, target, cost, CAST(x'010200000002000000' || substr(astar_array(i.key, 0,
            CASE i.key WHEN 0 THEN a.x WHEN 1 THEN a.y WHEN 2 THEN b.x ELSE b.y END / 1e6 + copy.value
        ), 129) AS BLOB)
        FROM json_each('COPIES') AS copy, roads, json_each('[0,1,2,3]') AS i
        JOIN nodes AS a ON a.id = source JOIN nodes AS b ON b.id = target
        GROUP BY copy.key, roads.id;
        PRAGMA cache_size = -200000;
    }
}

proc on_streets {sql args} {
    sql Seattle $sql setup [as_lines {[0]}] {*}$args
}

set split {SELECT * FROM astar_graph_edges('streets', '{"degrees":true}')}
slower "astar_graph_edges" 5 [on_streets $split] "fetching the lines" \
    [on_streets {SELECT id, geometry FROM streets}] totals differ
slower "astar_graph_edges, for each line of 4 times as many" 1.5 \
    [on_streets $split setup [as_lines {[0,2,4,6]}] per 4] Seattle [on_streets $split] totals differ
set texts {setup {
    CREATE TABLE streets AS SELECT roads.id, json_object('type', 'LineString', 'coordinates',
        json_array(json_array(a.x / 1e6, a.y / 1e6), json_array(b.x / 1e6, b.y / 1e6))) AS geometry
    FROM roads JOIN nodes AS a ON a.id = source JOIN nodes AS b ON b.id = target;
    PRAGMA cache_size = -200000
}}
slower "astar_graph_edges, on GeoJSON text" 5 [on_streets $split {*}$texts] "fetching the lines" \
    [on_streets {SELECT id, geometry FROM streets} {*}$texts] totals differ

set options {'{"degrees":true,"columns":{"reverse_cost":"cost"}}'}
amount "a snap" 20 us [on_streets "
    SELECT length(astar_graph_snap('streets', :x, :y, $options))
" count 1000 trips {
    SELECT x / 1e6 + start % 97 / 2e4 AS x, y / 1e6 - goal % 89 / 2e4 AS y FROM trips JOIN nodes ON id = start
}] {$seconds * 1e6}

set indexed [list setup "[as_lines {[0]}]; SELECT astar_index('streets', '{$::TWO_WAY}')" count 200]
slower "a path as GeoJSON" 3 \
    [on_streets "SELECT length(astar_graph_geojson('streets', :start, :goal, $options))" {*}$indexed] \
    "its rows" [on_streets "SELECT * FROM astar_graph('streets', :start, :goal, '{$::TWO_WAY}')" {*}$indexed] \
    totals differ
