-- A GeoPackage of heights, whose tiles are the blocks of a map.
.load build/astar
.load build/tilemap
.mode box
ATTACH 'file:data/ridge.gpkg?mode=ro' AS geo;

-- The finest zoom level. Cells count from the corner of its tiles, which are padded beyond the data.
CREATE TABLE grid AS
    SELECT zoom_level, tile_width, tile_height, pixel_x_size AS dx, pixel_y_size AS dy,
           tiles.min_x AS west, tiles.max_y AS north,
           json_object(
               'x', json_array(round((data.min_x - tiles.min_x) / pixel_x_size),
                               round((data.max_x - tiles.min_x) / pixel_x_size) - 1),
               'y', json_array(round((tiles.max_y - data.max_y) / pixel_y_size),
                               round((tiles.max_y - data.min_y) / pixel_y_size) - 1)) AS unpadded
    FROM gpkg_tile_matrix JOIN gpkg_tile_matrix_set AS tiles USING (table_name)
    JOIN gpkg_contents AS data USING (table_name)
    WHERE table_name = 'ridge' ORDER BY zoom_level DESC LIMIT 1;

-- A tile has a scale and an offset, and the whole raster has another pair. json_patch drops a NULL.
CREATE TABLE heights AS
    SELECT tile_column AS x, tile_row AS y,
           tilemap_array(tile_data, iif(datatype = 'float', 'tif', 'png'), json_patch('{}', json_object(
               'nodata', data_null, 'scale', tile.scale * raster.scale,
               'offset', tile.offset * raster.scale + raster.offset))) AS height
    FROM grid JOIN geo.ridge USING (zoom_level)
    JOIN gpkg_2d_gridded_coverage_ancillary AS raster ON tile_matrix_set_name = 'ridge'
    JOIN gpkg_2d_gridded_tile_ancillary AS tile ON tpudt_name = 'ridge' AND tpudt_id = ridge.id;

-- The cells are in metres. On the flat one takes 0.012 minutes, which is 5 km/h.
CREATE VIEW walker AS
    SELECT json_object('blocks', json_object('size', json_array(tile_width, tile_height)),
                       'window', json(unpadded), 'columns', json_object('cost', 0.012),
                       'cell_size', json_array(dx, dy), 'moves', 16, 'slope_cost', 'tobler') AS rules
    FROM grid;

.print Where does the walk from the hut to the far corner go, and how long does it take?
SELECT x, y, west + (x + 0.5) * dx AS east, north - (y + 0.5) * dy AS north, round(total_cost, 2) AS minutes
FROM grid, walker, astar('heights', 13,24, 71,47, rules) ORDER BY step;

.print How many cells can be reached? The lake and the padding cannot.
SELECT count(*) AS cells FROM walker, astar_range('heights', 13,24, NULL, rules);
