"""Reads the diffuse colours, textures and vertex colours of an FBX file with ufbx, in a child process."""

import re
from functools import partial
from typing import Any

import numpy as np

from topple.files.child_process import read_in_child_process
from topple.files.colours.side_files import SideFiles, short_name
from topple.files.fbx_scene import LOAD_OPTIONS, as_list, as_matrix, keep_alive, scene_nodes
from topple.files.scene import joined_appearance
from topple.files.text import decode_name
from topple.geometry.appearance import Appearance, Texture, Wrap, from_top, to_srgb
from topple.geometry.arrays import Floats, Ints
from topple.geometry.triangulation import triangulate_corners


def named_files(data: bytes, sides: SideFiles) -> list[str]:
    """Return the names of the images, from a text or a binary file, without parsing it."""
    found = re.findall(rb'(?s)RelativeFilename(?::\s*"([^"\n]+)"|S.{4}([^\0-\x1f]+))', data)
    ends = (re.match(rb"(?i).*\.(?:png|jpe?g|tga|bmp|tiff?|webp|dds|psd)", b"".join(each)) for each in found)
    return [decode_name(each[0]) for each in ends if each]


def read_appearance(data: bytes, sides: SideFiles) -> Appearance:
    """Return the appearance of the visible surfaces."""
    return read_in_child_process(_read_with_ufbx, data, sides, format_name="FBX", library="ufbx")


def _read_with_ufbx(data: bytes, sides: SideFiles) -> Appearance:
    import ufbx

    options = LOAD_OPTIONS | {"ignore_embedded": False}
    scene = keep_alive(ufbx.load_memory(data, evaluate_skinning=True, ignore_animation=True, **options))
    nodes, _ = scene_nodes(scene, painter=partial(_appearance, sides, {}))
    return joined_appearance(nodes).with_remarks(*sides.remarks)


def _appearance(sides: SideFiles, textures: dict[int, Texture | None], node: Any, mesh: Any) -> Appearance:
    """Return the appearance of a node's mesh. `textures` keeps those that have been read, by their ids."""
    posed, counts = keep_alive(mesh.skinned_position), np.array(as_list(mesh.faces))[:, 1]
    corners = triangulate_corners(np.array(as_list(posed.values)), np.array(as_list(posed.indices)), counts)
    materials, uvs, colours = as_list(node.materials), _at_corners(mesh.vertex_uv), _at_corners(mesh.vertex_color)

    def paint(number: int, rows: Ints) -> Appearance:
        base = keep_alive(keep_alive(materials[number].pbr).base_color) if number < len(materials) else None
        if base is not None and uvs is not None and (use := keep_alive(base.texture)) is not None:
            if use.typed_id not in textures:
                textures[use.typed_id] = _texture(use, sides)
            if texture := textures[use.typed_id]:
                matrix = as_matrix(use.uv_to_texture)
                placed = uvs[corners[rows]] @ matrix[:2, :2].T + matrix[:2, 3]
                return Appearance.of(len(rows), None, texture, from_top(placed))
        elif base is not None and uvs is not None and (texture := sides.unnamed_texture(materials[number].name, False)):
            return Appearance.of(len(rows), None, texture, from_top(uvs[corners[rows]]))
        if colours is not None and (colours[:, :3] < 1).any() and colours[:, :3].any():
            return Appearance.of(len(rows), colours[corners[rows], :3])
        has_colour = base is not None and base.has_value
        return Appearance.of(len(rows), to_srgb(np.array(base.value_vec4)[:3]) if base and has_colour else None)

    of_polygon = np.array(as_list(mesh.face_material) or [0] * len(counts))
    return Appearance.by_material(np.repeat(of_polygon, (counts - 2).clip(0)), paint)


def _at_corners(attribute: Any) -> Floats | None:
    """Return a vertex attribute's value at each corner of the polygons, or None if the mesh lacks it."""
    if not keep_alive(attribute).exists:
        return None
    return np.array(as_list(attribute.values), float).take(as_list(attribute.indices), axis=0, mode="clip")


def _texture(use: Any, sides: SideFiles) -> Texture | None:
    """Return a texture's image, from inside the file or beside it. Of several layers, that is the lowest."""
    image = next(iter(as_list(use.file_textures)), use)
    wraps: list[Wrap] = ["clamp" if int(each) else "repeat" for each in (image.wrap_u, image.wrap_v)]
    name = image.relative_filename or image.absolute_filename or image.filename
    if content := bytes(image.content):
        return Texture(short_name(name), content, (wraps[0], wraps[1]))
    return sides.texture(name, (wraps[0], wraps[1])) if short_name(name) else None
