"""What the user can say about a fix, beside its method. Each option is declared here, and nowhere else."""

from dataclasses import dataclass
from functools import partial

from topple.analysis.materials import MaterialName
from topple.common.declarations import Declared, Flag, declare

_option = partial(declare, group="the fix")


@dataclass(frozen=True, kw_only=True)
class FixOptions(Declared):
    """The fields are the keywords of `topple.fix`. Each method reads those that concern it."""

    standard_base: bool = _option(
        "standard_base", Flag(), False, "--standard-base", "round the base up to 25, 32, 40, 50 or 60 mm"
    )
    ballast: str = _option("ballast", MaterialName(), "steel", "--ballast MATERIAL", "what the ballast is")
