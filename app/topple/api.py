"""The public functions for models."""

import os
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from topple.arrays import Floats
from topple.checking import check_model
from topple.errors import ToppleError
from topple.mesh import Mesh
from topple.model import make_model, open_model
from topple.result import Result
from topple.settings import Settings
from topple.solid.build import solidify
from topple.solid.prisms import centre_of, inertia_of

__all__ = ["MassProperties", "Result", "check", "mass_properties"]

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


def check(model: Source, **options: Any) -> Result:
    """Does it stand? `model` is a file's path, or (vertices, faces) with z up and in millimetres.

    The options are listed in docs/python.md. Bad input raises ToppleError.
    """
    settings = Settings(**options)
    if isinstance(model, str | os.PathLike):
        return check_model(open_model(os.fspath(model)), settings).result
    return check_model(make_model(_mesh_from(model)), settings).result


def mass_properties(vertices: ArrayLike, faces: ArrayLike) -> MassProperties:
    """Volume, centre of mass and inertia of the solid that triangles enclose."""
    solid = solidify(_mesh_from((vertices, faces)))
    return MassProperties(
        volume=solid.volume,
        area=solid.area,
        center_of_mass=solid.origin + centre_of(solid.moments),
        inertia=inertia_of(solid.moments),
        confidence=solid.confidence,
        warnings=[finding.text for finding in solid.findings],
    )


def _mesh_from(arrays: tuple[ArrayLike, ArrayLike]) -> Mesh:
    remedy = "Give a path, or vertices of shape (n, 3) and whole-number faces of shape (m, 3)."
    try:
        points, triangles = arrays
        vertices, faces = np.ascontiguousarray(points, float), np.asarray(triangles)
    except (TypeError, ValueError) as error:
        raise ToppleError(remedy) from error
    if vertices.shape[1:] != (3,) or (
        faces.size and (faces.shape[1:] != (3,) or faces.dtype.kind not in "iu")
    ):
        raise ToppleError(remedy)
    return Mesh(vertices, faces.astype(np.int64))
