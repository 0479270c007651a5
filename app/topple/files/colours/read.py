"""Reads a model file again for its appearance. Nothing is kept for that meanwhile, so a check pays nothing."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np

from topple.common.errors import ToppleError
from topple.files.refusals import MALFORMED, check_bytes
from topple.geometry.appearance import Appearance, Looks
from topple.geometry.mesh import Mesh

ReaderOf = Callable[[bytes, str], str]  # Takes a file's bytes and suffix, and gives the name of its reader's module.
# Each is named as its format's reader is, and has `read_appearance(data, side_files)`, which may return None.
_MODULES = ("collada", "fbx", "gltf", "obj", "ply", "step", "stl", "threemf")
# Those that also have `named_files(data, side_files)`, by suffix.
_NAMING_MODULES = {".dae": "collada", ".fbx": "fbx", ".obj": "obj", ".ply": "ply"}
_NAMING_MODULES |= dict.fromkeys((".gltf", ".glb", ".vrm"), "gltf")
_UNREADABLE = "Its colours cannot be read, so it is shown without them."
_CHANGED = "The file has changed since it was opened; open it again to see its colours."


def with_looks(mesh: Mesh, path: Path, reader_of: ReaderOf) -> Mesh:
    """Return a mesh that has just been read from a file, with the means to read its appearance from there."""
    if mesh.is_gcode or mesh.is_robot:
        return mesh
    load = partial(_read_appearance, path.absolute(), _stamp(path), len(mesh.faces), reader_of)
    return replace(mesh, looks=Looks(load))


def appearance_files(path: Path) -> list[Path]:
    """Return the material files and images that a model names, and that are there. It reads the model and its MTL."""
    from topple.files.colours.side_files import SideFiles

    if not (module := _NAMING_MODULES.get(path.suffix.lower())):
        return []
    sides = SideFiles(path)
    try:
        if not path.is_file():
            return []
        check_bytes(path.stat().st_size)
        names = import_module(f"topple.files.colours.{module}").named_files(path.read_bytes(), sides)
        return [found for name in names if (found := sides.find(name))]
    except (OSError, ToppleError, *MALFORMED):
        return []


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _read_appearance(path: Path, stamp: tuple[int, int], count: int, reader_of: ReaderOf) -> Appearance:
    """Return the appearance of a file's `count` faces. Whatever goes wrong becomes a remark."""
    from topple.files.colours.side_files import SideFiles

    sides = SideFiles(path)
    try:
        if _stamp(path) != stamp:
            return Appearance.plain(count, _CHANGED)
        data = path.read_bytes()
        if (module := reader_of(data, path.suffix.lower())) not in _MODULES:
            return Appearance.plain(count)
        with np.errstate(all="ignore"):
            found: Appearance | None = import_module(f"topple.files.colours.{module}").read_appearance(data, sides)
    except (OSError, ToppleError, *MALFORMED):
        return Appearance.plain(count, _UNREADABLE)
    if found is not None and len(found) != count:
        return Appearance.plain(count, _UNREADABLE)
    return (found or Appearance.plain(count)).with_remarks(*sides.remarks)
