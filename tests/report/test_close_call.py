import re

from shapes import close_call, write


def test_a_close_call_has_its_own_headline_and_is_amber(run, tmp_path):
    done = run("check", write(tmp_path / "open.stl", close_call()), "--report", tmp_path / "page.html")
    assert done.out.splitlines()[0].endswith(": TOO CLOSE TO CALL")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert re.findall(r'class="verdict (\w+)"><b>([^<]*)', page) == [("precarious", "Too close to call")]
