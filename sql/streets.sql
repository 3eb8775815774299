-- From a GeoPackage of streets to a drive between two positions, its picture and its GeoJSON.
-- To make such a file from OpenStreetMap, add oneway and maxspeed to the attributes of lines in a copy
-- of GDAL's osmconf.ini, and run:
--   ogr2ogr town.gpkg town.osm.pbf lines -nln streets -where "highway IS NOT NULL" -oo CONFIG_FILE=osmconf.ini
.load build/astar
.mode box
ATTACH 'file:data/town.gpkg?mode=ro' AS town;

-- Seconds each way, at 30 km/h where no speed is given. A oneway of -1 runs against its line.
CREATE TABLE roads AS
    SELECT id, source, target, geometry, name,
           iif(oneway = '-1', NULL, 3.6 * length / speed) AS cost,
           iif(oneway IN ('yes', 'true', '1'), NULL, 3.6 * length / speed) AS reverse_cost
    FROM astar_graph_edges('streets')
    JOIN (SELECT fid, name, oneway, coalesce(nullif(CAST(maxspeed AS REAL), 0), 30) AS speed FROM streets)
      ON fid = line_id;

-- Each position, as longitude and latitude, becomes the nearest point of a street.
CREATE TABLE trip AS
    SELECT astar_graph_snap('roads', 5.2068, 46.5037) AS start, astar_graph_snap('roads', 5.2232, 46.5076) AS goal;

.print Which streets does the drive take, and how many seconds has it taken at the end of each?
SELECT name, round(total_cost) AS seconds
FROM (SELECT step, name, total_cost, lead(name) OVER (ORDER BY step) AS next_name
      FROM trip, astar_graph('roads', start, goal) JOIN roads ON roads.id = via_edge)
WHERE name IS NOT next_name ORDER BY step;

.print Where are its picture, and its line for QGIS?
SELECT 'build/drive.svg' AS picture, 'build/drive.geojson' AS line FROM trip
WHERE writefile(picture, astar_graph_draw('roads', start, goal))
  AND writefile(line, astar_graph_geojson('roads', start, goal));
