"""The rows of the folder table: one for each model, or for each object of a file that has several."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPixmap, QStandardItem, QStandardItemModel

from topple.analysis.verdict.result import Outcome, Result
from topple.common.number_format import format_length
from topple.report.assumptions import suggestion_in_brief
from topple.report.loads import tests_in_brief
from topple.report.sentences import COLUMNS, table_cells, tone
from topple.ui.theme import icon, theme
from topple.ui.widgets.layout import plain_tip

SORT_KEY, FILE_INDEX, RESULT = (Qt.ItemDataRole.UserRole + offset for offset in range(3))
HEADINGS = ("File", "Suggestion", COLUMNS[0], "Height", *COLUMNS[1:], "Remarks")
SUGGESTION, VERDICT = 1, 2
_BLANK_PIXELS = 96


class BatchRows(QStandardItemModel):
    def __init__(self) -> None:
        super().__init__(0, len(HEADINGS))
        self.setHorizontalHeaderLabels(HEADINGS)
        self.notes: dict[str, str] = {}  # By file: what to say of it besides its own warnings.
        self._results: list[Result | None] = []  # Kept here, as Qt would turn them into its own types.

    def result_of(self, key: int) -> Result | None:
        """Return the result that an item's RESULT data stands for."""
        return self._results[key]

    def forget(self) -> None:
        self.setRowCount(0)
        self._results = []

    def remove_file(self, index: int) -> None:
        for line in reversed(range(self.rowCount())):
            if self.item(line).data(FILE_INDEX) == index:
                self.removeRow(line)

    def add_file(self, index: int, outcome: Outcome) -> None:
        for number, result in enumerate(outcome.rows):
            items = _items(outcome, result, self.notes.get(outcome.file, ""))
            for item in items:
                item.setData(index, FILE_INDEX)
                item.setData(len(self._results), RESULT)
            picture = QPixmap(_BLANK_PIXELS, _BLANK_PIXELS)
            picture.fill(Qt.GlobalColor.transparent)  # Every row is as tall as the first, even if that is an error.
            if outcome.thumbnails:
                picture.loadFromData(outcome.thumbnails[number])
            items[0].setIcon(QIcon(picture))
            self._results.append(result)
            _colour(items[SUGGESTION], items[VERDICT], result)
            self.appendRow(items)

    def follow_theme(self) -> None:
        for line in range(self.rowCount()):
            _colour(self.item(line, SUGGESTION), self.item(line, VERDICT), self._results[self.item(line).data(RESULT)])


def _items(outcome: Outcome, result: Result | None, note: str) -> list[QStandardItem]:
    """Return a row's cells under HEADINGS, each with the key that it is sorted by."""
    name = Path(outcome.file).name + (f": {result.object}" if result and result.object else "")
    verdict, *figures, confidence = table_cells(result)
    suggestion = result.suggestions[0] if result and result.suggestions else None
    offer, remarks = suggestion_in_brief(suggestion) if suggestion else "", outcome.error
    height, keys = "", [-2.0] * 5
    if result:
        height_mm = outcome.standing_height_mm or result.height_mm
        height = format_length(height_mm, 3) + (" ?" if "units" in result.assumed else "")
        angle = -1.0 if result.tip_angle_deg is None else result.tip_angle_deg
        keys, remarks = (
            [angle, height_mm, angle, result.settle_angle_deg, result.mass_g],
            " ".join(filter(None, [tests_in_brief(result), note, *(w for w in result.warnings if w not in note)])),
        )
    items = [QStandardItem(text) for text in (name, offer, verdict, height, *figures, confidence, remarks)]
    for item, key in zip(items, (name, offer, *keys, confidence, remarks), strict=True):
        item.setData(key, SORT_KEY)
    items[0].setToolTip(plain_tip(outcome.file))
    items[-1].setToolTip(remarks and plain_tip(remarks))
    if suggestion:
        items[SUGGESTION].setToolTip(plain_tip(f"{suggestion['reason']} Click to check it that way."))
    if height.endswith("?"):
        items[VERDICT + 1].setToolTip("The file does not say what its units are, so they are assumed.")
    return items


def _colour(suggestion: QStandardItem, verdict: QStandardItem, result: Result | None) -> None:
    suggestion.setForeground(QColor(theme().accent))
    if result:
        verdict.setIcon(QIcon(icon(tone(result), getattr(theme(), tone(result))).pixmap(18)))
