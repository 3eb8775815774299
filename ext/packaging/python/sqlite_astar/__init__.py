"""A* pathfinding over SQLite tables."""

from __future__ import annotations

import io
import sqlite3
import sys
from pathlib import Path
from typing import Any

__all__ = ["load", "load_tilemap", "loadable_path", "pack", "tilemap_path", "unpack"]

_FOLDER = Path(__file__).resolve().parent / "lib"
_SUFFIX = {"darwin": ".dylib", "win32": ".dll"}.get(sys.platform, ".so")


def loadable_path() -> str:
    """The extension's file, for whatever loads extensions by name, such as Datasette."""
    return str(_FOLDER / f"astar{_SUFFIX}")


def tilemap_path() -> str:
    """The file of the companion extension, tilemap."""
    path = _FOLDER / f"tilemap{_SUFFIX}"
    if not path.exists():
        raise FileNotFoundError(
            "this package was built without tilemap; install the headers of expat, zlib, libzstd,"
            " libpng, libdeflate and libtiff 4.5 or later (Debian: libexpat1-dev zlib1g-dev"
            " libzstd-dev libpng-dev libtiff-dev), and build it again"
        )
    return str(path)


def load(connection: sqlite3.Connection) -> None:
    """Adds the astar functions to a connection, and leaves extension loading switched off."""
    _load("load", connection, loadable_path())


def load_tilemap(connection: sqlite3.Connection) -> None:
    """Adds the tilemap functions likewise. They read level files, images and rasters."""
    _load("load_tilemap", connection, tilemap_path())


def pack(array: Any) -> bytes:
    """A NumPy array, or nested lists, as a map to bind. Masked cells become walls."""
    import numpy

    if hasattr(array, "filled") and array.mask.any():
        if array.dtype == bool:
            array = array.filled(False)
        else:
            array = array.astype(numpy.promote_types(array.dtype, "f4")).filled(numpy.nan)
    stream = io.BytesIO()
    numpy.save(stream, numpy.asarray(array), allow_pickle=False)
    return stream.getvalue()


def unpack(blob: bytes | None) -> Any:
    """The NumPy array in a result such as astar_field_array's. NULL gives None."""
    import numpy

    return None if blob is None else numpy.load(io.BytesIO(blob))


def _load(caller: str, connection: sqlite3.Connection, path: str) -> None:
    if not hasattr(connection, "cursor"):
        raise TypeError(
            f"{caller}() takes a connection from sqlite3.connect(), not {type(connection).__name__}"
        )
    if not hasattr(connection, "enable_load_extension"):
        raise sqlite3.NotSupportedError(
            "this Python's sqlite3 module cannot load extensions; use a Python that was configured"
            " with --enable-loadable-sqlite-extensions, such as Debian's or conda-forge's"
        )
    connection.enable_load_extension(True)
    try:
        # SQLite tries the name and then the name with a suffix, and reports only the last failure.
        # So without the suffix, the error names a library that the extension needs and lacks.
        connection.load_extension(path[: -len(_SUFFIX)])
    finally:
        connection.enable_load_extension(False)
