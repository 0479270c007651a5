"""Handing back a file to print."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from manifold3d import Manifold

from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.common.saving import save
from topple.files.write import check_format, encode
from topple.fixes.editable import EditableSolid
from topple.solid.booleans import printable_arrays


def export(editable: EditableSolid, path: Path, inputs: Iterable[Path]) -> None:
    """A closed solid for each material; in STL, one for all. Full infill becomes a modifier, which needs 3MF."""
    checkpoint("Writing")
    suffix, modifier = check_format(path), None
    printed, plane = editable.settings.printed, editable.settings.solid_beyond
    if printed and plane:
        if suffix != ".3mf":
            raise ToppleError("Only a 3MF file can say where the infill is full; give a name that ends in .3mf.")
        low, high = np.reshape(editable.whole.bounding_box(), (2, 3))
        pad = 0.01 * (high - low) * [1, 1, 0]
        block = Manifold.cube(high - low + 2 * pad).translate(low - pad).trim_by_plane(plane[:3], plane[3])
        modifier = None if block.is_empty() else printable_arrays(block)
    parts = {"Model": editable.whole} if suffix == ".stl" else editable.parts_apart()
    save(
        path,
        encode(suffix, {name: printable_arrays(solid) for name, solid in parts.items()}, modifier, printed),
        inputs,
    )


def export_remark(editable: EditableSolid, path: Path) -> str:
    """What the file cannot hold, if the verdict depends on it."""
    is_fused = len(editable.solids) > 1 and check_format(path) == ".stl"
    return "STL holds one material, so the parts are fused; 3MF keeps them apart." * is_fused
