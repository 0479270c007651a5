"""Lists as programs print them. A right one is correct, a wrong one is not, and a guess is never sure."""

import io
import json

import pytest

from topple.hanoi.assignment import Assignment
from topple.hanoi.documents import read_stream
from topple.hanoi.marking import mark_class
from topple.hanoi.submissions import Submission, Submissions

FORMS = ["Move disk {0} from {1} to {2}", "{1} -> {2}", "{0} {1} {2}", "Mover disco de {1} a {2}", "{3} {4}"]


def recurse(n, a="A", c="C", b="B"):
    return [*recurse(n - 1, a, b, c), (n, a, c), *recurse(n - 1, b, c, a)] if n else []


def lines(moves, form=FORMS[0]):
    return [form.format(*move, *("ABC".find(peg) + 1 for peg in move[1:])) for move in moves]


def states(moves, disks):
    pegs = {"A": list(range(disks, 0, -1)), "B": [], "C": []}
    yield list(pegs.values())
    for _, a, b in moves:
        pegs[b].append(pegs[a].pop())
        yield list(pegs.values())


def mark(text, disks=4, **more):
    text = text if isinstance(text, str) else "\n".join(text)
    return mark_class(Submissions([Submission("x", "x", lambda: text)]), Assignment("A" * disks, "C", **more)).marks[0]


def said(text, disks=4):
    found = mark(text, disks)
    return found.verdict + "?" * found.unsure


def right_and_wrong(write):
    return said(write(recurse)), said(write(lambda n: recurse(n, "A", "B", "C")))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("heading", ["n = {}", "", "--- Solving for {} disks ---", "Test {}:", "========"])
@pytest.mark.parametrize("sizes", [(2, 3, 4), (1, 2, 3, 4, 5), (4, 3), (4, 4)])
def test_the_run_that_was_asked_for_is_marked(form, heading, sizes):
    def write(solve):
        return [line for n in sizes for line in (heading.format(n), *lines(solve(n), form))]

    assert right_and_wrong(write) == ("correct", "wrong_peg")
    assert f"{len(sizes)} runs" in mark(write(recurse)).remarks[0]


def test_other_runs_do_not_rescue_or_spoil_the_one_that_was_asked_for():
    broken = lines(recurse(4)[:5] + recurse(4)[6:])
    assert said(["n=3", *lines(recurse(3)), "n=4", *broken]) == "illegal"
    assert said(["n=3", *lines(recurse(3))[1:], "n=4", *lines(recurse(4))]) == "correct"
    assert said(["n=2", *lines(recurse(2)), "n=3", *lines(recurse(3))]) == "unfinished"
    assert said(["Recursive:", *lines(recurse(4)), "Iterative:", *broken]) == "correct?"
    assert said(lines(recurse(3) + recurse(4))) == "correct?"
    assert mark(["n=2", *lines(recurse(2)), "n=3", *lines(recurse(3))], 6, fixes_disks=False).review.start == "AAA"


@pytest.mark.parametrize("form", FORMS)
def test_blank_lines_do_not_cut_a_run(form):
    written = lines(recurse(4), form)
    assert said([*written[:3], "", *written[3:7], "", *written[7:]]) == "correct"


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "labels", [" A     B     C", "[A]   [B]   [C]", "Peg A  Peg B  Peg C", "A | B | C", "  1     2     3"]
)
@pytest.mark.parametrize("draw", [str, lambda disk: "=" * disk, lambda disk: f"[{disk}]"])
def test_pictures_of_the_towers_are_passed_over(form, labels, draw):
    def write(solve):
        for line, pegs in zip(["Start", *lines(solve(4), form)], states(solve(4), 4), strict=True):
            yield line
            for row in (3, 2, 1, 0):
                yield "".join((draw(peg[row]) if peg[row:] else "|").center(6) for peg in pegs)
            yield from ("-" * 18, labels)

    assert right_and_wrong(write) == ("correct", "wrong_peg")


@pytest.mark.parametrize(
    ("form", "empty"), [("{} | {} | {}", ""), ("{}|{}|{}", "-"), ("State: {} | {} | {}", ""), ("| {} | {} | {} |", "")]
)
def test_pegs_between_bars(form, empty):
    def write(solve):
        return [form.format(*(" ".join(map(str, peg)) or empty for peg in pegs)) for pegs in states(solve(4), 4)]

    assert right_and_wrong(write) == ("correct", "wrong_peg")


@pytest.mark.parametrize("form", ["hanoi({n}, {a}, {c}, {b})", "call solve(n={n}, '{a}', '{b}', '{c}')"])
@pytest.mark.parametrize("base", [0, 1])
def test_a_trace_of_calls_gives_its_moves_but_is_unsure(form, base):
    def trace(n, a, c, b):
        inner = [*trace(n - 1, a, b, c), *trace(n - 1, b, c, a)] if n > base else []
        return ["  " * (4 - n) + form.format(n=n, a=a, b=b, c=c), *inner]

    assert (said(trace(4, *"ACB")), said(trace(4, *"ABC"))) == ("correct?", "wrong_peg?")
    assert [tuple(move) for move in mark(trace(4, *"ACB")).review.legal] == recurse(4)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("echo", ["4", "4 A C", "4 A C B", "4 1 3", "Enter n: 4", "Moving 4 from A to C", "A B C"])
def test_echoed_input_never_makes_a_right_list_surely_wrong(form, echo):
    assert said([echo, *lines(recurse(4), form)]) in ("correct", "correct?", "illegal?")
    assert not mark([echo, *lines(recurse(4)[:-1], form)]).solves


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([dict(zip(("disk", "from", "to"), move, strict=True)) for move in recurse(4)], indent=2),
        json.dumps([move[1:] for move in recurse(4)], indent=2),
        "\n".join(lines(recurse(4), "Take disk {0} from {1}\nPut it on {2}")),
        "\n".join(lines(recurse(4), "pop {1}\npush {2}")),
        "\n".join(lines(recurse(4), "Disk: {0}\nFrom: {1}\nTo: {2}\n")),
        "\n".join(["There", *lines(recurse(4)), "Back", *lines(recurse(4, "C", "A"))]),
        "\n".join(f"n={n}: " + ", ".join(lines(recurse(n), FORMS[1])) for n in (2, 3, 4)),
        "\n".join([*lines(recurse(4)), "All moved from A to C"]),
        "\n".join(lines(recurse(4))).replace("disk 3 from A to B", "disk 3 from A\nto B"),
    ],
)
def test_a_right_list_in_a_strange_form_is_never_surely_wrong(text):
    assert said(text) in ("correct", "unread") or mark(text).unsure


@pytest.mark.parametrize("goal", ["away", "storage"])
def test_names_in_no_order_are_unsure_until_settled(goal):
    found = mark(lines(recurse(4, "home", goal, "storage" if goal == "away" else "away"), FORMS[0]))
    assert (found.unsure, "Nothing says which" in found.doubts[0]) == (True, True)
    right, wrong = found.settled(True), found.settled(False)
    assert (right.verdict, right.review.solves, right.unsure, wrong.verdict) == ("correct", True, False, "wrong_peg")


def test_answers_to_prompts_are_no_moves():
    assert said(["Disks: 4", "Source peg: A", "Target peg: C", *lines(recurse(4), FORMS[1])]) == "correct"


@pytest.mark.parametrize("form", FORMS)
def test_a_plain_mistake_is_sure(form):
    for step in range(15):
        moves = recurse(4)[:step] + recurse(4)[step + 1 :]
        assert said(["Tower of Hanoi with 4 disks", *lines(moves, form), "Done."]) in ("illegal", "unfinished")


def test_a_guess_that_changes_no_verdict_is_no_doubt():
    assert said(lines(recurse(4, "home", "away", "storage")[1:])) == "illegal"


def test_a_crash_is_not_plainly_correct():
    found = mark([*lines(recurse(4)), "Segmentation fault (core dumped)"])
    assert (found.headline, found.settled(False).verdict) == ("Correct?", "rejected")


PROSE = ["Move 3 disks from A to B", "Move disk 4 from A to C", "Move 3 disks from B to C"]
PROGRAM = """def hanoi(n, f, h, t):
    if n == 0:
        return
    hanoi(n-1, f, t, h)
    print("Move disc from {} to {}!".format(f, t))
    hanoi(n-1, h, f, t)
"""


def with_picture(kind, written):
    if kind == "html":
        return read_stream(io.BytesIO(f"<p>{'<br>'.join(written)}<img src='a.png'></p>".encode()))
    if kind == "rtf":
        return read_stream(io.BytesIO((r"{\rtf1 " + r"\par ".join(written) + r"{\pict\pngblip 00}}").encode()))
    from docx import Document
    from PIL import Image

    document, picture, saved = Document(), io.BytesIO(), io.BytesIO()
    Image.new("RGB", (4, 4)).save(picture, "PNG")
    document.add_paragraph("\n".join(written))
    document.add_picture(picture)
    document.save(saved)
    return read_stream(io.BytesIO(saved.getvalue()))


@pytest.mark.parametrize("kind", ["docx", "html", "rtf"])
def test_a_picture_may_hold_the_answer(kind):
    found = mark(with_picture(kind, PROSE))
    assert (found.unsure, "has a picture" in found.doubts[0]) == (True, True)
    assert "has a picture" in mark(with_picture(kind, ["See below."])).error
    assert said(with_picture(kind, lines(recurse(4)))) == "correct"


def test_a_number_that_never_changes_is_no_disk():
    written = lines(recurse(4), "move 1 from {1} - {2}")
    assert said(written) == "correct"
    broken = mark(written[:7] + written[8:])
    assert (broken.solves, broken.unsure, broken.review.total_moves >= 7) == (False, False, True)
    assert said(lines(recurse(4), "Move disk 1 from {1} to {2}")) == "illegal?"


def test_shifted_or_dropped_peg_names_are_unsure():
    four = ["1AD", "2AB", "1DB", "3AC", "4AD", "3CD", "1BC", "2BD", "1CD"]
    found = mark([f"Move disk {n} from rod {a} c to rod {b}" for n, a, b in four])
    assert (found.unsure, "more than three pegs" in " ".join(found.doubts)) == (True, True)
    assert said(lines(recurse(4, "B", "D", "C"), "{1} -> {2}")) == "correct?"


@pytest.mark.parametrize("form", FORMS)
def test_a_perfect_solution_among_other_moves_is_unsure(form):
    found = mark(lines([(1, "A", "C"), (1, "A", "B"), (1, "B", "C"), *recurse(4)], form))
    assert (found.unsure, found.doubted_line) == (True, 4)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("place", range(1, 15))
def test_one_real_mistake_stays_sure(form, place):
    right = recurse(4)
    disk, a, b = right[place]
    for moves in (right[:place] + right[place + 1 :], [*right[:place], (disk, b, a), *right[place + 1 :]]):
        found = mark(lines(moves, form))
        assert (found.solves, found.unsure) == (False, False)


@pytest.mark.parametrize(
    "rest",
    [
        "",
        'move("A", "C")\nmoveVia("A", "B", "C")\nhanoi(4, "A", "B", "C")',
        "# Move disk 1 from A to B\n# Move disk 2 from A to C\n# Move disk 1 from B to A",
        "\n".join(lines(recurse(4), 'print("Move disk {0} from {1} to {2}")')),
    ],
)
def test_a_program_alone_is_called_one(rest):
    found = mark(PROGRAM + rest)
    assert "looks like a program" in " ".join([found.error, *found.doubts])


def test_a_program_does_not_cast_doubt_on_its_output():
    written = lines(recurse(4))
    assert [said([PROGRAM, *each]) for each in (written, written[:5] + written[6:])] == ["correct", "illegal"]


def test_any_verdict_can_be_overruled():
    assert [mark("Oops").settled(each).verdict for each in (True, False)] == ["correct", "rejected"]
    assert mark(lines(recurse(4))).settled(False).verdict == "rejected"
