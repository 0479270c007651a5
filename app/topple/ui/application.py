"""Starting Qt, and what lasts as long as it runs."""

import gc
import signal
import sys
import time
import traceback
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Any

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from topple.common.memory import release_freed_memory, share_one_heap
from topple.common.scratch import clear_abandoned_folders
from topple.hanoi.list_files import are_move_lists
from topple.ui.preferences import Preferences, config_folder
from topple.ui.theme import icon
from topple.ui.viewport.support import request_opengl
from topple.ui.widgets.pictures import save_picture
from topple.ui.window import Window

_LONGEST_LOG_BYTES = 1_000_000
_RELEASE_MS = 2000
_CLEARING_MS = 500  # After the start, so that the window is drawn first.


def make_application() -> QApplication:
    share_one_heap()
    request_opengl()
    app = QApplication(["topple"])
    app.setApplicationName("Topple")
    app.setStyle("Fusion")
    app.setWindowIcon(icon("topple"))
    # The window's thread asks for the interpreter at each callback, and must not wait 5 ms each time.
    sys.setswitchinterval(0.0005)
    _collect_garbage_in_this_thread(app)
    releasing = QTimer(app, interval=_RELEASE_MS)
    releasing.timeout.connect(release_freed_memory)
    releasing.start()
    return app


def start(paths: Sequence[Path], options: Mapping[str, Any], screenshot: Path | None) -> int:
    """Show the window until it is closed, or only until `screenshot` is saved, and return the exit code."""
    app = make_application()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window(Preferences(config_folder()), remember=screenshot is None)
    report_errors_in(window)
    if paths and not are_move_lists(paths):
        window.stability()  # Added later, it would make Qt reopen the window before that has been given its place.
    window.show()
    if screenshot:
        try:
            if paths:
                window.stability().check_for_picture(paths, options)
            app.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
            save_picture(window, screenshot, paths)
        finally:
            window.close()
        return 0
    if paths:
        QTimer.singleShot(0, lambda: window.open_paths(paths, options))
    QTimer.singleShot(_CLEARING_MS, clear_abandoned_folders)
    return app.exec()


def report_errors_in(window: Window) -> None:
    """Show and log an unexpected error, and carry on: the work is in frozen values, which it cannot spoil."""
    log = window.preferences.folder / "errors.log"

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        with suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            full = log.exists() and log.stat().st_size > _LONGEST_LOG_BYTES
            with log.open("w" if full else "a", encoding="utf-8", errors="replace") as stream:
                print(time.ctime(), file=stream)
                traceback.print_exception(kind, error, trace, file=stream)
        window.banner.show_error(
            f"Something unexpected went wrong ({kind.__name__}: {error}). Your work is still here. "
            f"Details are in {log}."
        )

    sys.excepthook = report


def _collect_garbage_in_this_thread(app: QApplication) -> None:
    """Python collects cycles in whichever thread is running, but Qt's objects must die in their own."""

    modules = 0

    def collect() -> None:
        due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        nonlocal modules
        if len(sys.modules) != modules:  # What modules hold lives for ever, and takes 90 ms to go through.
            modules = len(sys.modules)
            gc.freeze()
        elif due[0]:
            gc.collect(2 if due[2] else int(due[1]))

    gc.disable()
    timer = QTimer(app, interval=500)
    timer.timeout.connect(collect)
    timer.start()
