-- What lies within a ten-minute walk, with the streets that are reached only in part.
.load build/astar
.mode box
ATTACH 'file:data/town.gpkg?mode=ro' AS town;

-- A walker takes 0.012 minutes a metre, which is 5 km/h, and ignores one-way signs.
CREATE TABLE paths AS
    SELECT id, source, target, length, geometry, name, 0.012 * length AS cost, 0.012 * length AS reverse_cost
    FROM astar_graph_edges('streets') JOIN (SELECT fid, name FROM streets) ON fid = line_id;

-- A row with no node tells how far along its edge the time runs out.
CREATE TABLE reach AS
    SELECT node, prev_node, via_edge, via_fraction
    FROM astar_graph_range('paths', astar_graph_snap('paths', 5.2105, 46.5047), 10, '{"part_edges":true}');

-- From each junction that is reached, the walk goes along an edge to its far end, or until then.
CREATE TABLE stretches AS
    SELECT paths.id, name, length, junction.node = target AS begins,
           coalesce(part.via_fraction, junction.node = source) AS ends
    FROM paths JOIN reach AS junction ON junction.node IN (source, target)
    LEFT JOIN reach AS part ON part.node IS NULL AND part.via_edge = id AND part.prev_node = junction.node;

.print How many metres of each street are within reach, and of how many?
SELECT name, round(sum(length * share)) AS reached, round(sum(length)) AS metres
FROM paths
LEFT JOIN (SELECT id, min(1, sum(abs(ends - begins))) AS share FROM stretches GROUP BY id) USING (id)
GROUP BY name HAVING reached > 0 ORDER BY name;

.print Where are those stretches, for QGIS?
SELECT 'build/walkable.geojson' AS file FROM stretches GROUP BY file
HAVING writefile(file, json_object('type', 'FeatureCollection', 'features', json_group_array(json(
    astar_graph_geojson('paths', json_object('edge', id, 'fraction', begins),
                                 json_object('edge', id, 'fraction', ends))))));
