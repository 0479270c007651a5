"""Reads the materials, texture coordinates and vertex colours of an OBJ file."""

import re

import numpy as np

from topple.files.colours.mtl import Material, image_names, library_names, read_materials
from topple.files.colours.side_files import SideFiles
from topple.files.obj import Heading, absolute, begin_with, group_by_part, names_on, normalise_lines
from topple.files.text import Lines, as_utf8, line_blocks
from topple.geometry.appearance import Appearance, Wrap, from_top, to_fractions
from topple.geometry.arrays import Floats, Ints
from topple.geometry.triangulation import triangulate_corners


def named_files(data: bytes, sides: SideFiles) -> list[str]:
    """Return the names of the MTL files, and of the images in those."""
    names = library_names(as_utf8(data), sides)
    return [*names, *(image for name in names for image in image_names(sides.read(name, "material file") or b""))]


def read_appearance(data: bytes, sides: SideFiles) -> Appearance | None:
    """Return each face's texture if it has one, else its vertices' colours, else its material's.

    A texture is not multiplied by the material's colour, as exporters leave that at any grey, or black.
    """
    data, materials = as_utf8(data), dict[str, Material]()
    for name in library_names(data, sides):
        materials |= read_materials(sides.read(name, "material file") or b"")
    if not materials and not re.search(rb"v(?:[ \t]+[-+.\d]\S*){6}", data):
        return None
    vertices, uvs, indices, counts, headings = _read_rows(data)
    uses = [Heading(next(iter(materials)) if len(materials) == 1 else "", 0), *headings[b"usemtl"]]
    corners, _ = group_by_part(triangulate_corners(vertices[:, :3], indices[:, 0] - 1, counts), counts, headings)
    numbers = {name: number for number, name in enumerate(materials)}
    lengths = np.diff([*(each.first_polygon for each in uses), len(counts)])
    of_polygon = np.repeat([numbers.get(each.name, -1) for each in uses], lengths)
    faces, places = indices[corners, 0] - 1, indices[corners, 1] - 1
    colours, listed = to_fractions(vertices[:, 3:]).astype(np.float32), [*materials.values(), Material()]
    has_uvs = ((places >= 0) & (places < len(uvs))).all(axis=1)
    has_colours = ~np.isnan(colours[:, 0])[faces].any(axis=1) & (colours < 1).any()  # All white says nothing.

    def paint(kind: int, rows: Ints) -> Appearance:
        material = listed[kind // 4]
        wrap: Wrap = "clamp" if material.options.get("clamp") == ["on"] else "repeat"
        if material.image and has_uvs[rows[0]] and (texture := sides.texture(material.image, (wrap, wrap))):
            return Appearance.of(len(rows), None, texture, from_top(material.placed(uvs[places[rows]])))
        is_bare = not material.image and has_uvs[rows[0]] and kind >= 0
        if is_bare and (texture := sides.unnamed_texture([*materials][kind // 4], len(materials) == 1)):
            return Appearance.of(len(rows), None, texture, from_top(uvs[places[rows]]))
        if has_colours[rows[0]]:
            return Appearance.of(len(rows), colours[faces[rows]])
        is_stand_in = material.image and material.colour is not None and not material.colour.any()
        return Appearance.of(len(rows), None if is_stand_in else material.colour)

    return Appearance.by_material(4 * np.repeat(of_polygon, counts)[corners[:, 0]] + 2 * has_uvs + has_colours, paint)


def _read_rows(data: bytes) -> tuple[Floats, Floats, Ints, Ints, dict[bytes, list[Heading]]]:
    """Return the vertices with their colours (n, 6), the texture coordinates, the corners, the sizes and the headings.

    A corner is a vertex's and a texture coordinate's number, both from 1. A colour that is not given is NaN.
    """
    vertices, uvs, corners, sizes = list[Floats](), list[Floats](), list[Ints](), list[Ints]()
    headings: dict[bytes, list[Heading]] = {b"o": [], b"g": [], b"usemtl": []}
    for block, first in line_blocks(data):
        lines = normalise_lines(block, first)
        is_vertex, is_uv, is_face = (begin_with(lines, word) for word in (b"v", b"vt", b"f"))
        for word, found in headings.items():
            chosen = begin_with(lines, word)
            names = names_on(block, lines.line_numbers[chosen] - first, word)
            found += map(Heading, names, (sum(map(len, sizes)) + np.cumsum(is_face)[chosen]).tolist())
        rows = _without_word(lines.where(is_face), b"f")
        before = (sum(map(len, own)) + np.cumsum(mask)[is_face] for own, mask in ((vertices, is_vertex), (uvs, is_uv)))
        pairs = zip(_corner_numbers(rows), before, strict=True)
        corners.append(np.column_stack([absolute(numbers, rows, count) for numbers, count in pairs]))
        sizes.append(rows.word_counts)
        vertices.append(_leading_numbers(_without_word(lines.where(is_vertex), b"v"), 6, np.nan))
        vertices[-1][np.isnan(vertices[-1][:, 5]), 3:] = np.nan
        uvs.append(_leading_numbers(_without_word(lines.where(is_uv), b"vt"), 2, 0))
    return np.concatenate(vertices), np.concatenate(uvs), np.concatenate(corners), np.concatenate(sizes), headings


def _without_word(lines: Lines, word: bytes) -> Lines:
    return Lines(lines.text.replace(word, b" "), lines.line_numbers)


def _leading_numbers(lines: Lines, count: int, missing: float) -> Floats:
    """Return the first `count` numbers of each line, with `missing` for those that it lacks."""
    counts, places = lines.word_counts[:, None], np.arange(count)
    at = np.where(places < counts, np.cumsum(counts, axis=0) - counts + places, -1)
    return np.asarray(np.append(lines.values(), missing)[at], float)


def _corner_numbers(rows: Lines) -> tuple[Ints, Ints]:
    """Return the first and the second number of corners such as 7/3/2, with 0 for a second that is not given."""
    text = re.sub(rb"/+(?=\s)", b"", rows.text).replace(b"//", b"/0/")
    numbers = np.append(Lines(text.replace(b"/", b" "), rows.line_numbers).values(integers=True), 0).astype(int)
    codes = np.frombuffer(b" " + text, np.uint8)
    is_gap = (codes <= 32) | (codes == ord("/"))
    follows_slash = np.append(codes[:-1][is_gap[:-1] & ~is_gap[1:]] == ord("/"), False)
    firsts = np.flatnonzero(~follows_slash[:-1])
    return numbers[firsts], numbers[firsts + 1] * follows_slash[firsts + 1]
