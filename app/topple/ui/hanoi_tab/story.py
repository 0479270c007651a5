"""Tells the puzzle's story."""

from topple.ui.hanoi_tab.explanation import Explanation, Moment
from topple.ui.widgets.layout import column, label

_RULES = "Move the tower to the goal peg, one disk at a time. Take only a top disk, and never put it on a smaller one."


class StoryPanel(Explanation):
    """Gives the rules."""

    def __init__(self) -> None:
        super().__init__()
        self.setLayout(column(label("The rules", "heading"), label(_RULES, wrap=True), None))

    def applies_to(self, moment: Moment) -> bool:
        return True

    def show_moment(self, moment: Moment) -> None:
        """Do nothing, as the rules are the same at every step."""
