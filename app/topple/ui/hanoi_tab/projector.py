"""Makes the tab fit the room: how large its text is, and how much of it the explanation gets."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from topple.ui.commands import Command
from topple.ui.hanoi_tab.text_size import BASE_PIXELS, set_text_scale
from topple.ui.preferences import Preferences

_USUAL_WIDTH, _USUAL_HEIGHT = 1280, 660  # Of the tab. Text grows once it is larger in both directions.
_NARROWEST_WIDTH, _LOWEST_HEIGHT = 820, 470  # What the tab needs at a scale of 1.
_NOTCH, _NOTCHES = 1.12, range(-6, 9)
_PANEL_WIDTH, _NARROWEST_PANEL = 420, 340  # At a scale of 1.


class Projector(QObject):
    """Scales the tab's text with its size and the user's choice, and keeps the splitter where the user left it."""

    scaled = Signal(float)

    def __init__(self, tab: QWidget, pegs: QWidget, panel: QWidget, preferences: Preferences) -> None:
        super().__init__(tab)
        self._tab, self._panel, self._preferences = tab, panel, preferences
        self._notches = min(max(preferences.get("text size", 0), _NOTCHES[0]), _NOTCHES[-1])
        self._panel_share = preferences.get("explanation share", 0.0)  # 0 until the user has moved the splitter.
        self.scale = 1.0
        self.splitter = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=4)
        for each in (pegs, panel):
            self.splitter.addWidget(each)
        self.splitter.splitterMoved.connect(self._keep_share)
        set_text_scale(tab, self.scale)
        tab.installEventFilter(self)

    def commands(self) -> list[Command]:
        return [
            Command("&View", "&Larger text", "Ctrl++ or Ctrl+=", partial(self.resize_text, 1)),
            Command("&View", "Sm&aller text", "Ctrl+-", partial(self.resize_text, -1)),
            Command("&View", "&Usual text", "Ctrl+0", lambda: self.resize_text(-self._notches)),
            Command("&View", "W&ider explanation", "Ctrl+[", partial(self._widen_panel, 0.05), self._panel.isVisible),
            Command(
                "&View",
                "&Narrower explanation",
                "Ctrl+]",
                partial(self._widen_panel, -0.05),
                self._panel.isVisible,
            ),
        ]

    def resize_text(self, notches: int) -> None:
        """Make the text larger by some notches, or smaller. A change that would have no effect is not kept."""
        wanted = self._notches + notches
        if wanted in _NOTCHES and (not wanted or self._scale_at(wanted) != self.scale):
            self._notches = wanted
            self._preferences.set("text size", wanted)
            self._fit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show):
            self._fit()
        return False

    def _scale_at(self, notches: int) -> float:
        """Return the scale for a text size. It gives whole pixels, and never more than the tab has room for."""
        width, height = self._tab.width(), self._tab.height()
        natural = max(1, min(width / _USUAL_WIDTH, height / _USUAL_HEIGHT))
        most = min(width / _NARROWEST_WIDTH, height / _LOWEST_HEIGHT)
        return max(1, round(BASE_PIXELS * min(natural * _NOTCH**notches, most)) / BASE_PIXELS)

    def _fit(self) -> None:
        if (scale := self._scale_at(self._notches)) != self.scale:
            self.scale = scale
            set_text_scale(self._tab, scale)
            self.scaled.emit(scale)
        width = self._tab.width()
        self._panel.setMinimumWidth(round(_NARROWEST_PANEL * scale))
        panel = round(
            self._panel_share * width if 0 < self._panel_share < 1 else min(_PANEL_WIDTH * scale, 0.42 * width)
        )
        self.splitter.setSizes([width - panel - self.splitter.handleWidth(), panel])

    def _widen_panel(self, share: float) -> None:
        panel = self._panel.width() + round(share * self._tab.width())
        self.splitter.setSizes([max(1, self._tab.width() - panel), panel])
        self._keep_share()

    def _keep_share(self) -> None:
        self._panel_share = self.splitter.sizes()[1] / self._tab.width()
        self._preferences.set("explanation share", self._panel_share)
