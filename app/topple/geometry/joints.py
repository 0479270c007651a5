"""Hinges and slides, and the rigid motion that some values of them give each part.

Every joint is described in the pose in which the mesh is drawn, where its value is 0. The motion of what it carries is
then its parent's motion times its own (the product of exponentials), so that no link needs a frame of its own.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from topple.common.errors import ToppleError
from topple.geometry.arrays import Floats
from topple.geometry.transforms import transform_points


class Mimic(NamedTuple):
    """A joint's value is `multiplier` times that of another, plus `offset`. Each is in its own joint's unit."""

    joint: str
    multiplier: float = 1.0
    offset: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Joint:
    """A hinge, whose values are degrees about a right-handed axis, or a slide, whose values are lengths along it."""

    name: str
    kind: Literal["hinge", "slide"]
    axis: tuple[float, ...]  # It is made a unit vector.
    low: float
    high: float
    point: tuple[float, ...] = (0.0, 0.0, 0.0)  # On a hinge's axis.
    parts: tuple[str, ...] = ()  # Those that are fixed to it. It also carries those of the joints that ride on it.
    parent: str | None = None  # The joint that it rides on.
    mimic: Mimic | None = None
    is_endless: bool = False  # A hinge that takes any angle. Its limits are those of one turn.

    def __post_init__(self) -> None:
        if not 0 < (length := math.hypot(*self.axis)) < math.inf:
            raise ToppleError(f"The axis of the joint {self.name!r} has no length; give a direction, such as 0,0,1.")
        if not -math.inf < self.low <= self.high < math.inf:
            raise ToppleError(
                f"The limits of the joint {self.name!r} are {self.low:g} and {self.high:g}; give the lower one first."
            )
        object.__setattr__(self, "axis", tuple(float(each / length) for each in self.axis))

    @property
    def rest(self) -> float:
        """Its value if none is given: 0, or else the limit that is nearest to that."""
        return float(min(max(0.0, self.low), self.high))

    def motions(self, values: Floats) -> Floats:
        """Return its own motion (n, 4, 4) at each of some values (n,)."""
        motions = np.tile(np.eye(4), (len(values), 1, 1))
        if self.kind == "slide":
            motions[:, :3, 3] = np.outer(values, self.axis)
            return motions
        (x, y, z), angles = self.axis, np.radians(values)[:, None, None]
        cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
        turns = np.sin(angles) * cross + (1 - np.cos(angles)) * (cross @ cross)
        motions[:, :3, :3] += turns
        motions[:, :3, 3] = -turns @ self.point
        return motions


def transformed_joints(joints: Iterable[Joint], matrix: Floats) -> tuple[Joint, ...]:
    """Return joints moved by a 4 x 4 matrix that turns, shifts and scales evenly. A slide's values are scaled too."""
    joints, scale = tuple(joints), float(np.linalg.norm(matrix[:3, 0]))
    factors = {each.name: scale if each.kind == "slide" else 1.0 for each in joints}

    def moved(joint: Joint) -> Joint:
        own, mimic = factors[joint.name], joint.mimic
        return replace(
            joint,
            point=tuple(transform_points(matrix, np.array(joint.point)).tolist()),
            axis=tuple(matrix[:3, :3] @ joint.axis),
            low=joint.low * own,
            high=joint.high * own,
            mimic=mimic and Mimic(mimic.joint, mimic.multiplier * own / factors[mimic.joint], mimic.offset * own),
        )

    return tuple(map(moved, joints))


def parents_first(joints: Iterable[Joint]) -> tuple[Joint, ...]:
    """Return the joints with each after the one that it rides on. Refuse a loop, of parents or of mimics."""
    named = {each.name: each for each in joints}
    leaders_first(named.values())
    return tuple(named[name] for name in _in_order({name: each.parent for name, each in named.items()}, "rides on"))


def leaders_first(joints: Iterable[Joint]) -> list[str]:
    """Return the joints' names with each after the one that it mimics."""
    return _in_order({each.name: each.mimic.joint if each.mimic else None for each in joints}, "mimics")


def joint_motions(joints: Iterable[Joint], values: Mapping[str, Floats]) -> dict[str, Floats]:
    """Return the motions (n, 4, 4) of what each joint carries, given its values (n,). Parents must come first."""
    motions = dict[str, Floats]()
    for joint in joints:
        own = joint.motions(values[joint.name])
        motions[joint.name] = own if joint.parent is None else motions[joint.parent] @ own
    return motions


def _in_order(before: Mapping[str, str | None], verb: str) -> list[str]:
    """Return the names with each after the one that `before` gives for it."""
    done = dict[str, None]()
    for first in before:
        chain, name = dict[str, None](), first
        while name not in done:
            if name in chain:
                loop = [*chain][[*chain].index(name) :]
                said = f", which {verb} ".join([*loop[1:], name])
                raise ToppleError(f"Its joints make a loop: {name} {verb} {said}. Take one of them out.")
            chain[name] = None
            if (other := before[name]) is None:
                break
            if other not in before:
                raise ToppleError(f"The joint {name!r} {verb} {other!r}, but there is no such joint.")
            name = other
        done |= dict.fromkeys(reversed(chain))
    return [*done]
