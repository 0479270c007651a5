"""Reads the diffuse colours, textures and vertex colours of a COLLADA file."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from xml.etree.ElementTree import Element

import numpy as np

from topple.common.errors import ToppleError
from topple.files.collada import (
    SURFACE_TAGS,
    ColladaScene,
    index_stride,
    parse_floats,
    triangulate_surface,
    triangulate_with_holes,
)
from topple.files.collada_frames import Frame
from topple.files.colours.side_files import SideFiles
from topple.files.markup import parse_xml
from topple.files.refusals import MALFORMED
from topple.files.scene import Node, joined_appearance
from topple.geometry.appearance import Appearance, Texture, Wrap, from_top, to_srgb
from topple.geometry.arrays import Floats, Ints

_WRAPS: dict[str, Wrap] = {"MIRROR": "mirror", "CLAMP": "clamp", "BORDER": "clamp"}


def named_files(data: bytes, sides: SideFiles) -> list[str]:
    """Return the names of the images."""
    return [_file_name(image) for image in parse_xml(data).iter("image")]


def read_appearance(data: bytes, sides: SideFiles) -> Appearance:
    """Return the appearance of the default scene."""
    return joined_appearance(_ColouredScene(parse_xml(data), sides).roots())


class _ColouredScene(ColladaScene):
    """The default scene, with an appearance for every shape."""

    def __init__(self, root: Element, sides: SideFiles) -> None:
        super().__init__(root)
        self._sides, self._source = sides, cache(self._read_source)
        self._is_linear = "Blender" in root.findtext(".//authoring_tool", "")  # It writes amounts of light.

    def _build_node(self, use: tuple[Element, Frame], get: Callable[[tuple[Element, Frame]], Node]) -> Node:
        node, frame, shapes = super()._build_node(use, get), self._frame_of(*use), []
        instances = use[0].findall("instance_geometry") + use[0].findall("instance_controller")
        for shape, instance in zip(node.shapes, instances, strict=True):
            try:
                appearance = self._appearance(instance, frame)
            except (ToppleError, *MALFORMED):
                appearance = Appearance.plain(len(shape.faces), "A material is damaged, so its faces have no colour.")
            shapes.append(replace(shape, appearance=appearance))
        return replace(node, shapes=shapes)

    def _appearance(self, instance: Element, frame: Frame) -> Appearance:
        """Return the appearance of a geometry's faces, with the materials that one use of it binds."""
        target = self._resolve(instance, instance.tag.removeprefix("instance_"))
        while target.tag == "controller":
            target = self._resolve((target.findall("skin") or target.findall("morph"))[0], "geometry", "controller")
        bound = {each.get("symbol"): each for each in instance.iter("instance_material")}
        vertices, pieces = self._geometry(target, frame).vertices, [Appearance.plain(0)]
        lists = [(each, each) for each in target.findall("mesh/*") if each.tag in SURFACE_TAGS]
        lists += [(each, holed) for each in target.findall("mesh/polygons") for holed in each.findall("ph")]
        for surface, holder in lists:
            stride = index_stride(surface)
            rows = [parse_floats(each).astype(int) for each in holder.findall("p") + holder.findall("h")]
            table = np.concatenate([np.zeros(0, int), *rows]).reshape(-1, stride)
            ends = np.cumsum([len(each) // stride for each in rows], dtype=int)
            rings: list[Ints] = list(np.split(np.arange(len(table)), ends)[:-1])
            points = vertices[table[:, _vertex_offset(surface)]]
            is_holed = holder is not surface
            corners = triangulate_with_holes(rings, points) if is_holed else triangulate_surface(surface, rings, points)
            pieces.append(self._painted(surface, table[corners], bound.get(surface.get("material"))))
        return Appearance.joined(pieces)

    def _painted(self, surface: Element, indices: Ints, binding: Element | None) -> Appearance:
        """Return the appearance of a surface's triangles, given all the indices of each corner (m, 3, stride)."""
        address = surface.get("material", "") if binding is None else binding.get("target", "").removeprefix("#")
        effect = Element("")
        if (material := self._ids.get(("material", address))) is not None:
            effect = self._resolve(material.findall("instance_effect")[0], "effect")
        diffuse = (effect.findall(".//diffuse") or effect.findall(".//constant/emission") or [Element("")])[0]
        if (use := diffuse.find("texture")) is not None:
            sets = [] if binding is None else binding.findall("bind_vertex_input")
            wanted = next((each.get("input_set") for each in sets if each.get("semantic") == use.get("texcoord")), None)
            uvs = self._at_corners(surface, indices, "TEXCOORD", wanted)
            if uvs is not None and (texture := self._texture(effect, use.attrib["texture"])):
                return Appearance.of(len(indices), None, texture, from_top(uvs[..., :2]))
        elif material is not None and (uvs := self._at_corners(surface, indices, "TEXCOORD")) is not None:
            is_only_one = len(self._parents[material].findall("material")) == 1
            if texture := self._sides.unnamed_texture(material.get("name", ""), is_only_one):
                return Appearance.of(len(indices), None, texture, from_top(uvs[..., :2]))
        if (colours := self._at_corners(surface, indices, "COLOR")) is not None and (colours[..., :3] < 1).any():
            return Appearance.of(len(indices), colours[..., :3])
        if diffuse.find("color") is None:
            return Appearance.plain(len(indices))
        colour = parse_floats(diffuse.find("color"))[:3]
        return Appearance.of(len(indices), to_srgb(colour) if self._is_linear else colour)

    def _at_corners(self, surface: Element, indices: Ints, semantic: str, wanted: str | None = None) -> Floats | None:
        """Return an input's values at each corner, from the set that is wanted or else the first."""
        path = f"input[@semantic='{semantic}']"
        inputs = [(each, int(each.get("offset", 0))) for each in surface.findall(path)]
        inputs += [(each, _vertex_offset(surface)) for each in self._parents[surface].findall(f"vertices/{path}")]
        if not inputs:
            return None
        chosen, offset = min(inputs, key=lambda each: each[0].get("set") != wanted)
        return self._source(chosen)[indices[..., offset]]

    def _texture(self, effect: Element, name: str) -> Texture | None:
        """Return the texture that a sampler leads to. Some exporters name the image in the sampler's place."""
        parameters = {each.get("sid"): each for each in effect.iter("newparam")}
        sampler = parameters.get(name, Element(""))
        if (surface := parameters.get(sampler.findtext("sampler2D/source", "").strip())) is not None:
            name = surface.findtext("surface/init_from", "").strip()
        elif (instance := sampler.find("sampler2D/instance_image")) is not None:
            name = instance.attrib["url"].removeprefix("#")
        along_u, along_v = (_WRAPS.get(sampler.findtext(f"sampler2D/wrap_{axis}", ""), "repeat") for axis in "st")
        image = self._ids.get(("image", name))
        return self._sides.texture(name if image is None else _file_name(image), (along_u, along_v))


def _file_name(image: Element) -> str:
    return (image.findtext("init_from/ref") or image.findtext("init_from", "")).strip()


def _vertex_offset(surface: Element) -> int:
    return int(surface.findall("input[@semantic='VERTEX']")[0].get("offset", 0))
