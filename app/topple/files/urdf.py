"""Reads a robot in URDF: each link as a part, with its <inertial>, and the joints between them.

The mesh is drawn with every joint at 0. A link that has a mass and no shape is a part whose one face is a point.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from topple.common.errors import ToppleError
from topple.common.number_format import format_first
from topple.common.progress import checkpoint
from topple.files.markup import parse_xml
from topple.files.refusals import EXPORTS_THAT_WORK, damaged, unsupported
from topple.files.urdf_package import find_meshes
from topple.files.urdf_shapes import Shapes, numbers, origin_of, shown_elements
from topple.geometry.arrays import Floats
from topple.geometry.inertials import Inertial
from topple.geometry.joints import Joint, Mimic, parents_first
from topple.geometry.mesh import Mesh, Part, check_triangle_count, concatenate

MAX_LINKS = 2000
MAX_SHAPES = 5000
_MOST_NAMED = 5
_PER_URDF_UNIT = {"revolute": math.degrees(1), "continuous": math.degrees(1), "prismatic": 1.0}
_FREE = ("floating", "planar")
_XACRO_TAGS = ("include", "macro", "property", "arg", "if", "unless", "insert_block")


def read_urdf(data: bytes, folder: Path | None, read_mesh: Callable[[Path], Mesh]) -> Mesh:
    """Return a robot as one mesh with joints. Its meshes are sought in the package that `folder` is in."""
    robot = _robot(data)
    links, hung_by = _named(robot, "link"), _joints_by_child(robot)
    shapes, has_mass = Shapes(robot, _found_meshes(robot, folder), read_mesh), False
    frames, carriers, joints = dict[str, Floats](), dict[str, str | None](), list[Joint]()
    pieces, parts, owners, triangles = list[Mesh](), list[Part](), list[str | None](), 0
    for name, parent in _from_root(links, hung_by):
        frames[name], carriers[name] = np.eye(4), None
        if parent is not None:
            frames[name], carriers[name] = frames[parent] @ origin_of(hung_by[name]), carriers[parent]
            if joint := _joint(robot, hung_by[name], frames[name], carriers[parent]):
                joints.append(joint)
                carriers[name] = joint.name
        inertial, before = _inertial(links[name], frames[name]), triangles
        for element in shown_elements(links[name]):
            checkpoint()
            pieces.append(shapes.placed(element, frames[name]))
            check_triangle_count(triangles := triangles + len(pieces[-1].faces))
        is_shapeless = triangles == before
        if inertial and (grams := inertial.moments[0, 0]):
            has_mass = True
            if is_shapeless:
                pieces.append(Mesh(inertial.moments[None, 0, 1:] / grams, np.zeros((1, 3), np.int32)))
                triangles += 1
        if triangles > before:
            parts.append(Part(name, triangles - before, inertial=inertial, is_shapeless=is_shapeless))
            owners.append(carriers[name])
    if all(part.is_shapeless for part in parts):
        raise ToppleError("None of its links has a shape to stand on; give them <visual> or <collision> elements.")
    whole = concatenate(pieces)
    parts = parts if has_mass else [replace(part, inertial=None) for part in parts]
    mesh = replace(whole, parts=tuple(parts), units="m", up_declared=True, notes=(*whole.notes, *_notes(robot)))
    carried = list(zip(mesh.part_names, owners, strict=True))
    joints = [replace(each, parts=tuple(part for part, owner in carried if owner == each.name)) for each in joints]
    return replace(mesh, joints=parents_first(joints), is_robot=True)


def mesh_files(path: Path) -> list[Path]:
    """Return the mesh files that a URDF is read from, and that are there."""
    found = find_meshes(_mesh_names(_robot(path.read_bytes())), path.parent)
    return [each for each in found.values() if each]


def _robot(data: bytes) -> Element:
    """Return the <robot> element. Refuse one that is still xacro, or is past a limit."""
    robot = parse_xml(data)
    if robot.tag != "robot":
        raise ToppleError(f"It is not URDF, as it begins with <{robot.tag}> and not <robot>; export it as URDF.")
    own = [each for top in robot for each in (top.iter() if top.tag in ("link", "joint") else [top])]
    if any(each.tag in _XACRO_TAGS or any("${" in v or "$(" in v for v in each.attrib.values()) for each in own):
        raise ToppleError(f"It is xacro, not plain URDF; {EXPORTS_THAT_WORK['.xacro']}.")
    links = robot.findall("link")
    if len(links) > MAX_LINKS or sum(len(shown_elements(each)) for each in links) > MAX_SHAPES:
        raise ToppleError(f"It is past the limit of {MAX_LINKS:,} links and {MAX_SHAPES:,} shapes; join some first.")
    return robot


def _mesh_names(robot: Element) -> list[str]:
    shown = (each for link in robot.iterfind("link") for each in shown_elements(link))
    return [*dict.fromkeys(mesh.get("filename", "") for each in shown for mesh in each.iterfind("geometry/mesh"))]


def _found_meshes(robot: Element, folder: Path | None) -> dict[str, Path]:
    found = find_meshes(_mesh_names(robot), folder)
    if missing := [name for name, path in found.items() if path is None]:
        raise ToppleError(
            f"{'A mesh is' if len(missing) == 1 else 'Meshes are'} missing: {format_first(missing, _MOST_NAMED)}. "
            "Only the robot's own package is searched; download all of it, and copy any other package into it."
        )
    return {name: path for name, path in found.items() if path}


def _named(robot: Element, tag: str) -> dict[str, Element]:
    named = dict[str, Element]()
    for element in robot.iterfind(tag):
        if not (name := element.get("name")) or name in named:
            raise damaged(f"two {tag}s are named {name!r}" if name else f"a {tag} has no name")
        named[name] = element
    return named


def _end(joint: Element, which: str) -> str:
    """Return the name of a joint's "parent" or "child" link."""
    return "" if (end := joint.find(which)) is None else end.get("link", "")


def _joints_by_child(robot: Element) -> dict[str, Element]:
    links, joints = _named(robot, "link"), dict[str, Element]()
    for name, joint in _named(robot, "joint").items():
        for which in ("parent", "child"):
            if _end(joint, which) not in links:
                raise damaged(f"the {which} of the joint {name!r} is {_end(joint, which)!r}, but there is no such link")
        if (child := _end(joint, "child")) in joints:
            raise ToppleError(
                f"Its joints make a loop: both {joints[child].get('name')!r} and {name!r} hold the link {child!r}. "
                "Take one of them out."
            )
        joints[child] = joint
    return joints


def _from_root(links: dict[str, Element], hung_by: dict[str, Element]) -> Iterator[tuple[str, str | None]]:
    """Yield each link's name with its parent's, parents first. Refuse links that are not one tree."""
    parents = {name: _end(hung_by[name], "parent") if name in hung_by else None for name in links}
    done = set[str]()
    for first in links:
        chain, name = dict[str, None](), first
        while name not in done:
            if name in chain:
                loop = [hung_by[each].attrib["name"] for each in [*chain][[*chain].index(name) :]]
                raise ToppleError(f"Its joints make a loop: {format_first(loop, _MOST_NAMED)}. Take one of them out.")
            chain[name] = None
            if (parent := parents[name]) is None:
                break
            name = parent
        yield from ((each, parents[each]) for each in reversed(chain))
        done.update(chain)
    holders = set(parents.values())
    if len(roots := [name for name in links if parents[name] is None and (len(links[name]) or name in holders)]) > 1:
        raise ToppleError(f"No joint connects the links {format_first(roots, _MOST_NAMED)}; add a fixed joint.")


def _joint(robot: Element, element: Element, frame: Floats, parent: str | None) -> Joint | None:
    """Return a joint whose child's frame is `frame`, or None if it does not move."""
    name, kind, limit = element.attrib["name"], element.get("type", ""), element.find("limit")
    if kind in ("fixed", *_FREE):
        return None
    if kind not in _PER_URDF_UNIT:
        raise unsupported(f"the type {kind!r} for the joint {name!r}", "make it revolute, prismatic or fixed")
    if kind == "prismatic" and limit is None:
        raise ToppleError(f"The prismatic joint {name!r} has no <limit>; give it a lower and an upper one.")
    unit, is_endless, mimic = _PER_URDF_UNIT[kind], kind == "continuous" or limit is None, None
    low, high = (-180, 180) if is_endless else (numbers(limit, end, "0").item() * unit for end in ("lower", "upper"))
    if (given := element.find("mimic")) is not None:
        leader = given.get("joint", "")
        kinds = (each.get("type", "") for each in robot.iterfind("joint") if each.get("name") == leader)
        multiplier = numbers(given, "multiplier", "1").item() * unit / _PER_URDF_UNIT.get(next(kinds, ""), 1)
        mimic = Mimic(leader, multiplier, numbers(given, "offset", "0").item() * unit)
    return Joint(
        name=name,
        kind="slide" if kind == "prismatic" else "hinge",
        axis=tuple(frame[:3, :3] @ numbers(element.find("axis"), "xyz", "1 0 0")),
        low=low,
        high=high,
        point=tuple(frame[:3, 3].tolist()),
        parent=parent,
        mimic=mimic,
        is_endless=is_endless,
    )


def _inertial(link: Element, frame: Floats) -> Inertial | None:
    """Return a link's mass in the robot's frame, or None if the file gives it none."""
    if (element := link.find("inertial/mass[@value]/..")) is None:
        return None
    kilograms, given = numbers(element.find("mass"), "value", "0").item(), element.find("inertia")
    inertia = np.array([[numbers(given, f"i{min(a, b)}{max(a, b)}", "0").item() for a in "xyz"] for b in "xyz"])
    if min(kilograms, *inertia.diagonal()) < 0:
        raise ToppleError(f"The link {link.get('name')!r} has a negative mass or inertia; correct its <inertial>.")
    return Inertial.of(1000 * kilograms, 1000 * inertia * bool(kilograms)).transformed(frame @ origin_of(element))


def _notes(robot: Element) -> list[str]:
    free = [each.attrib["name"] for each in robot.iterfind("joint") if each.get("type") in _FREE]
    return [f"Floating and planar joints are held still: {format_first(free, _MOST_NAMED)}."] if free else []
