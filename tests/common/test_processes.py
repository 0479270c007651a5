import math

from crashing import die_on_bad
from topple.common.processes import Crashed, map_in_processes


def test_every_item_gets_its_own_answer():
    assert dict(map_in_processes(math.factorial, range(30), 3)) == {n: math.factorial(n) for n in range(30)}


def test_a_crash_does_not_stop_the_rest():
    answers = dict(map_in_processes(die_on_bad, ["one", "bad", "bad", "two"], 2))
    assert [isinstance(answers[index], Crashed) for index in range(4)] == [False, True, True, False]


def test_what_a_task_prints_is_not_taken_for_its_answer():
    assert list(map_in_processes(print, ["noise" * 9999], 1)) == [(0, None)]
