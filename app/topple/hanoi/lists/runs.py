"""Finds the run that was asked for in a list that holds several, or that echoes its input."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from topple.hanoi.lists.entries import Line, ListedMove, MoveList, about_line

_MOST_RUNS = 64


class Run(NamedTuple):
    """Moves that begin from a fresh tower. `end` is the peg on which they rebuild all `disks`, or else empty."""

    entries: list[ListedMove]
    disks: int
    end: str
    is_legal: bool = True


class _Tower:
    """Plays moves from a tower that has as many disks as they take from it."""

    def __init__(self, home: str) -> None:
        self.home, self.disks, self.is_legal = home, 0, True
        self._pegs: dict[str, list[int]] = {peg: [] for peg in "ABC"}

    def play(self, move: ListedMove) -> None:
        source, target = self._pegs[move.source], self._pegs[move.target]
        if not source and move.source == self.home:
            self.disks += 1
            source.append(self.disks)
        if not source or move.disk not in (None, source[-1]) or (target and target[-1] <= source[-1]):
            self.is_legal = False
        else:
            target.append(source.pop())

    @property
    def end(self) -> str:
        full = [peg for peg, disks in self._pegs.items() if len(disks) == self.disks and peg != self.home]
        return full[0] if self.is_legal and self.disks and full else ""


def play_run(entries: list[ListedMove], home: str) -> Run:
    """Return some moves as a run. If they break a rule, its size is the one that their numbers or count suggest."""
    tower = _Tower(home)
    for entry in entries:
        tower.play(entry)
        if not tower.is_legal:
            return Run(entries, max(each.disk or 0 for each in entries) or len(entries).bit_length(), "", False)
    return Run(entries, tower.disks, tower.end)


def choose_run(entries: list[ListedMove], lines: list[Line], home: str, disks: int | None) -> MoveList:
    """Return the run for so many disks, or else the largest, with remarks on the rest. Most lists come back whole."""
    whole = play_run(entries, home)
    if whole.is_legal and (disks is None or whole.disks <= disks):
        return MoveList(entries, [])
    if without_echo := _without_echo(entries, home, disks):
        return without_echo
    runs, is_announced = _split(entries, lines, home, disks)
    sizes = [run.disks for run in runs]
    size = disks if disks in sizes else max(sizes)
    is_regular = {b - a for a, b in pairwise(sizes)} in ({-1}, {0}, {1})
    is_whole = all(run.end for run in runs)
    is_clear = (is_whole or disks in (None, size)) if is_announced else is_whole and is_regular and size > 1
    if not 1 < len(runs) <= _MOST_RUNS or not is_clear:
        return MoveList(entries, [])
    chosen, *others = (run for run in runs if run.disks == size)
    listed = f"{', '.join(map(str, sizes[:-1]))} and {sizes[-1]}"
    remark = f"It holds {len(runs)} runs, for {listed} disks; the one from line {chosen.entries[0].line:,} is marked."
    doubts = [
        about_line(
            run.entries[0].line, f"The run from line {run.entries[0].line:,} is for as many disks, but has other moves."
        )
        for run in others
        if [each[2:] for each in run.entries] != [each[2:] for each in chosen.entries]
    ][:1]
    if not is_announced:
        doubts.append("Nothing stands between the runs, so they may be one faulty run.")
    return MoveList(chosen.entries, [remark], doubts)


def _without_echo(entries: list[ListedMove], home: str, disks: int | None) -> MoveList | None:
    """Return the moves without a first or last line that only states the task, such as "4 A C", if there is one.

    A line that may as well be a move printed twice is kept, with a doubt.
    """
    for echo, rest in ((entries[0], entries[1:]), (entries[-1], entries[:-1])):
        run = play_run(rest, home) if echo.source == home else None
        if run and run.disks > 1 and echo.target == run.end and {echo.disk, disks} <= {None, run.disks}:
            if echo[1:] in (rest[0][1:], rest[-1][1:]):
                return MoveList(
                    entries,
                    [],
                    [about_line(echo.line, f"Line {echo.line:,} is taken as a move, but may only repeat the task.")],
                )
            doubt = about_line(
                echo.line, f"Line {echo.line:,} looks like a move, but is taken to repeat the task, and is passed over."
            )
            return MoveList(rest, [], [doubt])
    return None


def _split(entries: list[ListedMove], lines: list[Line], home: str, disks: int | None) -> tuple[list[Run], bool]:
    """Return the runs, and whether lines stand between each and the next.

    A run ends where it has rebuilt its tower and the next move starts afresh, or at a heading of a list with few.
    """
    gaps = [after.line - before.line for before, after in pairwise(entries)]
    usual = _commonest(gaps)
    wide_gaps = sum(gap > usual for gap in gaps)
    has_few_gaps, is_even = 3 * wide_gaps <= len(gaps), not wide_gaps
    headings = {line.number + 1 for line in lines if line.text.endswith(":") or any(map(str.isdigit, line.text[:80]))}
    cuts, is_announced, tower = [0], True, _Tower(home)
    for index, (before, entry) in enumerate(pairwise(entries), 1):
        tower.play(before)
        if entry.source != home or entry.disk not in (None, 1):
            continue
        is_apart = entry.line - before.line > usual
        if tower.end:
            is_new = entry.disk == 1 or (is_apart and has_few_gaps) or (is_even and tower.disks == disks)
        else:
            is_new = is_apart and usual == 1 and has_few_gaps and not tower.is_legal and entry.line in headings
        if is_new:
            cuts.append(index)
            is_announced, tower = is_announced and entry.line - before.line > min(usual, 1), _Tower(home)
    return [play_run(entries[a:b], home) for a, b in pairwise([*cuts, len(entries)])], is_announced


def _commonest(values: Sequence[int]) -> int:
    return Counter(values).most_common(1)[0][0] if values else 0
