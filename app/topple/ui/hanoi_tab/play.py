"""Runs a game that the user plays, and shows its moves and its time."""

import time
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from topple.common.errors import ToppleError
from topple.common.number_format import format_count
from topple.hanoi.game import new_game, record_key
from topple.hanoi.learn.hints import sub_goal
from topple.hanoi.rules import PEGS, RESTRICTIONS, Move, top_disk
from topple.hanoi.solution import Solution
from topple.ui.hanoi_tab.marks import MoveMarks
from topple.ui.preferences import Preferences
from topple.ui.widgets.layout import button, column, label, row


class _Feedback(NamedTuple):
    """How a move's grade is shown. `role` picks the caption's style."""

    caption: str
    role: str


class _Score(NamedTuple):
    """The result of a finished game. The lesser of two scores is the better."""

    moves: int
    seconds: int


_GRADES = {
    "best": _Feedback("A best move", "good"),
    "neutral": _Feedback("A neutral move: no nearer, no farther", ""),
    "back": _Feedback("A step back", "bad"),
    "unknown": _Feedback("Your move", ""),
}
_LONGEST_REPEATED = 10**12  # The bar has no room for two counts as long as this.
_UNGRADED = "With this many disks, a move is graded only where its grade can be proved."


class PlayBar(QWidget):
    """Owns the current game, with its score, clock and buttons. It emits `changed` when the board should be redrawn."""

    changed = Signal()
    solve_requested = Signal()
    quit = Signal()

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences
        self.game = new_game(Solution("A", "B"))
        self.held: str | None = None  # The peg whose top disk is in hand.
        self.arrow: Move | None = None
        self.caption, self.role = "", ""
        self._was_helped, self._began, self._seconds = False, 0.0, 0
        self._is_lesson, self._sub_goal = False, ""  # The last sub-goal that a hint gave.
        self.score, self.clock, self.best = label(role="strong"), label(), label(role="muted")
        self.best.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.marks, self.note = MoveMarks(), label(role="muted")
        for each in (self.score, self.best, self.note):
            each.setMinimumWidth(1)
        self.undo = button("Undo", lambda: self.rewind(1), "Ctrl+Z")
        self.redo = button("Redo", lambda: self.rewind(-1), "Ctrl+Shift+Z")
        self.hint = button("Hint", self.give_hint, "H")
        self.solve = button("Solve from here", self.solve_requested.emit)
        self.again = button(
            "Start again", lambda: self.begin(self.game.puzzle, self.game.puzzle.start, self._is_lesson)
        )
        self.stop = button("Stop playing", self.quit.emit)
        buttons = row(self.undo, self.redo, self.hint, self.again, self.solve, self.stop)
        figures = row(self.score, self.clock, self.best, spacing=18, grow=self.best)
        controls = row(self.marks, buttons, spacing=14, grow=self.marks)
        self.setLayout(column(None, figures, controls, self.note, None, margin=6, spacing=6))
        self.timer = QTimer(self, interval=250)
        self.timer.timeout.connect(self._tick)

    @property
    def solution(self) -> Solution:
        """The shortest known way from the player's position to the goal."""
        return replace(self.game.puzzle, start=self.game.position)

    def hasHeightForWidth(self) -> bool:
        return True  # Or else the stack that holds the bar takes the far taller size hint of the step controls.

    def heightForWidth(self, width: int) -> int:
        return self.sizeHint().height()

    def begin(self, puzzle: Solution, start: str, is_lesson: bool = False) -> None:
        """Start a new game for a puzzle's goal and rules, from a position. A lesson has no clock and sets no record."""
        self._is_lesson, self._sub_goal = is_lesson, ""
        for each in (self.clock, self.best, self.solve, self.stop):
            each.setVisible(not is_lesson)
        self.game, self._was_helped, self._seconds = new_game(replace(puzzle, start=start)), is_lesson, 0
        self.timer.stop()
        self._show(f"Drag a disk, or press {', '.join(PEGS[: puzzle.pegs])}")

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
        """Show the next move of the best known way, which rules out a record. A lesson first names the sub-goal."""
        if move := self.game.hint:
            self._was_helped = True
            if self._is_lesson and (aim := sub_goal(self.game.position, self.game.goal[0])) != self._sub_goal:
                self._sub_goal = aim
                self._show(f"Hint: {aim}")
            else:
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
        if self.game.is_on_wrong_peg:
            self._show(f"A perfect tower, but on the wrong peg: the goal is {self.game.goal[0]}", "bad")
        elif self.game.moves_left:
            feedback = _GRADES[self.game.grades[-1]]
            self._show(feedback.caption, feedback.role)
        else:
            self._finish()

    def _finish(self) -> None:
        """Announce the result, and save it if it is a new record."""
        self._tick()
        game, best = self.game, self._best_score()
        caption = f"Solved in {format_count(game.moves_made, 'move')}, {self._compare_with_minimum()}"
        key = record_key(game.puzzle)
        if key and not self._was_helped and (not best or (game.moves_made, self._seconds) < best):
            caption += " A new best."
            self._preferences.set(key, [game.moves_made, self._seconds])
        self._show(caption, "good")

    def _compare_with_minimum(self) -> str:
        """Return how the moves made compare with the minimum, or with Topple's own way if that is not proved."""
        first = self.game.ways[0]
        extra = self.game.moves_made - first.moves
        if first.is_shortest:
            return f"{extra:,} over the minimum." if extra else "the minimum!"
        return f"{abs(extra):,} {'more' if extra > 0 else 'fewer'} than Topple." if extra else "as few as Topple!"

    def _best_score(self) -> _Score | None:
        """Return the saved record for this puzzle, or None if there is none or the game is not ranked."""
        key = record_key(self.game.puzzle)
        match key and self._preferences.get(key, list[object]()):
            case [int(moves), int(seconds)]:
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
        first = game.ways[0]
        figures = (
            f"{format_count(game.moves_made, 'move')} made",
            f"{'' if game.way.is_shortest else 'at most '}{game.moves_left:,} left",
            f"{'minimum' if first.is_shortest else 'Topple takes'} {first.moves:,}",
        )
        self.score.setText("   ·   ".join(figures if first.moves < _LONGEST_REPEATED else figures[:2]))
        self.marks.show_grades(game.grades[: game.moves_made])
        is_graded = game.way.is_shortest and "unknown" not in game.grades
        self.note.setText(RESTRICTIONS.get(game.puzzle.rules, "" if is_graded else _UNGRADED))
        self.note.setVisible(bool(self.note.text()))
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
