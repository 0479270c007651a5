"""The Stability tab: puts the view and the panel together."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QProgressBar, QScrollArea, QStackedWidget

from topple.errors import ToppleError
from topple.settings import Settings
from topple.ui.commands import Command, Tab
from topple.ui.preferences import Preferences
from topple.ui.stability_tab.bench import Bench
from topple.ui.stability_tab.footprint_plot import FootprintPlot
from topple.ui.stability_tab.model_view import ModelView
from topple.ui.stability_tab.verdict import FindingList, VerdictCard
from topple.ui.stability_tab.welcome import Welcome
from topple.ui.widgets.banner import Banner
from topple.ui.widgets.layout import button, column, frame, label, row


class StabilityTab(Tab):
    def __init__(self, preferences: Preferences, ask_for_models: Callable[[], None], remember: bool) -> None:
        super().__init__()
        self._preferences, self._remember = preferences, remember
        self.bench, self.banner = Bench(self), Banner()
        self.welcome = Welcome(ask_for_models, lambda path: self.open_paths([path]))
        self.view = ModelView(self.bench)
        self.name, self.verdict, self.findings, self.plot = (
            label(role="strong"),
            VerdictCard(),
            FindingList(),
            FootprintPlot(),
        )
        self.check_button = button("Check stability", self.bench.check, role="primary")
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(
            frame(
                column(self.name, self.check_button, self.verdict, self.findings, self.plot, None, margin=14),
                "side",
            )
        )
        scroll.setFixedWidth(370)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.pages.addWidget(frame(row(self.view, scroll, spacing=0, grow=self.view)))
        self._stage = label()
        self.progress = frame(
            row(self._stage, QProgressBar(maximum=0), button("Cancel", self.bench.cancel), margin=7), "bar"
        )
        self.progress.hide()
        self.setLayout(column(self.banner, self.pages, self.progress, spacing=0, grow=self.pages))
        self.bench.changed.connect(self._show_state)
        self.bench.failed.connect(self.banner.complain)
        self.bench.worker.progressed.connect(self._show_progress)

    def commands(self) -> list[Command]:
        return [Command("&Edit", "&Check stability", "Ctrl+Return", self.bench.check)]

    def open_paths(self, paths: Sequence[Path], settings: Settings | None = None) -> None:
        self.bench.open(paths[0], settings or Settings())

    def check_for_picture(self, paths: Sequence[Path], settings: Settings) -> None:
        loop = QEventLoop()
        self.bench.changed.connect(loop.quit)
        self.bench.failed.connect(loop.quit)
        self.bench.open(paths[0], settings, checking=True)
        loop.exec()
        if self.bench.state is None:
            raise ToppleError(self.banner.message.text())
        self.view.fall.stop()
        self.view.redraw()

    def shut_down(self) -> None:
        self.bench.worker.shut_down()

    def _show_progress(self, stage: str) -> None:
        self._stage.setText(stage)
        self.progress.setVisible(bool(stage))

    def _show_state(self) -> None:
        state = self.bench.state
        assert state
        self.pages.setCurrentIndex(1)
        self.name.setText(state.study.path.name)
        self.findings.show_findings(state.model.solid.findings)
        for widget in (self.verdict, self.plot):
            widget.setVisible(bool(state.check))
        self.check_button.setVisible(not state.check)
        if state.check:
            self.verdict.show_result(state.check.result)
            self.plot.show_check(state.check)
