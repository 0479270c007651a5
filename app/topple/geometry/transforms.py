"""Rotations and rigid motions. The world has z up, its front towards -y and its right towards +x."""

import math
from collections.abc import Sequence

import numpy as np

from topple.geometry.arrays import Floats, lengths

# Rows are the world's x, y and z in the file's axes. A y-up file faces +z, as glTF prescribes.
_UP_FRAMES = {
    "z": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    "y": [[1, 0, 0], [0, 0, -1], [0, 1, 0]],
    "x": [[0, 0, -1], [0, 1, 0], [1, 0, 0]],
    "-z": [[-1, 0, 0], [0, 1, 0], [0, 0, -1]],
    "-y": [[-1, 0, 0], [0, 0, -1], [0, -1, 0]],
    "-x": [[0, 0, 1], [0, 1, 0], [-1, 0, 0]],
}


def up_frame(up: str) -> Floats:
    """The rotation from a file's axes to the world's."""
    return np.array(_UP_FRAMES[up], float)


def rotation_matrix(axis: Floats, angle: float) -> Floats:
    """The 3 x 3 matrix that turns by `angle` radians about the unit vector `axis` (Rodrigues)."""
    x, y, z = axis
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    result: Floats = np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross
    return result


def horizontal_axes(down: Floats) -> Floats:
    """Two unit vectors (2, 3) that make a right-handed frame with up, which is -down."""
    x, y, z = (-down).tolist()
    sign = math.copysign(1, z)
    a = -1 / (sign + z)
    return np.array([[1 + sign * x * x * a, sign * x * y * a, -sign * x], [x * y * a, sign + y * y * a, -y]])


def angle_between(one: Floats, other: Floats) -> float:
    """Radians between unit vectors; unlike acos, exact for small angles."""
    return 2 * math.atan2(math.dist(one, other), math.dist(one, -other))


def azimuth_vector(azimuth_deg: float) -> Floats:
    """The level unit vector at an azimuth, counted from +x towards +y."""
    return np.array([math.cos(math.radians(azimuth_deg)), math.sin(math.radians(azimuth_deg)), 0.0])


def affine_matrix(linear: Floats, shift: Floats) -> Floats:
    """The 4 x 4 matrix of `linear @ point + shift`."""
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = linear, shift
    return matrix


def rotation_about_line(pivot: Floats, axis: Floats, angle: float) -> Floats:
    """The 4 x 4 matrix that turns about a line through `pivot`."""
    linear = rotation_matrix(axis, angle)
    return affine_matrix(linear, pivot - linear @ pivot)


def transform_points(matrix: Floats, points: Floats) -> Floats:
    """Points (..., 3) under a 4 x 4 matrix."""
    result: Floats = points @ matrix[:3, :3].T + matrix[:3, 3]
    return result


def normalize_rows(vectors: Floats) -> Floats:
    """Each row at length 1; a zero row stays zero."""
    units: Floats = vectors / lengths(vectors).clip(1e-300)[:, None]
    return units


def turn_matrix(degrees: Sequence[float]) -> Floats:
    """Turn about the world's x, then its y, then its z."""
    x, y, z = (rotation_matrix(axis, math.radians(angle)) for axis, angle in zip(np.eye(3), degrees, strict=True))
    return z @ y @ x


def turn_angles(matrix: Floats) -> tuple[float, float, float]:
    """The degrees that `turn_matrix` would make this rotation from."""
    level = math.hypot(matrix[0, 0], matrix[1, 0])
    y = math.atan2(-matrix[2, 0], level)
    if level < 1e-9:  # Then x and z turn about the same line.
        x, z = math.atan2(-matrix[1, 2], matrix[1, 1]), 0.0
    else:
        x, z = math.atan2(matrix[2, 1], matrix[2, 2]), math.atan2(matrix[1, 0], matrix[0, 0])
    return math.degrees(x) + 0.0, math.degrees(y) + 0.0, math.degrees(z) + 0.0


def rotation_to_floor(direction: Floats) -> Floats:
    """The least rotation that makes a unit vector point straight down."""
    axis = np.cross(direction, [0, 0, -1.0])
    length = float(np.linalg.norm(axis))
    return rotation_matrix(axis / length if length > 1e-12 else np.eye(3)[0], math.atan2(length, -direction[2]))
