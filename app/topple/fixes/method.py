"""What every method of fixing provides: a `Fix` that holds its dimensions, and a `Method` that finds one."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from topple.common.declarations import Declared, Number
from topple.fixes.editable import EditableSolid
from topple.fixes.options import FixOptions
from topple.fixes.target import meets_target, spare_deg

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
    def _rocks(self) -> bool:
        return not self.may_rock and self.editable.check.result.settle_angle_deg > _STILL_DEG

    @property
    def spare(self) -> float:
        """The degrees by which it passes the target; negative if it falls short."""
        return spare_deg(self.editable.check, self._rocks)

    @property
    def reaches(self) -> bool:
        return meets_target(self.editable.check.result) and not self._rocks


@dataclass(frozen=True, kw_only=True)
class Method:
    """A way to make a model stand. registry.py lists them all."""

    key: str  # Its name in `--method` and in saved studies. It never changes.
    fix_type: type[Fix]
    find: Callable[[EditableSolid, FixOptions], Trial | None]  # Gives the best trial, or None if there is none.
    if_impossible: str = ""  # What to say when there is none.
    if_overshooting: str = ""  # Why no smaller fix will do, when the angle is far past the target.
    is_asked_for: Callable[[FixOptions], bool] = lambda _: False  # Even of a model that stands already.
    is_needed: Callable[[EditableSolid], bool] = lambda _: False  # For a fault other than falling.
    needs_3mf: bool = False
    partners: tuple[str, ...] = ()  # The methods to join it with when it is not enough, the gentlest first.

    def is_wanted(self, editable: EditableSolid, options: FixOptions) -> bool:
        """Return whether there is a fix to look for: the model misses its target, or needs or is asked one."""
        return not meets_target(editable.check.result) or self.is_asked_for(options) or self.is_needed(editable)

    @property
    def keys(self) -> list[str]:
        """The keys of the single methods that it is made of."""
        return self.key.split("+")
