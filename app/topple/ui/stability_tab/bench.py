"""The state of the Stability tab: what the user asked for, and what has been worked out for it."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from topple.body import Body, make_body
from topple.checking import Check, check_model
from topple.model import Model, open_model
from topple.progress import checkpoint
from topple.settings import Settings
from topple.ui.viewport.stage import Picture, make_picture
from topple.ui.viewport.support import Support, opengl_support
from topple.ui.widgets.worker import Worker


@dataclass(frozen=True)
class Study:
    path: Path
    settings: Settings


@dataclass(frozen=True, eq=False)
class State:
    study: Study
    model: Model
    picture: Picture
    body: Body
    check: Check | None


class Bench(QObject):
    changed = Signal()
    opened = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self.state: State | None = None
        self._checking = False

    def open(self, path: Path, settings: Settings, checking: bool = False) -> None:
        self._checking = checking
        self._request(Study(path, settings), None)

    def check(self) -> None:
        self._checking = True
        self.edit()

    def edit(self, **changes: Any) -> None:
        if self.state:
            study = self.state.study
            self._request(replace(study, settings=replace(study.settings, **changes)), self.state)

    def cancel(self) -> None:
        self.worker.cancel()

    def _request(self, study: Study, previous: State | None) -> None:
        work = partial(_work_out, study, previous, self._checking, opengl_support())
        self.worker.request(work, self._arrive, lambda why: self.failed.emit(f"{study.path.name}: {why}"))

    def _arrive(self, state: State) -> None:
        is_new = self.state is None or self.state.model is not state.model
        self.state = state
        self.changed.emit()
        if is_new:
            self.opened.emit()


def _work_out(study: Study, previous: State | None, checking: bool, support: Support) -> State:
    model = previous.model if previous else open_model(str(study.path), study.settings)
    checkpoint("Drawing")
    picture = previous.picture if previous else make_picture(model.solid, support)
    check = check_model(model, study.settings) if checking else None
    return State(study, model, picture, check.body if check else make_body(model, study.settings), check)
