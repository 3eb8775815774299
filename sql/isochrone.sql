-- From a GeoTIFF of heights to a GeoTIFF of walking times, and an isochrone in GeoJSON.
.load build/astar
.load build/tilemap
.mode box

CREATE TABLE ridge AS
    SELECT tilemap_array(data, 'tif') AS heights, tilemap_info(data, 'tif') AS info
    FROM (SELECT readfile('data/ridge.tif') AS data);

-- The hut is at 500400 east, 5199260 north. On the flat a metre takes 0.012 minutes, which is
-- 5 km/h. The lake is nodata, so it is a wall.
CREATE TABLE times AS
    SELECT info, astar_range_array(heights,
        CAST((500400 - json_extract(info, '$.origin[0]')) / json_extract(info, '$.cell_size[0]') AS INTEGER),
        CAST((json_extract(info, '$.origin[1]') - 5199260) / json_extract(info, '$.cell_size[1]') AS INTEGER),
        NULL, json_object('columns', json_object('height', 'value', 'cost', 0.012), 'moves', 16,
                          'slope_cost', 'tobler', 'cell_size', json_extract(info, '$.ground_size'))) AS minutes
    FROM ridge;

-- The info gives the results the extent and the coordinate system of the heights.
.print Where are the times from the hut to each cell, and their picture?
SELECT 'build/times.tif' AS raster, 'build/times.png' AS picture FROM times
WHERE writefile(raster, tilemap_write(minutes, 'tif', info)) AND writefile(picture, tilemap_write(minutes, 'png'));

.print What lies within 12 minutes?
SELECT 'build/isochrone.geojson' AS file, count(*) AS cells FROM times, astar_cells(minutes) WHERE value <= 12
GROUP BY file HAVING writefile(file, tilemap_outline(x, y, info));
