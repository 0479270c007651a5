"""One page of the side panel: a column that scrolls, in which one section at a time unfolds."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from topple.ui.stability_tab.sections.base import StateFollower, StateSection
from topple.ui.stability_tab.state import State
from topple.ui.widgets.layout import column, frame, with_role

MARGIN = 14


class Column(QScrollArea):
    """Scrolls a widget up and down, if it is too tall."""

    def __init__(self, contents: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(contents)


class Page(Column):
    """Passes states on to those of its widgets that follow them. It emits `wanted` when a section opens."""

    wanted = Signal()

    def __init__(self, title: str, *widgets: QWidget) -> None:
        contents = column(*widgets, None, spacing=0)
        contents.setContentsMargins(MARGIN, 0, MARGIN, 0)
        super().__init__(frame(contents, "panel"))
        self.title, self._widgets = title, widgets
        self.sections = [each for each in widgets if isinstance(each, StateSection)]
        self._followers = [each for each in widgets if isinstance(each, StateFollower)]
        self._kept_in_sight: StateSection | None = None
        self.verticalScrollBar().rangeChanged.connect(self._scroll_soon)
        self.verticalScrollBar().actionTriggered.connect(lambda _: setattr(self, "_kept_in_sight", None))
        for section in self.sections:
            section.opening.connect(partial(self._make_room_for, section))

    def follow(self, state: State) -> None:
        for each in self._followers:
            each.follow(state)
        self._drop_first_rule()

    def set_shown(self, is_shown: bool) -> None:
        for each in self._followers:
            each.set_page_shown(is_shown)
        self._drop_first_rule()

    def scroll_to_top(self) -> None:
        self._kept_in_sight = None
        self.verticalScrollBar().setValue(0)

    def _drop_first_rule(self) -> None:
        """A section at the very top needs no line above it, as the tabs have one."""
        first = next((each for each in self._widgets if each.isVisibleTo(self)), None)
        for section in self.sections:
            with_role(section.header, "fold first" if section is first else "fold")

    def _make_room_for(self, opening: StateSection) -> None:
        for section in self.sections:
            if section.is_open and section is not opening:
                section.unfold(False)
        self._kept_in_sight = opening
        self.wanted.emit()
        self._scroll_soon()

    def _scroll_soon(self) -> None:
        QTimer.singleShot(0, self, self._scroll)

    def _scroll(self) -> None:
        """Keep as much of the open section in sight as fits while its contents arrive, until the user scrolls."""
        if (section := self._kept_in_sight) and section.is_open:
            bar, least = self.verticalScrollBar(), section.geometry().bottom() - self.viewport().height()
            bar.setValue(min(max(bar.value(), least), section.y()))
