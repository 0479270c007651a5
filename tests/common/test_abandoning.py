import threading

import pytest

from topple.common.progress import Cancelled, listening, run_abandonable


def test_the_answer_or_the_error_comes_back():
    assert run_abandonable(lambda: 6 * 7) == 42
    with pytest.raises(ZeroDivisionError):
        run_abandonable(lambda: 1 // 0)


def test_cancelling_does_not_wait_for_the_call():
    threads, release = [], threading.Event()

    def work():
        threads.append(threading.current_thread())
        release.wait(60)

    def cancel_once_begun(_):
        if threads:
            raise Cancelled

    with listening(cancel_once_begun), pytest.raises(Cancelled):
        run_abandonable(work)
    assert threads[0].is_alive()
    assert threads[0].daemon
    release.set()
    threads[0].join()
