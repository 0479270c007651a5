"""The mass of each part, and the inertia, to read and to copy."""

from collections.abc import Callable

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from topple.analysis.verdict.result import Result
from topple.common.number_format import format_inertia
from topple.report.loads import PART_COLUMNS, part_rows
from topple.report.sentences import inertia_in_words
from topple.ui.stability_tab.sections.base import StateSection
from topple.ui.stability_tab.state import State
from topple.ui.widgets.layout import button, column, described, frame, label, plain_tip, row
from topple.ui.widgets.section import Figures

_ORDER = (0, 2, 1)  # Of the columns. The panel has no room for the centre, which stands under the table.
_MOST_ROWS = 7


class InertiaSection(StateSection):
    def __init__(self, save_parts: Callable[[], object]) -> None:
        super().__init__("Mass and inertia")
        self._figures, self._idle = Figures(), label("Check it first.", "muted")
        self.copy = button("Copy mass and inertia", lambda: self._copy(inertia_in_words))
        self.copy_urdf = button("Copy as URDF", lambda: self._copy(Result.to_urdf))
        self.parts = described(QTreeWidget(), "Parts")
        self.parts.setRootIsDecorated(False)
        self.parts.setUniformRowHeights(True)
        self.parts.setHeaderLabels([PART_COLUMNS[each] for each in _ORDER])
        self.parts.header().setStretchLastSection(False)
        self.parts.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.parts.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.parts.currentItemChanged.connect(self._show_centre)
        self.centre = label(wrap=True)
        self._rows: list[tuple[str, ...]] = []
        self._overlap = label(
            "Where parts overlap, each row counts that; the whole counts it once.", "muted", wrap=True
        )
        self.save = button("Save the parts as CSV…", save_parts)
        self._several = frame(column(self.parts, self.centre, self._overlap, row(self.save, None)))
        self._checked = frame(column(self._several, self._figures, row(self.copy, self.copy_urdf, None)))
        self.fill(self._idle, self._checked)

    def show_state(self, state: State) -> None:
        self._idle.setVisible(state.check is None)
        self._checked.setVisible(state.check is not None)
        if state.check:
            result = state.check.result
            self._show_parts(part_rows(result))
            self._overlap.setVisible(state.body.solid.overlaps)
            self._figures.show_figures(
                [
                    (name, f"{format_inertia(moment)} about the axis {_direction(axis)}")
                    for name, moment, axis in zip(
                        ("Least inertia", "Middle", "Greatest"),
                        result.principal_moments_kg_m2,
                        result.principal_axes,
                        strict=True,
                    )
                ]
            )

    def _show_parts(self, rows: list[tuple[str, ...]]) -> None:
        self._several.setVisible(len(rows) > 1)
        index = max(min(self.parts.currentIndex().row(), len(rows) - 1), 0)
        self.parts.clear()
        self._rows = rows
        items = [QTreeWidgetItem([cells[each] for each in _ORDER]) for cells in rows]
        for item, (name, *_, centre) in zip(items, rows, strict=True):
            item.setToolTip(0, plain_tip(f"{name}, with its centre at {centre}"))
        self.parts.addTopLevelItems(items)
        if items:
            self.parts.setCurrentItem(items[index])
        frame_height = self.parts.header().sizeHint().height() + 4
        self.parts.setFixedHeight(frame_height + min(len(rows), _MOST_ROWS) * self.parts.sizeHintForRow(0))

    def _show_centre(self, item: QTreeWidgetItem | None) -> None:
        if item:
            name, *_, centre = self._rows[self.parts.indexOfTopLevelItem(item)]
            self.centre.setText(f"Centre of {name}: {centre}")

    def _copy(self, as_text: Callable[[Result], str]) -> None:
        if self.state and self.state.check:
            QGuiApplication.clipboard().setText(as_text(self.state.check.result))


def _direction(axis: list[float]) -> str:
    return ", ".join(f"{round(value, 2) + 0:g}" for value in axis)
