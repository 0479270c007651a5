"""Many models at once: a table that fills as their checks come in."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QModelIndex, QSize, QSortFilterProxyModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFileDialog, QFrame, QHeaderView, QLineEdit, QTreeView

from topple.analysis.verdict.result import Outcome
from topple.common.choices import HEIGHTS_MM
from topple.fixes.registry import AUTO, METHODS
from topple.report.sentences import tally
from topple.studies.batch import CheckTask, check_all, find_models
from topple.ui.stability_tab.batch_rows import FILE_INDEX, RESULT, SORT_KEY, SUGGESTION, BatchRows
from topple.ui.stability_tab.target_box import TargetBox
from topple.ui.viewport.images import decode_texture
from topple.ui.widgets.bars import WrappingBar
from topple.ui.widgets.inputs import Choice, menu_button, presets_button
from topple.ui.widgets.layout import button, close_button, column, described, frame, label, row, with_role
from topple.ui.widgets.worker import Worker

if TYPE_CHECKING:
    from topple.studies.batch_fixing import FolderFix

_THUMBNAIL_PIXELS = 40
_EXCLUDING = "Patterns for the files or folders to pass over, with commas between. Press Enter."
_MAKING_READY = "Write each model to a folder: upright, at this height, in one piece and standing."
_WIDTHS = (240, 120, 120, 90, 80, 95, 85, 90)


class BatchTable(QFrame):
    chosen = Signal(object, object)  # A path, and the task to open it with.
    closed = Signal()
    delivered = Signal(str, object)  # What was made ready to print, and the path of its sheet.
    table_wanted = Signal()
    report_wanted = Signal()
    _made = Signal(str)  # How far the fixing has come.

    def __init__(self, aim: Callable[[float], object]) -> None:
        super().__init__()
        with_role(self, "bar").hide()
        self.worker = Worker(self)
        self.task = CheckTask()
        self._outcomes: dict[int, Outcome] = {}
        self._paths: list[Path] = []
        self._find_files: Callable[[], list[str]] = list  # Of the rows: the originals, or the files that were written.
        self._rows, self._rechecker = BatchRows(), Worker(self)
        ordered = QSortFilterProxyModel(self, sortRole=SORT_KEY, sortCaseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
        ordered.setSourceModel(self._rows)
        self.table = described(QTreeView(rootIsDecorated=False, uniformRowHeights=True, sortingEnabled=True), "Models")
        self.table.setToolTip("")
        self.table.setModel(ordered)
        self.table.setEditTriggers(QTreeView.EditTrigger.NoEditTriggers)
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.table.setIconSize(QSize(_THUMBNAIL_PIXELS, _THUMBNAIL_PIXELS))
        for index, width in enumerate(_WIDTHS):
            self.table.setColumnWidth(index, width)
        self.table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        self.table.clicked.connect(self._choose)
        self.table.activated.connect(self._choose)
        self.table.setSelectionBehavior(QTreeView.SelectionBehavior.SelectRows)
        self.status = label(role="strong")
        self.status.setMinimumWidth(1)
        self._made.connect(self._show_progress)
        self.target = TargetBox(aim)  # Only while there is no view, whose bar has it otherwise.
        self.stop = button("Stop", self._stop)
        heights = {None: "Each its own height"} | {float(each): f"All {each} mm tall" for each in HEIGHTS_MM}
        self.height_for_all = Choice("Height for all", heights, self._set_height)
        self.excluded = described(QLineEdit(placeholderText="Exclude: *_LOD*"), "Exclude", _EXCLUDING)
        self.excluded.setFixedWidth(130)
        self.excluded.returnPressed.connect(lambda: self.start(self._paths, self.task))
        self.make_ready = button("Make ready to print…", partial(self._make_ready, AUTO))
        self.make_ready.setToolTip(_MAKING_READY)
        others = {f"{each.capitalize()}…": partial(self._make_ready, each) for each in METHODS if each != AUTO}
        self.other_fixes, self.saving = presets_button("Make them ready with another fix", others), menu_button("Save")
        self.saving.menu().addAction("Table…", self.table_wanted.emit)
        self.saving.menu().addAction("Report…", self.report_wanted.emit)
        buttons = row(
            self.excluded, self.height_for_all, row(self.make_ready, self.other_fixes, spacing=0), self.saving
        )
        close = close_button("Close the table", self._close)
        bar = WrappingBar(frame(row(self.target, self.status, self.stop)), frame(row(buttons, close)))
        self.setLayout(column(bar, self.table, spacing=0))

    @property
    def outcomes(self) -> list[Outcome]:
        return [self._outcomes[index] for index in sorted(self._outcomes)]

    def start(self, paths: list[Path], task: CheckTask) -> None:
        self._paths, self._rows.notes = paths, {}
        self._fill(partial(find_models, list(map(str, paths)), self._patterns()), task)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.table.scrollTo(self.table.currentIndex())  # It shrinks as a row's model opens above it.

    def _patterns(self) -> list[str]:
        return [each.strip() for each in self.excluded.text().split(",") if each.strip()]

    def _fill(self, find_files: Callable[[], list[str]], task: CheckTask, remark: str = "") -> None:
        self._rechecker.cancel()
        self.task, self._outcomes, self._find_files = task, {}, find_files
        self._rows.forget()
        self.height_for_all.show_value(task.options.get("height_mm"))
        self.status.setText("Looking for models…")
        self.stop.show()
        self.show()

        def outcomes() -> Generator[tuple[int, int, Outcome], None, None]:
            files = find_files()
            with closing(check_all(files, replace(task, with_thumbnails=True, decode=decode_texture))) as stream:
                for index, outcome in stream:
                    yield index, len(files), outcome

        self.worker.request_each(outcomes(), lambda item: self._add(*item), self._finish, partial(self._finish, remark))

    def _make_ready(self, method: str) -> None:
        """Ask for a folder and fix the models into it, always from the files that were opened."""
        if not (chosen := QFileDialog.getExistingDirectory(self, "Write the models to")):
            return
        names, patterns, folder = list(map(str, self._paths)), self._patterns(), Path(chosen)
        check = replace(self.task, decode=decode_texture)

        def work() -> "FolderFix":
            from topple.studies.batch_fixing import FixTask, FolderFix, without_earlier_results

            files = without_earlier_results(find_models(names, patterns), names, folder)
            fixing = FolderFix(files, FixTask(check, method), folder)
            with closing(fixing.run()) as stream:
                for done, _ in enumerate(stream, 1):
                    self._made.emit(f"Made {done:,} of {len(files):,} ready…")
            return fixing

        self.status.setText("Making them ready…")
        self.stop.show()
        self.worker.request(work, self._show_made, self._finish)

    def _show_made(self, fixing: "FolderFix") -> None:
        """Check the files that were written, in place of their originals."""
        from topple.report.fix_sheet import delivery_tally
        from topple.studies.batch_fixing import task_for_written

        deliveries = fixing.deliveries
        files = list(dict.fromkeys(str(each.output or each.file) for each in deliveries))
        self._rows.notes = {str(each.output or each.file): each.remark for each in deliveries}
        self._fill(files.copy, task_for_written(self.task, deliveries), "As written.")
        self.delivered.emit(f"{delivery_tally(deliveries)} They are in {fixing.folder}.", fixing.sheet)

    def _show_progress(self, said: str) -> None:
        if self.worker.busy:
            self.status.setText(said)

    def follow_target(self, angle_deg: float) -> None:
        """Check the models again if they were checked for another target."""
        self.target.angle.show_value(angle_deg)
        if not self.isHidden() and angle_deg != self.task.target_deg:
            self._fill(self._find_files, self.task.with_target(angle_deg))

    def _add(self, index: int, total: int, outcome: Outcome) -> None:
        self._outcomes[index] = outcome
        self._rows.add_file(index, outcome)
        self.status.setText(f"Checked {len(self._outcomes):,} of {total:,}…")

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_rows"):
            self._rows.follow_theme()

    def _set_height(self, height_mm: float | None) -> None:
        self.start(self._paths, self.task.with_options(height_mm=height_mm))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        header = self.table.header()
        if event.key() == Qt.Key.Key_F7 and self.table.currentIndex().isValid():
            self._choose(self.table.currentIndex().siblingAtColumn(SUGGESTION))
        elif event.key() != Qt.Key.Key_F6:
            event.ignore()
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.table.sortByColumn(header.sortIndicatorSection(), Qt.SortOrder(1 - header.sortIndicatorOrder().value))
        else:
            self.table.sortByColumn((header.sortIndicatorSection() + 1) % header.count(), Qt.SortOrder.AscendingOrder)

    def _stop(self) -> None:
        self.worker.cancel()
        self._finish("Stopped.")

    def _finish(self, remark: str) -> None:
        self.stop.hide()
        self.status.setText(f"{remark} {tally([outcome.result for outcome in self.outcomes])}".strip())

    def _close(self) -> None:
        self._stop()
        self.hide()
        self.closed.emit()

    def _choose(self, index: QModelIndex) -> None:
        """Open the row's model or, for a click on its suggestion, check it again that way."""
        number, result = index.data(FILE_INDEX), self._rows.result_of(index.data(RESULT))
        file = self._outcomes[number].file
        if index.column() == SUGGESTION and result and result.suggestions:
            task = self.task.following(file, result.suggestions[0])
            work = partial(replace(task, with_thumbnails=True, decode=decode_texture), file)
            self._rechecker.request(work, partial(self._replace, number, task), self.status.setText)
        else:
            self.chosen.emit(Path(file), self.task.for_row(file, result))

    def _replace(self, index: int, task: CheckTask, outcome: Outcome) -> None:
        self._outcomes[index], self.task = outcome, task
        self._rows.remove_file(index)
        self._rows.add_file(index, outcome)
        if not self.worker.busy:
            self._finish("")
