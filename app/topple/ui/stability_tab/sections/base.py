"""What the sections have in common."""

from topple.ui.stability_tab.state import State
from topple.ui.widgets.section import Section


class StateSection(Section):
    """Shows the latest state while it is open, and costs nothing while it is folded."""

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.state: State | None = None
        self.toggled.connect(self._toggle)

    def follow(self, state: State) -> None:
        """Take a new state, and show it if the section is open."""
        self.state = state
        self.refresh()

    def show_state(self, state: State) -> None:
        raise NotImplementedError

    def leave(self) -> None:
        """It has been folded: take back whatever it has put into the view."""

    def refresh(self) -> None:
        if self.is_open and self.state:
            self.show_state(self.state)

    def _toggle(self, is_open: bool) -> None:
        if is_open:
            self.refresh()
        else:
            self.leave()
