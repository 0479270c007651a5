"""Telling what a caller has given as a model, without reading it."""

import os
from pathlib import Path
from typing import Any

from topple.common.zips import name_in_zip, on_disk


def is_kit_of_paths(model: Any) -> bool:
    """Return whether it is a list of files, which are to be taken together."""
    return (
        isinstance(model, list | tuple) and bool(model) and all(isinstance(each, str | os.PathLike) for each in model)
    )


def paths_of(model: Any) -> list[str]:
    """Return the files that it names; none for a model that is in memory."""
    given = model if is_kit_of_paths(model) else [model]
    return [os.fspath(each) for each in given if isinstance(each, str | os.PathLike)]


def name_of(model: Any) -> str:
    """Return its name as results give it."""
    return " + ".join(paths_of(model))


def title_of(path: Path) -> str:
    """Return a file's name, after that of its zip if it is in one, as many downloads hold only a "scene.gltf"."""
    return f"{on_disk(path).name}/{path.name}" if name_in_zip(path) else path.name
