"""Tests the lower bounds in pyproject.toml: installs exactly those versions in a scratch environment, and runs pytest.

Arguments go to pytest. Without any, it runs the tests of the code that calls each library. Run it with the oldest
Python that Topple allows, as old releases have no wheels for new ones.
"""

import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TESTS = ["tests/files", "tests/geometry", "tests/solid", "tests/ui/test_hanoi_scrubbing.py", "tests/test_wheel.py"]
TEST_TOOLS = ["build", "hatchling", "hypothesis", "pillow", "pycollada", "pytest", "pytest-qt"]


def lowest_requirements() -> list[str]:
    """Return what Topple and its formats need, each pinned at its lower bound."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = project["dependencies"] + project["optional-dependencies"]["formats"]
    if unbounded := [each for each in requirements if ">=" not in each]:
        sys.exit(f"These have no lower bound: {', '.join(unbounded)}")
    return [each.replace(">=", "==") for each in requirements]


def main(arguments: list[str]) -> int:
    requirements = lowest_requirements()
    print("Installing", *requirements, flush=True)
    with tempfile.TemporaryDirectory(prefix="topple-lowest-") as folder:
        venv.create(folder, with_pip=True)
        python = Path(folder, "bin", "python")
        install = [python, "-m", "pip", "install", "-q", "--no-compile", "--only-binary=:all:"]
        if code := subprocess.call([*install, *requirements, *TEST_TOOLS, "-e", ROOT]):
            return code
        return subprocess.call([python, "-m", "pytest", "-q", *(arguments or TESTS)], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
