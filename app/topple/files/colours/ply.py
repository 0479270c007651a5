"""Reads the colours of a PLY file's vertices or faces, and the textures that MeshLab's comments name."""

import re
from collections.abc import Iterable

import numpy as np

from topple.files.colours.side_files import SideFiles
from topple.files.ply import Column, read_tables
from topple.files.scene import strip_faces
from topple.files.text import decode_name
from topple.geometry.appearance import Appearance, from_top, to_fractions
from topple.geometry.arrays import Floats, Ints
from topple.geometry.triangulation import triangulate_corners

_COLOURS = (("red", "green", "blue"), ("diffuse_red", "diffuse_green", "diffuse_blue"), ("r", "g", "b"))
_UVS = (("s", "t"), ("u", "v"), ("texture_u", "texture_v"), ("texture_s", "texture_t"))


def named_files(data: bytes, sides: SideFiles) -> list[str]:
    """Return the names of the textures, in the order in which faces number them."""
    header = data[: 1 << 16].partition(b"end_header")[0]
    return [decode_name(name) for name in re.findall(rb"(?i)comment[ \t]+TextureFile[ \t]+([^\r\n]+)", header)]


def read_appearance(data: bytes, sides: SideFiles) -> Appearance:
    """Return the appearance of the polygons and then of the strips."""
    tables, names = read_tables(data), named_files(data, sides)
    pieces = [_element(tables, each, names, sides) for each in ("face", "tristrips")]
    return Appearance.joined([each for each in pieces if each is not None])


def _element(
    tables: dict[str, dict[str, Column]], element: str, names: list[str], sides: SideFiles
) -> Appearance | None:
    vertex, table = tables["vertex"], tables.get(element, {})
    points, column = _columns(vertex, ["xyz"]), table.get("vertex_indices") or table.get("vertex_index")
    if points is None or column is None:
        return None
    indices, counts = column.values.ravel().astype(int), column.lengths
    if element == "face":
        corners = triangulate_corners(points, indices, counts)
    else:
        corners = strip_faces(np.insert(np.where(indices < 0, -1, np.arange(len(indices))), np.cumsum(counts), -1))
    faces, polygons = indices[corners], np.repeat(np.arange(len(counts)), counts)[corners[:, 0]]
    colours = uvs = None
    if (own := _columns(vertex, _COLOURS)) is not None:
        colours = to_fractions(own).astype(np.float32)[faces]
    elif (own := _columns(table, _COLOURS)) is not None:
        colours = to_fractions(own)[polygons, None]
    if "texcoord" in table and table["texcoord"].values.size == 2 * len(indices):
        uvs = from_top(table["texcoord"].values.reshape(-1, 2))[corners]
    elif (own := _columns(vertex, _UVS)) is not None:
        uvs = from_top(own)[faces]

    def paint(number: int, rows: Ints) -> Appearance:
        if uvs is not None and 0 <= number < len(names) and (texture := sides.texture(names[number])):
            return Appearance.of(len(rows), None, texture, uvs[rows])
        return Appearance.of(len(rows), None if colours is None else colours[rows])

    numbers = table["texnumber"].values.ravel()[polygons] if "texnumber" in table else np.zeros(len(faces))
    return Appearance.by_material(numbers.astype(int), paint)


def _columns(table: dict[str, Column], spellings: Iterable[Iterable[str]]) -> Floats | None:
    """Return side by side the first set of columns that a table has."""
    for names in spellings:
        if all(name in table for name in names):
            return np.column_stack([table[name].values.ravel().astype(float) for name in names])
    return None
