"""Opens a model file, recognises its format and passes it to that format's reader."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import numpy as np

from topple.common.choices import MODEL_SUFFIXES
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.common.windows_files import why_unreadable
from topple.files.colours.read import with_looks
from topple.files.refusals import EXPORTS_THAT_WORK, MALFORMED, check_bytes, damaged
from topple.files.stl import HEAD_BYTES, least_triangle_count, read_large_stl
from topple.files.text import as_utf8
from topple.geometry.mesh import Mesh, check_triangle_count


@dataclass(frozen=True)
class Format:
    """A file format, and where to find its reader, which is imported when it is first needed."""

    suffixes: tuple[str, ...]
    module: str  # In topple.files.
    function: str  # Takes the file's bytes and returns a Mesh.
    signature: bytes | None = None  # A pattern for first bytes that prove the format, whatever the suffix.
    takes_folder: bool = False  # The function also takes the file's folder, to find the files that it refers to.
    takes_reader: bool = False  # It takes the folder and `read_mesh`, as the files that it refers to are models.

    def load_reader(self) -> Callable[..., Mesh]:
        """Import the format's module and return its reading function."""
        reader: Callable[..., Mesh] = getattr(import_module(f"topple.files.{self.module}"), self.function)
        return reader


_GLB = rb"glTF[\x01\x02]\0"
# To add a format, add a row here and its suffixes to MODEL_SUFFIXES, which the window reads without loading numpy.
FORMATS = (
    Format((".stl",), "stl", "read_stl"),
    Format((".obj",), "obj", "read_obj"),
    Format((".ply",), "ply", "read_ply", signature=rb"ply[\r\n]+format"),
    Format((".off",), "off", "read_off"),
    Format((".glb", ".gltf"), "gltf", "read_gltf", signature=_GLB, takes_folder=True),
    Format((".vrm",), "gltf", "read_vrm", signature=_GLB, takes_folder=True),
    Format((".3mf",), "threemf", "read_3mf"),
    Format((".dae",), "collada", "read_collada"),
    Format((".step", ".stp"), "step", "read_step", signature=rb"ISO-10303-21;"),
    Format((".fbx",), "fbx", "read_fbx", signature=rb"Kaydara FBX Binary"),
    Format((".urdf",), "urdf", "read_urdf", takes_reader=True),
    Format((".gcode", ".gco", ".bgcode"), "gcode.reader", "read_gcode", signature=rb"GCDE\x01\0"),
)
_FORMAT_OF_SUFFIX = {suffix: each for each in FORMATS for suffix in each.suffixes}
# The first bytes of files that are often mistaken for models, and what to say about each.
_NOT_MODELS = {
    rb"(?is)\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html|head|body|meta|script)": (
        "It is a web page (HTML), not a model; download it again with the site's download button."
    ),
    rb"version https://git-lfs": (
        "It is a Git LFS pointer, not the model; run git lfs pull, or download the raw file."
    ),
    rb"\x1f\x8b\x08|Rar!\x1a|7z\xbc\xaf": "It is a compressed archive; unpack it and open the model inside.",
    rb"\0\x05\x16\x07": "It is a macOS resource file; open the one without ._ in front of its name.",
}


def read_mesh(path: Path) -> Mesh:
    """Read a model file and return its mesh. Raises ToppleError if it cannot be opened or understood."""
    checkpoint("Reading")
    try:
        if not path.is_file():
            path.stat()
            raise ToppleError("It is a folder with no models, or a device; choose a model file.")
        if remedy := EXPORTS_THAT_WORK.get(path.suffix.lower()):
            raise ToppleError(f"{path.suffix} is not a supported format; {remedy}.")
        if path.suffix.lower() not in _FORMAT_OF_SUFFIX:
            raise ToppleError(
                f"{path.suffix or 'A name without a suffix'} is not a supported format; export it as one of "
                f"{', '.join(suffix[1:].upper() for suffix in MODEL_SUFFIXES)}."
            )
        _check_limits(path)
        if path.suffix.lower() == ".stl":
            with path.open("rb") as stream:
                if mesh := read_large_stl(stream, path.stat().st_size):
                    return with_looks(mesh, path, _reader_of)
        mesh = parse_mesh(path.read_bytes(), path.suffix.lower(), path.parent, ".gcode" in path.stem.lower())
        return with_looks(mesh, path, _reader_of)
    except OSError as error:
        raise ToppleError(why_unreadable(path, error)) from error


def _check_limits(path: Path) -> None:
    """Refuse a file, before it is loaded, if its size or the count in a binary STL's header is past a limit."""
    check_bytes(size := path.stat().st_size)
    if path.suffix.lower() == ".stl":
        with path.open("rb") as stream:
            check_triangle_count(least_triangle_count(stream.read(HEAD_BYTES), size))


def side_files(path: Path) -> list[Path]:
    """Return the other files that a model is read from: a glTF's buffers or a robot's meshes, if it can be read."""
    if path.suffix.lower() not in (".gltf", ".glb", ".vrm", ".urdf"):
        return []
    from topple.files.gltf_data import buffer_files
    from topple.files.urdf import mesh_files

    try:
        if not path.is_file():
            return []
        check_bytes(path.stat().st_size)
        return mesh_files(path) if path.suffix.lower() == ".urdf" else buffer_files(path)
    except (OSError, ToppleError, *MALFORMED):
        return []


def parse_mesh(data: bytes, suffix: str, folder: Path | None = None, is_sliced: bool = False) -> Mesh:
    """Return the mesh in a file's bytes.

    A format's signature overrides `suffix`, which is in lower case. `folder` is where its side files may be.
    `is_sliced` says that a 3MF file is named as G-code, which then beats any mesh in it.
    """
    head = as_utf8(data[:2000])

    def begins_with(pattern: bytes) -> bool:
        return bool(re.match(pattern, data[:2000]) or re.match(pattern, head))

    if not head.strip() and not as_utf8(data).strip():
        raise ToppleError("The file is empty; download or export it again.")
    for pattern, message in _NOT_MODELS.items():
        if begins_with(pattern):
            raise ToppleError(message)
    if data.startswith(b"PK\x03\x04"):
        if suffix != ".3mf" and b".model" not in data[-100_000:]:
            raise ToppleError("It is a zip archive; rename it to end in .zip, and open that.")
        is_sliced, suffix = is_sliced or suffix == ".gcode", ".3mf"
    file_format = format_of(data, suffix)
    reader = file_format.load_reader()
    try:
        with np.errstate(all="ignore"):  # Mesh refuses whatever is not finite.
            if suffix == ".3mf" and (plates := _sliced_plates(data, is_sliced)):
                return plates
            if file_format.takes_reader:
                return reader(data, folder, read_mesh)
            return reader(data, folder) if file_format.takes_folder else reader(data)
    except ToppleError:
        raise
    except MALFORMED as error:
        raise damaged(f"it does not follow the {suffix[1:].upper()} format") from error


def format_of(data: bytes, suffix: str) -> Format:
    """Return the format that a file's first bytes prove, else that of its suffix, which is in lower case."""
    heads = data[:2000], as_utf8(data[:2000])
    proven = (each for each in FORMATS if each.signature and any(re.match(each.signature, head) for head in heads))
    best = min(proven, key=lambda each: suffix not in each.suffixes, default=None)
    return best or _FORMAT_OF_SUFFIX[".3mf" if data.startswith(b"PK\x03\x04") else suffix]


def _reader_of(data: bytes, suffix: str) -> str:
    return format_of(data, suffix).module


def _sliced_plates(data: bytes, is_sliced: bool) -> Mesh | None:
    """Return what the G-code in a 3MF file prints, if it has some, and is either named for that or has no mesh."""
    if not re.search(rb"(?i)\.gcode", data[-100_000:]):  # A zip archive ends with the names in it.
        return None
    from topple.files.gcode.plates import has_mesh, read_sliced_plates

    return read_sliced_plates(data) if is_sliced or not has_mesh(data) else None
