"""Qt aborts the process on Linux when it cannot reach a display, so look first."""

import ctypes
import os
import sys

from topple.common.errors import ToppleError

_X11_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
}
_WITHOUT_WINDOW = "`topple check FILE` and `topple hanoi DISKS` need no window."


def require_display() -> None:
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    if sys.platform != "linux" or platform != "xcb":
        return
    if not os.environ.get("DISPLAY"):
        raise ToppleError(f"There is no display to open the window on. {_WITHOUT_WINDOW}")
    if missing := [package for library, package in _X11_LIBRARIES.items() if not _loads(library)]:
        raise ToppleError(
            "Qt needs system libraries that are missing. On Debian and Ubuntu run: "
            f"sudo apt-get install {' '.join(missing)}. {_WITHOUT_WINDOW}"
        )
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open on purpose: an X server resets when its last client leaves, and would turn Qt away.
    if xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None))):
        raise ToppleError(f"The display {os.environ['DISPLAY']} does not answer. {_WITHOUT_WINDOW}")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
