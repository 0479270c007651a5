"""The part that is selected in the view: it lights up, and a chip names it and offers to switch it off."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent

from topple.geometry.arrays import Floats, drop_unused_vertices
from topple.solid.surface import Surface
from topple.studies.edits import part_under, selectable_parts, shells_if_needed, switch_off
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


class PartSelection(QObject):
    """One part or none. In a model of one part, the shells are selected, by the names that they have as parts."""

    selected = Signal(str)  # Empty for none.
    lit = Signal()  # What `layers` gives has changed.

    def __init__(self, controller: StudyController, viewport: Viewport | None, parent: QObject) -> None:
        super().__init__(parent)
        self.name = ""
        self._controller, self._viewport = controller, viewport
        self._finder, self._lighter = controller.new_worker(), controller.new_worker()
        self._state: State | None = None
        self._surface: Surface | None = None
        self._label = label()
        self.off_button = button("Switch off", self.switch_off, "Delete")
        self.move_button = button("Move", self._begin_moving, "Then drag the part, along X, Y or Z.")
        self.move_button.setCheckable(True)
        self._mover = PartMover(controller)
        self.chip = frame(row(self._label, self.move_button, self.off_button, margin=7, spacing=10), "floating")
        self.chip.setParent(viewport)
        self.chip.hide()
        if viewport:
            viewport.installEventFilter(self)
            viewport.missed.connect(self.clear)
        controller.changed.connect(self._follow_state)
        controller.opened.connect(self.clear)

    def select(self, name: str) -> None:
        """Select the part with this name, or none if it is empty."""
        self._finder.cancel()
        if name != self.name:
            self.name = name
            self.move_button.setChecked(False)
            self._light_up()
            self.selected.emit(name)

    def clear(self) -> None:
        self.select("")

    def select_at(self, point: Floats) -> None:
        """Select the part at a point of the solid that is on show."""
        if state := self._state:
            in_file = point + state.body.solid.origin
            self._finder.request(
                lambda: part_under(state.study, state.evaluation.source, in_file),
                self.select,
                self._controller.failed.emit,
            )

    def switch_off(self) -> None:
        if self._state and self.off_button.isVisible():
            changes = switch_off(self._state.study, self._state.evaluation.source, self.name)
            self.clear()
            self._controller.edit(**changes)

    def grab(self, point: Floats) -> Callable[[Drag], object] | None:
        """Return what follows a drag from a point of the solid, if the selected part is there and is to be moved."""
        return self._mover.grab(self._state, self.name, point) if self._state and self.move_button.isChecked() else None

    def _begin_moving(self) -> None:
        if self._state and self.name not in self._state.evaluation.mesh.part_names:
            self._controller.edit(**shells_if_needed(self._state.study, self._state.evaluation.source))

    def layers(self, placement: Floats) -> tuple[Layer, ...]:
        """Return what to draw over a solid that is so placed. It shows through the rest, as a part may be hidden."""
        return (Layer(self._surface, placement, theme().accent, 0.7, on_top=True),) if self._surface else ()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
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

    def _light_up(self) -> None:
        state, name, support = self._state, self.name, opengl_support()
        self._lighter.cancel()
        self.chip.setVisible(self.move_button.isChecked())
        if self._surface:
            self._surface = None
            self.lit.emit()
        if not (state and name and self._viewport):
            return

        def work() -> tuple[Surface, bool] | None:
            mesh, on = selectable_parts(state.study, state.evaluation.source)
            if name not in mesh.part_names:
                return None
            vertices, faces = drop_unused_vertices(mesh.vertices, mesh.faces_of(name))
            return make_layer_surface(vertices - state.body.solid.origin, faces, support), name in on and len(on) > 1

        self._lighter.request(work, self._show, self._controller.failed.emit)

    def _show(self, found: tuple[Surface, bool] | None) -> None:
        if found is None:
            self.clear()
            return
        self._surface, can_switch_off = found
        self._label.setText(self._label.fontMetrics().elidedText(self.name, Qt.TextElideMode.ElideMiddle, _NAME_WIDTH))
        self.off_button.setVisible(can_switch_off)
        self.move_button.setVisible(can_switch_off and not (self._state and self._state.body.model.mesh.is_gcode))
        self.chip.show()
        self._place_chip()
        self.lit.emit()

    def _place_chip(self) -> None:
        if view := self._viewport:
            self.chip.adjustSize()
            self.chip.move(view.width() - self.chip.width() - _MARGIN, view.height() - self.chip.height() - _MARGIN)
