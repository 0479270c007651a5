"""Volume and moments are integrated by signed prisms.

Drop each triangle onto the plane z = 0. The truncated prism under it counts with the sign of its projected
area A, so over a closed surface everything outside the body cancels. Integrating z first leaves an integral
over the triangle of a product of three linear functions, which has a closed form in the corner values:

    integral of f g h = A (Sf Sg Sh + Sf Sgh + Sg Sfh + Sh Sfg + 2 Sfgh) / 60

where Sf sums f over the corners, Sfg sums f g, and so on.

Moments are kept as one 4 x 4 matrix, the integral of p p^T for p = (1, x, y, z). Such matrices add and scale
as the bodies do, provided that they are taken about the same origin.
"""

import numpy as np

from topple.common.blocks import map_blocks
from topple.geometry.arrays import Floats, Ints

_BLOCK = 16384  # Triangles at a time, so that the temporaries stay in the processor's cache.
# Integrating z^k from the plane up to the triangle gives z^(k + 1) / (k + 1).
_Z_DIVISORS = 1 + np.add.outer([0, 0, 0, 1], [0, 0, 0, 1])


def moments(vertices: Floats, faces: Ints) -> Floats:
    """Return the moment matrix (4, 4) of a closed, outward-facing surface, at a density of 1.

    The vertices should lie about the origin, or precision is lost.
    """
    vertices = np.ascontiguousarray(vertices)
    total = np.sum(map_blocks(lambda block: _moment_sums(_corners(vertices, faces[block])), len(faces), _BLOCK), axis=0)
    result: Floats = total / 60 / _Z_DIVISORS
    return result


def areas_and_volumes(vertices: Floats, faces: Ints) -> tuple[Floats, Floats]:
    """Return each triangle's area (m,), and the signed volume (m,) of the prism under it."""
    vertices, areas, volumes = np.ascontiguousarray(vertices), np.empty(len(faces)), np.empty(len(faces))

    def measure(block: slice) -> None:
        corners = _corners(vertices, faces[block])
        (ux, uy, uz), (vx, vy, vz) = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
        projected = ux * vy - uy * vx
        areas[block] = np.sqrt((uy * vz - uz * vy) ** 2 + (uz * vx - ux * vz) ** 2 + projected**2) / 2
        volumes[block] = projected * corners[2].sum(axis=0) / 6

    map_blocks(measure, len(faces), _BLOCK)
    return areas, volumes


def prism_terms(triangles: Floats) -> tuple[Floats, Floats]:
    """Return the signed volume (n,) and first moment (n, 3) of the prism under each of the triangles (n, 3, 3)."""
    areas, z = area_vectors(triangles)[:, 2], triangles[..., 2:]
    firsts = (triangles.sum(axis=1) * z.sum(axis=1) + (triangles * z).sum(axis=1)) / [12, 12, 24]
    return areas * z.sum(axis=(1, 2)) / 3, areas[:, None] * firsts


def area_vectors(triangles: Floats) -> Floats:
    """Return the normals (n, 3) of triangles (n, 3, 3), each as long as its triangle's area."""
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2


def point_moments(points: Floats, amounts: Floats) -> Floats:
    """Return the moment matrix (4, 4) of points (n, 3) that have the masses or volumes `amounts`."""
    p = np.column_stack([np.ones(len(points)), points])
    result: Floats = (p.T * amounts) @ p
    return result


def shifted_moments(matrix: Floats, shift: Floats) -> Floats:
    """Return the moment matrix (..., 4, 4) of the same body, moved by a shift (3,)."""
    move = np.eye(4)
    move[1:, 0] = shift
    return move @ matrix @ move.T


def centre_of_mass(matrix: Floats) -> Floats:
    """Return the centre of mass (3,) of a moment matrix."""
    result: Floats = matrix[0, 1:] / matrix[0, 0]
    return result


def inertia_tensor(matrix: Floats) -> Floats:
    """Return the inertia tensor (3, 3) of a moment matrix, about its centre of mass."""
    spread = matrix[1:, 1:] - np.outer(matrix[0, 1:], centre_of_mass(matrix))
    spread = (spread + spread.T) / 2
    result: Floats = np.trace(spread) * np.eye(3) - spread
    return result


def _corners(vertices: Floats, faces: Ints) -> Floats:
    """Return the triangles as an array (3, 3, n), indexed by coordinate, corner and triangle.

    The vertices should be contiguous, or they are copied.
    """
    places, corners = np.multiply(faces.T, 3, dtype=np.intp, order="C"), np.empty((3, 3, len(faces)), vertices.dtype)
    for axis in range(3):
        vertices.ravel()[axis:].take(places, out=corners[axis], mode="clip")  # The default mode would copy `out`.
    return corners


def _moment_sums(corners: Floats) -> Floats:
    """Return the sum (4, 4) over triangles of the closed form at the top of this file, with h = z and not divided."""
    x, y, z = corners
    area = ((x[1] - x[0]) * (y[2] - y[0]) - (y[1] - y[0]) * (x[2] - x[0])) / 2
    sums, with_z = corners.sum(axis=1), np.einsum("icn,cn->in", corners, z)  # Sf and Sfh, for f = x, y and z.
    weighted, volumes = sums * area, sums[2] * area
    mixed = np.vecdot(weighted[:, None], with_z)
    own = np.vecdot((corners * (volumes + 2 * area * z)).reshape(3, 1, -1), corners.reshape(3, -1))
    total = np.empty((4, 4))
    total[1:, 1:] = np.vecdot((sums * volumes)[:, None], sums) + mixed + mixed.T + own
    total[0, 1:] = total[1:, 0] = 5 * (sums @ volumes + with_z @ area)  # With g = 1, the terms fall together.
    total[0, 0] = 20 * volumes.sum()
    return total
