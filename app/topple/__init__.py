"""Topple: the Tower of Hanoi at any step, and whether a 3D model stands.

The names in `__all__`, here and in `topple.hanoi`, are the public API. They load on first use, so that
`topple hanoi` and the window start without numpy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from topple.common.errors import ToppleError

if TYPE_CHECKING:
    from topple import hanoi
    from topple.api import (
        Animation,
        Fixed,
        Frame,
        MassProperties,
        Pose,
        Result,
        check,
        check_many,
        faces_from_adjacency,
        fix,
        frames,
        mass_properties,
        poses,
    )

__version__ = "1.2.0"
__all__ = [
    "Animation",
    "Fixed",
    "Frame",
    "MassProperties",
    "Pose",
    "Result",
    "ToppleError",
    "check",
    "check_many",
    "faces_from_adjacency",
    "fix",
    "frames",
    "hanoi",
    "mass_properties",
    "poses",
]


def __getattr__(name: str) -> object:
    if name == "hanoi":
        return import_module("topple.hanoi")
    if name in __all__:
        return getattr(import_module("topple.api"), name)
    raise AttributeError(f"module 'topple' has no attribute {name!r}")
