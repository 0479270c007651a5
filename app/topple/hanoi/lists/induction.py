"""Finds the moves among the lines of a text: those of its template, and those of other lines that are moves too."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter

from topple.hanoi.lists.columns import columns_of, find_disks, find_numbered_pegs, is_target_first
from topple.hanoi.lists.entries import MAX_MOVES, Line, ListedMove, MoveList, too_long
from topple.hanoi.lists.peg_names import show_name
from topple.hanoi.lists.shorthand import PEG_WORDS, parse_shorthand
from topple.hanoi.lists.templates import (
    DIGITS,
    NUMBER,
    Match,
    Shape,
    Template,
    commonest_names,
    induce_templates,
    is_word,
    name_at,
    shape_of,
)
from topple.hanoi.lists.vocabulary import DISK, FROM, HEADING, PLAIN, TO

_SHAPES_TRIED = 8  # For numbered pegs.
_PROMPT = re.compile(r"(?:.*\?|\D*[^\W\d]\D{6,}[:>])\s*")
_NAMED_DISK = re.compile(r"\bdis[kc] #?\d", re.IGNORECASE)
_CALL = re.compile(r"\w\(")

Groups = dict[Shape, list[Line]]


@dataclass
class _Reading:
    """The lines of one template, read as moves."""

    shape: Shape
    match: Match
    names: dict[str, str]  # Each form of a peg's name, with its stem.
    entries: list[ListedMove]
    lines: list[Line]
    template: Template | None = None  # None if the pegs are numbers.
    remarks: list[str] = field(default_factory=list)


def find_moves(lines: list[Line]) -> MoveList:
    """Return the moves on some lines, with pegs and disks as they are written."""
    numbers = [line.number for line in lines]  # Several may share one, so they go by their index until the end.
    indexed = [Line(index, line.text) for index, line in enumerate(lines)]
    main = _read_main_template(_group_by_shape(indexed), indexed)
    if main is None:
        return MoveList(_read_shorthand(lines), [])
    if len(main.entries) > MAX_MOVES:
        raise too_long()
    if not parse_shorthand(main.lines[0].text):
        line, disk, source, target = main.entries[0]
        what = "a move" if disk is None else f"disk {disk}"
        example = f"{what} from {show_name(source)} to {show_name(target)}"
        main.remarks.insert(0, f"Line {numbers[line]:,} is read as {example}, and the lines like it in the same way.")
    taken = set(main.lines)
    others = _read_other_lines([line for line in indexed if line not in taken], main)
    entries = sorted(main.entries + others.entries, key=attrgetter("line"))
    return MoveList([ListedMove(numbers[i], disk, a, b) for i, disk, a, b in entries], main.remarks + others.remarks)


def _group_by_shape(lines: list[Line]) -> Groups:
    groups: Groups = defaultdict(list)
    cached = lru_cache(1024)(shape_of)
    for line in lines:
        groups[cached(DIGITS.sub(NUMBER, line.text))].append(line)
    groups.pop((), None)
    return groups


def _read_shorthand(lines: list[Line]) -> list[ListedMove]:
    """Return the moves on lines that are each read alone. Disks that only count the moves are left out."""
    entries: list[ListedMove] = []
    cached = lru_cache(1024)(parse_shorthand)
    for number, text in lines:
        entries += [ListedMove(number, *move) for move in cached(text)]
        if len(entries) > MAX_MOVES:
            raise too_long()
    disks = [entry.disk for entry in entries]
    if len(disks) > 2 and disks in (list(range(len(disks))), list(range(1, len(disks) + 1))):
        return [entry._replace(disk=None) for entry in entries]
    return entries


def _read_main_template(groups: Groups, lines: list[Line]) -> _Reading | None:
    """Return the reading of the template that looks most like a move and has the most lines, if any line repeats."""
    counts = Counter({shape: len(members) for shape, members in groups.items()})
    readings = [_read_named(template, groups, lines) for _, template in induce_templates(counts)]
    readings += [_read_numbered(shape, groups[shape], lines) for shape, _ in counts.most_common(_SHAPES_TRIED)]

    def rank(reading: _Reading) -> tuple[bool, bool, int]:
        text = reading.lines[0].text
        is_trace = bool(_CALL.search(text)) and text.count(",") > 2
        return not is_trace, not _is_heading(text), len(reading.entries) * (2 if reading.template else 1)

    single = [each for each in readings if each and not _is_for_shorthand(each)]
    return max(single, key=rank, default=None)


def _is_for_shorthand(reading: _Reading) -> bool:
    """Return whether lines are better read alone: each holds several moves, or too few repeat to learn from."""
    moves = len(parse_shorthand(reading.lines[0].text))
    return moves > 1 or (moves == 1 and len(reading.lines) < 3)


def _read_named(template: Template, groups: Groups, everything: list[Line]) -> _Reading | None:
    """Return the reading of a template whose pegs are words."""
    shapes = {shape: match for shape in groups if (match := template.match(shape))}
    pairs = {shape: (name_at(shape, a), name_at(shape, b)) for shape, (a, b) in shapes.items()}
    counts: Counter[tuple[str, str]] = Counter()
    for shape, pair in pairs.items():
        counts[pair] += len(groups[shape])
    names = commonest_names(counts)
    has_words = sum(map(str.isalnum, template.seed)) > 2
    rows = []
    for shape, (a, b) in pairs.items():
        # A fourth name is kept, to be refused, where it cannot be a heading that happens to have the same form.
        is_short = all(end - start == 1 for start, end in shapes[shape])
        is_stray = (a in names or b in names) and is_short and (has_words or len(a) == len(b))
        if (a in names and b in names) or is_stray:
            rows += [(line, names.get(a, a), names.get(b, b)) for line in groups[shape]]
    if not rows:
        return None
    rows.sort(key=lambda row: row[0].number)
    match = Match(*(template.slots[i] for i in template.pegs))
    reading = _read_rows(template.seed, match, rows, everything)
    reading.names, reading.template = names, template
    return reading


def _read_numbered(shape: Shape, lines: list[Line], everything: list[Line]) -> _Reading | None:
    """Return the reading of the lines of one shape whose pegs are numbers, or None if they have no such slots."""
    if shape.count(NUMBER) < 2:
        return None
    columns = columns_of(shape, [DIGITS.findall(line.text) for line in lines])
    header = _header(lines[0], everything)
    if len(header) == len(columns):
        columns = [each for each, title in zip(columns, header, strict=True) if not DISK.fullmatch(title)]
    if not (pegs := find_numbered_pegs(shape, columns)):
        return None
    a, b = pegs
    match = Match((a.place, a.place + 1), (b.place, b.place + 1))
    return _read_rows(shape, match, list(zip(lines, a.values, b.values, strict=True)), everything)


def _read_rows(shape: Shape, match: Match, rows: list[tuple[Line, str, str]], everything: list[Line]) -> _Reading:
    """Return the reading of lines whose pegs are known, by finding their disks and which peg is the source."""
    lines = [line for line, _, _ in rows]
    columns = columns_of(shape, [DIGITS.findall(line.text) for line in lines]) if NUMBER in shape else []
    column = find_disks(shape, [each for each in columns if each.place not in (match.first[0], match.second[0])])
    disks = [int(value[:9]) for value in column.values] if column else [None] * len(rows)
    header = _header(lines[0], everything) if sum(map(is_word, shape)) <= 2 else []
    is_source = [bool(FROM.fullmatch(title)) for title in header if FROM.fullmatch(title) or TO.fullmatch(title)]
    is_reversed = is_target_first(shape, match) or is_source == [False, True]
    entries = [
        ListedMove(line.number, disk, b, a) if is_reversed else ListedMove(line.number, disk, a, b)
        for (line, a, b), disk in zip(rows, disks, strict=True)
    ]
    names = {name: name for _, a, b in rows for name in (a, b)}
    remarks = ["Each line names the target before the source."] if is_reversed else []
    return _Reading(shape, match, names, entries, lines, remarks=remarks)


def _header(first: Line, everything: list[Line]) -> list[str]:
    """Return the titles of a table's columns, if the line above its first row, or above a rule, has as many cells."""
    above = [line.text for line in everything[:50] if line.number < first.number and re.search(r"\w", line.text)]
    titles = re.findall(r"\w+", above[-1]) if above else []
    return titles if len(titles) == len(re.findall(r"\w+", first.text)) else []


def _read_other_lines(lines: list[Line], main: _Reading) -> MoveList:
    """Return the moves on the lines that do not fit the template: a base case, a prompt's line, or a typed line."""
    first, last = main.lines[0].number, main.lines[-1].number
    entries, remarks = [], []
    if (above := [line for line in lines if line.number < first]) and (move := _read_after_prompt(above[-1], main)):
        entries.append(move)
        lines = [line for line in lines if line != above[-1]]
        remarks.append("The first move is on the line of a prompt.")
    commented = {line: move for line in lines[:5] + lines[-5:] if (move := _read_before_comment(line, main))}
    if len(commented) <= 2:  # More are a form of line of their own.
        entries += commented.values()
        lines = [line for line in lines if line not in commented]
    for reading in _read_variants(lines, main):
        is_among = any(first < line.number < last for line in reading.lines)
        if (is_among or len(reading.lines) > 1) and _is_other_case(reading, main):
            entries += reading.entries
            taken = set(reading.lines)
            lines = [line for line in lines if line not in taken]
        elif is_among and len(reading.lines) >= max(len(main.lines), 3):  # They trace or echo every move.
            taken = set(reading.lines)
            lines = [line for line in lines if line not in taken]
    first, last = min([first, *(each.line for each in entries)]), max([last, *(each.line for each in entries)])
    typed = [line for line in lines if first < line.number < last or _is_plain_move(line.text, main)]
    is_numbered = main.template is None
    return MoveList(
        entries + [each for each in _read_shorthand(typed) if each.source.isdigit() == is_numbered], remarks
    )


def _read_after_prompt(line: Line, main: _Reading) -> ListedMove | None:
    """Return the move at the end of a line that begins with a prompt, or None."""
    text = line.text[-400:]
    has_words = sum(map(is_word, main.shape)) > 3 or main.entries[0].disk is not None
    is_unmistakable = main.entries[0].disk is not None and is_word(main.shape[0]) and main.match.first[0] > 1
    for cut in range(len(text) - 2, 0, -1):
        is_prompt = _PROMPT.fullmatch(text[:cut]) or (has_words and re.search(r"(?:[:>]\s*\d*|\d)\s*$", text[:cut]))
        can_cut = (is_prompt or is_unmistakable) and not text[cut - 1 : cut + 1].isdigit()
        if can_cut and (move := _read_part(Line(line.number, text[cut:]), main)):
            return move
    return None


def _read_before_comment(line: Line, main: _Reading) -> ListedMove | None:
    """Return the move at the start of a line that goes on, if the template is a sentence that names the disk."""
    if main.entries[0].disk is None or sum(map(is_word, main.shape)) < 4:
        return None
    cuts = [space.start() for space in re.finditer(" ", line.text[:200])]
    return next(filter(None, (_read_part(Line(line.number, line.text[:cut]), main) for cut in cuts)), None)


def _read_part(part: Line, main: _Reading) -> ListedMove | None:
    """Return the move in part of a line, or None if the part does not fit the template."""
    shape, lines = shape_of(DIGITS.sub(NUMBER, part.text)), [part, *main.lines[:50]]
    if main.template:
        again = _read_named(main.template, _group_by_shape(lines), lines) if main.template.match(shape) else None
    else:
        again = _read_numbered(shape, lines, lines) if shape == main.shape else None
    return next((entry for entry in again.entries if entry.line == part.number), None) if again else None


def _read_variants(lines: list[Line], main: _Reading) -> list[_Reading]:
    """Return a reading for each other form of line that names just two of the template's pegs."""
    forms: dict[tuple[Shape, Match], list[tuple[Line, str, str]]] = defaultdict(list)
    names = {name: name for name in "abc"} if set(main.names) < set("abc") else main.names
    for shape, members in _group_by_shape(lines).items():
        if main.template:
            places = [i for i, token in enumerate(shape) if token.lower() in names]
            if len(places) > 2:  # The word "a" is no peg in "de A a C".
                places = [i for i in places if not shape[i].islower()] or places[::2]
            if len(places) == 2:
                form = tuple("A" if i in places else token for i, token in enumerate(shape))
                a, b = (names[shape[i].lower()] for i in places)
                forms[form, Match(*((i, i + 1) for i in places))] += [(line, a, b) for line in members]
        elif shape.count(NUMBER) > 1 and any(map(is_word, shape)):
            columns = columns_of(shape, [DIGITS.findall(line.text) for line in members])
            pegs = find_numbered_pegs(shape, columns) or (columns[-2], columns[-1])
            if {*pegs[0].values, *pegs[1].values} <= set(main.names):
                match = Match(*((each.place, each.place + 1) for each in pegs))
                forms[shape, match] = list(zip(members, pegs[0].values, pegs[1].values, strict=True))
    return [_read_rows(shape, match, sorted(rows), []) for (shape, match), rows in forms.items()]


def _is_other_case(other: _Reading, main: _Reading) -> bool:
    """Return whether lines are the base case to the template's recursive case, or the other way round.

    Then the two share their words, or one names just the smallest disk or none, and they are about other disks.
    """
    text = other.lines[0].text
    ours, theirs = ({entry.disk for entry in each.entries} for each in (main, other))
    is_echo = len(other.lines) == len(main.lines) and None in ours | theirs
    if is_echo or _is_heading(text):
        return False
    between = [each.shape[each.match.first[1] : each.match.second[0]] for each in (main, other)]
    is_alike = bool(set(between[0]) & set(between[1])) or bool(parse_shorthand(text))
    return is_alike and (not ours & theirs or ours == theirs == {None})


def _is_heading(text: str) -> bool:
    """Return whether a line speaks of the whole puzzle, or of several disks."""
    return bool(HEADING.search(text)) and not _NAMED_DISK.search(text)


def _is_plain_move(text: str, main: _Reading) -> bool:
    """Return whether a line above or below the list says nothing that a move would not, apart from a comment."""
    words = filter(is_word, shape_of(DIGITS.sub(NUMBER, re.sub(r"(?<=\w)\s+(?:[(#]|//)\D*$", "", text))))
    known = {*(token.lower() for token in main.shape), *PEG_WORDS}
    is_plain = all(len(word) <= 2 or word.lower() in known or PLAIN.fullmatch(word) for word in words)
    return (is_plain and not text.endswith(":")) or bool(_NAMED_DISK.search(text))
