"""The parts that are selected in the view: they light up, and a chip names them and offers what can be done."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QPushButton

from topple.analysis.settings.part_names import all_matching
from topple.geometry.arrays import Floats, drop_unused_vertices
from topple.solid.surface import Surface
from topple.studies.edits import part_under, selectable_parts, shells_if_needed, switch_off
from topple.studies.joint_edits import joint_at
from topple.ui.stability_tab.controller import StudyController
from topple.ui.stability_tab.part_mover import PartMover
from topple.ui.stability_tab.state import State
from topple.ui.theme import theme
from topple.ui.viewport.drag import Drag
from topple.ui.viewport.stage import Layer, make_layer_surface
from topple.ui.viewport.support import opengl_support
from topple.ui.viewport.viewport import Viewport
from topple.ui.widgets.layout import button, frame, label, row

_MARGIN, _NAME_WIDTH = 10, 180  # Pixels.
_PROMPTS = {
    "hinge": "Click the edge or round face that it turns about.",
    "slide": "Click an edge along its way, or the face that leads.",
}
AskForPoint = Callable[[Callable[[Floats, Floats], object], str], object]


class PartSelection(QObject):
    """Some parts or none. In a model of one part, the shells are selected, by the names that they have as parts."""

    selected = Signal(str)  # Empty for none.
    lit = Signal()  # What `layers` gives has changed.

    def __init__(
        self, controller: StudyController, viewport: Viewport | None, ask_for_point: AskForPoint, parent: QObject
    ) -> None:
        super().__init__(parent)
        self.names: tuple[str, ...] = ()  # Of parts or sub-assemblies, or patterns.
        self._parts: list[str] = []  # Those that they stand for, once they are lit.
        self._ask_for_point, self._adds = ask_for_point, False
        self._controller, self._viewport = controller, viewport
        self._finder, self._lighter = controller.new_worker(), controller.new_worker()
        self._state: State | None = None
        self._surface: Surface | None = None
        self._label = label()
        self.off_button = button("Switch off", self.switch_off, "Delete")
        self.move_button = button("Move", self._begin_moving, "Then drag the part, along X, Y or Z.")
        self.move_button.setCheckable(True)
        self._mover = PartMover(controller)
        self.hinge_button, self.slide_button = self.joint_buttons()
        buttons = self.hinge_button, self.slide_button, self.move_button, self.off_button
        self.chip = frame(row(self._label, *buttons, margin=7), "floating")
        self.chip.setParent(viewport)
        self.chip.hide()
        if viewport:
            viewport.installEventFilter(self)
            viewport.missed.connect(self._miss)
        controller.changed.connect(self._follow_state)
        controller.opened.connect(self.clear)

    @property
    def name(self) -> str:
        """What a joint for the selection is called. It is empty for none."""
        return "+".join(self.names)

    @property
    def takes_joints(self) -> bool:
        state = self._state
        return bool(self._viewport and state and not (state.study.has_fixes or state.body.model.mesh.is_gcode))

    def select(self, *names: str) -> None:
        """Select the parts that these names or patterns stand for."""
        self._finder.cancel()
        if (names := tuple(filter(None, names))) != self.names:
            self.names = names
            self.move_button.setChecked(False)
            self._light_up()
            self.selected.emit(self.name)

    def clear(self) -> None:
        self.select()

    def select_at(self, point: Floats) -> None:
        """Select the part at a point of the solid that is on show. With Shift, add it or take it out."""
        if state := self._state:
            in_file, kept = point + state.body.solid.origin, self.names if self._adds else ()

            def work() -> list[str]:
                found = part_under(state.study, state.evaluation.source, in_file)
                parts = all_matching(selectable_parts(state.study, state.evaluation.source)[0], kept)
                return [each for each in parts if each != found] if found in parts else [*parts, found]

            self._finder.request(work, lambda names: self.select(*names), self._controller.failed.emit)

    def joint_buttons(self) -> tuple[QPushButton, QPushButton]:
        """Return new buttons that give the selection a hinge and a slide."""
        hinge, slide = (button(kind.title(), partial(self.ask_for_axis, kind), tip) for kind, tip in _PROMPTS.items())
        return hinge, slide

    def ask_for_axis(self, kind: str, name: str = "") -> None:
        """Let the next click give the axis of a hinge or a slide, for the named parts or else the selection."""
        name, controller = name or self.name, self._controller

        def take(point: Floats, _: Floats) -> None:
            if state := self._state:
                work = partial(joint_at, state.evaluation, name, kind, point)
                self._finder.request(work, lambda changes: controller.edit(**changes), controller.failed.emit)

        self._ask_for_point(take, _PROMPTS[kind])

    def switch_off(self) -> None:
        if self._state and self.off_button.isVisible():
            changes = switch_off(self._state.study, self._state.evaluation.source, *self._parts)
            self.clear()
            self._controller.edit(**changes)

    def grab(self, point: Floats) -> Callable[[Drag], object] | None:
        """Return what follows a drag from a point of the solid, if a selected part is there and is to be moved."""
        is_moving = self.move_button.isChecked()
        return self._mover.grab(self._state, self._parts, point) if self._state and is_moving else None

    def _begin_moving(self) -> None:
        if self._state and not all_matching(self._state.evaluation.mesh, self.names):
            self._controller.edit(**shells_if_needed(self._state.study, self._state.evaluation.source))

    def layers(self, placement: Floats) -> tuple[Layer, ...]:
        """Return what to draw over a solid that is so placed. It shows through the rest, as a part may be hidden."""
        return (Layer(self._surface, placement, theme().accent, 0.7, on_top=True),) if self._surface else ()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent | QKeyEvent):
            self._adds = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if event.type() == QEvent.Type.Resize:
            self._place_chip()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and self.name:
            if event.key() == Qt.Key.Key_Escape:
                self.clear()
            elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
                self.switch_off()
        return False

    def _follow_state(self) -> None:
        before, state = self._state, self._controller.state
        self._state = state
        if before and state and before.display is not state.display:
            self._finder.cancel()
            self._light_up()

    def _miss(self) -> None:
        if not self._adds:
            self.clear()

    def _light_up(self) -> None:
        state, names, support = self._state, self.names, opengl_support()
        self._lighter.cancel()
        self.chip.setVisible(self.move_button.isChecked())
        if self._surface:
            self._surface = None
            self.lit.emit()
        if not (state and names and self._viewport):
            return

        def work() -> tuple[Surface, list[str], bool] | None:
            mesh, on = selectable_parts(state.study, state.evaluation.source)
            if not (parts := all_matching(mesh, names)):
                return None
            vertices, faces = drop_unused_vertices(mesh.vertices, mesh.faces[mesh.is_of_parts(parts)])
            surface = make_layer_surface(vertices - state.body.solid.origin, faces, support)
            return surface, parts, 0 < len(set(on).intersection(parts)) < len(on)

        self._lighter.request(work, self._show, self._controller.failed.emit)

    def _show(self, found: tuple[Surface, list[str], bool] | None) -> None:
        if found is None:
            self.clear()
            return
        self._surface, self._parts, can_switch_off = found
        said = f"{len(self._parts)} parts" if self._parts[1:] else self._parts[0]
        self._label.setText(self._label.fontMetrics().elidedText(said, Qt.TextElideMode.ElideMiddle, _NAME_WIDTH))
        self.off_button.setVisible(can_switch_off)
        self.move_button.setVisible(can_switch_off and not (self._state and self._state.body.model.mesh.is_gcode))
        for each in (self.hinge_button, self.slide_button):
            each.setVisible(can_switch_off and self.takes_joints)
        self.chip.show()
        self._place_chip()
        self.lit.emit()

    def _place_chip(self) -> None:
        if view := self._viewport:
            self.chip.adjustSize()
            self.chip.move(view.width() - self.chip.width() - _MARGIN, view.height() - self.chip.height() - _MARGIN)
