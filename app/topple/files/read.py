"""Opening a model file."""

from pathlib import Path

import trimesh

from topple.errors import ToppleError
from topple.mesh import Mesh


def read_mesh(path: Path) -> Mesh:
    suffix = path.suffix.lower()
    try:
        mesh = trimesh.load_mesh(path, process=False, skip_materials=True)
    except (OSError, ValueError, IndexError, NotImplementedError) as error:
        raise ToppleError(f"It cannot be read ({error}); export it again.") from error
    units = "m" if suffix in (".glb", ".gltf") else None
    return Mesh(mesh.vertices, mesh.faces, units=units, up="z" if suffix == ".stl" else "y")
