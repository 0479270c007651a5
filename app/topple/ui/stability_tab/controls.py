"""Controls that the sections share: boxes for declared settings, and a list of names."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QModelIndex, QSize
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from topple.analysis.settings.declared import Settings
from topple.analysis.settings.kinds import KNOWN_GRAMS
from topple.common import declarations
from topple.ui.stability_tab.controller import Editor
from topple.ui.widgets.inputs import Number
from topple.ui.widgets.layout import plain_tip


def number_box(kind: declarations.Kind, changed: Callable[[float], object], decimals: int, step: float) -> Number:
    """Return a box that takes the numbers of a declared kind, as far as its decimals can show them."""
    assert isinstance(kind, declarations.Number)
    low = max(kind.low, 10**-decimals) if kind.low > 0 else kind.low
    name = kind.name.removeprefix("The ").removeprefix("A ").capitalize()
    suffix = "°" if kind.unit == "degrees" else f" {kind.unit}".rstrip()
    return Number(name, (low, kind.high), changed, suffix, decimals, step)


def setting_box(editor: Editor, setting: str, decimals: int = 1, step: float = 1) -> Number:
    """Return a box that edits one numeric setting."""
    kind = Settings.declarations()[setting].kind
    return number_box(kind, lambda value: editor.edit(**{setting: value}), decimals, step)


class NameList(QTreeWidget):
    """Names, each with room for a remark. It is as tall as its rows, up to `most_rows`; `rows` has them by name."""

    def __init__(self, name: str, most_rows: int) -> None:
        super().__init__(columnCount=2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAccessibleName(name)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self._most_rows = most_rows
        self.rows: dict[str, QTreeWidgetItem] = {}

    @property
    def current_name(self) -> str | None:
        item = self.currentItem()
        return item.text(0) if item else None

    def show_names(self, names: Sequence[str]) -> None:
        """List the names. The rows are rebuilt only if those have changed."""
        if list(names) == list(self.rows):
            return
        self.clear()
        self.rows = {name: QTreeWidgetItem([name]) for name in names}
        row_height = self.fontMetrics().height() + 7
        for name, item in self.rows.items():
            item.setToolTip(0, plain_tip(name))
            item.setSizeHint(0, QSize(1, row_height))
        self.addTopLevelItems(list(self.rows.values()))
        shown = len(names) if len(names) <= self._most_rows else self._most_rows + 0.5  # Half a row says: scroll.
        self.setFixedHeight(round(shown * row_height) + 4)

    def show_current(self, name: str | None) -> None:
        item = self.rows.get(name or "")
        self.setCurrentIndex(self.indexFromItem(item) if item else QModelIndex())


class GramsBox(Number):
    """A mass in grams, which it shows in kilograms if it is large."""

    def __init__(self, name: str, changed: Callable[[float], object]) -> None:
        super().__init__(name, (0, KNOWN_GRAMS.high), changed, " g", decimals=4)
        self.setToolTip("Type it as 250 g, 27.2 kg or 4 lb.")
        self.setStepType(Number.StepType.AdaptiveDecimalStepType)

    def textFromValue(self, value: float) -> str:
        return f"{value / 1000:.7g} kg" if value >= 1000 else f"{value:.7g} g"


class MassBox(GramsBox):
    """A known mass, or "Auto"."""

    def __init__(self, name: str, changed: Callable[[float | None], object]) -> None:
        super().__init__(name, lambda grams: changed(grams or None))
        self.setToolTip(f"{self.toolTip()} It takes the place of the density; 0 goes back to that.")
