"""Working through a long array a block at a time, on several cores. numpy releases Python's lock as it computes."""

import os
import threading
from collections import deque
from collections.abc import Callable
from typing import TypeVar

from topple.common.processes import core_count
from topple.common.progress import checkpoint

R = TypeVar("R")
BLOCK = 1 << 16  # Items at a time: few enough for the processor's cache, and enough to make Python's own time slight.
_MOST_THREADS = 4  # More would only wait for Python's lock, and for memory.
_LEAST_BLOCKS = 4  # With fewer, starting threads costs more than they save.


def thread_count() -> int:
    """Return the number of threads to work with. OMP_NUM_THREADS lowers it, as it does for other numerical code."""
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(core_count(), _MOST_THREADS, int(wanted) if wanted.isdecimal() else _MOST_THREADS))


def block_slices(count: int, size: int = BLOCK) -> list[slice]:
    """Return the slices that cut `count` items into blocks of at most `size`. No items make one empty block."""
    return [slice(start, min(start + size, count)) for start in range(0, max(count, 1), size)]


def map_blocks(work: Callable[[slice], R], count: int, size: int = BLOCK) -> list[R]:
    """Return what `work` gives for each of the `block_slices`, in order. It can be cancelled between blocks.

    Blocks may run at the same time, so each may write only to its own part of an array. They are the same blocks
    whatever the number of threads, so sums of the results are too.
    """
    blocks = block_slices(count, size)
    waiting, results, errors = deque(enumerate(blocks)), dict[int, R](), list[BaseException]()

    def take_blocks(before_each: Callable[[], None]) -> None:
        try:
            while waiting:
                before_each()
                try:
                    index, block = waiting.popleft()
                except IndexError:  # Another thread took the last one.
                    return
                results[index] = work(block)
        except BaseException as error:  # noqa: BLE001 - It is raised again once all threads have stopped.
            waiting.clear()
            errors.append(error)

    extra_threads = thread_count() - 1 if len(blocks) >= _LEAST_BLOCKS else 0
    threads = [threading.Thread(target=take_blocks, args=[lambda: None]) for _ in range(extra_threads)]
    for thread in threads:
        thread.start()
    take_blocks(checkpoint)  # Listeners are called only in the thread that they listen to.
    for thread in threads:
        thread.join()
    if errors:
        raise errors.pop(0)
    return [results[index] for index in range(len(blocks))]
