"""Reads STL files. Size and content tell binary from text, as many binary files begin with `solid` too."""

import re
from itertools import accumulate
from operator import methodcaller
from typing import BinaryIO

import numpy as np

from topple.common.blocks import BLOCK, block_slices, map_blocks
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.files.refusals import cut_off, damaged
from topple.files.text import Lines, as_utf8, decode_name, line_blocks, line_error, parse_numbers
from topple.geometry.arrays import Floats
from topple.geometry.mesh import Mesh, Part, check_triangle_count
from topple.geometry.triangulation import triangulate

RECORD = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
HEAD_BYTES = 4096  # Enough to tell text from binary.
_HEADER_BYTES = 84
_SOLID_LINE = re.compile(rb"(end[ \t_]*)?solid((?:(?!facet\s+normal)[^\n])*)", re.IGNORECASE)
_SPLIT_KEYWORD = re.compile(rb"end[ \t_]+(?=loop)")
_count_corners = methodcaller("count", b"vertex")


def read_stl(data: bytes) -> Mesh:
    """Return the mesh of a binary or text STL file. Each triangle has vertices of its own."""
    if is_text(data[:HEAD_BYTES], len(data)):
        return _read_text(as_utf8(data))
    return _read_binary(data, _declared_count(data))


def read_large_stl(stream: BinaryIO, size: int) -> Mesh | None:
    """Return the mesh of a large binary file that is just as long as its header says, or None for any other file.

    It is read a block at a time, which saves the time and memory that a copy of all its bytes takes.
    """
    count = _declared_count(stream.read(_HEADER_BYTES))
    if count <= BLOCK or size != _HEADER_BYTES + count * RECORD.itemsize:
        return None
    corners = np.empty((count, 3, 3), np.float32)
    for block in block_slices(count, BLOCK // 4):
        checkpoint()
        data = stream.read((block.stop - block.start) * RECORD.itemsize)
        if len(data) < (block.stop - block.start) * RECORD.itemsize:  # It is being written again.
            raise cut_off("it ends before its triangles do")
        corners[block] = np.frombuffer(data, RECORD)["corners"]
    return _loose_triangles(corners)


def _loose_triangles(corners: Floats) -> Mesh:
    """Return a mesh in which each of the triangles (n, 3, 3) has vertices of its own."""
    return Mesh(corners.reshape(-1, 3), np.arange(3 * len(corners), dtype=np.int32).reshape(-1, 3))


def least_triangle_count(head: bytes, size: int) -> int:
    """Return how many triangles a file is sure to give, from its first bytes and its size. For text that is 0."""
    present = (size - _HEADER_BYTES) // RECORD.itemsize
    return 0 if is_text(head, size) else min(_declared_count(head) or present, present)


def _declared_count(head: bytes) -> int:
    """Return the number of triangles in the header of a binary file."""
    return int.from_bytes(head[80:_HEADER_BYTES], "little")


def is_text(head: bytes, size: int) -> bool:
    """Return whether a file with these first bytes and this size is a text STL."""
    if size == _HEADER_BYTES + _declared_count(head) * RECORD.itemsize:
        return False
    text = as_utf8(head).rstrip(b"\0").lower()
    return b"\0" not in text[80:] and bool(re.search(rb"^\s*solid|facet\s+normal", text))


def _read_binary(data: bytes, declared: int) -> Mesh:
    """Return the mesh of a binary STL file, allowing for a wrong `declared` count of triangles."""
    present, rest = divmod(len(data) - _HEADER_BYTES, RECORD.itemsize)
    if present <= 0 < abs(present) + rest:
        raise cut_off("it ends before its triangles do")
    if rest and present < declared:
        if b"\0" not in data[:HEAD_BYTES]:
            raise ToppleError("It is text, but not STL; export the model again, or correct the file's suffix.")
        raise cut_off(f"it promises {declared:,} triangles and holds {present:,}")
    records = np.frombuffer(data, RECORD, present, _HEADER_BYTES)
    count = present if not 0 < declared < present or _has_more_triangles(records["corners"], declared) else declared
    check_triangle_count(count)
    corners = np.empty((count, 3, 3), np.float32)
    map_blocks(lambda block: np.copyto(corners[block], records["corners"][block]), count)
    mesh = _loose_triangles(corners)
    if (count < declared or (rest and not declared)) and not _is_closed(mesh.vertices):
        raise cut_off(f"it promises {declared or 'more'} triangles and holds {present}")
    return mesh


def _has_more_triangles(corners: Floats, declared: int) -> bool:
    """Return whether the records past the declared count look like triangles rather than trailing bytes."""
    inside, beyond = corners[:declared], corners[declared:]
    reach = 1e3 * np.abs(inside).max()
    sane = (np.abs(beyond) <= reach).all() and (beyond[:, 0] != beyond[:, 1]).any()
    return bool(sane and not (np.abs(beyond) < 1e-9 * reach).all(axis=(1, 2)).any())


def _is_closed(vertices: Floats) -> bool:
    """Return whether triangles, given as float32 corners (3m, 3), make a closed surface.

    A closed surface runs along each edge once each way, so an antisymmetric hash of the edges sums to zero.
    """
    words = (vertices + np.float32(0)).view(np.uint32).astype(np.uint64)
    keys = (words @ np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)).reshape(-1, 3)
    mixed = keys ^ (keys >> np.uint64(29))
    return not (keys * np.roll(mixed, 1, axis=1) - mixed * np.roll(keys, 1, axis=1)).sum()


def _read_text(data: bytes) -> Mesh:
    """Return the mesh of a text STL file, with a part for each `solid`."""
    points: list[Floats] = [np.zeros((0, 3))]
    loop_ends, solids = [0], [("", 0)]
    corners, tail = 0, b""
    for block, line in line_blocks(data):
        lower = block.lower()
        tail = (tail + lower[-4000:]).rstrip()[-400:]
        # Between the lines that open and close solids: text, "end" or None, a name, text, and so on.
        pieces = _SOLID_LINE.split(block) if b"solid" in lower else [lower]
        for index in range(0, len(pieces), 3):
            if index and not pieces[index - 2]:
                solids.append((decode_name(pieces[index - 1]), len(loop_ends) - 1))
            text = _SPLIT_KEYWORD.sub(b"end", pieces[index].lower() if len(pieces) > 1 else lower)
            *ends, corners = accumulate(map(_count_corners, text.split(b"endloop")), initial=corners)
            loop_ends += ends[1:]
            points.append(_parse_vertices(text, line))
            line += text.count(b"\n") if len(pieces) > 1 else 0
        check_triangle_count(corners // 3)
    is_complete = re.search(rb"end[\s_]*solid", tail)
    if not is_complete and not re.search(rb"end[\s_]*facet\Z", tail):
        raise cut_off("it ends in the middle of a triangle")
    vertices, sizes = np.concatenate(points), np.diff(loop_ends)
    if (sizes < 3).any() or corners != loop_ends[-1]:
        raise damaged("a facet lacks a vertex or its endloop")
    faces = triangulate(vertices, np.arange(corners, dtype=np.int32), sizes)
    limits = [loop_ends[loop] - 2 * loop for _, loop in solids] + [len(faces)]
    parts = tuple(Part(name, int(count)) for (name, _), count in zip(solids, np.diff(limits), strict=True))
    is_whole = is_complete or _is_closed(vertices[faces].reshape(-1, 3).astype(np.float32))
    notes = () if is_whole else ("The file has no last line, so it may be cut off.",)
    return Mesh(vertices, faces, parts, notes=notes)


def _parse_vertices(text: bytes, first_line: int) -> Floats:
    """Return the coordinates (n, 3) after each `vertex` keyword. `first_line` is for error messages."""
    found = re.findall(rb"vertex(.*)", text)
    # Most vertices come up several times close together.
    distinct = dict(zip(dict.fromkeys(found), range(len(found)), strict=False))
    values = parse_numbers(b" ".join(distinct))
    if values is not None and len(values) == 3 * len(distinct) and np.isfinite(values).all():
        return values.reshape(-1, 3).astype(float).take(np.fromiter(map(distinct.get, found), int), axis=0)
    # Several vertices on a line, or a fault whose line must be found.
    rows = [
        (line_number, row.partition(b"endloop")[0])
        for line_number, line in enumerate(text.split(b"\n"), first_line)
        for row in line.split(b"vertex")[1:]
    ]
    lines = Lines(b"".join(row + b"\n" for _, row in rows), np.array([line_number for line_number, _ in rows]))
    if (long := lines.word_counts > 3).any():
        raise line_error(lines.line_numbers[long][0], "has a vertex with more than three coordinates")
    return lines.points()
