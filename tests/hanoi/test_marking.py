import csv
import io
import sys

import pytest

from topple.hanoi import moves
from topple.hanoi.assignment import Assignment
from topple.hanoi.marking import mark_class
from topple.hanoi.submissions import Submission, Submissions

PROGRAM = """
def hanoi(n, src, dst, via):
    if n == 0: return
    hanoi(n-1, src, via, dst)
    move(n, src, dst)
    hanoi(n-1, via, dst, src)
hanoi(N, "A", "C", "B")
"""
FIRST, MOVE, SECOND = "hanoi(n-1, src, via, dst)", "move(n, src, dst)", "hanoi(n-1, via, dst, src)"


def output(disks, *edits, form="Move disk {} from {} to {}"):
    """Run a student's program, which is the right one with some edits."""
    source, lines = PROGRAM, []
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    exec(source, {"N": disks, "move": lambda *move: lines.append(form.format(*move))})
    return "\n".join(lines)


def best(disks, goal="C"):
    return "\n".join(move.in_words() for move in moves(disks, "A", goal))


def marked(assignment, *texts):
    lists = [Submission(str(n), str(n), lambda text=text: text) for n, text in enumerate(texts)]
    return mark_class(Submissions(lists), assignment)


def bugs(text, disks, goal="C"):
    (mark,) = marked(Assignment("A" * disks, goal), text).marks
    return [bug.name for bug in mark.diagnosis.bugs]


BUGS = {
    "Pegs swapped in the first call": [(FIRST, "hanoi(n-1, src, dst, via)")],
    "Pegs swapped in the second call": [(SECOND, "hanoi(n-1, via, src, dst)")],
    "Pegs swapped in both calls": [(FIRST, "hanoi(n-1, src, dst, via)"), (SECOND, "hanoi(n-1, via, src, dst)")],
    "Base case moves nothing": [("n == 0", "n == 1")],
    "Base case does not return": [("n == 0: return", "n == 0: return\n    if n == 1: move(1, src, dst)")],
    "Wrong pegs in the base case": [("n == 0: return", "n == 1: return move(1, src, via)")],
    "First call missing": [(FIRST, "pass")],
    "Second call missing": [(SECOND, "pass")],
    "Move missing": [(MOVE, "pass"), ("n == 0: return", "n == 1: return move(1, src, dst)")],
    "Move printed before the calls": [(MOVE, "pass"), (FIRST, f"{MOVE}; {FIRST}")],
    "Move printed after the calls": [(MOVE, "pass"), (SECOND, f"{SECOND}; {MOVE}")],
    "Source and target reversed": [(MOVE, "move(n, dst, src)")],
    "Target and spare swapped": [('"C", "B"', '"B", "C"')],
    "One disk too few": [("(N,", "(N-1,")],
    "One disk too many": [("n == 0", "n < 0")],
}


@pytest.mark.parametrize("disks", [4, 5])
@pytest.mark.parametrize("name", BUGS)
def test_a_faulty_program_is_named_for_its_bug(name, disks):
    assert bugs(output(disks, *BUGS[name]), disks) == [name]
    assert name in bugs(output(disks, *BUGS[name], form="{1} -> {2}"), disks)


@pytest.mark.parametrize("name", BUGS)
def test_no_bug_is_named_unless_it_prints_the_whole_list(name):
    assert bugs(output(5, *BUGS[name]) + "\nMove disk 2 from B to A", 5) == []


def test_bugs_that_print_the_same_are_both_given():
    text = output(4, ("n == 0", "n == 1"), form="{1} -> {2}")
    assert bugs(text, 4) == ["Base case moves nothing", "One disk too few"]


def test_the_expected_move_and_its_call():
    lines = best(3).splitlines()
    short, long, right = marked(
        Assignment("AAA", "C"), "\n".join(lines[:4]), best(3) + "\n" + "Move disk 1 from C to A", best(3)
    ).marks
    assert short.diagnosis.in_words() == [
        "Move 5 should take disk 1 from B to A, in hanoi(1, B to A), the first call of hanoi(2, B to C)."
    ]
    assert "should end there" in long.diagnosis.expectation()
    assert (short.verdict, right.verdict, right.diagnosis) == ("unfinished", "correct", None)


def test_any_start_has_an_expected_move_but_no_call():
    (mark,) = marked(Assignment("ABB", "BBB"), "B -> A\nA -> C").marks
    assert (mark.diagnosis.call, mark.diagnosis.bugs) == ("", [])
    assert mark.diagnosis.expected


def test_what_is_open_is_what_most_did_and_holds_for_all():
    result = marked(Assignment("A" * 6, None, fixes_disks=False), best(3), best(4), best(4, "B"), best(4), "Hello")
    assert [mark.verdict for mark in result.marks] == ["unfinished", "correct", "wrong_peg", "correct", "unread"]
    assert result.notes == ["Assumed from most of the class: 4 disks, goal C."]
    assert "a perfect tower on the wrong peg: B" in result.marks[2].review.findings()[0]


def test_what_is_set_beats_the_class():
    result = marked(Assignment("AAAA", "B"), best(3), best(3), best(4, "B"))
    assert ([mark.review.solves for mark in result.marks], result.notes) == ([False, False, True], [])


def test_a_bug_tells_which_goal_was_meant():
    assert bugs(output(4, *BUGS["Pegs swapped in the first call"]), 4, None) == ["Pegs swapped in the first call"]


def test_a_thousand_disks_do_not_overflow_the_stack():
    assert bugs(best(3), 1000) == ["Wrong number of disks"]


@pytest.fixture
def folder(tmp_path):
    files = {"=ann.txt": best(3), "Bob/out.txt": best(3, "B"), "Bob/README.txt": "My work", "cy.txt": "Oops"}
    files |= {"dee/hanoi.py": "pass", "eve.pdf": "", "__MACOSX/x.txt": "", ".hidden.txt": ""}
    for name, text in files.items():
        (path := tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return tmp_path / "class"


def test_a_folder_has_a_row_for_each_student(run, folder):
    done = run("hanoi", 3, "--to", "C", "--review", folder, "--json")
    rows = [(each["student"], each["verdict"]) for each in done.objects]
    assert rows == [("=ann", "correct"), ("Bob", "wrong_peg"), ("cy", "unread"), ("dee", "unread"), ("eve", "unread")]
    assert (done.code, done.objects[1]["file"]) == (2, str(folder / "Bob" / "out.txt"))
    said = run("hanoi", 3, "--to", "C", "--review", folder).out
    assert "1 correct, 1 wrong peg, 3 not read." in said
    assert "eve.pdf" in said
    assert "README.txt (no moves)" in said


def test_nobody_goes_missing_from_a_folder_of_several_students(run, tmp_path):
    (group := tmp_path / "monday").mkdir()
    for name, text in {"ann.txt": best(3), "bob.txt": best(3), "cy.txt": "Oops"}.items():
        (group / name).write_text(text)
    students = [each["student"] for each in run("hanoi", 3, "--review", tmp_path, "--json").objects]
    assert students == ["monday/ann.txt", "monday/bob.txt", "monday/cy.txt"]


def test_a_size_that_cannot_be_told_is_said():
    notes = marked(Assignment("AAAAA", "C", fixes_disks=False), "A -> C\nA -> B").notes
    assert notes == ["The number of disks is not set, and cannot be told; marked for 5."]


def test_the_table_is_safe_and_is_not_marked_next_time(run, folder):
    for _ in range(2):
        run("hanoi", 3, "--to", "C", "--review", folder, "--csv", folder / "marks.csv")
    rows = list(csv.DictReader(io.StringIO((folder / "marks.csv").read_text("utf-8-sig"))))
    assert [row["student"] for row in rows] == ["'=ann", "Bob", "cy", "dee", "eve"]
    assert rows[1]["bugs"] == "Target and spare swapped"


@pytest.mark.parametrize(("target", "cause"), [("Bob/README.txt", "is an input"), ("no/marks.csv", "does not exist")])
def test_a_bad_table_is_refused_before_the_work(run, folder, target, cause):
    done = run("hanoi", 3, "--review", folder, "--csv", folder / target)
    assert (done.code, done.out, (folder / "Bob/README.txt").read_text()) == (2, "", "My work")
    assert cause in done.err


def test_disks_may_come_last_and_the_list_may_be_piped(run, folder, monkeypatch):
    file = folder / "=ann.txt"
    assert run("hanoi", "--review", file, 3).code == run("hanoi", "--review", file, "--json", 3).code == 0
    assert "DISKS" in run("hanoi", "--review", file, file).err
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(best(3).encode())))
    assert run("hanoi", "--review", "-", 4).code == 1


def test_a_folder_without_lists_is_refused(run, tmp_path):
    done = run("hanoi", 3, "--review", tmp_path)
    assert (done.code, "no lists of moves" in done.err) == (2, True)
