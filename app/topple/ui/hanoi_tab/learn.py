"""Leads a student along the path of Learn, and remembers the progress."""

from dataclasses import asdict, replace
from random import Random

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from topple.hanoi.game import Game
from topple.hanoi.learn.progress import STEPS, TOWERS, Progress, read_progress
from topple.hanoi.learn.scenes import Scene, Script
from topple.hanoi.learn.writing import PUZZLE, Run, program_from, run_program
from topple.hanoi.solution import solve
from topple.ui.hanoi_tab.explanation import Explanation, Moment
from topple.ui.hanoi_tab.learn_steps import AnswerStep, SolveStep, WriteStep
from topple.ui.hanoi_tab.page_scroll import PageScroll
from topple.ui.preferences import Preferences
from topple.ui.widgets.inputs import Switch
from topple.ui.widgets.layout import button, column, frame, label, row, with_role

_TITLES = {"solve": "1  Solve", "write": "2  Write", "answer": "3  Answer"}
_LEADS = {"solve": "solve it yourself", "write": "write the recursion", "answer": "answer questions"}
_FINISHED = "✓  You have finished Learn. Answer more questions, or leave and try 64 disks."
_UNRUN = Scene(PUZZLE.start, None, "Your program will run here", remark="It is called as hanoi(3, A, B, C).")


class LearnPanel(Explanation):
    """Shows one step of the path, and asks the tab for the game or the script that goes with it."""

    game_wanted = Signal(object)  # A Solution to play.
    script_wanted = Signal(object)  # A Script to put on the pegs and the slider.

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._preferences, self.rng = preferences, Random()
        self.progress = read_progress(preferences.get("learn", dict[str, object]()))
        self.step, self._disks = STEPS[0], TOWERS[0]
        self._run: Run | None = None
        self.question = self.progress.next_question(self.rng)
        self._given: str | None = None
        self._held: str | None = None
        self.steps = Switch("Step", _TITLES, self.go_to)
        self.solving, self.writing = SolveStep(), WriteStep(self._edit, self._run_program)
        self.answering = AnswerStep(self._answer)
        self._pages: dict[str, QWidget] = dict(zip(STEPS, (self.solving, self.writing, self.answering), strict=True))
        self.finished = label(_FINISHED, "good strong", wrap=True)
        self.next = button("", self._go_on, "Enter", "primary")
        self.again = button("Start over", self._start_over, "Forget the progress, and begin with 2 disks")
        self._scroll = PageScroll("Learn")
        pages = column(self.solving, self.writing, self.answering, self.finished, grow=self.writing)
        pages.addStretch(0)
        self._scroll.hold(frame(pages))
        buttons = row(self.next, self.again, grow=self.next)
        self.setLayout(column(self.steps, self._scroll, buttons, spacing=10, grow=self._scroll))
        self.writing.tree.pressed.connect(self._go_to_call)

    def resume(self) -> None:
        """Open the first step that is not finished."""
        self.go_to(self.progress.next_step)

    def go_to(self, step: str) -> None:
        """Open one of the steps."""
        self.step = step
        self.steps.show_value(step)
        for name, page in self._pages.items():
            page.setVisible(name == step)
        if step == "solve":
            self._play(self.progress.next_tower)
        elif step == "write":
            self._show_program()
        else:
            self._ask()
        self.take_focus()

    def take_focus(self) -> None:
        """Give the keys to what the student needs next. In a game, the tab has given them to the board."""
        if self.next.isVisible():
            self.next.setFocus()
        elif self.step == "write":
            self.writing.menus["base"].setFocus()
        elif self.step == "answer":
            self.answering.options[0].setFocus()

    def show_moment(self, moment: Moment) -> None:
        if self.step == "write" and self._run:
            self.writing.show_run(self._run, moment.step)

    def show_game(self, game: Game) -> None:
        """Note a solved tower, and offer what comes after it."""
        is_solved = not game.moves_left
        progress = self.progress.with_tower(self._disks) if is_solved else self.progress
        following = f"Next: {self._disks + 1} disks" if self._disks < TOWERS[-1] else _lead(progress)
        self._keep(progress, following if is_solved else "")
        self.solving.show_towers(progress, self._disks)
        self.take_focus()

    def select_peg(self, peg: str) -> None:
        """Take a peg that was clicked or typed as an answer, or as half of one."""
        if self.step == "answer" and self._given is None:
            if isinstance(outcome := self.question.take_peg(self._held, peg), str):
                self._answer(outcome)
            else:
                self._held = outcome.scenes[0].held
                self.script_wanted.emit(outcome)

    def _play(self, disks: int) -> None:
        self._disks = disks
        self.game_wanted.emit(solve(disks))

    def _edit(self) -> None:
        self._keep(replace(self.progress, choices=self.writing.choices))
        self._show_program()

    def _show_program(self) -> None:
        self._run = None
        self._keep(self.progress)
        self.writing.show_choices(self.progress.choices)
        self.script_wanted.emit(Script(PUZZLE, (_UNRUN,)))

    def _run_program(self) -> None:
        self._run = run = run_program(program_from(self.progress.choices))
        progress = replace(self.progress, has_written=self.progress.has_written or run.solves)
        self._keep(progress, _lead(progress) if run.solves else "")
        self.script_wanted.emit(run.script)
        if run.solves:
            self.take_focus()

    def _go_to_call(self, path: tuple[int, ...], to_end: bool) -> None:
        if self._run:
            debugger = self._run.debugger
            self.jumped.emit((debugger.exit(path) if to_end else debugger.entry(path)).step)

    def _ask(self) -> None:
        self.question, self._given, self._held = self.progress.next_question(self.rng), None, None
        self._keep(self.progress)
        self.answering.show_question(self.question, None, self.progress)
        self.script_wanted.emit(self.question.asking())

    def _answer(self, given: str) -> None:
        if self._given is None:
            self._given, progress = given, self.progress.with_answer(given == self.question.answer)
            self._keep(progress, "Next question" if self._step_after(progress) == "answer" else _lead(progress))
            self.take_focus()  # Before the options are greyed, which would send the focus astray.
            self.answering.show_question(self.question, given, progress)
            self.script_wanted.emit(self.question.explaining(given))

    def _step_after(self, progress: Progress) -> str:
        return progress.next_step if progress.is_done(self.step) else self.step

    def _go_on(self) -> None:
        if self.step == "solve" and self._disks < TOWERS[-1]:
            self._play(self._disks + 1)
        else:
            self.go_to(self._step_after(self.progress))

    def _start_over(self) -> None:
        self._keep(Progress())
        self.resume()

    def _keep(self, progress: Progress, following: str = "") -> None:
        """Save and show the progress. `following` names the button that leads on, which is hidden for ""."""
        if progress != self.progress:
            self.progress = progress
            self._preferences.set("learn", asdict(progress))
        for step, each in self.steps.buttons.items():
            each.setText(_TITLES[step] + ("  ✓" if progress.is_done(step) else ""))
        with_role(self.writing.run, "" if following else "primary")
        if self.next.hasFocus() and not following:
            self._scroll.setFocus()  # Qt might give it to the box for the disks, which would swallow the pegs' keys.
        policy = self.next.sizePolicy()
        policy.setRetainSizeWhenHidden(progress.is_finished)  # Or "Start over" would slide under a second click.
        self.next.setSizePolicy(policy)
        self.next.setText(following)
        self.next.setVisible(bool(following))
        self.finished.setVisible(progress.is_finished and self.step == STEPS[-1])
        self.again.setVisible(progress.is_finished)


def _lead(progress: Progress) -> str:
    return f"Next: {_LEADS[progress.next_step]}"
