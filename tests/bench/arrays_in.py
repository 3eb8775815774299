"""Usage: arrays_in.py EXTENSION SIDE DATABASE TRIPS COUNT

Times a path with 4 moves, from a NumPy array to the rows in hand, and answers as peers.py does.
The side `pyastar2d` imports that package from the folder in the variable PYASTAR2D.
"""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from typing import Any, Iterator

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.dont_write_bytecode = True
sys.path += [str(ROOT / "tests" / "support"), str(ROOT / "ext" / "packaging" / "python")]

import peers  # noqa: E402
from peers import Answer, Array  # noqa: E402
from sqlite_astar import pack  # noqa: E402


def costs_of(world: sqlite3.Connection, dtype: str) -> Array:
    """Indexed by y and x. A wall is 0 among integers, and infinite among floats."""
    wall = np.inf if dtype[0] == "f" else 0
    return np.ascontiguousarray(np.nan_to_num(peers.raster(world), nan=wall).T, dtype=dtype)


def connect(path: str = ":memory:") -> sqlite3.Connection:
    db = sqlite3.connect(path)
    db.enable_load_extension(True)
    db.load_extension(sys.argv[1])
    return db


def path(db: sqlite3.Connection, source: Any, trip: tuple[int, ...]) -> list[float]:
    sql = """SELECT x, y, total_cost FROM astar(?, ?, ?, ?, ?, '{"walls":[0]}')"""
    return [db.execute(sql, (source, *trip[:4])).fetchall()[-1][-1]]


def new_connection(costs: Array) -> Answer:
    def answer(*trip: int) -> list[float]:
        with closing(connect()) as db:
            return path(db, pack(costs), trip)
    return answer


def new_array(costs: Array) -> Answer:
    """On an open connection, an array that it has not seen: a counter runs behind a wall."""
    db = connect()
    costs = np.pad(costs, ((0, 2), (0, 0)))

    def answer(*trip: int) -> list[float]:
        costs[-1, :2] = divmod((int(costs[-1, 0]) * 9 + int(costs[-1, 1]) + 1) % 81, 9)
        return path(db, pack(costs), trip)
    return answer


def again(db: sqlite3.Connection, source: Any) -> Answer:
    db.execute("""SELECT astar_cost(?, 0,0, 0,0, '{"walls":[0],"strict":false}')""", (source,))
    return lambda *trip: path(db, source, trip)


def pyastar2d(costs: Array) -> Answer:
    sys.path.append(os.environ["PYASTAR2D"])
    from pyastar2d import astar_path

    def total(cells: Array) -> Iterator[float]:
        yield costs[tuple(cells[1:].T)].sum(dtype=float)
    return lambda x0, y0, x1, y1, *_: total(astar_path(costs, (y0, x0), (y1, x1)))


peers.PEERS.update({
    "new-connection": lambda world: new_connection(costs_of(world, "u1")),
    "new-connection-f4": lambda world: new_connection(costs_of(world, "f4")),
    "new-array": lambda world: new_array(costs_of(world, "u1")),
    "same-array": lambda world: again(connect(), pack(costs_of(world, "u1"))),
    "table": lambda _: again(connect(sys.argv[3]), "cells"),
    "pyastar2d": lambda world: pyastar2d(costs_of(world, "f4")),
})
peers.main(*sys.argv[2:])
