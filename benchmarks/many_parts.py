"""The group of models with many parts. Run by itself, it prints the CPU times of the creatures."""

import os
import subprocess
import sys
import time
from pathlib import Path

from measuring import measure, python, row, time_row, topple

CREATURES = 150


def time_creatures(count):
    """The CPU seconds of Topple's checks, and of trimesh's union, centre of mass and hull, taken in turn."""
    import trimesh

    from make_creatures import creature
    from topple import check

    def own(parts):
        return check(trimesh.Scene(parts), up="z")

    def peer(parts):
        whole = trimesh.boolean.union(parts)
        return whole.center_mass, whole.convex_hull

    def seconds(work, parts):
        start = time.process_time()
        work(parts)
        return time.process_time() - start

    rounds = [[seconds(work, parts) for work in (own, peer)] for parts in map(creature, range(count + 1))]
    return [sum(times) for times in zip(*rounds[1:], strict=True)]  # The first loads the libraries.


def parts(folder):
    one_core = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    own, peer = map(float, subprocess.check_output(python(__file__, CREATURES), env=one_core).split())
    time_row(f"{CREATURES} creatures of 11 overlapping parts / trimesh: CPU time", [own], [peer], 3, 1)

    maker = Path(__file__).with_name("make_shapes.py")
    subprocess.run(python(maker, folder, "pins-10000", "blocks-4000", "blocks-1000"), check=True)
    ((seconds, memory),) = measure(topple("check", folder / "pins-10000.stl"), times=1)
    row("10,000 separate pins: memory", f"in {seconds:.2f} s", memory, " MiB", 200)
    pair = measure(*(topple("check", folder / f"blocks-{n}.obj", "--part-mass", "*=2") for n in (4000, 1000)), times=2)
    time_row("A known mass for each of 4,000 / 1,000 parts", *pair, 5)


if __name__ == "__main__":
    print(*time_creatures(int(sys.argv[1])))
