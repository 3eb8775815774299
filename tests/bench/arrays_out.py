"""Usage: arrays_out.py EXTENSION SIDE DATABASE TRIPS COUNT

Times a whole field, or all regions, from a NumPy array to a NumPy array, and answers as peers.py
does. The totals are generators, so that they are worked out after the clock has stopped.
"""

import sqlite3
import sys
from pathlib import Path
from typing import Any, Iterator

import numpy as np
from scipy import ndimage
from scipy.sparse import csgraph, csr_matrix

ROOT = Path(__file__).resolve().parents[2]
sys.dont_write_bytecode = True
sys.path += [str(ROOT / "tests" / "support"), str(ROOT / "ext" / "packaging" / "python")]

import peers  # noqa: E402
from peers import Answer, Array  # noqa: E402
from sqlite_astar import pack, unpack  # noqa: E402


def costs_of(db: sqlite3.Connection) -> Array:
    """Indexed by y and x, with 0 for a wall."""
    return np.ascontiguousarray(np.nan_to_num(peers.raster(db)).T, dtype="u1")


def finite_sum(array: Array) -> Iterator[float]:
    yield array[np.isfinite(array)].sum(dtype=float)


def ours(db: sqlite3.Connection, call: str) -> Answer:
    costs = costs_of(db)
    db = sqlite3.connect(":memory:")
    db.enable_load_extension(True)
    db.load_extension(sys.argv[1])

    def answer(*trip: Any) -> Iterator[float]:
        values = {"map": pack(costs), "x": trip[2], "y": trip[3], "options": '{"walls":[0]}'}
        return finite_sum(unpack(db.execute(f"SELECT {call}", values).fetchone()[0]))
    return answer


def scipy_field(db: sqlite3.Connection) -> Answer:
    """Building the graph is not timed. Its steps are turned round, to lead from the goal."""
    costs = costs_of(db)
    steps = peers.side_steps(costs > 0)
    graph = csr_matrix((costs[costs > 0][steps[0]].astype(float), steps))
    numbers = np.cumsum(costs > 0).reshape(costs.shape) - 1
    return lambda _x0, _y0, x, y: finite_sum(csgraph.dijkstra(graph, indices=numbers[y, x]))


def scipy_label(db: sqlite3.Connection) -> Answer:
    costs = costs_of(db)
    return lambda *_: finite_sum(ndimage.label(costs)[0])


peers.PEERS.update({
    "field": lambda db: ours(
        db, "astar_field_array(:map, json_array(json_array(:x, :y)), :options)"),
    "regions": lambda db: ours(db, "astar_regions_array(:map, :options)"),
    "scipy-field": scipy_field,
    "scipy-label": scipy_label,
})
peers.main(*sys.argv[2:])
