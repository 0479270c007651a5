"""The colours of the samples. Each painter takes points and normals (n, 3), and gives sRGB colours from 0 to 255."""

import numpy as np

from topple.files.stl import RECORD


def mix(colours, other, share):
    """The colours (n, 3), each moved towards another by its share, which is cut to between 0 and 1."""
    return colours + (np.array(other, float) - colours) * np.clip(share, 0, 1)[:, None]


def within(points, centre, radius):
    """Which points are in a ball, or in its mirror image across x = 0."""
    return np.linalg.norm(np.column_stack([np.abs(points[:, 0]), points[:, 1:]]) - centre, axis=1) < radius


def dinosaur(back, belly):
    def paint(points, normals):
        x, _, z = points.T
        colours = mix(
            np.array(back), belly, (-normals[:, 2] - 0.5 * normals[:, 1] - 0.2) * (1.6 - np.abs(x) / 7).clip(0)
        )
        colours = mix(colours, 0.65 * np.array(back), (normals[:, 2] - 0.2) * (z > 30))
        for tooth_y, tooth_x in ((-52, 2.2), (-48.5, 4.2), (-44.5, 4.9), (-40.5, 5.4)):
            colours[within(points, (tooth_x, tooth_y, 57.9), 1.35)] = (245, 240, 225)
        colours[within(points, (6.9, -37.5, 71.8), 2)] = (40, 36, 34)
        return colours

    return paint


def leaning_tower(points, normals):
    cos, sin = np.cos(np.radians(15)), np.sin(np.radians(15))
    x, y, z = points.T
    radius, height = np.hypot(x * cos - z * sin, y), x * sin + z * cos
    colours = np.tile((238.0, 232, 218), (len(points), 1))
    colours[(radius < 11.02) & (np.abs(normals @ (sin, 0, cos)) < 0.1) & (radius > 10.9)] = (168, 140, 112)
    colours[height > 103.4] = (188, 106, 80)
    return colours


def roly_poly(points, normals):
    colours = np.tile((84.0, 140, 168), (len(points), 1))
    colours[(points[:, 2] > 12.5) & (points[:, 2] < 17)] = (240, 228, 200)
    colours[within(points, (0, 0, 38), 11.01) | within(points, (8, 0, 47), 4.01)] = (176, 128, 88)
    colours[within(points, (0, -9.2, 36.5), 3.41)] = (240, 228, 200)
    colours[within(points, (3.8, -9.5, 41), 1.41)] = (40, 36, 34)
    return colours


def crystal(points, normals):
    return mix(np.array((140, 116, 190)), (196, 176, 226), points[:, 2] / 35)


def actor(name, points):
    """A part's colour at each of its vertices: boots, trousers, a coat with buttons, a face and a hat."""
    coat, skin, dark, z = (78, 128, 150), (236, 192, 160), (66, 56, 52), points[:, 2]
    if name != "Body":
        return mix(np.array(skin), coat, z - 35)
    colours = np.array(dark)
    for height, colour in ((8, (150, 128, 100)), (32, coat), (62, skin), (80, dark)):
        colours = mix(colours, colour, z - height)
    colours[within(points, (4.3, -10.2, 75.5), 1.4)] = dark
    for height in (42, 47, 52):
        colours[within(points, (0, -8.6 + abs(height - 43) / 9, height), 1.2)] = (230, 196, 110)
    return colours


def dresser(name):
    """A part's colour."""
    return (150, 108, 74) if name == "Case" else (226, 220, 204)


PAINTERS = {
    "dinosaur-big-feet": dinosaur((104, 156, 108), (226, 222, 168)),
    "dinosaur-small-feet": dinosaur((106, 142, 184), (222, 226, 214)),
    "leaning-tower": leaning_tower,
    "roly-poly": roly_poly,
    "crystal": crystal,
}


def coloured_stl(data, painter):
    """A binary STL file with a colour in each triangle's spare bytes, as VisCAM and MeshLab read it."""
    records = np.frombuffer(data, RECORD, offset=84).copy()
    levels = np.rint(painter(records["corners"].mean(axis=1), records["normal"]) * 31 / 255).astype(int)
    records["spare"] = levels @ (1 << 10, 1 << 5, 1) | 1 << 15
    return data[:84] + records.tobytes()
