"""The public functions for models."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from topple.analysis.body import make_body
from topple.analysis.check import check_model, resting_poses
from topple.analysis.model import Model, make_model, open_model
from topple.analysis.result import Result
from topple.analysis.settings import Settings
from topple.balance.poses import Pose
from topple.common.errors import ToppleError
from topple.geometry.arrays import Floats, Ints
from topple.geometry.mesh import Mesh, check_coordinates
from topple.solid.adjacency import recover_faces
from topple.solid.build import solidify
from topple.solid.prisms import centre_of_mass, inertia_tensor

__all__ = [
    "Fixed",
    "MassProperties",
    "Pose",
    "Result",
    "check",
    "faces_from_adjacency",
    "fix",
    "mass_properties",
    "poses",
]

Source = str | os.PathLike[str] | tuple[ArrayLike, ArrayLike]


@dataclass(frozen=True, eq=False, kw_only=True)
class MassProperties:
    """Of a solid of density 1. The inertia is about the centre of mass."""

    volume: float
    area: float
    center_of_mass: Floats
    inertia: Floats
    confidence: str
    warnings: list[str]


@dataclass(frozen=True, eq=False, kw_only=True)
class Fixed:
    """A model after a fix, in millimetres with z up, and its check."""

    reached: bool
    description: str
    added_g: float
    result: Result
    vertices: Floats
    faces: Ints


def check(model: Source, **options: Any) -> Result:
    """Does it stand? `model` is a file's path, or (vertices, faces) with z up and in millimetres.

    The options are listed in docs/command-line.md. Bad input raises ToppleError.
    """
    settings = Settings(**options)
    return check_model(_model_from(model, settings), settings).result


def poses(model: Source, **options: Any) -> list[Pose]:
    """Every way that it can rest, likeliest first. The arguments are those of `check`."""
    settings = Settings(**options)
    return resting_poses(make_body(_model_from(model, settings), settings))


def fix(
    model: Source,
    method: str,
    output: str | os.PathLike[str] | None = None,
    *,
    standard_base: bool = False,
    ballast: str = "steel",
    **options: Any,
) -> Fixed:
    """The least base, flatten, ballast or fill that makes it stand. If it does, it is written to `output`."""
    from topple.fixes.editable import make_editable
    from topple.fixes.export import export
    from topple.fixes.proposals import propose

    settings = Settings(**options)
    body = make_body(_model_from(model, settings), settings)
    proposal = propose(method, make_editable(body), standard_base, ballast)
    if output is not None and proposal.reaches:
        export(proposal.editable, Path(output), [Path(body.model.file)] if body.model.file else [])
    mesh = proposal.editable.model.mesh
    return Fixed(
        reached=proposal.reaches,
        description=proposal.words,
        added_g=proposal.added_grams,
        result=proposal.editable.check.result,
        vertices=mesh.vertices,
        faces=mesh.faces,
    )


def mass_properties(vertices: ArrayLike, faces: ArrayLike) -> MassProperties:
    """Volume, centre of mass and inertia of the solid that triangles enclose."""
    mesh = _mesh_from((vertices, faces))
    solid = solidify(mesh.vertices, mesh.faces)
    return MassProperties(
        volume=solid.volume,
        area=solid.area,
        center_of_mass=solid.origin + centre_of_mass(solid.moments),
        inertia=inertia_tensor(solid.moments),
        confidence=solid.confidence,
        warnings=[finding.text for finding in solid.findings],
    )


def faces_from_adjacency(points: ArrayLike, adjacency: ArrayLike) -> Ints:
    """A polyhedron's outward triangles, from its points (n, 3) and which of them share an edge (n, n)."""
    remedy = "Give points of shape (n, 3) and an adjacency matrix of shape (n, n)."
    try:
        corners, adjacent = np.array(points, float), np.array(adjacency, float) != 0
    except (TypeError, ValueError) as error:
        raise ToppleError(remedy) from error
    if corners.shape[1:] != (3,) or adjacent.shape != (len(corners),) * 2:
        raise ToppleError(remedy)
    check_coordinates(corners)
    return recover_faces(corners, (adjacent | adjacent.T) & ~np.eye(len(corners), dtype=bool))


def _model_from(source: Source, settings: Settings) -> Model:
    if isinstance(source, str | os.PathLike):
        return open_model(os.fspath(source), settings)
    return make_model(_mesh_from(source), settings)


def _mesh_from(arrays: tuple[ArrayLike, ArrayLike]) -> Mesh:
    remedy = "Give a path, or vertices of shape (n, 3) and whole-number faces of shape (m, 3)."
    try:
        points, triangles = arrays
        vertices, faces = np.ascontiguousarray(points, float), np.asarray(triangles)
    except (TypeError, ValueError) as error:
        raise ToppleError(remedy) from error
    if vertices.shape[1:] != (3,) or (faces.size and (faces.shape[1:] != (3,) or faces.dtype.kind not in "iu")):
        raise ToppleError(remedy)
    return Mesh(vertices, faces.astype(np.int64))
