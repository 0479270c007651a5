"""Make it stand: the options, their previews, and applying one."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from topple.common.choices import DENSITIES
from topple.fixes.options import FixOptions
from topple.report.fix_sentences import cost_and_gain
from topple.studies.evaluate import Evaluation
from topple.ui.stability_tab.controller import Editor
from topple.ui.stability_tab.controls import setting_box
from topple.ui.stability_tab.model_view import ModelView
from topple.ui.stability_tab.sections.base import StateFollower
from topple.ui.stability_tab.state import State
from topple.ui.viewport.support import OpenGLSupport, opengl_support
from topple.ui.widgets.inputs import Choice
from topple.ui.widgets.layout import button, column, described, form, label, row
from topple.ui.widgets.worker import Worker

if TYPE_CHECKING:
    from topple.studies.fixing import FixOutcome
    from topple.ui.stability_tab.sections.fix_options import Option

ApplyFix = Callable[["FixOutcome", Evaluation], object]
_PREVIEW = "Preview, in mm with Z up. Apply it to keep it."


class FixSection(QWidget, StateFollower):
    def __init__(
        self, editor: Editor, view: ModelView, worker: Worker, apply: ApplyFix, export: Callable[[], object]
    ) -> None:
        super().__init__()
        self.view, self._worker, self._apply_fix = view, worker, apply
        self.target = described(setting_box(editor, "min_angle_deg"), "Angle to reach")
        self.standard = QCheckBox("Base in a standard miniature size")
        self.standard.toggled.connect(self.refresh)
        heavy = {name: name.capitalize() for name, density in DENSITIES.items() if density >= DENSITIES["sand"]}
        self.ballast = Choice("Ballast", heavy, lambda _: self.refresh())
        self.ballast.show_value("steel")
        self.list = described(QListWidget(), "Ways to make it stand")
        self.list.setToolTip("")
        self.list.setFixedHeight(4 * self.fontMetrics().height() + 34)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._preview)
        self.list.itemActivated.connect(self._apply)
        self.details = label(wrap=True)
        self.apply = button("Apply", self._apply, "Ctrl+Z undoes it.", "primary")
        self.export = button("Export to print…", export, "Ctrl+E")
        options = form(("Reach", self.target), ("Ballast", self.ballast))
        layout = column(self.list, self.details, row(self.apply, self.export, None), options, self.standard)
        layout.setContentsMargins(0, 10, 0, 10)
        self.setLayout(layout)
        self.options: list[Option] = []
        self._worker.progressed.connect(self._note_progress)

    def show_state(self, state: State) -> None:
        self.target.show_value(state.study.settings.min_angle_deg)
        self._worker.cancel()
        self._show_options([])
        if state.body.model.mesh.is_gcode:
            from topple.studies.fixing import why_not_editable

            self.details.setText(why_not_editable(state.body))
        elif state.check is None:
            self.details.setText("Check it first.")
        elif state.check.result.is_steady and (state.study.steps or not self.standard.isChecked()):
            done = state.evaluation.fix_sentences
            self.details.setText(" ".join([*done, "It stands. For more, raise the angle to reach."]))
        else:
            self.details.setText("Working out the options…")
            wanted = FixOptions(standard_base=self.standard.isChecked(), ballast=self.ballast.value())
            work = partial(_find, state, wanted, opengl_support())
            self.export.hide()
            self._worker.request(work, self._offer, self.details.setText)

    def is_previewing(self) -> bool:
        return any(option.preview for option in self.options)

    def _note_progress(self, stage: str) -> None:
        if not stage and not self.options:  # It has ended. If it was not cancelled, the options come next.
            self.details.setText("Stopped. Open this page again for another try.")

    def leave(self) -> None:
        self._worker.cancel()
        self._show_options([])

    def _show_options(self, options: "list[Option]") -> None:
        self.list.clear()
        self.options = options
        for option in options:
            proposal = option.outcome.proposal
            gain = (
                cost_and_gain(proposal) if option.preview else "not needed" if proposal.reaches else "cannot reach it"
            )
            self.list.addItem(QListWidgetItem(f"{proposal.method.key.capitalize()}: {gain}"))
        self.export.setVisible(not options)  # It would write the model without the fix that is on show.
        self.list.setVisible(bool(options))
        self.apply.setVisible(bool(options))
        self.list.setCurrentRow(next((index for index, option in enumerate(options) if option.preview), 0))

    def _offer(self, options: "list[Option]") -> None:
        self._show_options(options)
        if self.hasFocus():
            self.list.setFocus()

    def _preview(self, index: int) -> None:
        option = self.options[index] if 0 <= index < len(self.options) else None
        scene = option.preview if option else None
        self.details.setText(option.outcome.description if option else "")
        self.apply.setEnabled(scene is not None)
        self.view.show_special(scene, _PREVIEW if scene else "")
        self.view.frame_scenes(*filter(None, [scene]))

    def _apply(self) -> None:
        state, option = self.state, self.options[self.list.currentRow()]
        if state and option.preview:
            self.setFocus()
            self._apply_fix(option.outcome, state.evaluation)


def _find(state: State, wanted: FixOptions, support: OpenGLSupport) -> "list[Option]":
    from topple.ui.stability_tab.sections.fix_options import find_options

    return find_options(state, wanted, support)
