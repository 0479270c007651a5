"""Slice with PrusaSlicer and weigh the G-code: are prints weighed rightly, and is a fill's modifier honoured?

Needs `prusa-slicer` on the path. Exits 1 if a centre is off by 2% of the height, or a mass by 15%.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import topple
from topple.common.assets import RESOURCES

# Three perimeters of 0.45 mm overlap into a wall of 1.25 mm, and six layers make 1.2 mm.
WALL_MM, INFILL_PERCENT = 1.25, 10
PROFILE = """--layer-height 0.2 --first-layer-height 0.2 --extrusion-width 0.45 --perimeters 3 --top-solid-layers 6
--bottom-solid-layers 6 --fill-density 10% --fill-pattern rectilinear --skirts 0 --filament-diameter 1.75
--solid-infill-below-area 0
--use-relative-e-distances --before-layer-gcode G92E0 --dont-arrange --bed-shape=-200x-200,200x-200,200x200,-200x200"""
GRAMS_PER_MM = np.pi * 0.875**2 * 1.24 / 1000


def sliced(path, folder):
    """The mass and the centre of mass of what the printer would put down."""
    command = ["prusa-slicer", "--export-gcode", *PROFILE.split(), "-o", folder / "out.gcode", path]
    subprocess.run(command, check=True, capture_output=True)
    at, total = {"X": 0.0, "Y": 0.0, "Z": 0.0}, np.zeros(4)
    for line in re.findall(r"(?m)^G1 [^;\n]*", (folder / "out.gcode").read_text()):
        words = {word[0]: float(word[1:]) for word in line.split()[1:]}
        before, at = at, {axis: words.get(axis, at[axis]) for axis in at}
        if words.get("E", 0) > 0 and words.keys() & {"X", "Y"}:
            total += words["E"] * np.array([1, (at["X"] + before["X"]) / 2, (at["Y"] + before["Y"]) / 2, at["Z"] - 0.1])
    return total[0] * GRAMS_PER_MM, total[1:] / total[0]


def compare(name, result, path, folder):
    grams, centre = sliced(path, folder)
    off = np.linalg.norm(centre - result.center_of_mass) / result.size[2]
    print(
        f"| {name} | {result.mass_g:.1f} g | {grams:.1f} g | {result.mass_g / grams - 1:+.1%} | {off:.2%} |", flush=True
    )
    return off <= 0.02 and abs(result.mass_g / grams - 1) <= 0.15


def main(folder):
    printed, samples = {"wall_mm": WALL_MM, "infill_percent": INFILL_PERCENT}, RESOURCES / "samples"
    print("| Model | Topple | G-code | Mass off by | Centre off by, of the height |\n|---|---|---|---|---|")
    held = [compare(path.stem, topple.check(path, **printed), path, folder) for path in sorted(samples.glob("*.stl"))]
    for name, angle in (("leaning-tower", 7), ("crystal", 24), ("roly-poly", 15)):
        fixed = topple.fix(samples / f"{name}.stl", "fill", folder / "filled.3mf", min_angle_deg=angle, **printed)
        assert fixed.reached, fixed.description
        assert fixed.added_g > 0.15 * fixed.result.mass_g  # So that an ignored modifier would show.
        held.append(
            compare(f"{name}, {fixed.description.partition(';')[0]}", fixed.result, folder / "filled.3mf", folder)
        )
    sys.exit(not all(held))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
