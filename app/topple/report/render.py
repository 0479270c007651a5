"""A shaded picture of a mesh, without OpenGL: one ray a pixel."""

import math
import struct
import zlib

import numpy as np

from topple.geometry.arrays import Floats, Ints, bounds
from topple.geometry.transforms import azimuth_vector, normalize_rows
from topple.solid.prisms import area_vectors
from topple.solid.rays import cast_grid

_FINER = 2  # Rays a pixel, each way.
_CLAY = np.array([0.886, 0.827, 0.753]) ** 2
_KEY, _FILL = np.array([-0.43, 0.62, 0.656]), np.array([0.8, -0.12, 0.588])


def camera(azimuth_deg: float, elevation_deg: float) -> Floats:
    """Rows: to the right, up, and towards the eye."""
    up = math.radians(elevation_deg)
    eye, right = (
        azimuth_vector(azimuth_deg) * math.cos(up) + np.array([0, 0, math.sin(up)]),
        azimuth_vector(azimuth_deg + 90),
    )
    return np.array([right, np.cross(eye, right), eye])


def render(seen: Floats, faces: Ints, pixels: int) -> tuple[bytes, Floats, float]:
    """A square PNG of vertices in a camera's axes, its top left corner in those axes, and a pixel's length."""
    low, high = bounds(seen)
    side, rays = float((high - low)[:2].max()) * 1.16, pixels * _FINER
    corner = (low + high)[:2] / 2 - side / 2
    hits = cast_grid(seen, faces, side / rays, np.eye(3))
    front = np.isinf(hits.gaps)
    normals = normalize_rows(area_vectors(seen[faces[hits.faces[front]]]))
    normals *= np.sign(normals[:, 2:])
    light = 0.17 + 0.08 * normals[:, 1] + 0.76 * (normals @ _KEY).clip(0) + 0.17 * (normals @ _FILL).clip(0)
    column, row = ((hits.points[front, :2] - corner) * (rays / side) + 1e-6).astype(int).T
    image = np.zeros((rays, rays, 4), np.float32)
    image[rays - 1 - row, column] = np.column_stack([np.sqrt(np.outer(light, _CLAY)), np.ones(len(light))])
    mean = np.mean([image[i::_FINER, j::_FINER] for i in range(_FINER) for j in range(_FINER)], axis=0)
    mean[..., :3] /= mean[..., 3:].clip(1e-6)
    return _png((mean.clip(0, 1) * 255).astype(np.uint8)), corner + np.array([0, side]), side / pixels


def _png(image: Ints) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = np.insert(image.reshape(len(image), -1), 0, 0, axis=1)  # Each begins with "no filter".
    header = struct.pack(">2I5B", image.shape[1], image.shape[0], 8, 6, 0, 0, 0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows.tobytes())) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks
