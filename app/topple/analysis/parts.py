"""Questions about single parts of a model: which one is at a point, and which are buried in denser ones."""

from collections.abc import Iterator

import numpy as np

from topple.analysis.model import Model
from topple.geometry.arrays import Floats, Ints, lengths


def part_faces(model: Model) -> Iterator[tuple[str, Ints]]:
    """Yield the name and the faces, as the mesh has them, of each part that is on and not negative."""
    start, on = 0, set(model.parts)
    for part in model.mesh.parts:
        if part.name in on and not part.negative:
            yield part.name, model.mesh.faces[start : start + part.count]
        start += part.count


def part_at(model: Model, point: Floats) -> str:
    """Return the part that has the vertex nearest to a point, in the file's coordinates."""
    distances = lengths(model.mesh.vertices - point)
    return min(part_faces(model), key=lambda part: float(np.min(distances[part[1]])))[0]
