"""Compiles the SQLite extension into the package. It needs GCC or Clang, and sqlite3ext.h."""

from __future__ import annotations

import re
import shutil
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCES = Path("csrc")


class BuildLibrary(build_ext):  # type: ignore[misc]
    """Builds a library for SQLite to load, where setuptools expects one for Python to import."""

    def get_ext_filename(self, fullname: str) -> str:
        return str(Path(*fullname.split("."))) + ".so"

    def get_export_symbols(self, ext: Extension) -> list[str]:
        return []


def gather_sources() -> None:
    """A source distribution holds only what is below this folder."""
    shutil.rmtree(SOURCES, ignore_errors=True)
    shutil.copytree("../..", SOURCES, ignore=shutil.ignore_patterns("packaging", "tilemap"))


def read_version() -> str:
    text = (SOURCES / "api/config.c").read_text(encoding="utf-8")
    return str(re.findall(r'#define ASTAR_VERSION "(.+)"', text)[0])


if not Path("PKG-INFO").exists():
    gather_sources()

setup(
    version=read_version(),
    ext_modules=[
        Extension(
            "sqlite_astar.lib.astar",
            sources=sorted(map(str, SOURCES.rglob("*.c"))),
            depends=sorted(map(str, SOURCES.rglob("*.h"))),
            include_dirs=[str(SOURCES)],
            libraries=["m"],
            extra_compile_args=["-std=c11", "-g0", "-fvisibility=hidden", "-ffp-contract=off"],
        )
    ],
    cmdclass={"build_ext": BuildLibrary},
    # The library uses nothing of Python, so one wheel serves every version.
    options={"bdist_wheel": {"py_limited_api": "cp38"}},
)
