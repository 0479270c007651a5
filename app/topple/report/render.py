"""Renders a shaded picture of a mesh by ray casting, without OpenGL."""

import math
import struct
import zlib
from typing import NamedTuple

import numpy as np

from topple.geometry.arrays import Floats, Ints, bounds
from topple.geometry.transforms import azimuth_vector, normalize_rows
from topple.solid.paint import CLAY, Paint, barycentric
from topple.solid.prisms import area_vectors
from topple.solid.rays import cast_grid
from topple.solid.solid import Solid
from topple.solid.surface import find_decimation

_SUPERSAMPLING = 2  # Rays a pixel, each way.
_THUMBNAIL_TRIANGLES = 30_000
_CLAY = (np.array(CLAY[:3]) / 255) ** 2
_KEY_LIGHT, _FILL_LIGHT = np.array([-0.43, 0.62, 0.656]), np.array([0.8, -0.12, 0.588])


class Rendering(NamedTuple):
    """A square picture, and where it lies in the camera's axes."""

    png: bytes
    top_left: Floats
    pixel_size: float


def camera_rotation(azimuth_deg: float, elevation_deg: float) -> Floats:
    """Return the 3 x 3 rotation into a camera's axes. Its rows point right, up, and towards the eye."""
    up = math.radians(elevation_deg)
    eye, right = (
        azimuth_vector(azimuth_deg) * math.cos(up) + np.array([0, 0, math.sin(up)]),
        azimuth_vector(azimuth_deg + 90),
    )
    return np.array([right, np.cross(eye, right), eye])


def thumbnail(solid: Solid, frame: Floats, pixels: int = 96, paint: Paint | None = None) -> bytes:
    """Return a small PNG of a solid that is turned by `frame`, from the side that the window shows first."""
    reduced = find_decimation(*solid.shown, _THUMBNAIL_TRIANGLES, paint)
    seen = reduced.vertices_for(solid.shown.vertices) @ (camera_rotation(-32, 19) @ frame).T
    return render(seen, reduced.faces, pixels, reduced.paint).png


def render(camera_vertices: Floats, faces: Ints, pixels: int, paint: Paint | None = None) -> Rendering:
    """Return an orthographic picture, `pixels` square, of a mesh whose vertices are in a camera's axes."""
    low, high = bounds(camera_vertices)
    side, rays = float((high - low)[:2].max()) * 1.16, pixels * _SUPERSAMPLING
    corner = (low + high)[:2] / 2 - side / 2
    hits = cast_grid(camera_vertices, faces, side / rays, np.eye(3))
    front, colours = np.flatnonzero(np.isinf(hits.gaps)), _CLAY
    if paint:
        own, is_there = paint.at(hits.faces, barycentric(camera_vertices[faces[hits.faces]], hits.points))
        there = np.flatnonzero(is_there)
        front = there[np.diff(np.searchsorted(front, there), append=-1) != 0]  # The last on each ray.
        colours = own[front] ** 2
    normals = normalize_rows(area_vectors(camera_vertices[faces[hits.faces[front]]]))
    normals *= np.sign(normals[:, 2:])
    light = 0.17 + 0.08 * normals[:, 1] + 0.76 * (normals @ _KEY_LIGHT).clip(0) + 0.17 * (normals @ _FILL_LIGHT).clip(0)
    if paint:  # Softer, as in the window, so that colours stay themselves.
        light = 0.12 + 0.9 * light
    column, row = ((hits.points[front, :2] - corner) * (rays / side) + 1e-6).astype(int).T
    image = np.zeros((rays, rays, 4), np.float32)
    image[rays - 1 - row, column] = np.column_stack([np.sqrt(light[:, None] * colours), np.ones(len(light))])
    mean = np.mean(
        [image[i::_SUPERSAMPLING, j::_SUPERSAMPLING] for i in range(_SUPERSAMPLING) for j in range(_SUPERSAMPLING)],
        axis=0,
    )
    mean[..., :3] /= mean[..., 3:].clip(1e-6)
    png = _encode_png((mean.clip(0, 1) * 255).astype(np.uint8))
    return Rendering(png, corner + np.array([0, side]), side / pixels)


def _encode_png(image: Ints) -> bytes:
    """Return the PNG file of an 8-bit RGBA image (height, width, 4)."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = np.insert(image.reshape(len(image), -1), 0, 0, axis=1)  # Each begins with "no filter".
    header = struct.pack(">2I5B", image.shape[1], image.shape[0], 8, 6, 0, 0, 0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows.tobytes())) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks
