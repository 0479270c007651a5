import csv
import io
import os
import signal
import subprocess
import sys
from html.parser import HTMLParser

import pytest

from shapes import BOX_TIP_DEG, ball, box, leaning, write


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "herd" / "young").mkdir(parents=True)
    write(tmp_path / "herd" / "a.STL", ball(subdivisions=5), file_type="stl")
    write(tmp_path / "herd" / "young" / "c.stl", leaning(30))
    for name in ("b.obj", "notes.txt", "._a.stl"):
        (tmp_path / "herd" / name).write_text("")
    return "herd"


def test_folders_give_json_lines_in_a_fixed_order(run, folder):
    done = run("check", folder, "--json", "--jobs", 3)
    assert [(each["file"][-5:], each.get("verdict")) for each in done.objects] == [
        ("a.STL", "precarious"),
        ("b.obj", None),
        ("c.stl", "tips"),
    ]
    assert done.code == 2


def test_the_table_the_csv_and_the_report_keep_names_as_text(run, folder, tmp_path):
    name = "=1+1 & 'b' &lt;i&gt;.stl" if os.name == "nt" else "=1+1 <img src=x>\x1b.stl"
    write(tmp_path / name, box())
    done = run("check", name, folder, "--csv", "all.csv", "--report", "all.html")
    assert "4 files: 1 standing, 1 precarious, 1 tipping over, 1 not checked." in done.out
    assert "\x1b" not in done.out
    rows = list(csv.DictReader(io.StringIO((tmp_path / "all.csv").read_text("utf-8-sig"))))
    assert (rows[0]["file"], float(rows[0]["tip_angle_deg"])) == (f"'{name}", pytest.approx(BOX_TIP_DEG))
    assert "empty" in rows[2]["error"]
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, values: tags.append((tag, dict(values))), texts.append
    parser.feed((tmp_path / "all.html").read_text("utf-8"))
    assert {name, "Stands", "Tips over", "18.4°"} <= set(texts)
    assert [tag for tag, _ in tags].count("svg") == 4 + 4 + 3
    assert all("src" not in values and values.get("href", "#").startswith(("#", "data:")) for _, values in tags)


def test_a_forgotten_name_does_not_cost_a_model(run, folder):
    assert run("check", "--csv", "herd/a.STL", "herd/young/c.stl").code == 2
    assert run("check", "herd/a.STL").code == 1


@pytest.mark.skipif(os.name == "nt", reason="It sends a signal to a process group.")
def test_ctrl_c_stops_and_keeps_what_was_printed(tmp_path):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it, and so would its child.
    command = [sys.executable, "-m", "topple", "check", "--json", *[write(tmp_path / "a.stl", box())] * 3000]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, process_group=0) as child:
        first = child.stdout.readline()
        os.killpg(child.pid, signal.SIGINT)
        rest, complaints = child.communicate(timeout=30)
    assert (child.returncode, complaints) == (130, "")
    assert '"stands"' in first
    assert rest.count("\n") < 2000


def test_poses_and_urdf(run, tmp_path):
    path = write(tmp_path / "box.stl", box())
    assert len(run("poses", path, "--json").objects[0]["poses"]) == 6
    assert "29.0%" in run("poses", path).out
    assert '<mass value="0.086"/>' in run("check", path, "--urdf", "--density=1", "--weight=50@1,2,3").out
    assert [run("check", path, option).code for option in ("--weight=5", "--density=-1", "--min-angle=nan")] == [2] * 3


def test_a_closed_pipe_is_no_success_and_the_table_is_still_written(tmp_path):
    command = [sys.executable, "-m", "topple", "check", write(tmp_path / "a.stl", leaning(30))]
    for options, code in (([], 2), (["--csv", tmp_path / "a.csv"], 1)):
        reading, writing = os.pipe()
        os.close(reading)
        assert subprocess.run([*command, *options], stdout=writing, check=False).returncode == code
        os.close(writing)
    assert "tips" in (tmp_path / "a.csv").read_text("utf-8")
