"""A model: a mesh, and the solid that it stands for."""

from dataclasses import dataclass
from pathlib import Path

from topple.files.read import read_mesh
from topple.mesh import Mesh
from topple.solid.build import solidify
from topple.solid.solid import Solid


@dataclass(frozen=True, eq=False)
class Model:
    file: str | None
    mesh: Mesh
    solid: Solid


def make_model(mesh: Mesh, file: str | None = None) -> Model:
    return Model(file, mesh, solidify(mesh))


def open_model(file: str) -> Model:
    return make_model(read_mesh(Path(file)), file)
