import pytest

from topple.hanoi import Solution, solve
from topple.hanoi.call_view import Transfer, transfer_between, view_between_calls, view_of
from topple.hanoi.debugger import Debugger
from topple.hanoi.pseudocode import line_number, listing_of, with_value_of_k

PUZZLES = [
    solve(4),
    solve(3, "A", "C", rules="cyclic"),
    solve(3, "A", "C", rules="adjacent"),
    solve(7, pegs=4),
    solve(7, pegs=6),
    solve(5, "CABAC", "BBCAA"),
    Solution("CADA" * 3 + "EF", "B" * 14, pegs=6),
]


def stops_of(debugger):
    stop = debugger.start()
    while (following := debugger.step_into(stop)) != stop:
        yield stop
        stop = following


@pytest.mark.parametrize("solution", PUZZLES)
def test_the_arrow_is_what_stepping_over_the_line_does_to_the_pegs(solution):
    debugger = Debugger(solution)
    for stop in stops_of(debugger):
        view = view_of(debugger, stop.frames[-1]) if stop.frames else view_between_calls(debugger, stop)
        before, after = (solution.position_at(each.step) for each in (stop, debugger.step_over(stop)))
        assert view.transfer == transfer_between(before, after)
        assert len({before[-disk] for disk in view.block}) <= 1


@pytest.mark.parametrize("solution", PUZZLES)
def test_the_lit_line_names_the_pegs_of_the_arrow_by_their_roles(solution):
    debugger = Debugger(solution)
    for stop in stops_of(debugger):
        if stop.frames and (view := view_of(debugger, stop.frames[-1])).transfer:
            listing = listing_of(stop.frames, -1)
            code = listing[line_number(stop.frames[-1], listing)].code
            source, target = view.roles[view.transfer.source], view.roles[view.transfer.target]
            count = view.label.split()[0]
            assert (f"({count}, {source}, {target}," if view.moves_block else f"from {source} to {target}") in code


@pytest.mark.parametrize("pegs", [4, 5])
def test_k_is_the_number_of_disks_that_the_first_call_parks(pegs):
    debugger = Debugger(solve(9, pegs=pegs))
    for stop in stops_of(debugger):
        if stop.frames and stop.frames[-1].phase == 0:
            call, listing = stop.frames[-1].call, listing_of(stop.frames, -1)
            notes = [line.phase_name for line in with_value_of_k(listing, call)]
            assert f"k = {stop.item.high - stop.item.low} of {call.high - call.low}" in notes


def test_only_neighbouring_disks_that_go_the_same_way_are_a_block():
    assert transfer_between("AAAA", "ACCA") == Transfer(range(2, 4), "A", "C")
    for other in ("AAAA", "CACA", "ABCA", "AAA"):
        assert transfer_between("AAAA", other) is None
