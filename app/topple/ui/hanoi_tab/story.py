"""Tells the puzzle's story: the rules, the number of moves, the smallest disk's round, and the legend."""

from functools import cached_property

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QLabel, QWidget

from topple.hanoi import story
from topple.ui.hanoi_tab.disk_round import DiskRound
from topple.ui.hanoi_tab.explanation import Explanation, Moment
from topple.ui.hanoi_tab.growth_chart import GrowthChart
from topple.ui.hanoi_tab.page_scroll import PageScroll
from topple.ui.hanoi_tab.text_size import text_scale
from topple.ui.widgets.layout import column, frame, label, row

_CHART_HEIGHT, _ROUND_SIDE = 92, 72
_SHUTTLE = ("AB", "BA", "BC", "CB")


class StoryPanel(Explanation):
    """Tells the story of the puzzle on show. Its contents are built when it is first opened."""

    def __init__(self) -> None:
        super().__init__()
        self.scroll_area = PageScroll("Story")
        self.setLayout(column(self.scroll_area))

    @cached_property
    def contents(self) -> "_Story":
        self.scroll_area.hold(made := _Story())
        return made

    def show_moment(self, moment: Moment) -> None:
        self.contents.show_moment(moment)


class _Story(QWidget):
    """Lays out the story's four parts."""

    def __init__(self) -> None:
        super().__init__()
        self.rules, self.reason, self.outcome, self.habit, self.legend = (label(wrap=True) for _ in range(5))
        self.formula = label(role="strong", wrap=True)
        self.formula.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.chart, self.round = GrowthChart(), DiskRound()
        habit = column(_heading("The smallest disk"), self.habit, spacing=0)
        self._smallest = frame(row(habit, self.round, grow=habit))
        moves = column(
            _heading("How many moves?"), self.reason, self.formula, self.outcome, self.chart, spacing=2, grow=self.chart
        )
        self.setLayout(
            column(
                column(_heading("The rules"), self.rules, spacing=0),
                moves,
                self._smallest,
                column(_heading("The legend"), self.legend, spacing=0),
                spacing=6,
                grow=moves,
            )
        )
        self._puzzle: story.TowerPuzzle | None = None
        self._fit()

    def show_moment(self, moment: Moment) -> None:
        """Update the story. The round's direction is left out while it would give the next move away."""
        puzzle = story.tower_puzzle(moment.solution)
        if puzzle != self._puzzle:
            self._show_puzzle(puzzle)
        self.rules.setText(story.rules_text(moment.solution))
        is_own_puzzle = (moment.solution.start, moment.solution.goal) == (
            puzzle.source * puzzle.disks,
            puzzle.target * puzzle.disks,
        )
        names_round = is_own_puzzle and not moment.is_playing
        habit, pegs = story.smallest_disk_text(puzzle, names_round), story.smallest_disk_round(puzzle)
        self.habit.setText(habit)
        self._smallest.setVisible(bool(habit))
        arrows = tuple(pegs[n - 1] + pegs[n] for n in range(len(pegs))) or _SHUTTLE
        position = moment.trail[-1] if moment.trail else moment.solution.position_at(moment.step)
        self.round.show_round(arrows if names_round or puzzle.rules != "classic" else (), position[-1])

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def _show_puzzle(self, puzzle: story.TowerPuzzle) -> None:
        self._puzzle = puzzle
        for each, text in zip((self.reason, self.formula, self.outcome), story.recurrence(puzzle), strict=True):
            each.setText(text)
        self.chart.show_puzzle(puzzle)
        self.legend.setText(story.legend_text(puzzle))

    def _fit(self) -> None:
        scale = text_scale(self)
        self.chart.setMinimumHeight(round(_CHART_HEIGHT * scale))
        self.round.setFixedSize(round(_ROUND_SIDE * scale), round(_ROUND_SIDE * scale))


def _heading(text: str) -> QLabel:
    return label(text, "heading")
