"""Opening a model file: what it is, and which reader it goes to."""

import re
import struct
from importlib import import_module
from pathlib import Path

import numpy as np

from topple.common.choices import MODEL_SUFFIXES
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.files.refusals import check_bytes, damaged
from topple.files.text import as_utf8
from topple.geometry.mesh import Mesh

# Each reader is imported when it is first needed: suffix -> module and function.
_READERS = {
    ".stl": ("stl", "read_stl"),
    ".obj": ("obj", "read_obj"),
    ".ply": ("ply", "read_ply"),
    ".off": ("off", "read_off"),
    ".glb": ("gltf", "read_gltf"),
    ".gltf": ("gltf", "read_gltf"),
    ".3mf": ("threemf", "read_3mf"),
    ".dae": ("collada", "read_collada"),
    ".step": ("foreign", "read_step"),
    ".stp": ("foreign", "read_step"),
    ".fbx": ("foreign", "read_fbx"),
}
# Beginnings that leave no doubt, whatever the file is called.
_SIGNATURES = {
    rb"glTF\x02\0": ".glb",
    rb"ply[\r\n]+format": ".ply",
    rb"Kaydara FBX Binary": ".fbx",
    rb"ISO-10303-21;": ".step",
}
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
# What Python and numpy raise when a file's structure is not what its format prescribes.
_MALFORMED = (
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    ArithmeticError,
    RecursionError,
    struct.error,
)


def read_mesh(path: Path) -> Mesh:
    checkpoint("Reading")
    try:
        if not path.is_file():
            path.stat()
            raise ToppleError("It is a folder with no models, or a device; choose a model file.")
        if path.suffix.lower() not in _READERS:
            raise ToppleError(
                f"{path.suffix or 'A name without a suffix'} is not a supported format; export it as one of "
                f"{', '.join(suffix[1:].upper() for suffix in MODEL_SUFFIXES)}."
            )
        check_bytes(path.stat().st_size)
        return parse_mesh(path.read_bytes(), path.suffix.lower(), path.parent)
    except FileNotFoundError as error:
        raise ToppleError("There is no such file; check its name and folder.") from error
    except OSError as error:
        raise ToppleError(f"It cannot be opened ({error.strerror}); check its name and permissions.") from error


def parse_mesh(data: bytes, suffix: str, folder: Path | None = None) -> Mesh:
    """`folder` is where a glTF's buffers may be."""
    head = as_utf8(data[:2000])
    if not head.strip() and not as_utf8(data).strip():
        raise ToppleError("The file is empty; download or export it again.")
    for pattern, message in _NOT_MODELS.items():
        if re.match(pattern, head):
            raise ToppleError(message)
    if data.startswith(b"PK\x03\x04"):
        if suffix != ".3mf" and b".model" not in data[-100_000:]:
            raise ToppleError("It is a zip archive; unpack it and open the model inside.")
        suffix = ".3mf"
    module, function = _READERS[next((s for sign, s in _SIGNATURES.items() if re.match(sign, head)), suffix)]
    reader = getattr(import_module(f"topple.files.{module}"), function)
    try:
        with np.errstate(all="ignore"):  # Mesh refuses whatever is not finite.
            mesh: Mesh = reader(data, folder) if module == "gltf" else reader(data)
    except ToppleError:
        raise
    except _MALFORMED as error:
        raise damaged(f"it does not follow the {suffix[1:].upper()} format") from error
    return mesh
