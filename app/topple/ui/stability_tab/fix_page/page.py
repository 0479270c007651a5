"""Make it stand: the offers as they are found, their previews, and applying one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from topple.analysis.verdict.result import Result
from topple.common.choices import SLICERS
from topple.fixes.options import FixOptions
from topple.fixes.registry import AUTO, METHODS, offered_methods
from topple.geometry.arrays import Floats
from topple.studies.cases import NO_FIXES
from topple.studies.evaluate import Evaluation
from topple.studies.print_edits import build_of
from topple.studies.requests import listed_fixes
from topple.ui.stability_tab.controller import Editor
from topple.ui.stability_tab.fix_page.applied_list import AppliedList
from topple.ui.stability_tab.fix_page.controls import FixControls
from topple.ui.stability_tab.fix_page.offer_list import OfferList
from topple.ui.stability_tab.fix_page.queue import OfferQueue
from topple.ui.stability_tab.model_view import ModelView
from topple.ui.stability_tab.sections.base import StateFollower
from topple.ui.stability_tab.sections.materials import BuildSwitch
from topple.ui.stability_tab.state import State
from topple.ui.viewport.drag import Drag
from topple.ui.widgets.inputs import Choice
from topple.ui.widgets.layout import button, column, form, frame, label, row
from topple.ui.widgets.worker import Worker

if TYPE_CHECKING:
    from topple.studies.fixing import FixOutcome
    from topple.ui.stability_tab.fix_page.offers import Offer

ApplyFix = Callable[["FixOutcome", Evaluation], object]
_PREVIEW = "Preview: blue is added, orange is cut, pink is loose or too thin."
_BESIDE_LIST = 170  # Pixels, for the switch, Apply and three lines of cautions.
_DRAGGING = "Preview. Drag the figure on its base."


class FixSection(QWidget, StateFollower):
    previewed = Signal(object)  # The result of the fix on show, or None.
    removal_wanted = Signal(int)  # The index of an applied fix.
    heights_wanted = Signal()

    def __init__(
        self, editor: Editor, view: ModelView, worker: Worker, apply: ApplyFix, export: Callable[[], object]
    ) -> None:
        super().__init__()
        self.view, self._editor, self._apply_fix = view, editor, apply
        self.options = FixOptions()
        self._is_wanted_anyway = self._is_changing = self._is_framed = False
        self._shown_for: object = None
        self.queue = OfferQueue(worker)
        self.queue.changed.connect(self._show_row)
        self.build = BuildSwitch(editor)
        self.list, self.controls = OfferList(), FixControls(self._change, self._ask_for_point)
        self.list.currentRowChanged.connect(self._choose)
        self.list.itemActivated.connect(self.apply_preview)
        self.apply = button("Apply", self.apply_preview, "Ctrl+Z undoes it.", "primary")
        self.details, self.cautions = label(wrap=True), label(role="strong", wrap=True)
        self.section = QCheckBox("Section")
        self.section.setToolTip("Cut the model open, to see pockets and hollows.")
        self.section.toggled.connect(view.bar.section.setChecked)
        view.bar.section.toggled.connect(self.section.setChecked)
        view.point_withheld.connect(self._show_choice)
        self.slicer = Choice("Slicer for 3MF", SLICERS, lambda slicer: editor.edit(slicer=slicer))
        self.export = button("Export to print…", export, "Ctrl+E", "primary")
        self.heights = button("Several heights…", self.heights_wanted.emit, "Export a file for each height.")
        self.back = button("Cancel", self._stop_offering, "Leave the model as it is.")
        self.applied = AppliedList(self._change_applied, self._remove_applied)
        self.anyway = button("Add a base or a prop…", self._offer_anyway)
        self.hollow = button(
            "Hollow it…", self._offer_hollow, "Hollow the whole model to save resin, with drain holes."
        )
        self.join = button("Join loose pieces…", self._offer_join, "Make it one piece, so that nothing falls off.")
        self._done = frame(
            column(
                form(("3MF for", self.slicer)), row(self.anyway, self.hollow, None), row(self.heights, self.join, None)
            )
        )
        actions = row(self.apply, self.back, self.export, None, self.section)
        layout = column(
            self.build, self.applied, self.list, actions, self.cautions, self.details, self.controls, self._done
        )
        layout.setContentsMargins(0, 8, 0, 10)
        self.setLayout(layout)

    @property
    def offer(self) -> "Offer | None":
        """The offer in the chosen row, if it has arrived."""
        return self.queue.offers.get(self.list.method) if self.list.isVisibleTo(self) else None

    @property
    def previewed_result(self) -> Result | None:
        return self.offer.outcome.result if self.offer and self.offer.preview else None

    def is_previewing(self) -> bool:
        return self.previewed_result is not None

    def start_afresh(self) -> None:
        """Forget the options that were chosen for another model."""
        self.options, self._is_wanted_anyway = FixOptions(), False
        self.list.setCurrentRow(0)

    def show_state(self, state: State) -> None:
        self.applied.setEnabled(True)
        settings, mesh = state.body.settings, state.body.model.mesh
        is_unfixable = mesh.is_gcode or mesh.is_robot
        target = settings.min_angle_deg
        if (state, target, self._is_wanted_anyway) == self._shown_for:
            return
        self._shown_for = state, target, self._is_wanted_anyway
        self.build.show_body(state.body)
        self.build.offer({"solid", "printed", "resin", build_of(state.body)})  # A shell is only weighed, not made.
        is_hollowed = state.body.model.traces.is_hollowed
        self.hollow.setVisible(not is_hollowed)
        self.slicer.show_value(settings.slicer)
        is_ready = state.check is not None and not (is_unfixable or state.study.cases)
        is_done = is_ready and bool(state.check and state.check.reaches(target)) and not self._is_wanted_anyway
        had_focus = self.hasFocus()
        self.applied.show_fixes(fixes := listed_fixes(state.study, state.evaluation.source))
        self.back.setVisible(self._is_wanted_anyway)
        solid = state.body.solid  # Shells that only touch are loose too, which it takes the offer to find out.
        may_touch = solid.shell.any() and state.figure.solid.shell.any()  # A fix's cavity is a shell, but no piece.
        is_joined = any({"join", AUTO} & {*each.method.split("+")} for each in fixes)
        self.join.setVisible(bool(solid.pieces > 1 or may_touch) and not is_joined)
        for widgets, is_shown in (
            ((self.build, self.section), is_ready),
            ((self.list, self.apply, self.controls), is_ready and not is_done),
            ((self.export, self._done), is_done),
        ):
            for each in widgets:
                each.setVisible(is_shown)
        if is_ready and not is_done:
            methods = offered_methods(settings.is_resin)
            if self._is_wanted_anyway and self._is_changing and self.list.method in methods:
                methods = [self.list.method]
            elif is_hollowed:
                methods.remove("hollow")
            self.list.offer_only(methods)
            self._is_framed = False
            self.queue.start(state, target, methods, self._asked_options(), self.list.method)
            self.list.setCurrentRow(list(METHODS).index(self.list.method) if self.list.method in methods else 0)
        else:
            self.queue.stop()
        self._show_choice()
        if is_unfixable:
            from topple.studies.fixing import why_not_editable

            self.details.setText(why_not_editable(state.body))
        elif state.study.cases:
            self.details.setText(f"{NO_FIXES}. Remove the cases to fix it.")
        elif is_done and state.check:
            stands = f"It tips at {state.check.result.tip_angle_deg:.1f}°."
            self.details.setText(" ".join([*state.evaluation.fix_sentences, stands]))
            self._show_cautions([each.text for each in state.evaluation.print_findings])
        if had_focus and is_ready:
            (self.export if is_done else self.list).setFocus()

    def fit_into(self, height: int) -> None:
        """Shorten the list, so that Apply and the cautions are in view on a page of this height."""
        self.list.limit_height(height - _BESIDE_LIST)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.queue.is_running:
            self.list.setFocus()

    def leave(self) -> None:
        self._shown_for, self._is_wanted_anyway = None, False
        self.queue.stop()
        self._show_choice()

    def forget_offers(self) -> None:
        """Stop, as the model is about to be another."""
        if self.queue.is_running:
            self._shown_for = None
            self.queue.stop()
            self.apply.setEnabled(False)
            self.view.grabber = None

    def apply_preview(self) -> None:
        if self.state and (offer := self.offer) and offer.outcome.study and not self.queue.is_pending(self.list.method):
            self.queue.stop()
            self.setFocus()
            self._shown_for, self._is_wanted_anyway = None, False
            self.options = replace(self.options, prop_at=None, drain_at=(), base_offset_mm=None)
            self._apply_fix(offer.outcome, self.state.evaluation)

    def _asked_options(self) -> FixOptions:
        """Return the options, which ask for a base if the user wants one under a model that stands."""
        is_adding = self._is_wanted_anyway and not self._is_changing
        if is_adding and self.options.of_methods("base") == FixOptions():
            return replace(self.options, base_offset_mm=(0, 0))  # It asks for one, and leaves the shape to Topple.
        return self.options

    def _offer_anyway(self) -> None:
        self._is_wanted_anyway, self._is_changing = True, False
        self.list.offer_only(list(METHODS))
        self.list.setCurrentRow(0)
        self.setFocus()
        self.refresh()

    def _offer_hollow(self) -> None:
        self.options = replace(self.options, hollow_all=True)
        self._offer_row("hollow")

    def _offer_join(self) -> None:
        self._offer_row("join")

    def _offer_row(self, method: str) -> None:
        self._is_wanted_anyway = self._is_changing = True
        self.list.setCurrentRow(list(METHODS).index(method))
        self.setFocus()
        self.refresh()

    def _stop_offering(self) -> None:
        self._is_wanted_anyway = False
        self.setFocus()
        self.refresh()

    def _change_applied(self, index: int) -> None:
        """Offer an applied fix again, with its options. What is applied then takes its place."""
        assert self.state
        fix = listed_fixes(self.state.study, self.state.evaluation.source)[index]
        assert fix.request
        self.options, self._shown_for = fix.request.options, None
        self._is_wanted_anyway = self._is_changing = True
        self.list.offer_only([fix.method])
        self.list.setCurrentRow(list(METHODS).index(fix.method))
        self.setFocus()
        self.refresh()

    def _remove_applied(self, index: int) -> None:
        self.forget_offers()
        self._is_wanted_anyway = False
        self.setFocus()
        self.applied.setEnabled(False)  # Until the list is the new one, an index would name another fix.
        self.removal_wanted.emit(index)

    def _change(self, is_draft: bool = False, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        self.controls.show_options(self.list.method, self.options)
        self.queue.change(self.list.method, self._asked_options(), is_draft)

    def _ask_for_point(self, use: Callable[[list[float]], object], question: str) -> None:
        def picked(point: Floats, _: Floats) -> None:
            assert self.state
            use(self.state.body.in_results(point).tolist())

        self.view.ask_for_point(picked, question)

    def _grab(self, point: Floats) -> Callable[[Drag], object] | None:
        """Return what moves the figure on its base, unless the drag begins on the base itself."""
        offer = self.offer
        if (
            not (offer and (base := offer.base))
            or point[2] + offer.outcome.proposal.editable.model.solid.origin[2] <= base.thickness
        ):
            return None
        start = self.options.base_offset_mm or (0, 0)
        return lambda drag: self._change(
            True, base_shape=base.shape, base_size_mm=base.diameter, base_offset_mm=(drag.level() + start).round(1)
        )

    def _show_row(self, method: str) -> None:
        if offer := self.queue.offers.get(method):
            self.list.show_offer(method, offer)
        else:
            self.list.show_words(method, self.queue.problems.get(method, "Working it out…"))
        if method == self.list.method:
            self._show_choice()

    def _choose(self) -> None:
        if self.is_in_sight:
            self._is_framed = False
            self.queue.prefer(self.list.method)
            self._show_choice()

    def _show_cautions(self, cautions: Sequence[str]) -> None:
        self.cautions.setText(" ".join(cautions))
        self.cautions.setVisible(bool(cautions))

    def _show_choice(self) -> None:
        """Show the chosen row's words, controls and preview."""
        offer, method = self.offer, self.list.method
        scene, base = (offer.preview, offer.base) if offer else (None, None)
        self.details.setText(offer.outcome.description if offer else self.queue.problems.get(method, ""))
        self._show_cautions(offer.outcome.cautions if offer else ())
        self.apply.setEnabled(bool(offer and offer.outcome.study) and not self.queue.is_pending(method))
        self.controls.show_options(method, self.options)
        if base:
            self.controls.show_automatic_values(
                base_size_mm=base.diameter, base_thickness_mm=base.thickness, base_bevel_mm=base.bevel
            )
        self.view.show_special(scene, (_DRAGGING if base else _PREVIEW) if scene else "")
        if not self._is_framed or scene is None:
            self.view.frame_scenes(*filter(None, [scene]))
        self._is_framed = scene is not None
        self.view.grabber = self._grab if base else None
        self.previewed.emit(self.previewed_result)
