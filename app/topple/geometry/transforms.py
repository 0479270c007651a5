"""These are rotations and rigid motions. The world has z up, its front towards -y and its right towards +x."""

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
    """Return the rotation (3, 3) from a file's axes to the world's, given its up axis, such as "y" or "-z"."""
    return np.array(_UP_FRAMES[up], float)


def rotation_matrix(axis: Floats, angle: float) -> Floats:
    """Return the matrix (3, 3) that turns by `angle` radians about the unit vector `axis` (Rodrigues)."""
    x, y, z = axis
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    result: Floats = np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross
    return result


def horizontal_axes(down: Floats) -> Floats:
    """Return two unit vectors (2, 3) that make a right-handed frame with up, the opposite of the unit `down`."""
    x, y, z = (-down).tolist()
    sign = math.copysign(1, z)
    a = -1 / (sign + z)
    return np.array([[1 + sign * x * x * a, sign * x * y * a, -sign * x], [x * y * a, sign + y * y * a, -y]])


def angle_between(one: Floats, other: Floats) -> float:
    """Return the angle in radians between two unit vectors. Unlike acos, it is accurate for small angles."""
    return 2 * math.atan2(math.dist(one, other), math.dist(one, -other))


def azimuth_vector(azimuth_deg: float) -> Floats:
    """Return the level unit vector (3,) at an azimuth, counted from +x towards +y."""
    return np.array([math.cos(math.radians(azimuth_deg)), math.sin(math.radians(azimuth_deg)), 0.0])


def affine_matrix(linear: Floats, shift: Floats) -> Floats:
    """Return the matrix (4, 4) that takes a point to `linear @ point + shift`."""
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = linear, shift
    return matrix


def rotation_about_line(pivot: Floats, axis: Floats, angle: float) -> Floats:
    """Return the matrix (4, 4) that turns by `angle` radians about the line through `pivot` along the unit `axis`."""
    linear = rotation_matrix(axis, angle)
    return affine_matrix(linear, pivot - linear @ pivot)


def transform_points(matrix: Floats, points: Floats) -> Floats:
    """Return points (..., 3) transformed by an affine matrix (4, 4)."""
    result: Floats = points @ matrix[:3, :3].T + matrix[:3, 3]
    return result


def normalize_rows(vectors: Floats) -> Floats:
    """Return the rows (n, k) scaled to length 1. A zero row stays zero."""
    units: Floats = vectors / lengths(vectors).clip(1e-300)[:, None]
    return units


def euler_matrix(degrees: Sequence[float]) -> Floats:
    """Return the rotation (3, 3) for three Euler angles: about the world's x, then its y, then its z."""
    x, y, z = (rotation_matrix(axis, math.radians(angle)) for axis, angle in zip(np.eye(3), degrees, strict=True))
    return z @ y @ x


def euler_angles(matrix: Floats) -> tuple[float, float, float]:
    """Return the Euler angles in degrees from which `euler_matrix` would make this rotation."""
    level = math.hypot(matrix[0, 0], matrix[1, 0])
    y = math.atan2(-matrix[2, 0], level)
    if level < 1e-9:  # Then x and z turn about the same line.
        x, z = math.atan2(-matrix[1, 2], matrix[1, 1]), 0.0
    else:
        x, z = math.atan2(matrix[2, 1], matrix[2, 2]), math.atan2(matrix[1, 0], matrix[0, 0])
    return math.degrees(x) + 0.0, math.degrees(y) + 0.0, math.degrees(z) + 0.0


def rotation_to_floor(direction: Floats) -> Floats:
    """Return the least rotation (3, 3) that makes a unit vector point straight down."""
    axis = np.cross(direction, [0, 0, -1.0])
    length = float(np.linalg.norm(axis))
    return rotation_matrix(axis / length if length > 1e-12 else np.eye(3)[0], math.atan2(length, -direction[2]))


def quaternion_matrices(quaternions: Floats) -> Floats:
    """Return the rotations (n, 3, 3) of quaternions (n, 4), which are x, y, z and w, and need not have length 1."""
    x, y, z, w = normalize_rows(quaternions).T
    cross = np.array([[0 * x, -z, y], [z, 0 * x, -x], [-y, x, 0 * x]]).transpose(2, 0, 1)
    rotations: Floats = np.eye(3) + 2 * w[:, None, None] * cross + 2 * cross @ cross
    return rotations


def decompose_matrix(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the translation, the quaternion and the scale of a 4 x 4 matrix that does not shear."""
    scale = np.linalg.norm(matrix[:3, :3], axis=0) * [-1 if np.linalg.det(matrix[:3, :3]) < 0 else 1, 1, 1]
    turn = matrix[:3, :3] / np.where(scale == 0, 1, scale)
    products = np.empty((4, 4))  # Four times the quaternion's outer product with itself.
    products[:3, :3] = turn + turn.T + (1 - np.trace(turn)) * np.eye(3)
    products[3, :3] = products[:3, 3] = (turn - turn.T)[[2, 0, 1], [1, 2, 0]]
    products[3, 3] = 1 + np.trace(turn)
    return matrix[:3, 3], normalize_rows(products[[products.diagonal().argmax()]])[0], scale
