"""The parts of packaging/ that need no Windows. `scripts/validate windows` tries the installer itself."""

import os
import runpy
import subprocess
import sys
from configparser import ConfigParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

from topple.common.choices import MODEL_SUFFIXES

PACKAGING = Path(__file__).parents[1] / "packaging"


def load(name):
    return runpy.run_path(str(PACKAGING / f"{name}.py"))


@pytest.mark.parametrize("path", ["", r"C:\a", r"%USERPROFILE%\bin;;C:\Topple\command-2;"])
def test_the_folder_joins_the_path_once_and_leaves_it_as_it_was(path):
    edited, folder = load("user_path")["edited"], r"C:\Topple\command"
    added = edited(edited(path, folder.upper(), True), folder, True)
    assert added == (f"{path};{folder}" if path else folder)
    assert edited(added, folder, False) == path


def test_the_uninstaller_names_each_file_before_its_folder(tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    for name in ("a/b/$x.py", "a.txt"):
        (tmp_path / name).touch()
    lines = load("windows_installer")["generated_macros"](tmp_path).splitlines()
    assert [line for line in lines if "INSTDIR" in line] == [
        r'Delete "$INSTDIR\a.txt"',
        r'Delete "$INSTDIR\a\b\$$x.py"',
        r'RMDir "$INSTDIR\a\b"',
        r'RMDir "$INSTDIR\a"',
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="The menu is Linux's.")
def test_the_menu_entry_starts_topple_for_every_suffix_and_can_be_removed(tmp_path):
    def menu(*words):
        command = [sys.executable, PACKAGING / "linux_menu.py", *words]
        subprocess.run(command, env={**os.environ, "XDG_DATA_HOME": str(tmp_path)}, check=True, capture_output=True)

    menu()
    (parser := ConfigParser(interpolation=None)).read(tmp_path / "applications/topple.desktop", "utf-8")
    entry = parser["Desktop Entry"]
    assert subprocess.check_output(entry["Exec"].replace("%F", "--version"), shell=True).startswith(b"Topple ")
    assert (tmp_path / f"icons/hicolor/scalable/apps/{entry['Icon']}.svg").is_file()
    types = ElementTree.parse(tmp_path / "mime/packages/topple.xml").getroot()
    opened = [each for each in types if each.get("type") in entry["MimeType"].split(";")]
    suffixes = {glob.get("pattern")[1:] for each in opened for glob in each.findall("{*}glob")}
    assert suffixes == {".topple", *MODEL_SUFFIXES}
    menu("--remove")
    assert list(tmp_path.rglob("*topple*")) == []
