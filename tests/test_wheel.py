import os
import subprocess
import sys
import zipfile
from pathlib import Path

from PySide6.QtGui import QImage

from pixels import pixels

ROOT = Path(__file__).parents[1]


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    def python(*arguments, **options):
        return subprocess.run([sys.executable, *arguments], check=True, capture_output=True, text=True, **options)

    python("-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT)  # By way of the source archive.
    (wheel,) = tmp_path.glob("*.whl")
    assert {name.split("/")[0].split("-")[0] for name in zipfile.ZipFile(wheel).namelist()} == {"topple"}
    site = tmp_path / "site"
    python("-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel)
    outside = {
        "cwd": tmp_path,
        "env": {**os.environ, "PYTHONPATH": str(site), "XDG_CONFIG_HOME": str(tmp_path)},
    }
    resources = Path(python("-c", "import topple.common.assets as a; print(a.RESOURCES)", **outside).stdout.strip())
    assert resources.is_relative_to(site.resolve())
    python("-m", "topple", resources / "samples" / "dinosaur-big-feet.stl", "--screenshot", "shot.png", **outside)
    view = pixels(QImage(tmp_path / "shot.png"))[:, :800]
    assert (view.max(axis=-1) - view.min(axis=-1) > 20).mean() > 0.02  # Only the model has any colour.
