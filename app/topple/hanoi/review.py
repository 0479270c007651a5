"""Reviews a list of moves, to find where it first breaks a rule and where it first wastes a move."""

from dataclasses import dataclass
from functools import cached_property

from topple.common.number_format import format_count
from topple.common.progress import checkpoint
from topple.hanoi.notation import ListedMove, MoveList
from topple.hanoi.rules import Move, apply_move, check_step, is_tower, top_disk, why_illegal
from topple.hanoi.solution import Solution

_SNAPSHOT_INTERVAL = 128  # Moves between the positions that are kept.


@dataclass(frozen=True, eq=False)
class Review:
    """The legal moves of a list, up to the first illegal one, which can be stepped through like a Solution.

    `reason` says why `illegal` is illegal. `wasted_step` is the number of moves before the first wasted one.
    """

    start: str
    goal: str
    legal: list[Move]
    illegal: ListedMove | None
    reason: str
    wasted_step: int | None
    listing: MoveList
    _snapshots: list[str]
    pegs: int = 3
    rules: str = "classic"

    @property
    def total_moves(self) -> int:
        return len(self.legal)

    @property
    def solves(self) -> bool:
        """Whether every move is legal and the last one reaches the goal."""
        return not self.illegal and self.position_at(self.total_moves) == self.goal

    @property
    def ends_on_wrong_peg(self) -> bool:
        """Whether every move is legal and the last one completes a tower, but not on the goal's peg."""
        end = self.position_at(self.total_moves)
        return not self.illegal and is_tower(end) and is_tower(self.goal) and end not in (self.start, self.goal)

    def distance(self, start: str, goal: str) -> int:
        """Return the fewest moves between two positions, under the rules of this review."""
        return Solution(start, goal, rules=self.rules).total_moves

    def position_at(self, step: int) -> str:
        """Return the position after `step` moves, replayed from the snapshot before it."""
        check_step(step, self.total_moves)
        position = self._snapshots[step // _SNAPSHOT_INTERVAL]
        for move in self.legal[step - step % _SNAPSHOT_INTERVAL : step]:
            position = apply_move(position, move)
        return position

    def move_at(self, step: int) -> Move | None:
        """Return the move that comes after `step` moves, or None after the last legal one."""
        return self.legal[step] if step < self.total_moves else None

    def large_moves(self, first: int, last: int, apart: int) -> list[tuple[int, int]]:
        """Return the step and disk of the largest move in each run of `apart` / 2 steps from `first` to `last`."""
        disks, apart = self._disks, max(apart // 2, 1)
        largest = [(step, max(disks[step : step + apart])) for step in range(first, min(last, len(disks)), apart)]
        return [(disks.index(disk, step), disk) for step, disk in largest]

    @cached_property
    def _disks(self) -> list[int]:
        return [move.disk for move in self.legal]

    def in_words(self) -> list[str]:
        """Return the findings as sentences, followed by the remarks and doubts on how the list was read."""
        listing = self.listing
        return (
            self.findings() + listing.remarks + listing.doubts + list(filter(None, [listing.peg_doubt, listing.crash]))
        )

    def findings(self) -> list[str]:
        """Return sentences that say whether the list solves the puzzle, and where it first goes wrong."""
        end = self.position_at(self.total_moves)
        minimum, left = self.distance(self.start, self.goal), self.distance(end, self.goal)
        if self.ends_on_wrong_peg:
            is_perfect = self.total_moves == self.distance(self.start, end)
            tower = "a perfect tower" if is_perfect else "the tower, with detours,"
            return [f"It builds {tower} on the wrong peg: {end[0]}, where the goal is {self.goal[0]}."]
        if self.illegal:
            sentences = [f"Move {self.total_moves + 1:,} (line {self.illegal.line:,}) is illegal. {self.reason}"]
        elif left:
            made, away = format_count(self.total_moves, "move"), format_count(left, "move")
            sentences = [f"Every move is legal, but it stops after {made}, with the goal still {away} away."]
        else:
            how = "the minimum" if self.total_moves == minimum else f"where {minimum:,} would do"
            sentences = [f"It solves the puzzle in {format_count(self.total_moves, 'move')}, {how}."]
        if (step := self.wasted_step) is not None:
            sentences.append(
                f"Move {step + 1:,} (line {self.listing.entries[step].line:,}) is the first that is wasted."
            )
        return sentences


def review(listing: MoveList, start: str, goal: str | None = None, rules: str = "classic") -> Review:
    """Play a list of moves from `start` and return the findings.

    Without a `goal`, the goal is the tower on the peg that the largest disk has moved to, or else the tower that the
    list heads for the longest.
    """
    legal: list[Move] = []
    position, snapshots, illegal, reason = start, [start], None, ""
    for entry in listing.entries:
        disk, reason = top_disk(position, entry.source), why_illegal(position, entry.source, entry.target, rules)
        if disk and entry.disk not in (None, disk):
            reason = f"It names disk {entry.disk}, but disk {disk} is on top of {entry.source}."
        if reason or not disk:
            illegal = entry
            break
        legal.append(Move(disk, entry.source, entry.target))
        position = apply_move(position, legal[-1])
        if not len(legal) % _SNAPSHOT_INTERVAL:
            snapshots.append(position)
            checkpoint()
    goals = [goal] if goal else [peg * len(start) for peg in "BCA" if peg * len(start) != start]
    efficient = {each: _count_optimal_moves(start, each, legal, rules) for each in goals}
    goal = max(goals, key=lambda each: (each[0] == position[0] != start[0], efficient[each]))
    wasted = efficient[goal] if efficient[goal] < len(legal) else None
    return Review(start, goal, legal, illegal, reason, wasted, listing, snapshots, rules=rules)


def without_moves(puzzle: Solution) -> Review:
    """Return the review of an empty list, which stays at the start of a puzzle."""
    return review(MoveList([], []), puzzle.start, puzzle.goal, puzzle.rules)


def _count_optimal_moves(position: str, goal: str, moves: list[Move], rules: str) -> int:
    """Return how many of the first moves in a row each bring the goal one move nearer."""
    best = Solution(position, goal, rules=rules).moves()
    for count, move in enumerate(moves):
        following = apply_move(position, move)
        if move != next(best, None):
            after, before = (Solution(each, goal, rules=rules) for each in (following, position))
            if after.total_moves >= before.total_moves:
                return count
            best = after.moves()  # It took the other of two shortest ways.
        position = following
    return len(moves)
