"""The model on the bench: what the user has asked for, its history, and the latest state."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from topple.analysis.body import sizing
from topple.analysis.settings import Settings, Weight
from topple.common.errors import ToppleError
from topple.geometry.arrays import Floats
from topple.geometry.transforms import turn_angles, turn_matrix
from topple.studies.study import Step, Study
from topple.ui.stability_tab.state import State, work_out
from topple.ui.viewport.support import opengl_support
from topple.ui.widgets.worker import Worker

Stamp = tuple[int, int] | None
_WATCH_MS, _IDLE_MS = 400, 500
_MANY_VERTICES = 20_000  # With more, the hull is worth making while the user reads the verdict.


class Bench(QObject):
    asked = Signal()  # For a change, which is now on its way.
    changed = Signal()
    opened = Signal()
    reloaded = Signal()
    failed = Signal(str)
    progressed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._stages: dict[Worker, str] = {}
        self.worker, self._idler = self.new_worker(), Worker(self)
        self.state: State | None = None
        self.saved: Study | None = None
        self._wanted: Study | None = None  # None while a file is being opened.
        self._history: list[Study] = []
        self._index, self._checking, self._reading = 0, False, False
        self._gesture: object = None
        self._read_at: Stamp = None
        self._seen_at: Stamp = None
        self._watch = QTimer(self, interval=_WATCH_MS)
        self._watch.timeout.connect(self._look_at_file)
        self._idle = QTimer(self, singleShot=True, interval=_IDLE_MS)
        self._idle.timeout.connect(self._make_hull)

    def new_worker(self) -> Worker:
        """For work beside the check. It shares the progress bar and its Cancel button."""
        worker = Worker(self)
        self._stages[worker] = ""
        worker.progressed.connect(partial(self._report, worker))
        return worker

    @property
    def busy(self) -> bool:
        return any(worker.busy for worker in self._stages)

    @property
    def settings(self) -> Settings:
        study = self._wanted or (self.state and self.state.study)
        return study.settings if study else Settings()

    def open(self, study: Study, checking: bool = False, then: Callable[[], object] = lambda: None) -> None:
        stamp, self._wanted = _stamp(study.path), None

        def done(state: State) -> None:
            self._history, self._index, self._gesture, self.saved = [state.study], 0, None, state.study
            self._checking, self._read_at, self._seen_at = checking, stamp, stamp
            self._watch.start()
            self._arrive(state)
            self.opened.emit()
            then()

        self.worker.request(
            partial(work_out, study, None, checking, opengl_support()), done, partial(self._fail, study)
        )

    def check(self) -> None:
        if self._wanted:
            self._checking = True
            self._request(self._wanted)

    def edit(self, gesture: object = None, **changes: Any) -> None:
        """Edits with the same `gesture`, such as the moments of a drag, are undone together."""
        if not (self.state and self._wanted):
            return
        try:
            before, settings = self._wanted.settings, replace(self._wanted.settings, **changes)
        except ToppleError as error:
            self._fail(self._wanted, str(error))
            return
        growth = sizing(self.state.body.model, settings)[2] / sizing(self.state.body.model, before)[2]
        self._request(replace(self._wanted, settings=_grown(settings, growth)), gesture)

    def turn(self, rotation: Floats, gesture: object = None) -> None:
        """By a rotation in the world's axes."""
        self.edit(gesture, turn_deg=turn_angles(rotation @ turn_matrix(self.settings.turn_deg)))

    def apply(self, step: Step, settings: Settings) -> None:
        if self._wanted:
            self._request(Study(self._wanted.path, settings, (*self._wanted.steps, step)))

    def can_rewind(self, steps: int) -> bool:
        return self._wanted is not None and 0 <= self._index - steps < len(self._history)

    def rewind(self, steps: int) -> None:
        """Undo so many edits; redo, if it is negative."""
        if self.can_rewind(steps):
            self._index -= steps
            self._request(self._history[self._index])

    def cancel(self) -> None:
        for worker in self._stages:
            worker.cancel()
        self._fall_back()

    def shut_down(self) -> None:
        self._watch.stop()
        self._idle.stop()
        for worker in (*self._stages, self._idler):
            worker.shut_down()

    def _request(self, study: Study, gesture: object = None) -> None:
        is_edit, reading, self._wanted = study is not self._history[self._index], self._reading, study

        def done(state: State) -> None:
            if is_edit and state.study != self._history[self._index]:
                self._index += gesture is None or gesture is not self._gesture
                self._history[self._index :] = [state.study]
            self._gesture = gesture
            self._arrive(state)
            if reading:
                self.reloaded.emit()

        work = partial(work_out, study, None if reading else self.state, self._checking, opengl_support())
        self.worker.request(work, done, partial(self._fail, study))
        self.asked.emit()

    def _arrive(self, state: State) -> None:
        self.state, self._wanted, self._reading = state, state.study, False
        self.changed.emit()
        self._idle.start()

    def _make_hull(self) -> None:
        model = self.state.body.model if self.state and self.state.check else None
        if model and model.known_hull is None and len(model.solid.vertices) > _MANY_VERTICES:
            self._idler.request(model.hull, lambda _: None, lambda _: None)

    def _fail(self, study: Study, why: str) -> None:
        kept = " The model is shown as it was before the file changed." if self._reading else ""
        self._fall_back()
        self.failed.emit(f"{study.path.name}: {why}{kept}")

    def _fall_back(self) -> None:
        self._reading = False
        if self.state:
            self._wanted, self._checking = self.state.study, self.state.check is not None
            if self._history[self._index] != self._wanted and self._wanted in self._history:
                self._index = self._history.index(self._wanted)
            self.changed.emit()

    def _look_at_file(self) -> None:
        """Read the file again once it has changed and then kept still, so that it is not half written."""
        if self._wanted:
            before, self._seen_at = self._seen_at, _stamp(self._wanted.path)
            if before == self._seen_at and before not in (None, self._read_at):
                self._read_at, self._reading = before, True
                self._request(self._wanted)

    def _report(self, worker: Worker, stage: str) -> None:
        self._stages[worker] = stage
        self.progressed.emit(next(filter(None, self._stages.values()), ""))


def _grown(settings: Settings, growth: float) -> Settings:
    """Positions stay where they are on the model when it is scaled."""
    weights = tuple(Weight(grams, tuple(growth * value for value in at)) for grams, at in settings.weights)
    plane = settings.solid_beyond
    return replace(settings, weights=weights, solid_beyond=plane and (*plane[:3], growth * plane[3]))


def _stamp(path: Path) -> Stamp:
    try:
        facts = path.stat()
    except OSError:
        return None
    return facts.st_mtime_ns, facts.st_size
