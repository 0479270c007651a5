"""Writes a GLB file with colours and textures. Images are copied as they are, where trimesh would decode them."""

import json
import re
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topple.geometry.appearance import Appearance, Texture, to_linear
from topple.geometry.arrays import Arrays, Floats, Ints
from topple.geometry.transforms import up_frame

_IMAGE_TYPES = {rb"\x89PNG": "image/png", rb"\xff\xd8\xff": "image/jpeg", rb"(?s)RIFF.{4}WEBP": "image/webp"}
_WRAPS = {"repeat": 10497, "clamp": 33071, "mirror": 33648}
_WEBP = "EXT_texture_webp"


def image_type(texture: Texture) -> str | None:
    """Return a texture's media type, or None if GLB cannot hold an image of its kind."""
    return next((kind for pattern, kind in _IMAGE_TYPES.items() if re.match(pattern, texture.data)), None)


def encode_coloured_glb(parts: Mapping[str, Arrays], appearances: Mapping[str, Appearance]) -> bytes:
    """Return a GLB file of parts that are given in millimetres with z up. Each texture must have an `image_type`."""
    glb = _Glb()
    for name, (vertices, faces) in parts.items():
        own, upright = appearances[name], vertices @ up_frame("y")
        rows_of = ((n, own.texture_of_face == n) for n in np.unique(own.texture_of_face).tolist())
        primitives = [
            glb.primitive(upright, faces[rows], own.select(rows), own.textures[number] if number >= 0 else None)
            for number, rows in rows_of
        ]
        # A node does the scaling to metres, as rounding the positions again could merge some.
        glb.add("nodes", name=name, scale=[0.001] * 3, mesh=glb.add("meshes", name=name, primitives=primitives))
    glb.add("scenes", nodes=list(range(len(parts))))
    return glb.encode()


class _Glb:
    """A glTF document and its one buffer, as they are filled."""

    def __init__(self) -> None:
        self._json: dict[str, Any] = {"asset": {"version": "2.0", "generator": "Topple"}, "scene": 0}
        self._buffer, self._materials = bytearray(), dict[Texture | None, int]()

    def add(self, kind: str, **fields: Any) -> int:
        """Add an entry to a top-level list, and return its index."""
        self._json.setdefault(kind, []).append(fields)
        return len(self._json[kind]) - 1

    def primitive(self, vertices: Floats, faces: Ints, own: Appearance, texture: Texture | None) -> dict[str, Any]:
        """Return a primitive of faces that share a texture. A vertex is repeated where its corners look different."""
        colours, uvs = own.colours.reshape(-1, 3), own.uvs.reshape(-1, 2)
        keys = np.column_stack([faces.ravel(), colours @ [1 << 16, 1 << 8, 1], uvs.astype("<f4").view("<i4")])
        words = np.ascontiguousarray(keys, np.int32).view("V16").ravel()
        _, firsts, indices = np.unique(words, return_index=True, return_inverse=True)
        attributes = {"POSITION": self._accessor(vertices[faces.ravel()[firsts]].astype("<f4"))}
        if (colours < 255).any():
            attributes["COLOR_0"] = self._accessor(to_linear(colours[firsts] / 255).clip(0, 1).astype("<f4"))
        if texture:
            attributes["TEXCOORD_0"] = self._accessor(uvs[firsts].astype("<f4"))
        if texture not in self._materials:
            self._materials[texture] = self._material(texture)
        order = self._accessor(indices.astype("<u4").reshape(-1, 1))
        return {"attributes": attributes, "indices": order, "material": self._materials[texture]}

    def encode(self) -> bytes:
        """Return the bytes of the file."""
        text = json.dumps(self._json | {"buffers": [{"byteLength": len(self._buffer)}]}).encode()
        text += b" " * (-len(text) % 4)
        header = struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + len(self._buffer), len(text), b"JSON")
        return b"".join([header, text, struct.pack("<I4s", len(self._buffer), b"BIN"), self._buffer])

    def _material(self, texture: Texture | None) -> int:
        surface: dict[str, Any] = {"metallicFactor": 0}
        if not texture:
            return self.add("materials", pbrMetallicRoughness=surface)
        kind = image_type(texture)
        source: dict[str, Any] = {
            "source": self.add("images", name=texture.name, mimeType=kind, bufferView=self._view(texture.data))
        }
        if kind == "image/webp":
            source = {"extensions": {_WEBP: source}}
            self._json["extensionsUsed"] = self._json["extensionsRequired"] = [_WEBP]
        sampler = self.add("samplers", wrapS=_WRAPS[texture.wrap[0]], wrapT=_WRAPS[texture.wrap[1]])
        surface["baseColorTexture"] = {"index": self.add("textures", sampler=sampler, **source)}
        mask = {"alphaMode": "MASK", "alphaCutoff": texture.cutoff} if texture.cutoff else {}
        return self.add("materials", pbrMetallicRoughness=surface, **mask)

    def _accessor(self, rows: NDArray[Any]) -> int:
        return self.add(
            "accessors",
            bufferView=self._view(rows.tobytes()),
            componentType=5126 if rows.dtype.kind == "f" else 5125,
            count=len(rows),
            type=("SCALAR", "VEC2", "VEC3")[rows.shape[1] - 1],
            min=rows.min(axis=0).tolist(),
            max=rows.max(axis=0).tolist(),
        )

    def _view(self, data: bytes) -> int:
        index = self.add("bufferViews", buffer=0, byteOffset=len(self._buffer), byteLength=len(data))
        self._buffer += data + bytes(-len(data) % 4)
        return index
