"""Take the pictures in docs/pictures from the program itself. Start it with scripts/screenshots."""

import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from topple.hanoi import solve
from topple.ui.application import make_application
from topple.ui.preferences import Preferences
from topple.ui.stability_tab.welcome import sample_path
from topple.ui.widgets.pictures import save_picture
from topple.ui.window import Window

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"


def pause(milliseconds: int) -> None:
    """QTest.qWait would hold Python's lock, and starve the workers."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def take(window: Window, name: str) -> None:
    pause(500)
    save_picture(window, FOLDER / f"{name}.png")


def hanoi(window: Window) -> None:
    tab = window.hanoi
    tab.explanations.choose("recursion")
    tab.set_puzzle(solve(6), 41)
    take(window, "hanoi")
    tab.explanations.toggle("binary")
    tab.set_puzzle(solve(6), 49)
    take(window, "binary")
    tab.explanations.toggle("map")
    tab.set_puzzle(solve(4))
    tab.take_over()
    for peg in "ACABCBACBCBACACB":
        tab.play.select_peg(peg)
    tab.play.give_hint()
    take(window, "play")
    tab.toggle_learn()
    learn = tab.explanations.learn
    learn.go_to("write")
    for name, index in (("order", 1), ("base", 3), ("first", 1)):
        learn.writing.menus[name].setCurrentIndex(index)
        learn.writing.menus[name].activated.emit(index)
    learn.writing.run.click()
    take(window, "learn")
    tab.toggle_learn()
    window.choose_theme("dark")
    tab.explanations.toggle("recursion")
    tab.set_puzzle(solve(64), 2**64 * 37 // 100)
    take(window, "64-disks")
    window.choose_theme("light")


def stability(window: Window) -> None:
    tab = window.stability()

    def wait() -> None:
        while tab.controller.busy or tab.view.fall.state() == tab.view.fall.State.Running:
            pause(20)

    tab.open_paths([sample_path("dinosaur-small-feet")], checking=True)
    wait()
    take(window, "stability")
    tab.panel.show_page(tab.panel.fix_page)
    wait()
    take(window, "fix")
    tab.open_paths([sample_path("actor")], {"animation": "Bow", "time_s": 1.3}, checking=True)
    wait()
    while not tab.view.timeline.best.isEnabled():
        pause(20)
    take(window, "animation")
    drawer = {"slides": {"Top drawer": ((0, 0, 1), (0, 0.35))}, "joints": {"Top drawer": 0.3}}
    loads = {"mass_g": "30kg", "tests": ["push=45N", "tilt=10"], **drawer}
    tab.open_paths([sample_path("dresser")], loads, checking=True)
    wait()
    track = tab.view.timeline.track
    while not 0 < track.total <= len(track.frames):
        pause(20)
    tab.panel.tilt.open_and_focus()
    take(window, "tip-test")
    window.choose_theme("dark")
    tab.open_paths([sample_path("dinosaur-big-feet")], {"tests": []}, checking=True)
    wait()
    tab.panel.tilt.unfold()
    tab.panel.tilt.slider.setValue(150)
    take(window, "tilt")


if __name__ == "__main__":
    application = make_application()
    with tempfile.TemporaryDirectory() as scratch:
        shown = Window(Preferences(Path(scratch)), remember=False)
        shown.choose_theme("light")
        shown.show()
        hanoi(shown)
        stability(shown)
        shown.close()
