"""Reads Wavefront OBJ files. Only positions, faces and object names matter, so no other file is opened."""

import re
from typing import NamedTuple

import numpy as np

from topple.common.choices import MILLIMETRES, UP_AXES
from topple.files.omissions import LINES, count_stray_lines, count_stray_polygons, left_out
from topple.files.refusals import cut_off, unsupported
from topple.files.text import Lines, as_utf8, decode_name, line_blocks, parse_numbers, without_comments
from topple.geometry.arrays import Bools, Floats, Ints
from topple.geometry.mesh import Mesh, Part, bad_index, check_coordinates, check_triangle_count
from topple.geometry.triangulation import triangulate

TINKERCAD_HEADER = b"# object export from tinkercad"  # In lower case. Its files have Z up.
_UNIT_WORDS = {"millimeters": "mm", "centimeters": "cm", "meters": "m", "inches": "in", "feet": "ft"}


class Heading(NamedTuple):
    """An `o` or `g` line, which names the polygons after it."""

    name: str
    first_polygon: int


def read_obj(data: bytes) -> Mesh:
    """Return the mesh of an OBJ file. Its parts are its objects if it has several, and otherwise its groups."""
    data = as_utf8(data)
    points: list[Floats] = [np.zeros((0, 3))]
    corners, sizes, line_numbers = ([np.zeros(0, np.int32)] for _ in range(3))
    headings: dict[bytes, list[Heading]] = {b"o": [], b"g": []}
    line_corners, line_sizes = [np.zeros(0, int)], [np.zeros(0, int)]
    vertex_count = polygon_count = triangle_count = surface_count = curve_count = 0
    for block, first in line_blocks(data):
        lines = normalise_lines(block, first)
        is_vertex, is_face = begin_with(lines, b"v"), begin_with(lines, b"f")
        for letter, found in headings.items():
            chosen = begin_with(lines, letter)
            names = names_on(block, lines.line_numbers[chosen] - first, letter)
            found += map(Heading, names, (polygon_count + np.cumsum(is_face)[chosen]).tolist())
        rows = lines.where(is_vertex)
        points.append(Lines(rows.text.replace(b"v", b" "), rows.line_numbers).points())
        vertices_before = vertex_count + np.cumsum(is_vertex)
        if (is_line := begin_with(lines, b"l") | begin_with(lines, b"p")).any():
            rows = _index_rows(lines.where(is_line), b"lp")
            if (indices := parse_numbers(rows.text, integers=True)) is None:
                indices = np.zeros(rows.word_counts.sum(), int)
            line_corners.append(absolute(indices, rows, vertices_before[is_line]) - 1)
            line_sizes.append(rows.word_counts)
        surface_count += int(begin_with(lines, b"surf").sum())
        curve_count += int(begin_with(lines, b"curv").sum())
        rows = _index_rows(lines.where(is_face), b"f")
        indices = absolute(rows.values(integers=True), rows, vertices_before[is_face])
        corners.append(indices.clip(-(2**31), 2**31 - 1).astype(np.int32))
        sizes.append(rows.word_counts.astype(np.int32))
        line_numbers.append(rows.line_numbers.astype(np.int32))
        vertex_count, polygon_count = vertex_count + len(points[-1]), polygon_count + len(rows.line_numbers)
        check_triangle_count(triangle_count := triangle_count + int((rows.word_counts - 2).clip(0).sum()))
    vertices, corner_indices, counts = np.concatenate(points), np.concatenate(corners), np.concatenate(sizes)
    if surface_count and not triangle_count:
        raise unsupported("free-form (NURBS) surfaces", "export it as a polygon mesh")
    if len(counts) and counts[-1] < 3 and not data[-1:].isspace():
        raise cut_off("it ends in the middle of a face")
    if len(wrong := np.flatnonzero((corner_indices < 1) | (corner_indices > vertex_count))):
        line = np.repeat(np.concatenate(line_numbers), counts)[wrong[0]]
        raise bad_index(corner_indices[wrong[0]], vertex_count, f"The face on line {line:,}")
    check_coordinates(vertices)
    faces, parts = group_by_part(triangulate(vertices, corner_indices - 1, counts), counts, headings)
    units, up = _units_and_up_axis(data[:600].lower())
    strays = count_stray_lines(np.concatenate(line_corners), np.concatenate(line_sizes), faces, vertex_count)
    strays += count_stray_polygons(corner_indices - 1, counts, faces, vertex_count)
    notes = left_out("Free-form (NURBS) surfaces", surface_count) + left_out(LINES, strays + curve_count)
    return Mesh(
        vertices, faces, parts, units, up or "y", up is not None, notes, "uncertain" if surface_count else "exact"
    )


def normalise_lines(block: bytes, first: int) -> Lines:
    """Return a block's lines with comments and indents removed and continuations joined. Each line keeps its number."""
    block = b"\n" + without_comments(block)
    if b"\\" in block:
        continued = rb"(?<=\n)[ \t]*[vflp][ \t](?:[^\n\\]*\\[ \t]*\n)+[^\n]*"
        block = re.sub(continued, lambda m: re.sub(rb"[\\\n]", b" ", m[0]) + b"\n" * m[0].count(b"\n"), block)
    if b"\n " in block or b"\n\t" in block:
        block = re.sub(rb"\n[ \t]+", b"\n", block)
    return Lines.of(block[1:] + b"\n", first)


def begin_with(lines: Lines, word: bytes) -> Bools:
    """Return a mask of the lines whose first word is `word`."""
    codes, starts = np.frombuffer(lines.text, np.uint8), np.append(0, lines.line_ends[:-1])
    chosen: Bools = codes[starts] == word[0]
    for place, code in enumerate(word[1:], 1):
        chosen[chosen] = codes.take(starts[chosen] + place, mode="clip") == code
    chosen[chosen] = codes.take(starts[chosen] + len(word), mode="clip") <= 32
    return chosen


def names_on(block: bytes, rows: Ints, word: bytes) -> list[str]:
    """Return the names on some lines of a block that begin with `word`, such as `o` or `g`.

    A # begins a comment there only if it stands apart, because names such as Group#1 and Object #2 are common.
    """
    lines = block.split(b"\n") if len(rows) else []
    return [decode_name(re.split(rb"\s#+(?!\S)", lines[row].lstrip()[len(word) :])[0]) for row in rows]


def _index_rows(lines: Lines, letters: bytes) -> Lines:
    """Return the lines without their first letter, and with each corner, such as 7/3/2, cut down to its position."""
    text = lines.text.translate(bytes.maketrans(letters, b" " * len(letters)))
    return Lines(re.sub(rb"/\S*", b"", text) if b"/" in text else text, lines.line_numbers)


def absolute(indices: Ints | Floats, rows: Lines, vertices_before: Ints) -> Ints:
    """Return the rows' indices counted from 1, where a negative one was counted back from the latest vertex."""
    if (indices < 0).any():
        before = np.repeat(vertices_before, rows.word_counts)
        indices = np.where((indices < 0) & (-indices <= before), indices + before + 1, indices)
    return indices.astype(int, copy=False)


def group_by_part(faces: Ints, counts: Ints, by_letter: dict[bytes, list[Heading]]) -> tuple[Ints, tuple[Part, ...]]:
    """Return the triangles sorted by part, and the parts. Headings with the same name make one part."""
    if not (headings := by_letter[b"o"] if len(set(dict(by_letter[b"o"]))) > 1 else by_letter[b"g"]):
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
    if not up and TINKERCAD_HEADER in head:
        return units if units in MILLIMETRES else "mm", "z"
    return units if units in MILLIMETRES else None, up[1] if up and up[1] in UP_AXES else None
