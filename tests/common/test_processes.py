import math
import shutil
import sys
import time
from functools import partial

import pytest

from crashing import die_on_bad
from topple.common.processes import CannotStartError, Crashed, call_in_process, map_in_processes


def test_every_item_gets_its_own_answer():
    assert dict(map_in_processes(math.factorial, range(30), 3)) == {n: math.factorial(n) for n in range(30)}


def test_a_crash_does_not_stop_the_rest():
    answers = dict(map_in_processes(die_on_bad, ["one", "bad", "bad", "two"], 2))
    assert [isinstance(answers[index], Crashed) for index in range(4)] == [False, True, True, False]


def test_what_a_task_prints_is_not_taken_for_its_answer():
    assert list(map_in_processes(print, ["noise" * 9999], 1)) == [(0, None)]


@pytest.mark.parametrize("python", ["/no/such/python", shutil.which("false") or "/no/false"])
def test_a_child_that_cannot_start_is_not_taken_for_a_crash(monkeypatch, python):
    monkeypatch.setattr(sys, "executable", python)
    with pytest.raises(CannotStartError, match=f"cannot start a second process with {python}"):
        list(map_in_processes(math.factorial, range(5), 2))


def test_a_child_is_stopped_at_its_time_limit():
    with pytest.raises(TimeoutError):
        call_in_process(partial(time.sleep, 3600), timeout_s=0)
