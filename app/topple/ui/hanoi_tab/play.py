"""Runs a game that the user plays, and shows its moves and its time."""

import time
from typing import NamedTuple

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from topple.common.errors import ToppleError
from topple.common.number_format import format_count
from topple.hanoi.game import Game
from topple.hanoi.rules import Move, is_tower, top_disk
from topple.hanoi.solution import Solution
from topple.ui.preferences import Preferences
from topple.ui.widgets.layout import button, column, described, label, row


class _Feedback(NamedTuple):
    """How a move's grade is shown. `role` picks the caption's style."""

    mark: str
    caption: str
    role: str


class _Score(NamedTuple):
    """The result of a finished game. The lesser of two scores is the better."""

    moves: int
    seconds: int


_GRADES = {
    "best": _Feedback("✓", "A best move", "good"),
    "neutral": _Feedback("=", "A neutral move: no nearer, no farther", ""),
    "back": _Feedback("✗", "A step back", "bad"),
}
_MARKS_SHOWN = 48


class PlayBar(QWidget):
    """Owns the current game, with its score, clock and buttons. It emits `changed` when the board should be redrawn."""

    changed = Signal()
    solve_requested = Signal()
    quit = Signal()

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences
        self.game = Game("B", ("A",))
        self.held: str | None = None  # The peg whose top disk is in hand.
        self.arrow: Move | None = None
        self.caption, self.role = "", ""
        self._was_helped, self._began, self._seconds = False, 0.0, 0
        self.score, self.clock, self.best = label(role="strong"), label(), label(role="muted")
        self.marks = described(label(role="muted"), "Your moves", "✓ is a best move, = a neutral one, ✗ a step back.")
        self.marks.setMinimumWidth(1)
        self.undo = button("Undo", lambda: self.rewind(1), "Ctrl+Z")
        self.redo = button("Redo", lambda: self.rewind(-1), "Ctrl+Shift+Z")
        self.hint = button("Hint", self.give_hint, "H")
        self.solve = button("Solve from here", self.solve_requested.emit)
        self.again = button("Start again", lambda: self.begin(self.solution, self.game.positions[0]))
        buttons = row(self.undo, self.redo, self.hint, self.again, self.solve, button("Stop playing", self.quit.emit))
        figures = row(self.score, self.clock, None, self.best, spacing=18)
        self.setLayout(column(None, figures, row(self.marks, buttons, grow=self.marks), None, margin=10))
        self.timer = QTimer(self, interval=250)
        self.timer.timeout.connect(self._tick)

    @property
    def solution(self) -> Solution:
        """The shortest way from the player's position to the goal."""
        return Solution(self.game.position, self.game.goal)

    def begin(self, puzzle: Solution, start: str) -> None:
        """Start a new game for a puzzle's goal and rules, from a position, and reset the clock."""
        self.game, self._was_helped, self._seconds = Game(puzzle.goal, (start,)), False, 0
        self.timer.stop()
        self._show("Drag a disk, or press 1, 2, 3")

    def select_peg(self, peg: str) -> None:
        """Pick up a peg's top disk, or put the held disk down on that peg."""
        if not self.game.moves_left:
            return
        if self.held == peg:
            self._show("Your move")
        elif self.held:
            self._move(self.held, peg)
        elif disk := top_disk(self.game.position, peg):
            self._show(f"Disk {disk} goes to which peg?", held=peg, arrow=self.arrow)
        else:
            self._show(f"Peg {peg} is empty.", "bad")

    def rewind(self, moves: int) -> None:
        """Undo a number of moves, or redo them if it is negative."""
        before, self.game = self.game, self.game.rewound(moves)
        if self.game != before:
            self._was_helped |= not before.moves_left  # A finished game is not run against the clock again.
            self._show(("Undone" if moves > 0 else "Redone") if self.game.moves_left else "Solved")

    def give_hint(self) -> None:
        """Show the best next move. The game can then no longer set a record."""
        if move := self.game.hint:
            self._was_helped = True
            self._show(f"Hint: {move.in_words().replace('Move', 'move')}", arrow=move)

    def _move(self, source: str, target: str) -> None:
        try:
            self.game = self.game.with_move(source, target)
        except ToppleError as error:
            self._show(str(error), "bad")
            return
        if not self.timer.isActive():
            self._began = time.monotonic() - self._seconds
            self.timer.start()
        if self.game.moves_left:
            feedback = _GRADES[self.game.grades[-1]]
            self._show(feedback.caption, feedback.role)
        else:
            self._finish()

    def _finish(self) -> None:
        """Announce the result, and save it if it is a new record."""
        self._tick()
        game, best = self.game, self._best_score()
        how = (
            "the minimum!"
            if game.moves_made == game.minimum_moves
            else f"{game.moves_made - game.minimum_moves:,} over the minimum."
        )
        is_record = self._is_ranked() and not self._was_helped and (not best or (game.moves_made, self._seconds) < best)
        caption = f"Solved in {format_count(game.moves_made, 'move')}, {how}"
        if is_record:
            caption += " A new best."
            self._preferences.set(self._record_key(), [game.moves_made, self._seconds])
        self._show(caption, "good")

    def _is_ranked(self) -> bool:
        """Return whether the game can set a record, which only games from one tower to another can."""
        return is_tower(self.game.positions[0]) and is_tower(self.game.goal)

    def _record_key(self) -> str:
        return f"best with {len(self.game.goal)} disks"

    def _best_score(self) -> _Score | None:
        """Return the saved record for this number of disks, or None if there is none or the game is not ranked."""
        match self._preferences.get(self._record_key(), list[object]()):
            case [int(moves), int(seconds)] if self._is_ranked():
                return _Score(moves, seconds)
        return None

    def _tick(self) -> None:
        if self.timer.isActive():
            self._seconds = int(time.monotonic() - self._began)
        self.clock.setText(_format_minutes(self._seconds))

    def _show(self, caption: str, role: str = "", held: str | None = None, arrow: Move | None = None) -> None:
        """Set the caption, the held disk and the arrow, refresh the bar, and emit `changed`."""
        self.caption, self.role, self.held, self.arrow = caption, role, held, arrow
        game, best = self.game, self._best_score()
        if not game.moves_left:
            self.timer.stop()
        self._tick()
        counts = f"{format_count(game.moves_made, 'move')} made   ·   {game.moves_left:,} left"
        self.score.setText(f"{counts}   ·   minimum {game.minimum_moves:,}")
        self.marks.setText(" ".join(_GRADES[grade].mark for grade in game.grades[: game.moves_made][-_MARKS_SHOWN:]))
        self.best.setText(
            f"Your best: {format_count(best.moves, 'move')} in {_format_minutes(best.seconds)}" if best else ""
        )
        self.undo.setEnabled(game.moves_made > 0)
        self.redo.setEnabled(game.moves_made < len(game.grades))
        for each in (self.hint, self.solve):
            each.setEnabled(game.moves_left > 0)
        self.changed.emit()


def _format_minutes(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"
