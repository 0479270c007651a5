"""Many models at once: a table that fills as their checks come in."""

from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QModelIndex, QSortFilterProxyModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeView

from topple.analysis.result import Outcome
from topple.report.sentences import COLUMNS, table_cells, tally, tone
from topple.studies.batch import CheckTask, check_all, find_models
from topple.ui.theme import icon, theme
from topple.ui.widgets.layout import IconButton, button, column, described, label, plain_tip, row, with_role
from topple.ui.widgets.worker import Worker

_SORT, _INDEX = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1


class BatchTable(QFrame):
    chosen = Signal(object)  # A path.
    closed = Signal()
    copy_wanted = Signal()
    table_wanted = Signal()
    report_wanted = Signal()
    _arrived = Signal(object, int, int, object)  # The run, the file's index, the number of files, the outcome.

    def __init__(self) -> None:
        super().__init__()
        with_role(self, "bar").hide()
        self.worker, self.task = Worker(self), CheckTask()
        self._run = object()
        self._outcomes: dict[int, Outcome] = {}
        self._rows = QStandardItemModel(0, len(COLUMNS) + 2, self)
        self._rows.setHorizontalHeaderLabels(["File", *COLUMNS, "Remarks"])
        ordered = QSortFilterProxyModel(self, sortRole=_SORT, sortCaseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
        ordered.setSourceModel(self._rows)
        self.table = described(QTreeView(rootIsDecorated=False, uniformRowHeights=True, sortingEnabled=True), "Models")
        self.table.setToolTip("")
        self.table.setModel(ordered)
        self.table.setEditTriggers(QTreeView.EditTrigger.NoEditTriggers)
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.table.setColumnWidth(0, 230)
        self.table.setColumnWidth(1, 120)
        self.table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        self.table.clicked.connect(self._choose)
        self.table.activated.connect(self._choose)
        self.status = label(role="strong")
        self.status.setMinimumWidth(1)
        self.stop = button("Stop", self._stop)
        buttons = row(
            button("Copy those that stand…", self.copy_wanted.emit),
            button("Save table…", self.table_wanted.emit),
            button("Save report…", self.report_wanted.emit),
        )
        close = IconButton("close", "Close the table", self._close)
        self.setLayout(column(row(self.status, self.stop, buttons, close, grow=self.status), self.table, margin=8))
        self._arrived.connect(self._add, Qt.ConnectionType.QueuedConnection)

    @property
    def outcomes(self) -> list[Outcome]:
        return [self._outcomes[index] for index in sorted(self._outcomes)]

    def start(self, paths: list[Path], task: CheckTask) -> None:
        run = self._run = object()
        self.task, self._outcomes = task, {}
        self._rows.setRowCount(0)
        self.status.setText("Looking for models…")
        self.stop.show()
        self.show()

        def work() -> None:
            files = find_models(map(str, paths))
            with closing(check_all(files, task)) as stream:
                for index, outcome in stream:
                    self._arrived.emit(run, index, len(files), outcome)

        self.worker.request(work, lambda _: self._finish(""), self._finish)

    def _add(self, run: object, index: int, total: int, outcome: Outcome) -> None:
        if run is not self._run:
            return
        self._outcomes[index], result = outcome, outcome.result
        remarks = " ".join(result.warnings) if result else outcome.error
        texts = [Path(outcome.file).name, *table_cells(result), remarks]
        angle = -2.0 if result is None else -1.0 if result.tip_angle_deg is None else result.tip_angle_deg
        figures = (result.settle_angle_deg, result.mass_g) if result else (-1.0, -1.0)
        items = [QStandardItem(text) for text in texts]
        for item, key in zip(items, (texts[0], angle, angle, *figures, *texts[-2:]), strict=True):
            item.setData(key, _SORT)
            item.setData(index, _INDEX)
        items[0].setToolTip(plain_tip(outcome.file))
        items[-1].setToolTip(remarks and plain_tip(remarks))
        if result:
            kind = tone(result)
            items[1].setIcon(icon(kind, getattr(theme(), kind)))
        self._rows.appendRow(items)
        self.status.setText(f"Checked {len(self._outcomes):,} of {total:,}…")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        header = self.table.header()
        if event.key() != Qt.Key.Key_F6:
            event.ignore()
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.table.sortByColumn(header.sortIndicatorSection(), Qt.SortOrder(1 - header.sortIndicatorOrder().value))
        else:
            self.table.sortByColumn((header.sortIndicatorSection() + 1) % header.count(), Qt.SortOrder.AscendingOrder)

    def _stop(self) -> None:
        self.worker.cancel()
        self._run = object()
        self._finish("Stopped.")

    def _finish(self, remark: str) -> None:
        self.stop.hide()
        self.status.setText(f"{remark} {tally([outcome.result for outcome in self.outcomes])}".strip())

    def _close(self) -> None:
        self._stop()
        self.hide()
        self.closed.emit()

    def _choose(self, index: QModelIndex) -> None:
        self.chosen.emit(Path(self._outcomes[index.data(_INDEX)].file))
