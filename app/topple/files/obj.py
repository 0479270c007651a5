"""Wavefront OBJ. Only positions, faces and the names of objects matter, so no other file is opened."""

import re

import numpy as np

from topple.common.choices import MILLIMETRES, UP_AXES
from topple.files.refusals import cut_off, unsupported
from topple.files.text import Lines, as_utf8, blocks, name_from, without_comments
from topple.geometry.arrays import Bools, Floats, Ints
from topple.geometry.mesh import Mesh, Part, bad_index, check_coordinates, check_triangle_count
from topple.geometry.triangulation import triangulate

Heading = tuple[str, int]  # A name, and the number of polygons before it.
_UNIT_WORDS = {"millimeters": "mm", "centimeters": "cm", "meters": "m", "inches": "in", "feet": "ft"}


def read_obj(data: bytes) -> Mesh:
    data = as_utf8(data)
    points: list[Floats] = [np.zeros((0, 3))]
    corners, sizes, places = ([np.zeros(0, np.int32)] for _ in range(3))
    headings: dict[bytes, list[Heading]] = {b"o": [], b"g": []}
    vertex_count = polygon_count = triangle_count = 0
    for block, first in blocks(data):
        lines = _plain_lines(block, first)
        is_vertex, is_face = _begin_with(lines, b"v"), _begin_with(lines, b"f")
        for letter, found in headings.items():
            chosen = _begin_with(lines, letter)
            names = [name_from(row[1:]) for row in lines.where(chosen).text.split(b"\n")[:-1]]
            found += zip(names, (polygon_count + np.cumsum(is_face)[chosen]).tolist(), strict=True)
        rows = lines.where(is_vertex)
        points.append(Lines(rows.text.replace(b"v", b" "), rows.places).points())
        rows = lines.where(is_face)
        rows = Lines(_positions_only(rows.text.replace(b"f", b" ")), rows.places)
        indices = rows.values(whole=True)
        if (indices < 0).any():  # Counted back from the latest vertex.
            before = np.repeat(vertex_count + np.cumsum(is_vertex)[is_face], rows.counts)
            indices = np.where((indices < 0) & (-indices <= before), indices + before + 1, indices)
        corners.append(indices.clip(-(2**31), 2**31 - 1).astype(np.int32))
        sizes.append(rows.counts.astype(np.int32))
        places.append(rows.places.astype(np.int32))
        vertex_count, polygon_count = vertex_count + len(points[-1]), polygon_count + len(rows.places)
        check_triangle_count(triangle_count := triangle_count + int((rows.counts - 2).clip(0).sum()))
    vertices, ring, counts = np.concatenate(points), np.concatenate(corners), np.concatenate(sizes)
    if len(counts) and counts[-1] < 3 and not data[-1:].isspace():
        raise cut_off("it ends in the middle of a face")
    if len(wrong := np.flatnonzero((ring < 1) | (ring > vertex_count))):
        line = np.repeat(np.concatenate(places), counts)[wrong[0]]
        raise bad_index(ring[wrong[0]], vertex_count, f"The face on line {line:,}")
    check_coordinates(vertices)
    named = headings[b"o"] if len(set(dict(headings[b"o"]))) > 1 else headings[b"g"]
    faces, parts = _by_part(triangulate(vertices, ring - 1, counts), counts, named)
    units, up = _declared(data[:600].lower())
    return Mesh(vertices, faces, parts, units, up or "y", up is not None)


def _plain_lines(block: bytes, first: int) -> Lines:
    """Without comments, indents or continued lines. Each line keeps its number."""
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
    codes, starts = np.frombuffer(lines.text, np.uint8), np.append(0, lines.ends[:-1])
    chosen: Bools = (codes[starts] == letter[0]) & (codes.take(starts + 1, mode="clip") <= 32)
    return chosen


def _positions_only(text: bytes) -> bytes:
    """Of each corner, such as 7/3/2, only the first index."""
    return re.sub(rb"/\S*", b"", text) if b"/" in text else text


def _by_part(faces: Ints, counts: Ints, headings: list[Heading]) -> tuple[Ints, tuple[Part, ...]]:
    """A name may come up many times; its faces are brought together."""
    if not headings:
        return faces, ()
    numbers: dict[str, int] = {}
    runs = [numbers.setdefault(name, len(numbers)) for name, _ in [("", 0), *headings]]
    before = np.append(0, np.cumsum((counts - 2).clip(0)))
    part = np.repeat(runs, np.diff(before[[0, *(start for _, start in headings), len(counts)]]))
    totals = np.bincount(part, minlength=len(numbers)).tolist()
    return faces[np.argsort(part, kind="stable")], tuple(map(Part, numbers, totals))


def _declared(head: bytes) -> tuple[str | None, str | None]:
    """OBJ has no place for units or the up axis, but several exporters, and Topple, name them in comments."""
    text = head.decode("latin-1")
    said = re.search(r"#[ \t]*(?:(?:file )?units[ \t:=]+|this file uses )(\w+)", text)
    units = said and _UNIT_WORDS.get(said[1], said[1])
    up = re.search(r"# up: (\S+)", text)
    return units if units in MILLIMETRES else None, up[1] if up and up[1] in UP_AXES else None
