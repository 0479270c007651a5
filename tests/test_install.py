"""Runs scripts/install.py with real pip, on a made-up project and a folder of made-up wheels."""

import os
import shutil
import subprocess
import sys
import tomllib
import venv
import zipfile
from importlib.metadata import EntryPoint, distributions
from pathlib import Path

import pip

from topple.cli import main

ROOT = Path(__file__).parents[1]
PROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
[project]
name = "project"
version = "1"
dependencies = ["solver>=1", "arrays>=1"]
optional-dependencies.formats = ["ufbx>=1"]
"""
BACKEND = """
import shutil
def build_editable(folder, *_, **__):
    shutil.copy("project-1-py3-none-any.whl", folder)
    return "project-1-py3-none-any.whl"
"""


def wheel(folder, name, version, tag="py3-none-any", needs=None):
    with zipfile.ZipFile(folder / f"{name}-{version}-{tag}.whl", "w") as archive:
        info, requires = f"{name}-{version}.dist-info", f"Requires-Dist: {needs}\n" if needs else ""
        archive.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{requires}")
        archive.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n")
        archive.writestr(f"{info}/RECORD", "")


def install(folder):
    """Return the outcome of installing from the wheels in the folder, and the versions that it installed."""
    (folder / "pyproject.toml").write_text(PROJECT)
    (folder / "backend.py").write_text(BACKEND)
    (folder / "constraints.txt").write_text("arrays==1\nsolver==1\nufbx==1\n")
    wheel(folder, "project", 1)
    (folder / "scripts").mkdir()
    script = shutil.copy(ROOT / "scripts" / "install.py", folder / "scripts")
    venv.create(folder / "venv", symlinks=sys.platform != "win32")
    shutil.copytree(Path(pip.__file__).parent, folder / "tools" / "pip")  # Quicker than installing it.
    python = shutil.which("python", path=folder / "venv" / ("Scripts" if sys.platform == "win32" else "bin"))
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": folder.as_uri(), "PYTHONPATH": str(folder / "tools")}
    done = subprocess.run([python, script], env={**os.environ, **offline}, capture_output=True, text=True)
    found = distributions(path=[str(each) for each in (folder / "venv").rglob("site-packages")])
    return done, {each.name: each.version for each in found}


def test_it_keeps_the_pins_that_it_can_and_says_what_it_changed_or_left_out(tmp_path):
    wheel(tmp_path, "solver", 1, needs="arrays")
    wheel(tmp_path, "solver", 2)
    wheel(tmp_path, "arrays", 1, "cp27-cp27m-win32")
    wheel(tmp_path, "arrays", 2)
    (tmp_path / "ufbx-1.tar.gz").write_bytes(b"")
    done, versions = install(tmp_path)
    assert (done.returncode, versions) == (0, {"solver": "1", "arrays": "2", "project": "1"})
    assert "arrays==1 has no wheel" in done.stderr
    assert "left out ufbx" in done.stderr
    assert "FBX files cannot be read" in done.stderr
    assert "solver" not in done.stderr


def test_it_fails_and_names_a_library_that_topple_cannot_do_without(tmp_path):
    done, versions = install(tmp_path)
    assert (done.returncode, versions) == (1, {})
    assert "Topple needs solver" in done.stderr


def test_the_launcher_without_a_console_starts_the_same_program():
    launchers = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["gui-scripts"]
    assert EntryPoint("topple-gui", launchers["topple-gui"], "gui_scripts").load() is main
