import gc
import threading

import pytest
from PySide6.QtWidgets import QApplication

from topple.ui.application import make_application
from topple.ui.preferences import Preferences
from topple.ui.window import Window


@pytest.fixture(scope="session")
def qapp():
    return QApplication.instance() or make_application()


@pytest.fixture
def window(qtbot, tmp_path):
    threads = threading.active_count()
    preferences = Preferences(tmp_path / "preferences")
    preferences.set("explanation", "recursion")  # Not a first start, which shows no explanation.
    shown = Window(preferences)
    shown.choose_theme("light")
    with qtbot.waitExposed(shown):
        shown.show()
    shown.activateWindow()
    qtbot.waitUntil(shown.isActiveWindow)
    yield shown
    for tab in (shown.hanoi, shown._stability):
        if tab:
            tab.may_close = lambda: True
    shown.close()
    shown.deleteLater()
    qtbot.waitUntil(lambda: threading.active_count() <= threads)
    gc.collect()


@pytest.fixture
def tab(window, qtbot):
    with qtbot.waitExposed(window):
        made = window.stability()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    return made
