"""What the user can say about a fix, beside its method. Each option is declared here, and nowhere else."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from topple.analysis.settings.kinds import FARTHEST, POSITION, MaterialName
from topple.common.declarations import Declared, Flag, Kind, Number, Numbers, OneOf, as_list, declare
from topple.fixes.stock import FOR_RECESS

BASE_SHAPES = ("round", "oval", "square", "hex", "outline")
BALLAST_FORMS = ("shot", "nuts", "coins", "ball", "bar")

# An option's group is the key of the method that reads it.
_base, _prop, _hollow, _ballast = (partial(declare, group=key) for key in ("base", "prop", "hollow", "ballast"))


class _Positions(Kind):
    """A list of positions."""

    repeatable = True

    def check(self, value: Any) -> tuple[tuple[float, ...], ...]:
        return tuple(map(POSITION.check, as_list(value)))

    def parse(self, text: str) -> tuple[float, ...]:
        return POSITION.parse(text)


@dataclass(frozen=True, kw_only=True)
class FixOptions(Declared):
    """The fields are the keywords of `topple.fix`. None leaves the choice to Topple."""

    base_shape: str | None = _base(
        "base_shape", OneOf("The base's shape", BASE_SHAPES), None, f"--base-shape {'|'.join(BASE_SHAPES)}", "(to suit)"
    )
    base_size_mm: float | None = _base(
        "base_size_mm",
        Number("The base's size", 1, 1e6, "mm"),
        None,
        "--base-size MM",
        "a diameter, a side, a long axis, or across the flats",
    )
    standard_base: bool = _base(
        "standard_base", Flag(), False, "--standard-base", "round the size up to 25, 32, 40, 50 or 60 mm"
    )
    base_thickness_mm: float | None = _base(
        "base_thickness_mm", Number("The base's thickness", 0.2, 1e5, "mm"), None, "--base-thickness MM", "how tall"
    )
    base_bevel_mm: float | None = _base(
        "base_bevel_mm", Number("The bevel", 0, 1e5, "mm"), None, "--base-bevel MM", "of the top edge; 0 for none"
    )
    base_recess: str | None = _base(
        "base_recess",
        OneOf("The recess", FOR_RECESS),
        None,
        "--base-recess ITEM",
        f"underneath, for one of {', '.join(FOR_RECESS)}",
    )
    base_offset_mm: Sequence[float] | None = _base(
        "base_offset_mm",
        Numbers("The offset", 2, FARTHEST),
        None,
        "--base-offset X,Y",
        "move the figure right and back",
    )
    separate_base: bool = _base("separate_base", Flag(), False, "--separate-base", "write it to a file of its own")

    prop_at: Sequence[float] | None = _prop("prop_at", POSITION, None, "--prop-at X,Y,Z", "where it meets the body")
    prop_rod_mm: float | None = _prop(
        "prop_rod_mm",
        Number("The rod", 1, 100, "mm"),
        None,
        "--prop-rod MM",
        "a socket for a clear rod of this diameter",
    )

    hollow_wall_mm: float | None = _hollow(
        "hollow_wall_mm",
        Number("The least wall", 0.4, 1e5, "mm"),
        None,
        "--hollow-wall MM",
        "the least wall (1.2; resin 1.5)",
    )
    hollow_all: bool = _hollow("hollow_all", Flag(), False, "--hollow-all", "the whole model, also one that stands")
    drain_at: Sequence[Sequence[float]] = _hollow(
        "drain_at", _Positions(), (), "--drain-at X,Y,Z", "where a drain hole comes out"
    )

    ballast: str = _ballast("ballast", MaterialName(), "steel", "--ballast MATERIAL", "what shot or a bar is made of")
    ballast_form: str | None = _ballast(
        "ballast_form",
        OneOf("The form of the ballast", BALLAST_FORMS),
        None,
        f"--ballast-form {'|'.join(BALLAST_FORMS)}",
        "(shot or, if that is too light, a bar)",
    )

    def of_methods(self, *keys: str) -> "FixOptions":
        """Return only the options that these methods read."""
        return FixOptions(
            **{name: getattr(self, name) for name, each in self.declarations().items() if each.group in keys}
        )
