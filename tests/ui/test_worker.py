import threading

import shiboken6
from PySide6.QtCore import QObject

from topple.ui.widgets.worker import Worker


def test_a_cancelled_job_that_passes_no_checkpoint_does_not_hold_up_the_next(qtbot):
    parent, heard = QObject(), []
    worker, started, release = Worker(parent), threading.Event(), threading.Event()

    def stuck():
        started.set()
        release.wait()
        return "first"

    worker.request(stuck, heard.append, heard.append)
    try:
        qtbot.waitUntil(started.is_set)
        worker.cancel()
        worker.request(lambda: "second", heard.append, heard.append)
        qtbot.waitUntil(lambda: not worker.busy)
        assert heard == ["second"]
    finally:
        release.set()
    qtbot.waitUntil(lambda: not worker._threads)
    assert heard == ["second"]


def test_the_next_request_waits_for_the_one_under_way_and_replaces_any_between(qtbot):
    parent, heard = QObject(), []
    worker = Worker(parent)
    for number in range(3):
        worker.request_next(lambda number=number: number, heard.append, heard.append)
    qtbot.waitUntil(lambda: not worker.busy)
    assert heard == [0, 2]


def test_items_of_a_superseded_request_do_not_arrive(qtbot):
    parent, heard = QObject(), []
    worker = Worker(parent)
    worker.request_each((each for each in "old"), heard.append, heard.append)
    next(iter(worker._threads.values())).join()
    worker.request_each((each for each in "new"), heard.append, heard.append, lambda: heard.append("done"))
    qtbot.waitUntil(lambda: not worker.busy)
    assert heard == [*"new", "done"]


def test_work_that_outlives_its_window_ends_quietly(qapp, monkeypatch):
    parent, heard, release = QObject(), [], threading.Event()
    monkeypatch.setattr(threading, "excepthook", heard.append)
    worker = Worker(parent)
    worker.request_each((release.wait() for _ in range(2)), heard.append, heard.append)
    (thread,) = worker._threads.values()
    shiboken6.delete(parent)
    release.set()
    thread.join()
    qapp.processEvents()
    assert heard == []
