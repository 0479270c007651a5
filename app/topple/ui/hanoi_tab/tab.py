"""The Hanoi tab: one slider drives the board."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from topple.hanoi import Move, move_at, position_at
from topple.ui.commands import Command, Tab
from topple.ui.hanoi_tab.board import Board, Scene
from topple.ui.hanoi_tab.transport import Transport
from topple.ui.preferences import Preferences
from topple.ui.widgets.inputs import Choice, Number
from topple.ui.widgets.layout import column, frame, label, row


class HanoiTab(Tab):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.board, self.transport, self.caption = Board(), Transport(), label(role="title")
        self.disks = Number("Disks", (1, 64), lambda _: self._restart(), decimals=0)
        self.disks.show_value(6)
        self.goal = Choice("Goal peg", {"B": "B", "C": "C"}, lambda _: self._restart())
        self._step = 0
        self.transport.stepped.connect(self._show)
        top = row(label("Disks"), self.disks, label("Goal"), self.goal, None, self.caption, None, margin=10)
        bottom = frame(column(self.transport, margin=8), "bar")
        self.setLayout(column(top, self.board, bottom, grow=self.board))
        self.setFocusProxy(self.transport.slider)
        self._restart()

    def commands(self) -> list[Command]:
        return [Command("&Edit", "Go to &step", "Ctrl+G", self.transport.entry.setFocus)]

    def shut_down(self) -> None:
        self.transport.pause()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.transport.toggle(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            self.transport.slider.keyPressEvent(event)

    def _restart(self) -> None:
        self.transport.reset(2 ** int(self.disks.value()) - 1)

    def _show(self, step: int, seconds: float) -> None:
        disks, goal = int(self.disks.value()), self.goal.value()
        flown = move_at(disks, min(step, self._step), "A", goal) if seconds and abs(step - self._step) == 1 else None
        if flown and step < self._step:
            flown = Move(flown.disk, flown.target, flown.source)
        self._step, move = step, move_at(disks, step, "A", goal)
        self.board.show_scene(Scene(position_at(disks, step, "A", goal), goal, 3, move), flown, seconds)
        self.caption.setText(move.in_words() if move else "Solved")
