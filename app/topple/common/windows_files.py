"""What Windows refuses of files: some names, and a file that another program holds open."""

import re
import sys
from pathlib import Path

_FORBIDDEN_CHARACTER = re.compile(r'[<>:"|?*\x00-\x1f]')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\..*)?")
_LONGEST_NAME = 255
_READ_AND_DELETE, _SHARE_ALL, _OPEN_EXISTING, _SHARING_VIOLATION = 0x80010000, 7, 3, 32


def is_windows() -> bool:
    return sys.platform == "win32"


def fault_in_name(name: str) -> str:
    """Return why this system allows no file of that name, or an empty text if it does."""
    if not is_windows():
        return ""
    if found := _FORBIDDEN_CHARACTER.search(name):
        return f"Windows allows no {found[0] if found[0].isprintable() else 'control character'} in a name"
    if found := _DEVICE.fullmatch(name):
        return f"Windows keeps the name {found[1].upper()} for a device"
    if name.endswith((".", " ")):
        return "Windows allows no dot or space at the end of a name"
    return f"Windows allows no name of over {_LONGEST_NAME} characters" if len(name) > _LONGEST_NAME else ""


def is_held_open(path: Path) -> bool:
    """Return whether a program has the file open and lets no other read or replace it, as Excel does on Windows.

    Python's own `open` reports that as a lack of permission, so this asks Windows directly.
    """
    if sys.platform == "win32":
        import ctypes
        from ctypes.wintypes import DWORD, HANDLE

        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateFileW.restype = HANDLE
        handle = kernel.CreateFileW(str(path), DWORD(_READ_AND_DELETE), _SHARE_ALL, None, _OPEN_EXISTING, 0, None)
        if handle == HANDLE(-1).value:
            return ctypes.get_last_error() == _SHARING_VIOLATION
        kernel.CloseHandle(HANDLE(handle))
    return False


def why_unreadable(path: Path, error: OSError) -> str:
    """Return the sentence that says why a file could not be opened, and what to do."""
    if isinstance(error, FileNotFoundError) or any(map(_is_pattern_on_windows, path.parts[bool(path.anchor) :])):
        return "There is no such file; check its name and folder."
    if is_held_open(path):
        return "It is open in another program; close it there, and try again."
    return f"It cannot be opened ({error.strerror}); check its name and permissions."


def _is_pattern_on_windows(name: str) -> bool:
    """Return whether Windows calls the name invalid, rather than missing, as it does a pattern that matched nothing."""
    return is_windows() and bool(_FORBIDDEN_CHARACTER.search(name))
