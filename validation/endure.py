"""Open 200 models in a row, cancelling some and switching tabs, then quit during a check. Needs a display.

On the way it scrubs and plays clips, moves parts under tip tests, applies and undoes fixes, and opens G-code, slicer
projects and a folder. Exits 1 on a stale result, an error, or memory that passes 500 MiB or keeps growing. An
argument gives another number of models. Linux only, as it reads /proc.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from PySide6.QtCore import QEventLoop, QTimer

import topple
from topple.ui.application import make_application
from topple.ui.preferences import Preferences
from topple.ui.stability_tab.welcome import SAMPLES, sample_path
from topple.ui.window import Window

MOST_MIB = 500


def pause(milliseconds):
    """QTest.qWait would hold Python's lock, and starve the workers."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait(tab):
    while tab.controller.busy:
        pause(5)
    return tab.controller.state.check.result


def scrub(tab, count):
    """Drag along a clip while its track is still filling, then leave it playing."""
    timeline = tab.view.timeline
    timeline.clip.setCurrentIndex(1)
    timeline.clip.activated.emit(1)
    wait(tab)
    for step in range(count % 5, timeline.track.total, 4):
        timeline.track.moved.emit(step)
        pause(10)
    pause(500)
    assert wait(tab).time_s == tab.controller.settings.time_s > 0
    timeline.playback.toggle(1)


def pull_drawer(tab, count):
    tab.controller.edit(mass_g="30kg", tests=["tilt=10", "push=45N"])
    tab.panel.tilt.unfold()
    for metres in (0.1, 0.2, 0.3):
        tab.controller.edit(moves={"Top drawer": (0, 0, metres)})
        pause(count % 20)
    assert [test["passed"] for test in wait(tab).tests] == [True, False]


def fix_and_undo(tab, count):
    """Apply the first fix while the others are still being worked out."""
    tab.panel.show_page(tab.panel.fix_page)
    while not tab.panel.fix.is_previewing():
        pause(5)
    tab.panel.fix.apply_preview()
    assert wait(tab).stands
    tab.panel.show_page(tab.panel.result_page)
    tab.controller.move(-1)
    assert not wait(tab).stands


JOBS = {"actor": scrub, "dresser": pull_drawer, "dinosaur-small-feet": fix_and_undo}


def models(folder):
    """Return the samples, and a slicer project and G-code, which are written into the folder."""
    topple.fix(sample_path("leaning-tower"), "base", folder / "project.3mf", infill_percent=15)
    vase = [sys.executable, Path(__file__).parents[1] / "benchmarks" / "plain_gcode.py", folder / "vase.gcode", "1"]
    subprocess.run(vase, check=True, stdout=subprocess.DEVNULL)
    return [*map(sample_path, SAMPLES), folder / "project.3mf", folder / "vase.gcode"]


def main(folder, total):
    errors, resident_mib, app, paths = [], {}, make_application(), models(folder)
    sys.excepthook = lambda *error: (errors.append(error), sys.__excepthook__(*error))
    window = Window(Preferences(folder))
    window.show()
    tab = window.stability()
    tab.outputs.may_discard = lambda: True
    tab.controller.failed.connect(lambda why: (errors.append(why), print(why)))
    for count in range(1, total + 1):
        path = paths[count % len(paths)]
        if count % 4 == 0:
            tab.open_paths([folder if count % 20 == 0 else paths[0]], checking=True)
            pause(count % 20)
            tab.controller.cancel()
        tab.open_paths([path], checking=True)
        assert wait(tab).file == str(path)
        if job := JOBS.get(path.stem):
            job(tab, count)
        window.tabs.setCurrentIndex(0)
        window.hanoi.explanations.toggle(("binary", "map", "story", "recursion")[count % 4])
        window.hanoi.transport.toggle(1)
        pause(20)
        window.tabs.setCurrentIndex(1)
        tab.panel.sections[count % len(tab.panel.sections)].open_and_focus()
        pause(40)
        resident_mib[count] = int(Path("/proc/self/statm").read_text().split()[1]) // 256
    tab.open_paths([paths[2]], checking=True)
    assert window.close()
    app.processEvents()
    later = [mib for count, mib in resident_mib.items() if count > total // 2]
    third, fourth = median(later[: len(later) // 2]), median(later[len(later) // 2 :])
    print(f"Resident MiB after {total} models: {later[-1]}; {len(errors)} errors.")
    print(f"In the second half: {min(later)} to {max(later)}; the medians of its halves: {third:g} and {fourth:g}.")
    return bool(errors) or later[-1] > MOST_MIB or fourth > 1.1 * third


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 200))
