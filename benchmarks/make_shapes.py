"""Write shapes that are hard for a stability check into a folder. Takes the folder, then words such as cone-3000."""

import sys
from pathlib import Path

import numpy as np

from make_meshes import stone, write_stl


def tube(rings, bottom=None, top=None):
    """The surface through rings of points (rows, columns, 3), lowest first, with a fan to each pole that is given."""
    rows, columns, _ = rings.shape
    here = np.arange(rows * columns).reshape(rows, columns)
    beside = np.roll(here, -1, axis=1)
    vertices = [rings.reshape(-1, 3)]
    faces = [np.stack([here[:-1], beside[:-1], beside[1:], here[:-1], beside[1:], here[1:]], -1).reshape(-1, 3)]
    for pole, tails, heads in ((bottom, beside[0], here[0]), (top, here[-1], beside[-1])):
        if pole is not None:
            faces.append(np.column_stack([tails, heads, np.full(columns, sum(map(len, vertices)))]))
            vertices.append([pole])
    return np.vstack(vertices), np.vstack(faces)


def circles(radii, heights, corners):
    """Level rings (rows, corners, 3) about the Z axis."""
    turns = np.exp(2j * np.pi * np.arange(corners) / corners) * np.array(radii)[:, None]
    return np.dstack([turns.real, turns.imag, np.broadcast_to(np.array(heights)[:, None], turns.shape)])


def cone(triangles):
    """A cone on its base. Half of its triangles lie in one plane, and the rest meet at one point."""
    return [tube(circles([20], [0], triangles // 2), (0, 0, 0), (0, 0, 60))]


def top(triangles):
    """A cone on its point."""
    return [tube(circles([20], [60], triangles // 2), (0, 0, 0), (0, 0, 60))]


def cylinder(triangles):
    """A cylinder on its end, made of slivers as CAD programs make it."""
    return [tube(circles([10, 10], [0, 60], triangles // 4), (0, 0, 0), (0, 0, 60))]


def cup(corners):
    """A cylinder with no lid. Its rim rises and falls seven times, so no plane closes the hole."""
    rings = circles([10, 10], [0, 60], corners)
    rings[1, :, 2] += 5 * np.sin(np.linspace(0, 14 * np.pi, corners, endpoint=False))
    return [tube(rings, (0, 0, 0))]


def egg(triangles):
    """A smooth, rippled scan with a small flat foot. It leans until it tips, and much of it is on its hull."""
    rows = round((triangles / 4) ** 0.5)
    latitudes = ((np.arange(rows) + 0.5) / rows - 0.5) * np.pi
    rings = circles(25 * np.cos(latitudes), 25 * np.sin(latitudes), 2 * rows)
    vertices, faces = tube(rings, (0, 0, -25), (0, 0, 25))
    x, y, z = vertices.T * (1 + 0.08 * np.sin(0.3 * vertices[:, 0]) * np.cos(0.24 * vertices[:, 1]))
    z = (2 * z).clip(-46)
    return [(np.column_stack([x + 0.345 * z, y, z]), faces)]


def hair(cards):
    """A post with a head of hair as games make it: open, curved strips of six triangles that cross each other."""
    roots, sweeps, curls, widths = np.random.default_rng(0).normal(size=(4, cards, 1, 3))
    along, across = np.repeat(np.arange(4) / 3, 2)[:, None], np.tile([-0.4, 0.4], 4)[:, None]
    vertices = (0, 0, 60) + 5 * roots + (6 * sweeps + 3 * curls * along) * along + widths * across
    strip = np.array([[0, 1, 3], [0, 3, 2]]) + np.array([0, 2, 4])[:, None, None]
    faces = strip.reshape(-1, 3) + 8 * np.arange(cards)[:, None, None]
    return [*cylinder(128), (vertices.reshape(-1, 3), faces.reshape(-1, 3))]


def in_rows(vertices, faces, count):
    """Copies of a mesh on a square grid, 3 apart."""
    return [(vertices + 3 * np.array([*divmod(index, round(count**0.5)), 0]), faces) for index in range(count)]


def pins(count):
    """Separate, upright pins, which look like the supports of a resin print at first."""
    return in_rows(*tube(circles([0.5, 0.5], [0, 30], 6), (0, 0, 0), (0, 0, 30)), count)


def write_blocks(path, count):
    """Write an OBJ file in which each of many small blocks is a part."""
    lines = []
    for index, (vertices, faces) in enumerate(in_rows(*tube(circles([1, 1], [0, 2], 4), (0, 0, 0), (0, 0, 2)), count)):
        lines += [f"o block{index}", *(f"v {x} {y} {z}" for x, y, z in vertices)]
        lines += [f"f {a} {b} {c}" for a, b, c in faces + index * len(vertices) + 1]
    path.write_text("\n".join(lines))


SHAPES = {shape.__name__: shape for shape in (cone, top, cylinder, cup, egg, hair, pins)}
SHAPES["stone"] = lambda triangles: [stone(triangles)]


def main(folder, words):
    for word in words:
        name, size = word.split("-")
        if name == "blocks":
            write_blocks(folder / f"{word}.obj", int(size))
        else:
            write_stl(folder / f"{word}.stl", *SHAPES[name](int(size)))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
