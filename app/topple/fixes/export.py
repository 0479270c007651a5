"""Handing back a file to print."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from manifold3d import Manifold

from topple.errors import ToppleError
from topple.files.write import check_format, encode
from topple.fixes.piece import Piece
from topple.progress import checkpoint
from topple.saving import save
from topple.solid.booleans import printable_arrays


def export(piece: Piece, path: Path, inputs: Iterable[Path]) -> None:
    """One closed solid. Full infill on one side of a plane becomes a modifier, which only 3MF can hold."""
    checkpoint("Writing")
    suffix, modifier = check_format(path), None
    printed, plane = piece.settings.printed, piece.settings.solid_beyond
    if printed and plane:
        if suffix != ".3mf":
            raise ToppleError("Only a 3MF file can say where the infill is full; give a name that ends in .3mf.")
        low, high = np.reshape(piece.whole.bounding_box(), (2, 3))
        pad = 0.01 * (high - low) * [1, 1, 0]
        block = Manifold.cube(high - low + 2 * pad).translate(low - pad).trim_by_plane(plane[:3], plane[3])
        modifier = None if block.is_empty() else printable_arrays(block)
    save(path, encode(suffix, printable_arrays(piece.whole), modifier, printed), inputs)
