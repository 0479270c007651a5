"""Unpacks the container of glTF and GLB files: the JSON, the buffers, and the arrays in them."""

import base64
import json
import struct
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.files.refusals import check_bytes, cut_off, damaged, needs_extra, unsupported
from topple.files.text import as_utf8, decode_name
from topple.geometry.mesh import MAX_TRIANGLES

Json = dict[str, Any]
_COMPONENT_DTYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_MESHOPT = ("KHR_meshopt_compression", "EXT_meshopt_compression")


class Document:
    """A glTF file's JSON, with bounds-checked access to its buffers, which are loaded on first use."""

    def __init__(self, data: bytes, folder: Path | None) -> None:
        self._folder = folder
        self._buffers: dict[int, memoryview] = {}
        self._decoded_views: dict[int, memoryview] = {}
        self._bytes_reserved = 0
        text, self._binary_chunk = _split_glb(data) if data.startswith(b"glTF") else (as_utf8(data), None)
        self.json = _parse_json(text)

    def item(self, kind: str, index: int) -> Json:
        """Return an entry of a top-level list, such as "nodes". Raises ToppleError if there is none."""
        items: list[Json] = self.json.get(kind, [])
        if not 0 <= index < len(items):
            raise damaged(f"it refers to number {index} of its {kind}, and has only {len(items)}")
        return items[index]

    def array(self, index: int) -> NDArray[Any]:
        """Return an accessor's values (count, components), with sparse changes and normalisation applied."""
        accessor = self.item("accessors", index)
        shape = (accessor["count"], _WIDTHS[accessor["type"]])
        self.reserve_bytes(shape[0] * shape[1] * 4)
        if "bufferView" in accessor:
            values = self._strided_array(accessor, accessor["componentType"], shape)
        else:
            values = np.zeros(shape, _COMPONENT_DTYPES[accessor["componentType"]])
        if sparse := accessor.get("sparse"):
            rows = self._strided_array(sparse["indices"], sparse["indices"]["componentType"], (sparse["count"], 1))
            values = values.copy()
            values[rows[:, 0]] = self._strided_array(sparse["values"], accessor["componentType"], (len(rows), shape[1]))
        return _normalised(values, accessor)

    def decode_draco(self, primitive: Json, names: tuple[str, ...]) -> tuple[dict[str, NDArray[Any]], NDArray[Any]]:
        """Return the attributes that begin with one of `names`, and the faces, of a Draco-compressed primitive."""
        try:
            import DracoPy
        except ImportError as error:
            raise needs_extra("Draco-compressed glTF") from error
        packing = primitive["extensions"]["KHR_draco_mesh_compression"]
        self.reserve_bytes(self.item("accessors", primitive["attributes"]["POSITION"])["count"] * 64)
        try:
            decoded = DracoPy.decode(bytes(self.view_bytes(packing["bufferView"])))
        except (DracoPy.FileTypeException, DracoPy.EncodingFailedException) as error:
            raise damaged("its Draco data cannot be decoded") from error
        attributes = {
            name: _normalised(
                np.asarray(decoded.get_attribute_by_unique_id(number)["data"]),
                self.item("accessors", primitive["attributes"][name]),
            )
            for name, number in packing["attributes"].items()
            if name.startswith(names)
        }
        return attributes, np.asarray(decoded.faces)

    def reserve_bytes(self, byte_count: int) -> None:
        """Count an allocation against the memory limit, because a few bytes of JSON can ask for any amount."""
        if not 0 <= byte_count <= MAX_TRIANGLES * 64:
            raise damaged("an accessor's count is negative or past the limit")
        self._bytes_reserved += byte_count
        check_bytes(self._bytes_reserved)

    def _strided_array(self, user: Json, kind: int, shape: tuple[int, int]) -> NDArray[Any]:
        """Return, without copying, the array that an accessor or a sparse block selects from its buffer view."""
        data, size = self.view_bytes(user["bufferView"]), np.dtype(_COMPONENT_DTYPES[kind]).itemsize
        stride = self.item("bufferViews", user["bufferView"]).get("byteStride") or size * shape[1]
        offset = user.get("byteOffset", 0)
        if min(offset, stride) < 0 or offset + (shape[0] - 1) * stride + shape[1] * size > len(data):
            raise cut_off("an accessor reaches past the end of its data")
        return np.ndarray(shape, _COMPONENT_DTYPES[kind], data, offset, (stride, size))

    def view_bytes(self, view_index: int) -> memoryview:
        """Return the bytes of a buffer view, decoded if they are compressed with meshopt."""
        view = self.item("bufferViews", view_index)
        extensions = view.get("extensions", {})
        if not (packing := next((extensions[name] for name in _MESHOPT if name in extensions), None)):
            return self._stored_bytes(view)
        if view_index not in self._decoded_views:
            self._decoded_views[view_index] = self._decode_meshopt(packing)
        return self._decoded_views[view_index]

    def _decode_meshopt(self, packing: Json) -> memoryview:
        """Return the bytes that a buffer view's meshopt extension describes, with its filter undone."""
        import meshopt  # type: ignore[import-untyped]

        checkpoint()
        data, count, stride = self._stored_bytes(packing), packing["count"], packing["byteStride"]
        self.reserve_bytes(count * stride)
        try:
            decoded = meshopt.decode_gltf_buffer(bytes(data), count, stride, packing["mode"], packing.get("filter"))
        except (ValueError, RuntimeError) as error:
            raise damaged("its meshopt data cannot be decoded") from error
        return memoryview(decoded).cast("B")

    def _stored_bytes(self, view: Json) -> memoryview:
        """Return the stretch of a buffer that a buffer view, or its meshopt extension, selects."""
        buffer = self.item("buffers", view["buffer"])
        if view["buffer"] not in self._buffers:
            self._buffers[view["buffer"]] = self._load_buffer(buffer.get("uri"))
        start = view.get("byteOffset", 0)
        data = self._buffers[view["buffer"]][max(start, 0) : start + view["byteLength"]]
        if len(data) != view["byteLength"]:
            raise cut_off("a buffer is shorter than it should be")
        return data

    def _load_buffer(self, uri: str | None) -> memoryview:
        """Return a buffer from the GLB's binary chunk, a data URI, or a file inside the model's folder."""
        if uri is None:
            if self._binary_chunk is None:
                raise cut_off("its binary part is missing")
            return self._binary_chunk
        if uri.startswith("data:"):
            return memoryview(base64.b64decode(uri.partition(",")[2]))
        name = _file_name(uri)
        if self._folder is None or ":" in uri or name.anchor or ".." in name.parts:
            raise ToppleError(
                f"Its geometry is at {uri[:100]!r}, outside its own folder, where Topple does not look; "
                "export it as one GLB file."
            )
        if not (path := self._folder / name).is_file():
            raise ToppleError(f"Its geometry is in {str(name)[:100]!r}, which is missing; put that beside it.")
        check_bytes(path.stat().st_size + sum(map(len, self._buffers.values())))
        return memoryview(path.read_bytes())


def buffer_files(path: Path) -> list[Path]:
    """Return the files that a glTF or GLB file names as its buffers. A GLB's binary chunk is not read."""
    check_bytes(size := path.stat().st_size)
    with path.open("rb") as stream:
        head = stream.read(20)
        is_binary = head.startswith(b"glTF")
        text = stream.read(min(int.from_bytes(head[12:16], "little"), size)) if is_binary else head + stream.read()
    uris = [buffer.get("uri") for buffer in _parse_json(as_utf8(text)).get("buffers", ())]
    return [path.parent / _file_name(uri) for uri in uris if uri and ":" not in uri]


def _file_name(uri: str) -> Path:
    """Return the path that a buffer's URI spells."""
    return Path(unquote(uri).replace("\\", "/"))


def _parse_json(text: bytes) -> Json:
    """Return the top object of a glTF file."""
    try:
        top: Json = json.loads(decode_name(text.rstrip(b"\0")), parse_float=_parse_number)
    except json.JSONDecodeError as error:
        raise damaged(f"its JSON is cut off or wrong at line {error.lineno:,}") from error
    return top


def _parse_number(text: str) -> float:
    """Return a JSON number, as an int if it is whole, because glTF allows a count or an index to be written as 8.0."""
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def _normalised(values: NDArray[Any], accessor: Json) -> NDArray[Any]:
    """Return integer values scaled to 0..1 or -1..1 if the accessor is marked as normalized, else unchanged."""
    if accessor.get("normalized") and values.dtype.kind in "iu":
        # Draco may hand back wider integers than the accessor's.
        return np.asarray(values / np.iinfo(_COMPONENT_DTYPES[accessor["componentType"]]).max).clip(-1)
    return values


def _split_glb(data: bytes) -> tuple[bytes, memoryview | None]:
    """Return a GLB file's JSON text and its binary chunk, which is None if it has none."""
    if len(data) < 20:
        raise cut_off("it ends within its header")
    version, size, length = struct.unpack_from("<3I", data, 4)
    if version != 2:
        raise unsupported(f"glTF version {version}", "export it as glTF 2")
    if len(data) < size:
        raise cut_off("it is shorter than its header says")
    rest = memoryview(data)[20 + length :]
    return data[20 : 20 + length], rest[8:] if bytes(rest[4:7]) == b"BIN" else None
