"""Assembles the Hanoi tab, which steps through a solution or a list of moves, or lets the user play."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from topple.hanoi.assignment import Assignment
from topple.hanoi.game import move_between, random_puzzle
from topple.hanoi.place import FIRST_PUZZLE, place_fields, read_place
from topple.hanoi.remarks import remark_on
from topple.hanoi.rules import PEGS, Move, apply_move, top_disk
from topple.hanoi.solution import Solution, large_moves
from topple.ui.commands import Command, Tab, group
from topple.ui.hanoi_tab.board import Board, BoardState
from topple.ui.hanoi_tab.explanation import Moment
from topple.ui.hanoi_tab.explanations import Explanations
from topple.ui.hanoi_tab.figures import FIGURE_NAMES, save_figure, save_page
from topple.ui.hanoi_tab.play import PlayBar
from topple.ui.hanoi_tab.projector import Projector
from topple.ui.hanoi_tab.ruler import Ruler
from topple.ui.hanoi_tab.setup import MAX_WINDOW_DISKS, PuzzleBar, saved_place
from topple.ui.hanoi_tab.sources import Sources
from topple.ui.hanoi_tab.transport import Transport
from topple.ui.preferences import Preferences
from topple.ui.widgets.banner import Banner
from topple.ui.widgets.bars import WrappingBar
from topple.ui.widgets.dialogs import FileDialogs
from topple.ui.widgets.focus import chain_tab_order
from topple.ui.widgets.layout import button, column, frame, label, row, with_role
from topple.ui.widgets.live_label import LiveLabel

if TYPE_CHECKING:
    from topple.hanoi.learn.scenes import Script
    from topple.hanoi.review import Review
    from topple.ui.hanoi_tab.marking import MarkingPanel

_PEG_KEYS: dict[int, str] = {first + n: peg for first in (Qt.Key.Key_1, Qt.Key.Key_A) for n, peg in enumerate(PEGS)}
_INVITATION = "Drag the slider below to move the tower to peg B, or click Learn"
_NO_SLIDER = "The slider comes back when there are moves to go through."
_SMALLEST = QSize(720, 440)
_TRAIL_MOVES = 200  # Moves drawn on the map.


class HanoiTab(Tab):
    """Connects the board, the step controls, the explanations and the game.

    `solution` is the current puzzle, and `reviewed` is the list of moves that is shown in its place, if any.
    In Learn, the board shows a game or a script of the lesson's.
    """

    gestures = (
        ("Space, Shift+Space", "Play forwards, backwards"),
        ("Left, Right, wheel", "One move"),
        ("PageUp, PageDown", "A sixteenth of the way"),
        ("Home, End", "The start, the goal"),
        ("Shift+drag", "Drag the slider finely; with Ctrl, move by move"),
        ("+, -, wheel on the ruler", "Zoom the ruler"),
        ("A, B, C or 1, 2, 3", "Pick up and put down a disk"),
        ("H", "Hint"),
    )

    def __init__(self, preferences: Preferences, remember: bool = True) -> None:
        super().__init__()
        self._preferences, self._remember = preferences, remember
        place = saved_place(preferences) if remember else {}
        self._dialogs = FileDialogs(self, preferences, "hanoi folder")
        self.board, self.transport, self.ruler, self.banner = Board(), Transport(), Ruler(), Banner()
        self.puzzle, self.play = PuzzleBar(), PlayBar(preferences)
        self.explanations = Explanations(preferences, self._dialogs)
        self._sources = Sources(self._dialogs, lambda: self.board.scene)
        self.marking_button = self._sources.marking_button
        self.caption = LiveLabel("title", Qt.AlignmentFlag.AlignCenter)
        self.remark = label(role="muted", wrap=True)
        self.remark.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.remark.setContentsMargins(24, 0, 24, 0)
        self.play_button = button("Play it yourself", self.take_over, "Take over from this step (Ctrl+P)")
        self.learn_button = button("Learn", self.toggle_learn, "Solve it, write the recursion, test yourself (Ctrl+K)")
        self.learn_button.setCheckable(True)
        self._before_learn: tuple[Solution, int, Review | None] | None = None  # What to go back to, while in Learn.
        self._script: Script | None = None
        self._is_calm = False  # Whether the slider has never been touched.
        self._caption = ""
        self._placed: int | None = None
        self._arrange(preferences)
        self._connect()
        self.reviewed: Review | None = None
        self.set_puzzle(*read_place(place, MAX_WINDOW_DISKS))
        if place.get("played"):
            self.puzzle.note_played(FIRST_PUZZLE)
        if place.get("learning"):
            self.toggle_learn()
        elif (not place or place.get("calm")) and self.solution == FIRST_PUZZLE and not self.explanations.shown:
            self._set_calm(True)
            self.transport.go_to(0)

    def _arrange(self, preferences: Preferences) -> None:
        self._bottom = QStackedWidget()
        self._bottom.addWidget(frame(column(self.ruler, self.transport, spacing=0)))
        self._bottom.addWidget(self.play)
        self._bottom.addWidget(frame(row(None, label(_NO_SLIDER, "muted"), None)))
        policy = self.ruler.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # So that nothing jumps when the first drag brings it out.
        self.ruler.setSizePolicy(policy)
        self._bottom.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        pegs = frame(column(self.caption, self.remark, self.board, margin=6, spacing=2, grow=self.board))
        self.projector = Projector(self, pegs, self.explanations, preferences)
        splitter, bar = self.projector.splitter, frame(column(self._bottom, margin=6), "bar")
        self.picture = frame(page := column(spacing=0), "page")
        controls = row(self.puzzle, self._sources, self.play_button, self.learn_button, spacing=8)
        top = WrappingBar(frame(controls), self.explanations.switch)
        self.setLayout(column(self.banner, with_role(top, "top"), self.picture, spacing=0, grow=self.picture))
        page.addWidget(splitter, 1)  # Last, so that Qt styles all that is in them once less.
        page.addWidget(bar)
        self.setMinimumSize(_SMALLEST)  # Set outright, or large text would keep the window from shrinking.
        self._chain_tab_order = partial(chain_tab_order, top, splitter, bar)

    def _connect(self) -> None:
        self.transport.stepped.connect(self._show_step)
        for jumped in (self.ruler.moved, self.explanations.jumped):
            jumped.connect(self.transport.go_to)
        self.explanations.highlighted.connect(self.board.highlight)
        self.explanations.highlighted.connect(lambda: self._show_placed(self._placed))  # A call has its own caption.
        self.explanations.placed.connect(self._show_placed)
        self.explanations.built.connect(self._connect_page)
        self.puzzle.chosen.connect(self._choose_puzzle)
        self.puzzle.finished.connect(self.take_focus)
        self._sources.typed.connect(self._take_typed_puzzle)
        self._sources.random_wanted.connect(self._set_random_puzzle)
        self._sources.pasted.connect(self.paste_list)
        self._sources.opened.connect(self.open_lists)
        self.board.peg_selected.connect(self._select_peg)
        self.play.changed.connect(self._show_game)
        self.play.solve_requested.connect(lambda: self._go_to_position(self.play.game.position))
        self.play.quit.connect(lambda: self._show_route(self.solution, self.transport.step, self.reviewed))

    def _connect_page(self, name: str) -> None:
        if name == "map":
            self.explanations.map.chart.chosen.connect(self._choose_on_map)
        elif name == "learn":
            self.explanations.learn.game_wanted.connect(self._play_lesson)
            self.explanations.learn.script_wanted.connect(self._show_script)
        elif name == "marking":
            self.marking.chosen.connect(self._show_review)
            self.marking.closed.connect(lambda: self.set_puzzle(self._own_puzzle))
        self._chain_tab_order()

    @property
    def marking(self) -> "MarkingPanel":
        return self.explanations.marking

    def take_focus(self) -> None:
        (self.board if self.is_playing else self.transport.slider).setFocus()
        if self.is_learning:
            self.explanations.learn.take_focus()

    @property
    def is_learning(self) -> bool:
        return self._before_learn is not None

    @property
    def is_playing(self) -> bool:
        return self._bottom.currentWidget() is self.play

    def commands(self) -> list[Command]:
        def playing() -> bool:
            return self.is_playing

        return [
            Command("&File", "Save &picture…", "Ctrl+S", self._save_picture, begins_group=True),
            Command("&File", "Save the &tree or the map…", "Ctrl+Shift+S", self._save_figure, self._has_figure),
            Command("&Edit", "&Undo move", "Ctrl+Z", partial(self.play.rewind, 1), playing),
            Command("&Edit", "&Redo move", "Ctrl+Shift+Z or Ctrl+Y", partial(self.play.rewind, -1), playing),
            Command("&Edit", "&Copy position", "Ctrl+C", self._copy_position, begins_group=True),
            Command("&Edit", "Go to &step", "Ctrl+G", self.transport.focus_entry, lambda: not self.is_playing),
            Command("&Puzzle", "L&earn", "Ctrl+K", self.toggle_learn),
            Command("&Puzzle", "&Play it yourself", "Ctrl+P", self.take_over, self.play_button.isEnabled),
            *self._sources.commands,
            *self.explanations.commands(),
            *group(*self.projector.commands()),
        ]

    def may_close(self) -> bool:
        return not self.explanations.is_marking or self.marking.may_forget()

    def shut_down(self) -> None:
        self.transport.pause()
        self.play.timer.stop()
        if self._remember:
            puzzle, step, _ = self._before_learn or (self.solution, self.transport.step, None)
            fields = place_fields(self._own_puzzle, 0) if self.explanations.is_marking else place_fields(puzzle, step)
            state = {"learning": self.is_learning, "calm": self._is_calm, "played": self.puzzle.is_left_by_game}
            self._preferences.set("hanoi place", fields | state)

    def toggle_learn(self) -> None:
        """Take up Learn where the student left it, or leave it for what was on show before."""
        if self._before_learn:
            self._show_route(*self._before_learn)
            self.take_focus()
            return
        self._before_learn = self.solution, self.transport.step, self.reviewed
        self.transport.pause()
        self._set_calm(False)
        self.banner.hide()
        self.learn_button.setChecked(True)
        self.learn_button.setText("Leave Learn")
        self.play_button.setEnabled(False)
        self.explanations.learn.resume()

    def _play_lesson(self, puzzle: Solution) -> None:
        self.transport.pause()
        self.solution, self.reviewed, self._script = puzzle, None, None
        self.puzzle.show_puzzle(puzzle)
        self.board.highlight(None)
        self._begin_game(puzzle.start)

    def _show_script(self, script: "Script") -> None:
        self.solution, self.reviewed, self._script = script.puzzle, None, script
        self.play.timer.stop()
        self.puzzle.show_puzzle(script.puzzle)
        total = len(script.scenes) - 1
        self._bottom.setCurrentIndex(0 if total else 2)
        self.ruler.reset(script.large_moves, total, len(script.puzzle.start))
        self.transport.reset(total, script.step)

    def _set_calm(self, is_calm: bool) -> None:
        self._is_calm = is_calm
        self.ruler.setVisible(not is_calm)

    def set_puzzle(self, solution: Solution, step: int = 0) -> None:
        """End any game, close any lists, and show a puzzle at a step."""
        if not self.may_close():
            self.puzzle.show_puzzle(self.solution)
            return
        self._own_puzzle = solution
        if self.explanations.is_marking:
            self.marking.forget()
        self._show_route(solution, step)

    def _choose_puzzle(self, solution: Solution) -> None:
        """Take the puzzle that was chosen in the bar. Lists that are open are marked against it."""
        if self.explanations.is_marking and solution.pegs == 3:
            self._own_puzzle = solution
            self.marking.mark(self._assignment())
        else:
            self.set_puzzle(solution)

    def _assignment(self) -> Assignment:
        return self.puzzle.assignment(self._own_puzzle)

    def _show_review(self, reviewed: "Review | None") -> None:
        """Put a list on the slider. For one that cannot be read, show the start of the puzzle that the rest solve."""
        others = (mark.review for mark in self.marking.marked.marks) if self.marking.marked else ()
        any_list = reviewed or next(filter(None, others), None)
        puzzle = Solution(any_list.start, any_list.goal, rules=any_list.rules) if any_list else self._own_puzzle
        if self.marking.marked and not reviewed:
            from topple.hanoi.review import without_moves

            reviewed = without_moves(puzzle)
        self._show_route(puzzle, 0, reviewed)

    def _show_route(self, solution: Solution, step: int, reviewed: "Review | None" = None) -> None:
        """End any game and show a puzzle at a step. With `reviewed`, the slider runs over that list's moves instead."""
        self.solution, self.reviewed = solution, reviewed
        self._before_learn = self._script = None
        self._set_calm(False)
        self.learn_button.setChecked(False)
        self.learn_button.setText("Learn")
        self.play.timer.stop()
        self.banner.hide()
        self._bottom.setCurrentIndex(2 if reviewed and not reviewed.listing.entries else 0)
        self.puzzle.show_puzzle(solution)
        self.play_button.setEnabled(True)
        self._show_remark(remark_on(solution))
        total = (reviewed or solution).total_moves
        self.ruler.reset(
            reviewed.large_moves if reviewed else partial(large_moves, solution), total, len(solution.start)
        )
        self.transport.reset(total, step)

    def take_over(self) -> None:
        """Let the user play on from the position shown, or from the start if that position is the goal."""
        self.transport.pause()
        position = self.board.scene.position
        if not self.explanations.is_marking:
            self.puzzle.note_played(self.solution)
        self._begin_game(self.solution.start if position == self.solution.goal else position)

    def _begin_game(self, position: str) -> None:
        self._bottom.setCurrentWidget(self.play)
        self.play_button.setEnabled(False)
        self._show_remark("")
        self.play.begin(self.solution, position, self.is_learning)
        self.board.setFocus()

    def paste_list(self, text: str) -> None:
        """Mark and show the moves in a text."""
        if self.may_close():
            self.marking.open_text(text, self._assignment())

    def open_lists(self, paths: Sequence[Path]) -> None:
        """Mark and show the moves in text files, or in those of a folder."""
        if paths and self.may_close():
            self._dialogs.remember(paths[0])
            self.marking.open_paths(paths, self._assignment())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (peg := _PEG_KEYS.get(event.key(), "?")) in PEGS[: self.solution.pegs]:
            self._select_peg(peg)
        elif self.is_playing:
            if event.key() == Qt.Key.Key_H:
                self.play.give_hint()
            elif event.key() == Qt.Key.Key_Escape and self.play.held:
                self.play.select_peg(self.play.held)
        elif event.key() == Qt.Key.Key_Space:
            self.transport.playback.take_key(event)
        else:
            self.ruler.keyPressEvent(event)
            self.transport.playback.take_key(event)

    def _select_peg(self, peg: str) -> None:
        """Pass a chosen peg to the game, and first start a game if the peg has a disk to pick up."""
        position = self.board.scene.position
        if (
            self.play_button.isEnabled()
            and not self.explanations.is_marking
            and top_disk(position, peg)
            and position != self.solution.goal
        ):
            self.take_over()
        if self.is_playing:
            self.play.select_peg(peg)
        elif self.is_learning:
            self.explanations.learn.select_peg(peg)

    def _choose_on_map(self, position: str) -> None:
        """Go to a position that was clicked on the map, unless that would end a game in progress."""
        if self.is_playing and self.play.game.moves_made and self.play.game.moves_left:
            self._show_remark("That would end your game. To start from a point of the map, stop playing first.")
        else:
            self._go_to_position(position)

    def _go_to_position(self, position: str) -> None:
        """Go to a position's step if the solution passes through it, and otherwise solve anew from there."""
        step = self.solution.find(position)
        self.set_puzzle(replace(self.solution, start=position) if step is None else self.solution, step or 0)
        self.transport.slider.setFocus()

    def _show_step(self, step: int, seconds: float) -> None:
        """Update the board, the ruler and the explanations for a step of the solution, the list or the script."""
        self.ruler.show_step(step)
        if self._script:
            scene = self._script.scenes[step]
            board = BoardState(scene.position, self.solution.goal, arrow=scene.arrow, held=scene.held)
            self.explanations.show_moment(Moment(self.solution, step, is_learning=True))
            self._show(board, scene.caption, scene.tone, seconds)
            self._show_remark(scene.remark or " ")
            self.board.highlight(scene.lit)
            return
        route, reviewed = self.reviewed or self.solution, self.reviewed
        position, move = route.position_at(step), route.move_at(step)
        caption, role = move.in_words() if move else "Solved" if position == route.goal else "The list ends here", ""
        trail: list[str] = []
        if reviewed:
            first = max(step - _TRAIL_MOVES, 0)
            trail = list(accumulate(reviewed.legal[first:step], apply_move, initial=reviewed.position_at(first)))
            if not reviewed.listing.entries:
                caption = "No moves were read"
            elif reviewed.ends_on_wrong_peg:
                caption, role = (caption, role) if move else ("A perfect tower, on the wrong peg", "bad")
            elif step == reviewed.wasted_step:
                caption, role = f"{caption}: wasted", "bad"
            elif (illegal := reviewed.illegal) and not move:
                caption, role, move = f"Illegal: {reviewed.reason}", "bad", Move(0, illegal.source, illegal.target)
        if self._is_calm and step:
            self._set_calm(False)
        elif self._is_calm:
            caption, move = _INVITATION, None
        self._show(BoardState(position, route.goal, route.pegs, move), caption, role, seconds)
        self.explanations.show_moment(Moment(self.solution, step, trail, reviewed))

    def _show_game(self) -> None:
        play, game = self.play, self.play.game
        self._show(
            BoardState(game.position, game.goal, self.solution.pegs, play.arrow, play.held),
            play.caption,
            play.role,
            0.22,
        )
        trail = game.positions[: game.moves_made + 1][-_TRAIL_MOVES:]
        self.explanations.show_moment(Moment(play.solution, 0, trail, is_playing=True, is_learning=self.is_learning))
        if self.is_learning:
            self.explanations.learn.show_game(game)

    def _show(self, scene: BoardState, caption: str, role: str, seconds: float) -> None:
        """Show a board state and its caption. If one disk has moved, it is animated over `seconds`."""
        animated_move = move_between(self.board.scene.position, scene.position) if seconds else None
        self.board.show_scene(scene, animated_move, seconds)
        self._caption = caption
        with_role(self.caption, f"title {role}".strip())
        self._show_placed(self._placed)

    def _show_placed(self, count: int | None) -> None:
        """Show only the `count` largest disks, as the binary restore places them, or all of them for None."""
        self._placed, disks = count, len(self.board.scene.position)
        self.board.show_placed(count)
        caption = self.board.call.caption if self.board.call else self._caption
        self.caption.setText(caption if count is None else f"Restoring the step: {count} of {disks} disks placed")

    def _show_remark(self, remark: str) -> None:
        self.remark.setText(remark)
        self.remark.setVisible(bool(remark))
        with_role(self.remark, "" if self.is_learning else "muted")

    def _set_random_puzzle(self) -> None:
        self.puzzle.note_set_by_user()
        self.set_puzzle(random_puzzle(len(self.solution.start), random.Random()))

    def _take_typed_puzzle(self, solution: Solution) -> None:
        self.puzzle.note_set_by_user()
        self._choose_puzzle(solution)

    def _copy_position(self) -> None:
        QGuiApplication.clipboard().setText(self.board.scene.position)
        self.banner.show_notice(f"Copied {self.board.scene.position}: each disk's peg, largest disk first.")

    def _has_figure(self) -> bool:
        return self.explanations.shown in FIGURE_NAMES

    def _save_figure(self) -> None:
        save_figure(self.explanations, self._dialogs, self.banner)

    def _save_picture(self) -> None:
        save_page(self.picture, self.explanations, self.transport, self._dialogs, self.banner)
