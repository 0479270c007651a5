"""Install Topple under Wine, use it, upgrade it and uninstall it: `scripts/validate windows [INSTALLER]`.

Without an installer it builds one. It stops at the first check that fails, and leaves its pictures of both tabs in
build/windows. Wine is not Windows: this says nothing of SmartScreen, Explorer's menus, fonts or graphics drivers.
"""

import json
import math
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import DracoPy
import numpy as np
from PIL import Image

import topple
from topple.common.choices import MODEL_SUFFIXES
from wine_prefix import LONGEST_CALL_S, Wine

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "tests/support"))
from cad_files import Fbx, Step  # noqa: E402
from model_files import Gltf  # noqa: E402
from shapes import box  # noqa: E402

PICTURES = ROOT / "build/windows"
CLASSES, ENVIRONMENT = r"HKCU\Software\Classes", r"HKCU\Environment"
LISTING = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Topple"
MODELS, FALLER = "modèles 龙", "dinosaur-small-feet.stl"
FIGURES = ("volume", "mass_g", "tip_angle_deg", "center_of_mass")
# What a user may have already: a PATH too long for NSIS to hold, and a slicer that opens STL files.
OWN_PATH = ";".join(rf"C:\\tools\\number-{number}" for number in range(80))
OWN_KEYS = rf"""Windows Registry Editor Version 5.00

[HKEY_CURRENT_USER\Environment]
"Path"="{OWN_PATH}"

[HKEY_CURRENT_USER\Software\Classes\.stl]
@="Slicer.Model"

[HKEY_CURRENT_USER\Software\Classes\.stl\OpenWithProgids]
"Slicer.Model"=""
"""
HOLD_OPEN = """
import _winapi, subprocess, sys
_winapi.CreateFile(sys.argv[1], _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
sys.exit(subprocess.call(sys.argv[2:]))
"""


def write_models(folder):
    """Put the samples in a folder, and a file of each format that needs a library of its own."""
    shutil.copytree(ROOT / "resources/samples", folder, ignore=shutil.ignore_patterns("*.png"))
    step, fbx, gltf = Step(), Fbx(), Gltf()
    step.product("Block", step.solid(*box()))
    (folder / "pièce.step").write_text(step.text())
    fbx.box("Crate")
    (folder / "箱.fbx").write_text(fbx.text())
    gltf.json["accessors"].append({"componentType": 5126, "count": 8, "type": "VEC3"})
    packing = {"bufferView": gltf.view(DracoPy.encode(*box())), "attributes": {"POSITION": 0}}
    primitive = {"attributes": {"POSITION": 0}, "extensions": {"KHR_draco_mesh_compression": packing}}
    (folder / "draco.glb").write_bytes(gltf.glb(meshes=[{"primitives": [primitive]}]))


def wait_for(condition, what):
    deadline = time.monotonic() + 180
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}."
        time.sleep(0.5)
    return found


def open_windows():
    search = ["xdotool", "search", "--onlyvisible", "--name", "Topple"]
    return subprocess.run(search, capture_output=True, text=True).stdout.split()


def share_of_colour(picture, low_hue, high_hue):
    """Return the share of a picture's pixels that are clearly coloured, with a hue between those degrees."""
    hue, saturation, value = np.asarray(Image.open(picture).convert("RGB").convert("HSV"), float).T
    return np.mean((saturation > 60) & (value > 60) & (hue * 360 / 255 >= low_hue) & (hue * 360 / 255 <= high_hue))


class Trial:
    """The steps, in their order. Each one's docstring is printed once it has passed."""

    def __init__(self, wine, installer):
        self.wine, self.installer = wine, installer
        # Wine's shortcuts hold their target only in its code page, so the folder's letters are from that.
        self.home, self.models = wine.drive / "Zoë Müller/Topple", wine.drive / MODELS
        self.command = wine.windows_path(self.home / "command/topple.exe")
        write_models(self.models)
        wine.add_to_registry(OWN_KEYS)
        self.keys_before = [wine.registry(key) for key in (CLASSES, ENVIRONMENT, LISTING)]

    def topple(self, *words, code=0):
        done = self.wine.run(self.command, *words)
        assert done.returncode == code, done
        return done.stdout + done.stderr

    def set_up(self, *words):
        return self.wine.start(self.installer, "/S", *words).wait(LONGEST_CALL_S)

    def in_profile(self, name):
        """Return the files of that name in the user's AppData folder, which holds the Start menu too."""
        return list(self.wine.drive.glob(f"users/*/AppData/**/{name}"))

    def install(self):
        """It installs, with its command, its Start-menu entry, its file types and the licences."""
        # NSIS takes the rest of the line as the folder, and Wine would put quotes round a word with a space.
        assert self.set_up(*f"/D={self.wine.windows_path(self.home)}".split()) == 0
        assert self.topple("--version").strip() == f"Topple {topple.__version__}"
        # Wine gives programs only the start of so long a PATH, so it is read where it is kept.
        added = self.wine.windows_path(self.home / "command").replace("\\", "\\\\")
        assert f'"Path"="{OWN_PATH};{added}"' in self.wine.registry(ENVIRONMENT)
        assert f'"DisplayVersion"="{topple.__version__}"' in self.wine.registry(LISTING)
        classes = self.wine.registry(CLASSES)
        assert classes.count('"Topple.Model"=""') == len(MODEL_SUFFIXES)
        assert '@="Slicer.Model"' in classes
        assert len(self.in_profile("Topple.lnk")) == 1
        assert Image.open(self.home / "topple.ico").size == (256, 256)
        for library in ("python", "numpy", "scipy", "pyside6_essentials", "cascadio", "manifold3d"):
            assert any((self.home / "licences" / library).iterdir()), library

    def check_folder(self):
        """A folder checked on two workers gives Linux's answers, for the samples, STEP, FBX and Draco."""
        lines = self.topple("check", MODELS, "--jobs", 2, "--json", code=1).splitlines()
        answers = {answer["file"].split("\\")[-1]: answer for answer in map(json.loads, lines)}
        assert sorted(answers) == sorted(path.name for path in self.models.iterdir() if path.suffix in MODEL_SUFFIXES)
        for name, answer in answers.items():
            wanted = topple.check(self.models / name).to_dict()
            assert (answer["verdict"], answer["warnings"]) == (wanted["verdict"], list(wanted["warnings"])), name
            for key in FIGURES:
                ours, theirs = (np.array(each[key], float) for each in (answer, wanted))
                assert np.allclose(ours, theirs, rtol=1e-6, atol=1e-6, equal_nan=True), (name, key, ours, theirs)

    def fix(self):
        """A fix writes a model that stands when Linux checks it."""
        files = ["-o", "debout 龙.stl", "--save-study", "étude.topple"]
        said = json.loads(self.topple("fix", f"{MODELS}\\{FALLER}", "--method", "base", *files, "--json"))
        again = topple.check(self.wine.drive / "debout 龙.stl")
        assert again.stands
        assert math.isclose(again.tip_angle_deg, said["result"]["tip_angle_deg"], abs_tol=0.1)

    def messages(self):
        """Names survive a pipe. A pattern with no match, a forbidden name and a file in use get plain messages."""
        model = f"{MODELS}\\crystal.stl"
        assert f"{MODELS}\\*.ply: There is no such file" in self.topple("check", f"{MODELS}\\*.ply", code=2)
        said = self.topple("check", model, "--csv", "why?.csv", code=2)
        assert said.strip() == "topple: Cannot write why?.csv, as Windows allows no ? in a name; choose another name."
        python = self.wine.windows_path(self.home / "runtime/python.exe")
        for held, words in (("held.csv", [model, "--csv", "held.csv"]), ("held.stl", ["held.stl"])):
            shutil.copyfile(self.models / "crystal.stl", self.wine.drive / held)
            done = self.wine.run(python, "-c", HOLD_OPEN, held, self.command, "check", *words)
            assert (done.returncode, done.stdout, "open in another program" in done.stderr) == (2, "", True), done

    def draw(self):
        """Both tabs are drawn: coloured disks, and a green dinosaur in the 3D view."""
        PICTURES.mkdir(parents=True, exist_ok=True)
        for tab, words, hues in (
            ("hanoi", [], (0, 180)),
            ("stability", [f"{MODELS}\\dinosaur-big-feet.stl"], (90, 135)),
        ):
            self.topple(*words, "--screenshot", f"{tab}.png")
            share = share_of_colour(shutil.copy(self.wine.drive / f"{tab}.png", PICTURES), *hues)
            assert share > 0.005, (tab, share)

    def close_window(self):
        subprocess.run(["xdotool", "windowactivate", "--sync", open_windows()[-1], "key", "ctrl+q"], timeout=60)
        wait_for(lambda: not open_windows() and "pythonw" not in self.wine.run("tasklist").stdout, "Topple to close")

    def double_click(self):
        """The Start-menu entry and a study each open the window, and the installer leaves a running Topple alone."""
        self.wine.start("start", self.wine.windows_path(*self.in_profile("Topple.lnk")))
        wait_for(open_windows, "the window")
        assert self.set_up() == 2
        self.close_window()
        # Wine heeds only the machine's file types.
        self.wine.add_to_registry(self.wine.registry(CLASSES).replace("HKEY_CURRENT_USER", "HKEY_LOCAL_MACHINE"))
        self.wine.start("start", "C:\\étude.topple")
        (self.preferences,) = self.in_profile("[Tt]opple/preferences.json")
        wait_for(lambda: "étude.topple" in str(json.loads(self.preferences.read_bytes())), "the study to be opened")
        self.close_window()
        assert self.in_profile("[Tt]opple/errors.log") == []

    def upgrade(self):
        """Installing again replaces the program where it is, and keeps preferences and the user's files."""
        self.kept = {self.preferences: self.preferences.read_bytes()}
        for file in (self.home / "mine.topple", self.home / "runtime/Lib/mine.txt"):
            file.write_bytes(self.kept.setdefault(file, b"the user's own"))
        (self.home / "command/topple.exe").write_bytes(b"an earlier version")
        keys = [self.wine.registry(key) for key in (CLASSES, ENVIRONMENT, LISTING)]
        assert self.set_up() == 0
        assert topple.__version__ in self.topple("--version")
        assert [self.wine.registry(key) for key in (CLASSES, ENVIRONMENT, LISTING)] == keys
        assert {file: file.read_bytes() for file in self.kept} == self.kept

    def uninstall(self):
        """Uninstalling removes all that was installed, and nothing else."""
        assert self.wine.start(self.wine.windows_path(self.home / "uninstall.exe"), "/S").wait(LONGEST_CALL_S) == 0
        wait_for(lambda: not self.wine.registry(LISTING), "the uninstaller")  # It carries on from a copy of itself.
        left = sorted(path.relative_to(self.home).as_posix() for path in self.home.rglob("*"))
        assert left == ["mine.topple", "runtime", "runtime/Lib", "runtime/Lib/mine.txt"], left[:20]
        assert {file: file.read_bytes() for file in self.kept} == self.kept
        assert self.in_profile("Topple.lnk") == []
        keys = [self.wine.registry(key) for key in (CLASSES, ENVIRONMENT, LISTING)]
        assert keys == self.keys_before, keys

    STEPS = (install, check_folder, fix, messages, draw, double_click, upgrade, uninstall)


def main(arguments):
    installer = arguments[0] if arguments else subprocess.check_output([ROOT / "scripts/package"], text=True).strip()
    with tempfile.TemporaryDirectory(prefix="topple-wine-") as folder:
        wine, manager = Wine(Path(folder)), subprocess.Popen(["openbox"], stderr=subprocess.DEVNULL)
        try:
            wine.boot()
            trial = Trial(wine, Path(installer).resolve(strict=True))
            for step in Trial.STEPS:
                step(trial)
                print("ok ", step.__doc__, flush=True)
        finally:
            wine.stop()
            manager.terminate()


if __name__ == "__main__":
    main(sys.argv[1:])
