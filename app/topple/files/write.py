"""Writes a solid, given in millimetres with z up, so that each format opens at that size and the same way up."""

from pathlib import Path

import numpy as np

from topple.common.blocks import map_blocks
from topple.common.choices import EXPORT_FORMATS
from topple.common.errors import ToppleError
from topple.files.text import format_rows
from topple.files.write_3mf import PrintJob, encode_3mf
from topple.files.write_glb import encode_coloured_glb
from topple.geometry.appearance import Appearance
from topple.geometry.arrays import Arrays, Floats, Ints
from topple.geometry.transforms import normalize_rows, up_frame

_BLOCK_ROWS = 20_000


def check_format(path: Path) -> str:
    """Return a path's suffix in lower case. Raises ToppleError if Topple cannot export that format."""
    if (suffix := path.suffix.lower()) not in EXPORT_FORMATS:
        raise ToppleError(f"Cannot export {path.name}; give a name that ends in {', '.join(EXPORT_FORMATS)}.")
    return suffix


def encode_model(
    suffix: str, parts: dict[str, Arrays], job: PrintJob | None = None, appearances: dict[str, Appearance] | None = None
) -> bytes:
    """Return the bytes of a model file that holds the named parts. For STL there must be one.

    Only 3MF keeps `job`, and only GLB the parts' `appearances`.
    """
    if suffix == ".3mf":
        return encode_3mf(parts, job or PrintJob())
    if suffix == ".obj":
        text, first_index = [b"# units: mm\n# up: z\n"], 1
        for name, (vertices, faces) in parts.items():
            text += [
                f"o {name}\n".encode(),
                format_rows(b"v %.9g %.9g %.9g\n", vertices),
                format_rows(b"f %d %d %d\n", faces + first_index),
            ]
            first_index += len(vertices)
        return b"".join(text)
    if suffix == ".stl":
        (only,) = parts.values()
        return _encode_stl(*only)
    if appearances:
        return encode_coloured_glb(parts, appearances)
    import trimesh

    scene = trimesh.Scene()
    for name, (vertices, faces) in parts.items():
        # A node does the scaling to metres, as rounding the positions again could merge some.
        upright = trimesh.Trimesh(vertices @ up_frame("y"), faces, process=False)
        scene.add_geometry(upright, node_name=name, geom_name=name, transform=np.diag([0.001] * 3 + [1]))
    return bytes(scene.export(file_type="glb"))  # type: ignore[no-untyped-call]


def _encode_stl(vertices: Floats, faces: Ints) -> bytes:
    """Return a binary STL. It is filled block by block, in a fraction of the time and memory that trimesh takes."""
    records = np.zeros(len(faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("unused", "<u2")])

    def fill(block: slice) -> None:
        records["corners"][block] = vertices.take(faces[block], axis=0)
        a, b, c = vertices.take(faces[block].T, axis=0)
        records["normal"][block] = normalize_rows(np.cross(b - a, c - a))

    map_blocks(fill, len(faces), _BLOCK_ROWS)
    return b"".join([bytes(80), len(faces).to_bytes(4, "little"), records.data])
