"""Usage: field.py DATABASE X Y

Times scikit-image's 4-way cost field over the table `cells`. Prints the median CPU seconds,
and the sum over all cells of the cost to the goal (X, Y).
"""

import sqlite3
import statistics
import sys
import time
from contextlib import closing

import numpy as np
from numpy.typing import NDArray
from skimage.graph import MCP

ROUNDS = 3


def read_costs(database: str) -> NDArray[np.float64]:
    """The costs, indexed by x and y. To MCP a negative cost is a wall."""
    with closing(sqlite3.connect(database)) as db:
        (width,) = db.execute("SELECT max(x) + 1 FROM cells").fetchone()
        rows = db.execute("SELECT coalesce(cost, -1) FROM cells ORDER BY x, y")
        return np.fromiter((cost for (cost,) in rows), np.float64).reshape(width, -1)


def main(database: str, x: str, y: str) -> None:
    costs = read_costs(database)
    search = MCP(costs, fully_connected=False)
    rounds: list[float] = []
    for _ in range(ROUNDS):
        started = time.process_time()
        totals, _ = search.find_costs([(int(x), int(y))])
        rounds.append(time.process_time() - started)
    # MCP pays for both ends of a path, and we do not pay for the start.
    print(statistics.median(rounds), (totals - costs)[np.isfinite(totals)].sum())


if __name__ == "__main__":
    main(*sys.argv[1:])
