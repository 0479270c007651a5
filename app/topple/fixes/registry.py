"""The one list of the methods of fixing. A method's module is slow to import, so that waits until it is used."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from topple.common.declarations import OneOf

if TYPE_CHECKING:
    from topple.fixes.method import Fix, Method


class Listing(NamedTuple):
    module: str  # The module in this package that has its `METHOD`.
    # Joined methods run in this order: the outside before the inside, and ballast last, as its pauses are heights.
    stage: int
    not_for_resin: str = ""  # Why, if it does not suit resin.


AUTO = "auto"  # The recommended fix, which chooses among the others.
METHODS = {  # In the order in which they are offered.
    AUTO: Listing("recommend", 0),
    "base": Listing("base_design", 3),
    "flatten": Listing("flatten", 1),
    "bend": Listing("bend", 2),
    "prop": Listing("prop", 4),
    "hollow": Listing("hollow", 5),
    "ballast": Listing("ballast_search", 7),
    "fill": Listing("fill", 6, "A resin print has no infill; hollow it instead."),
    "join": Listing("join", -1),
}


def offered_methods(is_resin: bool) -> list[str]:
    """Return the keys of the methods that suit resin, or else filament."""
    return [key for key, each in METHODS.items() if not (is_resin and each.not_for_resin)]


def single_method(key: str) -> "Method":
    """Return the method with this key, or refuse the key and list those that there are."""
    method: Method = import_module(f"topple.fixes.{METHODS[OneOf('The method', METHODS).check(key)].module}").METHOD
    return method


def method_key(fix: "Fix") -> str:
    """Return the key of the method that makes fixes like this one."""
    return next(key for key in METHODS if key != AUTO and isinstance(fix, single_method(key).fix_type))
