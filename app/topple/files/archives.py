"""Finds the models in a zip, and unpacks them with their side files to a temporary folder."""

import os
import re
import weakref
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from topple.common.choices import MODEL_SUFFIXES, ZIP_SUFFIX
from topple.common.errors import ToppleError
from topple.common.scratch import ScratchFolder
from topple.common.zips import Member, cannot_unpack, check_unpacked_size, name_in_zip, on_disk, open_zip
from topple.files.refusals import EXPORTS_THAT_WORK, MAX_BYTES
from topple.files.urdf_package import MANIFEST, MESH_SUFFIXES, package_of

# Of one model in several formats, the first of these is opened. Those that state their units and up axis lead, and
# those that need the `formats` extra come last.
_PREFERRED = (".3mf", ".glb", ".gltf", ".vrm", ".stl", ".obj", ".dae", ".ply", ".off", ".fbx", ".step", ".stp")
_SLICED = (".gcode", ".gco", ".bgcode")
_WITH_SIDE_FILES = (".obj", ".gltf", ".glb", ".vrm", ".dae", ".fbx", ".ply")
_BUFFERS = (".bin", ".glbin", ".glbuf")
_APPEARANCE = (".mtl", ".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tga", ".tif", ".tiff")
_FORMAT_WORDS = {suffix[1:] + plural for suffix in MODEL_SUFFIXES for plural in ("", "s")} | {"collada"}
_PLAIN_FOLDERS = {"source", "files", "model", "models", "meshes"}


class Origin(NamedTuple):
    """A folder, and the zip and the models that have been unpacked to it."""

    top: Path
    archive: Path
    models: set[str]


_origins: dict[Path, Origin] = {}  # By `top`, for as long as that exists.


class Unpacked(NamedTuple):
    """Where some files can be read. Those from a zip stay there for as long as `folder` is kept."""

    paths: tuple[Path, ...]
    folder: ScratchFolder | None = None


def models_in_zip(path: Path) -> dict[Path, int]:
    """Return the models in a zip, each in one format, with their sizes in bytes. Raises ToppleError if it has none."""
    with open_zip(path, MAX_BYTES) as members:
        if not (names := [name for name in members if name.lower().endswith(MODEL_SUFFIXES)]):
            raise ToppleError(_why_no_model(members))
        packages = _robot_packages(names, members)
        names = [name for name in names if not (name.startswith(packages) and name.lower().endswith(MESH_SUFFIXES))]
        return {path / name: members[name].size for name in _in_one_format(names)}


def unpack(paths: Sequence[Path]) -> Unpacked:
    """Unpack those of the paths that go through a zip, with their side files. The others are returned as they are."""
    inside = [path for path in paths if name_in_zip(path)]
    if not inside:
        return Unpacked(tuple(paths))
    try:
        folder, places = ScratchFolder(), dict[Path, Path]()
        for number, archive in enumerate(dict.fromkeys(map(on_disk, inside))):
            names = {path: name_in_zip(path) for path in inside if on_disk(path) == archive}
            _unpack_from(archive, set(names.values()), folder.path / str(number))
            _origins[folder.path / str(number)] = Origin(folder.path / str(number), archive, set(names.values()))
            weakref.finalize(folder, _origins.pop, folder.path / str(number))
            places |= {path: folder.path / str(number) / name for path, name in names.items()}
    except OSError as error:
        raise cannot_unpack(error) from error
    return Unpacked(tuple(places.get(path, path) for path in paths), folder)


def origin_of(model: Path) -> Origin | None:
    """Return where a model that this process has unpacked came from, or None for a loose file."""
    return next(filter(None, map(_origins.get, model.parents)), None)


def unpack_other_appearance(origin: Origin) -> None:
    """Unpack the textures and material files from the rest of a zip. Only drawing a model that lacks one needs it."""
    top, archive, models = origin
    with suppress(ToppleError, OSError), open_zip(archive, MAX_BYTES, towards=models) as members:
        there = {name for name in members if os.path.lexists(top / name)}
        _write_appearance(members, members.keys() - there, top, sum(members[name].size for name in there))


def _unpack_from(archive: Path, models: set[str], folder: Path) -> None:
    """Unpack models, and the side files in and below their folders. A texture that is damaged or huge is left out."""
    with open_zip(archive, MAX_BYTES, towards=models) as members:
        if missing := sorted(models - members.keys()):
            raise ToppleError(f"{archive.name} holds no {missing[0]}; open the zip itself.")
        folders = tuple(name[: name.rfind("/") + 1] for name in models if name.lower().endswith(_WITH_SIDE_FILES))
        packages = _robot_packages(models, members)
        beside = [name for name in members if name.startswith(folders + packages) and name not in models]
        needed = [*sorted(models), *(name for name in beside if name.lower().endswith(_BUFFERS))]
        needed += [n for n in beside if n.startswith(packages) and n.lower().endswith((*MESH_SUFFIXES, MANIFEST))]
        check_unpacked_size(total := sum(members[name].size for name in needed), MAX_BYTES)
        for name in needed:
            _write(members[name], folder / name)
        _write_appearance(members, beside, folder, total)


def _write_appearance(members: Mapping[str, Member], names: Collection[str], folder: Path, total: int) -> None:
    """Write the textures and material files among some members, while they and `total` bytes are within the limit."""
    for name in sorted(names, key=lambda name: members[name].size):
        if name.lower().endswith(_APPEARANCE) and (total := total + members[name].size) <= MAX_BYTES:
            with suppress(ToppleError, OSError):
                _write(members[name], folder / name)


def _robot_packages(models: Collection[str], members: Collection[str]) -> tuple[str, ...]:
    """Return how the names begin of the files that are in the package of a robot among the models."""
    robots = (PurePosixPath(name) for name in models if name.lower().endswith(".urdf"))
    packages = {package_of(each.parent, lambda path: str(path) in members) for each in robots}
    return tuple(f"{each}/" if each.name else "" for each in packages)


def _write(member: Member, path: Path) -> None:
    """Write a member whole, or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    stream = path.open("xb")
    try:
        with stream:
            member.copy_to(stream)
    except (ToppleError, OSError):
        path.unlink()
        raise


def _in_one_format(names: Sequence[str]) -> list[str]:
    """Return the names without those that are the same model in a less useful format, or its G-code."""

    def rank(name: str) -> int:
        suffix = PurePosixPath(name).suffix.lower()
        return _PREFERRED.index(suffix) if suffix in _PREFERRED else len(_PREFERRED)

    identities = {name: _identity(name) for name in names}
    best = {identities[name]: rank(name) for name in sorted(names, key=rank, reverse=True)}
    sliced = {name for name in names if name.lower().endswith(_SLICED)}
    stems = tuple(f"{identities[name][-1]} " for name in names if name not in sliced)
    copies = {name for name in sliced if f"{identities[name][-1]} ".startswith(stems)}  # As in pawn_0.2mm_PLA.gcode.
    return [name for name in names if rank(name) == best[identities[name]] and name not in copies]


def _identity(name: str) -> tuple[str, ...]:
    """Return a model's folders and name without what only tells its format: `OBJ/Pawn.obj` is `pawn_stl.stl`."""
    *folders, file = (re.findall(r"[^\W_]+", each.removesuffix(ZIP_SUFFIX)) for each in name.lower().split("/"))
    stem = " ".join(word for word in file if word not in _FORMAT_WORDS)
    named = (" ".join(words) for words in folders if _FORMAT_WORDS.isdisjoint(words))
    return (*(each for each in named if each != stem and each not in _PLAIN_FOLDERS), stem)


def _why_no_model(names: Collection[str]) -> str:
    """Return what to tell the user about a zip that has these files, none of which is a model."""
    if not names:
        return "The zip is empty; download it again."
    for path in map(PurePosixPath, names):
        if (suffix := path.suffix.lower()) in EXPORTS_THAT_WORK:
            return f"The zip holds {path.name}, which Topple cannot read; {EXPORTS_THAT_WORK[suffix]}."
        if suffix == ".model":
            return "It is a 3MF file under another name; rename it to end in .3mf."
        if suffix in (ZIP_SUFFIX, ".rar", ".7z"):
            return f"The zip holds another archive, {path.name}; unpack that, and open the model inside."
    return "The zip holds no model in a supported format, such as STL, OBJ, GLB or 3MF; download one of those."
