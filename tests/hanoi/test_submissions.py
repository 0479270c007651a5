import io
import zipfile

import docx
import pytest

from topple.hanoi import documents, moves, submissions
from topple.hanoi.list_files import are_move_lists

MOVES = list(moves(3, "A", "C"))
LINES = [move.in_words() for move in MOVES]
TEXT = "\n".join(LINES)
PICTURE = b"\x89PNG\r\n\x1a\n"


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def word(as_table=False):
    document = docx.Document()
    if as_table:
        for row, move in zip(document.add_table(len(MOVES), 3).rows, MOVES, strict=True):
            for cell, value in zip(row.cells, move, strict=True):
                cell.text = str(value)
    else:
        document.add_paragraph("\n".join(LINES[:3]))
        for line in LINES[3:]:
            document.add_paragraph(line)
    document.save(data := io.BytesIO())
    return data.getvalue()


@pytest.fixture
def rows(run, tmp_path):
    def mark(content, name="class.zip"):
        (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        done = run("hanoi", 3, "--to", "C", "--review", path, "--json")
        return {each["student"]: each["verdict"] + "?" * each["unsure"] for each in done.objects} or done.err

    return mark


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".docx", word),
        (".docx", lambda: word(as_table=True)),
        (".rtf", lambda: "{\\rtf1\\ansi{\\fonttbl{\\f0 Arial;}}" + "\\par\n".join(LINES) + "}"),
        (".txt", lambda: "{\\rtf1\\ansi " + "\\\n".join(LINES) + "}"),
        (".html", lambda: "<style>p {}</style><p>" + "<br>".join(f"{a}&nbsp;-&gt; <b>{b}</b>" for _, a, b in MOVES)),
        (".html", lambda: "<table>" + "".join(f"<tr><td>{d}<td>{a}<td>{b}" for d, a, b in MOVES)),
        (".htm", lambda: f"<div>{LINES[0]}" + "".join(f"<div>{line}</div>" for line in LINES[1:])),
        ("", lambda: f"<pre>{TEXT}</pre>"),
    ],
)
def test_documents_read_like_text(rows, suffix, content):
    assert rows(content(), f"ann{suffix}") == {"ann": "correct"}


@pytest.mark.parametrize(
    ("form", "pegs", "encodings"),
    [
        ("Przenieś krążek {} z {} na {}", "ABC", "cp1250 cp852"),
        ("Переложить диск {} со стержня {} на стержень {}", "АБВ", "cp1251 cp866"),  # noqa: RUF001
        ("Переместить диск {} из {} в {}", "ABC", "cp1251 cp866"),
        ("Déplacer le disque {} de {} à {}", "ABC", "cp1252 cp850 cp437"),
        ("円盤{}を{}から{}へ移動", "ABC", "cp932"),
        ("把{}号盘从{}柱移到{}柱", "ABC", "gbk"),
        ("将盘子{}从{}移动到{}", "甲乙丙", "gbk"),
        ("{1}→{2}", "ABC", "cp932 gbk"),
    ],
)
def test_code_pages_give_the_moves_and_utf8_the_text_too(rows, form, pegs, encodings):
    text = "\r\n".join(form.format(disk, pegs["ABC".index(a)], pegs["ABC".index(b)]) for disk, a, b in MOVES)
    assert documents.read_stream(io.BytesIO(text.encode())) == text
    for encoding in encodings.split():
        loses_order = (pegs, encoding) == ("АБВ", "cp866")
        assert rows(text.encode(encoding), "ann.txt") == {"ann": "correct" + "?" * loses_order}, encoding


def test_moodle(rows, tmp_path):
    files = {
        "Zoë Ray_1_assignsubmission_file/out.txt": TEXT,
        "Zoë Ray_1_assignsubmission_onlinetext/onlinetext.html": "<p>See the file</p>",
        "Al Li_2_assignsubmission_file_/work.zip": zipped({"src/hanoi.py": "", "src/output": TEXT}),
        "Al Li_3_assignsubmission_file_screen.png": PICTURE,
        "Bo_4_assignsubmission_file/work.zip": "cut off",
        "Cy_5_assignsubmission_file/work.docx": word()[:900],
    }
    unread = dict.fromkeys(("Al Li (3)", "Bo", "Cy"), "unread")
    assert rows(zipped(files)) == {"Zoë Ray": "correct", "Al Li (2)": "correct", **unread}
    assert are_move_lists([tmp_path / "class.zip"])


def test_canvas(rows):
    files = {"rayzoe_11_901_out.txt": TEXT, "rayzoe_11_902_a.py": "", "lial_LATE_12_903_out": TEXT}
    files |= {"bo_13_904_a.png": PICTURE, "bo_13_905_b.png": PICTURE, "cy_14_text.html": f"<pre>{TEXT}"}
    assert rows(zipped(files)) == {"rayzoe": "correct", "lial": "correct", "bo": "unread", "cy": "correct"}


def test_classroom(rows):
    files = {"Hanoi/Ann B. Lee - Hanoi.docx": word(), "Hanoi/Bo - Hanoi.jpg": PICTURE, "Hanoi/Cy D. Ray": TEXT}
    assert rows(zipped(files)) == {"Ann B. Lee": "correct", "Bo": "unread", "Cy D. Ray": "correct"}


def test_nobody_goes_missing_from_a_group_or_a_wrapped_zip(rows, run, tmp_path):
    files = {"monday/ann.txt": TEXT, "monday/bo.txt": TEXT, "monday/cy.png": PICTURE, "friday/dee.txt": TEXT}
    assert rows(zipped(files))["monday/cy.png"] == "unread"
    rows(zipped({"Al_1_assignsubmission_file/a.txt": TEXT, "Bo_2_assignsubmission_file/a.py": ""}))
    assert [each["student"] for each in run("hanoi", 3, "--review", tmp_path, "--json").objects] == ["Al", "Bo"]


def test_a_zip_past_the_limit_is_refused(rows, monkeypatch):
    monkeypatch.setattr(submissions, "MAX_UNPACKED_BYTES", 300)
    assert "past the limit of 300" in rows(zipped({"a.txt": TEXT, "b.txt": TEXT}))


def test_a_download_of_models_is_no_class(tmp_path):
    for files in ({"a.stl": "", "notes.txt": ""}, {"a.blend": "", "README.txt": ""}, {"a.zip": "", "notes.txt": ""}):
        (path := tmp_path / "thing.zip").write_bytes(zipped(files))
        assert not are_move_lists([path])
