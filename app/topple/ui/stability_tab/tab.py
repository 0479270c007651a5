"""The Stability tab: puts the view, the panel and the table together, and opens what it is given."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget

from topple.analysis.shape.kits import is_kit, may_be_kit
from topple.common.errors import ToppleError
from topple.common.zips import is_zip, on_disk
from topple.studies.batch import CheckTask
from topple.studies.downloads import Download, look_into
from topple.studies.evaluate import Options
from topple.ui.commands import Command, Tab, group
from topple.ui.preferences import Preferences
from topple.ui.stability_tab.batch_table import BatchTable
from topple.ui.stability_tab.controller import StudyController
from topple.ui.stability_tab.model_view import ModelView
from topple.ui.stability_tab.outputs import Outputs
from topple.ui.stability_tab.panel import Panel
from topple.ui.stability_tab.welcome import Welcome, sample_options, sample_path
from topple.ui.viewport.viewport import VIEWS
from topple.ui.widgets.banner import Banner
from topple.ui.widgets.layout import column, frame, row
from topple.ui.widgets.progress import Progress

_TARGET = "target_deg"  # A key of the preferences.


class StabilityTab(Tab):
    gestures = (
        ("Drag, arrows", "Orbit"),
        ("Right, middle or Shift+drag", "Pan"),
        ("Wheel, +, -", "Zoom"),
        ("Double-click, Home", "Recentre"),
        ("Ctrl+drag, Ctrl+arrows", "Turn the model"),
        ("Click, Shift+click", "Select a part, or several"),
        ("Space, Shift+Space", "Play a clip or a joint forwards or backwards"),
        ("Left, Right, Page Up, Page Down, Home, End", "Move on the timeline"),
        ("1 to 4, or Left, Right and Enter", "Choose among the ways up"),
        ("F6, Shift+F6", "Sort the table by the next column, or in reverse"),
        ("F7", "Take the suggestion in the table's row"),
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
        self.controller, self.banner = StudyController(self), Banner()
        self.batch = BatchTable(self.controller.aim)
        self._kit_finder = self.controller.new_worker()
        self.outputs = Outputs(self, self.controller, self.batch, self.banner, preferences)
        self.welcome = Welcome(
            ask_for_models, ask_for_folder, lambda name: self.open_paths([sample_path(name)], sample_options(name))
        )
        self.view = ModelView(self.controller)
        self.view.bar.clay.setChecked(preferences.get("clay", False))
        self.view.bar.clay.toggled.connect(partial(preferences.set, "clay"))
        self.panel = Panel(
            self.controller,
            self.view,
            self.outputs.export,
            self.outputs.parts,
            lambda: self.open_paths([sample_path("crystal")]),
        )
        self.panel.fix.heights_wanted.connect(self.outputs.export_heights)
        self.outputs.is_previewing = self.panel.fix.is_previewing
        self.panel.fix.previewed.connect(self.outputs.withdraw_preview_warning)
        self.pages = QStackedWidget()
        self.pages.setMinimumSize(700, 280)
        self.pages.addWidget(self.welcome)
        self._over_view = column(self.view, spacing=0, grow=self.view)
        viewing = frame(self._over_view)
        beside = frame(row(viewing, self.panel, spacing=0, grow=viewing))
        self._model_page = frame(column(beside, self.view.bar, spacing=0, grow=beside))
        self.pages.addWidget(self._model_page)
        self._split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=4)
        self._split.addWidget(self.pages)
        self._split.addWidget(self.batch)
        self.progress = Progress(self, self.view.viewport or self.view.notice, self.controller.cancel)
        self._over_all = column(self.banner, self._split, spacing=0, grow=self._split)
        self.setLayout(self._over_all)
        self.pages.currentChanged.connect(self._place_banner)
        self.setFocusProxy(self.welcome.open_button)
        self.batch.delivered.connect(self.outputs.offer_sheet)
        self.batch.table_wanted.connect(self.outputs.table)
        self.batch.report_wanted.connect(self.outputs.report_all)
        self.batch.chosen.connect(lambda path, task: self._open([path], task, checking=True))
        self.batch.closed.connect(self.pages.show)
        self.batch.closed.connect(self._place_banner)
        self.controller.changed.connect(self._show_model)
        self.controller.opened.connect(self._focus_on_model)
        self.controller.aimed.connect(self._show_target)
        self.controller.failed.connect(self.banner.show_error)
        self.controller.reloaded.connect(
            lambda: self.banner.show_notice("The file changed on disk, and has been read again.")
        )
        self.controller.progressed.connect(self.progress.show_stage)
        if remember:
            with suppress(ToppleError):  # The stored angle is out of range.
                self.controller.set_target(preferences.get(_TARGET, self.controller.settings.min_angle_deg))
            self.controller.target_chosen.connect(partial(preferences.set, _TARGET))
            self.controller.saved.connect(preferences.add_recent_file)
        QTimer.singleShot(50, self, self._warm_up)

    def commands(self) -> list[Command]:
        controller, outputs, viewport = self.controller, self.outputs, self.view.viewport
        panel = self.panel
        sections = [*panel.model_page.sections, panel.tilt, panel.inertia, panel.explain]

        def has_model() -> bool:
            return controller.state is not None

        views = (
            [
                Command("&View", f"{name} view", key, partial(viewport.look_from, name), has_model)
                for name, key in zip(VIEWS, ("F2", "F3", "F4", "F5", "Shift+F5"), strict=True)
            ]
            if viewport
            else []
        )
        pages = [
            Command("&Model", f"{page.title} page", f"Ctrl+Shift+{key}", partial(panel.open_page, page), has_model)
            for page, key in zip(panel.pages[:2], "RM", strict=True)
        ]
        opening = [
            Command("&Model", section.header.text(), f"Alt+{n}", section.open_and_focus, has_model)
            for n, section in enumerate(sections, 1)
        ]
        return [
            Command("&File", "&Save study", "Ctrl+S", outputs.save_study, has_model, begins_group=True),
            Command("&File", "Save study &as…", "Ctrl+Shift+S", partial(outputs.save_study, ask=True), has_model),
            Command("&File", "&Export to print…", "Ctrl+E", outputs.export, has_model, begins_group=True),
            Command("&File", "Export several &heights…", "", outputs.export_heights, has_model),
            Command("&File", "Save re&port…", "Ctrl+R", outputs.report, has_model, begins_group=True),
            Command("&File", "Report's &title and author…", "", outputs.name_report, has_model),
            Command("&File", "Save the &frames…", "", outputs.frames, self.view.timeline.isVisible),
            Command("&Edit", "&Undo", "Ctrl+Z", partial(controller.move, -1), partial(controller.can_move, -1)),
            Command(
                "&Edit", "&Redo", "Ctrl+Shift+Z or Ctrl+Y", partial(controller.move, 1), partial(controller.can_move, 1)
            ),
            Command("&Model", "&Check stability", "Ctrl+Return", controller.check, has_model),
            Command(
                "&Model",
                "&Make it stand",
                "Ctrl+M or Ctrl+Shift+F",
                partial(panel.open_page, panel.fix_page),
                has_model,
            ),
            *group(*pages),
            *group(*opening),
            Command("&Model", "Ways &up", "Ctrl+U", self.view.bar.ways_up.toggle, has_model, begins_group=True),
            Command("&Model", "&Timeline", "Ctrl+T", self.view.timeline.clip.setFocus, self.view.timeline.isVisible),
            *views,
            Command("&View", "Se&ction", "Ctrl+K", self.view.bar.section.toggle, has_model, begins_group=True),
            Command(
                "&View", "Sa&mples", "", lambda: self.pages.setCurrentIndex(1 - self.pages.currentIndex()), has_model
            ),
        ]

    def open_paths(self, paths: Sequence[Path], options: Options | None = None, checking: bool = False) -> None:
        """Open one model, kit, zip or study, or fill the table. Settings that are not about one model carry over."""
        task = CheckTask(options or {}, self.controller.settings.for_next_model())
        self._kit_finder.cancel()
        if len(paths) == 1 and is_zip(paths[0]):
            self._kit_finder.request(
                partial(look_into, paths[0], bool(task.options.get("together"))),
                partial(self._open_download, paths[0], task, checking),
                lambda why: self.banner.show_error(f"{paths[0].name}: {why}"),
            )
        elif not any(path.is_dir() for path in paths) and (len(paths) == 1 or task.options.get("together")):
            self._open(paths, task, checking)
        elif may_be_kit(paths):
            open_as = partial(self._open_kit_or_table, paths, task, checking)
            self._kit_finder.request(partial(is_kit, paths), open_as, self.banner.show_error)
        else:
            self._open_table(paths, task)

    def _open_download(self, archive: Path, task: CheckTask, checking: bool, download: Download) -> None:
        if len(download.models) == 1 or task.options.get("together"):
            self._open([archive], task, checking)
        else:
            self._open_kit_or_table(download.models, task, checking, download.is_kit)

    def _open_kit_or_table(self, paths: Sequence[Path], task: CheckTask, checking: bool, is_kit: bool) -> None:
        if not is_kit:
            self._open_table(paths, task)
        elif self._open(paths, task, checking):
            said = f"These {len(paths)} files fit together, so they are opened as one figure."
            self.banner.show_notice(said, "Check each by itself", partial(self._open_table, paths, task))

    def _open_table(self, paths: Sequence[Path], task: CheckTask) -> None:
        self.banner.hide()
        self.pages.setVisible(self.controller.state is not None)
        self._place_banner()
        self.batch.excluded.clear()
        self.batch.start(list(paths), task)
        if self.controller.settings.min_angle_deg != task.target_deg:
            self.controller.set_target(task.target_deg)
        self._show_target()
        self.batch.table.setFocus()

    def restore(self, copy: Path, file: Path | None, then: Callable[[], object]) -> None:
        """Open a copy of unsaved work, unless the user wants to keep the model on show. Calls `then` once it is."""
        if self.outputs.may_discard():
            self._kit_finder.cancel()
            self.banner.hide()
            self.controller.restore(copy, file, then)

    def check_for_picture(self, paths: Sequence[Path], options: Options) -> None:
        """Open and check the paths, and return when the window shows the result."""
        self.open_paths(paths, options, checking=True)
        while self.controller.busy or self.batch.worker.busy:
            QEventLoop().processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        if self.controller.state is None and not self.batch.outcomes:
            raise ToppleError(self.banner.message.text())
        self.view.show_special(None)
        if self.view.viewport:
            self.view.viewport.show_detail()

    def may_close(self) -> bool:
        if self.outputs.busy:
            self.banner.show_error("A file is still being written; wait for it, or cancel it.")
        return not self.outputs.busy and self.outputs.may_discard()

    def shut_down(self) -> None:
        self.view.fall.stop()
        self.panel.fix.leave()  # Its options hold solids, of which manifold3d complains if they outlive Python.
        self.view.timeline.playback.pause()
        self.controller.shut_down()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            event.ignore()
        elif self.controller.busy:
            self.controller.cancel()
        else:
            self.view.withdraw_question()

    def _warm_up(self) -> None:
        """Do now what is slow only the first time, so that the window need not stall when a model arrives."""
        if self.view.viewport and not self.controller.state and self.pages.isVisible():
            self._model_page.resize(self.pages.size())
            self._model_page.grab()
            self.view.viewport.warm_up()

    def _open(self, paths: Sequence[Path], task: CheckTask, checking: bool) -> bool:
        """Start to open a model, and return True, unless the user wants to keep the one on show."""
        path = on_disk(paths[0]) if paths[1:] else paths[0]

        def opened() -> None:
            if remarks := self.controller.state and self.controller.state.remarks:
                said = [*remarks[:2], f"There are {len(remarks) - 2:,} more such faults."] if remarks[3:] else remarks
                self.banner.show_notice(" ".join([*said, "The check is not affected."]))
            if self._remember and len(set(map(on_disk, paths))) == 1:
                self._preferences.add_recent_file(path)

        if may_open := self.outputs.may_discard():
            self.banner.hide()
            self.controller.open(paths, task.options, task.carried_over, checking, opened)
        return may_open

    def _focus_on_model(self) -> None:
        self.setFocusProxy(self.view.viewport or self.panel)
        if self.isVisible() and not self.batch.table.hasFocus():
            (self.panel.check_button if self.panel.check_button.isVisible() else self).setFocus()

    def _show_target(self) -> None:
        angle = self.controller.settings.min_angle_deg
        self.view.bar.target.angle.show_value(angle)
        self.batch.target.setVisible(self.controller.state is None)
        self.batch.follow_target(angle)

    def _place_banner(self) -> None:
        """Keep the banner over the view alone while there is one, so that a message does not move the panel."""
        layout = self._over_view if self._model_page.isVisibleTo(self) else self._over_all
        if layout.indexOf(self.banner) < 0:
            is_hidden = self.banner.isHidden()
            layout.insertWidget(0, self.banner)
            self.banner.setHidden(is_hidden)

    def _show_model(self) -> None:
        self._show_target()
        self.pages.setCurrentIndex(1)
        if self.pages.isHidden():
            self.pages.show()
            self._place_banner()
            self._split.setSizes([2 * self.height() // 3, self.height() // 3])
