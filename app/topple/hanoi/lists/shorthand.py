"""Parses the short forms in which people type moves, such as A->C or 1 A C, which can each be read alone."""

import re

from topple.hanoi.lists.vocabulary import HEADING

PEG_WORDS = dict.fromkeys(("left", "source", "start", "src", "beg"), "a")
PEG_WORDS |= dict.fromkeys(("middle", "center", "centre", "mid", "auxiliary", "aux", "spare", "helper"), "b")
PEG_WORDS |= dict.fromkeys(("temp", "tmp", "via"), "b")
PEG_WORDS |= dict.fromkeys(("right", "destination", "dest", "dst", "target", "end", "goal"), "c")
_PEG = rf"\b({'|'.join(PEG_WORDS)}|[a-z]|\d)\b"
_FILLER = re.compile(r"""\b(?:the|peg|rod|pole|tower|stack|needle|post|pin|[tp](?=\d\b))(?:\b|(?=[_\d]))_?|["'`*#]""")
_ROLE = re.compile(rf"\b(?:{'|'.join(PEG_WORDS)}) (?=[a-z\d]\b)")  # As in "from source A to destination C".
_COUNTER = re.compile(r"^\s*(?:step|move)?\s*\d+\s*[.:)]\s*(?=\S)")
_ARROW = re.compile(
    rf"(?:\b(\d{{1,4}})\b(?:[\s:,]+| - )(?:from )?)?{_PEG} ?(?:[-–—]+>?|=*>|→|⇒|\b(?:on|in)?to\b) ?{_PEG}"
)
_BARE = re.compile(rf"(?:\d+ (?=\d+ \w \w))?(?:(?:move )?(?:dis[kc] )?(\d{{1,4}}) )?{_PEG} {_PEG}")


def parse_shorthand(line: str) -> list[tuple[int | None, str, str]]:
    """Return the disk, source and target of each move on a line, as written but in lower case."""
    return [(int(disk) if disk else None, a, b) for disk, a, b in _parse(line.lower()) if a.isdigit() == b.isdigit()]


def _parse(line: str) -> list[tuple[str, str, str]]:
    line = re.sub(r"[\[(](\w+)[\])]", r"\1", " ".join(_FILLER.sub(" ", line).split()))
    line = re.sub(r"\b(dis[kc]|from|to) ?= ?", r"\1 ", line)
    line = _ROLE.sub("", _COUNTER.sub("", re.sub(r"\b(from|to) ?: ?", r"\1 ", line)))
    if HEADING.search(line) and not re.search(r"\bdis[kc] \d", line) and len(_ARROW.findall(line)) < 2:
        return []
    line = re.sub(r" ?, to ", " to ", line)
    if moves := _ARROW.findall(line):
        return moves
    if re.fullmatch(r"[abc]{2}(?:[ ,;]+[abc]{2})*[ ,;]*", line):
        return [("", source, target) for source, target in re.findall(r"([abc])([abc])", line)]
    groups = [
        re.sub(r"[ ,:]+", " ", group).strip()
        for group in re.split(r"[()\[\]{}]" if re.search(r"[(\[{]", line) else r"\0", line.replace(";", ","))
    ]
    matches = [_BARE.fullmatch(group) for group in groups if group and group != "move"]
    moves = [(match[1], match[2], match[3]) for match in matches if match]
    is_setting = any((a in PEG_WORDS) != (b in PEG_WORDS) for _, a, b in moves)  # As in "Source peg: A".
    return moves if all(matches) and not is_setting else []
