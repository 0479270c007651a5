"""Names for the parts, objects and clips of a file, by which the user can tell them apart."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, TypeVar

T = TypeVar("T", bound=Any)  # A dataclass that has a name.
_LONGEST = 200


def with_unique_names(things: Iterable[T], if_unnamed: Callable[[int], str]) -> tuple[T, ...]:
    """Return the things with tidy names, and repeats numbered: Leg, Leg 2. `if_unnamed` is given a place from 1."""
    named, copies = dict[str, T](), Counter[str]()
    for place, thing in enumerate(things, 1):
        name = stem = " ".join(thing.name.split())[:_LONGEST] or if_unnamed(place)
        while name in named:
            copies[stem] += 1
            name = f"{stem} {copies[stem] + 1}"
        named[name] = thing if name == thing.name else replace(thing, name=name)
    return tuple(named.values())
