"""A model's joints, from its file and from the settings, as one tree; and the values that they take."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from topple.analysis.settings.declared import Settings
from topple.analysis.settings.joint_kinds import Hinge, Slide
from topple.analysis.settings.part_names import carried_parts
from topple.common.errors import ToppleError
from topple.common.number_format import format_first, format_number
from topple.geometry.arrays import Floats
from topple.geometry.joints import Joint, joint_motions, leaders_first, parents_first, transformed_joints
from topple.geometry.mesh import Mesh

_MOST_NAMED = 40
_ROUNDING = 1e-5  # Of the larger limit. One that is typed as it is shown may be a little too far.


@dataclass(frozen=True)
class Linkage:
    """Joints in the results' coordinates, parents first. Each part is in the `parts` of at most one."""

    joints: tuple[Joint, ...] = ()
    units: str = field(default="mm", compare=False)  # Of a slide's values.

    @property
    def drivers(self) -> tuple[Joint, ...]:
        """The joints that can be set, which are those that mimic no other."""
        return tuple(each for each in self.joints if not each.mimic)

    def joint(self, name: str) -> Joint:
        """Return the joint with this name, in any letter case. Else list those that there are."""
        alike = [each for each in self.joints if each.name.lower() == name.lower()]
        if found := [each for each in alike if each.name == name or len(alike) == 1]:
            return found[0]
        listed = format_first([each.name for each in self.joints], _MOST_NAMED)
        remedy = f"its joints are: {listed}" if self.joints else "give a part a hinge or a slide first"
        raise ToppleError(f"It has no joint named {name!r}; {remedy}.")

    def unit_of(self, joint: Joint) -> str:
        """Return what follows a joint's value in a sentence: "°" or " mm"."""
        return "°" if joint.kind == "hinge" else f" {self.units}"

    def in_words(self, values: Mapping[str, float]) -> str:
        """Return the values, among these, of joints that can be set, as in "Door at 60°, Drawer at 300 mm"."""
        named = (each for each in self.drivers if each.name in values)
        return ", ".join(f"{j.name} at {format_number(values[j.name])}{self.unit_of(j)}" for j in named)

    def values(self, given: Mapping[str, float]) -> dict[str, float]:
        """Return every joint's value: as it is given, or else at rest. Refuse one that a joint cannot take."""
        own = {each.name: np.array([each.rest]) for each in self.drivers}
        for name, value in given.items():
            joint = self.joint(name)
            if joint.mimic:
                raise ToppleError(f"The joint {joint.name!r} follows {joint.mimic.joint!r}; set that one instead.")
            slack, unit = _ROUNDING * max(abs(joint.low), abs(joint.high)), self.unit_of(joint)
            if not (joint.is_endless or joint.low - slack <= value <= joint.high + slack):
                limits = f"from {joint.low:g}{unit} to {joint.high:g}{unit}"
                raise ToppleError(f"The joint {joint.name!r} goes {limits}, so it cannot be at {value:g}{unit}.")
            own[joint.name] = np.array([value], float)
        return {name: float(each[0]) for name, each in self.with_mimics(own).items()}

    def with_mimics(self, of_drivers: Mapping[str, Floats]) -> dict[str, Floats]:
        """Return the values (n,) of all the joints in order, given those of the drivers."""
        values, mimics = dict(of_drivers), {each.name: each.mimic for each in self.joints if each.mimic}
        for name in leaders_first(self.joints) if mimics else ():
            if mimic := mimics.get(name):
                values[name] = mimic.multiplier * values[mimic.joint] + mimic.offset
        return {each.name: values[each.name] for each in self.joints}

    def part_motions(self, values: Mapping[str, float]) -> dict[str, Floats]:
        """Return the 4 x 4 motion of each part that a joint carries, given every joint's value."""
        motions = joint_motions(self.joints, {name: np.array([value]) for name, value in values.items()})
        return {part: motions[joint.name][0] for joint in self.joints for part in joint.parts}


def find_linkage(mesh: Mesh, settings: Settings, scale: float, units: str) -> Linkage:
    """Return the file's joints and the settings' together. One rides on the smallest that carries all that it does."""
    joints = list(transformed_joints(parents_first(mesh.joints), np.diag([scale] * 3 + [1])))
    carried = {each.name: dict.fromkeys(p for name in each.parts for p in mesh.parts_named(name)) for each in joints}
    for joint in reversed(joints):
        if joint.parent is not None:
            carried[joint.parent] |= carried[joint.name]
    for name, given in settings.given_joints.items():
        if name in carried:
            raise ToppleError(f"The file already has a joint named {name!r}; set it with --joint.")
        low, high = given.limits
        joint = Joint(name=name, kind="slide", axis=given.axis, low=low, high=high)
        joints.append(replace(joint, kind="hinge", point=given.point) if isinstance(given, Hinge) else joint)
        carried[name] = dict.fromkeys(carried_parts(mesh, name))
    holders, parents = dict[str, str](), {each.name: each.parent for each in joints}
    for name in sorted(carried, key=lambda name: -len(carried[name])):
        outer = dict.fromkeys(holders.get(part) for part in carried[name])
        if len(outer) > 1:
            other = min((each for each in outer if each is not None), key=lambda each: len(carried[each]))
            shared = next(part for part in carried[name] if part in carried[other])
            raise ToppleError(
                f"The joints {other!r} and {name!r} make a loop: both carry {shared!r}, but neither rides on the "
                "other. Let one carry all the parts of the other, or none."
            )
        parents[name] = next(iter(outer), parents[name])
        holders |= dict.fromkeys(carried[name], name)
    own = {name: tuple(part for part in parts if holders[part] == name) for name, parts in carried.items()}
    return Linkage(parents_first(replace(j, parts=own[j.name], parent=parents[j.name]) for j in joints), units)


def scaled_joints(mesh: Mesh, settings: Settings, factor: float) -> dict[str, Any]:
    """Return the settings for joints that keep them in place on a model whose numbers are multiplied by a factor."""
    given = settings.given_joints.items()
    hinges = {name: (np.multiply(each.point, factor), *each[1:]) for name, each in given if isinstance(each, Hinge)}
    slides = {name: (each.axis, np.multiply(each.limits, factor)) for name, each in given if isinstance(each, Slide)}
    sliding = {name.lower() for name in (*slides, *(each.name for each in mesh.joints if each.kind == "slide"))}
    values = {
        name: value * factor if name.lower() in sliding else value for name, value in dict(settings.joints).items()
    }
    return {"hinges": hinges, "slides": slides, "joints": values}
