import os
import subprocess
import sys

import pytest

import topple
from shapes import BOX_TIP_DEG, box, leaning, write


def test_json_is_what_python_gives(run, tmp_path):
    path = write(tmp_path / "box.stl", box())
    done = run("check", path, "--json")
    assert (done.code, done.objects) == (0, [topple.check(path).to_dict()])
    assert done.objects[0]["tip_angle_deg"] == pytest.approx(BOX_TIP_DEG)


@pytest.mark.parametrize(("offset", "code", "word"), [(0, 0, "STANDS"), (18, 1, "PRECARIOUS"), (30, 1, "TIPS OVER")])
def test_verdicts_and_exit_codes(run, tmp_path, offset, code, word):
    done = run("check", write(tmp_path / "model.stl", leaning(offset)))
    assert done.code == code
    assert word in done.out


def test_a_bad_file_does_not_stop_the_rest(run, tmp_path):
    done = run("check", tmp_path / "gone.stl", write(tmp_path / "box.stl", box()), "--json")
    assert done.code == 2
    assert set(done.objects[0]) == {"file", "error"}
    assert done.objects[1]["verdict"] == "stands"
    assert "gone.stl" in done.err


def test_the_commands_need_no_qt(tmp_path):
    path = write(tmp_path / "box.stl", box())
    code = "import sys; from topple.cli import main; main(['hanoi', '3']); assert 'numpy' not in sys.modules; "
    code += "assert main(['check', sys.argv[1]]) == 0; assert 'PySide6' not in sys.modules"
    subprocess.run([sys.executable, "-c", code, path], check=True, capture_output=True)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can lack a display.")
def test_without_a_display_it_points_to_check():
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    done = subprocess.run([sys.executable, "-m", "topple"], env=bare, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "topple check" in done.stderr
