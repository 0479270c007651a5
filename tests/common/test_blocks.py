import threading

import pytest

from topple.common import blocks
from topple.common.blocks import map_blocks, thread_count
from topple.common.progress import Cancelled, listening


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(blocks, "core_count", lambda: 3)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)


@pytest.mark.parametrize("count", [0, 1, 7, 8, 100])
def test_blocks_cover_every_item_once_and_come_back_in_order(count):
    parts = map_blocks(lambda block: list(range(block.start, block.stop)), count, 7)
    assert [item for part in parts for item in part] == list(range(count))
    assert max(map(len, parts)) == min(count, 7)


def test_many_blocks_run_at_the_same_time_but_only_the_caller_passes_checkpoints():
    meeting, heard = threading.Barrier(3, timeout=30), set()
    with listening(lambda _: heard.add(threading.current_thread())):
        arrivals = map_blocks(lambda _: meeting.wait(), 6, 1)
    assert sorted(arrivals) == [0, 0, 1, 1, 2, 2]
    assert heard == {threading.current_thread()}


def test_few_blocks_start_no_thread():
    before = threading.active_count()
    assert max(map_blocks(lambda _: threading.active_count(), 3, 1)) <= before


def test_cancelling_drops_the_blocks_that_wait_and_leaves_no_thread():
    cancelled, workers = threading.Event(), []

    def cancel(_):
        cancelled.set()
        raise Cancelled

    def work(_):
        workers.append(threading.current_thread())
        cancelled.wait(30)

    with listening(cancel), pytest.raises(Cancelled):
        map_blocks(work, 100_000, 1)
    assert len(workers) < 100_000
    assert not any(thread.is_alive() for thread in workers)


def test_an_error_in_another_thread_reaches_the_caller():
    caller, failed = threading.current_thread(), threading.Event()

    def work(_):
        if threading.current_thread() is not caller:
            failed.set()
            raise MemoryError
        failed.wait(30)

    with pytest.raises(MemoryError):
        map_blocks(work, 10, 1)


@pytest.mark.parametrize(("wanted", "count"), [("1", 1), ("2", 2), ("64", 3), ("0", 1), ("", 3), ("many", 3)])
def test_the_environment_can_lower_the_number_of_threads(monkeypatch, wanted, count):
    monkeypatch.setenv("OMP_NUM_THREADS", wanted)
    assert thread_count() == count
