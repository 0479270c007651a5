import json
import random
import re
from dataclasses import asdict
from itertools import product

import pytest

from topple.hanoi import solve
from topple.hanoi.call_tree import lay_out
from topple.hanoi.learn.hints import sub_goal
from topple.hanoi.learn.progress import Progress, read_progress
from topple.hanoi.learn.questions import KINDS, make_question
from topple.hanoi.learn.writing import MENUS, program_from, run_program
from topple.hanoi.place import FIRST_PUZZLE, place_fields, read_place


def play(moves, disks):
    """Make moves on three lists, and return how many were legal, and the lists."""
    pegs, made = {"A": list(range(disks, 0, -1)), "B": [], "C": []}, 0
    for disk, source, target in moves:
        if pegs[source][-1:] != [disk] or min(pegs[target], default=99) < disk:
            break
        pegs[target].append(pegs[source].pop())
        made += 1
    return made, pegs


def trace(n, src, dst, via):
    """Yield the calls and moves of the textbook's recursion."""
    yield f"hanoi({n}, {src}, {dst}, {via})"
    if n:
        yield from trace(n - 1, src, via, dst)
        yield n, src, dst
        yield from trace(n - 1, via, dst, src)


def test_every_program_stops_at_its_first_illegal_move_and_only_right_ones_pass():
    passed = []
    for entries in product(*MENUS.values()):
        program = program_from(dict(zip(MENUS, entries, strict=True)))
        run, moves = run_program(program), list(program.moves(3, "ABC"))
        made, pegs = play(moves, 3)
        last = run.script.scenes[-1]
        assert [scene.arrow for scene in run.script.scenes] == [*moves, None][: made + 1]
        assert all(last.position[-disk] == peg for peg, disks in pegs.items() for disk in disks)
        assert run.solves == (made == len(moves) and len(pegs["B"]) == 3)
        if run.solves:
            passed.append(program)
    assert len(passed) == 2  # With n = 0 or n = 1 as the base case.
    assert all(list(program.moves(6, "ABC")) == list(solve(6).moves()) for program in passed)


def test_calls_that_make_no_move_have_their_own_places_in_the_tree():
    debugger = run_program(program_from({name: menu[0] for name, menu in MENUS.items()})).debugger
    nodes = lay_out(debugger, debugger.start().item, 40, 5)
    assert [node.centre for node in nodes if node.row == 2] == pytest.approx([1 / 8, 3 / 8, 5 / 8, 7 / 8], abs=0.01)


@pytest.mark.parametrize("kind", KINDS)
def test_answers_agree_with_the_textbook_recursion(kind):
    rng = random.Random(1)
    for disks in (3, 4) * 60:
        question = make_question(kind, disks, rng)
        events = list(trace(disks, "A", *("BC" if question.puzzle.goal[0] == "B" else "CB")))
        moves = [each for each in events if isinstance(each, tuple)]
        where = {disk: peg for peg, held in play(moves[: question.step], disks)[1].items() for disk in held}
        if kind == "disk":
            disk, step = map(int, re.findall(r"\d+", question.asked.caption))
            assert (step, question.answer) == (question.step, f"On peg {where[disk]}")
        else:
            assert question.asked.position == "".join(where[disk] for disk in range(disks, 0, -1))
        if kind == "move":
            assert question.answer == "Disk {} from {} to {}".format(*moves[question.step])
            assert f"{moves[question.step][0]} " in question.reason
        elif kind == "step":
            assert question.answer == f"Step {question.step}"
        elif kind == "call":
            call = question.asked.remark.split(" has ")[0]
            event = call if "been called" in question.asked.remark else (int(call[6]), call[9], call[12])
            assert question.answer == events[events.index(event) + 1]
        assert question.options.count(question.answer) == 1


def test_a_sub_goal_names_the_disks_in_the_way():
    assert sub_goal("AAA", "B") == "to bring disk 3 to B, get 1 and 2 out of the way, onto C"
    assert sub_goal("ACC", "B") == "the way is clear for disk 3"
    assert sub_goal("BCC", "B") == "to bring disk 2 to B, get 1 out of the way, onto A"
    assert sub_goal("AAAA", "B").endswith("get 1, 2 and 3 out of the way, onto C")


def test_progress_is_read_back_and_damage_is_forgiven():
    progress = Progress().with_tower(3).with_answer(True).with_answer(False)
    assert read_progress(json.loads(json.dumps(asdict(progress)))) == progress
    assert read_progress({"towers": -4, "choices": {"base": [], "move": "x"}, "right": "many"}) == Progress()


def test_a_place_is_read_back_and_damage_is_forgiven():
    for puzzle in (solve(64), solve(3, "ABB", "BAA"), solve(5, pegs=4), solve(4, rules="cyclic")):
        step = puzzle.total_moves - 1
        assert read_place(json.loads(json.dumps(place_fields(puzzle, step))), 64) == (puzzle, step)
    for damage in ({"start": "A" * 65, "goal": "B"}, {"start": ""}, {"pegs": 9}, {"step": None}):
        assert read_place(place_fields(solve(3), 2) | damage, 64) == (FIRST_PUZZLE, 0)
