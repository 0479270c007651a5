"""Builds the Windows installer: gathers Python, Topple and its libraries, and hands them to NSIS.

scripts/package runs it, with the version of Python that the installer is to hold. That Python is a plain one, as in a
frozen program `sys.executable` is the program itself, and Topple could start no worker processes.
"""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from argparse import ArgumentParser
from collections.abc import Iterable
from importlib.metadata import distributions
from importlib.resources import files
from pathlib import Path

from topple import __version__
from topple.common.choices import MODEL_SUFFIXES

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
PYTHON_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
LARGEST_BYTES = 100_000_000
ICON_SIZES = (16, 24, 32, 48, 64, 256)
# Windows 10 and later have the C runtime. Topple needs no Tk, no installers and no tests.
UNUSED_OF_PYTHON = ["api-ms-*", "ucrtbase.dll", "tcl*.dll", "tk*.dll", "DLLs/_tkinter.*", "DLLs/_test*", "**/*.pdb"]
UNUSED_OF_PYTHON += ["zlib1.dll"]  # Tk has its own.
UNUSED_OF_PYTHON += [f"Lib/{name}" for name in ("ensurepip", "idlelib", "lib2to3", "test", "tkinter", "turtledemo")]
UNUSED_OF_LIBRARIES = ["bin", "include", "share", "*/direct_url.json", "scipy/**/tests", "numpy/**/tests"]
UNUSED_OF_LIBRARIES += ["pyqtgraph/examples", "**/*.lib", "PySide6/*.pyi", "PySide6/*.exe"]
# PyOpenGL always draws through the system's OpenGL, so Qt's software stand-in for it is of no use.
UNUSED_OF_LIBRARIES += ["PySide6/opengl32sw.dll"]
UNUSED_OF_LIBRARIES += [f"PySide6/{name}" for name in ("pyside6qml*", "qml", "metatypes", "resources")]
UNUSED_OF_LIBRARIES += [f"PySide6/{name}" for name in ("translations", "typesystems", "include", "glue", "scripts")]
QT_MODULES = {"Core", "Gui", "Widgets", "OpenGL", "OpenGLWidgets", "Svg", "Test"}  # pyqtgraph loads Test.
QT_PLUGINS = {"iconengines", "imageformats", "platforms", "styles"}
# These wheels lack the texts of the licences that they are passed on under. Debian has them.
MISSING_LICENCES = {
    "pyside6_essentials": ("LGPL-3", "GPL-3"),
    "shiboken6": ("LGPL-3", "GPL-3"),
    "cascadio": ("LGPL-2.1",),
}


def run(*command: object) -> None:
    """Run a tool, and stop the build if it fails."""
    if subprocess.call([str(word) for word in command], stdout=sys.stderr, env={**os.environ, "LC_ALL": "C.UTF-8"}):
        sys.exit(f"topple: {Path(str(command[0])).name} failed, so no installer was built.")


def remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def add_python(runtime: Path, licences: Path, work: Path) -> None:
    """Copy conda-forge's Python for Windows into `runtime`, and the licences of its packages into `licences`."""
    prefix = work / "conda"
    source = ["--platform", "win-64", "--override-channels", "-c", "conda-forge"]
    run("micromamba", "create", "-q", "-y", "-p", prefix, *source, f"python={PYTHON_VERSION}")
    for folder in ("Lib", "DLLs"):
        shutil.copytree(
            prefix / folder, runtime / folder, ignore=shutil.ignore_patterns("__pycache__", "site-packages")
        )
    for file in [*prefix.glob("Library/bin/*.dll"), *prefix.glob("*.dll"), *prefix.glob("python*.exe")]:
        shutil.copyfile(file, runtime / file.name)
    remove(path for pattern in UNUSED_OF_PYTHON for path in runtime.glob(pattern))
    # With this file Python takes no notice of any other Python, or of its variables, on the user's computer.
    (runtime / f"python{PYTHON_VERSION.replace('.', '')}._pth").write_text("Lib\nDLLs\nLib\\site-packages\n")
    shipped = {path.name for path in runtime.iterdir()}
    for record in prefix.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if shipped & {Path(name).name for name in package["files"] if name.endswith(".dll")}:
            texts, folder = Path(package["extracted_package_dir"], "info/licenses"), licences / package["name"]
            if texts.is_dir():
                shutil.copytree(texts, folder)
            else:
                folder.mkdir(parents=True)
                (folder / "LICENSE.txt").write_text(f"Its package gives the licence as: {package['license']}\n")


def add_libraries(site: Path, work: Path) -> None:
    """Install Topple with every format into `site`, at the pinned versions, less what it never loads."""
    pip = [sys.executable, "-m", "pip", "-q", "--disable-pip-version-check"]
    run(*pip, "wheel", "--no-deps", "-w", work, ROOT)
    (wheel,) = work.glob("topple-*.whl")
    platform = ["--platform", "win_amd64", "--only-binary=:all:", "--no-compile", "--root-user-action=ignore"]
    run(*pip, "install", *platform, "-c", ROOT / "constraints.txt", "--target", site, f"{wheel}[formats]")
    remove(path for pattern in UNUSED_OF_LIBRARIES for path in site.glob(pattern))
    remove(path for path in site.glob("PySide6/Qt*") if re.sub("^Qt6?", "", path.stem) not in QT_MODULES)
    remove(path for path in site.glob("PySide6/plugins/*") if path.name not in QT_PLUGINS)


def add_licences(site: Path, licences: Path) -> None:
    """Copy each library's licence texts into a folder named for it, beside the page that lists them."""
    for library in distributions(path=[str(site)]):
        folder = licences / (name := library.name.lower())
        for file in library.files or ():
            is_licence = re.search(r"(?i)(^|/)(licen[cs]e|copying|notice)", str(file)) and file.suffix != ".py"
            if is_licence and "Qt-Commercial" not in file.name and (site / file).is_file():
                target = folder.joinpath(*(part for part in file.parts[1:] if part != "licenses"))
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(site / file, target)
        for text in MISSING_LICENCES.get(name, ()):
            folder.mkdir(exist_ok=True)
            shutil.copyfile(Path("/usr/share/common-licenses", text), folder / f"{text}.txt")
        if name != "topple" and not folder.exists():
            print(f"topple: {name} comes with no licence text; see docs/dependencies.md", file=sys.stderr)
    shutil.copyfile(ROOT / "docs/dependencies.md", licences / "README.txt")


def command_launcher() -> bytes:
    """Return topple.exe: pip's own launcher, then the path of Python from its folder, then a zip of what to run."""
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.write(ROOT / "app/topple/__main__.py", "__main__.py")
    launcher = files("pip._vendor.distlib").joinpath("t64.exe").read_bytes()
    return launcher + b"#!<launcher_dir>\\..\\runtime\\python.exe\r\n" + script.getvalue()


def draw_icon(target: Path, work: Path) -> None:
    pictures = {size: work / f"icon-{size}.png" for size in ICON_SIZES}
    for size, picture in pictures.items():
        run("rsvg-convert", "-w", size, "-h", size, "-o", picture, ROOT / "resources/icons/topple.svg")
    run("icotool", "-c", "-o", target, "-r", pictures.pop(256), *pictures.values())


def generated_macros(stage: Path) -> str:
    """Return the NSIS macros that list what is installed, contents before their folder, and the suffixes of models."""
    lines = ["!macro DeleteInstalledFiles"]
    for path in sorted(stage.rglob("*"), reverse=True):
        name = "\\".join(path.relative_to(stage).parts).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"')
    lines += ["!macroend", "!macro ForEachModelSuffix action"]
    lines += [f"!insertmacro ${{action}} {suffix}" for suffix in MODEL_SUFFIXES]
    return "\n".join([*lines, "!macroend", ""])


def gather(stage: Path, work: Path) -> None:
    """Fill `stage` with all that is to be installed."""
    runtime, licences = stage / "runtime", stage / "licences"
    add_python(runtime, licences, work)
    add_libraries(site := runtime / "Lib/site-packages", work)
    add_licences(site, licences)
    shutil.copyfile(HERE / "user_path.py", runtime / "user_path.py")
    (stage / "command").mkdir()
    (stage / "command/topple.exe").write_bytes(command_launcher())
    draw_icon(stage / "topple.ico", work)
    # Bytecode that is never checked against a date is never written again, so the uninstaller knows every file.
    unchecked = ["--invalidation-mode", "unchecked-hash"]
    run(sys.executable, "-m", "compileall", "-q", "-j0", *unchecked, "-s", stage, runtime / "Lib")


def main() -> None:
    parser = ArgumentParser("scripts/package", description="Build the Windows installer, and print its path.")
    parser.add_argument("--quick", action="store_true", help="compress it less, to try a change")
    is_quick = parser.parse_args().quick
    output = ROOT / "dist" / f"Topple-{__version__}-setup{'-quick' if is_quick else ''}.exe"
    output.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="topple-package-") as folder:
        work = Path(folder)
        print("topple: gathering Python and the libraries", file=sys.stderr)
        gather(work / "stage", work)
        (work / "generated.nsh").write_text(generated_macros(work / "stage"), "utf-8-sig")
        print("topple: compressing them, which takes a few minutes", file=sys.stderr)
        values = {"VERSION": __version__, "WORK": work, "COMPRESSOR": "zlib" if is_quick else "lzma"}
        run("makensis", "-V2", "-WX", *(f"-D{name}={value}" for name, value in values.items()), HERE / "topple.nsi")
        size = (work / "Topple.exe").stat().st_size
        if size >= LARGEST_BYTES and not is_quick:
            sys.exit(f"topple: the installer takes {size / 1e6:.0f} MB, and must be under {LARGEST_BYTES / 1e6:.0f}.")
        shutil.move(work / "Topple.exe", output)
    print(f"topple: the installer takes {size / 1e6:.0f} MB", file=sys.stderr)
    print(output)


if __name__ == "__main__":
    main()
