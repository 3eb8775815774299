"""Runs the statements in the arguments, with the installed package, and prints the rows."""

import sqlite3
import sys

import sqlite_astar

connection = sqlite3.connect(":memory:")
sqlite_astar.load(connection)
for statement in sys.argv[1:]:
    for row in connection.execute(statement):
        print("|".join("" if value is None else str(value) for value in row))
