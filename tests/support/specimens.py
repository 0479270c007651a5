"""One small model of each kind of source, for the laws. To add a kind, write its maker and list it in `SPECIMENS`.

The shapes are given in millimetres with z up. They have level feet, and their parts touch but do not overlap.
"""

import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

import numpy as np
import trimesh
from manifold3d import Manifold
from scipy.spatial.transform import Rotation

from animated_files import about_z, clip
from gcode_files import DIALECTS, E_PER_MM, LAYER, Printer
from miniatures import rod, supports_for, tilted, union
from model_files import Gltf, joint, link, mesh_xml, named_solids, threemf, urdf
from project_files import item, prusa_project
from shapes import arrays, box, together, write

MM = {"mm": 1, "cm": 10, "in": 25.4}
Y_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])

FOOT, POST = box((20, 24, 10)), box((12, 14, 40), (6, 5, 10))
ARMS = together(box((34, 14, 12), (6, 5, 50)), box((1, 10, 31), (30, 7, 19)))  # Two shells; one is a thin wall.
BLOCK = box((16, 16, 20), (-60, 0, 0))
PROXY = together(box((60, 60, 30), (-20, -20, 0)), box((60, 60, 30), (-20, -20, 32)))
DENSE_LOW_DOWN = (box((30, 34, 22), (-5, -5, -1)), {"volume_type": "ParameterModifier", "fill_density": "90%"})


class Form(NamedTuple):
    """A way to write a model. All but `skew` leave it the same body."""

    shift: tuple = (0, 0)
    turn_deg: float = 0
    mirrored: bool = False
    units: str = "mm"
    finer: bool = False
    skew: tuple = (0, 0, 0)  # What a point moves by, for each unit of its height.

    @property
    def matrix(self):
        matrix, skew = np.eye(4), np.eye(3) + np.outer(self.skew, [0, 0, 1])
        turn = Rotation.from_euler("z", self.turn_deg, degrees=True).as_matrix()
        matrix[:3, :3], matrix[:2, 3] = turn @ np.diag([-1 if self.mirrored else 1, 1, 1]) @ skew, self.shift
        return matrix

    def points(self, points):
        return trimesh.transform_points(np.array(points, float), self.matrix)

    def refined(self, mesh):
        return trimesh.remesh.subdivide(*mesh) if self.finer else mesh

    def mesh(self, mesh, units="mm"):
        vertices, faces = self.refined(mesh)
        return self.points(vertices) / MM[units], faces[:, ::-1] if self.mirrored else faces


class Written(NamedTuple):
    """A path or a kit's paths, and the settings without which it would be misread."""

    model: Path | list[Path]
    needs: dict


class Specimen(NamedTuple):
    """A kind of source, and the names in it that settings may use."""

    name: str
    make: Callable
    parts: tuple
    objects: tuple = ()
    clips: tuple = ()
    mm: float = 1  # A millimetre, in the file's unit.

    def write(self, folder, form=Form()):  # noqa: B008 (a Form is immutable)
        return self.make(Path(mkdtemp(dir=folder)), form)


def _saved(path, data):
    path.write_bytes(data)
    return path


def _solids(folder, form, parts):
    data = named_solids({name: form.mesh(each, form.units) for name, each in parts.items()})
    return Written(_saved(folder / "model.stl", data), {} if form.units == "mm" else {"units": form.units})


def _mesh(folder, form):
    return _solids(folder, form, {"Foot": FOOT, "Post": POST, "Arms": ARMS, "UCX_Post": PROXY})


def _plate(folder, form):
    return _solids(folder, form, {"Foot": FOOT, "Post": POST, "Block": BLOCK})


def _kit(folder, form):
    """Its last file is never in the units of the others."""
    units, word = ("in", "inch") if form.units == "in" else ("cm", "centimeter")
    arms = _saved(folder / "Arms.3mf", threemf([mesh_xml(form.mesh(ARMS, units))], attributes=f'unit="{word}"'))
    return Written([write(folder / "Foot.stl", form.mesh(FOOT)), write(folder / "Post.stl", form.mesh(POST)), arms], {})


def _project(folder, form):
    volumes = [(FOOT, {"name": "Foot"}), (POST, {"name": "Post"}), (ARMS, {"name": "Arms"}), DENSE_LOW_DOWN]
    objects = [
        ({"name": "Crane"}, *((form.mesh(mesh), values) for mesh, values in volumes)),
        ({"name": "Block"}, (form.mesh(BLOCK), {})),
    ]
    return Written(_saved(folder / "project.3mf", prusa_project(objects, item(1) + item(2))), {})


def _gcode(folder, form):
    printer, (layer, wall, _, _) = Printer(), DIALECTS["prusa"]
    steps = 2 if form.finer else 1
    for number in range(60):
        printer.lines.append(layer)
        for name, x, side in (("Upright", 0, 12), ("Leaning", 40 + 0.08 * number, 8)):
            square = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * side + (x, 0)
            corners = form.points(np.column_stack([square, [LAYER * (number + 1)] * 5]))
            printer.lines += [f"EXCLUDE_OBJECT_START NAME={name}", wall]
            printer.travel(corners[0])
            for start, end in pairwise(corners):
                for to in np.linspace(start, end, steps + 1)[1:]:
                    printer.move(to, side * E_PER_MM / steps)
    if form.units == "in":
        in_inches = (re.sub(r"(?<= [XYZE])-?\d+\.\d+", lambda n: f"{float(n[0]) / 25.4:.9f}", t) for t in printer.lines)
        printer.lines = ["G20", *in_inches]
    return Written(_saved(folder / "plate.gcode", printer.data()), {})


def _glb(folder, form, parts, pivot):
    """The last of the parts turns about `pivot`, in the clip "Swing". The file is in metres, with y up."""
    gltf, last = Gltf(), len(parts) - 1
    root = np.diag([1e-3, 1e-3, 1e-3, 1]) @ Y_UP @ form.matrix
    meshes = [form.refined(each) for each in parts.values()]
    meshes[last] = meshes[last][0] - pivot, meshes[last][1]
    nodes = [{"name": name, "mesh": number} for number, name in enumerate(parts)]
    nodes[last]["translation"] = pivot
    data = gltf.glb(
        meshes=[{"primitives": [gltf.primitive(each)]} for each in meshes],
        nodes=[*nodes, {"matrix": root.T.ravel().tolist(), "children": list(range(len(parts)))}],
        animations=[clip(gltf, "Swing", (last, "rotation", [0, 2], [about_z(0), about_z(120)]))],
    )
    return Written(_saved(folder / "model.glb", data), {})


def _clip(folder, form):
    return _glb(folder, form, {"Foot": FOOT, "Post": POST, "Block": BLOCK, "Arms": ARMS}, [12, 12, 0])


def _robot(folder, form):
    """Its post has no inertial, and its arms turn on that. The file is in metres."""

    def metres(point, sign=1):
        return " ".join(map(str, sign * form.points([point])[0] / 1000))

    def shape(name, mesh):
        write(folder / f"{name}.stl", form.mesh(mesh, form.units))
        return f'<mesh filename="package://crane/{name}.stl" scale="{f"{MM[form.units] / 1000} " * 3}"/>'

    pivot = (12, 12, 50)
    to_centre = " ".join(map(str, np.diff(form.points([pivot, (20, 12, 54)]), axis=0)[0] / 1000))
    data = urdf(
        link("Foot", shape("Foot", FOOT), kilograms=0.03, centre=metres((9, 11, 4))),
        link("Post", shape("Post", POST)),
        link("Arms", shape("Arms", ARMS), metres(pivot, -1), 0.005, to_centre),
        joint("mount", "fixed", "Foot", "Post"),
        joint("slew", "revolute", "Post", "Arms", metres(pivot)),
    )
    return Written(_saved(folder / "crane.urdf", re.sub(rb'(i(xx|yy|zz))="[^"]*"', rb'\1="1e-6"', data)), {})


@cache
def _supported_figure():
    body = [
        Manifold.cylinder(2.5, 10, 10, 20),
        rod((0, 0, 1), (2, 0, 18), 3),
        Manifold.sphere(6, 16).translate((2, 0, 20)),
    ]
    figure = tilted([union(body)])
    return together(*map(arrays, [union(supports_for(figure, spacing=5.5)), *figure]))


def _miniature(folder, form):
    return _solids(folder, form, {"Pawn": _supported_figure()})


def _animated_miniature(folder, form):
    return _glb(folder, form, {"Pawn": _supported_figure()}, [0, 0, 0])


MESH = Specimen("mesh", _mesh, ("Foot", "Post", "Arms"))
PLATE = Specimen("loose pieces", _plate, ("Foot", "Post", "Block"))
KIT = Specimen("kit", _kit, ("Foot", "Post", "Arms"))
PROJECT = Specimen("project", _project, ("Foot", "Post", "Arms", "Block"), ("Crane", "Block"))
GCODE = Specimen("G-code", _gcode, ("Upright", "Leaning"), ("Upright", "Leaning"))
CLIP = Specimen("clip", _clip, ("Foot", "Post", "Block", "Arms"), clips=("Swing",), mm=1e-3)
MINIATURE = Specimen("miniature", _miniature, ("Pawn",))
ANIMATED_MINIATURE = Specimen("animated miniature", _animated_miniature, ("Pawn",), clips=("Swing",), mm=1e-3)
ROBOT = Specimen("robot", _robot, ("Foot", "Post", "Arms"), mm=1e-3)
SPECIMENS = (MESH, PLATE, KIT, PROJECT, GCODE, CLIP, MINIATURE, ROBOT)
