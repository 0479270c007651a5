# ruff: noqa: RUF001
import random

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


def mark(text, disks=3, goal="C"):
    return review(read_moves(text, "A" * disks), "A" * disks, goal * disks)


def with_base_case(base, other, names="ABC"):
    lines = zip(written(base, names).split("\n"), written(other, names).split("\n"), BEST, strict=True)
    return "\n".join(a if move.disk == 1 else b for a, b, move in lines)


def printed(pattern, top_first=False, skip=0):
    pegs, texts = {"A": [3, 2, 1], "B": [], "C": []}, []
    for d, s, t in [(0, "A", "A"), *BEST]:
        pegs[t].append(pegs[s].pop())
        lists = [peg[::-1] if top_first else peg for peg in pegs.values()]
        texts.append(pattern.format(*lists, *(" ".join(map(str, peg)) for peg in lists), d=d, s=s, t=t))
    return "\n".join(texts[skip:])


def inflected(pattern, sources, targets):
    return "\n".join(pattern.format(d=d, s=sources["ABC".index(s)], t=targets["ABC".index(t)]) for d, s, t in BEST)


@pytest.mark.parametrize(
    "text",
    [
        written("第{n}步：将{d}号盘子从{s}移到{t}", ["起始柱", "辅助柱", "目标柱"]),
        written("円盤{d}を{s}から{t}へ", ["左", "中央", "右"]),
        written("{t}へ{s}から円盤{d}を移動"),
        written("원반 {d}: {s}에서 {t}로"),
        written("ย้ายจาน {d} จาก{s}ไป{t}"),
        written("\u200fانقل القرص {d} من {s} إلى {t}", "أبج"),
        written("{s} ← {t}", "אבג"),
        written("डिस्क {d} को {s} से {t} पर रखें"),
        written("mueve {d} de {s} a {t}", "abc"),
        written("De {s} para {t}", ["torre de origem", "torre auxiliar", "torre de destino"]),
        inflected("Kiekko {d} {s} {t}", ["vasemmalta", "keskeltä", "oikealta"], ["vasemmalle", "keskelle", "oikealle"]),
        inflected("Disk {d}: {s} {t}", ["A'dan", "B'den", "C'den"], ["A'ya", "B'ye", "C'ye"]),
        inflected("Диск {d} с {s} на {t}", ["левого", "среднего", "правого"], ["левый", "средний", "правый"]),
        *map(written, ["{t} <- {s}", "Put disk {d} on {t} from {s}", "Scheibe {d} nach {t} von {s}"]),
        written("\x1b[32m{s}\x1b[0m ⟶ \x1b[1;31m{t}\x1b[0m", "PQR"),
        written("[12:00:0{n}] {n}/7 Scheibe {d}: {s} nach {t}", "123"),
        written("{s} -> {t} (disk {d})", "123"),
        written("Move 1 disk from {s} to {t}"),
        written("Scheibe {d} von {s} nach {t}", between="; "),
        written("Bewege {d} von {s} nach {t}", between=""),
        written("Шаг {n}: кольцо {d} со стержня {s} на {t}", "123") + " и готово",
        "to,from,disk\n" + written("{t},{s},{d}"),
        "step,from,to,disk\n" + written("{n},{s},{t},{d}", "123"),
        "Wie viele Scheiben? " + written("{s} nach {t}"),
        "Enter the number of disks: " + written("{s} -> {t}", "123"),
        "Taking the tower from A to C\n" + written("{s} to {t}") + "\nIt went from A to C.",
        written("hanoi({d}, A, C, B)\nMove {s} to {t}"),
        with_base_case("Bewege die oberste von {s} nach {t}", "Bewege Scheibe {d} von {s} nach {t}"),
        with_base_case("Mover el disco 1 de {s} a {t}", "Mover disco {d} de la torre {s} a la torre {t}", "123"),
        written("Move disk {d} from {s} to {t}").translate(str.maketrans("13", "31")),
        printed("{0} {1} {2}", top_first=True),
        printed("A={0} B={1} C={2}", skip=1),
        printed("State:\nPeg A: {3}\nPeg B: {4}\nPeg C: {5}"),
        printed("{0}\n{1}\n{2}\n"),
        printed("Disk {d}: {s} -> {t}  {0} {1} {2}", skip=1),
        printed("{s} nach {t}\nA: {0}\nB: {1}\nC: {2}", skip=1),
        "first A to C\nA->B\nC->B\nAC\nB->A\n2 B C\nA->C (the last)",
    ],
    ids=lambda text: ascii(text[:16]),
)
def test_any_language_and_layout(text):
    done = mark(text)
    assert (done.legal, done.solves, guess_disks_in(text)) == (BEST, True, 3)


@pytest.mark.parametrize(
    "text",
    [
        written("Move disk {d} from {t} to {s}"),
        written("{t} {s}"),
        written("Siirrä {t} tangolle {s}"),
        written("{s} -> {t}", "ACB"),
        written("{s} -> {t}", "BAC"),
        written("{s} -> {t}", ["Quelle", "Ziel", "Hilfe"]),
        written("Move disk {n} from {s} to {t}"),
        written("Move disk 1 from {s} to {t}"),
        written("Levy 9: {s} - {t}"),
        written("{d} {s} {t}", "123").replace("2 2 3", "3 2 3"),
    ],
    ids=lambda text: ascii(text[:24]),
)
def test_no_reading_is_chosen_to_make_a_wrong_list_right(text):
    assert not mark(text).solves


def test_names_in_no_order_are_placed_the_same_wherever_the_list_ends():
    for names in (["red", "blue", "green"], ["red", "green", "blue"]):
        listing = read_moves(written("{s} > {t}", names))
        assert [listing.remarks[0], listing.peg_doubt] == [
            "Pegs are read so: red as A, blue as B, green as C.",
            "Nothing says which is B and which is C, so they are in alphabetical order.",
        ]


def test_a_wrong_count_and_a_crash_are_remarked_on():
    text = written("{s}->{t}")
    assert "Line 8 gives a count of 8, but the list has 7 moves." in read_moves(text + "\nTotal moves: 8").remarks
    assert len(read_moves(text + "\n3 disks took 7 moves").remarks) == 1
    crash = '\nTraceback (most recent call last):\n  File "h.py", line 3, in f\nIndexError: pop from empty list'
    assert read_moves(text + crash).crash.startswith("The program crashed: line 10 says")
    with pytest.raises(ToppleError, match="crashed"):
        read_moves(crash)


def test_printouts_that_skip_a_move_are_refused():
    with pytest.raises(ToppleError, match="line 1 to those on line 2"):
        read_moves("[3, 2, 1] [] []\n[3] [2] [1]")


def solves_by_replay(listed, disks):
    pegs = {"A": list(range(disks, 0, -1)), "B": [], "C": []}
    for disk, source, target in listed:
        if source == target or not pegs[source] or disk not in (None, pegs[source][-1]):
            return False
        if pegs[target] and pegs[target][-1] < pegs[source][-1]:
            return False
        pegs[target].append(pegs[source].pop())
    return len(pegs["C"]) == disks


@pytest.mark.parametrize("seed", range(60))
def test_an_invented_language_passes_when_right_and_never_when_wrong(seed):
    rng = random.Random(seed)
    letters, space = rng.choice(
        [("bgjkpqvwxy", " "), ("бгджфцшщюя", " "), ("山川田木水火金土日月", ""), ("זחטכעפצש", " ")]
    )

    def word():
        return "".join(rng.choices(letters, k=rng.randint(3, 5)))

    names = rng.choice(["ABC", "123", "012", "XYZ", "αβγ"])
    disks, names_disk = rng.randint(3, 5), rng.random() < 0.6
    parts = [*rng.choice([[], ["{n}."], [word(), "{n}:"]]), word(), *(["{d}", word()] if names_disk else [])]
    pattern = space.join([*parts, "{s}", rng.choice([word(), "->"]), "{t}", *rng.choice([[], [word()]])])
    heading, footer = (rng.choice(["", f"{word()} {word()} {disks}\n"]) for _ in range(2))
    right = [(d if names_disk else None, s, t) for d, s, t in moves(disks, "A", "C")]

    def passes(listed):
        name = dict(zip("ABC", names, strict=True))
        lines = [pattern.format(n=n, d=d, s=name[s], t=name[t]) + "\n" for n, (d, s, t) in enumerate(listed, 1)]
        return mark(heading + "".join(lines) + footer, disks).solves

    assert passes(right)
    for _ in range(4):
        i = rng.randrange(len(right))
        d, s, t = right[i]
        change = rng.choice([[], [(d, t, s)], [(d, s, t)] * 2, [(d, s, rng.choice("ABC"))], [(d and d + 1, s, t)]])
        changed = right[:i] + change + right[i + 1 :]
        assert passes(changed) == solves_by_replay(changed, disks)
