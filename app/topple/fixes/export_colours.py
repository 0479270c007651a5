"""Gives an exported model the original's colours, wherever its surface is still the original's."""

from collections.abc import Mapping

import numpy as np

from topple.analysis.shape.traces import Original
from topple.files.write_glb import image_type
from topple.geometry.appearance import Appearance
from topple.geometry.arrays import Arrays
from topple.solid.paint import CLAY, Paint, transfer_paint


def export_appearances(
    original: Original | None, parts: Mapping[str, Arrays]
) -> tuple[dict[str, Appearance], list[str]]:
    """Return each part's appearance, or none if the original has no colours, and remarks on what is lost.

    What a fix has added or cut is clay, and so is a face whose texture is lost.
    """
    if not original:
        return {}, []
    own = original.mesh.appearance()
    if not own.is_coloured.any():
        return {}, list(own.remarks)
    lost = [number for number, each in enumerate(own.textures) if not image_type(each)]
    remarks = [f"The texture {own.textures[n].name} is left out, as GLB holds only PNG, JPEG and WebP." for n in lost]
    is_clay = ~own.is_coloured | np.isin(own.texture_of_face, lost)
    colours = np.insert(own.colours, 3, 255, axis=2)
    colours[is_clay] = CLAY
    paint = Paint(colours, own.uvs, np.where(is_clay, -1, own.texture_of_face))
    appearances, placed = {}, original.mesh.transformed(original.placement)
    for name, arrays in parts.items():
        moved = transfer_paint(paint, (placed.vertices, placed.faces), arrays)
        is_coloured, uvs = np.ones(len(moved.image), bool), moved.uv.astype(np.float32)
        appearances[name] = Appearance(moved.colours[..., :3], is_coloured, uvs, moved.image, own.textures)
    return appearances, list(dict.fromkeys([*own.remarks, *remarks]))
