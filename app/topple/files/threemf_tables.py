"""Takes the long lists of vertices and triangles out of a 3MF model, before its XML is parsed."""

import re
from collections.abc import Sequence

import numpy as np

from topple.common.progress import checkpoint
from topple.files.refusals import cut_off, damaged
from topple.files.text import parse_numbers
from topple.geometry.arrays import Floats
from topple.geometry.mesh import check_triangle_count

_COLUMNS = {b"vertices": (b"vertex", b"x", b"y", b"z"), b"triangles": (b"triangle", b"v1", b"v2", b"v3")}
_BLOCK_BYTES = 1 << 19


def extract_tables(xml: bytes, with_properties: bool = False) -> tuple[bytes, list[Floats]]:
    """Return the XML with its vertex and triangle lists emptied, and those lists as arrays (n, 3).

    Each emptied element gets the index of its array as `table`. Patterns are several times quicker than a parser.
    Slice stacks, which repeat a mesh as outlines with vertices of their own, are emptied and not read.
    `with_properties` puts after each table of triangles one (n, 4) of their pid, p1, p2 and p3, with -1 for none.
    """
    if b"<!--" in xml:
        xml = re.sub(rb"(?s)<!--.*?(?:-->|\Z)", b"", xml)
    tables: list[Floats] = []
    kept, done = [], 0
    opening = re.compile(rb"<((?:\w+:)?(vertices|triangles|slicestack))(?:\s[^<>]*)?(?<!/)>")
    while found := opening.search(xml, done):
        if (end := xml.find(b"</" + found[1], found.end())) < 0:
            raise cut_off("a list in its model has no end")
        kept += [xml[done : found.start()], b'<%b table="%d">' % (found[1], len(tables))]
        if found[2] in _COLUMNS:
            tables.append(_parse_table(xml, found.end(), end, *_COLUMNS[found[2]]))
        if with_properties and found[2] == b"triangles":
            tables.append(_parse_properties(xml, found.end(), end))
        done = end
    return b"".join([*kept, xml[done:]]), tables


def _parse_table(xml: bytes, start: int, end: int, tag: bytes, *names: bytes) -> Floats:
    """Return the attributes `names` of each `tag` element between two offsets, as an array (n, 3)."""
    rows: list[Floats] = [np.zeros((0, 3))]
    while start < end:
        checkpoint()
        stop = xml.find(b"<", min(start + _BLOCK_BYTES, end))
        block = xml[start:stop]
        plain = _parse_rows_fast(block, tag, names)
        rows.append(_parse_rows_general(block, tag, names) if plain is None else plain)
        start = stop
    check_triangle_count(sum(map(len, rows)) if tag == b"triangle" else 0)
    return np.concatenate(rows)


def _parse_properties(xml: bytes, start: int, end: int) -> Floats:
    """Return the pid, p1, p2 and p3 of each triangle between two offsets, with -1 for those that it lacks."""
    ahead = (rb"""(?=[^>]*?\s%b\s*=\s*["'](\d+)|)""" % name for name in (b"pid", b"p1", b"p2", b"p3"))
    pattern, rows = re.compile(rb"<(?:\w+:)?triangle(?=\s)" + b"".join(ahead)), [np.zeros((0, 4))]
    while start < end:
        checkpoint()
        stop = xml.find(b"<", min(start + _BLOCK_BYTES, end))
        rows.append(np.reshape([int(each or -1) for row in pattern.findall(xml, start, stop) for each in row], (-1, 4)))
        start = stop
    return np.concatenate(rows)


def _parse_rows_fast(block: bytes, tag: bytes, names: Sequence[bytes]) -> Floats | None:
    """Return a block's rows by splitting it at the quotes, or None if it is not laid out in the usual way.

    Nearly every program writes just the three attributes, in order.
    """
    *pieces, last = block.split(b'"')
    between = (rb"\s*(/>\s*)?<%b\s+%b=" % (tag, names[0]), rb"\s+%b=" % names[1], rb"\s+%b=" % names[2])
    if last.strip() != b"/>" or len(pieces) % 6 or not all(pieces):
        return None
    if not all(re.fullmatch(form, text) for i, form in enumerate(between) for text in set(pieces[2 * i :: 6])):
        return None
    values = parse_numbers(b" ".join(pieces[1::2]), integers=tag == b"triangle")
    return None if values is None or 2 * len(values) != len(pieces) else values.reshape(-1, 3).astype(float)


def _parse_rows_general(block: bytes, tag: bytes, names: Sequence[bytes]) -> Floats:
    """Return a block's rows (n, 3), whatever the order and quoting of the attributes."""
    count = block.count(tag) - block.count(tag + b">")
    columns = [
        parse_numbers(b" ".join(re.findall(rb"""%b(?<=\s%b)\s*=\s*["']([^"']*)""" % (name, name), block)))
        for name in names
    ]
    if any(column is None or len(column) != count for column in columns):
        raise damaged(f"a {tag.decode()} lacks a number")
    return np.array(columns).T
