"""Compiles the SQLite extensions into the package. It needs GCC or Clang, and sqlite3ext.h."""

from __future__ import annotations

import re
import shutil
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

try:
    from setuptools.command.bdist_wheel import bdist_wheel
except ImportError:  # Before setuptools 70.1 it belonged to wheel.
    from wheel.bdist_wheel import bdist_wheel

SOURCES = Path("csrc")
TILEMAP_LIBRARIES = ["expat", "zstd", "png", "tiff", "z", "m"]
SUFFIX = {"darwin": ".dylib", "win32": ".dll"}.get(sys.platform, ".so")
# If memory runs out half way through loading, SQLite unloads a library that it still points into.
LINK_FLAGS = ["-pthread", "-Wl,-z,nodelete"] if SUFFIX == ".so" else []


class BuildLibrary(build_ext):  # type: ignore[misc]
    """Builds a library for SQLite to load, where setuptools expects one for Python to import."""

    def get_ext_filename(self, fullname: str) -> str:
        return str(Path(*fullname.split("."))) + SUFFIX

    def get_export_symbols(self, ext: Extension) -> list[str]:
        return []


class BuildWheel(bdist_wheel):  # type: ignore[misc]
    """The libraries use nothing of Python, so one wheel serves every Python of a platform."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


def gather_sources() -> None:
    """A source distribution holds only what is below this folder."""
    shutil.rmtree(SOURCES, ignore_errors=True)
    shutil.copytree("../..", SOURCES, ignore=shutil.ignore_patterns("packaging"))


def read_version() -> str:
    text = (SOURCES / "api/admin/config.c").read_text(encoding="utf-8")
    return str(re.findall(r'#define ASTAR_VERSION "(.+)"', text)[0])


def sources_in(*folders: str) -> set[Path]:
    return {path for folder in folders for path in (SOURCES / folder).rglob("*.c")}


def library(name: str, sources: set[Path], libraries: list[str], optional: bool) -> Extension:
    return Extension(
        f"sqlite_astar.lib.{name}",
        sources=sorted(map(str, sources)),
        depends=sorted(map(str, SOURCES.rglob("*.h"))),
        include_dirs=[str(SOURCES)],
        libraries=libraries,
        define_macros=[("NDEBUG", None)],
        extra_compile_args=["-std=c11", "-g0", "-fvisibility=hidden", "-ffp-contract=off"],
        extra_link_args=LINK_FLAGS,
        optional=optional,
    )


if not Path("PKG-INFO").exists():
    gather_sources()

setup(
    version=read_version(),
    ext_modules=[
        library("astar", sources_in(".") - sources_in("tilemap"), ["m"], optional=False),
        # Where its libraries' headers are missing, astar is still installed.
        library(
            "tilemap",
            sources_in("tilemap", "host", "base") - set(SOURCES.rglob("*absent.c")),
            TILEMAP_LIBRARIES + (["iconv"] if sys.platform == "darwin" else []),
            optional=True,
        ),
    ],
    cmdclass={"build_ext": BuildLibrary, "bdist_wheel": BuildWheel},
)
