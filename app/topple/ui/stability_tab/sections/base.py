"""What the contents of the panel's pages have in common."""

from topple.ui.stability_tab.state import State
from topple.ui.widgets.section import Section


class StateFollower:
    """A mixin for a widget that shows the latest state while it is in sight, and costs nothing otherwise."""

    state: State | None = None
    _is_page_shown = False
    _was_in_sight = False

    @property
    def is_in_sight(self) -> bool:
        return self._is_page_shown

    def show_state(self, state: State) -> None:
        raise NotImplementedError

    def leave(self) -> None:
        """It has gone out of sight: stop its work, and take back whatever it has put into the view."""

    def follow(self, state: State) -> None:
        """Take a new state, and show it if the widget is in sight."""
        self.state = state
        self.refresh()

    def refresh(self) -> None:
        if self.is_in_sight and self.state:
            self.show_state(self.state)

    def set_page_shown(self, is_shown: bool) -> None:
        """Hear that the widget's page has come to the front, or has left it."""
        self._is_page_shown = is_shown
        self._enter_or_leave()

    def _enter_or_leave(self) -> None:
        was_in_sight, self._was_in_sight = self._was_in_sight, self.is_in_sight
        if self.is_in_sight:
            self.refresh()
        elif was_in_sight:
            self.leave()


class StateSection(Section, StateFollower):
    """A follower under a heading. It is out of sight while it is folded."""

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.toggled.connect(lambda _: self._enter_or_leave())

    @property
    def is_in_sight(self) -> bool:
        return self._is_page_shown and self.is_open
