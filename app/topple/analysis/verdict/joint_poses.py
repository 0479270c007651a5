"""Checking a model in any pose of its joints."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from topple.analysis.mass.mechanism import Mechanism
from topple.analysis.settings.declared import Settings
from topple.analysis.shape.prepare import Preparer
from topple.analysis.verdict.check import Check, check_body, check_objects, leading_check
from topple.common.cache import Cache
from topple.common.progress import checkpoint
from topple.geometry.joints import Joint

_MOST_SKETCHES = 200  # Enough for the stops of a track.


@dataclass(frozen=True)
class Sweep:
    """A joint's way from one limit to the other at an even pace, which plays as a clip does."""

    joint: Joint
    duration_s: float = 2.0

    @property
    def name(self) -> str:
        return self.joint.name

    def value_at(self, time_s: float) -> float:
        """Return the joint's value at a moment."""
        return self.joint.low + (self.joint.high - self.joint.low) * min(max(time_s / self.duration_s, 0), 1)

    def time_of(self, value: float) -> float:
        """Return the moment at which the joint has a value."""
        span, way = self.joint.high - self.joint.low, value - self.joint.low
        return self.duration_s * (way % 360 if self.joint.is_endless and not 0 <= way <= span else way) / (span or 1)


class PoseChecker:
    """Checks poses that differ from that of some settings. It weighs each link once. Any thread may ask it."""

    def __init__(self, preparer: Preparer, settings: Settings) -> None:
        self._preparer, self.settings = preparer, replace(settings, worst=False)
        self.linkage = preparer.linkage_for(settings)
        self.given = self._by_exact_name(dict(settings.joints))
        self._first = Cache[None, tuple[Check, Mechanism | None]](1)
        self._sketches = Cache[tuple[tuple[str, float], ...], Check](_MOST_SKETCHES)

    def first(self) -> tuple[Check, Mechanism | None]:
        """Return the check of the settings' own pose, and its links unless it may be several objects."""

        def make() -> tuple[Check, Mechanism | None]:
            check = self._in_full(self.given)
            is_one = check.result.object is None and not self.settings.separate
            return check, Mechanism(check.body) if is_one else None

        return self._first.get(None, make)

    def check(self, changes: Mapping[str, float], is_quick: bool = False) -> Check:
        """Return the check with some joints at other values. It agrees with `check`, weighing anew if it must.

        With `is_quick` it never does: links that run into each other, or that are printed, keep the mass they had.
        """
        checkpoint()
        joints = self.given | self._by_exact_name(changes)
        if mechanism := self.first()[1]:
            body = mechanism.body_at(self.linkage.values(joints))
            if is_quick or mechanism.is_exact(body):
                return check_body(body)
        return self._in_full(joints)

    def sketch(self, changes: Mapping[str, float]) -> Check:
        """Return a quick check that is only fit to be drawn. A pose is judged only the first time."""
        if not (mechanism := self.first()[1]):
            return self.check(changes)
        values = self.linkage.values(self.given | self._by_exact_name(changes))

        def make() -> Check:
            check = check_body(mechanism.body_at(values))
            return Check(mechanism.sketch_of(check.body), check.stability.sketch(), (), check.result, None)

        return self._sketches.get(tuple(values.items()), make)

    def _by_exact_name(self, values: Mapping[str, float]) -> dict[str, float]:
        return {self.linkage.joint(name).name: value for name, value in values.items()}

    def _in_full(self, joints: Mapping[str, float]) -> Check:
        settings, preparer = replace(self.settings, joints=joints), self._preparer
        checks = check_objects(preparer.mesh_for(settings), preparer.models_for(settings), settings)
        return leading_check(checks, settings.object_name)
