"""Lays out the three steps of Learn: the towers to solve, the program's menus, and a question's options."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QWidget

from topple.hanoi.learn.progress import RIGHT_TO_FINISH, TOWERS, Progress
from topple.hanoi.learn.questions import HOW_TO, Question
from topple.hanoi.learn.writing import MENUS, Run, program_from
from topple.ui.hanoi_tab.call_tree import CallTree
from topple.ui.theme import code_font
from topple.ui.widgets.inputs import Choice
from topple.ui.widgets.layout import button, column, frame, label, row, with_role

_MOST_OPTIONS, _LOWEST_TREE = 4, 96
_LINES = {  # The menu's name, and the code before and after it.
    "base": ("Base case", "if", ""),
    "first": ("Arguments of the first call", "hanoi(n-1,", ")"),
    "move": ("Pegs of the move", "move n from", ""),
    "second": ("Arguments of the second call", "hanoi(n-1,", ")"),
}


class SolveStep(QWidget):
    """Gives the rules, and lists the towers to solve."""

    def __init__(self) -> None:
        super().__init__()
        self.towers = {disks: label() for disks in TOWERS}
        rules = "Move the whole tower from A to B, one disk at a time, and never a larger disk onto a smaller one."
        how = "Drag a disk, or press the letter of its peg and then that of another. Stuck? Press Hint, or H."
        words = label("Solve it yourself", "heading"), label(rules, wrap=True), label(how, "muted", True)
        self.setLayout(column(*words, *self.towers.values()))

    def show_towers(self, progress: Progress, playing: int) -> None:
        for index, (disks, each) in enumerate(self.towers.items()):
            mark, role = ("✓", "good") if index < progress.towers else ("○", "")
            with_role(each, f"{role} strong" if disks == playing else role or "muted").setText(f"{mark}  {disks} disks")


class WriteStep(QWidget):
    """Shows the recursion with a menu in each gap, and the call tree of its last run."""

    def __init__(self, edited: Callable[[], object], run: Callable[[], object]) -> None:
        super().__init__()
        names = {"order": "Order of the lines"} | {name: line[0] for name, line in _LINES.items()}
        self.menus = {
            name: Choice(names[name], {text: text for text in menu}, lambda _: edited()) for name, menu in MENUS.items()
        }
        self.lines = {}
        for name, (_, before, after) in _LINES.items():
            self.lines[name] = frame(row(_code(f"  {before}"), self.menus[name], _code(after), None, margin=2))
        self._body = column(*self.lines.values(), spacing=0)
        self.run, self.tree = button("Run", run, "Run it on 3 disks", role="primary"), CallTree()
        self.tree.setMinimumHeight(_LOWEST_TREE)
        task = "It must move n disks from peg src to peg dst, by way of via. Choose from the menus, and run it."
        order = row(label("Line order", "muted"), self.menus["order"], None, self.run)
        heading = label("Write the recursion", "heading"), label(task, wrap=True)
        code = column(_code("hanoi(n, src, dst, via):"), self._body, spacing=2)
        self.setLayout(layout := column(*heading, code, order, self.tree, spacing=6, grow=self.tree))
        layout.addStretch(0)  # It takes what is left while the tree is hidden.

    @property
    def choices(self) -> dict[str, str]:
        return {name: menu.value() for name, menu in self.menus.items()}

    def show_choices(self, choices: Mapping[str, str]) -> None:
        """Set the menus, put the lines in their order, and take the last run away."""
        for name, text in choices.items():
            self.menus[name].show_value(text)
        order = ("base", *program_from(choices).body)
        for name in order:
            self._body.removeWidget(self.lines[name])
            self._body.addWidget(with_role(self.lines[name], ""))
        controls = [*(self.menus[name] for name in order), self.menus["order"], self.run, self.tree]
        for before, after in pairwise(controls):
            QWidget.setTabOrder(before, after)
        self.tree.hide()

    def show_run(self, run: Run, step: int) -> None:
        """Light the line and the calls that make the move after `step` moves."""
        lit, role = run.line_at(step), "tips" if run.script.scenes[step].tone == "bad" else "suggestion"
        for name, line in self.lines.items():
            with_role(line, role if name == lit else "")
        self.tree.show()
        self.tree.show_stop(run.debugger, run.debugger.at_move(step))


class AnswerStep(QWidget):
    """Offers a question's options, and keeps the score."""

    def __init__(self, answered: Callable[[str], object]) -> None:
        super().__init__()
        self._answered = answered
        self.heading, self.how_to, self.score = label(role="heading", wrap=True), label("", "muted", True), label()
        self.options = [button("", partial(self._press, index)) for index in range(_MOST_OPTIONS)]
        self.setLayout(column(self.heading, self.how_to, *self.options, self.score, spacing=6))

    def show_question(self, question: Question, given: str | None, progress: Progress) -> None:
        """Show the options, and once an answer is `given`, mark that one and the right one."""
        self.heading.setText(question.asked.caption)
        self.how_to.setText(HOW_TO[question.kind])
        for index, each in enumerate(self.options):
            each.setVisible(index < len(question.options))
        for each, text in zip(self.options, question.options, strict=False):
            mark = "" if given is None else "✓  " if text == question.answer else "✗  " if text == given else ""
            each.setText(mark + text)
            each.setEnabled(given is None or bool(mark))
            # A button that was greyed, hidden or moved under the pointer may never hear that the pointer has left.
            each.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, each.rect().contains(each.mapFromGlobal(QCursor.pos())))
            each.update()
        left = RIGHT_TO_FINISH - progress.right
        rest = f"   ·   {left} more right to finish" if left > 0 else ""
        self.score.setText(f"Score: {progress.right} of {progress.asked}{rest}")

    def _press(self, index: int) -> None:
        self._answered(self.options[index].text())


def _code(text: str) -> QWidget:
    made = label(text)
    made.setFont(code_font(13))
    return made
