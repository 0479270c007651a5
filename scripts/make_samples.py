"""Make the sample models in resources/samples: `.venv/bin/python scripts/make_samples.py`.

The creatures are sculpted as distance fields: tapered limbs, blended smoothly. All are in millimetres, with z
up and the face towards -y.
"""

import json
from collections.abc import Callable
from functools import reduce
from itertools import pairwise

import numpy as np
import trimesh
from manifold3d import CrossSection, Manifold, OpType
from scipy.interpolate import CubicSpline

import sample_colours
from make_actor import actor_glb
from topple.common.assets import RESOURCES
from topple.files.read import read_mesh
from topple.files.write import encode_model
from topple.geometry.appearance import Appearance
from topple.geometry.arrays import Floats, lengths
from topple.geometry.transforms import up_frame
from topple.report.render import camera_rotation, render
from topple.solid.booleans import to_arrays
from topple.solid.paint import Paint

Joint = tuple[float, float, float, float]  # x, y, z and radius.
Field = Callable[[Floats], Floats]
CELL_MM = 0.5


def limb(*joints: Joint, squash: tuple[float, float, float] = (1, 1, 1)) -> Field:
    """Distance to a smooth, tapering tube through the joints."""
    path = np.array(joints * 2 if len(joints) == 1 else joints, float)
    if len(path) > 2:
        path = CubicSpline(range(len(path)), path)(np.linspace(0, len(path) - 1, 4 * len(path)))

    def distance(points: Floats) -> Floats:
        best = np.full(len(points), np.inf)
        for start, end in pairwise(path):
            offset, along = (points - start[:3]) / squash, (end[:3] - start[:3]) / squash
            share = (offset @ along / max(along @ along, 1e-9)).clip(0, 1)
            best = np.minimum(best, lengths(offset - share[:, None] * along) - start[3] - share * (end[3] - start[3]))
        return best

    return distance


def blend(one: Floats, other: Floats, radius: float) -> Floats:
    return np.minimum(one, other) - (radius - np.abs(one - other)).clip(0) ** 2 / (4 * radius)


def dinosaur(foot_y: float, toe_length: float, toe_spread: float) -> Manifold:
    low, high = np.array([0.0, -62, -4]), np.array([28.0, 66, 82])
    points = half_grid(low, high).reshape(-1, 3)
    spine = [(0, -28, 61, 7.5), (0, -19, 50, 9), (0, -7, 39, 14), (0, 8, 35, 13), (0, 25, 33, 7.5)]
    spine += [(0, 43, 35, 3.8), (0, 60, 43, 1.1)]
    ankle, toe = (12.5, foot_y + 1, 3.5), 1.5 + toe_length / 9
    additions: list[tuple[Field, float]] = [
        (limb((0, -31, 66, 10.5), (0, -49, 65, 6.4), squash=(0.95, 1, 0.92)), 4),
        (limb((0, -31, 58, 6), (0, -46, 53.5, 3.4), squash=(1.25, 1, 0.8)), 1.5),
        (limb((5.6, -36.5, 72.3, 3.4)), 1.5),
        (limb((10, 6, 33, 10), (12.5, foot_y / 3 - 2, 20, 5.6), squash=(0.75, 1, 1)), 2.5),
        (limb((12.5, foot_y / 3 - 2, 20, 4.8), (12.5, foot_y + 4, 10, 3.2)), 1.5),
        (limb((12.5, foot_y + 4, 10, 3.2), (*ankle, toe + 1)), 1.5),
        (limb((*ankle, toe), (12.5, foot_y + 1 + toe_length / 2.6, 1.2, toe * 0.7)), 1.5),
        (limb((8, -18, 44, 3), (11, -23, 38, 2.1), (9.5, -29, 39.5, 1.7)), 1.5),
        *[(limb((9.5, -29, 39.5, 1.4), (x, -32.5, 37.5, 0.8)), 0.6) for x in (8, 11)],
    ]
    for side in (-1, 0, 1):
        tip = (12.5 + side * toe_spread, foot_y - toe_length * (1 - 0.18 * abs(side)), 1.0, toe * 0.68)
        additions.append((limb((*ankle[:2], 2, toe), tip), 1.2))
    for y, x in ((-52, 2.2), (-48.5, 4.2), (-44.5, 4.9), (-40.5, 5.4)):
        additions.append((limb((x, y, 61, 1.3), (x, y, 57.6, 0.5)), 0.4))
    curve = CubicSpline(range(len(spine)), spine)
    for at in np.linspace(0.55, 5.5, 12):
        (_, y, z, radius), (_, dy, dz, _) = curve(at), curve(at, 1)
        out, size = np.array([-dz, dy]) / np.hypot(dy, dz), 1.3 + radius / 6
        root, peak = (y, z) + out * (radius - 0.5), (y, z) + out * (radius + 1.4 * size)
        additions.append((limb((0, *root, size), (0, *peak, 0.8), squash=(0.7, 1, 1)), 0.6))
    field = reduce(lambda f, part: blend(f, part[0](points), part[1]), additions, limb(*spine)(points))
    for hollow in (limb((2.6, -53.6, 68, 1.1)), limb((8.3, -38, 71.8, 2.1))):
        field = -blend(-field, hollow(points), 0.6)
    field = np.minimum(field, limb((6.9, -37.5, 71.8, 1.9))(points))
    return mirrored_surface(field, low, high).trim_by_plane((0, 0, 1), 0).simplify(0.08)


def half_grid(low: Floats, high: Floats) -> Floats:
    """The points (nx, ny, nz, 3) at which one half of a creature is sampled; x is mirrored."""
    axes = [np.arange(a, b + 2 * CELL_MM, CELL_MM) for a, b in zip(low, high, strict=True)]
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)


def mirrored_surface(field: Floats, low: Floats, high: Floats) -> Manifold:
    grid = (-field).reshape(half_grid(low, high).shape[:3])

    def inside(x: float, y: float, z: float) -> float:
        (i, u), (j, v), (k, w) = (divmod(max(c, 0) / CELL_MM, 1) for c in (abs(x), y - low[1], z - low[2]))
        cell = grid[int(i) : int(i) + 2, int(j) : int(j) + 2, int(k) : int(k) + 2]
        return float(cell @ (1 - w, w) @ (1 - v, v) @ (1 - u, u)) if cell.size == 8 else -1.0

    surface = Manifold.level_set(inside, [-high[0] + 0.013, low[1] + 0.017, low[2] + 0.011, *high], 0.8)
    return max(surface.decompose(), key=Manifold.volume)


def actor() -> dict[str, Manifold]:
    """A body and two arms of about 10,000 triangles in all, which overlap at the shoulders as a game's parts do."""
    low, high = np.array([0.0, -20, -4]), np.array([26.0, 16, 90])
    points = half_grid(low, high).reshape(-1, 3)
    additions: list[tuple[Field, float]] = [
        (limb((0, 0, 73, 11.5), squash=(1.05, 1, 0.95)), 2),
        (limb((0, -11, 71.5, 2.2)), 1),
        (limb((11.5, 0, 73, 2.4), squash=(0.7, 1, 1.2)), 1),
        (limb((4.3, -9.7, 75.5, 1.4)), 0.3),
        (lambda at: np.hypot((np.hypot(at[:, 0], at[:, 1]) - 11.5).clip(0), at[:, 2] - 82) - 1.1, 0.8),
        (limb((0, 0, 84, 7), squash=(1, 1, 0.75)), 0.5),
        (limb((5, 0, 32, 5), (5.8, 0, 18, 3.8), (6.2, 1, 5, 3.2)), 2.5),
        (limb((6.2, 4.5, 1.6, 4), (7.2, -7, 1.6, 4.2)), 2),
        *[(limb((0, -8.3 + abs(z - 43) / 9, z, 1.1)), 0.3) for z in (42, 47, 52)],
    ]
    trunk = limb((0, 0, 38, 10), (0, 0, 54, 9), squash=(1.08, 0.85, 1))(points)
    field = reduce(lambda f, part: blend(f, part[0](points), part[1]), additions, trunk)
    body = mirrored_surface(field, low, high).trim_by_plane((0, 0, 1), 0).simplify(0.11)
    sleeve = blend(
        limb((11.5, 0, 56, 3.8), (16, 0, 45, 3.1), (18, -1, 36, 2.6))(points), limb((18.5, -1, 32, 3.6))(points), 1
    )
    arm = mirrored_surface(sleeve, low, high).simplify(0.11)
    arm = arm if arm.bounding_box()[0] > 0 else arm.mirror((1, 0, 0))
    return {"Body": body, "Left arm": arm, "Right arm": arm.mirror((1, 0, 0))}


def leaning_tower() -> Manifold:
    pieces = [
        Manifold.cylinder(112, 11, 11, 48).translate((0, 0, -8)),
        Manifold.cylinder(24, 15, 15, 48).translate((0, 0, -8)),
    ]
    for storey in range(7):
        floor, radius = 16 + 13 * storey, 14 if storey < 6 else 11
        pieces.append(Manifold.cylinder(1.8, 15.2, 16, 48).translate((0, 0, floor - 1)))
        column = Manifold.cylinder(13, 0.9, 0.9, 10).translate((radius, 0, floor))
        pieces += [column.rotate((0, 0, 22.5 * i + 3)) for i in range(16)]
    pieces.append(Manifold.cylinder(4, 12.2, 13, 48).translate((0, 0, 103.5)))
    return Manifold.batch_boolean(pieces, OpType.Add).rotate((0, 15, 0)).trim_by_plane((0, 0, 1), 0)


def roly_poly() -> Manifold:
    """The centre of mass is below the centre of curvature of the round bottom, so it rights itself."""
    arc = np.radians(np.arange(-90, 1, 3))
    bowl = [(26 * np.cos(a), 17 + 17 * np.sin(a)) for a in arc[1:]]
    shoulder = [(26 * np.cos(a), 17 + 14 * np.sin(a)) for a in np.radians(np.arange(10, 90, 10))]
    body = Manifold.revolve(CrossSection([[(0, bowl[0][1]), *bowl, *shoulder, (0, 31)]]), 72)
    pieces = [body, Manifold.sphere(11, 48).translate((0, 0, 38))]
    for x in (-1, 1):
        pieces += [
            Manifold.sphere(4, 24).translate((8 * x, 0, 47)),
            Manifold.sphere(1.4, 16).translate((3.8 * x, -9.5, 41)),
        ]
    pieces.append(Manifold.sphere(3.4, 24).translate((0, -9.2, 36.5)))
    return Manifold.batch_boolean(pieces, OpType.Add)


def wedge() -> Manifold:
    """So few faces that each prism can be followed, and an overhang that gives some to subtract."""
    return Manifold.hull_points([(0, 0, 0), (36, 0, 0), (14, 32, 0), (44, 6, 30), (10, 10, 42), (26, 34, 26)])


def dresser() -> dict[str, Manifold]:
    """A case of 18 mm boards with a cupboard door between two drawers, each a part."""

    def block(size: tuple[float, float, float], y: float, z: float, x: float = 0) -> Manifold:
        return Manifold.cube(size).translate((x - size[0] / 2, y, z))

    case = block((700, 400, 880), 0, 100) - block((664, 394, 844), 0, 118) + block((730, 425, 20), -25, 980)
    leg = Manifold.cylinder(100, 14, 24, 32)
    parts = {"Case": reduce(Manifold.__add__, [leg.translate((x, y, 0)) for x in (-310, 310) for y in (40, 360)], case)}
    for name, z in (("Top drawer", 751), ("Bottom drawer", 118)):
        drawer = block((664, 380, 180), 0, z) - block((640, 368, 180), 0, z + 6) + block((690, 18, 205), -18, z - 4)
        knobs = [Manifold.sphere(16, 24).translate((x, -30, z + 100)) for x in (-170, 170)]
        parts[name] = reduce(Manifold.__add__, knobs, drawer)
    parts["Case"] += block((670, 390, 18), 0, 329)
    parts["Door"] = block((690, 18, 416), -18, 325) + Manifold.sphere(16, 24).translate((290, -30, 533))
    return parts


# What the window opens it with. The file is in metres with y up, so the front is towards +z.
DRESSER_OPTIONS = {
    "mass_g": "30kg",
    "hinges": {"Door": [[-0.345, 0.533, 0.018], [0, -1, 0], [0, 170]]},
    "slides": {name: [[0, 0, 1], [0, 0.35]] for name in ("Top drawer", "Bottom drawer")},
}


SAMPLES: dict[str, Callable[[], Manifold]] = {
    "dinosaur-big-feet": lambda: dinosaur(foot_y=-3, toe_length=20, toe_spread=7.5),
    "dinosaur-small-feet": lambda: dinosaur(foot_y=9, toe_length=7, toe_spread=3),
    "leaning-tower": leaning_tower,
    "roly-poly": roly_poly,
    "crystal": wedge,
}


def save_sample(name: str, content: bytes) -> None:
    """Write a sample, and beside it a picture of it as it is read back."""
    (path := RESOURCES / "samples" / name).write_bytes(content)
    mesh = read_mesh(path)
    own, seen = mesh.appearance(), mesh.vertices @ (camera_rotation(-32, 14) @ up_frame(mesh.up)).T
    paint = Paint(np.insert(own.colours, 3, 255, axis=2), own.uvs, own.texture_of_face)
    path.with_suffix(".png").write_bytes(render(seen, mesh.faces, 260, paint).png)
    print(name, len(mesh.faces), "triangles")


def save_glb_samples() -> None:
    save_sample("actor.glb", actor_glb({name: to_arrays(solid) for name, solid in actor().items()}))
    parts = {name: to_arrays(solid) for name, solid in dresser().items()}
    colours = {name: np.divide(sample_colours.dresser(name), 255) for name in parts}
    appearances = {name: Appearance.of(len(faces), colours[name]) for name, (_, faces) in parts.items()}
    save_sample("dresser.glb", encode_model(".glb", parts, appearances=appearances))
    (RESOURCES / "samples" / "dresser.json").write_text(json.dumps(DRESSER_OPTIONS) + "\n", encoding="utf-8")


if __name__ == "__main__":
    for name, make in SAMPLES.items():
        plain = trimesh.Trimesh(*to_arrays(make())).export(file_type="stl")
        save_sample(f"{name}.stl", sample_colours.coloured_stl(plain, sample_colours.PAINTERS[name]))
    save_glb_samples()
