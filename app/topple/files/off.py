"""OFF: a header, three counts, a line for each vertex, and a line for each face."""

import re

import numpy as np

from topple.files.refusals import cut_off, damaged, unsupported
from topple.files.text import Lines, as_utf8, at_line, blocks, without_comments
from topple.geometry.arrays import Floats, ragged_indices
from topple.geometry.mesh import Mesh, bad_index, check_coordinates, check_triangle_count
from topple.geometry.triangulation import triangulate

_GAP = rb"(?:\s|#[^\r\n]*+)*+"
_HEADER = re.compile(rb"%b(?:[STCN]{0,4}OFF)?%b(\d{1,12})\s+(\d{1,12})[^\r\n]*" % (_GAP, _GAP), re.IGNORECASE)


def read_off(data: bytes) -> Mesh:
    data = as_utf8(data)
    if not (header := _HEADER.match(data)):
        if re.search(rb"OFF\s+BINARY|[4n]OFF", data[:200]):
            raise unsupported("binary or higher-dimensional OFF")
        raise damaged("it does not begin with OFF and the numbers of vertices and faces")
    vertex_count, face_count = int(header[1]), int(header[2])
    check_triangle_count(face_count)
    points: list[Floats] = [np.zeros((0, 3))]
    corners, sizes, seen = [np.zeros(0, int)], [np.zeros(0, int)], 0
    for block, first in blocks(data, header.end(), len(header[0].splitlines())):
        lines = Lines.of(without_comments(block), first)
        lines = lines.where(lines.counts > 0)
        row = seen + np.arange(len(lines.places))
        seen += len(row)
        points.append(lines.where(row < vertex_count).points())
        faces = lines.where((row >= vertex_count) & (row < vertex_count + face_count))
        values, firsts = faces.values(), np.cumsum(faces.counts) - faces.counts
        if (short := ~((values[firsts] >= 0) & (values[firsts] < faces.counts))).any():
            raise at_line(faces.places[short][0], "has a face that is cut off")
        sizes.append(values[firsts].astype(int))
        face, place = ragged_indices(sizes[-1])
        ring = values[firsts[face] + 1 + place]
        if len(wrong := np.flatnonzero(~((ring >= 0) & (ring < vertex_count) & (ring % 1 == 0)))):
            raise bad_index(ring[wrong[0]], vertex_count, f"The face on line {faces.places[face[wrong[0]]]:,}")
        corners.append(ring.astype(int))
    if seen < vertex_count + face_count:
        raise cut_off(f"it promises {vertex_count + face_count:,} vertices and faces and holds {seen:,}")
    check_coordinates(vertices := np.concatenate(points))
    return Mesh(vertices, triangulate(vertices, np.concatenate(corners), np.concatenate(sizes)), up="y")
