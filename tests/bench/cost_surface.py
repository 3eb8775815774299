"""Usage: cost_surface.py BUILD SCRATCH SIDE MAX_MEMORY [peer]

From a GeoTIFF of Float32 costs to a GeoTIFF of totals, in one statement. It prints a Tcl
dictionary of processor times and the peak memory of the process. With `peer`,
scikit-image does the search alone, on an array that is in memory, and the totals must agree.
"""

import resource
import sqlite3
import sys
import time

import numpy
from osgeo import gdal
from skimage.graph import MCP_Geometric

JOB = """
    SELECT tilemap_write(
        astar_range_array(tilemap_array(:file, 'tif'), :middle, :middle, NULL,
                          '{"moves":8, "cut_corners":2, "step_cost":"mean"}'),
        'tif', tilemap_info(:file, 'tif'))
"""


def write_costs(path: str, side: int) -> bytes:
    costs = 1 + 8 * numpy.random.default_rng(1).random((side, side), dtype=numpy.float32)
    raster = gdal.GetDriverByName("GTiff").Create(
        path, side, side, 1, gdal.GDT_Float32, ["TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1"]
    )
    raster.SetGeoTransform([500000, 30, 0, 5200000, 0, -30])
    raster.GetRasterBand(1).WriteArray(costs)
    del raster
    with open(path, "rb") as file:
        return file.read()


def main() -> None:
    build, scratch, side = sys.argv[1], sys.argv[2], int(sys.argv[3])
    costs = write_costs(f"{scratch}/costs.tif", side)
    db = sqlite3.connect(":memory:")
    db.enable_load_extension(True)
    db.load_extension(f"{build}/astar")
    db.load_extension(f"{build}/tilemap")
    if sys.argv[4] != "default":
        db.execute("SELECT astar_config('max_memory', ?)", [int(sys.argv[4])])

    start = time.process_time()
    (written,) = db.execute(JOB, {"file": costs, "middle": side // 2}).fetchone()
    print("seconds", time.process_time() - start)
    print("peak", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024)
    db.close()
    if "peer" not in sys.argv[5:]:
        return

    array = gdal.Open(f"{scratch}/costs.tif").ReadAsArray()
    start = time.process_time()
    totals, _ = MCP_Geometric(array).find_costs([(side // 2, side // 2)])
    print("peer", time.process_time() - start)
    gdal.FileFromMemBuffer("/vsimem/totals.tif", written)
    numpy.testing.assert_allclose(gdal.Open("/vsimem/totals.tif").ReadAsArray(), totals, rtol=1e-6)


main()
