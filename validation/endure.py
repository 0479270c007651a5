"""Open 200 models in a row, cancelling some and switching tabs, then quit during a check. Needs a display.

Exits 1 on a stale result, an error, or memory that keeps growing. Linux only, as it reads /proc.
"""

import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from topple.common.assets import RESOURCES
from topple.ui.application import make_application
from topple.ui.preferences import Preferences
from topple.ui.window import Window


def pause(milliseconds):
    """QTest.qWait would hold Python's lock, and starve the workers."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def main(folder):
    errors, resident_mib, app = [], {}, make_application()
    sys.excepthook = lambda *error: (errors.append(error), sys.__excepthook__(*error))
    window = Window(Preferences(folder))
    window.show()
    tab, samples = window.stability(), sorted((RESOURCES / "samples").glob("*.stl"))
    for count in range(1, 201):
        path = samples[count % len(samples)]
        if count % 3 == 0:
            tab.open_paths([samples[0]], checking=True)
            pause(count % 20)
            tab.controller.cancel()
        tab.open_paths([path], checking=True)
        while tab.controller.busy:
            pause(5)
        assert tab.controller.state.check.result.file == str(path)
        window.tabs.setCurrentIndex(0)
        window.hanoi.transport.toggle(1)
        pause(20)
        window.tabs.setCurrentIndex(1)
        tab.panel.sections[count % len(tab.panel.sections)].unfold()
        if count % 7 == 0:
            tab.panel.show_page(tab.panel.fix_page)
        pause(40)
        if count % 50 == 0:
            resident_mib[count] = int(Path("/proc/self/statm").read_text().split()[1]) // 256
    tab.open_paths([samples[2]], checking=True)
    assert window.close()
    app.processEvents()
    print(f"Resident MiB after so many models: {resident_mib}; {len(errors)} errors.")
    return bool(errors) or resident_mib[200] > 1.1 * resident_mib[100]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
