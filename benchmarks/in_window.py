"""The measurements that need the window, printed as JSON. Takes the large mesh and a folder for preferences."""

import json
import random
import sys
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

import numpy as np
import trimesh
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from jointed import arm
from topple.hanoi import solve
from topple.ui.application import make_application
from topple.ui.preferences import Preferences
from topple.ui.stability_tab.welcome import sample_path
from topple.ui.widgets.worker import shut_down_workers
from topple.ui.window import Window


def milliseconds(act, times):
    spans = []
    for _ in range(times):
        start = time.perf_counter()
        act()
        spans.append(1000 * (time.perf_counter() - start))
    return median(spans)


def wait(app, busy):
    while busy():
        app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def scrubbing(app, tab):
    """The slowest of the explanations, each frame at a random step, also with the map and ruler zoomed in."""
    tab.set_puzzle(solve(64))
    chance, frames = random.Random(0), {}

    def frame():
        tab.transport.go_to(chance.randrange(2**64))
        app.processEvents()

    for name in ("binary", "recursion", "story", "map"):
        tab.explanations.toggle(name)
        frames[name] = milliseconds(frame, 100)
    tab.explanations.map.chart.zoom(100)
    tab.ruler.zoom(40)
    return frames | {"map, zoomed": milliseconds(frame, 100)}


def longest_stall(app, tab, path):
    """The longest wait of a 1 ms timer, from the start of opening until the verdict has been drawn."""
    beats, timer = [time.perf_counter()], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    for act in (lambda: tab.open_paths([path]), tab.controller.check):
        act()
        wait(app, lambda: tab.controller.busy)
        end = time.perf_counter() + 0.5
        wait(app, lambda end=end: time.perf_counter() < end)
    wait(app, lambda: tab.controller.state.body.model.known_hull is None)
    timer.stop()
    return 1000 * max(b - a for a, b in pairwise(beats))


def timeline(app, tab):
    tab.outputs.may_discard = lambda: True
    tab.open_paths([sample_path("actor")], {"animation": "Bow"}, checking=True)
    wait(app, lambda: tab.controller.busy or not tab.view.timeline.best.isEnabled())
    return dragging(app, tab)


def joint(app, tab, folder):
    scene, options = arm(92)
    scene.export(folder / "arm.glb")
    tab.open_paths([folder / "arm.glb"], {"units": "mm", **options}, checking=True)
    wait(app, lambda: tab.controller.busy)
    tab.view.timeline.choose_joint("LL*")
    wait(app, lambda: len(tab.view.timeline.track.frames) <= tab.view.timeline.track.total)
    return dragging(app, tab)


def dragging(app, tab):
    """Frames a second, drawn with their markers, while the mouse moves along the track as fast as Qt takes it."""
    track, shown, drawn = tab.view.timeline.track, [], set()
    tab.view.frame_shown.connect(shown.append)
    tab.view.viewport.frameSwapped.connect(lambda: drawn.add(len(shown)))
    mouse = QTimer(interval=8)
    mouse.timeout.connect(lambda: track.moved.emit((track.step + 1) % track.total))
    mouse.start()
    start = time.perf_counter()
    wait(app, lambda: time.perf_counter() < start + 5)
    mouse.stop()
    return len(drawn) / (time.perf_counter() - start)


def textured_scan(folder):
    """An OBJ of 327,680 triangles, with a texture of 2,048 pixels a side."""
    ball = trimesh.creation.icosphere(7, 40)
    texels = np.random.default_rng(0).integers(0, 256, (2048, 2048, 3), np.uint8)
    QImage(texels.data, 2048, 2048, QImage.Format.Format_RGB888).save(str(folder / "scan.jpg"))
    (folder / "scan.mtl").write_text("newmtl skin\nmap_Kd scan.jpg\n")
    with (folder / "scan.obj").open("w") as file:
        file.write("mtllib scan.mtl\nusemtl skin\n")
        np.savetxt(file, ball.vertices, "v %f %f %f")
        np.savetxt(file, ball.vertices[:, :2] / 80 + 0.5, "vt %f %f")
        np.savetxt(file, ball.faces.repeat(2, axis=1) + 1, "f %d/%d %d/%d %d/%d")
    return folder / "scan.obj"


def main(path, folder):
    app = make_application()
    window = Window(Preferences(folder), remember=False)
    window.show()
    QTest.qWaitForWindowExposed(window)
    figures = {"scrub_ms": scrubbing(app, window.hanoi)}
    tab = window.stability()
    QTest.qWait(1000)
    figures["stall_ms"] = longest_stall(app, tab, path)
    assert tab.controller.state.check

    frames = []
    tab.view.viewport.frameSwapped.connect(lambda: frames.append(1))

    def orbit():
        drawn = len(frames)
        QTest.keyClick(tab.view.viewport, Qt.Key.Key_Left)
        wait(app, lambda: len(frames) == drawn)

    figures["orbit_fps"] = 1000 / milliseconds(orbit, 60)
    QTest.qWait(500)
    chance, verdicts = random.Random(0), []
    tab.controller.changed.connect(lambda: verdicts.append(time.perf_counter()))
    spans = []
    for _ in range(30):
        start = time.perf_counter()
        tab.controller.edit(turn_deg=(chance.uniform(-30, 30), chance.uniform(-30, 30), 0))
        wait(app, lambda: tab.controller.busy)
        spans.append(1000 * (verdicts[-1] - start))
        tab.view.fall.stop()
        QTest.qWait(150)
    figures |= {"turn_ms": median(spans), "timeline_fps": timeline(app, tab), "joint_fps": joint(app, tab, folder)}
    tab.open_paths([textured_scan(folder)])
    wait(app, lambda: tab.controller.busy)
    assert tab.controller.state.display.paint.images
    print(json.dumps(figures | {"textured_fps": 1000 / milliseconds(orbit, 60)}))
    tab.shut_down()
    shut_down_workers(tab)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
