"""Decides how a model is painted: as its file says, or else with a quiet tint for each part."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from topple.analysis.shape.model import Model
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.geometry.appearance import Appearance, Texture
from topple.geometry.mesh import Mesh
from topple.solid.paint import CLAY, Image, Paint, transfer_paint

# Takes a texture and the longest side wanted. Raises ToppleError if it cannot. Only the window has one.
Decoder = Callable[[Texture, int], Image]
# Clay, sage, terracotta, stone, ochre, heather, teal and umber: all duller than any marker or highlight.
_TINTS = np.array(
    [CLAY[:3], (178, 194, 164), (214, 164, 140), (180, 182, 184), (222, 196, 138), (190, 172, 190), (150, 186, 180),
     (176, 152, 128)], np.uint8
)  # fmt: skip
_LONGEST_SIDE, _SHORTEST_SIDE = 2048, 64
_MOST_TEXELS = 4 * _LONGEST_SIDE**2  # Of all of a model's textures together: 64 MiB.


class Painting(NamedTuple):
    """The paint of a solid's shown triangles, or None for plain clay, and remarks on what could not be shown."""

    paint: Paint | None
    remarks: tuple[str, ...] = ()


def paint_model(model: Model, decode: Decoder | None = None) -> Painting:
    """Return how a model looks. Without `decode`, no image is decoded, and a textured face is clay.

    A fixed model has the colours of the original wherever its surface is still the original's.
    """
    mesh = model.mesh.only(model.printed_parts)
    original = model.traces.original.moved_like(model.mesh) if model.traces.original else mesh
    appearance = original.appearance()
    if appearance.is_coloured.any():
        mesh, (paint, remarks) = original, _own_paint(appearance, decode)
    else:
        paint, remarks = _part_tints(mesh, model.mesh), ()
    if paint:
        paint = transfer_paint(paint, (mesh.vertices - model.solid.origin, mesh.faces), model.solid.shown)
    return Painting(paint, tuple(dict.fromkeys((*appearance.remarks, *remarks))))


def _own_paint(appearance: Appearance, decode: Decoder | None) -> Painting:
    """Return the paint of a mesh's faces. Its textures are shrunk until they fit the limit together."""
    side, images, remarks = _LONGEST_SIDE, list[Image](), []
    while side > _SHORTEST_SIDE and len(appearance.textures) * side**2 > _MOST_TEXELS:
        side //= 2
    numbers = np.full(len(appearance.textures) + 1, -1, np.int32)
    for number, texture in enumerate(appearance.textures):
        checkpoint()
        try:
            if decode:
                images.append(decode(texture, side))
                numbers[number] = len(images) - 1
        except ToppleError as error:
            remarks.append(str(error))
    image, colours = numbers[appearance.texture_of_face], np.full((len(appearance), 3, 4), 255, np.uint8)
    colours[..., :3] = appearance.colours
    lacks_image = (appearance.texture_of_face >= 0) & (image < 0)
    colours[lacks_image] = colours[lacks_image] * np.array(CLAY, np.uint16) // 255
    colours[~appearance.is_coloured] = CLAY
    return Painting(Paint(colours, appearance.uvs, image, tuple(images)), tuple(remarks))


def _part_tints(mesh: Mesh, whole: Mesh) -> Paint | None:
    """Return a tint for each part of a mesh, or None if it has only one. It keeps it when others are switched off."""
    if len(whole.parts) < 2 or whole.is_gcode:
        return None
    numbers = {name: number for number, name in enumerate(whole.part_names)}
    tints = _TINTS[[numbers[name] % len(_TINTS) for name in mesh.part_names]]
    return Paint.plain(mesh.per_face(np.insert(tints, 3, 255, axis=1)))
