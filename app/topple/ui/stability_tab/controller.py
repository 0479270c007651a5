"""Runs the open study's evaluations in the background, and watches its file. `Document` makes the decisions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from PySide6.QtCore import QObject, QTimer, Signal

from topple.analysis.settings.declared import Settings
from topple.common.choices import TARGETS_DEG
from topple.common.errors import ToppleError
from topple.studies.document import Document
from topple.studies.evaluate import Evaluation, Opened, Options, evaluate_study, is_study_file, open_study, read_source
from topple.studies.study import Study
from topple.studies.study_file import load_study
from topple.ui.stability_tab.state import State, make_state
from topple.ui.viewport.support import opengl_support
from topple.ui.widgets.file_watch import FileWatch
from topple.ui.widgets.worker import Worker

if TYPE_CHECKING:
    from topple.studies.fixing import FixOutcome

_IDLE_MS, _STILL_MS = 500, 250
_MANY_VERTICES = 20_000  # With more, the hull is worth making while the user reads the verdict.


class Editor(Protocol):
    """All that a control needs of the controller."""

    @property
    def settings(self) -> Settings: ...

    def edit(self, gesture: object = None, **changes: Any) -> None: ...


class StudyController(QObject):
    asked = Signal()  # For a change, which is now on its way.
    changed = Signal()
    aimed = Signal()  # The target has changed while no model is open.
    target_chosen = Signal(float)
    opened = Signal()
    saved = Signal(Path)
    reloaded = Signal()
    failed = Signal(str)
    progressed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._stages: dict[Worker, str] = {}
        self.worker, self._idler = self.new_worker(), Worker(self)
        self.document: Document | None = None
        self._first = Settings(min_angle_deg=TARGETS_DEG["Shelf"])  # Until a model is open.
        self.state: State | None = None
        self._is_opening = False  # Until the next model arrives, the one on show takes no edits.
        self._watch = FileWatch(self)
        self._watch.changed.connect(self._reread)
        self._watch.vanished.connect(self._report_loss)
        self._idle = QTimer(self, singleShot=True, interval=_IDLE_MS)
        self._idle.timeout.connect(self._make_hull)
        self._put_off = QTimer(self, singleShot=True, interval=_STILL_MS)
        self._put_off.timeout.connect(self._evaluate)

    def new_worker(self) -> Worker:
        """Return a worker for work beside the check. It shares the progress bar and its Cancel button."""
        worker = Worker(self)
        self._stages[worker] = ""
        worker.progressed.connect(partial(self._report, worker))
        return worker

    @property
    def busy(self) -> bool:
        return self._put_off.isActive() or any(worker.busy for worker in self._stages)

    @property
    def settings(self) -> Settings:
        """The settings as the user has asked for them, whether or not their result has arrived."""
        return self.document.settings if self.document else self._first

    def open(
        self,
        paths: Sequence[Path],
        options: Options,
        carried_over: Settings,
        checking: bool,
        then: Callable[[], object],
    ) -> None:
        """Open a model, the files of a kit, or a study, which is always checked. Calls `then` once it is on show."""
        path = paths[0]
        file = path if is_study_file(path) else None
        read = partial(open_study, paths if paths[1:] else path, options, carried_over)
        self._load(path.name, read, checking or bool(file), partial(Document, file=file), then)

    def restore(self, copy: Path, file: Path | None, then: Callable[[], object]) -> None:
        """Open a copy of unsaved work as the work itself, which was last saved as `file` or never."""

        def read() -> Opened:
            study, remarks = load_study(copy)
            return Opened(study, read_source(study, str(file or study.path)), remarks)

        self._load("Your unsaved work", read, True, partial(Document, file=file, is_recovered=True), then)

    def save(self, path: Path) -> None:
        """Save the open study, or raise ToppleError."""
        assert self.document
        self.document.save(path)
        self.saved.emit(path)

    def _load(
        self,
        name: str,
        read: Callable[[], Opened],
        checking: bool,
        make_document: Callable[[Evaluation], Document],
        then: Callable[[], object],
    ) -> None:
        support = opengl_support()

        def work() -> State:
            return make_state(evaluate_study(*read(), checking=checking), None, support)

        def done(state: State) -> None:
            self.document, self._is_opening = make_document(state.evaluation), False
            self._watch.start(state.study.files, state.evaluation.source.stamps)
            self._show(state)
            self.opened.emit()
            then()

        def failed(why: str) -> None:
            self._is_opening = False
            self._evaluate()
            self.failed.emit(f"{name}: {why}")

        self._is_opening = True
        self._put_off.stop()
        self.worker.request(work, done, failed)

    def check(self) -> None:
        self._ask(Document.start_checking)

    def edit(self, gesture: object = None, **changes: Any) -> None:
        """Change settings. Edits with the same `gesture`, such as the moments of a drag, are undone together."""
        self._ask(lambda document: document.edit(changes, gesture))
        if "min_angle_deg" in changes:
            self.target_chosen.emit(self.settings.min_angle_deg)

    def aim(self, angle_deg: float) -> None:
        """Change the target because the user has chosen another."""
        self.set_target(angle_deg)
        self.target_chosen.emit(angle_deg)

    def set_target(self, angle_deg: float) -> None:
        """Change the target, whether or not a model is open."""
        if self.document:
            self._ask(lambda document: document.edit({"min_angle_deg": angle_deg}))
        else:
            self._first = replace(self._first, min_angle_deg=angle_deg)
            self.aimed.emit()

    def edit_in_passing(self, gesture: object, **changes: Any) -> None:
        """Change settings at once, but check the model only when no more such changes have come for a moment."""
        if self.document and not self._is_opening:
            self.worker.cancel()
            self.document.start_checking()
            self.document.edit(changes, gesture)
            self._put_off.start()

    def apply_fix(self, outcome: "FixOutcome", found_for: Evaluation) -> None:
        self._ask(lambda document: document.apply_fix(outcome, found_for))

    def revise(self, change: Callable[[Study], Study]) -> None:
        self._ask(lambda document: document.revise(change))

    def show_case(self, index: int) -> None:
        self._ask(lambda document: document.show_case(index))

    def remove_fix(self, index: int) -> None:
        self._ask(lambda document: document.remove_fix(index))

    def can_move(self, steps: int) -> bool:
        return self.document is not None and self.document.can_move(steps)

    def move(self, steps: int) -> None:
        """Redo so many edits, or undo them if `steps` is negative."""
        self._ask(lambda document: document.move(steps))

    def cancel(self) -> None:
        for worker in self._stages:
            worker.cancel()
        self._is_opening = False
        self._put_off.stop()
        if self.document:
            self.document.withdraw()
            self.changed.emit()

    def shut_down(self) -> None:
        self._watch.stop()
        self._idle.stop()
        self._put_off.stop()

    def _ask(self, change: Callable[[Document], object]) -> None:
        if self.document and not self._is_opening:
            try:
                change(self.document)
            except ToppleError as error:
                self.failed.emit(f"{self.document.model_path.name}: {error}")
            self._evaluate()

    def _reread(self) -> None:
        self._ask(Document.reread)

    def _report_loss(self, path: Path) -> None:
        self.failed.emit(
            f"{path.name} has been moved or deleted. You can still check and export it here; to save a study, "
            "put the file back."
        )

    def _evaluate(self) -> None:
        """Bring what is on show up to date with the document."""
        self._put_off.stop()
        if not (document := self.document) or self._is_opening:
            return
        if document.is_evaluated:
            self.worker.cancel()
            document.accept(document.evaluation)
            self.changed.emit()  # A control may show a value that was refused.
            return
        job, previous, support = document.job(), self.state, opengl_support()

        def done(state: State) -> None:
            was_reread = document.is_rereading
            document.accept(state.evaluation)
            self._show(state)
            if was_reread:
                self.reloaded.emit()

        def failed(why: str) -> None:
            kept = " The model is shown as it was before the file changed." if document.is_rereading else ""
            document.reject()
            self._evaluate()
            self.failed.emit(f"{document.model_path.name}: {why}{kept}")

        self.worker.request(lambda: make_state(job(), previous, support), done, failed)
        self.asked.emit()

    def _show(self, state: State) -> None:
        self.state = state
        self.changed.emit()
        self._idle.start()

    def _make_hull(self) -> None:
        model = self.state.body.model if self.state and self.state.check else None
        if model and model.known_hull is None and len(model.solid.vertices) > _MANY_VERTICES:
            self._idler.request(model.hull, lambda _: None, lambda _: None)

    def _report(self, worker: Worker, stage: str) -> None:
        self._stages[worker] = stage
        self.progressed.emit(next(filter(None, self._stages.values()), ""))
