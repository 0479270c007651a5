"""The top of the Result page: the way to a fix, the objects, the warnings, the figures and the footprint."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from topple.fixes.target import steadier_target_deg
from topple.report.findings import sort_findings
from topple.report.sentences import key_figures
from topple.ui.stability_tab.controller import Editor
from topple.ui.stability_tab.footprint_plot import FootprintPlot
from topple.ui.stability_tab.model_view import ModelView
from topple.ui.stability_tab.sections.base import StateFollower
from topple.ui.stability_tab.sections.findings import FindingList
from topple.ui.stability_tab.sections.objects import ObjectList
from topple.ui.stability_tab.state import State
from topple.ui.stability_tab.suggestions import doubts_up
from topple.ui.widgets.layout import button, column, with_role
from topple.ui.widgets.section import Figures


class Overview(QWidget, StateFollower):
    def __init__(self, editor: Editor, view: ModelView, open_fixes: Callable[[], object]) -> None:
        super().__init__()
        self.fix_button = button("Make it stand", self._fix, "Ctrl+M", "primary")
        self._editor, self._open_fixes = editor, open_fixes
        self._higher_target: float | None = None
        self.objects, self.warnings = ObjectList(editor), FindingList(view)
        self.figures, self.plot = Figures(), FootprintPlot()
        layout = column(self.objects, self.fix_button, self.warnings, self.figures, self.plot)
        layout.setContentsMargins(0, 10, 0, 8)
        self.setLayout(layout)

    def show_state(self, state: State) -> None:
        check = state.check
        self.objects.show_state(state)
        mesh = state.body.model.mesh
        can_be_fixed = not doubts_up(state) and not (mesh.is_gcode or mesh.is_robot or state.study.cases)
        self._higher_target = steadier_target_deg(check.result) if check and not state.study.steps else None
        is_needed = bool(check and not check.result.is_steady)
        self.fix_button.setVisible((is_needed or self._higher_target is not None) and can_be_fixed)
        is_upright = check and check.result.tip_angle_deg is not None and not check.result.leans
        self.fix_button.setText("Make it steadier" if is_upright else "Make it stand")
        self.fix_button.setToolTip(
            f"Raise the target to {self._higher_target:g}°." if self._higher_target else "Ctrl+M"
        )
        with_role(self.fix_button, "primary" if is_needed else "")
        warnings = [*sort_findings(state.evaluation.findings).warnings, *state.evaluation.print_findings]
        is_first_in_verdict = bool(check and check.result.too_close_to_call)
        self.warnings.show_findings(warnings[1:] if is_first_in_verdict else warnings)
        for widget in (self.figures, self.plot):
            widget.setVisible(check is not None)
        if check:
            self.figures.show_figures(key_figures(check.result))
            self.plot.show_check(check)
        self.setVisible(bool(check or self.warnings.rows or self.objects.rows))

    def _fix(self) -> None:
        if self._higher_target:
            self._editor.edit(min_angle_deg=self._higher_target)
        self._open_fixes()

    def leave(self) -> None:
        self.warnings.show_findings([])
