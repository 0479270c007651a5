"""Installs Topple from this checkout into the Python that runs it: `python scripts/install.py [EXTRA,...]`.

It takes only wheels, so it needs no compiler. Where the version in constraints.txt has no wheel for this Python and
system, it takes one that has. A library of an extra that has none at all is left out. It says so in either case.
"""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NEEDED_FOR = {"cascadio": "STEP files", "dracopy": "glTF files with Draco compression", "ufbx": "FBX files"}


def say(message: str) -> None:
    print(f"topple: {message}", file=sys.stderr, flush=True)


def package_name(requirement: str) -> str:
    """Return the name in a requirement, spelled as pip compares it."""
    return re.sub(r"[_.]", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


def pip_install(*arguments: str) -> str | None:
    """Install from wheels alone. Returns pip's complaint if that fails."""
    command = [sys.executable, "-m", "pip", "install", "-q", "--disable-pip-version-check", "--only-binary=:all:"]
    done = subprocess.run([*command, *arguments], capture_output=True, text=True, errors="replace")
    return done.stderr if done.returncode else None


def install_nearest(requirement: str, constraints: Path) -> str | None:
    """Install a library, giving up first the pins of what it needs and then its own. Returns pip's last complaint."""
    if pip_install("-c", str(constraints), requirement) is None:
        return None
    name = package_name(requirement)
    pin = next((line for line in constraints.read_text("utf-8").splitlines() if package_name(line) == name), None)
    if pin and pip_install(requirement, pin) is None:
        return None
    complaint = pip_install(requirement)
    if pin and complaint is None:
        say(f"{pin} has no wheel that fits here, so another version is used")
    return complaint


def install(root: Path, extras: list[str]) -> int:
    """Install the project in `root` with as much of its extras as can be had, and return the exit code."""
    constraints = root / "constraints.txt"
    project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]
    required = project["dependencies"]
    optional = [each for extra in extras for each in project["optional-dependencies"][extra]]
    if pip_install("-c", str(constraints), *required, *optional) is not None:
        say("the pinned versions cannot all be installed; taking the libraries one by one")
        for requirement in required + optional:
            if (complaint := install_nearest(requirement, constraints)) is None:
                continue
            if requirement in required:
                say(f"{complaint}\nTopple needs {requirement}. Check the network, or try an older Python.")
                return 1
            use = NEEDED_FOR.get(package_name(requirement))
            loss = f"{use} cannot be read" if use else "some checks cannot run"
            say(f"left out {requirement}, as no wheel was found for this Python and system; {loss}")
    if (complaint := pip_install("--no-deps", "-e", str(root))) is not None:
        say(f"{complaint}\nTopple itself could not be installed.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(install(ROOT, sys.argv[1].split(",") if sys.argv[1:] else ["formats"]))
