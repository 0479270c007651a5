"""The Stability tab: puts the view, the panel and the table together, and opens what it is given."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget

from topple.analysis.settings import Settings
from topple.common.choices import STUDY_SUFFIX
from topple.common.errors import ToppleError
from topple.studies.study import Study, load_study
from topple.ui.commands import Command, Tab
from topple.ui.preferences import Preferences
from topple.ui.stability_tab.batch_table import BatchTable
from topple.ui.stability_tab.bench import Bench
from topple.ui.stability_tab.model_view import ModelView
from topple.ui.stability_tab.outputs import Outputs
from topple.ui.stability_tab.panel import Panel
from topple.ui.stability_tab.welcome import Welcome, sample_path
from topple.ui.viewport.viewport import VIEWS
from topple.ui.widgets.banner import Banner
from topple.ui.widgets.layout import column, frame, row
from topple.ui.widgets.progress import Progress

_MOST_RECENT = 10


class StabilityTab(Tab):
    gestures = (
        ("Drag, arrows", "Orbit"),
        ("Right, middle or Shift+drag", "Pan"),
        ("Wheel, +, -", "Zoom"),
        ("Double-click, Home", "Recentre"),
        ("Ctrl+drag, Ctrl+arrows", "Turn the model"),
        ("F6, Shift+F6", "Sort the table by the next column, or in reverse"),
        ("Esc", "Cancel"),
    )

    def __init__(
        self,
        preferences: Preferences,
        ask_for_models: Callable[[], None],
        ask_for_folder: Callable[[], None],
        remember: bool,
    ) -> None:
        super().__init__()
        self._preferences, self._remember = preferences, remember
        self.bench, self.banner, self.batch = Bench(self), Banner(), BatchTable()
        self.outputs = Outputs(self, self.bench, self.batch, self.banner)
        self.welcome = Welcome(ask_for_models, ask_for_folder, lambda path: self.open_paths([path]))
        self.view = ModelView(self.bench)
        self.panel = Panel(
            self.bench, self.view, self.outputs.export, lambda: self.open_paths([sample_path("crystal")])
        )
        self.outputs.is_previewing = self.panel.fix.is_previewing
        self.pages = QStackedWidget()
        self.pages.setMinimumSize(700, 280)
        self.pages.addWidget(self.welcome)
        self._bench_page = frame(row(self.view, self.panel, spacing=0, grow=self.view))
        self.pages.addWidget(self._bench_page)
        self._split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=4)
        self._split.addWidget(self.pages)
        self._split.addWidget(self.batch)
        self.progress = Progress(self, self.pages, self.bench.cancel)
        self.setLayout(column(self.banner, self._split, spacing=0, grow=self._split))
        self.setFocusProxy(self.welcome.open_button)
        self.batch.copy_wanted.connect(self.outputs.copy_standing)
        self.batch.table_wanted.connect(self.outputs.table)
        self.batch.report_wanted.connect(self.outputs.report_all)
        self.batch.chosen.connect(lambda path: self._open(path, self.batch.settings, checking=True))
        self.batch.closed.connect(self.pages.show)
        self.bench.changed.connect(self._show_model)
        self.bench.failed.connect(self.banner.complain)
        self.bench.reloaded.connect(lambda: self.banner.tell("The file changed on disk, and has been read again."))
        self.bench.progressed.connect(self.progress.show_stage)
        QTimer.singleShot(50, self, self._warm_up)

    def commands(self) -> list[Command]:
        bench, outputs, viewport = self.bench, self.outputs, self.view.viewport

        def has_model() -> bool:
            return bench.state is not None

        views = (
            [
                Command("&View", f"{name} view", f"F{n}", partial(viewport.look_from, name), has_model)
                for n, name in enumerate(VIEWS, 2)
            ]
            if viewport
            else []
        )
        return [
            Command("&File", "&Save study", "Ctrl+S", outputs.save_study, has_model),
            Command("&File", "Save study &as…", "Ctrl+Shift+S", partial(outputs.save_study, ask=True), has_model),
            Command("&File", "&Export to print…", "Ctrl+E", outputs.export, has_model),
            Command("&File", "Save re&port…", "Ctrl+R", outputs.report, has_model),
            Command("&Edit", "&Undo", "Ctrl+Z", partial(bench.rewind, 1), partial(bench.can_rewind, 1)),
            Command(
                "&Edit", "&Redo", "Ctrl+Shift+Z or Ctrl+Y", partial(bench.rewind, -1), partial(bench.can_rewind, -1)
            ),
            Command("&Model", "&Check stability", "Ctrl+Return", bench.check, has_model),
            Command("&Model", "&Make it stand", "Ctrl+M", self.panel.fix.visit, has_model),
            *(
                Command("&Model", section.header.text(), f"Alt+{n}", section.visit, has_model)
                for n, section in enumerate(self.panel.sections[1:], 1)
            ),
            *views,
            Command(
                "&View", "Sa&mples", "", lambda: self.pages.setCurrentIndex(1 - self.pages.currentIndex()), has_model
            ),
        ]

    def open_paths(self, paths: Sequence[Path], settings: Settings | None = None, checking: bool = False) -> None:
        """Without settings, those that are not about one model carry over."""
        settings = settings or self._general_settings()
        if len(paths) == 1 and not paths[0].is_dir():
            self._open(paths[0], settings, checking)
            return
        self.banner.hide()
        self.pages.setVisible(self.bench.state is not None)
        self.batch.start(list(paths), settings)
        self.batch.table.setFocus()

    def check_for_picture(self, paths: Sequence[Path], settings: Settings) -> None:
        """Returns when the window shows the result."""
        self.open_paths(paths, settings, checking=True)
        while self.bench.busy or self.batch.worker.busy:
            QEventLoop().processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        if self.bench.state is None and not self.batch.outcomes:
            raise ToppleError(self.banner.message.text())
        self.view.show_special(None)
        if self.view.viewport:
            self.view.viewport.show_detail()

    def may_close(self) -> bool:
        if self.outputs.busy:
            self.banner.complain("A file is still being written; wait for it, or cancel it.")
        return not self.outputs.busy and self.outputs.may_discard()

    def shut_down(self) -> None:
        self.view.fall.stop()
        self.batch.worker.shut_down()
        self.bench.shut_down()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            event.ignore()
        elif self.bench.busy:
            self.bench.cancel()
        else:
            self.view.ask_for_point(None)

    def _warm_up(self) -> None:
        """Do now what is slow only the first time, so that the window need not stall when a model arrives."""
        if self.view.viewport and not self.bench.state and self.pages.isVisible():
            self._bench_page.resize(self.pages.size())
            self._bench_page.grab()
            self.view.viewport.warm_up()

    def _general_settings(self) -> Settings:
        own = self.bench.settings
        general = ("material", "density", "wall_mm", "infill_percent", "min_angle_deg", "lean_limit_deg", "friction")
        return replace(Settings(), **{name: getattr(own, name) for name in general})

    def _open(self, path: Path, settings: Settings, checking: bool) -> None:
        is_study = path.suffix.lower() == STUDY_SUFFIX
        try:
            study, remark = load_study(path) if is_study else (Study(path.absolute(), settings), "")
        except ToppleError as error:
            self.banner.complain(f"{path.name}: {error}")
            return

        def opened() -> None:
            self.outputs.study_file = path if is_study else None
            if remark:
                self.banner.complain(remark)
            if self._remember:
                others = [
                    name for name in self._preferences.get("recent", list[object]()) if name != str(path.absolute())
                ]
                self._preferences.set("recent", [str(path.absolute()), *others][:_MOST_RECENT])
            self.setFocusProxy(self.view.viewport or self.panel)
            if self.isVisible() and not self.batch.table.hasFocus():
                (self if checking or is_study else self.panel.check_button).setFocus()

        if self.outputs.may_discard():
            self.banner.hide()
            self.bench.open(study, checking or is_study, opened)

    def _show_model(self) -> None:
        self.pages.setCurrentIndex(1)
        if self.pages.isHidden():
            self.pages.show()
            self._split.setSizes([2 * self.height() // 3, self.height() // 3])
