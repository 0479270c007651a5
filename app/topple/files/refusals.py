"""Holds the error messages and the size limits that the readers share."""

import struct

from topple.common.errors import ToppleError

MAX_BYTES = 2 << 30  # Of a file, and of what it unpacks to.
MAX_DEPTH = 200  # Of nested nodes.
MAX_INSTANCES = 200_000  # Of placed objects: each occurrence of a node that has a shape.
# Formats that are often downloaded and that Topple does not read, and how to get one that it does.
EXPORTS_THAT_WORK = {
    ".blend": "open it in Blender, and choose File > Export > glTF 2.0 (.glb)",
    ".scad": "open it in OpenSCAD, render it with F6, and choose File > Export > Export as STL",
    ".usdz": "download the GLB instead, or import it into Blender and choose File > Export > glTF 2.0 (.glb)",
    ".vox": "open it in MagicaVoxel, and choose Export > obj",
    ".xacro": "expand it with `xacro robot.urdf.xacro > robot.urdf` (xacro comes with ROS), and open that",
}
# What Python and numpy raise when a file's structure is not what its format prescribes.
MALFORMED = (
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    ArithmeticError,
    RecursionError,
    struct.error,
)


def cut_off(detail: str) -> ToppleError:
    """Return the error for a truncated file."""
    return ToppleError(f"It is cut off: {detail}; download or export it again.")


def damaged(detail: str) -> ToppleError:
    """Return the error for a file that breaks the rules of its format."""
    return ToppleError(f"It is damaged: {detail}; export the model again.")


def unsupported(feature: str, remedy: str = "export it as a plain mesh, such as STL") -> ToppleError:
    """Return the error for a valid file that uses a feature which Topple cannot read."""
    return ToppleError(f"It uses {feature}, which is not supported; {remedy}.")


def all_hidden() -> ToppleError:
    """Return the error for a file in which nothing with a surface is visible."""
    return ToppleError("Everything in it is hidden; show the model and export it again.")


def needs_extra(what: str) -> ToppleError:
    """Return the error for a format whose optional library is not installed."""
    return ToppleError(f'Reading {what} needs an extra library; in Topple\'s folder run: pip install ".[formats]"')


def check_bytes(count: int) -> None:
    """Raise ToppleError if so many bytes are past the limit."""
    if count > MAX_BYTES:
        raise ToppleError(
            f"It holds {count:,} bytes of data, past the limit of {MAX_BYTES >> 30} GiB; "
            "decimate it, or export it as a binary STL."
        )


def check_instances(count: int) -> None:
    """Raise ToppleError if so many placed objects are past the limit."""
    if count > MAX_INSTANCES:
        raise ToppleError(f"It places {count:,} objects, past the limit of {MAX_INSTANCES:,}; join them first.")


def check_depth(depth: int) -> None:
    """Raise ToppleError if nodes are nested past the limit, as they are in a cycle."""
    if depth > MAX_DEPTH:
        raise ToppleError(
            f"Its nodes contain themselves, or are nested past the limit of {MAX_DEPTH}; "
            "flatten the hierarchy and export it again."
        )


def damaged_clip() -> ToppleError:
    """Return the error for an animation that cannot be read, in a model that can."""
    return ToppleError("Its keyframes are damaged; choose another clip, or export the model again.")
