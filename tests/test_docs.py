import re
import shlex
import shutil
from dataclasses import fields
from pathlib import Path

import pytest

import topple
from topple.analysis.settings.declared import Settings
from topple.common.assets import RESOURCES
from topple.fixes.options import FixOptions

ROOT = Path(__file__).parents[1]
PAGES = {page: page.read_text("utf-8") for page in [*ROOT.glob("*.md"), *sorted((ROOT / "docs").glob("*.md"))]}
TEXT = "\n".join(PAGES.values())


@pytest.fixture(autouse=True)
def among_the_samples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RESOURCES / "samples", tmp_path / "samples"))
    Path("downloads").mkdir()
    shutil.copy("dinosaur-small-feet.stl", "downloads")
    Path("class").mkdir()
    Path("class/ada.txt").write_text("A B\nA C\nB C\n")


@pytest.mark.parametrize("code", re.findall(r"(?s)```python\n(.*?)```", TEXT), ids=lambda code: code.split()[-1][:20])
def test_the_python_examples_run(code):
    assert "assert" in code
    exec(code, {})


@pytest.mark.parametrize(
    "line", re.findall(r"(?m)^(?:topple|scripts/run) ((?:check|poses|fix|frames|hanoi) [^#\n]*)", TEXT)
)
def test_the_commands_run(run, line):
    done = run(*shlex.split(line.replace("resources/samples/", "")))
    assert (done.code in (0, 1), done.err, bool(done.out)) == (True, "", True)


def test_every_key_option_and_public_name_is_described():
    names = [field.name for kind in (topple.Result, Settings, FixOptions) for field in fields(kind)]
    assert [
        name for name in names + topple.__all__ + topple.hanoi.__all__ if not re.search(rf"[`.]{name}\b", TEXT)
    ] == []


def test_links_lead_somewhere():
    links = [page.parent / link for page, text in PAGES.items() for link in re.findall(r"\]\(([^#)]+)", text)]
    assert len(links) > 10
    assert [link for link in links if not link.exists()] == []


def test_links_to_headings_lead_to_one():
    links = [(page, *link) for page, text in PAGES.items() for link in re.findall(r"\]\(([^#)]*)#([^)]+)\)", text)]
    assert len(links) > 10
    for page, target, anchor in links:
        headings = re.findall(r"(?m)^#+ (.*)", PAGES[page.parent / target if target else page])
        assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
