"""Reads PLY files. A text body is converted to doubles, and then read as the two binary encodings are."""

import re
import struct
from codecs import BOM_UTF8
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topple.common.progress import checkpoint
from topple.files.omissions import LINES, count_stray_lines, count_stray_polygons, left_out
from topple.files.refusals import cut_off, damaged
from topple.files.scene import strip_faces
from topple.files.text import Lines, as_utf8, line_blocks, without_comments
from topple.geometry.arrays import Floats, Ints, ragged_indices
from topple.geometry.mesh import Mesh, bad_index, check_coordinates, check_triangle_count
from topple.geometry.triangulation import triangulate

_NAMES = "char uchar short ushort int uint float double int8 uint8 int16 uint16 int32 uint32 float32 float64"
_TYPES = dict(zip(_NAMES.split(), "bBhHiIfd" * 2, strict=True)) | {"int64": "q", "uint64": "Q"}
_FORMAT_WITHIN_BYTES = 1 << 16
_BYTE_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}


@dataclass(frozen=True)
class _Property:
    """A column that the header declares. Its types are `struct` format codes, with the byte order."""

    name: str
    dtype: str
    length_dtype: str | None  # The type of a list's length; None if the property is a single value.


@dataclass(frozen=True)
class _Element:
    """A table that the header declares, such as "vertex" or "face"."""

    name: str
    rows: int
    properties: list[_Property]


class Column(NamedTuple):
    """One property's values for all rows, and how many of them each row has."""

    values: NDArray[Any]
    lengths: Ints


def read_ply(data: bytes) -> Mesh:
    """Return the mesh of a text or binary PLY file, with y taken as up."""
    return _build_mesh(read_tables(data))


def read_tables(data: bytes) -> dict[str, dict[str, Column]]:
    """Return each element's columns, by their names in lower case."""
    is_binary = re.search(rb"(?i)format\s+binary", data[:_FORMAT_WITHIN_BYTES])
    data = data.removeprefix(BOM_UTF8) if is_binary else as_utf8(data)
    if not data[:200].lstrip().lower().startswith(b"ply"):
        raise damaged("it does not begin as a PLY file does")
    line_end = rb"\r?\n" if b"\n" in data[:200].lstrip()[:6] else rb"\r"
    if not (end := re.search(rb"end_header[ \t\r]*?" + line_end, data[: 1 << 20])):
        raise cut_off("its header has no end")
    header = data[: end.end()].replace(b"\r\r\n", b"\n").splitlines()
    is_text, elements = _parse_header([line.decode("latin-1").lower().split() for line in header])
    offset = end.end()
    if is_text:
        data, offset = _text_as_doubles(data, offset, len(header) + 1, elements), 0
    tables = {}
    for element in elements:
        tables[element.name], offset = _read_element(data, offset, element)
    if is_text and offset < len(data):
        raise damaged("it holds more numbers than its header promises")
    return tables


def _parse_header(lines: list[list[str]]) -> tuple[bool, list[_Element]]:
    """Return whether the body is text, and the elements that the header declares."""
    encoding = next((words[1] for words in lines if words[:1] == ["format"]), "")
    if encoding not in _BYTE_ORDERS:
        raise damaged("its header names no known format")

    def dtype(name: str) -> str:
        return _BYTE_ORDERS[encoding] + ("d" if encoding == "ascii" else _TYPES[name])

    elements: list[_Element] = []
    for words in lines:
        match words:
            case ["element", name, rows] if rows.isdecimal():
                elements.append(_Element(name, int(rows), []))
            case ["property", "list", length, item, name]:
                elements[-1].properties.append(_Property(name, dtype(item), dtype(length)))
            case ["property", item, name]:
                elements[-1].properties.append(_Property(name, dtype(item), None))
            case ["element" | "property", *_]:
                raise damaged(f"its header has the line {' '.join(words)[:60]!r}")
    return encoding == "ascii", [element for element in elements if element.properties]


def _text_as_doubles(data: bytes, offset: int, first_line: int, elements: list[_Element]) -> bytes:
    """Return the numbers of a text body as doubles, without any at the end of a face's line that are not declared."""
    blocks: list[NDArray[Any]] = [np.zeros(0)]
    counts = [np.zeros(0, np.int32)]
    for block, first in line_blocks(data, offset, first_line):
        lines = Lines.of(without_comments(block), first)
        blocks.append(lines.values())
        counts.append(lines.word_counts[lines.word_counts > 0].astype(np.int32))
    values, word_counts = np.concatenate(blocks), np.concatenate(counts)
    del blocks
    if len(word_counts) == sum(element.rows for element in elements):  # A row to a line, as is usual.
        row = 0
        for element in elements:
            if element.name == "face":
                start, own = int(word_counts[:row].sum()), word_counts[row : row + element.rows]
                return _without_extra_numbers(values, start, own, element).tobytes()
            row += element.rows
    return values.tobytes()


def _without_extra_numbers(values: Floats, start: int, word_counts: Ints, element: _Element) -> Floats:
    """Return the values, with each of an element's lines, which begin at `start`, cut down to its properties."""
    ends = start + np.cumsum(word_counts)
    at = ends - word_counts
    for each in element.properties:
        length = values.take(at, mode="clip") if each.length_dtype else 0
        if not ((length >= 0) & (at + length < ends)).all():
            raise cut_off("a face's line has fewer numbers than it promises")
        at = at + 1 + np.asarray(length, int)
    line, place = ragged_indices(ends - at)
    return np.delete(values, at[line] + place) if len(line) else values


def _read_element(data: bytes, offset: int, element: _Element) -> tuple[dict[str, Column], int]:
    """Return an element's columns by name, and the offset at which the element ends.

    If every row's lists are as long as the first row's, the columns are strided views; otherwise the rows are walked.
    """
    if element.name == "face":
        check_triangle_count(element.rows)
    if not element.rows:
        return {}, offset
    starts, lengths, end = _locate_values(data, offset, element, 1)
    stride = end - offset
    if offset + stride * element.rows <= len(data):
        table = {}
        for each, start, length in zip(element.properties, starts[0], lengths[0], strict=True):
            if each.length_dtype:
                at = start - struct.calcsize(each.length_dtype)
                if (np.ndarray(element.rows, each.length_dtype, data, at, stride) != length).any():
                    break
            steps = (stride, struct.calcsize(each.dtype))
            values = np.ndarray((element.rows, length), each.dtype, data, start, steps)
            table[each.name] = Column(values, np.broadcast_to(length, element.rows))
        else:
            return table, offset + stride * element.rows
    starts, lengths, end = _locate_values(data, offset, element, element.rows)
    table = {}
    for each, start, length in zip(element.properties, starts.T, lengths.T, strict=True):
        row, place = ragged_indices(length)
        size = struct.calcsize(each.dtype)
        at_any_byte = np.ndarray(len(data) - size + 1, each.dtype, data, 0, 1)
        table[each.name] = Column(at_any_byte[start[row] + place * size], length)
    return table, end


def _locate_values(data: bytes, offset: int, element: _Element, rows: int) -> tuple[Ints, Ints, int]:
    """Return the byte offsets and the counts of the values, both (rows, properties), and the offset after them."""
    too_short = cut_off(f"it promises {element.rows:,} of {element.name!r} and holds fewer")
    layout = [
        (struct.Struct(each.length_dtype) if each.length_dtype else None, struct.calcsize(each.dtype))
        for each in element.properties
    ]
    if offset + rows * sum(counter.size if counter else size for counter, size in layout) > len(data):
        raise too_short
    starts, lengths = [], []
    for row in range(rows):
        if not row % 4096:
            checkpoint()
        for counter, size in layout:
            length = 1
            if counter:
                if offset + counter.size > len(data):
                    raise too_short
                length, offset = int(counter.unpack_from(data, offset)[0]), offset + counter.size
                if length < 0:
                    raise damaged("a list has a negative length")
            starts.append(offset)
            lengths.append(length)
            offset += length * size
    if offset > len(data):
        raise too_short
    return np.reshape(starts, (rows, -1)), np.reshape(lengths, (rows, -1)), offset


def _build_mesh(tables: dict[str, dict[str, Column]]) -> Mesh:
    """Return the mesh that the vertex, face and tristrips elements describe."""
    if not {"x", "y", "z"} <= tables.get("vertex", {}).keys():
        raise damaged("it has no vertices with x, y and z")
    vertices = np.column_stack([tables["vertex"][axis].values.ravel().astype(float) for axis in "xyz"])
    check_coordinates(vertices)
    faces: list[Ints] = [np.zeros((0, 3), np.int32)]
    strays = 0
    for element in ("face", "tristrips"):
        table = tables.get(element, {})
        if not (column := table.get("vertex_indices") or table.get("vertex_index")):
            continue
        corner_indices, counts = column.values.ravel(), column.lengths
        lowest = -1 if element == "tristrips" else 0  # -1 ends a strip.
        if len(wrong := np.flatnonzero(~((corner_indices >= lowest) & (corner_indices < len(vertices))))):
            raise bad_index(corner_indices[wrong[0]], len(vertices))
        corner_indices = corner_indices.astype(np.int32)
        if element == "face":
            faces.append(triangulate(vertices, corner_indices, counts))
            strays += count_stray_polygons(corner_indices, counts, faces[-1], len(vertices))
        else:
            faces.append(strip_faces(np.insert(corner_indices, np.cumsum(counts), -1)))
    triangles = np.concatenate(faces)
    if {"vertex1", "vertex2"} <= tables.get("edge", {}).keys():
        ends = np.column_stack([tables["edge"][name].values.ravel() for name in ("vertex1", "vertex2")]).astype(int)
        strays += count_stray_lines(ends.ravel(), np.full(len(ends), 2), triangles, len(vertices))
    return Mesh(vertices, triangles, up="y", notes=left_out(LINES, strays))
