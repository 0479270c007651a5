"""Puts Topple in the user's applications menu on Linux, with its icon and file types, or takes it out again.

scripts/menu-entry runs it. It follows freedesktop.org's specifications for desktop entries and for MIME types.
"""

import os
import re
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path

from topple.common.assets import RESOURCES
from topple.common.choices import MODEL_SUFFIXES, STUDY_SUFFIX

STUDY_TYPE = "application/x-topple-study"
# The names that other programs give these formats. Any other is called model/x- and its suffix.
KNOWN_TYPES = {
    ".stl": "model/stl",
    ".obj": "model/obj",
    ".3mf": "model/3mf",
    ".glb": "model/gltf-binary",
    ".gltf": "model/gltf+json",
    ".dae": "model/vnd.collada+xml",
    ".step": "model/step",
    ".stp": "model/step",
    ".gcode": "text/x.gcode",
    ".gco": "text/x.gcode",
}
MODEL_TYPES = {suffix: KNOWN_TYPES.get(suffix, f"model/x-{suffix[1:]}") for suffix in MODEL_SUFFIXES}


def quoted(command: Path) -> str:
    """Return a path as a desktop entry's Exec key takes it: escaped once as an argument, and again as a string."""
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", str(command)).replace("\\", "\\\\").replace("%", "%%") + '"'


def desktop_entry(command: Path) -> str:
    types = ";".join(dict.fromkeys([STUDY_TYPE, *MODEL_TYPES.values()]))
    return f"""\
[Desktop Entry]
Type=Application
Name=Topple
Comment=See whether a 3D model stands, or step through the Tower of Hanoi
Exec={quoted(command)} %F
Icon=topple
Categories=Graphics;3DGraphics;
Keywords=stability;print;Hanoi;
MimeType={types};
StartupWMClass=Topple
"""


def file_types() -> str:
    """Return the MIME package. The models' patterns weigh little, so that what the system says of a suffix wins."""
    study = f'<comment>Topple study</comment><icon name="topple"/><glob pattern="*{STUDY_SUFFIX}"/>'
    types = [(STUDY_TYPE, study)]
    for name in dict.fromkeys(MODEL_TYPES.values()):
        suffixes = [suffix for suffix in MODEL_SUFFIXES if MODEL_TYPES[suffix] == name]
        patterns = "".join(f'<glob pattern="*{suffix}" weight="10"/>' for suffix in suffixes)
        types.append((name, f"<comment>{suffixes[0][1:].upper()} file</comment>{patterns}"))
    rows = "".join(f'  <mime-type type="{name}">{content}</mime-type>\n' for name, content in types)
    return f'<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">\n{rows}</mime-info>\n'


def main() -> None:
    parser = ArgumentParser("scripts/menu-entry", description="Put Topple in your applications menu.")
    parser.add_argument("--remove", action="store_true", help="take it out again")
    is_removal = parser.parse_args().remove
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    contents = {
        data / "applications/topple.desktop": desktop_entry(Path(sys.executable).with_name("topple")),
        data / "icons/hicolor/scalable/apps/topple.svg": (RESOURCES / "icons/topple.svg").read_text("utf-8"),
        data / "mime/packages/topple.xml": file_types(),
    }
    for path, text in contents.items():
        if is_removal:
            path.unlink(missing_ok=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
    for tool, folder in (("update-mime-database", data / "mime"), ("update-desktop-database", data / "applications")):
        if shutil.which(tool) and folder.is_dir():
            subprocess.run([tool, folder], check=True)
    print("Topple is no longer in your menu." if is_removal else "Topple is in your applications menu.")


if __name__ == "__main__":
    main()
