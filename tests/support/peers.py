"""Usage: peers.py PEER DATABASE TRIPS COUNT

Has another library answer the first COUNT rows of the query TRIPS, in a world of worlds.py. Each
line of input asks for a round, and gets a Tcl dictionary: the CPU `seconds` of a trip, and the
`totals`. Reading the world is not timed. A peer of GRASS must run inside `grass --exec`.
"""

import itertools
import json
import os
import resource
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from typing import Any, Callable, Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_matrix

Array = NDArray[Any]
# Takes a trip's columns, and gives one total or many.
Answer = Callable[..., Iterable[float]]


def raster(db: sqlite3.Connection, column: str = "cost", axes: str = "x, y") -> Array:
    """Indexed by the axes, with NaN for a wall."""
    rows = db.execute(f"SELECT {axes}, {column} FROM cells WHERE {column} NOT NULL")
    *places, values = np.array(rows.fetchall()).T
    index = tuple(axis.astype(int) for axis in places)
    cells = np.full([axis.max() + 1 for axis in index], np.nan)
    cells[index] = values
    return cells


def skimage_field(db: sqlite3.Connection) -> Answer:
    """The sum of every cell's cost to the goal, with 4 moves."""
    from skimage.graph import MCP

    costs = np.nan_to_num(raster(db), nan=-1)
    search = MCP(costs, fully_connected=False)

    def answer(_x0: int, _y0: int, *goal: int) -> list[float]:
        totals, _ = search.find_costs([goal])
        # MCP pays for both ends of a path, and we do not pay for the start.
        return [(totals - costs)[np.isfinite(totals)].sum()]
    return answer


def skimage_sampling(db: sqlite3.Connection) -> Answer:
    """The cost of going to each open cell, in the order of x and y, on cells of a given size."""
    from skimage.graph import MCP_Geometric

    costs = np.nan_to_num(raster(db), nan=-1)
    return lambda x, y, *size: (
        MCP_Geometric(costs, sampling=size).find_costs([(x, y)])[0][costs >= 0])


def scipy_voxels(db: sqlite3.Connection) -> Answer:
    """26 moves, each of which needs every cell of the box that it spans."""
    free = np.pad(~np.isnan(raster(db, axes="x, y, z")), 1)
    strides = np.array(free.strides)
    steps = np.array([step for step in itertools.product((-1, 0, 1), repeat=3) if any(step)])
    legal = np.stack([
        np.all([np.roll(free.ravel(), -(strides @ corner))
                for corner in itertools.product(*({0, along} for along in step))], axis=0)
        for step in steps], axis=1)
    sources, kinds = np.nonzero(legal)
    graph = csr_matrix((np.linalg.norm(steps, axis=1)[kinds], sources + (steps @ strides)[kinds],
                        np.append(0, np.cumsum(legal.sum(axis=1)))), (free.size,) * 2)

    def answer(*ends: int) -> list[float]:
        start, goal = (np.reshape(ends[:6], (2, 3)) + 1) @ strides
        return [csgraph.dijkstra(graph, indices=start)[goal]]
    return answer


def road_graph(db: sqlite3.Connection) -> csr_matrix:
    """SciPy would add up parallel edges."""
    sources, targets, costs = np.array(db.execute(
        "SELECT source, target, min(cost) FROM (SELECT source, target, cost FROM roads"
        " UNION ALL SELECT target, source, cost FROM roads) GROUP BY 1, 2").fetchall()).T
    return csr_matrix((costs, (sources.astype(int), targets.astype(int))))


def scipy_roads(db: sqlite3.Connection) -> Answer:
    """The costs from some nodes to some others, each given as a JSON array."""
    graph = road_graph(db)

    def answer(*lists: str) -> Array:
        starts, goals = (np.array(nodes[1:-1].split(","), dtype=int) for nodes in lists)
        return np.ravel(csgraph.dijkstra(graph, indices=starts)[:, goals])
    return answer


def scipy_roads_summed(db: sqlite3.Connection) -> Answer:
    matrix = scipy_roads(db)
    return lambda *lists: [np.sum(np.asarray(matrix(*lists)))]


def side_steps(free: Array) -> Array:
    """Numbers the open cells, and gives both ends of each step between them."""
    numbers = np.cumsum(free).reshape(free.shape) - 1
    across, down = free[:-1] & free[1:], free[:, :-1] & free[:, 1:]
    pairs = np.hstack([[numbers[:-1][across], numbers[1:][across]],
                       [numbers[:, :-1][down], numbers[:, 1:][down]]])
    return np.hstack([pairs, pairs[::-1]])


def numbers_of(free: Array, points: str) -> Array:
    numbers = np.cumsum(free).reshape(free.shape) - 1
    return np.asarray(numbers[tuple(np.array(json.loads(points)).T)])


def scipy_cut(db: sqlite3.Connection) -> Answer:
    """How many 4-way paths join two JSON arrays of points, and share no other cell. Cell n has
    the entry 2n and the exit 2n + 1. Building the graph is not timed."""
    free = ~np.isnan(raster(db))
    tails, heads = side_steps(free)
    cells = np.arange(free.sum())
    source, sink = 2 * len(cells), 2 * len(cells) + 1

    def answer(*lists: str) -> list[float]:
        global untimed
        started = cpu_seconds()
        starts, goals = (numbers_of(free, points) for points in lists)
        arcs = np.hstack([[2 * cells, 2 * cells + 1], [2 * tails + 1, 2 * heads],
                          [np.full_like(starts, source), 2 * starts + 1],
                          [2 * goals, np.full_like(goals, sink)]])
        limits = np.where(np.arange(arcs.shape[1]) < len(cells), 1, 4).astype(np.int32)
        graph = csr_matrix((limits, arcs), (sink + 1,) * 2)
        untimed += cpu_seconds() - started
        return [csgraph.maximum_flow(graph, source, sink).flow_value]
    return answer


def scipy_tour(db: sqlite3.Connection) -> Answer:
    """The cheapest round trip through a JSON array of points, with 4 moves, by an integer program
    that forbids each loop as it turns up (Dantzig, Fulkerson and Johnson, 1954)."""
    from scipy.optimize import LinearConstraint, milp

    costs = raster(db)
    free = ~np.isnan(costs)
    steps = side_steps(free)
    # Over a round trip the mean of a step's two cells comes to the same as the cell entered.
    graph = csr_matrix((costs[free][steps].mean(axis=0), steps))

    def answer(points: str) -> list[float]:
        stops = numbers_of(free, points)
        legs = np.array(np.triu_indices(len(stops), 1))
        prices = csgraph.dijkstra(graph, indices=stops)[:, stops][tuple(legs)]
        rules = [LinearConstraint([(legs == n).any(axis=0) for n in range(len(stops))], 2, 2)]
        while True:
            best = milp(prices, integrality=1, bounds=(0, 1), constraints=rules)
            taken = csr_matrix((np.ones(len(stops)), legs[:, best.x > 0.5]), (len(stops),) * 2)
            count, loops = csgraph.connected_components(taken, directed=False)
            if count == 1:
                return [best.fun]
            inside = [(loops[legs] == loop).all(axis=0) for loop in range(count)]
            rules.append(LinearConstraint(inside, 0, np.bincount(loops) - 1))
    return answer


def run(*command: str) -> None:
    subprocess.run([*command, "--quiet", "--overwrite"], check=True, stdout=subprocess.DEVNULL)


class Grass:
    """Runs a module, such as `r.cost -k input=cost`, from a cell of square cells of some size.
    The columns `cost`, and `height` if there is one, are rasters of those names."""

    def __init__(self, db: sqlite3.Connection):
        self.file = os.environ["GISRC"] + ".bin"
        columns = db.execute("SELECT name FROM pragma_table_info('cells')").fetchall()
        self.rasters = {name: raster(db, name) for (name,) in columns if name in ("cost", "height")}
        self.open = ~np.isnan(self.rasters["cost"])
        self.size = 0.0

    def lay_out(self, size: float) -> None:
        self.size = size
        width, height = self.open.shape
        for name, cells in self.rasters.items():
            np.nan_to_num(cells, nan=-1).T.tofile(self.file)
            run("r.in.bin", "-d", f"input={self.file}", f"output={name}", "anull=-1", "north=0",
                "west=0", f"south={-height * size}", f"east={width * size}", f"rows={height}",
                f"cols={width}")
        run("g.region", "raster=cost")

    def __call__(self, x: int, y: int, size: float, module: str) -> Array:
        """The cost of going to each open cell, in the order of x and y."""
        global untimed
        started = cpu_seconds()
        if size != self.size:
            self.lay_out(size)
        untimed += cpu_seconds() - started
        run(*module.split(), "output=total",
            f"start_coordinates={(x + 0.5) * size},{-(y + 0.5) * size}")
        started = cpu_seconds()
        run("r.out.bin", "-f", "input=total", f"output={self.file}", "bytes=8", "null=-1")
        totals = np.fromfile(self.file).reshape(self.open.T.shape).T[self.open]
        untimed += cpu_seconds() - started
        return np.where(totals < 0, np.inf, totals)


def grass_summed(db: sqlite3.Connection) -> Answer:
    grass = Grass(db)

    def answer(*trip: Any) -> list[float]:
        totals = grass(*trip)
        return [totals[np.isfinite(totals)].sum()]
    return answer


PEERS: dict[str, Callable[[sqlite3.Connection], Answer]] = {
    "skimage-field": skimage_field,
    "skimage-sampling": skimage_sampling,
    "scipy-voxels": scipy_voxels,
    "scipy-roads": scipy_roads,
    "scipy-roads-summed": scipy_roads_summed,
    "scipy-cut": scipy_cut,
    "scipy-tour": scipy_tour,
    "grass": Grass,
    "grass-summed": grass_summed,
}
untimed = 0.0  # spent on handing data to and from another program


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def main(peer: str, database: str, query: str, count: str) -> None:
    with closing(sqlite3.connect(database)) as db:
        answer = PEERS[peer](db)
        trips = db.execute(query).fetchmany(int(count))
    for _ in sys.stdin:
        started = cpu_seconds() - untimed
        answers = [answer(*trip) for trip in trips]
        seconds = (cpu_seconds() - untimed - started) / len(trips)
        totals = " ".join(repr(float(total)) for totals in answers for total in totals)
        print(f"seconds {seconds} totals {{{totals}}}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
