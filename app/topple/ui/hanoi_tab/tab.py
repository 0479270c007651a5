"""The Hanoi tab. It scrubs a solution or somebody's list of moves, or hands the disks to the player."""

import random
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QMenu, QPushButton, QStackedWidget

from topple.common.choices import LIST_SUFFIXES
from topple.common.errors import ToppleError
from topple.common.number_format import format_count
from topple.hanoi.game import move_between, random_puzzle
from topple.hanoi.notation import read_moves
from topple.hanoi.review import Review, guess_disks, read_text, review
from topple.hanoi.rules import Move, after, is_tower, top_disk
from topple.hanoi.solution import Solution, is_plain, large_moves, solve
from topple.ui.commands import Command, Tab
from topple.ui.hanoi_tab.board import Board, Scene
from topple.ui.hanoi_tab.explanations import NAMES, Explanations
from topple.ui.hanoi_tab.play import PlayBar
from topple.ui.hanoi_tab.ruler import Ruler
from topple.ui.hanoi_tab.setup import MOST_DISKS, PuzzleBar, PuzzleDialog
from topple.ui.hanoi_tab.transport import Transport
from topple.ui.preferences import Preferences
from topple.ui.widgets.banner import Banner
from topple.ui.widgets.dialogs import ask_to_open, ask_to_save
from topple.ui.widgets.layout import button, column, frame, label, row, with_role
from topple.ui.widgets.pictures import save_picture

_PEG_KEYS: dict[int, str] = {Qt.Key.Key_1: "A", Qt.Key.Key_2: "B", Qt.Key.Key_3: "C"}
_TRAIL = 200  # Moves drawn on the map.
_RULES = {
    (3, "cyclic"): "Disks may only go from A to B, from B to C, and from C to A.",
    (3, "adjacent"): "Disks may only go to the next peg.",
    (4, "classic"): "The Frame–Stewart solution, which is proved shortest for 4 pegs.",
}
_UNPROVED = "The Frame–Stewart solution: the shortest known, but proved shortest only for 4 pegs."


class HanoiTab(Tab):
    gestures = (
        ("Space, Shift+Space", "Play forwards, backwards"),
        ("Left, Right, wheel", "One move"),
        ("PageUp, PageDown", "A sixteenth of the way"),
        ("Home, End", "The start, the goal"),
        ("Shift+drag", "Drag the slider finely; with Ctrl, move by move"),
        ("+, -, wheel on the ruler", "Zoom the ruler"),
        ("1, 2, 3", "Pick up and put down a disk"),
        ("H", "Hint"),
    )

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.board, self.transport, self.ruler, self.banner = Board(), Transport(), Ruler(), Banner()
        self.puzzle, self.explanations, self.play = PuzzleBar(), Explanations(preferences), PlayBar(preferences)
        self.caption, self.remark = label(role="title"), label(role="muted", wrap=True)
        for text in (self.caption, self.remark):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
            text.setMinimumWidth(1)
        self.play_button = button("Play it yourself", self.take_over, "Take over from this step (Ctrl+P)")
        self.to_wasted = button("First wasted move", lambda: self._go_to_fault(wasted=True))
        self.to_illegal = button("Illegal move", lambda: self._go_to_fault(wasted=False))
        self._close_list = button("Close the list", lambda: self.set_puzzle(self.solution))
        faults = row(None, self.to_wasted, self.to_illegal, self._close_list, None)
        self._bottom = QStackedWidget()
        self._bottom.addWidget(frame(column(self.ruler, self.transport, spacing=0)))
        self._bottom.addWidget(self.play)
        self._bottom.setFixedHeight(self.ruler.height() + 34 + 2 * self.fontMetrics().height())
        pegs = column(self.caption, self.remark, faults, self.board, margin=6, spacing=2, grow=self.board)
        self.picture = frame(row(pegs, self.explanations, spacing=0, grow=pegs), "page")
        top = row(
            self.puzzle, self._more_button(), self.play_button, None, self.explanations.switch, margin=8, spacing=10
        )
        bars = frame(top, "top"), frame(column(self._bottom, margin=6), "bar")
        self.setLayout(column(self.banner, bars[0], self.picture, bars[1], spacing=0, grow=self.picture))
        self.setFocusProxy(self.transport.slider)
        self.transport.stepped.connect(self._show_step)
        for jumped in (self.ruler.moved, self.explanations.jumped):
            jumped.connect(self.transport.go_to)
        self.explanations.highlighted.connect(self.board.highlight)
        self.explanations.map.chart.chosen.connect(self._choose_on_map)
        self.puzzle.chosen.connect(self.set_puzzle)
        self.puzzle.finished.connect(self.setFocus)
        self.board.touched.connect(self._touch)
        self.play.changed.connect(self._show_game)
        self.play.handed_back.connect(lambda: self._start_from(self.play.game.position))
        self.play.quit.connect(lambda: self.set_puzzle(self.solution, self.transport.step * (not self.listed)))
        self.listed: Review | None = None
        self.set_puzzle(solve(6))

    @property
    def is_playing(self) -> bool:
        return self._bottom.currentWidget() is self.play

    def commands(self) -> list[Command]:
        def playing() -> bool:
            return self.is_playing

        return [
            Command("&File", "Save &picture…", "Ctrl+S", self._save_picture),
            Command("&Edit", "&Undo move", "Ctrl+Z", partial(self.play.rewind, 1), playing),
            Command("&Edit", "&Redo move", "Ctrl+Shift+Z or Ctrl+Y", partial(self.play.rewind, -1), playing),
            Command("&Edit", "&Copy position", "Ctrl+C", self._copy_position),
            Command("&Edit", "Go to &step", "Ctrl+G", self.transport.focus_entry, lambda: not self.is_playing),
            Command("&Puzzle", "&Play it yourself", "Ctrl+P", self.take_over, self.play_button.isEnabled),
            *self._puzzle_commands(),
            *(
                Command("&View", f"&{text}", f"F{n}", partial(self.explanations.toggle, name))
                for n, (name, text) in enumerate(NAMES.items(), 2)
            ),
        ]

    def _puzzle_commands(self) -> list[Command]:
        return [
            Command("&Puzzle", "&Start and goal…", "Ctrl+E", self._ask_for_puzzle),
            Command("&Puzzle", "&Random puzzle", "Ctrl+R", self._set_random_puzzle),
            Command(
                "&Puzzle", "Paste a &list of moves", "Ctrl+V", lambda: self.show_list(QGuiApplication.clipboard().text)
            ),
            Command("&Puzzle", "&Open a list of moves…", "Ctrl+L", self._ask_for_list),
        ]

    def _more_button(self) -> QPushButton:
        more = with_role(QPushButton("Other puzzles"), "menu")
        more.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        more.setMenu(menu := QMenu(more))
        for command in self._puzzle_commands():
            menu.addAction(command.text, command.run)
        return more

    def shut_down(self) -> None:
        self.transport.pause()
        self.play.timer.stop()

    def set_puzzle(self, solution: Solution, step: int = 0, listed: Review | None = None) -> None:
        """With `listed`, its moves are on the slider, and the solution is what they are held against."""
        self.solution, self.listed = solution, listed
        self.play.timer.stop()
        self.banner.hide()
        self._bottom.setCurrentIndex(0)
        self.puzzle.show_puzzle(solution)
        self.play_button.setEnabled(is_plain(solution))
        self.to_wasted.setVisible(listed is not None and listed.wasted_step is not None)
        self.to_illegal.setVisible(listed is not None and listed.illegal is not None)
        self._close_list.setVisible(listed is not None)
        rules = _RULES.get((solution.pegs, solution.rules), "" if solution.is_proved_shortest else _UNPROVED)
        goal = "" if is_tower(solution.goal) else "The dashed outlines are the goal."
        self._tell(" ".join(listed.in_words()) if listed else rules or goal)
        total = (listed or solution).total_moves
        self.ruler.reset(listed.large_moves if listed else partial(large_moves, solution), total, len(solution.start))
        self.transport.reset(total, step)

    def take_over(self) -> None:
        self.transport.pause()
        position = self.board.scene.position
        self._bottom.setCurrentWidget(self.play)
        for each in (self.to_wasted, self.to_illegal, self._close_list):
            each.hide()
        self.play_button.setEnabled(False)
        self._tell("")
        self.play.begin(self.solution.start if position == self.solution.goal else position, self.solution.goal)
        self.board.setFocus()

    def show_list(self, read: Callable[[], str]) -> None:
        try:
            start = self.solution.start if is_plain(self.solution) else "A" * len(self.solution.start)
            listing = read_moves(read(), start)
        except ToppleError as error:
            self.banner.complain(str(error))
            return
        goal = None if is_tower(start) and is_tower(self.solution.goal) else self.solution.goal
        if goal is None and (disks := guess_disks(listing)) and len(start) != disks <= MOST_DISKS:
            start = start[0] * disks
            listing.remarks.append(f"It seems to be for {format_count(disks, 'disk')}.")
        listed = review(listing, start, goal)
        self.set_puzzle(Solution(start, listed.goal), 0, listed)

    def open_list(self, path: Path) -> None:
        self.show_list(partial(read_text, path))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _PEG_KEYS:
            self._touch(_PEG_KEYS[event.key()])
        elif self.is_playing:
            if event.key() == Qt.Key.Key_H:
                self.play.give_hint()
            elif event.key() == Qt.Key.Key_Escape and self.play.held:
                self.play.touch(self.play.held)
        elif event.key() == Qt.Key.Key_Space:
            self.transport.toggle(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            self.ruler.keyPressEvent(event)
            self.transport.slider.keyPressEvent(event)

    def _touch(self, peg: str) -> None:
        position = self.board.scene.position
        if self.play_button.isEnabled() and top_disk(position, peg) and position != self.solution.goal:
            self.take_over()
        if self.is_playing:
            self.play.touch(peg)

    def _choose_on_map(self, position: str) -> None:
        if self.is_playing and self.play.game.made and self.play.game.left:
            self._tell("That would end your game. To start from a point of the map, stop playing first.")
        else:
            self._start_from(position)

    def _start_from(self, position: str) -> None:
        """On the slider if the solution passes through it; else as the start of a new one."""
        step = self.solution.find(position)
        self.set_puzzle(Solution(position, self.solution.goal) if step is None else self.solution, step or 0)
        self.transport.slider.setFocus()

    def _show_step(self, step: int, seconds: float) -> None:
        route, listed = self.listed or self.solution, self.listed
        position, move = route.position_at(step), route.move_at(step)
        caption, role = move.in_words() if move else "Solved" if position == route.goal else "The list ends here", ""
        trail: list[str] = []
        if listed:
            first = max(step - _TRAIL, 0)
            trail = list(accumulate(listed.legal[first:step], after, initial=listed.position_at(first)))
            if step == listed.wasted_step:
                caption, role = f"{caption}: wasted", "bad"
            elif listed.illegal and not move:
                caption, role, move = f"Illegal: {listed.reason}", "bad", Move(0, *listed.illegal[2:])
        self._show(Scene(position, route.goal, route.pegs, move), caption, role, seconds)
        self.ruler.show_step(step)
        self.explanations.show_step(self.solution, step, trail)

    def _show_game(self) -> None:
        play, game = self.play, self.play.game
        self._show(Scene(game.position, game.goal, 3, play.arrow, play.held), play.caption, play.role, 0.22)
        self.explanations.show_step(Solution(game.position, game.goal), 0, game.positions[: game.made + 1][-_TRAIL:])

    def _show(self, scene: Scene, caption: str, role: str, seconds: float) -> None:
        flown = move_between(self.board.scene.position, scene.position) if seconds else None
        self.board.show_scene(scene, flown, seconds)
        with_role(self.caption, f"title {role}".strip()).setText(caption)

    def _tell(self, remark: str) -> None:
        self.remark.setText(remark)
        self.remark.setVisible(bool(remark))

    def _go_to_fault(self, wasted: bool) -> None:
        if self.listed:
            self.transport.go_to((self.listed.wasted_step or 0) if wasted else self.listed.total_moves)

    def _set_random_puzzle(self) -> None:
        self.set_puzzle(random_puzzle(len(self.solution.start), random.Random()))

    def _ask_for_puzzle(self) -> None:
        shown = self.board.scene if self.solution.pegs == 3 else Scene("A" * len(self.solution.start), "B")
        PuzzleDialog(
            self, shown.position, shown.goal[0] if is_tower(shown.goal) else shown.goal, self.set_puzzle
        ).open()

    def _ask_for_list(self) -> None:
        for path in ask_to_open(self, "Open a list of moves", "Text", LIST_SUFFIXES)[:1]:
            self.open_list(path)

    def _copy_position(self) -> None:
        QGuiApplication.clipboard().setText(self.board.scene.position)
        self.banner.tell(f"Copied {self.board.scene.position}: each disk's peg, largest disk first.")

    def _save_picture(self) -> None:
        if path := ask_to_save(self, "Save a picture", Path("hanoi"), {".png": "PNG picture", ".svg": "SVG drawing"}):
            try:
                with self.explanations.map.without_controls():
                    save_picture(self.picture, path)
            except ToppleError as error:
                self.banner.complain(str(error))
            else:
                self.banner.tell(f"Saved {path}.")
