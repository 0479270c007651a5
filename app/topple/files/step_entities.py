"""Finds the entities in a STEP file's text (ISO 10303-21), and the references between them."""

import re
from typing import NamedTuple

_STRING_OR_COMMENT = rb"'[^']*+'|/\*.*?\*/"
_ENTITY = re.compile(rb"%s|#(\d+)\s*=\s*(\w*)((?:[^;'/]++|%s|/)*+);" % ((_STRING_OR_COMMENT,) * 2), re.DOTALL)
_REFERENCE = re.compile(rb"%s|#(\d+)" % _STRING_OR_COMMENT, re.DOTALL)
_DEFINITION = re.compile(rb"%s|#(\d+)\s*=" % _STRING_OR_COMMENT, re.DOTALL)
# Kinds of entity that say how a shape is drawn, and not what it is.
_APPEARANCE = re.compile(rb"STYLE|(?<!RE)PRESENTATION|ANNOTATION|DRAUGHTING")


class Entity(NamedTuple):
    kind: bytes  # Empty for one that is of several kinds at once.
    references: list[int]
    span: tuple[int, int]  # Of its arguments in the file.


def parse_entities(data: bytes) -> dict[int, Entity]:
    """Return the entities by their numbers."""
    return {
        int(match[1]): Entity(match[2], [int(n) for n in _REFERENCE.findall(match[3]) if n], match.span(3))
        for match in _ENTITY.finditer(data)
        if match[1]
    }


def missing_entities(data: bytes) -> list[int]:
    """Return the numbers that are referred to but never defined, except where only the appearance needs them."""
    if set(_REFERENCE.findall(data)) <= set(_DEFINITION.findall(data)):  # This is quicker than parsing.
        return []
    entities = parse_entities(data)
    needed = {number for each in entities.values() if not _APPEARANCE.search(each.kind) for number in each.references}
    return sorted(needed - entities.keys())
