"""What Windows and old consoles do differently, as far as it can be simulated."""

import errno
import io
import math
import os
import subprocess
import sys
from pathlib import Path

import pytest

from shapes import box, leaning, write
from topple.cli import main, terminal
from topple.common import saving, windows_files
from topple.common.processes import map_in_processes


@pytest.fixture
def on_windows(monkeypatch):
    monkeypatch.setattr(terminal, "is_windows", lambda: True)
    monkeypatch.setattr(windows_files, "is_windows", lambda: True)


def test_patterns_are_expanded_but_a_name_that_exists_is_not_one(run, tmp_path):
    (folder := tmp_path / "set [1]").mkdir()
    for name in ("b.stl", "a.stl", "c.obj"):
        write(folder / name, box())
    assert [each["file"][-5:] for each in run("check", folder / "*.stl", "--json").objects] == ["a.stl", "b.stl"]
    assert run("poses", folder / "c.*").code == 0
    assert "2 files" in run("poses", folder / "*.stl").err
    assert "no such file" in run("check", folder / "*.ply").err


@pytest.mark.usefixtures("on_windows")
def test_printed_options_are_quoted_for_cmd_and_powershell(run, tmp_path):
    source = write(tmp_path / "in.stl", leaning(30))
    said = run("fix", source, "--method=base", "--weight=1@0,0,0", "--infill=20", "-o", tmp_path / "out.stl").out
    assert '"--weight=1@' in said
    assert ' "--wall=0.9" --infill=20 ' in said


@pytest.mark.usefixtures("on_windows")
def test_einval_is_a_closed_pipe(tmp_path, monkeypatch, capsys):
    class Closed(io.FileIO):
        def write(self, _):
            raise OSError(errno.EINVAL, "Invalid argument")

    with Closed(tmp_path / "out", "w") as stream:
        monkeypatch.setattr(sys, "stdout", stream)
        assert main(["hanoi", "9", "--moves"]) == 0
        assert main(["check", str(write(tmp_path / "a.stl", box())), "--csv", str(tmp_path / "a.csv")]) == 0
    assert (capsys.readouterr().err, "stands" in (tmp_path / "a.csv").read_text("utf-8")) == ("", True)


@pytest.mark.usefixtures("on_windows")
def test_a_pattern_that_matches_nothing_is_missing_rather_than_invalid():
    invalid = OSError(errno.EINVAL, "Invalid name")
    assert "no such file" in windows_files.why_unreadable(Path("set*/a.stl"), invalid)
    assert "Invalid name" in windows_files.why_unreadable(Path("set/a.stl"), invalid)


@pytest.mark.usefixtures("on_windows")
@pytest.mark.parametrize("name", ["why?.csv", "at 12:30.csv", "Con.csv", "lpt1.old.csv", "table.", "a" * 252 + ".csv"])
def test_a_name_that_windows_forbids_is_refused_before_the_work(run, tmp_path, name):
    done = run("check", write(tmp_path / "a.stl", box()), "--csv", tmp_path / name)
    assert (done.code, done.out, ", as Windows " in done.err) == (2, "", True)


@pytest.mark.usefixtures("on_windows")
def test_names_that_only_look_forbidden_are_written(tmp_path):
    for name in ("cone.stl", "com10.stl", "my con.stl", ".hidden", "são 龙 (2).stl"):
        saving.save(tmp_path / name, b"")
    assert len(list(tmp_path.iterdir())) == 5


@pytest.mark.usefixtures("on_windows")
def test_names_go_down_a_pipe_as_utf8(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe := io.BytesIO(), "cp1252"))
    assert main(["check", str(write(tmp_path / "são 龙.stl", box()))]) == 0
    assert "são 龙.stl" in pipe.getvalue().decode("utf-8")


def test_without_a_console_the_exit_code_still_tells(tmp_path):
    code = "import sys; sys.stdout = sys.stderr = None; from topple.cli import main; sys.exit(main(sys.argv[1:]))"
    files = write(tmp_path / "a.stl", box()), write(tmp_path / "b.stl", leaning(30)), "gone.stl"
    codes = [
        subprocess.run([sys.executable, "-c", code, "check", *files[:n]], check=False).returncode for n in (1, 2, 3)
    ]
    assert codes == [0, 1, 2]


def test_an_old_code_page_gets_plain_spellings(tmp_path):
    command = [sys.executable, "-m", "topple", "check", write(tmp_path / "são 龙.stl", box())]
    said = subprocess.check_output(command, env={**os.environ, "PYTHONIOENCODING": "cp437"}).decode("cp437")
    assert [words for words in ("sao \\u9f99.stl", "20 x 30 x 60 mm", "36 cm^3", "18.4°") if words not in said] == []


def test_more_than_sixty_workers():
    assert dict(map_in_processes(math.isqrt, range(64), 64)) == {n: math.isqrt(n) for n in range(64)}


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has /dev/full.")
@pytest.mark.parametrize("words", [["hanoi", "3"], ["hanoi", "14"]])
def test_a_full_disk_on_standard_output_gets_a_clear_message(words):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([sys.executable, "-m", "topple", *words], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr.startswith("topple: The output cannot be written, as the disk is full")
    assert done.stderr.count("\n") == 1
