"""Topple beside its peers, as whole processes. Start it with scripts/benchmark. Exits 1 if a bound is missed."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from jointed import joints
from many_parts import parts
from measuring import measure, memory_row, missed, python, row, time_row, topple
from shapes import shapes

HERE = Path(__file__).parent
TRIMESH = "import sys, trimesh; m = trimesh.load_mesh(sys.argv[1]); print(m.is_watertight, m.center_mass)"
TRIMESH_POSES = "import sys, trimesh; print(trimesh.load_mesh(sys.argv[1]).compute_stable_poses()[1])"
MESHLAB = (
    "import sys, pymeshlab; s = pymeshlab.MeshSet(); s.load_new_mesh(sys.argv[1]); print(s.get_geometric_measures())"
)
VTK = """
import sys
from vtkmodules.vtkFiltersCore import vtkMassProperties
from vtkmodules.vtkIOGeometry import vtkSTLReader
reader, mass = vtkSTLReader(), vtkMassProperties()
reader.SetFileName(sys.argv[1]); mass.SetInputConnection(reader.GetOutputPort()); print(mass.GetVolume())
"""
# Both end as soon as the window has been painted once.
SHOWN = """
import os
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMainWindow
QMainWindow.paintEvent = lambda *_: QTimer.singleShot(0, lambda: os._exit(0))
"""
BARE_WINDOW = (
    SHOWN
    + """
from PySide6.QtWidgets import QApplication
app = QApplication([]); window = type("Bare", (QMainWindow,), {})(); window.resize(1280, 720); window.show(); app.exec()
"""
)
OWN_WINDOW = SHOWN + "from topple.cli import main; main([])"
CREATURES = f"""
import sys, time
sys.path.insert(0, {str(HERE)!r})
import topple
from make_meshes import stone
meshes = [stone(2000, seed) for seed in range(300)]
topple.check(meshes[0])
start = time.perf_counter()
results = [topple.check(mesh) for mesh in meshes]
print(len(results) / (time.perf_counter() - start))
"""
FRAMES = """
import time, topple
from topple.common.assets import RESOURCES
path = RESOURCES / "samples" / "actor.glb"
topple.check(path)
start = time.perf_counter()
frames = [frame for clip in topple.frames(path, fps=60) for frame in clip.frames]
middle = time.perf_counter()
results = [topple.check(path, animation=1, time_s=each.time_s) for each in frames[:180:9]]
print(len(frames) / (middle - start), len(results) / (time.perf_counter() - middle))
"""


def frames(folder):
    one_core = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    own, afresh = map(float, subprocess.check_output(python("-c", FRAMES), env=one_core).split())
    figures = f"{own:.0f}/s; a check of each, {afresh:.0f}/s"
    row("Frames of 10,000 triangles, one core", figures, own, "/s", 30, 100, more_is_better=True)


def files(folder):
    large, small = folder / "large.stl", folder / "small.stl"
    peers = python("-c", TRIMESH, large), python("-c", VTK, large)
    own, messy, trimesh, vtk = measure(topple("check", large), topple("check", folder / "messy.stl"), *peers)
    time_row("Binary STL / trimesh: time", own, trimesh, 0.5)
    memory_row("Binary STL / trimesh: memory", own, trimesh, 0.5)
    time_row("Binary STL / VTK: time", own, vtk, aim=1)
    memory_row("Binary STL / VTK: memory", own, vtk, aim=1)
    for name, file in (("OBJ", "large.obj"), ("Text STL", "text.stl"), ("PLY", "large.ply"), ("3MF", "large.3mf")):
        pair = measure(topple("check", folder / file, "--up", "z"), python("-c", MESHLAB, folder / file), times=2)
        time_row(f"{name} / PyMeshLab", *pair, 1, 0.5)
    time_row("Holes and overlaps / clean", messy, own, 3, 1.5)
    (huge,) = measure(topple("check", folder / "huge.stl"), times=2)
    time_row("Ten times the triangles: time", huge, own, 13)
    memory_row("Ten times the triangles: memory", huge, own, 11)
    time_row(
        "6,000 triangles / trimesh", *measure(topple("check", small), python("-c", TRIMESH, small), times=7), 1, 0.5
    )
    for name, file in (("6,000 triangles", small), ("60,000 triangles", folder / "medium.stl")):
        pair = measure(topple("poses", file), python("-c", TRIMESH_POSES, file), times=2)
        time_row(f"Poses of {name} / trimesh", *pair, 1, 0.1)
    rate = float(subprocess.check_output(python("-c", CREATURES), env={**os.environ, "OPENBLAS_NUM_THREADS": "1"}))
    row("Creatures of 2,000 triangles, one core", "", rate, "/s", 100, more_is_better=True)


def gcode(folder):
    plain = python(HERE / "plain_gcode.py", folder / "vase.gcode")
    subprocess.run([*plain, "50"], check=True, stdout=subprocess.DEVNULL)
    own, peer = measure(topple("check", folder / "vase.gcode"), plain)
    time_row("50 MB of G-code / a plain Python loop", own, peer, 0.333)
    row("50 MB of G-code: memory", "", own[1], " MiB", 476)


def window(folder):
    os.environ |= {"XDG_CONFIG_HOME": str(folder), "OPENBLAS_NUM_THREADS": "1"}  # The latter as the command sets it.
    time_row(
        "Start / bare PySide6 window", *measure(python("-c", OWN_WINDOW), python("-c", BARE_WINDOW), times=7), 4, 2
    )
    figures = json.loads(subprocess.check_output(python(HERE / "in_window.py", folder / "large.stl", folder)))
    row("Longest stall while opening and checking", "", figures["stall_ms"], " ms", 100, 50)
    row("Orbiting", "", figures["orbit_fps"], " fps", 20, 40, more_is_better=True)
    row("Orbiting a textured scan", "", figures["textured_fps"], " fps", 20, 40, more_is_better=True)
    row("New verdict after a turn", "", figures["turn_ms"], " ms", 50, 16)
    row("Dragging the timeline, 10,000 triangles", "", figures["timeline_fps"], " fps", 30, 60, more_is_better=True)
    row("Dragging a joint, 100,000 triangles", "", figures["joint_fps"], " fps", 30, more_is_better=True)
    for name, frame in figures["scrub_ms"].items():
        row(f"Scrub frame at 64 disks, with {name}", "", frame, " ms", 16)


def main(chosen):
    groups = {group.__name__: group for group in (files, gcode, frames, window, shapes, parts, joints)}
    if unknown := set(chosen) - set(groups):
        sys.exit(f"There is no group {min(unknown)}; choose from {', '.join(groups)}.")
    with tempfile.TemporaryDirectory() as folder:
        if {"files", "window"} & set(chosen or groups):
            subprocess.run(python(HERE / "make_meshes.py", folder), check=True)
        print("| Work | Topple / other | Result | Must reach | Aim |\n|---|---|---|---|---|")
        for name in chosen or groups:
            groups[name](Path(folder))
    sys.exit(f"Missed: {'; '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main(sys.argv[1:])
