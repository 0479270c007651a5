"""Reads Wavefront OBJ files. Only positions, faces and object names matter, so no other file is opened."""

import re
from typing import NamedTuple

import numpy as np

from topple.common.choices import MILLIMETRES, UP_AXES
from topple.files.refusals import cut_off, unsupported
from topple.files.text import Lines, as_utf8, decode_name, line_blocks, without_comments
from topple.geometry.arrays import Bools, Floats, Ints
from topple.geometry.mesh import Mesh, Part, bad_index, check_coordinates, check_triangle_count
from topple.geometry.triangulation import triangulate

_UNIT_WORDS = {"millimeters": "mm", "centimeters": "cm", "meters": "m", "inches": "in", "feet": "ft"}


class _Heading(NamedTuple):
    """An `o` or `g` line, which names the polygons after it."""

    name: str
    first_polygon: int


def read_obj(data: bytes) -> Mesh:
    """Return the mesh of an OBJ file. Its parts are its objects if it has several, and otherwise its groups."""
    data = as_utf8(data)
    points: list[Floats] = [np.zeros((0, 3))]
    corners, sizes, line_numbers = ([np.zeros(0, np.int32)] for _ in range(3))
    headings: dict[bytes, list[_Heading]] = {b"o": [], b"g": []}
    vertex_count = polygon_count = triangle_count = 0
    for block, first in line_blocks(data):
        lines = _normalise_lines(block, first)
        is_vertex, is_face = _begin_with(lines, b"v"), _begin_with(lines, b"f")
        for letter, found in headings.items():
            chosen = _begin_with(lines, letter)
            names = [decode_name(row[1:]) for row in lines.where(chosen).text.split(b"\n")[:-1]]
            found += map(_Heading, names, (polygon_count + np.cumsum(is_face)[chosen]).tolist())
        rows = lines.where(is_vertex)
        points.append(Lines(rows.text.replace(b"v", b" "), rows.line_numbers).points())
        rows = lines.where(is_face)
        rows = Lines(_positions_only(rows.text.replace(b"f", b" ")), rows.line_numbers)
        indices = rows.values(integers=True)
        if (indices < 0).any():  # Counted back from the latest vertex.
            before = np.repeat(vertex_count + np.cumsum(is_vertex)[is_face], rows.word_counts)
            indices = np.where((indices < 0) & (-indices <= before), indices + before + 1, indices)
        corners.append(indices.clip(-(2**31), 2**31 - 1).astype(np.int32))
        sizes.append(rows.word_counts.astype(np.int32))
        line_numbers.append(rows.line_numbers.astype(np.int32))
        vertex_count, polygon_count = vertex_count + len(points[-1]), polygon_count + len(rows.line_numbers)
        check_triangle_count(triangle_count := triangle_count + int((rows.word_counts - 2).clip(0).sum()))
    vertices, corner_indices, counts = np.concatenate(points), np.concatenate(corners), np.concatenate(sizes)
    if len(counts) and counts[-1] < 3 and not data[-1:].isspace():
        raise cut_off("it ends in the middle of a face")
    if len(wrong := np.flatnonzero((corner_indices < 1) | (corner_indices > vertex_count))):
        line = np.repeat(np.concatenate(line_numbers), counts)[wrong[0]]
        raise bad_index(corner_indices[wrong[0]], vertex_count, f"The face on line {line:,}")
    check_coordinates(vertices)
    named = headings[b"o"] if len(set(dict(headings[b"o"]))) > 1 else headings[b"g"]
    faces, parts = _group_by_part(triangulate(vertices, corner_indices - 1, counts), counts, named)
    units, up = _units_and_up_axis(data[:600].lower())
    return Mesh(vertices, faces, parts, units, up or "y", up is not None)


def _normalise_lines(block: bytes, first: int) -> Lines:
    """Return a block's lines with comments and indents removed and continuations joined. Each line keeps its number."""
    block = b"\n" + without_comments(block)
    if b"\\" in block:
        continued = rb"(?<=\n)[ \t]*[vf][ \t](?:[^\n\\]*\\[ \t]*\n)+[^\n]*"
        block = re.sub(continued, lambda m: re.sub(rb"[\\\n]", b" ", m[0]) + b"\n" * m[0].count(b"\n"), block)
    if b"\n " in block or b"\n\t" in block:
        block = re.sub(rb"\n[ \t]+", b"\n", block)
    if b"\nsurf " in block:
        raise unsupported("free-form (NURBS) surfaces", "export it as a polygon mesh")
    return Lines.of(block[1:] + b"\n", first)


def _begin_with(lines: Lines, letter: bytes) -> Bools:
    """Return a mask of the lines whose first word is `letter`."""
    codes, starts = np.frombuffer(lines.text, np.uint8), np.append(0, lines.line_ends[:-1])
    chosen: Bools = (codes[starts] == letter[0]) & (codes.take(starts + 1, mode="clip") <= 32)
    return chosen


def _positions_only(text: bytes) -> bytes:
    """Return the text with each corner, such as 7/3/2, cut down to its position index."""
    return re.sub(rb"/\S*", b"", text) if b"/" in text else text


def _group_by_part(faces: Ints, counts: Ints, headings: list[_Heading]) -> tuple[Ints, tuple[Part, ...]]:
    """Return the triangles sorted by part, and the parts. Headings with the same name make one part."""
    if not headings:
        return faces, ()
    numbers: dict[str, int] = {}
    runs = [numbers.setdefault(name, len(numbers)) for name, _ in [("", 0), *headings]]
    before = np.append(0, np.cumsum((counts - 2).clip(0)))
    part = np.repeat(runs, np.diff(before[[0, *(heading.first_polygon for heading in headings), len(counts)]]))
    totals = np.bincount(part, minlength=len(numbers)).tolist()
    return faces[np.argsort(part, kind="stable")], tuple(map(Part, numbers, totals))


def _units_and_up_axis(head: bytes) -> tuple[str | None, str | None]:
    """Return the units and the up axis that the opening comments name, each None if they do not.

    OBJ has no field for either, but several exporters, and Topple, write them in comments.
    """
    text = head.decode("latin-1")
    match = re.search(r"#[ \t]*(?:(?:file )?units[ \t:=]+|this file uses )(\w+)", text)
    units = match and _UNIT_WORDS.get(match[1], match[1])
    up = re.search(r"# up: (\S+)", text)
    return units if units in MILLIMETRES else None, up[1] if up and up[1] in UP_AXES else None
