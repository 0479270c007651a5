"""Reads the colours that some programs put in the two spare bytes of each triangle of a binary STL file."""

import numpy as np

from topple.files.colours.side_files import SideFiles
from topple.files.stl import HEAD_BYTES, RECORD, is_text
from topple.geometry.appearance import Appearance
from topple.geometry.arrays import Ints

_FLAG = 1 << 15


def read_appearance(data: bytes, sides: SideFiles) -> Appearance | None:
    """Return the colours, which have five bits a channel.

    VisCAM has blue lowest, and flags a face that has a colour. Magics has red lowest, and flags a face that takes the
    colour in the header.
    """
    if is_text(data[:HEAD_BYTES], len(data)):
        return None
    spare = np.frombuffer(data, RECORD, (len(data) - 84) // RECORD.itemsize, 84)["spare"]
    _, is_magics, overall = data[:80].partition(b"COLOR=")
    if len(overall) < 3:
        is_magics = b""
    if not (is_magics or (spare >= _FLAG).any()):
        return None
    kinds = np.where(spare >= _FLAG, 1, 0) if spare.any() else np.ones(len(spare), int)

    def paint(is_flagged: int, rows: Ints) -> Appearance:
        if is_magics and is_flagged:
            return Appearance.of(len(rows), np.array(list(overall[:3])) / 255)
        if not (is_magics or is_flagged):
            return Appearance.plain(len(rows))
        shifts = np.array((0, 5, 10) if is_magics else (10, 5, 0), np.uint16)
        return Appearance.of(len(rows), (spare[rows, None, None] >> shifts & 31) / np.float32(31))

    return Appearance.by_material(kinds, paint)
