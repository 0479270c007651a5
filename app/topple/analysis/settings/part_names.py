"""From what the user calls parts to the parts themselves: names, sub-assemblies and patterns."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any, TypeVar

from topple.analysis.settings.declared import PART_LISTS, PART_PAIRS, Settings
from topple.common.errors import ToppleError
from topple.common.number_format import format_first
from topple.geometry.mesh import Mesh

T = TypeVar("T")
_MOST_NAMED, _FEW = 20, 4
# The conventions of Unreal, Godot and Unity for shapes that a game engine collides with, but does not draw.
_PROXY = re.compile(
    r"(?i)^(UCX|UBX|UCP|USP|MCDCX)_|[-_$](colonly|convcolonly|navmesh|occonly)(?![a-z])|(?<![a-z])(collider|collision)s?(?![a-z])"
)


def is_pattern(name: str) -> bool:
    return bool(re.search(r"[*?]|\[.+\]", name))


def matching_parts(mesh: Mesh, name: str) -> list[str]:
    """Return the part with exactly this name, else that sub-assembly's parts, else those that the pattern fits."""
    if (named := mesh.parts_named(name)) or not is_pattern(name):
        return named
    pattern = name.lower()
    return [part.name for part in mesh.parts if fnmatchcase(part.name.lower(), pattern)] or [
        part.name for part in mesh.parts if any(fnmatchcase(each.lower(), pattern) for each in part.assemblies)
    ]


def all_matching(mesh: Mesh, names: Iterable[str]) -> list[str]:
    """Return the parts that any of some names, sub-assemblies or patterns stands for, each once."""
    return list(dict.fromkeys(part for name in names for part in matching_parts(mesh, name)))


def carried_parts(mesh: Mesh, joint: str) -> list[str]:
    """Return the parts that a joint's name stands for: a part, a sub-assembly, a pattern, or several joined by "+"."""
    if found := matching_parts(mesh, joint):
        return found
    return all_matching(mesh, map(str.strip, joint.split("+")))


def check_joint_parts(mesh: Mesh, joint: str) -> None:
    """Refuse a joint whose name has anything in it that fits no part."""
    if not matching_parts(mesh, joint):
        with_exact_names(mesh, {"only": [name.strip() for name in joint.split("+")]}, (), may_miss=False)


def by_part(mesh: Mesh, values: Mapping[str, T] | Iterable[tuple[str, T]]) -> dict[str, T]:
    """Return the value for each part, given values by name. A part's own beats that of the whole that it is in."""
    widest_first = sorted(dict(values).items(), key=lambda each: -len(mesh.parts_named(each[0])))
    return {part: value for name, value in widest_first for part in mesh.parts_named(name)}


def chosen_parts(mesh: Mesh, settings: Settings) -> tuple[str, ...]:
    """Return the names of the parts that are on. `only` keeps negative parts, which still cut what is left."""
    only, without = (
        {part for name in each for part in mesh.parts_named(name)} for each in (settings.only, settings.without)
    )
    return tuple(
        part.name
        for part in mesh.parts
        if part.name not in without and (not settings.only or part.name in only or part.negative)
    )


def names_in(changes: Mapping[str, Any]) -> list[str]:
    """Return every name of a part in some changes of settings."""
    return [
        *(name for key in PART_LISTS for name in changes.get(key, ())),
        *(name for key in PART_PAIRS for name in dict(changes.get(key, ()))),
        *dict(changes.get("part_weights", ())),
    ]


def with_exact_names(mesh: Mesh, changes: Mapping[str, Any], kept: Collection[str], may_miss: bool) -> dict[str, Any]:
    """Return the changes with each pattern and sub-assembly replaced by its parts.

    A sub-assembly's known mass is that of all its parts together, so it keeps its name. A name that fits nothing
    is refused, unless it is one of `kept`, or a pattern that `may_miss`.
    """

    def parts(name: str) -> list[str]:
        if (found := matching_parts(mesh, name)) or (may_miss and is_pattern(name)):
            return found
        if name in kept:
            return [name]
        listed = format_first(mesh.part_names, _MOST_NAMED)
        raise ToppleError(
            f"It has no part {'like' if is_pattern(name) else 'named'} {name!r}; its parts are: {listed}."
        )

    def carriers(name: str) -> list[str]:
        found = [name] if mesh.parts_named(name) else parts(name)
        if len(found) > 1:
            raise ToppleError(f"A weight has one place, but {name!r} fits {format_first(found, _FEW)}; name one part.")
        return found

    exact = dict(changes)
    if "part_weights" in changes:
        given = Settings(part_weights=changes["part_weights"]).weights_on_parts
        exact["part_weights"] = [(part, weight) for name, weight in given for part in carriers(name)]
    for key in changes.keys() & PART_LISTS:
        exact[key] = tuple(dict.fromkeys(part for name in changes[key] for part in parts(name)))
    for key in changes.keys() & PART_PAIRS:
        exact[key] = {
            part: value
            for name, value in dict(changes[key]).items()
            for part in ([name] if key == "part_masses" and mesh.parts_named(name) else parts(name))
        }
    return exact


def naming_remarks(mesh: Mesh, names: Collection[str]) -> Iterator[str]:
    """Yield a remark for each pattern that fits nothing, and each name whose numbered copies are not also given."""
    given = {part for name in names for part in matching_parts(mesh, name)}
    numbered = dict[str, list[str]]()
    for each in mesh.part_names:
        if copy := re.fullmatch(r"(.*)[ ._]\d+", each):
            numbered.setdefault(copy[1], []).append(each)
    for name in dict.fromkeys(names):
        copies = [each for each in numbered.get(name, ()) if each not in given]
        if not matching_parts(mesh, name):
            yield f"No part is like {name!r}."
        elif copies:
            yield f"{name!r} is that one part, not {format_first(copies, _FEW)}; write '{name}*' to take them all."


def collision_proxies(mesh: Mesh) -> list[str]:
    """Return the parts that only a game engine uses, unless there is nothing else."""
    proxies = [
        part.name for part in mesh.parts if any(map(_PROXY.search, (part.shell_of or part.name, *part.assemblies[-1:])))
    ]
    return proxies if len(proxies) < len(mesh.parts) else []


def proxy_remarks(mesh: Mesh, parts_on: Collection[str]) -> tuple[str, ...]:
    """Return a remark if any collision proxies are switched off."""
    off = [name for name in collision_proxies(mesh) if name not in parts_on]
    return (f"Collision proxies are switched off: {format_first(off, _FEW)}.",) if off else ()
