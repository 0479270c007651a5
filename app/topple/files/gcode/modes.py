"""Follows what the commands and the slicer's comments say about the moves that come after them."""

import re
from enum import IntEnum
from functools import lru_cache

import numpy as np

from topple.files.refusals import check_instances
from topple.files.text import decode_name
from topple.geometry.arrays import Ints


class Role(IntEnum):
    """What an extrusion is for."""

    START = 0  # Before any layer or label.
    UNLABELLED = 1
    DISCARDED = 2  # Supports, brim, skirt, raft, prime tower and purges.
    SPARSE_INFILL = 3
    OUTER_WALL = 4
    OTHER = 5


_ROLES = {
    Role.DISCARDED: rb"support|skirt|brim|raft|tower|prime|purge|custom|shield",
    Role.OUTER_WALL: rb"outer|external perimeter|overhang",
    Role.SPARSE_INFILL: rb"^(fill|infill|internal infill|sparse infill)$",
}
_SWITCHES = {
    b"G90": ("relative", 0),
    b"G91": ("relative", 1),
    b"M82": ("relative_e", 0),
    b"M83": ("relative_e", 1),
    b"G20": ("inches", 1),
    b"G21": ("inches", 0),
}
MOST_TOOLS = 64  # Bambu's printers use higher numbers, such as T255 and T1000, as commands.
_MODES = ("relative", "relative_e", "inches", "volumetric", "tool", "role", "purging", "label")


class Modes:
    """The printer's modes and the slicer's labels, as they stand after the lines so far."""

    def __init__(self, volumetric: bool) -> None:
        self._now = dict.fromkeys(_MODES, 0) | {"volumetric": int(volumetric)}
        self._numbers: dict[str, int] = {}
        self._style = ""  # A file may label each object in several ways, of which the first is followed.
        self.names = [""]  # Of each label. The first is for what has none.

    @property
    def labels_are_meshes(self) -> bool:
        """Whether the labels are Cura's, which do not tell the parts of one object from separate objects."""
        return self._style == "mesh"

    def follow(self, lines: list[tuple[int, bytes]], move_count: int) -> dict[str, Ints]:
        """Return the value of each mode at each move of a block, given the lines between the moves."""
        changes = {mode: [(0, value)] for mode, value in self._now.items()}
        for at, line in lines:
            if change := self._change(line):
                self._now[change[0]] = change[1]
                changes[change[0]].append((at, change[1]))
        tables = {mode: np.array(each, np.int32).T for mode, each in changes.items()}
        return {mode: np.repeat(values, np.diff(at, append=move_count)) for mode, (at, values) in tables.items()}

    def _change(self, line: bytes) -> tuple[str, int] | None:
        match _meaning(line[:400]):
            case ("layer", _):
                return ("role", Role.UNLABELLED) if self._now["role"] == Role.START else None
            case ("name", str(name)) if self._style == "M486" and self._now["label"]:
                self.names[self._now["label"]] = name
            case (mode, int(value)):
                return mode, value
            case (style, str(key)) if style != "name" and self._style in ("", style):
                self._style = style
                if key not in self._numbers:
                    check_instances(len(self.names))
                    self._numbers[key] = len(self.names)
                    self.names.append(_name_in(key))
                return "label", self._numbers[key]
        return None


@lru_cache(1024)
def _meaning(line: bytes) -> tuple[str, int | str] | None:
    """Return the mode that a line sets and its value, or the style of its label and the object's key."""
    if found := re.match(rb"(?i); ?(?:type:|feature:?)(.*)", line):
        if (feature := found[1].strip()) == b"CUSTOM":  # Cura's scripts insert this, and never name the feature again.
            return None
        return "role", next((role for role, words in _ROLES.items() if re.search(words, feature.lower())), Role.OTHER)
    if re.match(rb";LAYER:|;LAYER_CHANGE|; CHANGE_LAYER", line):
        return "layer", 0
    if found := re.match(rb"; (?:FLUSH|WIPE_TOWER)_(START|END)", line):
        return "purging", int(found[1] == b"START")
    for style, pattern in (
        ("mesh", rb";MESH:(?!NON?MESH)(.+)"),
        ("comment", rb"; printing object (.+)"),
        ("id", rb"; (?:start printing object, unique label id|OBJECT_ID): *(\d+)"),
        ("klipper", rb"EXCLUDE_OBJECT_START +NAME=([^;]+)"),
        ("M486", rb"M486 +S(\d+)"),
        ("name", rb"M486 +A([^;]+)"),
    ):
        if found := re.match(pattern, line):
            return style, decode_name(found[1]).strip("'\"")
    command = line.partition(b";")[0].upper()
    if found := re.match(rb"T(\d{1,4})\b", command):
        return ("tool", int(found[1])) if int(found[1]) < MOST_TOOLS else None
    if found := re.match(rb"M200\b.*D(\d*\.?\d+)", command):
        return "volumetric", int(float(found[1]) > 0 and b"S0" not in command)
    return _SWITCHES.get(found[0]) if (found := re.match(rb"[GM]\d+", command)) else None


def _name_in(key: str) -> str:
    """Return an object's name without the slicer's numbering."""
    return f"Object {key}" if key.isdecimal() else re.sub(r"[ _]id[:_]\d+[ _]copy[ _]\d+$", "", key)
