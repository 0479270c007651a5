"""Follows what the commands and the slicer's comments say about the moves that come after them."""

import re
from enum import IntEnum
from functools import lru_cache

import numpy as np

from topple.files.gcode.words import Words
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
FULL_FLOW = 10_000  # The mode "flow" counts hundredths of a percent.
_LARGEST_BEAD_MM = 10
_MODES = ("relative", "relative_e", "inches", "volumetric", "tool", "role", "purging", "label", "flow")


class Modes:
    """The printer's modes and the slicer's labels, as they stand after the lines so far."""

    def __init__(self, volumetric: bool) -> None:
        self._now = dict.fromkeys(_MODES, 0) | {"volumetric": int(volumetric), "flow": FULL_FLOW}
        self._sizes = {"height_um": 0, "width_um": 0}  # Each is 0 unless the slicer has stated it.
        self._flows = [FULL_FLOW] * MOST_TOOLS
        self._numbers: dict[tuple[str, str], int] = {}
        self._style = ""  # A file may label each object in several ways, of which the first is followed.
        self._id_style = ""  # Copies may share a name in a comment. Then the label after it tells them apart.
        self._comment = ""
        self.missing_layers = 0  # How many more the file has announced than it has begun.
        self.names = [""]  # Of each label. The first is for what has none.

    @property
    def labels_are_meshes(self) -> bool:
        """Whether the labels are Cura's, which do not tell the parts of one object from separate objects."""
        return self._style == "mesh"

    def follow(self, words: Words) -> dict[str, Ints]:
        """Return the value of each mode at each move of a block."""
        changes = {mode: [(0, value)] for mode, value in self._now.items()}
        for at, line in words.others:
            for mode, value in self._changes(line).items():
                self._now[mode] = value
                changes[mode].append((at, value))
        tables = {mode: np.array(each, np.int32).T for mode, each in changes.items()}
        for (mode, before), (places, sizes) in zip(self._sizes.items(), words.sizes, strict=True):
            microns = np.where((sizes > 0) & (sizes < _LARGEST_BEAD_MM), sizes * 1000, 0).round()
            tables[mode] = np.array([np.append(0, places), np.append(before, microns)], np.int32)
            self._sizes[mode] = int(tables[mode][1, -1])
        count = len(words.codes)
        return {mode: np.repeat(values, np.diff(at, append=count)) for mode, (at, values) in tables.items()}

    def _changes(self, line: bytes) -> dict[str, int]:
        match _meaning(line[:400]):
            case ("layer", _):
                self.missing_layers -= 1
                return {"role": Role.UNLABELLED} if self._now["role"] == Role.START else {}
            case ("layer_count", int(count)):
                self.missing_layers = count
            case ("tool", int(tool)):
                return {"tool": tool, "flow": self._flows[tool]}
            case ("flow", (tool, flow)):
                self._flows = [flow if tool in (None, each) else old for each, old in enumerate(self._flows)]
                return {"flow": self._flows[self._now["tool"]]}
            case ("name", str(name)):
                if self._style == "M486" and self._now["label"]:
                    self.names[self._now["label"]] = name
            case (mode, int(value)):
                return {mode: value}
            case (style, str(key)):
                return self._label(style, key)
        return {}

    def _label(self, style: str, key: str) -> dict[str, int]:
        """Return the change of label that an object's key makes, if its style is one that is followed."""
        self._style = self._style or style
        if style == self._style:
            self._comment = key
            return {"label": self._number(style, key, key)}
        if self._style != "comment" or style == "mesh" or self._id_style not in ("", style):
            return {}
        self._id_style = style
        self._numbers["comment", self._comment] = number = self._number(style, key, self._comment)
        return {"label": number}

    def _number(self, style: str, key: str, name: str) -> int:
        if (style, key) not in self._numbers:
            check_instances(len(self.names))
            self._numbers[style, key] = len(self.names)
            self.names.append(_name_in(name))
        return self._numbers[style, key]


@lru_cache(1024)
def _meaning(line: bytes) -> tuple[str, int | str | tuple[int | None, int]] | None:
    """Return the mode that a line sets and its value, or the style of its label and the object's key."""
    if found := re.match(rb"(?i); ?(?:type:|feature:?)(.*)", line):
        if (feature := found[1].strip()) == b"CUSTOM":  # Cura's scripts insert this, and never name the feature again.
            return None
        return "role", next((role for role, words in _ROLES.items() if re.search(words, feature.lower())), Role.OTHER)
    if re.match(rb";LAYER:|;LAYER_CHANGE|; CHANGE_LAYER", line):
        return "layer", 0
    if found := re.match(rb"(?:;LAYER_COUNT|; total layer number): *(\d{1,9})", line):
        return "layer_count", int(found[1])
    if found := re.match(rb"; (?:FLUSH|WIPE_TOWER)_(START|END)", line):
        return "purging", int(found[1] == b"START")
    for style, pattern in (
        ("mesh", rb";MESH:(?!NON?MESH)(.+)"),
        ("comment", rb"; printing object (.+)"),
        ("comment", rb";PRINTING: *(?! |NON-OBJECT)(.+)"),
        ("id", rb";PRINTING_ID: *(\d+)"),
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
    if found := re.match(rb"M221\b.*S(\d{1,4}(?:\.\d*)?)", command):  # Bambu's M221 with a bare S is about endstops.
        tool = re.search(rb"T(\d+)", command)
        return "flow", (int(tool[1]) if tool else None, round(float(found[1]) * FULL_FLOW / 100))
    if found := re.match(rb"M200\b.*D(\d*\.?\d+)", command):
        return "volumetric", int(float(found[1]) > 0 and b"S0" not in command)
    return _SWITCHES.get(found[0]) if (found := re.match(rb"[GM]\d+", command)) else None


def _name_in(key: str) -> str:
    """Return an object's name without the slicer's numbering."""
    return f"Object {key}" if key.isdecimal() else re.sub(r"[ _]id[:_]\d+[ _]copy[ _]\d+$", "", key)
