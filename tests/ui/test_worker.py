import threading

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
