"""Usage: maximum_flow.py DATABASE

For each level of the tables cells(level, x, y, cost) and ends(level, x, y, is_goal), prints the
number of 4-way paths from the starts to the goals that share no other cell, by SciPy, and the CPU
seconds that SciPy took once the graph was built.
"""

import sqlite3
import sys
import time
from contextlib import closing

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import maximum_flow

UNLIMITED = 8  # more than can pass through a cell with four neighbours


def split_cells(cells: NDArray[np.int64], ends: NDArray[np.int64]) -> csr_matrix:
    """Cell n has the entry 2n and the exit 2n + 1. The last two nodes are the source and sink."""
    count = len(cells)
    numbers = np.full(cells.max(axis=0) + 1, -1)
    numbers[cells[:, 0], cells[:, 1]] = np.arange(count)
    arcs = [(2 * np.arange(count), 2 * np.arange(count) + 1, 1)]
    for one, other in (numbers[:-1], numbers[1:]), (numbers[:, :-1], numbers[:, 1:]):
        both = (one >= 0) & (other >= 0)
        arcs.append((2 * one[both] + 1, 2 * other[both], UNLIMITED))
        arcs.append((2 * other[both] + 1, 2 * one[both], UNLIMITED))
    places = numbers[ends[:, 0], ends[:, 1]]
    starts, goals = places[ends[:, 2] == 0], places[ends[:, 2] == 1]
    arcs.append((np.full_like(starts, 2 * count), 2 * starts + 1, UNLIMITED))
    arcs.append((2 * goals, np.full_like(goals, 2 * count + 1), UNLIMITED))
    tails = np.concatenate([tail for tail, _, _ in arcs])
    heads = np.concatenate([head for _, head, _ in arcs])
    limits = np.concatenate([np.full(len(tail), limit, np.int32) for tail, _, limit in arcs])
    return csr_matrix((limits, (tails, heads)), shape=(2 * count + 2, 2 * count + 2))


def main(database: str) -> None:
    with closing(sqlite3.connect(database)) as db:
        for level in db.execute("SELECT DISTINCT level FROM ends ORDER BY 1").fetchall():
            cells = db.execute("SELECT x, y FROM cells WHERE level = ? AND cost NOT NULL", level)
            ends = db.execute("SELECT x, y, is_goal FROM ends WHERE level = ?", level)
            graph = split_cells(np.array(cells.fetchall()), np.array(ends.fetchall()))
            started = time.process_time()
            flow = maximum_flow(graph, graph.shape[0] - 2, graph.shape[0] - 1)
            print(flow.flow_value, time.process_time() - started)


if __name__ == "__main__":
    main(*sys.argv[1:])
