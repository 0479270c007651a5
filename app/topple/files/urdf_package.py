"""Finds the meshes that a robot names, in its own package and nowhere else."""

from collections.abc import Callable, Collection
from pathlib import Path, PurePath, PurePosixPath
from typing import TypeVar
from urllib.parse import unquote

from topple.common.errors import ToppleError

P = TypeVar("P", bound=PurePath)
MANIFEST = "package.xml"
MESH_SUFFIXES = (".stl", ".dae", ".obj", ".ply", ".off", ".glb", ".gltf", ".fbx", ".step", ".stp")
_ROBOT_FOLDERS = {"urdf", "urdfs", "xacro", "robot", "robots"}  # Where a package keeps its URDF, beside its meshes.
_MOST_LEVELS = 3  # From a URDF's folder up to its package.
_MOST_FOLDERS = 8  # Of a path's last ones, which are tried in the package.


def package_of(folder: P, is_file: Callable[[P], bool]) -> P:
    """Return the package of a URDF's folder: the nearest with a manifest, else the one above `urdf`, else itself."""
    near = (folder, *folder.parents[:_MOST_LEVELS])
    usual = folder.parent if folder.name.lower() in _ROBOT_FOLDERS else folder
    return next((each for each in near if is_file(each / MANIFEST)), usual)


def find_meshes(names: Collection[str], folder: Path | None) -> dict[str, Path | None]:
    """Return the file for each name in a URDF that is in `folder`, or None if its package does not have it."""
    if folder is None:
        return dict.fromkeys(names)
    folder = folder.resolve()
    root = package_of(folder, Path.is_file)
    spelled = {name: _split(name) for name in names}
    packages = {package for package, _ in spelled.values() if package}

    def find(package: str, path: PurePosixPath) -> Path | None:
        places = [root / package / path] if package else [folder / path, root / path]
        # Another package may have a mesh of the same name as this one's, so only its own is sought by a shorter path.
        is_own = package and (len(packages) == 1 or package == root.name.split("-")[0])
        if is_own or path.is_absolute() or ":" in str(path):
            ends = [path.parts[-count:] for count in range(_MOST_FOLDERS, 1, -1)]
            places += [base.joinpath(*end) for end in ends for base in (root, folder)]
        cased = (each.with_suffix(s) for each in places for s in (path.suffix, path.suffix.swapcase()))
        return next((each for each in map(Path.resolve, cased) if each.is_relative_to(root) and each.is_file()), None)

    for name, (_, path) in spelled.items():
        if path.suffix.lower() not in MESH_SUFFIXES:
            raise ToppleError(f"Its mesh {name!r} is not in a supported format; convert it to STL, DAE or OBJ.")
    return {name: find(*each) for name, each in spelled.items()}


def _split(name: str) -> tuple[str, PurePosixPath]:
    """Return the package that a mesh's name begins with, if any, and the path that follows."""
    scheme, _, rest = name.strip().replace("\\", "/").rpartition("://")
    package, _, path = rest.partition("/") if scheme in ("package", "model") else ("", "", rest)
    return package, PurePosixPath(unquote(path) if scheme else path)
