"""Playing: the game in hand, and the bar that counts its moves and its time."""

import time

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from topple.common.errors import ToppleError
from topple.common.number_format import format_count
from topple.hanoi.game import Game
from topple.hanoi.rules import Move, is_tower, top_disk
from topple.ui.preferences import Preferences
from topple.ui.widgets.layout import button, column, described, label, row

_GRADES = {
    "best": ("✓", "A best move", "good"),
    "neutral": ("=", "A neutral move: no nearer, no farther", ""),
    "back": ("✗", "A step back", "bad"),
}
_MARKS_SHOWN = 48


class PlayBar(QWidget):
    changed = Signal()
    handed_back = Signal()
    quit = Signal()

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences
        self.game = Game("B", ("A",))
        self.held: str | None = None  # The peg whose top disk is in hand.
        self.arrow: Move | None = None
        self.caption, self.role = "", ""
        self._helped, self._began, self._seconds = False, 0.0, 0
        self.score, self.clock, self.best = label(role="strong"), label(), label(role="muted")
        self.marks = described(label(role="muted"), "Your moves", "✓ is a best move, = a neutral one, ✗ a step back.")
        self.marks.setMinimumWidth(1)
        self.undo = button("Undo", lambda: self.rewind(1), "Ctrl+Z")
        self.redo = button("Redo", lambda: self.rewind(-1), "Ctrl+Shift+Z")
        self.hint = button("Hint", self.give_hint, "H")
        self.solve = button("Solve from here", self.handed_back.emit)
        self.again = button("Start again", lambda: self.begin(self.game.positions[0], self.game.goal))
        buttons = row(self.undo, self.redo, self.hint, self.again, self.solve, button("Stop playing", self.quit.emit))
        figures = row(self.score, self.clock, None, self.best, spacing=18)
        self.setLayout(column(None, figures, row(self.marks, buttons, grow=self.marks), None, margin=10))
        self.timer = QTimer(self, interval=250)
        self.timer.timeout.connect(self._tick)

    def begin(self, start: str, goal: str) -> None:
        self.game, self._helped, self._seconds = Game(goal, (start,)), False, 0
        self.timer.stop()
        self._show("Drag a disk, or press 1, 2, 3")

    def touch(self, peg: str) -> None:
        """Pick up a peg's top disk, or put down the one in hand."""
        if not self.game.left:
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
        before, self.game = self.game, self.game.rewound(moves)
        if self.game != before:
            self._helped |= not before.left  # A finished game is not run against the clock again.
            self._show(("Undone" if moves > 0 else "Redone") if self.game.left else "Solved")

    def give_hint(self) -> None:
        if move := self.game.hint:
            self._helped = True
            self._show(f"Hint: {move.in_words().replace('Move', 'move')}", arrow=move)

    def _move(self, source: str, target: str) -> None:
        try:
            self.game = self.game.moved(source, target)
        except ToppleError as error:
            self._show(str(error), "bad")
            return
        if not self.timer.isActive():
            self._began = time.monotonic() - self._seconds
            self.timer.start()
        if self.game.left:
            self._show(*_GRADES[self.game.grades[-1]][1:])
        else:
            self._finish()

    def _finish(self) -> None:
        self._tick()
        game, best = self.game, self._record()
        how = "the minimum!" if game.made == game.minimum else f"{game.made - game.minimum:,} over the minimum."
        is_record = self._counts() and not self._helped and (not best or (game.made, self._seconds) < best)
        if is_record:
            self._preferences.set(self._key(), [game.made, self._seconds])
        self._show(f"Solved in {format_count(game.made, 'move')}, {how}{' A new best.' * is_record}", "good")

    def _counts(self) -> bool:
        """Only whole towers compare with each other."""
        return is_tower(self.game.positions[0]) and is_tower(self.game.goal)

    def _key(self) -> str:
        return f"best with {len(self.game.goal)} disks"

    def _record(self) -> tuple[int, int] | None:
        match self._preferences.get(self._key(), list[object]()):
            case [int(moves), int(seconds)] if self._counts():
                return moves, seconds
        return None

    def _tick(self) -> None:
        if self.timer.isActive():
            self._seconds = int(time.monotonic() - self._began)
        self.clock.setText(_minutes(self._seconds))

    def _show(self, caption: str, role: str = "", held: str | None = None, arrow: Move | None = None) -> None:
        self.caption, self.role, self.held, self.arrow = caption, role, held, arrow
        game, best = self.game, self._record()
        if not game.left:
            self.timer.stop()
        self._tick()
        counts = f"{format_count(game.made, 'move')} made   ·   {game.left:,} left   ·   minimum {game.minimum:,}"
        self.score.setText(counts)
        self.marks.setText(" ".join(_GRADES[grade][0] for grade in game.grades[: game.made][-_MARKS_SHOWN:]))
        self.best.setText(f"Your best: {format_count(best[0], 'move')} in {_minutes(best[1])}" if best else "")
        self.undo.setEnabled(game.made > 0)
        self.redo.setEnabled(game.made < len(game.grades))
        for each in (self.hint, self.solve):
            each.setEnabled(game.left > 0)
        self.changed.emit()


def _minutes(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"
