"""What every method of fixing provides: a `Fix` that holds its dimensions, and a `Method` that finds one."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from topple.common.declarations import Declared, Number
from topple.fixes.editable import EditableSolid
from topple.fixes.options import FixOptions

LONGEST_MM = 1e12
COORDINATE = Number("A coordinate", -LONGEST_MM, LONGEST_MM, "mm")
COMPONENT = Number("A component of a direction", -1, 1)
_STILL_DEG = 0.01  # Settling by less than this is rounding.


def length(name: str) -> Number:
    """Return the kind of a dimension that must be more than zero."""
    return Number(name, 1e-12, LONGEST_MM, "mm")


@dataclass(frozen=True)
class Fix(Declared, ABC):
    """One change to a model. Its declared fields are all that a study needs to make the change again."""

    @abstractmethod
    def apply(self, editable: EditableSolid) -> EditableSolid:
        """Return the solid with this change, standing on z = 0."""

    @abstractmethod
    def describe(self, growth: float = 1.0) -> str:
        """Return the change as a sentence, for a model that has since been made `growth` times as large."""

    @property
    @abstractmethod
    def summary(self) -> str:
        """The few words that say how large the change is."""

    def remarks(self, fixed: EditableSolid) -> list[str]:
        """Return warnings about what the change has made."""
        return []


@dataclass(frozen=True, eq=False)
class Trial:
    """A fix, and the solid that it gives."""

    fix: Fix
    editable: EditableSolid
    may_rock: bool = True
    baseline: EditableSolid | None = None  # What its added mass is counted from, if that is not the original.

    @property
    def angle(self) -> float:
        """The least tip angle over all readings of the mesh, continued below zero for a body that tips or leans."""
        check = self.editable.check
        if check.result.tip_angle_deg is not None and not check.result.leans and not self._rocks:
            return check.least_tip_angle_deg or 0.0
        return -abs(math.degrees(math.atan2(check.result.margin, check.stability.extent.centre_height))) - 0.01

    @property
    def _rocks(self) -> bool:
        return not self.may_rock and self.editable.check.result.settle_angle_deg > _STILL_DEG

    @property
    def spare(self) -> float:
        """The degrees by which it passes the target; negative if it falls short."""
        return self.angle - self.editable.settings.min_angle_deg

    @property
    def reaches(self) -> bool:
        return self.editable.check.result.is_steady and not self._rocks


@dataclass(frozen=True, kw_only=True)
class Method:
    """A way to make a model stand, as the registry lists it."""

    key: str  # Its name in `--method` and in saved studies. It never changes.
    fix_type: type[Fix]
    find: Callable[[EditableSolid, FixOptions], Trial | None]  # Gives the best trial, or None if there is none.
    if_impossible: str = ""  # What to say when there is none.
    if_overshooting: str = ""  # Why no smaller fix will do, when the angle is far past the target.
    is_asked_for: Callable[[FixOptions], bool] = lambda _: False  # Even of a model that stands already.
    needs_3mf: bool = False
    not_for_resin: str = ""  # Why, if it does not suit resin.
    partners: tuple[str, ...] = ()  # The methods to join it with when it is not enough, the gentlest first.

    def is_wanted(self, editable: EditableSolid, options: FixOptions) -> bool:
        """Return whether there is a fix to look for: the model is not steady, or the options ask for one."""
        return not editable.check.result.is_steady or self.is_asked_for(options)

    @property
    def keys(self) -> list[str]:
        """The keys of the single methods that it is made of."""
        return self.key.split("+")
