"""Hinges, slides and their values, as settings take them. Lengths are in the results' coordinates."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from topple.analysis.settings.kinds import FARTHEST, POSITION
from topple.common.declarations import Kind, Number, Numbers, as_list
from topple.common.errors import ToppleError

GivenJoint = Sequence[Collection[float]]
JOINT_VALUE = Number("A joint's value", -FARTHEST, FARTHEST)
_AXIS = Numbers("An axis", 3, FARTHEST)


class Hinge(NamedTuple):
    """A point on a right-handed axis, that axis, and the least and the greatest angle in degrees."""

    point: tuple[float, ...]
    axis: tuple[float, ...]
    limits: tuple[float, ...]


class Slide(NamedTuple):
    """A direction, and the least and the greatest distance along it."""

    axis: tuple[float, ...]
    limits: tuple[float, ...]


class OneJoint(Kind):
    """A `Hinge` or a `Slide`. The limits may come in either order."""

    def __init__(self, is_hinge: bool) -> None:
        self.is_hinge = is_hinge
        self._kinds = (*[POSITION] * is_hinge, _AXIS, Numbers("A joint's limits", 2, 3600 if is_hinge else FARTHEST))

    def check(self, value: Any) -> Hinge | Slide:
        if len(given := as_list(value)) != len(self._kinds):
            raise ToppleError("Give a hinge as (point, axis, (from, to)), and a slide as (direction, (from, to)).")
        *point, axis, limits = (kind.check(each) for kind, each in zip(self._kinds, given, strict=True))
        if not any(axis):
            raise ToppleError("A joint's axis has no length; give a direction, such as 0,0,1.")
        limits = tuple(sorted(limits))
        return Hinge(point[0], axis, limits) if point else Slide(axis, limits)

    def parse(self, text: str) -> tuple[tuple[float, ...], ...]:
        return tuple(kind.parse(each) for kind, each in zip(self._kinds, text.split("@"), strict=True))
