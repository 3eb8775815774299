-- From a GeoTIFF of heights to a GeoTIFF of walking times, and an isochrone in GeoJSON.
.load build/astar
.load build/tilemap
.mode box

-- On the flat a metre takes 0.012 minutes, which is 5 km/h. The lake is nodata, so it has no rows.
CREATE TABLE ridge AS
    SELECT x, y, map_x, map_y, 0.012 AS cost, value AS height
    FROM tilemap_read(readfile('data/ridge.tif'), 'tif');
CREATE TABLE source AS SELECT tilemap_info(readfile('data/ridge.tif'), 'tif') AS info;

-- The hut is at 500400 east, 5199260 north, in the file's coordinate system.
CREATE TABLE times AS
    SELECT walk.x, walk.y, total_cost AS minutes
    FROM source,
         (SELECT x, y FROM ridge ORDER BY abs(map_x - 500400) + abs(map_y - 5199260) LIMIT 1) AS hut,
         astar_range('ridge', hut.x, hut.y, NULL, json_object('moves', 16, 'slope_cost', 'tobler',
                     'cell_size', json_extract(info, '$.ground_size'))) AS walk;

-- "like" gives the results the extent and the coordinate system of the heights.
.print How long does it take to reach each cell from the hut?
SELECT 'build/times.tif' AS file, round(max(minutes), 1) AS longest FROM source, times GROUP BY file
HAVING writefile('build/times.tif', tilemap_raster(x, y, minutes, 'tif', json_object('like', info)));

.print What lies within 12 minutes?
SELECT 'build/isochrone.geojson' AS file, count(*) AS cells FROM source, times WHERE minutes <= 12
GROUP BY file
HAVING writefile('build/isochrone.geojson', tilemap_outline(x, y, json_object('like', info)));

.print Where is a picture of the times?
SELECT 'build/times.png' AS file FROM times GROUP BY file
HAVING writefile('build/times.png', tilemap_png(x, y, minutes));
