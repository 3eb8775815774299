"""Usage: worlds.py NAME DATABASE MAPS

Writes one of the large worlds that the benchmark and the tests on public data use. MAPS is the
folder of public maps. A grid is cells(x, y, cost), where a wall is NULL. Each world has `trips`,
whose ends are joined by a path, and a made-up grid also has `short_trips` of 1, 10 or 50 `steps`.
They are chosen here so that they owe nothing to the code being measured.
"""

import gzip
import json
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from typing import Any, Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.sparse import coo_matrix, csgraph

Array = NDArray[Any]  # a grid is indexed by x and then y, and 0 is a wall
GOLDEN = 0x9E3779B97F4A7C15
TRIPS = 1000
ROOM = 32
FLOORS, FLOOR_SIDE, STAIRS = 20, 256, 4


def chance(seeds: Array, turn: int) -> Array:
    """SplitMix64. Neighbouring seeds give unrelated numbers, so a position can be a seed."""
    bits = seeds + np.uint64(GOLDEN * turn % 2**64)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(((bits ^ bits >> np.uint64(31)) >> np.uint64(11)) * 2.0**-53)


def draws() -> Iterator[float]:
    turns = np.arange(1, 200_000, dtype=np.uint64) * np.uint64(GOLDEN)
    return iter(chance(turns - np.uint64(1), 0))


def seeds_at(x: Array, y: Array) -> Array:
    return np.asarray(y.astype(np.uint64) << np.uint64(32) | x.astype(np.uint64))


def noise(side: int, whole: bool = True, left: int = 0) -> Array:
    """Costs from 1 to 9, a fifth of them walls. A smaller map is a corner of a larger."""
    x, y = np.indices((side, side))
    seeds = seeds_at(x + left, y)
    costs = np.floor(9 * chance(seeds, 2)) if whole else 8 * chance(seeds, 2)
    return np.where(chance(seeds, 1) < 0.2, 0, 1 + costs)


def rooms(side: int) -> Array:
    """One cost: square rooms, with a door at a random place in each wall."""
    x, y = np.indices((side, side))
    north, west = (1 + np.floor((ROOM - 1) * chance(seeds_at(x // ROOM, y // ROOM), turn))
                   for turn in (1, 2))
    return np.where(y % ROOM == 0, x % ROOM == north, (x % ROOM != 0) | (y % ROOM == west))


def moving_ai(text: str, legend: dict[str, float]) -> Array:
    return np.array([[legend.get(c, 0) for c in line] for line in text.splitlines()[4:]]).T


def unzipped(path: Path) -> str:
    return gzip.decompress(path.read_bytes()).decode()


def rows_of(path: Path, headings: int) -> list[list[str]]:
    return [line.split() for line in path.read_text().splitlines()[headings:] if line]


def mainland(costs: Array) -> Array:
    labels, _ = ndimage.label(costs > 0)
    return np.asarray(labels == 1 + np.argmax(np.bincount(labels.ravel())[1:]))


def random_trips(land: Array, steps: int = 0) -> Iterator[tuple[int, ...]]:
    """Between any two cells; or from the middle half, `steps` away over open ground."""
    numbers = draws()
    width, height = land.shape
    count = 0
    while count < TRIPS:
        x0, y0 = int(width * next(numbers)), int(height * next(numbers))
        if steps:
            across = int((2 * steps + 1) * next(numbers)) - steps
            x0, y0 = width // 4 + x0 // 2, height // 4 + y0 // 2
            x1, y1 = x0 + across, y0 + (steps - abs(across)) * (1 if next(numbers) >= 0.5 else -1)
        else:
            x1, y1 = int(width * next(numbers)), int(height * next(numbers))
        if 0 <= x1 < width and 0 <= y1 < height and land[x0, y0] and land[x1, y1]:
            count += 1
            yield x0, y0, x1, y1


class World:
    def __init__(self, db: sqlite3.Connection, maps: Path):
        self.db, self.maps = db, maps

    def table(self, name: str, columns: str, rows: Iterable[Sequence[object]]) -> None:
        self.db.execute(f"CREATE TABLE {name}({columns})")
        marks = ",".join("?" for _ in columns.split(","))
        self.db.executemany(f"INSERT INTO {name} VALUES ({marks})", rows)

    def trips(self, rows: Iterable[Sequence[object]], axes: str = "xy", more: str = "") -> None:
        ends = ",".join(f"{axis}{end} INTEGER" for end in "01" for axis in axes)
        self.table("trips", ends + more, rows)

    def cells(self, costs: Array) -> None:
        keys = ["x", "y"] if costs.ndim == 2 else ["z", "x", "y"]
        self.db.execute(f"CREATE TABLE cells({' INTEGER, '.join(keys)} INTEGER, cost REAL,"
                        f" PRIMARY KEY ({', '.join(keys)})) WITHOUT ROWID")
        self.db.executemany(
            f"INSERT INTO cells SELECT {'?, ' * (costs.ndim - 1)} key, nullif(value, 0)"
            " FROM json_each(?)",
            ((*line, json.dumps(costs[line].tolist())) for line in np.ndindex(costs.shape[:-1])))

    def grid(self, costs: Array) -> None:
        self.cells(costs)
        land = mainland(costs)
        self.trips(random_trips(land))
        self.table("short_trips", "x0 INTEGER, y0 INTEGER, x1 INTEGER, y1 INTEGER, steps INTEGER",
                   ((*trip, steps) for steps in (1, 10, 50) for trip in random_trips(land, steps)))

    def terrain(self) -> Array:
        legend = {letter: float(cost) for letter, cost in rows_of(self.maps / "Map1.costs", 0)}
        return moving_ai(unzipped(self.maps / "Map1.map.gz"), legend)

    def published(self, name: str) -> None:
        path = self.maps / f"{name}.map"
        self.cells(moving_ai(path.read_text(), {".": 1, "G": 1}))
        problems = rows_of(path.with_suffix(".map.scen"), 1)
        self.trips((row[4:] for row in problems), more=", length REAL")

    def fleet(self, name: str) -> None:
        """The trips are a fleet's units, of which a problem takes the first so many."""
        path = self.maps / "fleets" / f"{name}.map"
        picture = (path if path.exists() else self.maps / path.name).read_text()
        self.cells(moving_ai(picture, {".": 1, "G": 1}))
        self.trips(row[4:8] for row in rows_of(path.with_suffix(".scen"), 1))

    def aurora(self) -> None:
        folder = self.maps / "any-angle"
        self.cells(moving_ai(unzipped(folder / "Aurora.map.gz"), {".": 1}))
        self.trips(rows_of(folder / "Aurora.tsv", 1), more=", length REAL")

    def voxels(self) -> None:
        path = self.maps / "voxels" / "Simple.3dmap"
        (_, *size), *walls = rows_of(path, 0)
        space = np.ones([int(side) for side in size], dtype=int)
        space[tuple(np.array(walls, dtype=int).T)] = 0
        self.cells(space.transpose(2, 0, 1))
        problems = rows_of(path.with_suffix(".3dmap.3dscen"), 2)
        self.trips((row[:7] for row in problems), "xyz", ", length REAL")

    def tower(self) -> None:
        """Floors of noise, and two-way stairs between cells of each floor's mainland."""
        floors = np.array([noise(FLOOR_SIDE, left=z * FLOOR_SIDE) for z in range(FLOORS)])
        self.cells(floors)
        land = np.array([mainland(floor) for floor in floors])
        numbers = draws()

        def somewhere(allowed: Array, count: int) -> list[list[int]]:
            places = np.argwhere(allowed)
            return [places[int(len(places) * next(numbers))].tolist() for _ in range(count)]

        self.table("stairs", "x, y, z, to_x, to_y, to_z, cost",
                   ((x, y, z + up, x, y, z + 1 - up, 10) for z in range(FLOORS - 1)
                    for x, y in somewhere(land[z] & land[z + 1], STAIRS) for up in (0, 1)))
        ends = zip(somewhere(land, TRIPS), somewhere(land, TRIPS))
        self.trips(((x0, y0, z0, x1, y1, z1) for (z0, x0, y0), (z1, x1, y1) in ends), "xyz")

    def seattle(self) -> None:
        """roads(id, source, target, cost), each of them two-way, and nodes(id, x, y)."""
        places, ends = (np.fromfile(self.maps / "roads" / f"seattle-roads.{part}.bin", "<i4")
                        .reshape(-1, 2) for part in ("co", "gr"))
        lengths = np.hypot(*(places[ends[:, 0] - 1] - places[ends[:, 1] - 1]).T)
        self.table("nodes", "id INTEGER PRIMARY KEY, x, y",
                   ((None, *place) for place in places.tolist()))
        self.table("roads", "id INTEGER PRIMARY KEY, source INTEGER, target INTEGER, cost REAL",
                   ((None, *pair, cost) for pair, cost in zip(ends.tolist(), lengths.tolist())))
        joined = coo_matrix((np.ones(len(ends)), ends.T), (len(places) + 1,) * 2)
        _, labels = csgraph.connected_components(joined, directed=False)
        city = np.flatnonzero(labels == np.argmax(np.bincount(labels)))
        numbers = draws()
        self.table("trips", "start INTEGER, goal INTEGER", (
            [int(city[int(len(city) * next(numbers))]) for _ in "01"] for _ in range(TRIPS)))

    def make(self, name: str) -> None:
        if sized := re.fullmatch(r"noise(\d*)", name):
            self.grid(noise(int(sized[1] or 1024)).astype(int))
        elif name.startswith("fleet-"):
            self.fleet(name.removeprefix("fleet-"))
        elif name == "corridor":
            self.cells(np.ones((20_000, 1)))
            self.trips([(0, 0, 19_999, 0)])
        else:
            makers = {
                "real": lambda: self.grid(noise(1024, whole=False)),
                "rooms": lambda: self.grid(rooms(1024).astype(int)),
                "Map1": lambda: self.grid(self.terrain()),
                "Map1-centre": lambda: self.grid(self.terrain()[768:1280, 768:1280]),
                "Aurora": self.aurora,
                "voxels": self.voxels,
                "tower": self.tower,
                "Seattle": self.seattle,
            }
            makers.get(name, lambda: self.published(name))()


def main(name: str, database: str, maps: str) -> None:
    with closing(sqlite3.connect(database)) as db:
        db.execute("PRAGMA synchronous = OFF")
        World(db, Path(maps)).make(name)
        db.commit()


if __name__ == "__main__":
    main(*sys.argv[1:])
