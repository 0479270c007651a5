"""The side panel: the answer stays on top, and under it one section at a time unfolds."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QScrollArea

from topple.report.assumptions import brief_assumptions, odd_size_remark
from topple.report.sentences import key_figures
from topple.ui.stability_tab.controller import StudyController
from topple.ui.stability_tab.footprint_plot import FootprintPlot
from topple.ui.stability_tab.model_view import ModelView
from topple.ui.stability_tab.sections.base import StateSection
from topple.ui.stability_tab.sections.explain import ExplainSection
from topple.ui.stability_tab.sections.fix import FixSection
from topple.ui.stability_tab.sections.materials import MaterialSection
from topple.ui.stability_tab.sections.model import ModelSection
from topple.ui.stability_tab.sections.pose import PoseSection
from topple.ui.stability_tab.sections.tilt import TiltSection
from topple.ui.stability_tab.sections.weights import WeightSection
from topple.ui.stability_tab.verdict import FindingList, VerdictCard
from topple.ui.widgets.layout import button, column, frame, label, plain_tip, with_role
from topple.ui.widgets.section import Figures

_WIDTH, _MARGIN = 384, 14


class Panel(QFrame):
    def __init__(
        self,
        controller: StudyController,
        view: ModelView,
        export: Callable[[], object],
        open_example: Callable[[], object],
    ) -> None:
        super().__init__()
        with_role(self, "side").setFixedWidth(_WIDTH)
        self._controller = controller
        self.name, self.summary = label(role="strong"), label(role="muted", wrap=True)
        self.size_hint = label(role="bad", wrap=True)
        self.check_button = button("Check stability", controller.check, "Ctrl+Enter", "primary")
        self.check_button.setMinimumHeight(40)
        self.verdict, self.figures, self.findings, self.plot = VerdictCard(), Figures(), FindingList(), FootprintPlot()
        self.fix = FixSection(controller, view, controller.new_worker(), controller.apply_fix, export)
        self.model, self.material = ModelSection(controller), MaterialSection(controller)
        self.weights, self.tilt = WeightSection(controller, view), TiltSection(controller, view)
        self.pose = PoseSection(controller, view, controller.new_worker(), controller.failed.emit)
        self.explain = ExplainSection(view, open_example)
        self.sections = [self.fix, self.model, self.material, self.weights, self.tilt, self.pose, self.explain]
        self.fix_button = button("Make it stand", self.fix.unfold, "Ctrl+M", "primary")
        details = column(self.findings, self.figures, self.plot, column(*self.sections, spacing=0), None)
        details.setContentsMargins(_MARGIN, 0, _MARGIN, 0)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(frame(details, "panel"))
        answer = column(
            self.name, self.summary, self.size_hint, self.check_button, self.verdict, self.fix_button, spacing=5
        )
        answer.setContentsMargins(_MARGIN, 10, _MARGIN, 0)
        self.setLayout(column(answer, self._scroll, grow=self._scroll))
        self._following: StateSection | None = None
        self._scroll.verticalScrollBar().rangeChanged.connect(self._follow_soon)
        self._scroll.verticalScrollBar().actionTriggered.connect(lambda _: setattr(self, "_following", None))
        self.findings.chosen.connect(view.highlight)
        self.fix.opening.connect(controller.check)
        for section in self.sections:
            section.opening.connect(partial(self._make_room_for, section))
            section.toggled.connect(self._offer_fix)
        controller.changed.connect(self._show_state)
        controller.opened.connect(self._start_afresh)

    def _show_state(self) -> None:
        state = self._controller.state
        assert state
        assert self._controller.document
        name = self._controller.document.model_path.name
        self.name.setText(self.name.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _WIDTH - 3 * _MARGIN))
        self.name.setToolTip(plain_tip(str(state.study.path)))
        self.summary.setText(brief_assumptions(state.body, len(state.study.steps)))
        self.size_hint.setText(odd_size_remark(state.body))
        self.size_hint.setVisible(bool(self.size_hint.text()))
        self.findings.show_findings(state.evaluation.findings)
        for widget in (self.verdict, self.figures, self.plot):
            widget.setVisible(state.check is not None)
        self.check_button.setVisible(state.check is None)
        self._offer_fix()
        if state.check:
            self.verdict.show_result(state.check.result)
            self.figures.show_figures(key_figures(state.check.result))
            self.plot.show_check(state.check)
        for section in self.sections:
            section.follow(state)

    def _start_afresh(self) -> None:
        if self.fix.is_open:
            self.fix.unfold(False)
        self.tilt.slider.setValue(0)
        self._following = None  # A new model's findings come first.
        self._scroll.verticalScrollBar().setValue(0)

    def _offer_fix(self) -> None:
        check = self._controller.state and self._controller.state.check
        self.fix_button.setVisible(
            bool(check and not check.result.is_steady) and not any(s.is_open for s in self.sections)
        )

    def _make_room_for(self, opening: StateSection) -> None:
        for section in self.sections:
            if section.is_open and section is not opening:
                section.unfold(False)
        self._following = opening
        self._follow_soon()

    def _follow_soon(self) -> None:
        QTimer.singleShot(0, self, self._follow)

    def _follow(self) -> None:
        """Keep the open section at the top as its contents arrive, until the user scrolls."""
        if self._following and self._following.is_open:
            self._scroll.verticalScrollBar().setValue(self._following.y())
