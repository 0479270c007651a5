"""Reads the base colours, vertex colours and base colour textures of glTF, GLB and VRM files."""

import base64
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topple.common.errors import ToppleError
from topple.files.colours.side_files import SideFiles
from topple.files.gltf_data import Document, Json
from topple.files.gltf_scene import GltfScene, surface_primitives
from topple.files.refusals import MALFORMED
from topple.files.scene import Shape, joined_appearance
from topple.geometry.appearance import WHITE, Appearance, Texture, Wrap, to_srgb
from topple.geometry.arrays import Floats, Ints

_WRAPS: dict[int, Wrap] = {33071: "clamp", 33648: "mirror"}
_FAINTEST = 0.15  # A blended material is drawn opaque, and cut out where its alpha is less than this.
_MASK = 0.02  # Vertex colours that are mostly so dark are data for a shader, and would only black a texture out.
_OTHER_IMAGES = ("EXT_texture_webp", "EXT_texture_avif", "KHR_texture_basisu", "MSFT_texture_dds")


def named_files(data: bytes, sides: SideFiles) -> list[str]:
    """Return the names of the images that are not inside the file."""
    uris = (image.get("uri") for image in Document(data, sides.folder).json.get("images", ()))
    return [uri for uri in uris if uri and not uri.startswith("data:")]


def read_appearance(data: bytes, sides: SideFiles) -> Appearance:
    """Return the appearance of the default scene."""
    return joined_appearance(_ColouredScene(Document(data, sides.folder), sides).roots)


class _ColouredScene(GltfScene):
    """The default scene, with an appearance for every shape."""

    attribute_names = ("POSITION", "COLOR_0", "TEXCOORD")

    def __init__(self, document: Document, sides: SideFiles) -> None:
        super().__init__(document)
        self._sides = sides
        self._texture, self._image = cache(self._read_texture), cache(self._read_image)

    def _make_shapes(self, index: int, weights: tuple[float, ...] | None, skinned_node: int | None) -> list[Shape]:
        shapes = []
        for primitive in surface_primitives(self._item("meshes", index)):
            attributes, faces = self._read_primitive(primitive)
            try:
                appearance = self._appearance(primitive, attributes, faces)
            except (ToppleError, *MALFORMED):
                appearance = Appearance.plain(len(faces), "A material is damaged, so its faces have no colour.")
            shapes.append(Shape(attributes["POSITION"], faces, appearance=appearance))
        return shapes

    def _appearance(self, primitive: Json, attributes: dict[str, NDArray[Any]], faces: Ints) -> Appearance:
        material = self._item("materials", primitive["material"]) if "material" in primitive else {}
        factor, use = _base_colour(material)
        colours = None if factor is None else to_srgb(factor[:3])
        if (own := attributes.get("COLOR_0")) is not None:
            light = own[:, :3] / (np.iinfo(own.dtype).max if own.dtype.kind in "iu" else 1)
            if not use or np.median(light) > _MASK:
                colours = to_srgb(light * (factor or WHITE)[:3])[faces]
        transform = use.get("extensions", {}).get("KHR_texture_transform", {})
        uvs = attributes.get(f"TEXCOORD_{transform.get('texCoord', use.get('texCoord', 0))}")
        if not use or uvs is None:
            return Appearance.of(len(faces), colours)
        if texture := self._texture(use["index"]):
            cutoffs = {"MASK": float(material.get("alphaCutoff", 0.5)), "BLEND": _FAINTEST}
            texture = replace(texture, cutoff=cutoffs.get(material.get("alphaMode", ""), 0))
        return Appearance.of(len(faces), colours, texture, _transformed(uvs, transform)[faces])

    def _read_texture(self, index: int) -> Texture | None:
        texture = self._item("textures", index)
        choices = [texture, *(texture.get("extensions", {}).get(name, {}) for name in _OTHER_IMAGES)]
        source = next((each["source"] for each in choices if "source" in each), None)
        if source is None or not (image := self._image(source)):
            return None
        sampler = self._item("samplers", texture["sampler"]) if "sampler" in texture else {}
        along_u, along_v = (_WRAPS.get(sampler.get(key, 0), "repeat") for key in ("wrapS", "wrapT"))
        return replace(image, wrap=(along_u, along_v))

    def _read_image(self, index: int) -> Texture | None:
        image = self._item("images", index)
        name, uri = str(image.get("name") or f"number {index + 1}")[:100], image.get("uri", "")
        if uri and not uri.startswith("data:"):
            return self._sides.texture(uri)
        try:
            data = base64.b64decode(uri.partition(",")[2]) if uri else self._document.view_bytes(image["bufferView"])
        except (ToppleError, *MALFORMED):
            self._sides.remarks.append(f"The texture {name} is damaged; export the model again.")
            return None
        return Texture(name, bytes(data))


def _base_colour(material: Json) -> tuple[list[float] | None, Json]:
    """Return a material's colour, in amounts of light, and its use of a texture. A black one may glow instead."""
    if older := material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness"):
        return older.get("diffuseFactor"), older.get("diffuseTexture", {})
    metallic = material.get("pbrMetallicRoughness", {})
    factor = metallic.get("baseColorFactor")
    if factor and not any(factor[:3]) and any(material.get("emissiveFactor", ())):
        return material["emissiveFactor"], material.get("emissiveTexture", {})
    return factor, metallic.get("baseColorTexture", {})


def _transformed(uvs: Floats, transform: Json) -> Floats:
    """Return texture coordinates (n, 2) scaled, turned and shifted as KHR_texture_transform says."""
    cos, sin = np.cos(angle := transform.get("rotation", 0)), np.sin(angle)
    turned = (uvs * np.array(transform.get("scale", (1, 1)), float)) @ np.array([[cos, -sin], [sin, cos]])
    return np.asarray(turned + transform.get("offset", (0, 0)), np.float32)
