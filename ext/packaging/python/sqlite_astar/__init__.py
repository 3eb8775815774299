"""A* pathfinding over SQLite tables."""

from __future__ import annotations

import sqlite3
from pathlib import Path

__all__ = ["load", "loadable_path"]


def loadable_path() -> str:
    """The extension's file, for whatever loads extensions by name, such as Datasette."""
    return str(Path(__file__).resolve().parent / "lib" / "astar.so")


def load(connection: sqlite3.Connection) -> None:
    """Adds the astar functions to a connection, and leaves extension loading switched off."""
    if not hasattr(connection, "cursor"):
        raise TypeError(
            f"load() takes a connection from sqlite3.connect(), not {type(connection).__name__}"
        )
    if not hasattr(connection, "enable_load_extension"):
        raise sqlite3.NotSupportedError(
            "this Python's sqlite3 module cannot load extensions; use a Python that was configured"
            " with --enable-loadable-sqlite-extensions, such as Debian's or conda-forge's"
        )
    connection.enable_load_extension(True)
    try:
        connection.load_extension(loadable_path())
    finally:
        connection.enable_load_extension(False)
