"""A scratch Windows 10 under Wine, for windows.py. What Wine 8 lacks is made good here, never in the installer."""

import os
import re
import shutil
import subprocess
from pathlib import Path

ICU = 78
LONGEST_CALL_S = 600
OVERRIDES = [
    "mscoree=;mshtml=",  # Wine would offer to download Mono and Gecko.
    "winemenubuilder.exe=d",  # It would add to the Linux user's menu.
    "winedbg.exe=d",  # A crash would wait in the debugger.
    "ucrtbase=n,b",  # Its own C runtime lacks `crealf`, which numpy calls.
    "wbemprox=d",  # Python's `platform` would call `VariantToString`, which it lacks.
]


class Wine:
    """A prefix in `folder`. Programs start in its drive C:."""

    def __init__(self, folder):
        self.folder, self.drive = folder, folder / "prefix/drive_c"
        own = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "QT_", "WINE"))}
        self.environment = own | {"WINEPREFIX": str(self.drive.parent), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}
        self.environment["WINEDLLOVERRIDES"] = ";".join(OVERRIDES)

    def boot(self):
        """Make the prefix, with Microsoft's C runtime and with ICU, which Windows 10 has."""
        self.drive.mkdir(parents=True)
        self._server("-p")
        self.start("wineboot", "-i").wait(LONGEST_CALL_S)
        self.start("winecfg", "-v", "win10").wait(LONGEST_CALL_S)
        source = ["--platform", "win-64", "--override-channels", "-c", "conda-forge"]
        create = ["micromamba", "create", "-q", "-y", "-p", self.folder / "dlls", *source, f"icu={ICU}", "ucrt"]
        subprocess.run(create, check=True, stdout=subprocess.DEVNULL)
        system = self.drive / "windows/system32"
        for name in ("ucrtbase.dll", f"icuuc{ICU}.dll", f"icudt{ICU}.dll"):
            (system / name).unlink(missing_ok=True)
            shutil.copyfile(self.folder / "dlls/Library/bin" / name, system / name)
        # Qt calls ICU's functions by the names that Windows gives them, which have no version at the end.
        names = set(re.findall(rb"\0((?:ucnv|UCNV)_\w+)_%d(?=\0)" % ICU, (system / f"icuuc{ICU}.dll").read_bytes()))
        forwards = [f"{name} = icuuc{ICU}.{name}_{ICU}" for name in sorted(map(bytes.decode, names))]
        (definitions := self.folder / "icuuc.def").write_text(
            "\n".join(["LIBRARY icuuc.dll", "EXPORTS", *forwards, ""])
        )
        link = ["x86_64-w64-mingw32-ld", "--shared", "-e", "0", definitions, "-o", system / "icuuc.dll"]
        subprocess.run(link, check=True)
        for profile in system.glob("spool/drivers/color/*"):  # With one, Qt calls `WcsCreateIccProfile`.
            profile.unlink()

    def start(self, *command):
        """Start a program, and return at once."""
        nowhere = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(["wine", *map(str, command)], env=self.environment, cwd=self.drive, **nowhere)

    def run(self, *command):
        """Run a program, and return its exit code and its output, which must be UTF-8."""
        options = {"env": self.environment, "cwd": self.drive, "timeout": LONGEST_CALL_S, "encoding": "utf-8"}
        return subprocess.run(["wine", *map(str, command)], input="", capture_output=True, **options)

    def registry(self, key):
        """Return a key and all under it, as the text of a .reg file; an empty text if there is no such key."""
        (file := self.drive / "key.reg").unlink(missing_ok=True)
        self.start("reg", "export", key, "key.reg").wait(LONGEST_CALL_S)
        return file.read_text("utf-16") if file.exists() else ""

    def add_to_registry(self, text):
        """Import the text of a .reg file."""
        (self.drive / "key.reg").write_text(text, "utf-16", newline="\r\n")
        assert self.start("reg", "import", "key.reg").wait(LONGEST_CALL_S) == 0

    def windows_path(self, path):
        return "C:\\" + "\\".join(Path(path).relative_to(self.drive).parts)

    def stop(self):
        """End this prefix's programs."""
        self._server("-k")
        self._server("-w")

    def _server(self, option):
        subprocess.run(["wineserver", option], env=self.environment, timeout=LONGEST_CALL_S)
