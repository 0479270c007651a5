"""Lets the user choose the puzzle, in the bar across the top or in the dialog for any start and goal."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QWidget

from topple.common.errors import ToppleError
from topple.hanoi.assignment import Assignment
from topple.hanoi.rules import PEGS, is_tower, parse_position
from topple.hanoi.solution import Solution, solve
from topple.ui.preferences import Preferences
from topple.ui.theme import code_font
from topple.ui.widgets.inputs import Choice, Number
from topple.ui.widgets.layout import column, described, form, label, row

MAX_WINDOW_DISKS = 64
_VARIANTS = {
    (3, "classic"): "Classic",
    **{(pegs, "classic"): f"{pegs} pegs" for pegs in (4, 5, 6)},
    (3, "cyclic"): "Cyclic",
    (3, "adjacent"): "Adjacent only",
}


def saved_place(preferences: Preferences) -> dict[str, object]:
    """Return where the user was at the last close, which is nothing at a first start.

    Releases up to 1.1 saved no place, and showed the recursion unless told otherwise; their users keep that.
    """
    place = preferences.get("hanoi place", dict[str, object]())
    if not place and preferences.get("window", ""):
        preferences.set("explanation", preferences.get("explanation", "recursion"))
        return {"learning": False}
    return place


class PuzzleBar(QWidget):
    """Offers the number of disks, the rules and the goal peg, and emits `chosen` with the new Solution."""

    chosen = Signal(object)
    finished = Signal()  # The keys can go back to the slider.

    def __init__(self) -> None:
        super().__init__()
        self.disks = Number("Disks", (1, MAX_WINDOW_DISKS), lambda _: self._choose("disks"), decimals=0)
        self.rules = Choice("Rules", _VARIANTS, lambda _: self._choose("rules"))
        self.goal = Choice("Goal peg", {}, lambda _: self._choose("goal"))
        self._set_by_user: set[str] = set()
        self.disks.lineEdit().returnPressed.connect(self._confirm_disks)
        self.disks.lineEdit().returnPressed.connect(self.finished, Qt.ConnectionType.QueuedConnection)
        for choice in (self.rules, self.goal):
            choice.activated.connect(self.finished)
        named = (("Disks", self.disks), ("Rules", self.rules), ("Goal", self.goal))
        self.setLayout(row(*(row(label(name, "muted"), field) for name, field in named), spacing=14))

    def show_puzzle(self, solution: Solution) -> None:
        """Set the controls to match a solution, without emitting `chosen`."""
        self.disks.show_value(len(solution.start))
        self.rules.show_value((solution.pegs, solution.rules))
        is_usual = solution.start == "A" * len(solution.start) != solution.goal and is_tower(solution.goal)
        self.goal.offer({peg: peg for peg in PEGS[1 : solution.pegs]} | ({} if is_usual else {"": "Custom"}))
        self.goal.show_value(solution.goal[0] if is_usual else "")
        self._shown = solution

    def assignment(self, puzzle: Solution) -> Assignment:
        """Return a puzzle as an assignment. Its disks and goal count only if the user has chosen them."""
        start = "A" * len(puzzle.start) if "game" in self._set_by_user else puzzle.start
        if not (is_tower(start) and is_tower(puzzle.goal)):
            return Assignment(start, puzzle.goal, True, puzzle.rules, puzzle.pegs)
        has_goal = "goal" in self._set_by_user and puzzle.goal[0] in "ABC"
        goal = puzzle.goal[0] if has_goal else None
        return Assignment(start, goal, "disks" in self._set_by_user, puzzle.rules, puzzle.pegs)

    @property
    def is_left_by_game(self) -> bool:
        """Whether the puzzle is what a game left behind, and not one that the user set."""
        return "game" in self._set_by_user

    def note_played(self, puzzle: Solution) -> None:
        """Note that the usual puzzle was chosen for a game, so that neither it nor the game binds a later list."""
        if set(puzzle.start) == {"A"}:
            self._set_by_user = {"game"}

    def note_set_by_user(self) -> None:
        """Note that the user has chosen both the disks and the goal in some other way."""
        self._set_by_user = {"disks", "goal"}

    def _confirm_disks(self) -> None:
        """Treat a guessed number of disks as chosen when the user presses Enter on it."""
        if "disks" not in self._set_by_user:
            self._choose("disks")

    def _choose(self, field: str) -> None:
        self._set_by_user.add(field)
        disks, (pegs, rules), goal = int(self.disks.value()), self.rules.value(), self.goal.value()
        if goal or (disks, pegs, rules) != (len(self._shown.start), self._shown.pegs, self._shown.rules):
            self.chosen.emit(solve(disks, "A", goal if goal in tuple(PEGS[:pegs]) else "B", pegs=pegs, rules=rules))


class PuzzleDialog(QDialog):
    """Asks for any start and goal, and calls `chosen` with their Solution."""

    def __init__(self, parent: QWidget, start: str, goal: str, chosen: Callable[[Solution], object]) -> None:
        super().__init__(parent)
        self._chosen = chosen
        self.setWindowTitle("Start and goal")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.start, self.goal = described(QLineEdit(start), "Start"), described(QLineEdit(goal), "Goal")
        for field in (self.start, self.goal):
            field.setFont(code_font(13))
            field.setMinimumWidth(min(max(300, 8 * len(start) + 30), 560))
        self.problem = label(role="bad", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self._read)
        buttons.rejected.connect(self.reject)
        advice = label("A letter for each disk, largest first, like ABB. One letter is a whole tower.", "muted", True)
        self.setLayout(
            column(advice, form(("Start", self.start), ("Goal", self.goal)), self.problem, buttons, margin=16)
        )
        self._disks = len(start)

    def _read(self) -> None:
        """Accept the typed positions, or show what is wrong with them and stay open."""
        try:
            start, goal = parse_position(self.start.text()), parse_position(self.goal.text())
            disks = max(len(start), len(goal)) if len(start + goal) > 2 else self._disks
            if disks > MAX_WINDOW_DISKS:
                raise ToppleError(f"The window shows up to {MAX_WINDOW_DISKS} disks; `topple hanoi` takes more.")
            solution = solve(disks, start, goal)
        except ToppleError as error:
            self.problem.setText(str(error))
        else:
            self.accept()
            self._chosen(solution)
