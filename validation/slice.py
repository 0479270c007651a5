"""Slice with PrusaSlicer and weigh the G-code: are prints weighed rightly, and is a fill's modifier honoured?

Arguments are model files, each as PATH or PATH:UP:HEIGHT_MM; without any, the samples and three fills are sliced.
Needs `prusa-slicer` on the path. Exits 1 if a mass is off by 8%, or the centres by 1% of the height on average.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import trimesh

import topple
from topple.analysis.mass.body import make_body
from topple.analysis.settings.declared import Settings
from topple.analysis.shape.model import load_mesh, make_model
from topple.common.assets import RESOURCES


class Profile(NamedTuple):
    options: str  # What differs from PrusaSlicer's built-in settings.
    layer_mm: float
    settings: dict  # The same print, as Topple is told it. Lines of 0.45 mm overlap by a fifth of the layer height.


PROFILES = {
    "stock": Profile("", 0.3, {"wall_mm": 1.22, "infill_percent": 20, "top_mm": 0.9, "bottom_mm": 0.9}),
    "fine": Profile(
        "--layer-height 0.2 --first-layer-height 0.2 --perimeters 2 --top-solid-layers 5 --bottom-solid-layers 4 "
        "--fill-density 15% --fill-pattern grid",
        0.2,
        {"wall_mm": 0.86, "infill_percent": 15, "top_mm": 1.0, "bottom_mm": 0.8},
    ),
}
# None of these changes what goes into the object.
PLAIN_GCODE = """--skirts 0 --filament-diameter 1.75 --use-relative-e-distances --before-layer-gcode G92E0
--dont-arrange --bed-shape=-200x-200,200x-200,200x200,-200x200"""
GRAMS_PER_MM = np.pi * 0.875**2 * 1.24 / 1000


def sliced(path, profile, folder):
    """The mass and the centre of mass of what the printer would put down."""
    options = [*PLAIN_GCODE.split(), *profile.options.split()]
    command = ["prusa-slicer", "--export-gcode", *options, "-o", folder / "out.gcode", path]
    subprocess.run(command, check=True, capture_output=True)
    at, total = {"X": 0.0, "Y": 0.0, "Z": 0.0}, np.zeros(4)
    for line in re.findall(r"(?m)^G1 [^;\n]*", (folder / "out.gcode").read_text()):
        words = {word[0]: float(word[1:]) for word in line.split()[1:]}
        before, at = at, {axis: words.get(axis, at[axis]) for axis in at}
        if words.get("E", 0) > 0 and words.keys() & {"X", "Y"}:
            total += words["E"] * np.array([1, (at["X"] + before["X"]) / 2, (at["Y"] + before["Y"]) / 2, at["Z"]])
    return total[0] * GRAMS_PER_MM, total[1:] / total[0] - [0, 0, profile.layer_mm / 2]


def put_on_bed(argument, folder):
    """Write the model as an STL that is repaired, sized, upright and on the bed, and return its path."""
    name, up, height = (
        found.groups() if (found := re.fullmatch(r"(.+):(-?[xyz]):([\d.]+)", argument)) else (argument, None, 0)
    )
    settings = Settings(up=up, height_mm=float(height) or None)
    body = make_body(make_model(load_mesh(Path(name)), settings), settings)
    vertices = body.solid.vertices @ body.frame.T * body.sizing.mm_per_file_unit
    path = folder / f"{Path(name).stem}.stl"
    trimesh.Trimesh(vertices - [0, 0, vertices[:, 2].min()], body.solid.faces, process=False).export(path)
    return path


def compare(name, result, grams, centre):
    """Print a row of the table. Returns the error of the mass, and that of the centre as a share of the height."""
    heavy, off = result.mass_g / grams - 1, (centre - result.center_of_mass) / result.size[2]
    figures = (
        f"{result.mass_g:.1f} g | {grams:.1f} g | {heavy:+.1%} | {np.linalg.norm(off):.2%} | {np.hypot(*off[:2]):.2%}"
    )
    print(f"| {name} | {figures} |", flush=True)
    return abs(heavy), np.linalg.norm(off)


def compare_fills(folder):
    profile = PROFILES["stock"]
    for name, angle in (("leaning-tower", 6.5), ("crystal", 22), ("roly-poly", 15)):
        source, path = RESOURCES / "samples" / f"{name}.stl", folder / "filled.3mf"
        fixed = topple.fix(source, "fill", path, min_angle_deg=angle, **profile.settings)
        assert fixed.reached, fixed.description
        assert fixed.added_g > 0.1 * fixed.result.mass_g  # So that an ignored modifier would show.
        yield compare(f"{name}, {fixed.description.partition(';')[0]}", fixed.result, *sliced(path, profile, folder))


def main(models, folder):
    print("| Model | Topple | G-code | Mass off by | Centre off by, of the height | Sideways |\n" + "|---" * 6 + "|")
    errors = []
    for model in models or map(str, sorted((RESOURCES / "samples").glob("*.stl"))):
        path = put_on_bed(model, folder)
        for name, profile in PROFILES.items():
            result = topple.check(path, **profile.settings)
            try:
                errors.append(compare(f"{path.stem}, {name}", result, *sliced(path, profile, folder)))
            except subprocess.CalledProcessError as error:
                print(f"| {path.stem}, {name} | The slicer refuses it: {error.stderr.decode().strip()[:80]} |")
    if not models:
        errors += compare_fills(folder)
    masses, centres = np.transpose(errors)
    print(f"\nMasses are within {masses.max():.1%}, and centres are off by {centres.mean():.2%} on average.")
    sys.exit(bool(masses.max() > 0.08 or centres.mean() > 0.01))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1:], Path(scratch))
