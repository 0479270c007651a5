import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from topple.common.cache import Cache
from topple.common.progress import listening


def test_the_value_used_longest_ago_goes_first():
    cache = Cache(2)
    for key in "abac":
        cache.get(key, key.upper)
    assert [cache.peek(key) for key in "abc"] == ["A", None, "C"]


def test_a_second_thread_waits_for_the_first_and_makes_nothing():
    cache, begun, waiting = Cache(2), threading.Event(), threading.Event()

    def slowly():
        begun.set()
        assert waiting.wait(30)
        return "first"

    with ThreadPoolExecutor() as pool:
        pool.submit(cache.get, "key", slowly)
        assert begun.wait(30)
        with listening(lambda _: waiting.set()):
            assert cache.get("key", lambda: "second") == "first"


def test_a_failure_is_not_kept():
    cache = Cache(2)
    with pytest.raises(ZeroDivisionError):
        cache.get("key", lambda: 1 / 0)
    assert cache.get("key", lambda: 5) == 5
