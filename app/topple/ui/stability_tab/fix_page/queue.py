"""Finds the offers one after another in the background, and finds again only those that an option has changed."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from topple.common.cache import Cache
from topple.fixes.options import FixOptions
from topple.ui.stability_tab.state import State
from topple.ui.viewport.support import OpenGLSupport, opengl_support
from topple.ui.widgets.worker import Worker

if TYPE_CHECKING:
    from topple.ui.stability_tab.fix_page.offers import Offer, OfferFinder

_STOPPED = "Stopped. Choose this row to go on."
_SETTLE_MS = 250  # After the last moment of a drag, the draft is worked out in full.


class OfferQueue(QObject):
    changed = Signal(str)  # The method whose offer, or whose problem, is new.

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker)
        self.offers: dict[str, Offer] = {}
        self.problems: dict[str, str] = {}
        self._worker, self._options = worker, FixOptions()
        self._job: tuple[State, float, OpenGLSupport, Cache[None, OfferFinder]] | None = None
        self._pending: list[str] = []
        self._is_drafting = self._is_draft_stale = False
        self._settled = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settled.timeout.connect(self._finish_draft)
        worker.cancelled.connect(self._note_stopped)

    @property
    def is_running(self) -> bool:
        return self._job is not None

    def is_pending(self, method: str) -> bool:
        return method in self._pending

    def start(self, state: State, target_deg: float, methods: list[str], options: FixOptions, first: str) -> None:
        self.stop()
        self._job, self._options = (state, target_deg, opengl_support(), Cache(1)), options
        self._pending = sorted(methods, key=lambda each: each != first)
        for method in methods:
            self.changed.emit(method)
        self._next()

    def stop(self) -> None:
        self._job, self._pending, self.offers, self.problems = None, [], {}, {}
        self._is_drafting = False
        self._settled.stop()
        self._worker.drop()

    def prefer(self, method: str) -> None:
        """Find a method's offer next, if it is still to be found."""
        if method in self._pending:
            under_way = self._pending[0] if self._worker.busy else None
            self._pending.sort(key=lambda each: (each != under_way, each != method))
        if self._pending and not self._worker.busy and not self._is_drafting:
            for each in self._pending:
                self.problems.pop(each, None)
                self.changed.emit(each)
            self._next()

    def change(self, method: str, options: FixOptions, is_draft: bool) -> None:
        """Find one method's offer again. Its old one stays on show meanwhile. A draft waits for the one before."""
        self._options = options
        self._pending = [method, *(each for each in self._pending if each != method)]
        self._settled.stop()
        if is_draft and self._is_drafting and self._worker.busy:
            self._is_draft_stale = True
        else:
            self._is_drafting = is_draft
            self._next()
        self.changed.emit(method)

    def _finish_draft(self) -> None:
        self._is_drafting = False
        self._next()

    def _next(self) -> None:
        self._is_draft_stale = False
        if self._job and self._pending:
            work = partial(_find, *self._job, self._pending[0], self._options, self._is_drafting)
            self._worker.request(work, self._take, self._take)

    def _take(self, found: "Offer | str") -> None:
        method = self._pending[0] if self._is_drafting else self._pending.pop(0)
        self.offers.pop(method, None)
        self.problems.pop(method, None)
        if isinstance(found, str):
            self.problems[method] = found
        else:
            self.offers[method] = found
        self.changed.emit(method)
        if self._is_drafting and not self._is_draft_stale:
            self._settled.start()
        else:
            self._next()

    def _note_stopped(self) -> None:
        self._is_drafting = False
        for method in self._pending:
            self.offers.pop(method, None)
            self.problems[method] = _STOPPED
            self.changed.emit(method)


def _find(
    state: State,
    target_deg: float,
    support: OpenGLSupport,
    finder: "Cache[None, OfferFinder]",
    method: str,
    options: FixOptions,
    is_draft: bool,
) -> "Offer":
    from topple.ui.stability_tab.fix_page.offers import OfferFinder

    return finder.get(None, partial(OfferFinder, state, target_deg, support)).find(method, options, is_draft)
