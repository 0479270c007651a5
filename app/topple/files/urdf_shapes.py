"""The shapes of a robot's links, and their colours: boxes, cylinders, spheres, capsules and mesh files."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from topple.common.choices import MILLIMETRES
from topple.common.errors import ToppleError
from topple.files.refusals import damaged, unsupported
from topple.geometry.appearance import Appearance, Looks
from topple.geometry.arrays import Floats
from topple.geometry.mesh import Mesh, check_coordinates
from topple.geometry.transforms import affine_matrix, euler_matrix, transform_points

_CYLINDER_SIDES = 128  # It keeps 99.96% of its volume.
_BALL_SIDES = 48  # It keeps 99.3%.


def numbers(element: Element | None, name: str, default: str) -> Floats:
    """Return an attribute's finite numbers, which must be as many as those of `default`."""
    text = default if element is None else element.get(name, "").strip() or default
    try:
        values = np.array([float(each) for each in text.replace(",", ".").split()])
        check_coordinates(values[None])
        return values.reshape(len(default.split()))
    except (ValueError, ToppleError) as error:
        raise damaged(f"{name}={text[:60]!r} should be like {default!r}") from error


def origin_of(element: Element) -> Floats:
    """Return the 4 x 4 matrix of an element's <origin>."""
    origin = element.find("origin")
    turn = euler_matrix(np.degrees(numbers(origin, "rpy", "0 0 0")).tolist())
    return affine_matrix(turn, numbers(origin, "xyz", "0 0 0"))


def shown_elements(link: Element) -> list[Element]:
    """Return a link's <visual> elements that have a shape, or else such <collision> elements."""
    return link.findall("visual/geometry/*/../..") or link.findall("collision/geometry/*/../..")


class Shapes:
    """Makes the shapes of one robot. Each mesh file is read once."""

    def __init__(self, robot: Element, files: Mapping[str, Path], read_mesh: Callable[[Path], Mesh]) -> None:
        self._files, self._read_mesh, self._meshes = files, read_mesh, dict[Path, Mesh]()
        self._colours = {each.get("name"): each.find("color") for each in robot.iterfind(".//material[color]")}

    def placed(self, element: Element, link_frame: Floats) -> Mesh:
        """Return the shape of a <visual> or a <collision>, in metres and in the robot's frame."""
        (shape, *_), material = element.findall("geometry/*"), element.find("material")
        mesh, scale = self._file(shape) if shape.tag == "mesh" else (_primitive(shape), np.ones(3))
        vertices = transform_points(link_frame @ origin_of(element), mesh.vertices * scale)
        colour, is_mirrored = None, bool(scale.prod() < 0)
        if material is not None:
            own = material.find("color")
            given = self._colours.get(material.get("name")) if own is None else own
            colour = None if given is None else given.get("rgba")
        looks = Looks(partial(_appearance, mesh.looks, len(mesh.faces), colour, is_mirrored))
        faces = mesh.faces[:, ::-1] if is_mirrored else mesh.faces
        return Mesh(vertices, faces, notes=mesh.notes, confidence=mesh.confidence, looks=looks)

    def _file(self, shape: Element) -> tuple[Mesh, Floats]:
        """Return a mesh file and its scale (3,). As in ROS, only COLLADA has units, and no file has an up axis."""
        path = self._files[name := shape.get("filename", "")]
        if path not in self._meshes:
            try:
                self._meshes[path] = self._read_mesh(path)
            except ToppleError as error:
                raise ToppleError(f"Its mesh {name!r} cannot be used. {error}") from error
        mesh = self._meshes[path]
        metres = MILLIMETRES[mesh.units or "m"] / 1000 if path.suffix.lower() == ".dae" else 1.0
        is_one_number = len(shape.get("scale", "").split()) == 1
        return mesh, np.full(3, metres) * numbers(shape, "scale", "1" if is_one_number else "1 1 1")


def _appearance(looks: Looks | None, count: int, rgba: str | None, is_mirrored: bool) -> Appearance:
    """Return a mesh file's own colours, or else its material's."""
    own = looks.appearance if looks else Appearance.plain(count)
    if own.is_coloured.any() or not rgba:
        return own.flipped() if is_mirrored else own
    try:
        return Appearance.of(count, np.array(rgba.split()[:3], float).reshape(3)).with_remarks(*own.remarks)
    except ValueError:
        return own.with_remarks("A material's colour cannot be read, so it is shown without it.")


def _primitive(shape: Element) -> Mesh:
    if shape.tag == "box":
        corners = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
        sides = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
        return Mesh(corners * _size(shape, "size", "1 1 1"), sides[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))
    if shape.tag not in ("cylinder", "sphere", "capsule"):
        raise unsupported(f"the shape <{shape.tag}>", "give a box, a cylinder, a sphere or a mesh")
    (radius,), half = _size(shape, "radius", "1"), 0.0 if shape.tag == "sphere" else _size(shape, "length", "1")[0] / 2
    if shape.tag == "cylinder":
        return _revolved(np.array([(0, -half), (radius, -half), (radius, half), (0, half)]), _CYLINDER_SIDES)
    angles = np.linspace(0, np.pi / 2, _BALL_SIDES // 4 + 1)
    lower = np.column_stack([radius * np.sin(angles), -radius * np.cos(angles) - half])
    return _revolved(np.vstack([lower if half else lower[:-1], lower[::-1] * (1, -1)]), _BALL_SIDES)


def _size(shape: Element, name: str, like: str) -> Floats:
    if not shape.get(name, "").strip() or (size := numbers(shape, name, like)).min() < 0:
        raise damaged(f"the {name} of a <{shape.tag}> is missing or negative")
    return size


def _revolved(profile: Floats, sides: int) -> Mesh:
    """Return the surface that points (radius, z) sweep about z. They go upwards, from the axis and back to it."""
    angles, rings = np.arange(sides) * 2 * np.pi / sides, profile[1:-1]
    x, y = np.outer(rings[:, 0], np.cos(angles)), np.outer(rings[:, 0], np.sin(angles))
    around = np.column_stack([x.ravel(), y.ravel(), np.repeat(rings[:, 1], sides)])
    vertices = np.vstack([(0, 0, profile[0, 1]), around, (0, 0, profile[-1, 1])])
    grid = np.arange(1 - sides, len(around) + sides + 1).clip(0, len(vertices) - 1).reshape(-1, sides)
    after = np.roll(grid, -1, axis=1)
    lower, upper = np.dstack([grid[:-1], after[:-1], after[1:]]), np.dstack([grid[:-1], after[1:], grid[1:]])
    return Mesh(vertices, np.vstack([lower[1:], upper[:-1]]).reshape(-1, 3))
