"""Reads OFF files, which hold a header, three counts, a line for each vertex, and a line for each face."""

import re

import numpy as np

from topple.files.omissions import LINES, count_stray_polygons, left_out
from topple.files.refusals import cut_off, damaged, unsupported
from topple.files.text import Lines, as_utf8, line_blocks, line_error, without_comments
from topple.geometry.arrays import Floats, ragged_indices
from topple.geometry.mesh import Mesh, bad_index, check_coordinates, check_triangle_count
from topple.geometry.triangulation import triangulate

_GAP = rb"(?:\s|#[^\r\n]*+)*+"
_HEADER = re.compile(rb"%b(?:[STCN]{0,4}OFF)?%b(\d{1,12})\s+(\d{1,12})[^\r\n]*" % (_GAP, _GAP), re.IGNORECASE)


def read_off(data: bytes) -> Mesh:
    """Return the mesh of a text OFF file, with its polygons triangulated and y taken as up."""
    data = as_utf8(data)
    if not (header := _HEADER.match(data)):
        if re.search(rb"OFF\s+BINARY|[4n]OFF", data[:200]):
            raise unsupported("binary or higher-dimensional OFF")
        raise damaged("it does not begin with OFF and the numbers of vertices and faces")
    vertex_count, face_count = int(header[1]), int(header[2])
    check_triangle_count(face_count)
    points: list[Floats] = [np.zeros((0, 3))]
    corners, sizes, seen = [np.zeros(0, int)], [np.zeros(0, int)], 0
    uncounted = 0
    for block, first in line_blocks(data, header.end(), len(header[0].splitlines())):
        lines = Lines.of(without_comments(block), first)
        lines = lines.where(lines.word_counts > 0)
        row = seen + np.arange(len(lines.line_numbers))
        seen += len(row)
        uncounted += int(((row >= vertex_count + face_count) & (lines.word_counts > 3)).sum())  # Edges have fewer.
        points.append(lines.where(row < vertex_count).points())
        faces = lines.where((row >= vertex_count) & (row < vertex_count + face_count))
        values, firsts = faces.values(), np.cumsum(faces.word_counts) - faces.word_counts
        if (short := ~((values[firsts] >= 0) & (values[firsts] < faces.word_counts))).any():
            raise line_error(faces.line_numbers[short][0], "has a face that is cut off")
        sizes.append(values[firsts].astype(int))
        face, place = ragged_indices(sizes[-1])
        corner_indices = values[firsts[face] + 1 + place]
        if len(
            wrong := np.flatnonzero(
                ~((corner_indices >= 0) & (corner_indices < vertex_count) & (corner_indices % 1 == 0))
            )
        ):
            raise bad_index(
                corner_indices[wrong[0]], vertex_count, f"The face on line {faces.line_numbers[face[wrong[0]]]:,}"
            )
        corners.append(corner_indices.astype(int))
    if seen < vertex_count + face_count:
        raise cut_off(f"it promises {vertex_count + face_count:,} vertices and faces and holds {seen:,}")
    check_coordinates(vertices := np.concatenate(points))
    polygons = np.concatenate(corners), np.concatenate(sizes)
    triangles = triangulate(vertices, *polygons)
    notes = left_out(LINES, count_stray_polygons(*polygons, triangles, vertex_count))
    return Mesh(vertices, triangles, up="y", notes=notes + left_out("Faces past the count in its header", uncounted))
