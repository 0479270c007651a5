import pytest

from topple import ToppleError
from topple.hanoi import moves
from topple.hanoi.notation import guess_disks_in, read_moves
from topple.hanoi.review import review

BEST = list(moves(3, "A", "C"))


def written(pattern, names="ABC", between="\n"):
    pegs = dict(zip("ABC", names, strict=True))
    return between.join(pattern.format(n=n, d=d, z=d - 1, s=pegs[s], t=pegs[t]) for n, (d, s, t) in enumerate(BEST, 1))


@pytest.mark.parametrize(
    "text",
    [
        *map(
            written, ["{s}->{t}", "{d} {s} {t}", "Move disk {d} from {s} to {t}", "{n}. {s} → {t}", "{s}{t}", "{s},{t}"]
        ),
        *map(
            written,
            ["Step {n}: Move disc {z} from rod {s} to rod {t}.", "{n} {s} -> {t}", "{d};{s};{t}", "move({s}, {t})"],
        ),
        *map(
            written,
            ["Move disk {d} from source {s} to destination {t}", "Disk {d} - {s} to {t}", "from [{s}] onto [{t}]"],
        ),
        *map(written, ['{{"disk": {d}, "from": "{s}", "to": "{t}"}}', "from: {s} to: {t}"]),
        written("T{s} -> T{t}", "123"),
        written("{s}{t}", "123"),
        "2024-05-01\n" + written("{n}\t{d}\t{s}\t{t}\nC: [1]"),
        written("{s} to {t}", ["Start", "Middle", "End"]),
        "n = 3\nMoving 3 disks from A to C\n" + written("{s}->{t}") + "\nTotal moves: 2^3 - 1 = 7",
        written("{s}-{t}", "012"),
        written("{s}-{t}", "012", " "),
        written("{s} {t}", "123"),
        written("{d} {s} {t}", "123", "\r\n"),
        written("from the {s} peg to the {t} peg", ["left", "middle", "right"]),
        written("{s} => {t}", "XYZ", ", "),
        "[" + written("('{s}', '{t}')", between=", ") + "]",
        "Enter the number of disks: 3\n" + written("{s} --> {t}") + "\n\nTotal moves: 7",
    ],
    ids=lambda text: text[:24],
)
def test_the_usual_spellings(text):
    done = review(read_moves(text), "AAA")
    assert (done.legal, done.solves, done.goal, done.wasted_step) == (BEST, True, "CCC", None)


def test_it_says_how_numbers_were_read():
    assert read_moves("1-2").remarks == ["Pegs are read so: 1 as A, 2 as B."]
    assert read_moves("1-2", start="BB").remarks == ["Pegs are read so: 1 as B, 2 as C."]


@pytest.mark.parametrize(("text", "cause"), [("hello", "no moves"), ("A->B\nA->C\nB->X", "Line 3 names peg X")])
def test_what_is_no_list_is_refused(text, cause):
    with pytest.raises(ToppleError, match=cause):
        read_moves(text)


def test_the_number_of_disks_is_guessed():
    texts = ["1 A C\n2 A B", written("{s}->{t}"), "A->B\nA->C", "hello"]
    assert [guess_disks_in(text) for text in texts] == [2, 3, None, None]
