"""The peer for G-code: a plain loop that adds up the same moments. Given a size in MB too, it writes a file."""

import math
import sys
from pathlib import Path

WASTE = ("support", "skirt", "brim", "tower", "custom")


def weigh(path):
    """The moments (4, 4) of the filament's length, without the waste. Moves are absolute, and E is relative."""
    at, counts, moments = {"X": 0.0, "Y": 0.0, "Z": 0.0}, True, [[0.0] * 4 for _ in range(4)]
    with Path(path).open() as lines:
        for line in lines:
            if line.startswith(";TYPE:"):
                counts = not any(word in line.lower() for word in WASTE)
            elif line.startswith(("G1 ", "G0 ")):
                words = {word[0]: float(word[1:]) for word in line.partition(";")[0].split()[1:]}
                before, at = at, {axis: words.get(axis, at[axis]) for axis in at}
                if counts and (feed := words.get("E", 0)) > 0 and ("X" in words or "Y" in words):
                    middle = [1, *((at[axis] + before[axis]) / 2 for axis in at)]
                    span = [0, *(at[axis] - before[axis] for axis in at)]
                    for i in range(4):
                        for j in range(i + 1):
                            moments[i][j] += feed * (middle[i] * middle[j] + span[i] * span[j] / 12)
    return moments


def write(path, megabytes):
    """A wavy vase with two walls and infill, in short moves like a slicer's."""
    with Path(path).open("w") as out:
        out.write("; filament_diameter = 1.75\nG90\nM83\n")
        layer = 0
        while out.tell() < megabytes * 1e6:
            layer += 1
            out.write(f";LAYER_CHANGE\nG1 Z{layer / 5:.2f}\n")
            for role, radius in (("External perimeter", 40), ("Perimeter", 39.6), ("Internal infill", 20)):
                out.write(f";TYPE:{role}\n")
                for step in range(801):
                    angle = step * math.pi / 400
                    reach = radius + 2 * math.sin(8 * angle + layer / 30)
                    feed = f" E{radius / 3800:.5f}" if step else ""
                    out.write(f"G1 X{100 + reach * math.cos(angle):.3f} Y{100 + reach * math.sin(angle):.3f}{feed}\n")


if __name__ == "__main__":
    print(write(sys.argv[1], float(sys.argv[2])) if sys.argv[2:] else weigh(sys.argv[1]))
