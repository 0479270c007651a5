"""The side panel: suggestions and the verdict stay on top, over three pages."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget, QTabBar

from topple.analysis.verdict.result import Result
from topple.report.assumptions import brief_assumptions
from topple.report.loads import cases_in_brief
from topple.studies.names import title_of
from topple.ui.stability_tab.controller import StudyController
from topple.ui.stability_tab.fix_page.page import FixSection
from topple.ui.stability_tab.model_view import ModelView
from topple.ui.stability_tab.page import MARGIN, Column, Page
from topple.ui.stability_tab.sections.cases import CaseTable
from topple.ui.stability_tab.sections.explain import ExplainSection
from topple.ui.stability_tab.sections.findings import RepairSection
from topple.ui.stability_tab.sections.inertia import InertiaSection
from topple.ui.stability_tab.sections.materials import MaterialSection
from topple.ui.stability_tab.sections.model import ModelSection
from topple.ui.stability_tab.sections.overview import Overview
from topple.ui.stability_tab.sections.pose import PoseSection
from topple.ui.stability_tab.sections.tilt import TiltSection
from topple.ui.stability_tab.sections.weights import WeightSection
from topple.ui.stability_tab.suggestions import SuggestionList, doubts_up
from topple.ui.stability_tab.verdict import VerdictCard
from topple.ui.widgets.focus import chain_tab_order
from topple.ui.widgets.layout import button, column, frame, label, plain_tip, row, with_role

_WIDTH = 384
_ABOVE_PAGES = 215  # About what the name, a verdict and the tabs take.
_LEAST_PAGE_HEIGHT = 110  # With less room than this, the whole panel scrolls, so that nothing is cut off.


class Panel(QFrame):
    def __init__(
        self,
        controller: StudyController,
        view: ModelView,
        export: Callable[[], object],
        save_parts: Callable[[], object],
        open_example: Callable[[], object],
    ) -> None:
        super().__init__()
        with_role(self, "side").setFixedWidth(_WIDTH)
        self._controller = controller
        self.name, self.summary = label(role="strong"), label(role="muted", wrap=True)
        self.suggestions, self.verdict = SuggestionList(controller), VerdictCard()
        self.suggestions.declined.connect(self._show_verdict_again)
        self.check_button = button("Check stability", controller.check, "Ctrl+Enter", "primary")
        self.check_button.setMinimumHeight(40)

        self.overview = Overview(controller, view, lambda: self.open_page(self.fix_page))
        self.repairs, self.tilt = RepairSection(view), TiltSection(controller, view)
        self.inertia, self.explain = InertiaSection(save_parts), ExplainSection(view, open_example)
        self.cases = CaseTable(controller)
        self.result_page = Page(
            "Result", self.cases, self.overview, self.repairs, self.tilt, self.inertia, self.explain
        )

        self.model, self.material = ModelSection(controller, view), MaterialSection(controller)
        self.weights = WeightSection(controller, view)
        self.pose = PoseSection(controller, view)
        self.model_page = Page("Model", self.model, self.material, self.weights, self.pose)
        self.model.unfold()

        self.fix = FixSection(controller, view, controller.new_worker(), controller.apply_fix, export)
        self.fix_page = Page("Fix", self.fix)

        self.pages = [self.result_page, self.model_page, self.fix_page]
        self.sections = [section for page in self.pages for section in page.sections]
        self.tabs, self._stack = QTabBar(drawBase=False, usesScrollButtons=False), QStackedWidget()
        self._lay_out()
        self._turn_page(0)
        self.tabs.currentChanged.connect(self._turn_page)
        for each in (self.suggestions, self.overview.warnings, self.repairs.list):
            each.rebuilt.connect(partial(chain_tab_order, view, view.bar, self))
        view.frame_shown.connect(self._show_frame)
        self.fix.applied.grown.connect(partial(chain_tab_order, view, view.bar, self))
        self.fix.removal_wanted.connect(controller.remove_fix)
        self.tilt.tests.add_case.clicked.connect(self.result_page.scroll_to_top)
        self.fix.previewed.connect(self._show_verdict)
        controller.changed.connect(self._show_state)
        controller.opened.connect(self._start_afresh)

    def show_page(self, page: Page) -> None:
        self.tabs.setCurrentIndex(self.pages.index(page))

    def open_page(self, page: Page) -> None:
        """Show a page, and give the keyboard focus to its tab or, for the fixes, to their list."""
        self.show_page(page)
        (self.fix if page is self.fix_page else self.tabs).setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # By the panel's height and not the page's, or the list would jump with each verdict.
        self.fix.fit_into(self.height() - _ABOVE_PAGES)

    def _lay_out(self) -> None:
        self.tabs.setAccessibleName("Pages")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for page in self.pages:
            self.tabs.addTab(page.title)
            self._stack.addWidget(page)
            page.wanted.connect(partial(self.show_page, page))
        self._stack.setMinimumHeight(_LEAST_PAGE_HEIGHT)
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        title = column(self.name, self.summary, spacing=2)
        answer, tabs = column(title, self.suggestions, self.check_button, self.verdict, spacing=6), row(self.tabs)
        answer.setContentsMargins(MARGIN, 8, MARGIN, 3)
        tabs.setContentsMargins(MARGIN, 0, MARGIN, 0)
        whole = column(answer, frame(tabs, "top"), self._stack, spacing=0, grow=self._stack)
        self.setLayout(column(Column(frame(whole, "panel"))))

    def _turn_page(self, index: int) -> None:
        shown = self.pages[index]
        for page in sorted(self.pages, key=lambda page: page is shown):  # The old one gives up the view first.
            page.set_shown(page is shown)
        self._stack.setCurrentIndex(index)
        if shown is self.fix_page:
            self._controller.check()

    def _show_state(self) -> None:
        state = self._controller.state
        assert state
        assert self._controller.document
        name = title_of(self._controller.document.model_path)
        name += f" and {len(state.study.more_paths)} more" if state.study.more_paths else ""
        name += f": {state.study.cases[state.study.case].name}" if state.study.cases else ""
        self.name.setText(self.name.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _WIDTH - 3 * MARGIN))
        self.name.setToolTip(plain_tip(", ".join(map(str, state.study.paths))))
        said, cases = brief_assumptions(state.body, len(state.study.steps)), state.evaluation.cases
        self.summary.setText(f"{cases_in_brief(cases)} This one: {said}" if cases else said)
        self._stack.setEnabled(True)
        self.suggestions.show_state(state)
        self.verdict.setVisible(state.check is not None)
        self.check_button.setVisible(state.check is None)
        self._show_verdict(None)
        for page in self.pages:
            page.follow(state)
        self._show_verdict(self.fix.previewed_result)

    def _show_frame(self, result: Result) -> None:
        """Follow the timeline with the verdict. The pages wait until it has come to rest."""
        self._stack.setEnabled(False)
        self.check_button.hide()
        self.verdict.follow_frame(result)
        self.verdict.show()
        self.fix.forget_offers()

    def _show_verdict(self, preview: Result | None) -> None:
        if preview:
            self.verdict.show_preview(preview)
        elif (state := self._controller.state) and state.check:
            self.verdict.show_result(state.check.result, doubts_up(state), self.suggestions.offered_extra())

    def _show_verdict_again(self) -> None:
        self._show_verdict(self.fix.previewed_result)

    def _start_afresh(self) -> None:
        self.show_page(self.result_page)
        self.fix.start_afresh()
        self.tilt.slider.setValue(0)
        self.repairs.unfold(False)
        for page in self.pages:
            page.scroll_to_top()
