"""Dragging parts along one of the file's axes, with the verdict following."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from topple.analysis.settings.part_names import by_part
from topple.analysis.shape.picking import nearest_part
from topple.geometry.arrays import Floats
from topple.ui.stability_tab.controller import StudyController
from topple.ui.stability_tab.state import State
from topple.ui.viewport.drag import Drag


class PartMover:
    def __init__(self, controller: StudyController) -> None:
        self._controller, self._gesture = controller, object()
        self._waiting: dict[str, Any] | None = None
        controller.changed.connect(self._send)
        controller.opened.connect(lambda: setattr(self, "_waiting", None))

    def grab(self, state: State, names: list[str], point: Floats) -> Callable[[Drag], object] | None:
        """Return what follows a drag that begins at a point of the solid, if that is on one of the named parts."""
        model = state.body.model
        if (held := nearest_part(model.mesh, model.parts, point + model.solid.origin)) not in names:
            return None
        self._gesture, moves = object(), by_part(model.mesh, state.study.settings.moves)
        return partial(self._follow, state, held, {name: np.array(moves.get(name, (0, 0, 0)), float) for name in names})

    def _follow(self, state: State, held: str, starts: dict[str, Floats], drag: Drag) -> None:
        """Move the parts along the axis that the mouse has followed best, the held one to a round distance."""
        start = starts[held]
        ways = [drag.along(axis) for axis in state.placement()[:3, :3].T]
        axis, shift = max(range(3), key=lambda each: ways[each][1]), start.copy()
        shift[axis] = round(shift[axis] + ways[axis][0], 3 - round(np.log10(state.length)))
        moves = {name: each for name, each in dict(self._controller.settings.moves).items() if name not in starts}
        shifts = {name: shift + (each - start) for name, each in starts.items()}
        self._waiting = {"moves": moves | {name: each for name, each in shifts.items() if each.any()}}
        self._send()

    def _send(self) -> None:
        """Ask for the latest place once the one before has been checked, or a drag would show none."""
        if self._waiting and not self._controller.worker.busy:
            changes, self._waiting = self._waiting, None
            self._controller.edit(self._gesture, **changes)
